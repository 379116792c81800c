//! Ziplines: hanging from a line by the top of the capsule.

use super::mantle;
use crate::tuning::table;
use crate::{
    Button, Character, DVec3, Event, Game, Line, LineGrip, Move, Name, Reason, Tuning, Vec3,
};

pub(super) const NAME: &str = "zipline";

table! {
    /// The `zipline` table.
    ZiplineTuning in "zipline" {
        /// Whether ziplines are caught in the air.
        enabled: bool = false;
        /// How near the top of the capsule one must be.
        reach: f32 = 0.6, "m", 0.0..=10.0;
        /// The share of the weight on the line that slows it. A line with this grade just sustains it.
        friction: f32 = 0.02, "", 0.0..=100.0;
        /// The upward speed that a jump adds.
        jump_up: f32 = 3.0, "m/s", 0.0..=300.0;
    }
}

pub(crate) type Memory = LineGrip;

pub(super) struct Zipline;

fn hands<G: Game>(character: &Character<'_, G>) -> DVec3 {
    character.state().position().offset(character.up() * character.state().height())
}

impl<G: Game> Move<G> for Zipline {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.zipline.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        if character.is_grounded() && character.wants_jump() {
            character.later().zipline = LineGrip::default();
        }
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        // A crouch takes the hands out of reach, but that must not count as having left the line behind.
        let is_low = character.state().height() < character.tuning().body.height;
        if is_low || character.held(Button::Crouch) {
            return None;
        }
        let mut grip = std::mem::take(&mut character.later().zipline);
        let reach = character.tuning().zipline.reach;
        let caught = character.catch_line(&mut grip, Line::Zipline, hands(character), reach);
        character.later().zipline = grip;
        caught.map(|_| "caught")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.take_jump();
        character.restore_air_jumps();
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        if character.take_jump() {
            character
                .launch(character.velocity() + character.up() * character.tuning().zipline.jump_up);
            character.raise(Event::take_off("zipline_jump"));
            return Some("jump");
        }
        character.held(Button::Crouch).then_some("dropped")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (mut grip, friction) = (character.later().zipline, character.tuning().zipline.friction);
        let ending = character.follow_line(&mut grip, hands(character), friction);
        character.later().zipline = grip;
        ending
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.later().zipline.let_go();
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}
