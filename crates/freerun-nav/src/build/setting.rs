//! The world and the rules, in the forms that the parts of a build need them.

use freerun::{BodyKey, DVec3, Error, Game, Rules, Vec3, World};

use super::bounds::{Bounds, Mover};
use super::solids::Solids;
use crate::lattice::Lattice;

/// The tick rate at which walks are tried.
const WALKING_RATE: u32 = 20;
/// The room that a character needs starts this many spacings up, so that a deck level with the
/// floor is not in it.
const FLOOR_CLEARANCE: f64 = 0.05;

/// What every part of a build reads.
pub(super) struct Setting<'a, G: Game> {
    pub world: &'a World,
    /// The world without whatever moves.
    pub still: World,
    pub rules: &'a Rules<G>,
    /// The rules at a slow tick rate, with no move that would start by itself on a walk.
    pub walking: Rules<G>,
    pub lattice: Lattice,
    pub movers: Vec<Mover>,
    pub solids: Solids,
    /// The volumes that set off a door or a lift.
    pub triggers: Vec<(Bounds, BodyKey)>,
}

impl<'a, G: Game> Setting<'a, G> {
    pub fn new(world: &'a World, rules: &'a Rules<G>, spacing: f32) -> Result<Self, Error> {
        let mut tuning = rules.tuning().clone();
        let lattice = Lattice::new((-tuning.gravity).try_normalize().unwrap_or(Vec3::Y), spacing);
        (tuning.slide.enabled, tuning.vault.enabled, tuning.wingsuit.enabled) =
            (false, false, false);
        tuning.profiles.clear();
        let mut still = world.clone();
        for (key, _) in world.bodies(0).chain(world.volumes(0)).filter(|(_, body)| body.is_moving())
        {
            still.remove(key);
        }
        still.forget_before(0);
        let triggers = world.volumes(0).filter_map(|(_, body)| {
            Some((
                Bounds::of_body(body, body.pose(rules.moment(0)), &lattice),
                body.volume()?.triggers?,
            ))
        });
        Ok(Self {
            world,
            solids: Solids::of(&still, &lattice),
            still,
            rules,
            walking: Rules::new(tuning, WALKING_RATE)?,
            lattice,
            movers: Mover::all(world, rules, &lattice),
            triggers: triggers.collect(),
        })
    }

    /// Whether a moving body ever comes into the room that a character needs between two points.
    pub fn is_swept(&self, ends: [DVec3; 2]) -> bool {
        let body = &self.rules.tuning().body;
        let [radius, height] =
            [body.radius, body.height].map(|metres| f64::from(metres / self.lattice.spacing));
        let Bounds { min, max } = Bounds::around(ends.map(|end| self.lattice.local(end)));
        let room = Bounds {
            min: min + DVec3::new(-radius, FLOOR_CLEARANCE, -radius),
            max: max + DVec3::new(radius, height, radius),
        };
        self.movers.iter().any(|mover| mover.sweeps(&room))
    }
}
