//! The speed stim: a modifier that outlives changes of mode.

use super::{count_down, permits};
use crate::tuning::table;
use crate::{Ability, Appearance, Button, Character, Event, Game, Move, State, Tuning};
use serde::{Deserialize, Serialize};

const NAME: &str = Ability::Stim.name();

table! {
    /// The `stim` table.
    StimTuning in "stim" {
        /// Whether there is a stim.
        enabled: bool = true;
        /// The share by which walking, sprinting and crouching speeds rise.
        boost: f32 = 0.15, "", 0.0..=10.0;
        /// How long it works.
        duration: f32 = 10.0, "s", 0.0..=3600.0;
        /// How long after it was used it can be used again.
        cooldown: f32 = 20.0, "s", 0.0..=3600.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub remaining: u32,
    pub cooldown: u32,
}

pub(super) struct Stim;

impl<G: Game> Move<G> for Stim {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.stim.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        let (rules, stim) = (character.rules(), &character.tuning().stim);
        count_down(&mut character.moves().stim.cooldown);
        if count_down(&mut character.moves().stim.remaining) {
            character.raise(Event::ended(NAME, "expired"));
        }
        let cooling = character.moves().stim.cooldown > 0;
        if character.pressed(Button::Stim)
            && permits(character, Ability::Stim, &[(cooling, "cooldown")])
        {
            character.moves().stim = Memory {
                remaining: rules.ticks(stim.duration),
                cooldown: rules.ticks(stim.cooldown),
            };
            character.raise(Event::started(NAME, "pressed"));
        }
        if character.moves().stim.remaining > 0 {
            character.scale_speed(1.0 + stim.boost);
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    fn show(&self, state: &State<G>, appearance: &mut Appearance<G>) {
        appearance.boosted = state.moves.stim.remaining > 0;
    }
}
