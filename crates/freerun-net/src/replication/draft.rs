//! Chooses the players for one snapshot, within its budget.

use super::knowledge::{Presence, Sent};
use super::nearest::{NEAR_COUNT, Nearest};
use super::roster::{NEVER, Roster, Subject};
use super::scene::{Coded, CodedBlock, EntryCache, Scene};
use crate::protocol::bits::BitWriter;
use crate::protocol::delta::Detail;
use crate::protocol::snapshot::{BlockLabel, EntryWriter, LABEL_BITS, slots_of};
use freerun::{DVec3, Game};

/// The longest that a near player goes without being sent, in seconds.
pub(crate) const NEAR_PERIOD: f32 = 0.1;
/// The longest that a round of turns takes if the budget allows, in seconds.
const FAR_PERIOD: f32 = 0.85;
/// A snapshot has one far player for each this many bytes of its budget. An entry takes little over
/// half of that. The spare room keeps all clients on the same turn, so that they can share coded
/// entries.
const BYTES_PER_TURN: usize = 28;
/// The share of the budget that may be spent on sending near players more often than they must be.
const SPARE_SHARE: f32 = 0.7;

/// What one thread reuses from snapshot to snapshot.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    pub cache: EntryCache,
    pub writer: BitWriter,
    /// In order of slot.
    singles: Vec<(u16, Coded)>,
    blocks: Vec<CodedBlock>,
    /// Slots or places in the low bits, under a key to sort by.
    pub(super) queue: Vec<u64>,
}

pub(super) struct Draft<'a, G: Game> {
    scene: &'a Scene<'a, G>,
    work: &'a mut Workspace,
    roster: &'a mut Roster,
    /// The snapshot's number among its client's, and among the server's.
    number: u32,
    round: u64,
    /// How many snapshots a near player may wait, and which of those this is.
    near_period: u32,
    near_phase: u32,
    viewpoint: DVec3,
    far_detail: Detail,
    chain: bool,
    sent: Vec<(Subject, Sent)>,
    /// How many bits are taken, and how many may be.
    bits: usize,
    room: usize,
}

impl<'a, G: Game> Draft<'a, G> {
    /// The players are to follow what `writer` has. `sent` is an empty list to reuse.
    pub fn new(
        scene: &'a Scene<'a, G>,
        work: &'a mut Workspace,
        roster: &'a mut Roster,
        number: u32,
        sent: Vec<(Subject, Sent)>,
        writer: &BitWriter,
    ) -> Self {
        work.singles.clear();
        work.blocks.clear();
        let round = scene.tick / u64::from(scene.interval);
        let near_period = scene.snapshots(NEAR_PERIOD);
        Self {
            scene,
            work,
            roster,
            number,
            round,
            near_period,
            near_phase: (round % u64::from(near_period)) as u32,
            viewpoint: DVec3::ZERO,
            far_detail: Detail::Coarse,
            chain: false,
            sent,
            bits: writer.bit_count() + EntryWriter::COUNT_BITS,
            room: scene.budget * 8,
        }
    }

    pub fn look_from(&mut self, viewpoint: DVec3, nearest: &Nearest, chain: bool) {
        (self.viewpoint, self.far_detail, self.chain) = (viewpoint, nearest.far_detail, chain);
    }

    /// Says who is gone, in up to half the budget, and forgets those whom the client knows to be.
    pub fn choose_leaving(&mut self, leaving: &mut Vec<u16>) {
        leaving.retain(|&slot| self.roster.known(slot.into()).presence == Presence::Leaving);
        leaving.sort_unstable();
        leaving.dedup();
        for &slot in leaving.iter().take(self.room / 2 / LABEL_BITS) {
            let place = self.roster.single_out(slot.into());
            self.roster.singles[place].known.send(self.number, Detail::Full);
            self.add(place, Coded::GONE, Sent { detail: Detail::Full, is_chained: false });
        }
    }

    /// Chooses the singles who are due, and says whether all fitted. If room `is_short`, the near go
    /// first, and of those, the ones who have waited longest.
    pub fn choose_due(&mut self, is_short: bool) -> bool {
        let mut queue = std::mem::take(&mut self.work.queue);
        // A branch on who is due would often be mispredicted. So every single is written to the
        // queue, and the count moves on only past those who are due.
        queue.resize(self.roster.singles.len(), 0);
        let mut count = 0;
        for (single, place) in self.roster.singles.iter().zip(0..) {
            let urgency = u64::from(!single.is_near) << u32::BITS | u64::from(single.known.sent);
            queue[count] = urgency << u16::BITS | place;
            count += usize::from(single.due <= self.number);
        }
        if is_short {
            queue[..count].sort_unstable();
        }
        let all_fit = queue[..count].iter().all(|&key| self.choose((key as u16).into(), false));
        self.work.queue = queue;
        all_fit
    }

    pub fn choose_spare(&mut self, near: &[u16]) {
        self.room = (self.room as f32 * SPARE_SHARE) as usize;
        near.iter().all(|&slot| {
            let place = self.roster.single_out(slot.into());
            self.choose(place, false)
        });
    }

    /// Gives the blocks their turns, from where the last snapshot ran out of room. `turn` is the next one's
    /// round, and how many of that round's blocks are done. False if some singles are left due.
    pub fn choose_far(&mut self, turn: &mut (u64, usize)) -> bool {
        let scene = self.scene;
        let far = scene.positions.len().saturating_sub(NEAR_COUNT);
        let period = far.div_ceil((scene.budget / BYTES_PER_TURN).max(1));
        let period = period.clamp(1, scene.snapshots(FAR_PERIOD) as usize) as u64;
        if turn.0 == 0 {
            *turn = (self.round, 0);
        } else if turn.0 + period <= self.round {
            turn.0 += (self.round - turn.0) / period * period;
        }
        let mut is_first = true;
        while turn.0 <= self.round {
            let block = (turn.0 % period) as usize + turn.1 * period as usize;
            if block >= self.roster.blocks.len() {
                *turn = (turn.0 + 1, 0);
                continue;
            }
            if !self.choose_block(block) {
                if !is_first {
                    break;
                }
                // The block does not fit even as the first, and may never. So its members are sent
                // as singles.
                let shared = slots_of(block, self.roster.blocks[block].shared());
                shared.for_each(|slot| _ = self.roster.single_out(slot));
                self.choose_block(block);
            }
            (turn.1, is_first) = (turn.1 + 1, false);
            if !self.choose_singles_of(block) {
                return false;
            }
        }
        true
    }

    /// Writes what was chosen, and returns it.
    pub fn write(self, writer: &mut BitWriter) -> Vec<(Subject, Sent)> {
        let Workspace { cache, singles, blocks, .. } = &*self.work;
        let mut labels = EntryWriter::new(writer, singles.len());
        for &(slot, coded) in singles {
            labels.label(writer, slot.into(), coded.form);
            cache.copy(coded, writer);
        }
        BlockLabel::write_count(writer, blocks.len());
        blocks.iter().for_each(|block| cache.copy_block(block, writer));
        self.sent
    }

    /// Adds the entries that a block's members share. False if they do not fit.
    fn choose_block(&mut self, index: usize) -> bool {
        let (mut known, members) =
            (self.roster.blocks[index].known, self.roster.blocks[index].shared());
        if known.presence != Presence::Shown {
            known.set_presence(Presence::Shown, self.number);
        }
        let detail = self.far_detail;
        if members != 0 {
            let (need, _) = known.need(detail, false, |number| self.tick_of(number));
            if let Some(coded) = self.work.cache.block(index, need, self.scene).only(members) {
                let bits = self.bits + coded.bits();
                if bits > self.room {
                    return false;
                }
                self.bits = bits;
                self.work.blocks.push(coded);
            }
        }
        known.send(self.number, detail);
        self.roster.blocks[index].known = known;
        self.sent.push((Subject::Block(index as u16, members), Sent { detail, is_chained: false }));
        true
    }

    /// Sends a block's far singles along with it, so that the client knows them as it knows the
    /// block and they can rejoin it. Those that do not fit are left due.
    fn choose_singles_of(&mut self, block: usize) -> bool {
        let mut all_fit = true;
        for place in self.roster.singles_of(block) {
            let single = &mut self.roster.singles[place];
            let apart_at = std::mem::replace(&mut single.apart_at, self.number);
            if !single.is_near && single.known.sent != self.number {
                single.due = self.number;
                all_fit &= self.choose(place, true);
                let single = &mut self.roster.singles[place];
                if single.known.sent == self.number {
                    single.apart_at = apart_at;
                }
            } else if single.known.presence == Presence::Leaving {
                single.due = self.number;
            }
        }
        all_fit
    }

    /// Adds a single's entry, if it has one to add. False if it does not fit.
    #[inline]
    fn choose(&mut self, place: usize, is_with_block: bool) -> bool {
        let mut single = self.roster.singles[place];
        let (slot, number) = (single.slot, self.number);
        let Some(position) = self.position(slot.into()) else {
            // The player is gone or hidden. A near one stays due until the next search, in case it
            // comes back.
            self.roster.singles[place].due = if single.is_near { number } else { NEVER };
            return true;
        };
        if single.known.sent == number {
            return true;
        } else if single.known.presence != Presence::Shown {
            single.known.set_presence(Presence::Shown, number);
        }
        let (detail, chain) = match is_with_block {
            true => (self.far_detail, false),
            false => (Detail::at(self.viewpoint.to(position).length_squared()), self.chain),
        };
        let (need, is_chained) = single.known.need(detail, chain, |number| self.tick_of(number));
        let coded = self.work.cache.entry(slot.into(), need, self.scene);
        let is_empty = self.work.singles.is_empty() && self.work.blocks.is_empty();
        if self.bits + LABEL_BITS + coded.bits as usize > self.room && !is_empty {
            return false;
        }
        single.known.send(number, detail);
        // A slot falls due on the same snapshots for every client, so that they can share its coded
        // entry.
        let wait = self.near_period - (self.near_phase + u32::from(slot)) % self.near_period;
        (single.due, single.apart_at) =
            (if single.is_near { number + wait } else { NEVER }, number);
        self.roster.singles[place] = single;
        self.add(place, coded, Sent { detail, is_chained });
        true
    }

    #[inline]
    fn add(&mut self, place: usize, coded: Coded, sent: Sent) {
        let (slot, singles) = (self.roster.singles[place].slot, &mut self.work.singles);
        if singles.last().is_none_or(|last| last.0 < slot) {
            singles.push((slot, coded));
        } else {
            singles.insert(singles.partition_point(|it| it.0 < slot), (slot, coded));
        }
        self.sent.push((Subject::Single(slot, place as u16), sent));
        self.bits += LABEL_BITS + coded.bits as usize;
    }

    #[inline]
    fn position(&self, slot: usize) -> Option<DVec3> {
        self.scene.positions.get(slot)?.filter(|_| !self.roster.is_hidden(slot))
    }

    #[inline]
    fn tick_of(&self, number: u32) -> u64 {
        self.scene.tick - u64::from(self.number - number) * u64::from(self.scene.interval)
    }
}
