//! Keeps a client's physics from moving the bodies that its server moves.

use avian3d::prelude::*;
use bevy::prelude::*;

use crate::level::Side;
use crate::{CollisionWorld, ReplicatedBody};

/// The kind that a body had before the app joined, and gets back when it leaves.
#[derive(Component)]
pub(super) struct OwnKind(RigidBody);

type Replica<'a> =
    (Entity, &'a RigidBody, Option<&'a OwnKind>, &'a mut LinearVelocity, &'a mut AngularVelocity);

pub(super) fn hold_replicas(
    mut commands: Commands,
    mut bodies: Query<Replica, With<ReplicatedBody>>,
    world: Res<CollisionWorld>,
) {
    for (entity, &kind, own, mut linear, mut angular) in &mut bodies {
        if world.side == Side::Client {
            linear.set_if_neq(LinearVelocity::ZERO);
            angular.set_if_neq(AngularVelocity::ZERO);
            if own.is_none() {
                commands.entity(entity).insert((OwnKind(kind), RigidBody::Kinematic));
            }
        } else if let Some(&OwnKind(kind)) = own {
            commands.entity(entity).remove::<OwnKind>().insert(kind);
        }
    }
}
