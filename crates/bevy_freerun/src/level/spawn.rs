//! Where characters start.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::ToFreerun;
use crate::placement::in_world;

/// A place for the feet of a player who joins a server, or of a character that asks for
/// [one](crate::Character::at_spawn_point). A level file brings its own.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct SpawnPoint;

/// The position and the facing of each of a level's own spawn points.
#[derive(Component)]
pub(crate) struct LevelSpawns(pub Vec<(freerun::DVec3, freerun::Vec3)>);

#[derive(SystemParam)]
pub(crate) struct SpawnPoints<'w, 's> {
    marked: Query<'w, 's, Entity, With<SpawnPoint>>,
    nodes: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    levels: Query<'w, 's, &'static LevelSpawns>,
}

impl SpawnPoints<'_, '_> {
    /// The position and the facing of each: entities first, then the levels' own.
    pub(crate) fn all(&self) -> Vec<(freerun::DVec3, freerun::Vec3)> {
        let marked = self.marked.iter().map(|entity| self.place_of(entity));
        marked.chain(self.levels.iter().flat_map(|level| level.0.iter().copied())).collect()
    }

    /// The position and the facing of any entity.
    pub(crate) fn place_of(&self, entity: Entity) -> (freerun::DVec3, freerun::Vec3) {
        let at = in_world(entity, &self.nodes);
        (at.translation().as_dvec3().to_freerun(), at.forward().as_vec3().to_freerun())
    }
}
