//! The rules that characters move by.

use bevy::prelude::*;
use freerun::{Game, Rules};

use crate::reflection::type_path_over_game;

/// The tuning, tick rate and moves of every character that has no [`CharacterRules`].
///
/// Assign to it to change the tuning from the next tick on.
#[derive(Resource, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(opaque, type_path = false)]
#[reflect(Resource, Clone, Debug)]
pub struct MovementRules<G: Game = ()>(pub Rules<G>);

/// Rules for one character, in place of the [`MovementRules`]. The tick rate must be the same.
///
/// Online they count on the host, which serves them as a profile of that character's own.
#[derive(Component, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(opaque, type_path = false)]
#[reflect(Component, Clone, Debug)]
pub struct CharacterRules<G: Game = ()>(pub Rules<G>);

type_path_over_game!(MovementRules, CharacterRules);

impl<G: Game> MovementRules<G> {
    /// These rules, unless a character has its own.
    pub(crate) fn unless<'a>(&'a self, own: Option<&'a CharacterRules<G>>) -> &'a Rules<G> {
        own.map_or(&self.0, |own| &own.0)
    }
}
