//! Avian's colliders as the world.
//!
//! Each collider is converted once and kept in the [`CollisionWorld`](crate::CollisionWorld), so
//! characters use the same arithmetic as without a physics engine. Poses are copied on every tick.

mod colliders;
mod hitbox;
mod push;
mod replica;
mod shapes;

use avian3d::prelude::{Physics, PhysicsSystems};
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use freerun::Game;

pub use colliders::{ColliderSurface, NotSolid};
pub use hitbox::{Hitbox, HitboxOf};
pub use push::PushForce;

use crate::FreerunSystems;
use crate::sets::Prepare;

pub(crate) fn build<G: Game>(app: &mut App, schedule: InternedScheduleLabel) {
    let systems = (
        colliders::mirror_colliders::<G>
            .in_set(Prepare::Geometry)
            .after(crate::level::mirror_meshes),
        push::push_bodies::<G>.in_set(FreerunSystems::Report),
        replica::hold_replicas.in_set(FreerunSystems::Finish),
        hitbox::place_hitboxes::<G>.in_set(FreerunSystems::Finish),
    );
    app.configure_sets(schedule, FreerunSystems::Finish.before(PhysicsSystems::First))
        .add_systems(schedule, systems.run_if(resource_exists::<Time<Physics>>));
}
