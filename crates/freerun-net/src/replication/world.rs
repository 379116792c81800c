//! Keeps a client's world in step with the server's.
//!
//! Bodies that come, go or are set off are told of reliably, each with its tick. A trigger that the
//! player's own step raises takes effect at once, and is cancelled if the server gets past that tick and
//! has said nothing of it. Every snapshot counts the changes so far, so the client knows when it has all.

use super::bodies::RemoteBody;
use crate::protocol::body::BodyRecord;
use crate::protocol::{Change, ChangeKind};
use freerun::{Body, BodyKey, Event, Game, Geometry, Moment, Pose, Rules, World};
use std::collections::BTreeMap;

/// Seconds of a world's past that are kept, which cover any replay or rewind.
const WORLD_MEMORY: f32 = 4.0;

/// Something that [`Server::step_in`](crate::Server::step_in) did to the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of the methods that are named")]
pub enum WorldChange {
    /// [`World::trigger`] set a body off.
    #[non_exhaustive]
    Triggered { tick: u64, key: BodyKey },
    /// [`World::set_pose`] moved a body.
    #[non_exhaustive]
    Moved { tick: u64, key: BodyKey, pose: Pose },
    /// [`World::insert_at`] added a body.
    #[non_exhaustive]
    Inserted { tick: u64, key: BodyKey, body: Box<Body> },
    /// [`World::remove_at`] removed a body.
    #[non_exhaustive]
    Removed { tick: u64, key: BodyKey },
}

impl WorldChange {
    /// The change as clients are told it. Poses go in snapshots instead.
    pub(crate) fn notice(&self) -> Option<Change> {
        let (tick, key, kind) = match *self {
            Self::Triggered { tick, key } => (tick, key, ChangeKind::Triggered),
            Self::Inserted { tick, key, ref body } => {
                (tick, key, ChangeKind::Inserted(body.to_bytes().ok()?))
            }
            Self::Removed { tick, key } => (tick, key, ChangeKind::Removed),
            Self::Moved { .. } => return None,
        };
        Some(Change { tick, key, kind })
    }
}

/// What a character is stepped in.
pub(crate) enum Level<'a> {
    Fixed(&'a dyn Geometry),
    Changing(&'a mut World),
}

impl Level<'_> {
    pub fn geometry(&self) -> &dyn Geometry {
        match self {
            Self::Fixed(geometry) => *geometry,
            Self::Changing(world) => &**world,
        }
    }
}

/// Frees a world's distant past, once a second.
pub(crate) fn forget_past<G: Game>(world: &mut World, since: &mut u64, now: u64, rules: &Rules<G>) {
    if now.abs_diff(*since) >= rules.tick_rate().into() {
        *since = now;
        world.forget_before(now.saturating_sub(rules.ticks(WORLD_MEMORY).into()));
    }
}

#[derive(Debug, Default)]
pub(crate) struct WorldReplica {
    pub bodies: BTreeMap<BodyKey, RemoteBody>,
    pending: Vec<Change>,
    /// How many changes have come, wrapping round.
    count: u8,
    /// The client has heard of every trigger that its character raised up to this tick.
    complete_to: u64,
    /// The triggers that the server has yet to confirm, in order.
    predicted: Vec<(u64, BodyKey)>,
    forgot_at: u64,
}

impl WorldReplica {
    pub fn change_level(&mut self) {
        *self = Self { count: self.count, ..Self::default() };
    }

    pub fn hear_change(&mut self, change: Change) {
        self.count = self.count.wrapping_add(1);
        self.pending.push(change);
    }

    /// Takes a snapshot's count of changes, with the tick that the player's character had reached.
    pub fn hear_count(&mut self, count: u8, tick: u64) {
        if self.count.wrapping_sub(count) as i8 >= 0 {
            self.complete_to = tick;
        }
    }

    pub fn hear_body<G: Game>(&mut self, key: BodyKey, record: BodyRecord, rules: &Rules<G>) {
        self.bodies.entry(key).or_default().push(record, rules);
    }

    /// Gives the world all that has come, and returns the first tick whose step that may have changed.
    pub fn apply<G: Game>(
        &mut self,
        level: &mut Level,
        heard: u64,
        rules: &Rules<G>,
    ) -> Option<u64> {
        let changes = std::mem::take(&mut self.pending);
        let Level::Changing(world) = level else {
            if !changes.is_empty() {
                tracing::warn!("the server changes its world, so this client needs `update_in`");
            }
            return None;
        };
        let changed =
            changes.into_iter().filter_map(|change| self.make(change, world, rules)).min();
        let complete_to = self.complete_to;
        let refuted = self.cancel(world, |tick, _| tick <= complete_to);
        self.bodies.retain(|&key, body| body.place(key, world, heard, rules));
        forget_past(world, &mut self.forgot_at, heard, rules);
        changed.into_iter().chain(refuted.map(|tick| tick + 1)).min()
    }

    /// Sets off what the player's step to `moment` has triggered.
    pub fn predict<G: Game>(&mut self, level: &mut Level, moment: Moment, events: &[Event<G>]) {
        let Level::Changing(world) = level else { return };
        for event in events {
            if let &Event::Triggered { body, .. } = event
                && moment.tick > self.complete_to
                && world.trigger(moment, body)
            {
                self.predicted.push((moment.tick, body));
            }
        }
    }

    /// Takes back what was predicted after a tick, since those steps are to be made again.
    pub fn rewind(&mut self, level: &mut Level, to: u64) {
        if let Level::Changing(world) = level {
            self.cancel(world, |tick, _| tick > to);
        }
    }

    /// Returns the first tick whose step is affected.
    fn make<G: Game>(
        &mut self,
        Change { tick, key, kind }: Change,
        world: &mut World,
        rules: &Rules<G>,
    ) -> Option<u64> {
        match kind {
            ChangeKind::Triggered => {
                if self.predicted.extract_if(.., |&mut known| known == (tick, key)).count() > 0 {
                    return None;
                }
                let cancelled = self.cancel(world, |_, body| body == key);
                world.trigger(rules.moment(tick), key);
                Some(cancelled.map_or(tick, |earlier| earlier.min(tick)).saturating_add(1))
            }
            ChangeKind::Inserted(bytes) => {
                // A client that joins again may still have it from before.
                world.remove_at(tick, key);
                world.insert_at(tick, key, Body::from_bytes(&bytes).ok()?).is_ok().then_some(tick)
            }
            ChangeKind::Removed => world.remove_at(tick, key).then_some(tick),
        }
    }

    /// Cancels some predicted triggers, and returns the earliest one's tick.
    fn cancel(&mut self, world: &mut World, wrong: impl Fn(u64, BodyKey) -> bool) -> Option<u64> {
        let cancelled = self.predicted.extract_if(.., |&mut (tick, key)| wrong(tick, key));
        cancelled
            .inspect(|&(tick, key)| _ = world.cancel_trigger(tick, key))
            .map(|(at, _)| at)
            .min()
    }
}
