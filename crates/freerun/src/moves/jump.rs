//! When a jump may start. The air mode then follows its curve.

use super::count_down;
use crate::math::scalar::max;
use crate::tuning::table;
use crate::{Button, Character, Curve, Error, Event, Game, Move};
use serde::{Deserialize, Serialize};

table! {
    /// The `jump` table. The character follows the drawn curve, and by default gravity plays no part.
    JumpTuning in "jump" {
        /// Height above take-off against time, the way down included.
        curve: Curve = Curve::from_defaults([[0.0, 0.0], [0.35, 1.2], [0.7, 0.0]]), "m over s", -1000.0..=1000.0;
        /// How much of the upward speed from a slope is added on top.
        inherit: f32 = 1.0, "", 0.0..=10.0;
        /// How long after leaving a ledge a jump still works.
        coyote_time: f32 = 0.1, "s", 0.0..=10.0;
        /// How long before landing a press still counts.
        buffer_time: f32 = 0.1, "s", 0.0..=10.0;
        /// How many more jumps there are before the next landing or wall run.
        air_jumps: u32 = 0, "", 0.0..=1000.0;
        /// Whether letting go early ends the rise.
        cut: bool = false;
        /// Whether holding the button jumps again on every landing.
        repeat_while_held: bool = false;
        /// Whether the jump and fall curves stretch in weaker gravity than the tuning's, and shrink in stronger.
        follows_gravity: bool = false;
    }
}

impl JumpTuning {
    /// The curve's slope at time 0.
    pub fn take_off_speed(&self) -> f32 {
        self.curve.slope(0.0)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        Error::unless(
            self.curve.keys().len() >= 2 && self.curve.end() > 0.0,
            "jump.curve",
            "needs two or more keys, and must end after time 0",
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// Ticks for which the latest press still counts.
    buffer: u32,
    /// Ticks for which the ground still counts as underfoot.
    coyote: u32,
    air_jumps: u32,
}

pub(super) struct Jump;

impl<G: Game> Move<G> for Jump {
    fn name(&self) -> &'static str {
        "jump"
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        let (rules, jump) = (character.rules(), &character.tuning().jump);
        let (pressed, grounded) = (character.pressed(Button::Jump), character.is_grounded());
        let repeats = jump.repeat_while_held && grounded && character.held(Button::Jump);
        let memory = &mut character.moves().jump;
        count_down(&mut memory.buffer);
        count_down(&mut memory.coyote);
        if pressed {
            memory.buffer = rules.ticks(jump.buffer_time) + 1;
        } else if repeats {
            memory.buffer = memory.buffer.max(1);
        }
        if grounded {
            (memory.coyote, memory.air_jumps) = (rules.ticks(jump.coyote_time) + 1, 0);
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
        character.take_jump();
    }
}

impl<G: Game> Character<'_, G> {
    /// Whether jump was pressed recently enough to count, and has not been used.
    pub fn wants_jump(&self) -> bool {
        self.state().moves.jump.buffer > 0
    }

    /// Uses up that press, for a mode that answers it in its own way. Returns whether there was one.
    pub fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.moves().jump.buffer) > 0
    }

    /// Gives back the air jumps that were used, as landing does.
    pub fn restore_air_jumps(&mut self) {
        self.moves().jump.air_jumps = 0;
    }

    /// Whether it has walked off an edge within the coyote time.
    pub(crate) fn has_just_left_ground(&self) -> bool {
        self.state().moves.jump.coyote > 0 && !self.is_grounded()
    }

    pub(crate) fn end_coyote_time(&mut self) {
        self.moves().jump.coyote = 0;
    }

    /// Starts the drawn jump, if it is wanted and there is ground, coyote time or an air jump for it.
    ///
    /// A mode that sees it succeed should end, so that the air mode follows the curve.
    #[inline]
    pub fn try_jump(&mut self) -> bool {
        let (jump, memory) = (&self.tuning().jump, &self.state().moves.jump);
        let from_ground = self.is_grounded() || memory.coyote > 0;
        if !(self.wants_jump() && (from_ground || memory.air_jumps < jump.air_jumps)) {
            return false;
        }
        let rising = if from_ground { self.velocity().dot(self.up()) } else { 0.0 };
        let lift = max(0.0, rising * jump.inherit);
        self.take_jump();
        self.launch(self.velocity());
        self.set_velocity(self.level(self.velocity()) + self.up() * (jump.take_off_speed() + lift));
        self.moves().jump.air_jumps += u32::from(!from_ground);
        self.join_jump_curve(lift);
        self.raise(Event::take_off(if from_ground { "jump" } else { "air_jump" }));
        true
    }
}
