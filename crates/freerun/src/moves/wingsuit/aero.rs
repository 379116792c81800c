//! Flight by lift and drag.
//!
//! The angle of attack is the look's pitch less the flight path's. Lift grows with it, and drag with
//! the square of lift. Both are scaled so that looking level settles at exactly the tuned speed and
//! glide ratio. Lift only ever *turns* the velocity and drag only shortens it, so neither can add energy.

use super::WingsuitTuning;
use crate::math::scalar::{self, RADIANS_PER_DEGREE, clamp, max, min, smoothstep};
use crate::moves::substeps;
use crate::{Character, Game, Vec3};

/// The share of the drag at trim that does not come from lift. It sets the speed of a dive.
const PARASITIC_SHARE: f32 = 0.24;
/// In a full stall: the share of lift that is lost, and the drag that is added, as a share of the lift at trim.
const STALL_LIFT_LOSS: f32 = 0.7;
const STALL_DRAG: f32 = 0.6;
/// How fast the figure's bank follows the lift.
const BANK_RATE: f32 = 6.0;

/// Lift is in units of the lift at trim, and so is drag.
struct Wing<'a> {
    suit: &'a WingsuitTuning,
    up: Vec3,
    forward: Vec3,
    pitch: f32,
    /// The angle of attack at trim.
    trim_angle: f32,
    weight: f32,
    /// Acceleration for each unit of lift or drag, and each unit of speed squared.
    scale: f32,
}

/// What the air does in one substep.
struct Load {
    lift: Vec3,
    drag: f32,
    bank: f32,
}

impl Wing<'_> {
    fn load(&self, direction: Vec3, speed: f32) -> Load {
        let (suit, up) = (self.suit, self.up);
        let level = direction.reject(up);
        let heading = if level.length() > 1e-3 { level.normalize_or_zero() } else { self.forward };
        let left = up.cross(heading);
        let attack = self.pitch - scalar::atan2(direction.dot(up), level.length());

        let upward = attack / self.trim_angle;
        let widest = scalar::tan(suit.max_bank) * clamp(upward.abs(), 1.0, 1.3);
        let sideways = clamp(
            heading.angle_about(up, self.forward) * level.length() / self.trim_angle,
            -widest,
            widest,
        );
        let strongest = min(
            max(suit.stall_angle / self.trim_angle, 1.0),
            suit.max_load * self.weight / (self.scale * speed * speed),
        );
        let lift = (direction.cross(left) * clamp(upward, -strongest, strongest) + left * sideways)
            .clamp_length(strongest);

        // Only a raised nose stalls, so levelling it always recovers, even from a standing drop.
        let stalled = smoothstep(suit.stall_angle, suit.stall_angle + 15.0, attack)
            * smoothstep(1.25 * suit.trim_speed, 0.9 * suit.trim_speed, speed)
            * smoothstep(5.0, 25.0, self.pitch);
        let lift = lift * (1.0 - STALL_LIFT_LOSS * stalled);
        let drag =
            (PARASITIC_SHARE + (1.0 - PARASITIC_SHARE) * lift.length_squared()) / suit.glide_ratio;
        Load {
            lift,
            drag: drag + STALL_DRAG * stalled,
            bank: scalar::atan2(sideways, max(upward.abs(), 1.0)),
        }
    }

    /// What the air that met `airflow` makes of `velocity` in `dt`, and the bank.
    fn act(&self, airflow: Vec3, velocity: Vec3, dt: f32) -> (Vec3, f32) {
        let (airspeed, speed) = (airflow.length(), velocity.length());
        if min(airspeed, speed) < 1e-3 || self.scale == 0.0 {
            return (velocity, 0.0);
        }
        let direction = velocity / speed;
        let (load, exposure) =
            (self.load(airflow / airspeed, airspeed), self.scale * airspeed * dt);
        let (sin, cos) =
            scalar::sin_cos(min(load.lift.length() * exposure, 0.5) / RADIANS_PER_DEGREE);
        let turned = direction * cos + load.lift.reject(direction).normalize_or_zero() * sin;
        (turned * (speed / (1.0 + load.drag * exposure)), load.bank)
    }
}

/// This tick's displacement and final velocity.
pub(super) fn fly<G: Game>(character: &mut Character<'_, G>) -> (Vec3, Vec3) {
    let (suit, terminal) = (&character.tuning().wingsuit, character.tuning().fall.terminal_speed);
    let (up, gravity) = (character.up(), character.state().gravity());
    let (weight, drag_at_trim) = (gravity.length(), 1.0 / suit.glide_ratio);
    let wing = Wing {
        suit,
        up,
        forward: character.forward(),
        pitch: character.input().pitch(),
        trim_angle: scalar::atan2(1.0, suit.glide_ratio),
        weight,
        scale: weight
            / (suit.trim_speed * suit.trim_speed * (1.0 + drag_at_trim * drag_at_trim).sqrt()),
    };
    let (count, dt) = substeps(character, 120.0);
    let half_kick = (gravity + character.force()) * (0.5 * dt);
    let (mut displacement, mut velocity, mut bank) = (Vec3::ZERO, character.velocity(), 0.0);
    for _ in 0..count {
        let before = velocity;
        (velocity, bank) = wing.act(before, before + half_kick, dt);
        velocity += half_kick;
        velocity += up * max(-terminal - velocity.dot(up), 0.0);
        displacement += (before + velocity) * (0.5 * dt);
    }
    let follow = 1.0 - scalar::decay(BANK_RATE, character.dt());
    let memory = &mut character.moves().wingsuit;
    let bank = scalar::lerp(memory.bank, bank, follow);
    memory.bank = if bank.abs() > 1e-3 { bank } else { 0.0 };
    (displacement, velocity)
}

/// Takes back any energy that rounding, or being deflected upward, has added in this tick.
pub(super) fn forbid_gain<G: Game>(
    character: &mut Character<'_, G>,
    before: Vec3,
    moved: Vec3,
    planned: Vec3,
) {
    // A ledge that was stepped over is the one height that comes free.
    let stepped_over = character.level(moved).distance(character.level(planned)) < 1e-3;
    let work = (character.state().gravity() + character.force()).dot(if stepped_over {
        planned
    } else {
        moved
    });
    let fastest = max(before.length_squared() + 2.0 * work, 0.0).sqrt();
    character.set_velocity(character.velocity().clamp_length(fastest));
}
