//! Characters push dynamic bodies.

use avian3d::prelude::*;
use bevy::prelude::*;
use freerun::{Contact, Game};

use crate::character::JustStepped;
use crate::{CharacterScratch, CollisionWorld, MovementRules, ToBevy};

/// The greatest force with which a character pushes dynamic bodies, in newtons. By default, 1,000.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct PushForce(pub f32);

impl Default for PushForce {
    fn default() -> Self {
        Self(1000.0)
    }
}

type Pushed<'a> =
    (&'a RigidBody, &'a ComputedMass, &'a ComputedAngularInertia, &'a ComputedCenterOfMass, Forces);

pub(super) fn push_bodies<G: Game>(
    characters: Query<(&CharacterScratch<G>, Option<&PushForce>), JustStepped<G>>,
    attachments: Query<&ColliderOf>,
    mut bodies: Query<Pushed>,
    world: Res<CollisionWorld>,
    rules: Res<MovementRules<G>>,
) {
    for (scratch, force) in &characters {
        let mut spare = force.copied().unwrap_or_default().0 * rules.dt();
        for contact in scratch.contacts().iter().filter(|contact| contact.speed > 0.0) {
            let attachment =
                world.entity(contact.id.body).and_then(|part| attachments.get(part).ok());
            if let Some(body) = attachment.and_then(|of| bodies.get_mut(of.body).ok()) {
                spare -= push(contact, body, spare);
            }
        }
    }
}

/// Brings the touched point up to the character's speed, with an impulse of at most `limit`.
fn push(
    contact: &Contact,
    (kind, mass, inertia, centre, mut forces): bevy::ecs::query::QueryItem<Pushed>,
    limit: f32,
) -> f32 {
    let (point, inward) = (contact.point.to_bevy(), -contact.normal.to_bevy());
    let rotation = forces.rotation().0;
    let lever =
        rotation.inverse() * (point - forces.position().0 - rotation * centre.0).cross(inward);
    let mobility = mass.inverse() + lever.dot(inertia.inverse() * lever);
    let lacking = contact.speed - forces.velocity_at_point(point).dot(inward).max(0.0);
    let impulse = (lacking / mobility).min(limit);
    if !(kind.is_dynamic() && mobility > 0.0 && impulse > 0.0) {
        return 0.0;
    }
    forces.apply_linear_impulse_at_point(inward * impulse, point);
    impulse
}
