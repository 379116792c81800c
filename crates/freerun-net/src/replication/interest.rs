//! What one client knows of the other players, and which of them its next snapshot holds.
//!
//! The nearest [`NEAR_COUNT`] come first whenever a tenth of a second has passed since they were sent.
//! The room that is left goes by time since last sent, weighted by nearness.

use super::bodies::BodyInterest;
use super::scene::{Need, Scene};
use crate::protocol::bits::BitWriter;
use crate::protocol::inputs::{Ack, EARLIER_ACKS};
use crate::replication::track::MEMORY;
use freerun::{BodyKey, DVec3, Game};
use std::collections::VecDeque;

const NEAR_COUNT: usize = 64;
/// The longest that a near player goes without being sent, in seconds.
pub(crate) const NEAR_PERIOD: f32 = 0.1;
/// The distance at which a player's weight has halved, in metres.
const HALF_WEIGHT_DISTANCE: f32 = 30.0;
/// The distance beyond which it falls no further, so that nobody is starved.
const FAR: f32 = 90.0;
/// Fewer bytes than an entry can be expected to take, to bound how many are sorted.
const SMALL_ENTRY: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Presence {
    #[default]
    Unknown,
    Shown,
    /// The client has yet to acknowledge that it is gone.
    Leaving,
}

#[derive(Clone, Copy, Debug, Default)]
struct Known {
    presence: Presence,
    hidden: bool,
    /// The tick at which the presence last changed. Earlier snapshots no longer count.
    since: u64,
    sent: u64,
    /// The tick of the newest record that the client is known to have, or 0.
    acknowledged: u64,
    /// Bit n is set if the snapshot n before that one also brought it a record.
    arrivals: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Interest {
    /// By slot.
    known: Vec<Known>,
    bodies: BodyInterest,
    /// The slots and bodies in each snapshot that may yet be acknowledged.
    unacknowledged: VecDeque<(u64, Vec<u16>, Vec<BodyKey>)>,
    /// Slots under a key that sorts the first to be sent lowest.
    queue: Vec<(u32, u16)>,
}

impl Interest {
    pub fn is_hidden(&self, slot: usize) -> bool {
        self.known.get(slot).is_some_and(|known| known.hidden)
    }

    /// The ticks of the latest records of a slot that are known to have arrived, newest first.
    pub fn arrivals(&self, slot: usize, interval: u32) -> impl Iterator<Item = u64> {
        let Known { acknowledged, arrivals, .. } =
            self.known.get(slot).copied().unwrap_or_default();
        let arrived = (0..u32::BITS).filter(move |back| arrivals >> back & 1 == 1);
        arrived.map(move |back| acknowledged - u64::from(back * interval))
    }

    pub fn set_hidden(&mut self, slot: usize, hidden: bool) {
        if self.known.len() <= slot {
            self.known.resize(slot + 1, Known::default());
        }
        self.known[slot].hidden = hidden;
    }

    /// Forgets whoever had a slot, since the next to have it is somebody else.
    pub fn vacate(&mut self, slot: usize, tick: u64) {
        if let Some(known) = self.known.get_mut(slot) {
            let presence = if known.presence == Presence::Unknown {
                Presence::Unknown
            } else {
                Presence::Leaving
            };
            *known = Known { presence, since: tick + 1, ..Known::default() };
        }
    }

    pub fn acknowledge(&mut self, ack: Ack, interval: u32) {
        let arrived = u32::from(ack.earlier) << 1 | 1;
        while let Some((tick, slots, bodies)) =
            self.unacknowledged.pop_front_if(|(tick, ..)| *tick <= ack.tick)
        {
            let back = (ack.tick - tick) / u64::from(interval);
            if back <= EARLIER_ACKS.into() && arrived >> back & 1 == 1 {
                slots
                    .into_iter()
                    .for_each(|slot| self.known[usize::from(slot)].acknowledge(tick, interval));
                bodies.into_iter().for_each(|key| self.bodies.acknowledge(key, tick));
            }
        }
    }

    /// Writes entries until the budget is spent. One is always written, however large. A client that is
    /// loading has no viewpoint, and is shown nothing.
    pub fn write<G: Game>(
        &mut self,
        writer: &mut BitWriter,
        viewpoint: Option<DVec3>,
        scene: &mut Scene<G>,
    ) {
        let bodies = viewpoint.map_or(Vec::new(), |from| {
            self.bodies.write(writer, scene.bodies, from, scene.budget * 8 / 2)
        });
        writer.flag(false);
        self.rank(viewpoint, scene);
        let mut slots = Vec::with_capacity(self.queue.len());
        for &(_, slot) in &self.queue {
            let (room, known) = (scene.budget * 8, &mut self.known[usize::from(slot)]);
            let (entry, bits) = scene.entry(slot.into(), known.need());
            if writer.bit_count() + bits > room && !slots.is_empty() {
                break;
            }
            writer.append(entry, bits);
            known.sent = scene.tick;
            slots.push(slot);
        }
        let oldest = scene.tick.saturating_sub(scene.rules.ticks(MEMORY).into());
        self.unacknowledged.pop_front_if(|(tick, ..)| *tick < oldest);
        self.unacknowledged.push_back((scene.tick, slots, bodies));
    }

    fn rank<G: Game>(&mut self, viewpoint: Option<DVec3>, scene: &Scene<G>) {
        self.known.resize(self.known.len().max(scene.positions.len()), Known::default());
        self.queue.clear();
        for (slot, (known, position)) in (0..).zip(self.known.iter_mut().zip(scene.positions)) {
            let position = position.filter(|_| !known.hidden && viewpoint.is_some());
            known.set_shown(position.is_some(), scene.tick);
            if known.presence != Presence::Unknown {
                // The bits of floats that are not negative sort as the floats do.
                let distance = position
                    .map_or(0.0, |position| viewpoint.unwrap_or_default().to(position).length());
                self.queue.push((distance.to_bits(), slot));
            }
        }
        keep_lowest_first(&mut self.queue, NEAR_COUNT);
        let due = (scene.rules.ticks(NEAR_PERIOD) / scene.interval).max(1) * scene.interval;
        for (rank, (key, slot)) in self.queue.iter_mut().enumerate() {
            let waited = (scene.tick - self.known[usize::from(*slot)].sent).min(1 << 16) as f32;
            let urgency = if rank < NEAR_COUNT && waited >= due as f32 { 1e6 } else { 1.0 };
            let remoteness = HALF_WEIGHT_DISTANCE + f32::from_bits(*key).min(FAR);
            *key = (remoteness / (waited * urgency)).to_bits();
        }
        let most = scene.budget / SMALL_ENTRY + 1;
        keep_lowest_first(&mut self.queue, most);
        self.queue.truncate(most);
        self.queue.sort_unstable();
    }
}

fn keep_lowest_first(queue: &mut [(u32, u16)], count: usize) {
    if queue.len() > count {
        queue.select_nth_unstable_by_key(count, |&(key, _)| key);
    }
}

impl Known {
    fn set_shown(&mut self, shown: bool, tick: u64) {
        if shown != (self.presence == Presence::Shown) {
            let presence = if shown { Presence::Shown } else { Presence::Leaving };
            *self = Self { presence, hidden: self.hidden, since: tick, ..Self::default() };
        }
    }

    fn acknowledge(&mut self, tick: u64, interval: u32) {
        match self.presence {
            Presence::Shown if tick >= self.since => {
                let later = ((tick - self.acknowledged) / u64::from(interval)).min(32) as u32;
                (self.acknowledged, self.arrivals) = (tick, self.arrivals.unbounded_shl(later) | 1);
            }
            Presence::Leaving if tick >= self.since => self.presence = Presence::Unknown,
            _ => {}
        }
    }

    fn need(&self) -> Need {
        match (self.presence, self.acknowledged) {
            (Presence::Shown, 0) => Need::Introduction(self.since),
            (Presence::Shown, tick) => Need::Changes(tick),
            _ => Need::Gone,
        }
    }
}
