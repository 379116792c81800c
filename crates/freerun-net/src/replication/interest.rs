//! Which players one client's next snapshot holds.
//!
//! The [`Nearest`] come first, each within a tenth of a second. The others take turns, a block of slots at
//! a time. In a smaller match, spare room sends the nearest more often instead. Turns go by the tick, so
//! most clients need the same entries, and the work for a snapshot follows its size, not the match's.

use super::bodies::BodyInterest;
use super::draft::{Draft, Workspace};
use super::knowledge::{Presence, Sent};
use super::nearest::Nearest;
use super::roster::{NEVER, Roster, Subject};
use super::scene::Scene;
use super::track::MEMORY;
use crate::protocol::bits::BitWriter;
use crate::protocol::delta::Detail;
use crate::protocol::inputs::{Ack, EARLIER_ACKS};
use freerun::{BodyKey, DVec3, Game};
use std::collections::VecDeque;

/// Entries are [chained](super::knowledge) only while more players than this are near.
const CHAIN_FROM: usize = 16;
/// After a lost snapshot, entries are not chained for this many seconds.
const CHAIN_AFTER_LOSS: f32 = 30.0;

/// A snapshot that may yet be acknowledged.
#[derive(Debug, Default)]
struct Unsettled {
    number: u32,
    entries: Vec<(Subject, Sent)>,
    bodies: Vec<BodyKey>,
}

#[derive(Debug, Default)]
pub(crate) struct Interest {
    roster: Roster,
    /// The slots whose absence the client has yet to acknowledge.
    leaving: Vec<u16>,
    nearest: Nearest,
    /// Keeps clients who joined together from searching for their nearest in the same tick.
    search_offset: u32,
    /// The next far turn: its round, and how many of that round's blocks are done.
    turn: (u64, usize),
    /// Whether the last snapshot had no room for a player who was due.
    was_short: bool,
    bodies: BodyInterest,
    /// The latest snapshot's number and tick, and the number of the last that was lost.
    number: u32,
    tick: u64,
    lost: Option<u32>,
    /// The latest acknowledgement. It is acted on only when it is needed, so that the roster is
    /// brought into the cache once for each snapshot.
    ack: Option<Ack>,
    unsettled: VecDeque<Unsettled>,
    spare: Vec<(Subject, Sent)>,
}

impl Interest {
    /// For the client in a slot.
    pub fn new(slot: usize) -> Self {
        Self { search_offset: slot as u32 / 2, ..Self::default() }
    }

    pub fn is_hidden(&self, slot: usize) -> bool {
        self.roster.is_hidden(slot)
    }

    /// The latest records of a slot that are known to have arrived, newest first, as ticks and details.
    pub fn arrivals(&self, slot: usize, interval: u32) -> impl Iterator<Item = (u64, Detail)> {
        let arrivals = self.roster.known(slot).arrivals();
        arrivals.map(move |(number, detail)| (self.tick_of(number, interval), detail))
    }

    pub fn set_hidden(&mut self, slot: usize, hidden: bool) {
        if hidden {
            self.withdraw(slot);
        } else if self.is_hidden(slot) {
            // While the player was hidden, the client got none of the block's entries for it.
            self.roster.single_out(slot);
            self.nearest.search_soon();
        }
        self.roster.set_hidden(slot, hidden);
    }

    /// Forgets whoever had a slot, since the next to have it is somebody else.
    pub fn vacate(&mut self, slot: usize) {
        self.withdraw(slot);
        self.roster.set_hidden(slot, false);
    }

    pub fn acknowledge(&mut self, ack: Ack, interval: u32) {
        self.settle(interval);
        self.ack = Some(ack);
    }

    /// Acts on the latest acknowledgement, which [`arrivals`](Self::arrivals) needs.
    pub fn settle(&mut self, interval: u32) {
        let Some(ack) = self.ack.take() else { return };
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
        self.settle(scene.interval);
        self.roster.cover(scene.positions.len());
        for &(_, slot) in
            scene.changed.iter().filter(|it| scene.positions[usize::from(it.1)].is_none())
        {
            self.withdraw(slot.into());
        }
        (self.number, self.tick) = (self.number + 1, scene.tick);
        let half = scene.budget * 8 / 2;
        let bodies = viewpoint
            .map_or(Vec::new(), |from| self.bodies.write(writer, scene.bodies, from, half));
        writer.flag(false);
        if let Some(viewpoint) = viewpoint {
            self.find_near(viewpoint, scene, &mut work.queue);
        }

        let trusted = |lost| self.number > lost + scene.snapshots(CHAIN_AFTER_LOSS);
        let chain =
            is_prompt && self.nearest.slots.len() > CHAIN_FROM && self.lost.is_none_or(trusted);
        let sent = std::mem::take(&mut self.spare);
        let mut draft = Draft::new(scene, work, &mut self.roster, self.number, sent, writer);
        draft.choose_leaving(&mut self.leaving);
        if let Some(viewpoint) = viewpoint {
            draft.look_from(viewpoint, &self.nearest, chain);
            self.was_short = !draft.choose_due(self.was_short);
            if !self.nearest.is_full() {
                draft.choose_spare(&self.nearest.slots);
            } else if !self.was_short {
                self.was_short = !draft.choose_far(&mut self.turn);
            }
        }
        let entries = draft.write(writer);
        self.unsettled.push_back(Unsettled { number: self.number, entries, bodies });
        if self.unsettled.len() > scene.snapshots(MEMORY) as usize {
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
        for (subject, sent) in entries.drain(..) {
            self.roster.settle(number, subject, sent, has_arrived);
        }
        self.spare = entries;
        if has_arrived {
            bodies.into_iter().for_each(|key| self.bodies.acknowledge(key, tick));
        } else if self.nearest.slots.len() > CHAIN_FROM && self.number > 2 * EARLIER_ACKS {
            // The first few may be dropped by a client that has yet to be welcomed.
            self.lost = Some(number);
        }
    }

    /// Has the next snapshot say that a slot's player is gone, if the client may have heard of it.
    fn withdraw(&mut self, slot: usize) {
        if self.roster.known(slot).presence == Presence::Shown {
            let place = self.roster.single_out(slot);
            self.roster.singles[place].known.set_presence(Presence::Leaving, self.number + 1);
            self.leaving.push(slot as u16);
        }
    }

    fn find_near<G: Game>(&mut self, viewpoint: DVec3, scene: &Scene<G>, found: &mut Vec<u64>) {
        if !self.nearest.is_stale(viewpoint, self.number + self.search_offset, scene) {
            return;
        }
        self.nearest.search(viewpoint, &self.roster, scene, found);
        self.roster.singles.iter_mut().for_each(|single| single.is_near = false);
        for &slot in &self.nearest.slots {
            let place = self.roster.single_out(slot.into());
            let single = &mut self.roster.singles[place];
            single.is_near = true;
            if single.due == NEVER {
                single.due = self.number;
            }
        }
        self.roster.rejoin_blocks(|slot| scene.positions.get(slot).is_none_or(Option::is_none));
    }
}
