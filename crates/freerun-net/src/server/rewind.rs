//! Lag compensation: the other players, where a client saw them.

use super::Server;
use crate::{PlayerId, Sight};
use freerun::{Capsule, DVec3, Game, Geometry, Ray};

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
    /// The capsules of the players that `viewer` can see, where its client showed them.
    ///
    /// A sight is only a client's word, so it is kept within
    /// [the longest rewind](crate::ServerConfig::with_max_rewind).
    pub fn capsules_seen(
        &self,
        viewer: PlayerId,
        sight: Sight,
        geometry: &dyn Geometry,
    ) -> impl Iterator<Item = (PlayerId, Capsule)> {
        let (now, rules) = (self.tick as f64, self.rules());
        let reach = self.config.max_rewind.as_secs_f64() * f64::from(rules.tick_rate());
        let within = |tick: f64, latest: f64| {
            if tick.is_nan() { now } else { tick.clamp(now - reach, latest) }
        };
        let sight =
            Sight { others: within(sight.others, now), own: within(sight.own, now + reach) };
        let connection = self.slots.get(&viewer).and_then(|&slot| self.connections[slot].as_ref());
        self.players.iter().enumerate().filter_map(move |(slot, player)| {
            let hidden = connection.is_some_and(|connection| connection.interest.is_hidden(slot));
            let player = player.as_ref().filter(|player| player.id() != viewer && !hidden)?;
            Some((player.id(), player.track.capsule(player.id(), sight, rules, geometry)?))
        })
    }

    /// The first of [those capsules](Server::capsules_seen) that a ray meets before it meets the level.
    pub fn cast(
        &self,
        shooter: PlayerId,
        sight: Sight,
        ray: Ray,
        geometry: &dyn Geometry,
    ) -> Option<Hit> {
        let reach = ray.cast(geometry).map_or(ray.length, |wall| wall.distance);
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
}
