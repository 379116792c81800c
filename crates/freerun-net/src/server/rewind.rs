//! Lag compensation: the other players and the bodies that the server moves, where a client saw them.

use super::Server;
use crate::replication::track::{pose_between, show};
use crate::{PlayerId, Sight};
use freerun::{Appearance, BodyKey, Capsule, DVec3, Game, Geometry, Layers, Ray, RayHit};

/// How far past a surface that does not count a ray starts again, in metres, and how often it may.
const SKIP: f32 = 1e-3;
const MAX_SKIPS: usize = 64;

/// Where a ray met a player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Who was hit.
    pub player: PlayerId,
    /// How far the ray went.
    pub distance: f32,
    /// The point on the capsule, where the shooter saw it.
    pub point: DVec3,
}

impl<G: Game> Server<G> {
    /// The tick, with its fraction, at which a client showed the other players. Rewind the game's own
    /// entities to it.
    ///
    /// A sight is only a client's word, so it is kept within
    /// [the longest rewind](crate::ServerConfig::with_max_rewind).
    pub fn time_seen(&self, sight: Sight) -> f64 {
        self.bounded(sight).others
    }

    /// The players that `viewer` can see, as its client showed them at [that time](Self::time_seen).
    ///
    /// One who has been despawned or spawned again since then is left out.
    pub fn appearances_seen(
        &self,
        viewer: PlayerId,
        sight: Sight,
        geometry: &dyn Geometry,
    ) -> impl Iterator<Item = (PlayerId, Appearance<G>)> {
        self.seen(viewer, sight, geometry).map(|(player, seen, _)| (player, seen))
    }

    /// The capsules of [those players](Self::appearances_seen).
    pub fn capsules_seen(
        &self,
        viewer: PlayerId,
        sight: Sight,
        geometry: &dyn Geometry,
    ) -> impl Iterator<Item = (PlayerId, Capsule)> {
        self.seen(viewer, sight, geometry).map(|(player, seen, layers)| {
            let mut capsule = seen.capsule(self.rules());
            (capsule.key, capsule.layers) = (player.key(), layers);
            (player, capsule)
        })
    }

    /// The first of [those capsules](Server::capsules_seen) that a ray meets before it meets
    /// [the level](Self::cast_level).
    pub fn cast(
        &self,
        shooter: PlayerId,
        sight: Sight,
        ray: Ray,
        geometry: &dyn Geometry,
    ) -> Option<Hit> {
        let reach = self.cast_level(sight, ray, geometry).map_or(ray.length, |wall| wall.distance);
        self.capsules_seen(shooter, sight, geometry)
            .filter(|(_, capsule)| capsule.layers.intersects(ray.layers))
            .filter_map(|(player, capsule)| {
                let distance = capsule
                    .cast_ray(ray.origin, ray.direction)
                    .filter(|&distance| distance <= reach)?;
                Some(Hit { player, distance, point: ray.at(distance) })
            })
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Casts a ray at the level, with the bodies that [the server moves](Self::move_body) at the tick
    /// nearest to [the time seen](Self::time_seen). Everything else is at the ray's own moment.
    pub fn cast_level(&self, sight: Sight, ray: Ray, geometry: &dyn Geometry) -> Option<RayHit> {
        let is_moved = |body| self.world.moved.contains_key(&body);
        if self.world.moved.is_empty() {
            return ray.cast(geometry);
        }
        let present = first_hit(ray, geometry, |body| !is_moved(body));
        let mut rewound = ray;
        rewound.moment.tick = self.time_seen(sight).round() as u64;
        rewound.length = present.as_ref().map_or(ray.length, |hit| hit.distance);
        first_hit(rewound, geometry, is_moved).or(present)
    }

    fn bounded(&self, sight: Sight) -> Sight {
        let (now, reach) = (self.tick as f64, self.config.rewind_ticks(self.rules()));
        let within = |tick: f64, latest: f64| {
            if tick.is_nan() { now } else { tick.clamp(now - reach, latest) }
        };
        Sight { others: within(sight.others, now), own: within(sight.own, now + reach) }
    }

    fn seen(
        &self,
        viewer: PlayerId,
        sight: Sight,
        geometry: &dyn Geometry,
    ) -> impl Iterator<Item = (PlayerId, Appearance<G>, Layers)> {
        let (sight, rules) = (self.bounded(sight), self.rules());
        let connection = self.slots.get(&viewer).and_then(|&slot| self.connections[slot].as_ref());
        let pose_of = move |body| {
            let time = if self.world.moved.contains_key(&body) { sight.others } else { sight.own };
            pose_between(body, time, rules, geometry)
        };
        self.players.iter().zip(&self.histories).enumerate().filter_map(
            move |(slot, (player, history))| {
                let unseen = history.was_another_life(sight.others)
                    || connection.is_some_and(|connection| connection.interest.is_hidden(slot));
                let player = player.as_ref().filter(|player| player.id() != viewer && !unseen)?;
                let record = |tick| history.record(slot, tick, &self.archive);
                let before = (sight.others as u64).max(history.present_since);
                let seen =
                    show(record(before)?, record(before + 1), sight.others, rules, &pose_of)?;
                Some((player.id(), seen, record(self.tick)?.layers()))
            },
        )
    }
}

/// The first hit on a body that counts.
fn first_hit(
    ray: Ray,
    geometry: &dyn Geometry,
    counts: impl Fn(BodyKey) -> bool,
) -> Option<RayHit> {
    let (mut rest, mut skipped) = (ray, 0.0);
    for _ in 0..MAX_SKIPS {
        let mut hit = rest.cast(geometry)?;
        hit.distance += skipped;
        if counts(hit.id.body) {
            return Some(hit);
        }
        skipped = hit.distance + SKIP;
        (rest.origin, rest.length) = (ray.at(skipped), (ray.length - skipped).max(0.0));
    }
    None
}
