//! Eyes that ease over stairs and crouches within the simulation, so that a shot starts where the
//! player sees from. Without this, only the view is smoothed, and the two part by up to a step and a half.

use super::Character;
use crate::Game;
use crate::math::scalar::{clamp, decay};

/// The most that the eyes lag by, in steps.
pub(crate) const MAX_STEP_LAG: f32 = 1.5;
/// A lag smaller than this, in metres, is over.
const SETTLED: f32 = 1e-4;

impl<G: Game> Character<'_, G> {
    #[inline]
    pub(super) fn ease_eyes(&mut self) {
        let (tuning, before) = (self.tuning(), self.tick.start);
        if !tuning.body.smooth_eyes || self.tick.placed {
            self.state.later.eye_lag = [0.0; 2];
            return;
        }
        let (up, dt, [stairs, stance]) = (self.up(), self.dt(), self.state.later.eye_lag);
        // A stair is a change of height on the ground that the velocity does not explain.
        let stepped = before.walking.filter(|_| self.is_grounded()).map_or(0.0, |velocity| {
            let explained = 0.5 * (velocity + self.velocity()).dot(up) * dt;
            (before.feet.to(self.state.position()) - self.tick.carried).dot(up) - explained
        });
        let grown =
            tuning.body.eye_height(self.state.height()) - tuning.body.eye_height(before.height);
        // Lifting the feet leaves the head where it is.
        let tucks = tuning.air.crouch_lifts_feet && self.state.mode() == "air";
        let grown = if tucks { 0.0 } else { grown };
        let limit = MAX_STEP_LAG * tuning.body.step_height;
        let eased =
            |lag: f32, rate: f32| if lag.abs() < SETTLED { 0.0 } else { lag * decay(rate, dt) };
        self.state.later.eye_lag = [
            clamp(eased(stairs + stepped, tuning.view.step_rate), -limit, limit) + 0.0,
            eased(stance + grown, tuning.view.crouch_rate) + 0.0,
        ];
    }
}
