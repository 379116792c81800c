//! Entering and leaving volumes, and what they do to a character.
//!
//! A world reports volumes along with its primitives, so they are cached with them, and a character
//! that is near none pays for one test of a box. The state remembers which ones it is in.

use super::{Character, Start};
use crate::geometry::PlacedVolume;
use crate::limits::{MAX_ACCELERATION, MAX_VOLUMES};
use crate::math::scalar::{max, parts};
use crate::{BodyKey, Capsule, DVec3, Effect, Event, Game, Name, Pose, Vec3, Volume};
use serde::{Deserialize, Serialize};

/// The most places along one tick's path at which a volume is looked for.
const MAX_SAMPLES: u32 = 2048;
/// Volumes that are this near, in metres, count as one, as two brushes of the same pool do.
const SEAM: f32 = 0.01;

/// A volume that the character is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occupied {
    pub body: BodyKey,
    pub name: Name,
}

/// What a step keeps about volumes, so that it need not allocate.
#[derive(Debug, Default)]
pub(crate) struct VolumeBuffers {
    visits: Vec<Visit>,
    /// Those that the character was in when the moves began.
    felt: Vec<PlacedVolume>,
}

impl VolumeBuffers {
    /// Forgets the volumes of another place, or of another character.
    #[inline]
    pub fn forget(&mut self) {
        if !self.felt.is_empty() {
            self.felt.clear();
        }
    }
}

/// A volume that the capsule touched during this tick.
#[derive(Clone, Copy, Debug)]
struct Visit {
    body: BodyKey,
    volume: Volume,
    /// The share of the tick at which it first did.
    when: f32,
    size: f32,
    still_inside: bool,
}

/// How the character came to be where volumes are looked for.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Moved { from: DVec3 },
    Placed,
    ByTeleporter,
}

impl<G: Game> Character<'_, G> {
    /// The volumes that the character was in when the moves began, in the order that it entered them.
    pub fn volumes(&self) -> impl Iterator<Item = (BodyKey, &Volume)> {
        self.buffers.felt.iter().map(|at| (at.source.key, &at.volume))
    }

    /// How far a point lies beneath the top of the volumes that `counts` accepts, up to `limit` metres.
    ///
    /// It is `None` for a point in none of them. Volumes that touch count as one.
    pub fn depth_in(
        &mut self,
        point: DVec3,
        limit: f32,
        counts: impl Fn(&Volume) -> bool,
    ) -> Option<f32> {
        let (up, limit) = (self.up(), super::sensing::bounded(limit));
        let mut to_top = |from: f32| {
            let point = point.offset(up * from);
            self.space.cover_volumes(point, point, SEAM);
            let volumes = self.space.volumes().filter(|at| counts(&at.volume));
            let exits = volumes.filter_map(|at| {
                let pose = at.source.end;
                let local = pose.to_local(point).as_vec3();
                at.shape.exit(local, pose.rotation.inverse() * up)
            });
            exits.reduce(max).map(|exit| from + exit)
        };
        let mut depth = to_top(0.0)?;
        while depth < limit
            && let Some(further) = to_top(depth + SEAM)
        {
            depth = further;
        }
        Some(crate::math::scalar::min(depth, limit))
    }

    /// Makes [`placed_volumes`](Self::placed_volumes) hold every volume within `reach` of a segment.
    #[inline]
    pub(crate) fn cover_volumes(&mut self, from: DVec3, to: DVec3, reach: f32) {
        self.space.cover_volumes(from, to, super::sensing::bounded(reach));
    }

    pub(crate) fn placed_volumes(&self) -> impl Iterator<Item = &PlacedVolume> {
        self.space.volumes()
    }

    /// Sets off a door or a lift: a body whose motion waits to be [triggered](crate::Motion::when_triggered).
    pub fn trigger(&mut self, body: BodyKey) {
        self.raise(Event::Triggered { body });
    }

    /// Before the moves: takes up the gravity and the forces of the volumes that it is in.
    #[inline]
    pub(crate) fn feel_volumes(&mut self) {
        if self.tick.placed {
            self.look_for_volumes(Arrival::Placed);
            self.tick.start = Start::of(self.state);
        }
        let later = &self.state.later;
        if !later.volumes.is_empty() || later.own_gravity.is_some() {
            self.obey_volumes();
        }
    }

    #[inline(never)]
    fn obey_volumes(&mut self) {
        // They are copied, since the cache may let go of them when the character moves on.
        let Start { feet, up, height, .. } = self.tick.start;
        let (centre, reach) = (feet.offset(up * (0.5 * height)), 0.5 * height);
        self.space.cover_volumes(centre, centre, reach);
        let placed =
            self.state.later.volumes.iter().filter_map(|inside| self.space.volume(inside.body));
        let near = |at: &&PlacedVolume| {
            at.shape.may_touch(&[at.source.start.to_local(centre).as_vec3()], reach + SEAM)
        };
        self.buffers.felt.extend(placed.filter(near).cloned());

        let (centre, own) = (self.centre(), self.state.own_gravity());
        let imposed = self.buffers.felt.iter().rev().find_map(|at| at.gravity_at(centre));
        self.state.later.own_gravity = imposed.map(|_| own);
        self.set_gravity(imposed.unwrap_or(own));

        let force = self.volumes().fold(self.tick.force, |sum, (_, volume)| sum + volume.force);
        self.tick.force = force.clamp_length(MAX_ACCELERATION);
        if self.state.tick.is_multiple_of(self.rules.tick_rate().into()) {
            let doors = self.buffers.felt.iter().filter_map(|at| at.volume.triggers);
            self.events.extend(doors.map(|body| Event::Triggered { body }));
        }
    }

    /// After the moves: enters and leaves whatever lay along this tick's path.
    #[inline]
    pub(super) fn cross_volumes(&mut self) {
        let from = self.tick.start.feet;
        self.look_for_volumes(if self.tick.placed {
            Arrival::Placed
        } else {
            Arrival::Moved { from }
        });
    }

    /// Sets the gravity that the character has outside any volume.
    pub(super) fn set_own_gravity(&mut self, gravity: Vec3) {
        match &mut self.state.later.own_gravity {
            Some(own) => *own = gravity.canonical(),
            None => self.set_gravity(gravity),
        }
    }

    /// Makes sure that the cache has every volume that could touch the capsule on its way here.
    #[inline(always)]
    fn cover_capsule(&mut self, from: DVec3) {
        let (radius, height) = (self.dimensions.radius, self.state.height());
        let turned = self.state.later.own_gravity.is_some();
        let reach = if turned { 0.5 * height } else { radius };
        self.space.cover_capsule(from, self.state.position(), self.up(), height, reach);
    }

    #[inline(always)]
    fn look_for_volumes(&mut self, arrival: Arrival) {
        let here = self.state.position();
        let from = if let Arrival::Moved { from } = arrival { from } else { here };
        self.tick.placed = false;
        self.cover_capsule(from);
        if self.space.has_volumes() || !self.state.later.volumes.is_empty() {
            self.visit_volumes(from, arrival);
        }
    }

    #[inline(never)]
    fn visit_volumes(&mut self, from: DVec3, arrival: Arrival) {
        let mut visits = std::mem::take(&mut self.buffers.visits);
        visits.clear();
        let moved = matches!(arrival, Arrival::Moved { .. });
        visits.extend(self.space.volumes().filter_map(|at| self.visit(at, from, moved)));
        // Of two that are entered at once, the smaller comes last, and so its gravity wins.
        visits.sort_unstable_by(|a, b| {
            a.when.total_cmp(&b.when).then(b.size.total_cmp(&a.size)).then(a.body.cmp(&b.body))
        });
        let teleporter = visits.iter().position(|visit| {
            let enters = arrival != Arrival::ByTeleporter && !self.is_in(visit.body);
            enters && visit.volume.teleport.is_some()
        });
        // The rest of the path was never travelled.
        let until = teleporter.map_or(1.0, |at| visits[at].when);
        visits.retain(|visit| visit.when <= until);

        self.leave(|body| visits.iter().all(|visit| visit.body != body));
        let (mut teleport, mut launch) = (None, None);
        for visit in &visits {
            if self.enter(visit) {
                let Volume { teleport: position, facing, .. } = visit.volume;
                teleport = teleport.or(position.map(|position| (position, facing)));
                launch = visit.volume.launch.or(launch);
            }
        }
        self.leave(|body| visits.iter().any(|visit| visit.body == body && !visit.still_inside));
        self.buffers.visits = visits;

        if let Some((position, facing)) = teleport.filter(|_| teleporter.is_some()) {
            self.apply(Effect::Teleport { position, facing });
            self.look_for_volumes(Arrival::ByTeleporter);
        }
        if let Some(velocity) = launch {
            self.throw(velocity);
        }
    }

    /// When the capsule touched a volume on its straight way from `from`, if it did.
    fn visit(&self, at: &PlacedVolume, from: DVec3, moved: bool) -> Option<Visit> {
        if at.volume.line.is_some() {
            return None;
        }
        let (body, was_inside) = (at.source.key, self.is_in(at.source.key));
        let capsule = self.sensing_capsule(at, was_inside);
        let seen_from = |pose: Pose, feet: DVec3| {
            Capsule { feet, ..capsule }.axis().map(|end| pose.to_local(end).as_vec3())
        };
        let end = seen_from(at.source.end, capsule.feet);
        let start = if moved {
            seen_from(at.source.start, capsule.feet.offset(self.state.position().to(from)))
        } else {
            end
        };
        if !at.shape.may_touch([start, end].as_flattened(), capsule.radius) {
            return None;
        }
        let touches = |share: f32| {
            at.shape.touches([0, 1].map(|at| start[at].lerp(end[at], share)), capsule.radius)
        };
        let still_inside = at.shape.touches(end, capsule.radius);
        // Samples under a radius apart cannot step over anything, however thin.
        let count =
            parts(start[0].distance(end[0]), self.dimensions.longest_substep).min(MAX_SAMPLES);
        let mut shares = (1..count).map(|done| done as f32 / count as f32);
        let when = match was_inside {
            true => still_inside.then_some(0.0),
            false => shares.find(|&share| touches(share)).or(still_inside.then_some(1.0)),
        }?;
        let [min, max] = at.shape.bounds();
        Some(Visit { body, volume: at.volume, when, size: min.distance(max), still_inside })
    }

    /// The capsule, or the sphere round it for a volume whose gravity has turned it: that turn alone
    /// must not take it out again.
    fn sensing_capsule(&self, at: &PlacedVolume, was_inside: bool) -> Capsule {
        let capsule = self.state.capsule(self.rules);
        let own_up = (-self.state.own_gravity()).try_normalize().map(Vec3::canonical);
        let turned = was_inside
            && at.volume.gravity.is_some()
            && self.state.later.own_gravity.is_some()
            && own_up != Some(self.up());
        if turned { Capsule { radius: 0.5 * capsule.height, ..capsule } } else { capsule }
    }

    fn is_in(&self, body: BodyKey) -> bool {
        self.state.later.volumes.iter().any(|inside| inside.body == body)
    }

    /// Returns whether the volume is new to the character.
    fn enter(&mut self, &Visit { body, volume, .. }: &Visit) -> bool {
        let enters = !self.is_in(body) && self.state.later.volumes.len() < MAX_VOLUMES;
        if enters {
            self.state.later.volumes.push(Occupied { body, name: volume.name });
            self.raise(Event::Entered { name: volume.name, body });
            self.events.extend(volume.triggers.map(|body| Event::Triggered { body }));
        }
        enters
    }

    fn leave(&mut self, leaves: impl Fn(BodyKey) -> bool) {
        let left = self.state.later.volumes.extract_if(.., |inside| leaves(inside.body));
        self.events.extend(left.map(|Occupied { body, name }| Event::Left { name, body }));
    }

    fn throw(&mut self, velocity: Vec3) {
        let was_grounded = self.is_grounded();
        self.apply(Effect::set_velocity(velocity));
        if !self.is_grounded() {
            self.raise(Event::take_off("launch_pad"));
        }
        if self.tick.interruption.take().is_some() || was_grounded && !self.is_grounded() {
            self.restart_mode("launch_pad");
        }
    }
}
