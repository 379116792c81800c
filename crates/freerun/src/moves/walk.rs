//! Walking, sprinting and crouching.

use crate::tuning::table;
use crate::{Character, Game, Move, Reason};

pub(crate) const NAME: &str = "walk";

table! {
    /// The `walk` table. Speeds are level, and the same on slopes and stairs.
    WalkTuning in "walk" {
        /// The speed with the stick fully pushed.
        speed: f32 = 6.0, "m/s", 0.0..=300.0;
        /// The speed while sprint is held.
        sprint_speed: f32 = 9.0, "m/s", 0.0..=300.0;
        /// The speed while crouched.
        crouch_speed: f32 = 3.0, "m/s", 0.0..=300.0;
        /// How fast it gains speed and turns. Low values feel like ice.
        acceleration: f32 = 60.0, "m/s²", 0.0..=100_000.0;
        /// How fast it loses speed that the stick does not ask for.
        braking: f32 = 60.0, "m/s²", 0.0..=100_000.0;
        /// How much a steady force moves a character on the ground: its drift is the force times this.
        force_response: f32 = 0.25, "s", 0.0..=10.0;
    }
}

pub(super) struct Walk;

impl<G: Game> Move<G> for Walk {
    fn name(&self) -> &'static str {
        NAME
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.is_grounded().then_some("grounded")
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.leaves_ground()
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let plan = character.plan_walk();
        character.follow_walk(&plan);
        (!character.is_grounded()).then_some("ledge")
    }
}
