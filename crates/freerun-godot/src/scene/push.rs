//! Characters push rigid bodies.

use crate::convert::IntoGodot;
use freerun::Contact;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Brings the touched point up to the character's speed, with an impulse of at most `limit`, which it returns.
pub fn push(mut body: Gd<RigidBody3D>, contact: &Contact, limit: f32) -> f32 {
    let is_free = body.is_inside_tree() && !body.is_freeze_enabled();
    let Some(state) = is_free
        .then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))
        .flatten()
    else {
        return 0.0;
    };
    let (offset, inward) =
        (contact.point.godot() - body.get_global_position(), -contact.normal.godot());
    let lever = (offset - state.get_center_of_mass()).cross(inward);
    let mobility = state.get_inverse_mass() + lever.dot(state.get_inverse_inertia_tensor() * lever);
    let lacking = contact.speed - state.get_velocity_at_local_position(offset).dot(inward).max(0.0);
    let impulse = (lacking / mobility).min(limit);
    if !(mobility > 0.0 && impulse > 0.0) {
        return 0.0;
    }
    body.apply_impulse_ex(inward * impulse).position(offset).done();
    impulse
}
