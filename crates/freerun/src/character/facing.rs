//! Which way the body is turned. It is predicted, since root motion and a game's own moves use it.

use super::Character;
use crate::math::scalar::{clamp, wrap_degrees};
use crate::tuning::{choice, table};
use crate::{Game, Quat, Vec3};

choice! {
    /// What the body turns toward.
    FacingMode {
        /// Where the player looks, as in a first-person game.
        Look = "look",
        /// Where the stick points. Orbiting the camera leaves the body alone.
        Movement = "movement",
    }
}

table! {
    /// The `facing` table.
    FacingTuning in "facing" {
        /// Whether the body follows the look or the stick.
        mode: FacingMode = FacingMode::Look;
        /// How fast it turns toward the stick, or toward where a move holds it.
        turn_rate: f32 = 720.0, "°/s", 1.0..=100_000.0;
    }
}

impl<G: Game> Character<'_, G> {
    /// Turns the body toward a direction, whatever the player does. Call it in every tick that this lasts.
    pub fn lock_facing(&mut self, direction: Vec3) {
        self.tick.facing_lock = self.level(direction).try_normalize();
    }

    /// Turns the player's view, and the body with it, by degrees to the left.
    pub fn turn_view(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.state.turn_frame(Quat::from_axis_degrees(self.up(), degrees));
            self.aim();
        }
    }

    /// The body's yaw so far in this tick.
    pub(super) fn facing(&self) -> f32 {
        self.state.later.facing.unwrap_or(self.input.yaw())
    }

    #[inline]
    pub(super) fn turn_body(&mut self) {
        let tuning = &self.tuning().facing;
        let by_look = tuning.mode == FacingMode::Look && self.tick.facing_lock.is_none();
        if by_look && self.state.later.facing.is_none() || self.state.is_frozen() {
            return;
        }
        let (now, steered) = (self.facing(), self.wish().try_normalize());
        let wanted = match self.tick.facing_lock.or(steered) {
            _ if by_look => self.input.yaw(),
            Some(direction) => self.state.angles_toward(direction).0,
            None => now,
        };
        let (left, limit) = (wrap_degrees(wanted - now), tuning.turn_rate * self.dt());
        let arrived = left.abs() <= limit;
        let facing = if arrived { wanted } else { wrap_degrees(now + clamp(left, -limit, limit)) };
        // Once it has caught up with the look, it stays with it however fast that turns.
        self.state.later.facing = (!(by_look && arrived)).then_some(facing + 0.0);
    }
}
