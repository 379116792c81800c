//! The air acceleration of Quake and Source, with the same gain at any tick rate.
//!
//! Only the speed along the stick is limited, so a stick that is kept square to the velocity adds
//! the square of the cap to the square of the speed in every tick. In the original that makes a
//! faster server a faster game. Here the gain in a second is always what it is at 60 Hz.

use crate::Vec3;
use crate::math::scalar::{clamp, max, min};
use crate::tuning::AirTuning;

/// The tick rate at which this is exactly the original.
const ORIGINAL_RATE: f32 = 60.0;

/// The horizontal velocity after `dt` seconds of holding the stick at `wish`.
pub(super) fn air_accelerate(air: &AirTuning, velocity: Vec3, wish: Vec3, dt: f32) -> Vec3 {
    let (direction, cap, ticks) = (wish.normalize_or_zero(), air.strafe_cap, ORIGINAL_RATE * dt);
    let (along, across) = (velocity.dot(direction), velocity.reject(direction));
    // Past this, a short tick would gain more than its share.
    let highest = min(cap, (along * along + cap * cap * ticks).sqrt());
    let added = clamp(highest - along, 0.0, air.strafe_acceleration * wish.length() * dt);
    let gain = max(added * (2.0 * along + added), 0.0);
    // In a long tick the stick would have gone on turning, and what that gains ends up across it.
    let stretch =
        1.0 + gain * max(ticks - 1.0, 0.0) / max(across.length_squared(), cap * cap + 1e-9);
    direction * (along + added) + across * stretch.sqrt()
}
