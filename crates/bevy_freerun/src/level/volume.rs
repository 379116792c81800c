//! Volumes: shapes that characters feel and do not collide with.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::{Error, Volume};

use super::platform::PlatformBodies;
use crate::CollisionWorld;

/// Makes the meshes of an entity and of its descendants a [`Volume`], in place of a solid.
///
/// A mesh should be closed, and with no material it is not drawn. For a zipline or a rail it is a
/// `Polyline3d`. With an Avian `Collider` on the entity, usually a `Sensor`, that is the shape.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_freerun::{freerun::Volume, prelude::*};
/// fn spawn_pool(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) -> Result {
///     let mut pool = Volume::new("pool")?;
///     pool.water = true;
///     commands.spawn((MovementVolume::new(pool), Mesh3d(meshes.add(Cuboid::new(8.0, 3.0, 8.0)))));
///     Ok(())
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct MovementVolume {
    #[deref]
    volume: Volume,
    #[entities]
    door: Option<Entity>,
}

impl MovementVolume {
    /// A volume that does this.
    pub fn new(volume: Volume) -> Self {
        Self { volume, door: None }
    }

    /// Makes it set off a door or a lift: a [`Platform`](crate::Platform) of one solid mesh, whose
    /// motion [waits for a trigger](freerun::Motion::when_triggered).
    #[must_use]
    pub fn triggering(self, platform: Entity) -> Self {
        Self { door: Some(platform), ..self }
    }
}

#[derive(SystemParam)]
pub(crate) struct Doors<'w, 's> {
    bodies: PlatformBodies<'w, 's>,
}

impl Doors<'_, '_> {
    /// The volume with the key of its door, or `None` until that door has a body.
    pub(crate) fn resolve(
        &self,
        given: &MovementVolume,
        world: &CollisionWorld,
    ) -> Result<Option<Volume>, Error> {
        let mut volume = given.volume;
        let Some(door) = given.door else { return Ok(Some(volume)) };
        let unfit = |cause| Err(Error::new(format!("volume \"{}\"", given.name), cause));
        if !self.bodies.is_platform(door) {
            return unfit("triggers an entity that is no Platform");
        }
        let mut solids = self.bodies.of(door, world);
        solids.retain(|&key| world.is_solid(key));
        match solids[..] {
            [] => return Ok(None),
            [key] => volume.triggers = Some(key),
            _ => {
                return unfit(
                    "triggers a Platform of several solid meshes, which would come apart",
                );
            }
        }
        Ok(Some(volume))
    }
}
