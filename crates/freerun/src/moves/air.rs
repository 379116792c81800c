//! In the air with no other move at work: the mode that is left when all others have ended.

use super::shared::air_motion::Memory;
use super::shared::air_path::Path;
use crate::tuning::{choice, table};
use crate::{Button, Character, Curve, Game, Move, Reason, Vec3};

pub(crate) const NAME: &str = "air";

table! {
    /// The `fall` table. Each curve holds its last value, which is then the final speed.
    FallTuning in "fall" {
        /// Downward speed against time since the jump curve ran out, added to the speed it ended with.
        after_jump: Curve = Curve::from_defaults([[0.0, 0.0], [1.0, 20.0], [3.5, 48.0]]), "m/s over s", -1000.0..=1000.0;
        /// Downward speed against time after leaving a ledge, or hitting a ceiling in a jump.
        ledge: Curve = Curve::from_defaults([[0.0, 0.0], [0.25, 2.0], [1.0, 18.0], [3.5, 55.0]]), "m/s over s", -1000.0..=1000.0;
        /// No fall is faster than this.
        terminal_speed: f32 = 55.0, "m/s", 0.0..=1000.0;
    }
}

choice! {
    /// What the stick does in the air.
    AirModel {
        /// It steers, up to walking or sprinting speed. Steep slopes give no height.
        Steer = "steer",
        /// As in Quake and Source: strafing gains speed, and steep ramps can be surfed.
        Quake = "quake",
    }
}

table! {
    /// The `air` table.
    AirTuning in "air" {
        /// How hard the stick steers. It never adds speed beyond walking or sprinting.
        acceleration: f32 = 15.0, "m/s²", 0.0..=100_000.0;
        /// Whether the stick steers, or accelerates as in Quake.
        model: AirModel = AirModel::Steer;
        /// Quake model: the most speed that the stick gives along its own direction. More makes strafing gain faster.
        strafe_cap: f32 = 0.76, "m/s", 0.0..=100.0;
        /// Quake model: how hard the stick brakes and turns. Too little of it keeps a tick from reaching the cap.
        strafe_acceleration: f32 = 100.0, "m/s²", 0.0..=100_000.0;
        /// Whether crouching in the air lifts the feet, to clear a higher ledge. If not, it lowers the head.
        crouch_lifts_feet: bool = false;
    }
}

pub(super) struct Air;

impl<G: Game> Move<G> for Air {
    fn name(&self) -> &'static str {
        NAME
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        if character.is_grounded() {
            character.moves().air = Memory::ON_THE_GROUND;
        } else if !character.mode_follows_curves() {
            character.moves().air = Memory::default();
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let reason = match character.state().moves.air.path {
            Path::Jump { .. } => "jump",
            Path::Brink => "ledge",
            _ => "airborne",
        };
        (!character.is_grounded()).then_some(reason)
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        if !character.is_grounded() {
            return None;
        }
        // A character that was placed on the ground can leave it in its very first tick.
        character.leaves_ground().is_none().then_some("landed")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.try_jump();
        let low = character.held(Button::Crouch);
        if character.tuning().air.crouch_lifts_feet {
            character.tuck(low)
        } else {
            character.crouch(low)
        }
        character.follow_air(&character.plan_air());
        character.is_grounded().then_some("landed")
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.moves().air = Memory::default();
    }

    fn keeps_drift(&self) -> bool {
        true
    }

    fn pushed(&self, character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        character.leave_curve();
        None
    }

    fn follows_curves(&self) -> bool {
        true
    }
}
