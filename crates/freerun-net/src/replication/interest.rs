//! Which players one client's next snapshot holds.
//!
//! The nearest [`NEAR_COUNT`] come first, each within a tenth of a second. The others take turns by slot.
//! In a smaller match, spare room sends the nearest more often instead. Turns go by the tick,
//! so most clients need the same entries, and the work for a snapshot follows its size, not the match's.

use super::bodies::BodyInterest;
use super::knowledge::{Known, Presence, Sent};
use super::scene::{Coded, EntryCache, Scene};
use super::track::MEMORY;
use crate::protocol::bits::BitWriter;
use crate::protocol::delta::Detail;
use crate::protocol::inputs::{Ack, EARLIER_ACKS};
use crate::protocol::snapshot::{EntryWriter, LABEL_BITS};
use freerun::{BodyKey, DVec3, Game};
use std::collections::{BTreeSet, VecDeque};

const NEAR_COUNT: usize = 64;
/// The longest that a near player goes without being sent, in seconds.
pub(crate) const NEAR_PERIOD: f32 = 0.1;
/// The longest that a round of turns takes if the budget allows, in seconds.
const FAR_PERIOD: f32 = 0.85;
/// Where the budget has room, one far player has a turn for each this many of its bytes.
const BYTES_PER_TURN: usize = 16;
/// The share of the budget that may be spent on sending near players more often than they must be.
const SPARE_SHARE: f32 = 0.7;
/// The nearest are found again after this many seconds, or once the viewpoint has moved this many metres.
const SEARCH_PERIOD: f32 = 0.4;
const SEARCH_DISTANCE: f32 = 15.0;
/// Entries are chained only with more players near than this, and this many seconds after the last loss.
const CHAIN_FROM: usize = 16;
const CHAIN_AFTER_LOSS: f32 = 30.0;

/// A snapshot that may yet be acknowledged.
#[derive(Debug, Default)]
struct Unsettled {
    number: u32,
    entries: Vec<Sent>,
    bodies: Vec<BodyKey>,
}

#[derive(Debug, Default)]
pub(crate) struct Interest {
    /// By slot.
    known: Vec<Known>,
    hidden: BTreeSet<u16>,
    /// The slots whose absence the client has yet to acknowledge.
    leaving: Vec<u16>,
    /// Nearest first, as seen from `searched_from`.
    near: Vec<u16>,
    searched_from: Option<DVec3>,
    /// The next far turn: its round, and how many of that round's slots are done.
    turn: (u64, usize),
    bodies: BodyInterest,
    /// The latest snapshot's number and tick, and the number of the last that was lost.
    number: u32,
    tick: u64,
    lost: Option<u32>,
    unsettled: VecDeque<Unsettled>,
    spare: Vec<Sent>,
}

/// What one thread reuses from snapshot to snapshot.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    pub cache: EntryCache,
    chosen: Vec<(Sent, Coded)>,
    /// Slots under a key to sort by.
    queue: Vec<(u32, u16)>,
}

/// One snapshot, while its entries are chosen.
struct Draft<'a, G: Game> {
    scene: &'a Scene<'a, G>,
    work: &'a mut Workspace,
    viewpoint: DVec3,
    chain: bool,
    bits: usize,
}

impl Interest {
    pub fn is_hidden(&self, slot: usize) -> bool {
        self.hidden.contains(&(slot as u16))
    }

    /// The latest records of a slot that are known to have arrived, newest first, as ticks and details.
    pub fn arrivals(&self, slot: usize, interval: u32) -> impl Iterator<Item = (u64, Detail)> {
        let known = self.known.get(slot).copied().unwrap_or_default();
        known.arrivals().map(move |(number, detail)| (self.tick_of(number, interval), detail))
    }

    pub fn set_hidden(&mut self, slot: usize, hidden: bool) {
        if hidden {
            self.hidden.insert(slot as u16);
            self.withdraw(slot);
        } else if self.hidden.remove(&(slot as u16)) {
            self.searched_from = None;
        }
    }

    /// Forgets whoever had a slot, since the next to have it is somebody else.
    pub fn vacate(&mut self, slot: usize) {
        self.hidden.remove(&(slot as u16));
        self.withdraw(slot);
    }

    pub fn acknowledge(&mut self, ack: Ack, interval: u32) {
        let arrived = u32::from(ack.earlier) << 1 | 1;
        while let Some(tick) = self.unsettled.front().map(|it| self.tick_of(it.number, interval))
            && let Some(back) = ack.tick.checked_sub(tick).map(|ticks| ticks / u64::from(interval))
        {
            self.settle_oldest(back <= EARLIER_ACKS.into() && arrived >> back & 1 == 1, tick);
        }
    }

    /// Writes bodies and players until the budget is spent. One player is always written, however large.
    ///
    /// A client that is loading has no viewpoint, and is shown nothing. `is_prompt` says whether its
    /// acknowledgements are coming as they should.
    pub fn write<G: Game>(
        &mut self,
        writer: &mut BitWriter,
        (viewpoint, is_prompt): (Option<DVec3>, bool),
        scene: &Scene<G>,
        work: &mut Workspace,
    ) {
        (self.number, self.tick) = (self.number + 1, scene.tick);
        self.known.reserve_exact(scene.positions.len().saturating_sub(self.known.len()));
        self.known.resize(scene.positions.len(), Known::default());
        for &(_, slot) in
            scene.changed.iter().filter(|it| scene.positions[usize::from(it.1)].is_none())
        {
            self.withdraw(slot.into());
        }
        let half = scene.budget * 8 / 2;
        let bodies = viewpoint
            .map_or(Vec::new(), |from| self.bodies.write(writer, scene.bodies, from, half));
        writer.flag(false);

        let trusted = |lost| self.number > lost + snapshots(CHAIN_AFTER_LOSS, scene);
        let chain = is_prompt && self.near.len() > CHAIN_FROM && self.lost.is_none_or(trusted);
        work.chosen.clear();
        let bits = writer.bit_count() + EntryWriter::COUNT_BITS;
        let mut draft =
            Draft { scene, work, viewpoint: viewpoint.unwrap_or_default(), chain, bits };
        self.choose_leaving(&mut draft);
        if viewpoint.is_some() {
            self.find_near(&mut draft);
            self.choose_due(&mut draft);
            self.choose_far(&mut draft);
            self.choose_spare(&mut draft);
        }

        work.chosen.sort_unstable_by_key(|(sent, _)| sent.slot);
        let mut labels = EntryWriter::new(writer, work.chosen.len());
        for &(sent, coded) in &work.chosen {
            labels.label(writer, sent.slot.into(), coded.form);
            work.cache.copy(coded, writer);
        }
        let mut entries = std::mem::take(&mut self.spare);
        entries.extend(work.chosen.iter().map(|&(sent, _)| sent));
        self.unsettled.push_back(Unsettled { number: self.number, entries, bodies });
        if self.unsettled.len() > snapshots(MEMORY, scene) as usize {
            self.settle_oldest(false, 0);
        }
    }

    fn tick_of(&self, number: u32, interval: u32) -> u64 {
        self.tick - u64::from(self.number - number) * u64::from(interval)
    }

    fn settle_oldest(&mut self, has_arrived: bool, tick: u64) {
        let Some(Unsettled { number, mut entries, bodies }) = self.unsettled.pop_front() else {
            return;
        };
        for sent in entries.drain(..) {
            self.known[usize::from(sent.slot)].settle(number, sent, has_arrived);
        }
        self.spare = entries;
        if has_arrived {
            bodies.into_iter().for_each(|key| self.bodies.acknowledge(key, tick));
        } else if self.near.len() > CHAIN_FROM && self.number > 2 * EARLIER_ACKS {
            // The first few may be dropped by a client that has yet to be welcomed.
            self.lost = Some(number);
        }
    }

    fn withdraw(&mut self, slot: usize) {
        if let Some(known) = self.known.get_mut(slot).filter(|it| it.presence == Presence::Shown) {
            known.set_presence(Presence::Leaving, self.number + 1);
            self.leaving.push(slot as u16);
        }
    }

    fn position<G: Game>(&self, slot: u16, scene: &Scene<G>) -> Option<DVec3> {
        scene.positions[usize::from(slot)].filter(|_| !self.hidden.contains(&slot))
    }

    fn find_near<G: Game>(&mut self, draft: &mut Draft<G>) {
        let (scene, viewpoint) = (draft.scene, draft.viewpoint);
        let has_moved =
            self.searched_from.is_none_or(|from| from.to(viewpoint).length() > SEARCH_DISTANCE);
        let has_room = self.near.len() < NEAR_COUNT && !scene.changed.is_empty();
        if !(has_moved || has_room || self.number.is_multiple_of(snapshots(SEARCH_PERIOD, scene))) {
            return;
        }
        // Few can be nearer than the farthest of those who were nearest last time.
        let distance = |position: DVec3| viewpoint.to(position).length_squared();
        let last =
            self.near.iter().map(|&slot| self.position(slot, scene).map_or(f32::MAX, distance));
        let reach = if self.near.len() < NEAR_COUNT { f32::MAX } else { last.fold(0.0, f32::max) };
        let queue = &mut draft.work.queue;
        queue.clear();
        for (position, slot) in scene.positions.iter().zip(0..) {
            let distance = position.map(distance).filter(|&distance| distance <= reach);
            // The bits of floats that are not negative sort as the floats do.
            queue.extend(
                distance.filter(|_| !self.hidden.contains(&slot)).map(|it| (it.to_bits(), slot)),
            );
        }
        if queue.len() > NEAR_COUNT {
            queue.select_nth_unstable(NEAR_COUNT);
            queue.truncate(NEAR_COUNT);
        }
        queue.sort_unstable();
        self.near.clear();
        self.near.extend(queue.iter().map(|&(_, slot)| slot));
        self.searched_from = Some(viewpoint);
    }

    fn choose_leaving<G: Game>(&mut self, draft: &mut Draft<G>) {
        self.leaving.retain(|&slot| self.known[usize::from(slot)].presence == Presence::Leaving);
        self.leaving.sort_unstable();
        self.leaving.dedup();
        for &slot in self.leaving.iter().take(draft.scene.budget * 8 / 2 / LABEL_BITS) {
            self.known[usize::from(slot)].send(self.number, Detail::Full);
            draft
                .work
                .chosen
                .push((Sent { slot, detail: Detail::Full, is_chained: false }, Coded::GONE));
            draft.bits += LABEL_BITS;
        }
    }

    /// Chooses the near players whose turn it is or who have waited too long, the longest wait first.
    fn choose_due<G: Game>(&mut self, draft: &mut Draft<G>) {
        let period = snapshots(NEAR_PERIOD, draft.scene);
        let phase = (draft.scene.tick / u64::from(draft.scene.interval) % u64::from(period)) as u32;
        let mut queue = std::mem::take(&mut draft.work.queue);
        queue.clear();
        for &slot in &self.near {
            let sent = self.known[usize::from(slot)].sent;
            if sent == 0 || self.number - sent >= period || u32::from(slot) % period == phase {
                queue.push((sent, slot));
            }
        }
        queue.sort_unstable();
        queue.iter().all(|&(_, slot)| self.choose(slot, 1.0, draft));
        draft.work.queue = queue;
    }

    /// Gives the far players their turns, from where the last snapshot ran out of room.
    fn choose_far<G: Game>(&mut self, draft: &mut Draft<G>) {
        let scene = draft.scene;
        if self.near.len() < NEAR_COUNT {
            return;
        }
        let period = scene.positions.len().div_ceil((scene.budget / BYTES_PER_TURN).max(1));
        let period = period.min(snapshots(FAR_PERIOD, scene) as usize) as u64;
        let now = scene.tick / u64::from(scene.interval);
        if self.turn.0 == 0 {
            self.turn = (now, 0);
        } else if self.turn.0 + period <= now {
            self.turn.0 += (now - self.turn.0) / period * period;
        }
        while self.turn.0 <= now {
            let slot = (self.turn.0 % period) as usize + self.turn.1 * period as usize;
            if slot >= scene.positions.len() {
                self.turn = (self.turn.0 + 1, 0);
            } else if self.choose(slot as u16, 1.0, draft) {
                self.turn.1 += 1;
            } else {
                return;
            }
        }
    }

    fn choose_spare<G: Game>(&mut self, draft: &mut Draft<G>) {
        // Beyond the near ones, a client shows everyone late enough for the usual period anyway.
        if self.near.len() == NEAR_COUNT {
            return;
        }
        let near = std::mem::take(&mut self.near);
        near.iter().all(|&slot| self.choose(slot, SPARE_SHARE, draft));
        self.near = near;
    }

    /// Adds a slot's entry, if it has one to add. False if that would pass a share of the budget.
    fn choose<G: Game>(&mut self, slot: u16, share: f32, draft: &mut Draft<G>) -> bool {
        let (scene, number) = (draft.scene, self.number);
        let Some(position) = self.position(slot, scene) else { return true };
        let mut known = self.known[usize::from(slot)];
        if known.sent == number {
            return true;
        } else if known.presence != Presence::Shown {
            known.set_presence(Presence::Shown, number);
        }
        let detail = Detail::at(draft.viewpoint.to(position).length_squared());
        let (need, is_chained) =
            known.need(detail, draft.chain, |it| self.tick_of(it, scene.interval));
        let coded = draft.work.cache.entry(slot.into(), need, scene);
        let bits = draft.bits + LABEL_BITS + coded.bits as usize;
        if bits as f32 > share * (scene.budget * 8) as f32 && !draft.work.chosen.is_empty() {
            return false;
        }
        known.send(number, detail);
        (self.known[usize::from(slot)], draft.bits) = (known, bits);
        draft.work.chosen.push((Sent { slot, detail, is_chained }, coded));
        true
    }
}

/// How many snapshots come in some seconds. At least one.
fn snapshots<G: Game>(seconds: f32, scene: &Scene<G>) -> u32 {
    (scene.rules.ticks(seconds) / scene.interval).max(1)
}
