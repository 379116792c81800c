//! Solids whose motion is a function of the tick.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::{BodyKey, Game, Motion};

use super::stance::{Nodes, Stance};
use crate::placement::Placer;
use crate::{CollisionWorld, FreerunClock, MovementRules, Solid};

/// A [`Solid`] that moves away from its first `Transform` as a function of the tick.
///
/// Its pose is known at every tick, so clients predict riding it and a rollback needs no record of
/// it. The plugin writes its `Transform`.
///
/// With [`Motion::when_triggered`] it is a door or a lift, which a
/// [volume](crate::MovementVolume::triggering) sets off.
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

#[derive(SystemParam)]
pub(crate) struct PlatformBodies<'w, 's> {
    platforms: Query<'w, 's, (), With<Platform>>,
    children: Query<'w, 's, &'static Children>,
}

impl PlatformBodies<'_, '_> {
    pub(super) fn is_platform(&self, entity: Entity) -> bool {
        self.platforms.contains(entity)
    }

    /// The bodies of a platform's meshes, without those of platforms below it.
    pub(super) fn of(&self, platform: Entity, world: &CollisionWorld) -> Vec<BodyKey> {
        let children = self.children.get(platform).into_iter().flatten();
        let below = children
            .filter(|&&child| !self.is_platform(child))
            .flat_map(|&child| self.of(child, world));
        world.keys_of(platform).chain(below).collect()
    }
}

pub(crate) fn show_platforms<G: Game>(
    platforms: Query<Entity, With<Platform>>,
    bodies: PlatformBodies,
    mut placer: Placer,
    (world, clock, rules): (Res<CollisionWorld>, Res<FreerunClock>, Res<MovementRules<G>>),
) {
    for platform in &platforms {
        // Only the world knows when a door was triggered, and it is the solid part that is.
        let keys = bodies.of(platform, &world);
        let key = keys.iter().find(|&&key| world.is_solid(key)).or(keys.first());
        if let Some(pose) = key.and_then(|&key| world.shown_pose(key, &clock, &rules)) {
            placer.place(platform, pose);
        }
    }
}
