//! What a HUD or a tuning panel shows of a character's moves.

use crate::moves::shared::air_path;
use crate::moves::wingsuit;
use crate::{Ability, Game, Geometry, Input, Ray, RayHit, Rules, State};

/// The charges and timers of the built-in abilities. Times are seconds to go, and 0 when done.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Blinks in hand.
    pub blink_charges: u32,
    /// Until the next blink comes back.
    pub blink_recharge: f32,
    /// Until the stim wears off.
    pub stim_remaining: f32,
    /// Until the stim can be used again.
    pub stim_cooldown: f32,
    /// Until the next slide jump.
    pub slide_jump_cooldown: f32,
}

impl<G: Game> State<G> {
    /// The charges and timers of the built-in abilities.
    pub fn status(&self, rules: &Rules<G>) -> Status {
        let (moves, rules) = (&self.moves, self.rules(rules));
        Status {
            blink_charges: rules.tuning().blink.charges.saturating_sub(moves.blink.spent),
            blink_recharge: rules.seconds(moves.blink.recharge),
            stim_remaining: rules.seconds(moves.stim.remaining),
            stim_cooldown: rules.seconds(moves.stim.cooldown),
            slide_jump_cooldown: rules.seconds(moves.slide_jump.cooldown),
        }
    }

    /// Where a hook fired with this input would stick, if it would.
    pub fn hook_target(
        &self,
        input: &Input<G>,
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Option<RayHit> {
        let (grapple, name) = (&self.rules(rules).tuning().grapple, Ability::Grapple.name());
        let allowed = !self.is_withheld(name) && G::allows(self, name.into());
        if !(grapple.enabled && allowed && self.loadout.allows(Ability::Grapple)) {
            return None;
        }
        let ray =
            Ray::new(self.eye(rules), self.look(input), grapple.range, rules.moment(self.tick));
        ray.with_layers(self.collides_with).cast(geometry).filter(|hit| !hit.surface.no_grapple)
    }

    /// The x at which the character is on the curve with this tuning key, if it is following it.
    pub fn curve_position(&self, key: &str, rules: &Rules<G>) -> Option<f32> {
        let rules = self.rules(rules);
        if self.mode == wingsuit::NAME {
            wingsuit::curve_position(self, key, rules)
        } else {
            air_path::curve_position(self, key, rules)
        }
    }
}
