//! Solids whose motion is a function of the tick.

use bevy::prelude::*;
use freerun::{Game, Motion};

use super::solid::Nodes;
use super::stance::Stance;
use crate::placement::Placer;
use crate::{FreerunClock, MovementRules, Solid};

/// A [`Solid`] that moves away from its first `Transform` as a function of the tick.
///
/// Its pose is known at every tick, so clients predict riding it and a rollback needs no record of
/// it. The plugin writes its `Transform`.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
#[require(Solid)]
pub struct Platform {
    pub(super) motion: Motion,
    pub(super) home: Option<Stance>,
}

impl Platform {
    /// A platform with this motion.
    pub fn new(motion: Motion) -> Self {
        Self { motion, home: None }
    }
}

/// Notes where each new platform was put, before its transform is first written.
pub(crate) fn find_homes(
    mut platforms: Query<(Entity, &mut Platform), Changed<Platform>>,
    nodes: Nodes,
) {
    for (entity, mut platform) in &mut platforms {
        if platform.home.is_none() {
            platform.home = Some(nodes.stance(entity, None));
        }
    }
}

pub(crate) fn show_platforms<G: Game>(
    platforms: Query<(Entity, &Platform)>,
    mut placer: Placer,
    clock: Res<FreerunClock>,
    rules: Res<MovementRules<G>>,
) {
    let moment = clock.moment(&rules);
    for (entity, platform) in &platforms {
        if let Some(home) = platform.home {
            let moments = [moment.previous(), moment];
            let [earlier, latest] =
                moments.map(|at| platform.motion.pose(&home.pose(), at.seconds()));
            placer.place(entity, earlier.lerp(&latest, clock.overstep));
        }
    }
}
