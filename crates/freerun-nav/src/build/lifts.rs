//! Finding where a lift, a ferry or a train stops, and riding it between those stops.

use freerun::{DVec3, Game, Ray, Vec3, World};

use super::bounds::Mover;
use super::prover::{Prover, Round};
use crate::Aim;
use crate::manoeuvre::index;

/// A place is a stop of a lift if it is within this many metres of the deck, with height counted twice.
const STOP_REACH: f32 = 3.0;
/// The most stops of one lift, since a ride is tried between every two of them.
const MOST_STOPS: usize = 6;
/// The spacings above a deck from which a ray looks for it. The ray ends as far below it.
const ABOVE_DECK: f64 = 0.1;
/// A hit within this many spacings of a body's lowest point is on its underside.
const UNDERSIDE: f64 = 0.01;
/// How much the distance from a deck's middle counts between stops. It is small, so that it only
/// breaks ties.
const TIE_WEIGHT: f32 = 0.1;

/// Somewhere to get on or off a lift.
#[derive(Clone, Copy)]
struct Stop {
    place: u32,
    /// Where the deck is then.
    deck: DVec3,
    distance: f32,
}

impl<G: Game> Prover<'_, G> {
    /// Rides a moving body between each two of its stops.
    pub fn ride(&mut self, mover: &Mover) {
        let Some(spot) = self.deck_of(mover) else { return };
        let (Round { map, patches, .. }, stops) = (self.round, self.stops(mover, spot));
        for on in &stops {
            self.start_from(patches.of(on.place));
            for off in stops.iter().filter(|off| off.deck.to(on.deck).length() > map.height) {
                let target = Some(map.position(off.place));
                let aim = Aim::new(map.position(on.place), on.deck, Vec3::ZERO);
                self.prove(
                    on.place,
                    index::RIDE,
                    Aim { target, via: off.deck, deck: Some((mover.key, spot)), ..aim },
                );
            }
        }
    }

    /// The middle of a body's top in its own space, if it is wide enough to stand on.
    fn deck_of(&self, mover: &Mover) -> Option<DVec3> {
        let (Round { map, setting, .. }, (pose, bounds)) = (self.round, mover.poses.first()?);
        let (size, spacing) = (bounds.max - bounds.min, f64::from(map.lattice.spacing));
        let mut alone = World::new();
        alone.insert(mover.key, setting.world.body(mover.key, 0)?.clone()).ok()?;
        // A cabin's floor is under its roof, so the ray starts from the middle if the body is tall.
        // In a solid pillar, that finds only its underside.
        let is_tall = size.y * spacing > f64::from(map.height);
        let heights =
            is_tall.then_some(bounds.centre().y).into_iter().chain([bounds.max.y + ABOVE_DECK]);
        let origins = heights.map(|y| map.lattice.world(DVec3 { y, ..bounds.centre() }));
        let moment = setting.rules.moment(0);
        let down = |origin| {
            Ray::new(
                origin,
                -map.lattice.up(),
                ((size.y + 2.0 * ABOVE_DECK) * spacing) as f32,
                moment,
            )
            .cast(&alone)
        };
        let is_wide =
            size.x.min(size.z) * spacing > f64::from(2.0 * setting.rules.tuning().body.radius);
        let is_floor = |hit: &freerun::RayHit| {
            !is_tall || map.lattice.local(hit.point).y > bounds.min.y + UNDERSIDE
        };
        origins
            .filter_map(down)
            .find(is_floor)
            .filter(|_| is_wide)
            .map(|hit| pose.to_local(hit.point))
    }

    /// The best stop on each floor that a deck comes near.
    fn stops(&self, mover: &Mover, spot: DVec3) -> Vec<Stop> {
        let map = self.round.map;
        let (mut stops, mut visits): (Vec<Stop>, Vec<Stop>) = Default::default();
        for (pose, bounds) in &mover.poses {
            let (deck, half) = (pose.to_world(spot), (bounds.max - bounds.min) * 0.5);
            let reach = half.x.max(half.z) as f32 * map.lattice.spacing + STOP_REACH;
            for place in map.places_around(deck, reach).filter(|&place| !map.place(place).is_swept)
            {
                let (feet, local) = (map.position(place), map.lattice.local(map.position(place)));
                let outside = (local - local.max(bounds.min).min(bounds.max))
                    .reject(DVec3::Y)
                    .length() as f32;
                let distance =
                    outside * map.lattice.spacing + 2.0 * map.lattice.rise(deck, feet).abs();
                // Of the places along one side, the one that is square to the middle is best.
                let tie = TIE_WEIGHT * map.lattice.across(deck, feet).length();
                visits.extend((distance < STOP_REACH).then_some(Stop {
                    place,
                    deck,
                    distance: distance + tie,
                }));
            }
        }
        visits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        for stop in visits {
            let is_same_floor = |known: &Stop| {
                map.place(known.place).region == map.place(stop.place).region
                    && map.lattice.rise(map.position(known.place), map.position(stop.place)).abs()
                        < map.height
            };
            if stops.len() < MOST_STOPS && !stops.iter().any(is_same_floor) {
                stops.push(stop);
            }
        }
        stops
    }
}
