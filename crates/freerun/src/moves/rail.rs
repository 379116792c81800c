//! Rails: grinding along a line on the feet.

use super::{mantle, zipline};
use crate::tuning::table;
use crate::{Character, Event, Game, Line, LineGrip, Move, Name, Reason, Tuning, Vec3};

const NAME: &str = "rail";
/// Feet that move away from a rail faster than this, in m/s, are passing it and not landing.
const LEAVING: f32 = 0.05;

table! {
    /// The `rail` table.
    RailTuning in "rail" {
        /// Whether rails can be landed on.
        enabled: bool = false;
        /// How near the feet one must be.
        reach: f32 = 0.4, "m", 0.0..=10.0;
        /// The share of the weight on the rail that slows it. A rail with this grade just sustains it.
        friction: f32 = 0.03, "", 0.0..=100.0;
        /// The speed that a jump adds, up and away from the rail.
        jump_up: f32 = 7.0, "m/s", 0.0..=300.0;
    }
}

pub(crate) type Memory = LineGrip;

pub(super) struct Rail;

impl<G: Game> Move<G> for Rail {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.rail.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        if character.is_grounded() && character.wants_jump() {
            character.later().rail = LineGrip::default();
        }
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let mut grip = std::mem::take(&mut character.later().rail);
        let (feet, reach) = (character.state().position(), character.tuning().rail.reach);
        let along = character.catch_line(&mut grip, Line::Rail, feet, reach);
        if along
            .is_some_and(|along| character.velocity().reject(along).dot(character.up()) > LEAVING)
        {
            return None;
        }
        character.later().rail = grip;
        along.map(|_| "landed")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.restore_air_jumps();
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.take_jump().then(|| {
            // Square to the rail, or hopping would climb a steep one for ever.
            let (velocity, hop) = (character.velocity(), character.tuning().rail.jump_up);
            character.launch(velocity + character.up().reject(velocity.normalize_or_zero()) * hop);
            character.raise(Event::take_off("rail_jump"));
            // It may come down on the same rail again.
            character.later().rail = LineGrip::default();
            "jump"
        })
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (mut grip, friction) = (character.later().rail, character.tuning().rail.friction);
        let ending = character.follow_line(&mut grip, character.state().position(), friction);
        character.later().rail = grip;
        ending
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.later().rail.let_go();
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME && other != zipline::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}
