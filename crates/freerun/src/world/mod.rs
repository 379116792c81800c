//! The built-in world: bodies under keys, with enough history to be stepped again after a rollback.

mod body;
mod bvh;
mod crowd;
mod index;
mod inside;
mod mesh;
mod motion;
mod polyline;
mod queries;
mod shape;
mod stored;

pub use body::Body;
pub use crowd::Crowd;
pub use motion::Motion;
pub use shape::Shape;

use crate::{BodyKey, Error, Moment, Pose, Revision};
use bvh::Bounds;
use index::Index;
use std::collections::BTreeMap;
use std::ops::Range;

/// Meshes, boxes, spheres, capsules and height fields, static or moving.
///
/// The order in which bodies are inserted affects nothing. Changes at run time carry the tick from
/// which they hold, so that earlier ticks can still be replayed.
#[derive(Clone, Debug, Default)]
pub struct World {
    entries: Vec<Entry>,
    /// The entries that have had each key.
    by_key: BTreeMap<BodyKey, Vec<usize>>,
    /// The entries that were static when they came, and those that move.
    fixed: Index,
    moving: Index,
    /// The ticks at which static bodies come or go, sorted.
    changes: Vec<u64>,
    revision: Revision,
}

#[derive(Clone, Debug)]
struct Entry {
    key: BodyKey,
    body: Body,
    /// The ticks at which it exists.
    life: Range<u64>,
    /// A box that it never leaves, if one is known.
    territory: Option<Bounds>,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a body that has always been there. The key is a number or a name, and must be free.
    pub fn insert(&mut self, key: impl Into<BodyKey>, body: Body) -> Result<(), Error> {
        self.insert_at(0, key, body)
    }

    /// Adds a body that the step *to* `tick` is the first to meet.
    pub fn insert_at(
        &mut self,
        tick: u64,
        key: impl Into<BodyKey>,
        body: Body,
    ) -> Result<(), Error> {
        let key = key.into();
        body.validate()?;
        let free = self.slots(key).all(|slot| self.entries[slot].life.end <= tick);
        Error::unless(free, "body", format_args!("key {} is already in use", key.0))?;
        let slot = self.entries.len();
        if body.is_moving() {
            self.moving.insert(slot);
        } else {
            self.fixed.insert(slot);
            self.note_change(tick);
        }
        self.by_key.entry(key).or_default().push(slot);
        self.entries.push(Entry { key, territory: body.territory(), body, life: tick..u64::MAX });
        Ok(())
    }

    /// Removes a body as if it had never been there. Returns whether there was one.
    pub fn remove(&mut self, key: impl Into<BodyKey>) -> bool {
        self.remove_at(0, key)
    }

    /// Removes a body from `tick` on. Returns whether there was one to remove.
    pub fn remove_at(&mut self, tick: u64, key: impl Into<BodyKey>) -> bool {
        let mut removed = false;
        for slot in self.slots(key.into()).collect::<Vec<usize>>() {
            let entry = &mut self.entries[slot];
            if entry.life.end > tick {
                entry.life.end = tick;
                removed = true;
                if !entry.body.is_moving() {
                    self.note_change(tick);
                }
            }
        }
        removed
    }

    /// Puts a body at a pose from `tick` on, for platforms that a game moves itself.
    ///
    /// It becomes a moving body, in place of any [`Motion`] it had. Poses set for later ticks are dropped.
    pub fn set_pose(
        &mut self,
        tick: u64,
        key: impl Into<BodyKey>,
        pose: impl Into<Pose>,
    ) -> Result<(), Error> {
        let (key, pose) = (key.into(), pose.into());
        body::check_pose(&pose)?;
        let missing =
            || Error::new("body", format!("key {} is not in the world at tick {tick}", key.0));
        let slot = self.slot_at(key, tick).ok_or_else(missing)?;
        let entry = &mut self.entries[slot];
        if !entry.body.is_moving() {
            self.moving.insert(slot);
            self.revision = Revision::new();
        }
        let stays = entry.body.is_placed()
            && entry.territory.is_some_and(|area| area.contains(&entry.body.bounds_at(pose)));
        entry.body.set_pose(tick, pose);
        if !stays {
            entry.territory = entry.body.territory();
            self.moving.note_moved(slot);
        }
        Ok(())
    }

    /// Starts a door or a lift: a body whose motion [waits for it](Motion::when_triggered).
    ///
    /// It first moves in the tick after `moment`, so the order in which characters were stepped does not
    /// matter. Returns false, and does nothing, if it is still running or there is no such body.
    pub fn trigger(&mut self, moment: Moment, key: impl Into<BodyKey>) -> bool {
        let slot = self.slot_at(key.into(), moment.tick);
        slot.is_some_and(|slot| self.entries[slot].body.trigger(moment))
    }

    /// Undoes the trigger at a tick, as if it had never come. Returns whether there was one.
    pub fn cancel_trigger(&mut self, tick: u64, key: impl Into<BodyKey>) -> bool {
        let slot = self.slot_at(key.into(), tick);
        slot.is_some_and(|slot| self.entries[slot].body.cancel_trigger(tick))
    }

    /// Frees what only ticks before `tick` need. Call it now and then with the oldest tick that may be replayed.
    pub fn forget_before(&mut self, tick: u64) {
        for &slot in self.moving.slots() {
            self.entries[slot].body.forget_before(tick);
        }
        if self.entries.iter().all(|entry| entry.life.end > tick) {
            return;
        }
        self.entries.retain(|entry| entry.life.end > tick);
        self.changes.retain(|&change| change > tick);
        self.by_key.clear();
        (self.fixed, self.moving) = Default::default();
        for (slot, entry) in self.entries.iter().enumerate() {
            self.by_key.entry(entry.key).or_default().push(slot);
            if entry.body.is_moving() { &mut self.moving } else { &mut self.fixed }.insert(slot);
        }
        self.revision = Revision::new();
    }

    /// The body with this key at a tick.
    pub fn body(&self, key: impl Into<BodyKey>, tick: u64) -> Option<&Body> {
        self.slot_at(key.into(), tick).map(|slot| &self.entries[slot].body)
    }

    /// The solid bodies that exist at a tick, in order of key.
    pub fn bodies(&self, tick: u64) -> impl Iterator<Item = (BodyKey, &Body)> {
        self.everything(tick).filter(|(_, body)| body.volume().is_none())
    }

    /// The bodies that are volumes and exist at a tick, in order of key.
    pub fn volumes(&self, tick: u64) -> impl Iterator<Item = (BodyKey, &Body)> {
        self.everything(tick).filter(|(_, body)| body.volume().is_some())
    }

    fn everything(&self, tick: u64) -> impl Iterator<Item = (BodyKey, &Body)> {
        self.by_key.keys().filter_map(move |&key| Some((key, self.body(key, tick)?)))
    }

    /// A hash of the bodies and volumes that exist at tick 0, for checking that two machines have the same level.
    pub fn fingerprint(&self) -> u64 {
        let bodies: Vec<(BodyKey, u64)> =
            self.everything(0).map(|(key, body)| (key, body.fingerprint())).collect();
        crate::hash::hash_of(&bodies)
    }

    fn slots(&self, key: BodyKey) -> impl Iterator<Item = usize> {
        self.by_key.get(&key).into_iter().flatten().copied()
    }

    fn slot_at(&self, key: BodyKey, tick: u64) -> Option<usize> {
        self.slots(key).find(|&slot| self.entries[slot].life.contains(&tick))
    }

    fn note_change(&mut self, tick: u64) {
        self.revision = Revision::new();
        if let Err(place) = self.changes.binary_search(&tick) {
            self.changes.insert(place, tick);
        }
    }
}
