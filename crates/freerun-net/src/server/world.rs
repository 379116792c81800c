//! Changes to the server's world, which reach every client: triggers, poses, and bodies that come and go.

use super::{Player, Server};
use crate::protocol::body::BodyRecord;
use crate::protocol::{Change, ChangeKind};
use crate::replication::bodies::MovedBody;
use crate::replication::world::forget_past;
use crate::{Error, WorldChange};
use freerun::{Body, BodyKey, Game, Pose, World};
use std::collections::BTreeMap;

/// The most bytes that an inserted body may take on the wire.
const MAX_BODY: usize = 1 << 20;
/// How far from 1 a rotation's squared length may be, for the rounding of a physics engine.
const UNIT_TOLERANCE: f32 = 1e-2;

/// How the world differs from the level as it was loaded, and what is to be done to it next.
#[derive(Debug, Default)]
pub(super) struct WorldLog {
    pub moved: BTreeMap<BodyKey, MovedBody>,
    altered: BTreeMap<BodyKey, Altered>,
    /// These three wait for the next step. A key without a body is only removed.
    poses: BTreeMap<BodyKey, Pose>,
    triggers: Vec<BodyKey>,
    replacements: Vec<(u64, BodyKey, Option<Box<Body>>)>,
    latest_replacement: u64,
    /// What the latest step did, and what clients have yet to be told of that.
    done: Vec<WorldChange>,
    news: Vec<Change>,
    forgot_at: u64,
}

/// All that a late joiner must be told of one key.
#[derive(Debug, Default)]
struct Altered {
    /// When the level's own body was removed.
    removed: Option<Change>,
    inserted: Option<Change>,
    /// A body only runs again if it ends where it began, so its latest trigger is enough.
    triggered: Option<Change>,
}

impl WorldLog {
    /// The changes that bring a freshly loaded level up to date.
    pub fn summary(&self) -> impl Iterator<Item = &Change> {
        self.altered
            .values()
            .flat_map(|key| [&key.removed, &key.inserted, &key.triggered])
            .flatten()
    }

    fn note(&mut self, done: WorldChange) {
        let Some(change) = done.notice() else { return };
        let altered = self.altered.entry(change.key).or_default();
        match change.kind {
            ChangeKind::Triggered => altered.triggered = Some(change.clone()),
            ChangeKind::Inserted(_) => altered.inserted = Some(change.clone()),
            ChangeKind::Removed => {
                altered.triggered = None;
                if altered.inserted.take().is_none() {
                    altered.removed.get_or_insert(change.clone());
                } else if altered.removed.is_none() {
                    self.altered.remove(&change.key);
                }
            }
        }
        self.done.push(done);
        self.news.push(change);
    }

    fn replace_bodies(&mut self, world: &mut World) {
        for (tick, key, body) in std::mem::take(&mut self.replacements) {
            if world.remove_at(tick, key) {
                self.note(WorldChange::Removed { tick, key });
            }
            if let Some(body) = body
                && world.insert_at(tick, key, Body::clone(&body)).is_ok()
            {
                self.note(WorldChange::Inserted { tick, key, body });
            }
            self.moved.remove(&key);
        }
    }

    fn move_bodies(&mut self, world: &mut World, tick: u64) {
        for (&key, &pose) in &self.poses {
            let record = BodyRecord::at_rest(tick, pose);
            self.moved.entry(key).or_insert(MovedBody { record, changed_at: tick });
        }
        self.moved.retain(|&key, body| {
            let (record, is_new) =
                (body.record.then(tick, self.poses.get(&key).copied()), body.changed_at == tick);
            if record.is_moving() || body.record.is_moving() {
                body.changed_at = tick;
            }
            body.record = record;
            let pose = record.pose_after(0.0);
            // Set even if it is the same, since the game may have put the body there unrounded.
            if self.poses.contains_key(&key) && world.set_pose(tick, key, pose).is_err() {
                return false;
            }
            if record.is_moving() || is_new {
                self.done.push(WorldChange::Moved { tick, key, pose });
            }
            world.body(key, tick).is_some()
        });
        self.poses.clear();
    }
}

impl<G: Game> Server<G> {
    /// As [`step`](Self::step), and also changes the world: it sets off what players trigger, and does
    /// what [`trigger`](Self::trigger), [`move_body`](Self::move_body), [`insert_body`](Self::insert_body)
    /// and [`remove_body`](Self::remove_body) have asked for.
    ///
    /// Clients follow with [`Client::update_in`](crate::Client::update_in). Both keep 4 s of the world's past.
    pub fn step_in(&mut self, world: &mut World) {
        self.begin_tick();
        let (tick, rules) = (self.tick, self.rules.at(self.tick).clone());
        self.world.replace_bodies(world);
        self.world.move_bodies(world, tick);
        self.step_characters_in_parallel(world);

        // A trigger from a late step starts at the present tick too, since the other players have
        // already taken the steps before it.
        let asked = std::mem::take(&mut self.world.triggers);
        for key in self.players.iter().flatten().flat_map(Player::triggers).chain(asked) {
            if world.trigger(rules.moment(tick), key) {
                self.world.note(WorldChange::Triggered { tick, key });
            }
        }
        for change in self.world.news.drain(..) {
            let loaded = self.connections.iter_mut().flatten().filter(|client| client.is_loaded);
            loaded.for_each(|connection| connection.notify_of_world(&change));
        }
        forget_past(world, &mut self.world.forgot_at, tick, &rules);
        self.end_tick();
    }

    /// What the latest [`step_in`](Self::step_in) did to the world, in order, for a recording.
    pub fn world_changes(&self) -> &[WorldChange] {
        &self.world.done
    }

    /// Sets a door or a lift off in the next [`step_in`](Self::step_in), as a player's trigger would.
    pub fn trigger(&mut self, key: impl Into<BodyKey>) {
        let key = key.into();
        if !self.world.triggers.contains(&key) {
            self.world.triggers.push(key);
        }
    }

    /// Puts a body at a pose in the next [`step_in`](Self::step_in), rounded to a quarter of a millimetre.
    ///
    /// Call it on each tick for a crate or a vehicle. It costs no bandwidth while the body is at rest.
    /// Clients draw it at [`Client::bodies`](crate::Client::bodies). A key that has no body is ignored.
    pub fn move_body(
        &mut self,
        key: impl Into<BodyKey>,
        pose: impl Into<Pose>,
    ) -> Result<(), Error> {
        let pose = pose.into();
        freerun::Effect::teleport(pose.position).validate()?;
        let length_squared: f32 = pose.rotation.to_array().iter().map(|part| part * part).sum();
        if !pose.is_finite() || (length_squared - 1.0).abs() > UNIT_TOLERANCE {
            return Err(Error::invalid("a body's rotation", "must be a unit quaternion"));
        }
        self.world.poses.insert(key.into(), pose);
        Ok(())
    }

    /// Adds a body or a volume to every world, in place of any with its key, and returns the tick from
    /// which it is there. That is the [earliest shared tick](Self::earliest_shared_tick).
    pub fn insert_body(&mut self, key: impl Into<BodyKey>, body: Body) -> Result<u64, Error> {
        World::new().insert(0, body.clone())?;
        let bytes = body.to_bytes()?;
        Error::check_range("a body's size in bytes", bytes.len(), 0..=MAX_BODY)?;
        Ok(self.replace_body(key.into(), Some(Box::new(body))))
    }

    /// Removes a body or a volume from every world, and returns the first tick without it.
    pub fn remove_body(&mut self, key: impl Into<BodyKey>) -> u64 {
        self.replace_body(key.into(), None)
    }

    fn replace_body(&mut self, key: BodyKey, body: Option<Box<Body>>) -> u64 {
        let tick = self.earliest_shared_tick().max(self.world.latest_replacement);
        self.world.latest_replacement = tick;
        self.world.replacements.push((tick, key, body));
        tick
    }

    pub(super) fn forget_world_changes(&mut self) {
        self.world.done.clear();
    }
}
