//! What a game does to a character, and how each effect gets exactly one tick.

use bevy::prelude::*;
use freerun::Effect;
use serde::{Deserialize, Serialize};

/// What the next step does to a character from outside: pushes, teleports and the like.
///
/// An effect may be raised at any time. One raised after a tick's step, as by an observer of its
/// events, waits for the next.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CharacterEffects {
    #[deref]
    effects: Vec<Effect>,
    /// How many of them this tick's step was given.
    #[serde(skip)]
    used: usize,
}

impl CharacterEffects {
    /// Adds an effect after those already raised.
    pub fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    /// Drops them all.
    pub fn clear(&mut self) {
        self.effects.clear();
        self.used = 0;
    }

    /// Notes that this tick's step is given all that there are now.
    pub(crate) fn hand_over(&mut self) {
        self.used = self.effects.len();
    }
}

pub(crate) fn drop_used_effects(mut characters: Query<&mut CharacterEffects>) {
    for mut raised in characters.iter_mut().filter(|raised| raised.used > 0) {
        let used = std::mem::take(&mut raised.used);
        raised.effects.drain(..used);
    }
}
