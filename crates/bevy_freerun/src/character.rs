//! The components of a character.

use bevy::prelude::*;
use freerun::{BodyKey, Contact, Game, Input, Layers, Loadout, Scratch, State};
use serde::{Deserialize, Serialize};

use crate::reflection::type_path_over_game;
use crate::{CharacterEffects, ToFreerun};

/// A character that moves by its [`CharacterInput`].
///
/// It starts with its feet at its `Transform`, facing the same way, on the first tick on which no
/// part of the level is still loading. From then on it has a [`CharacterState`], and the plugin
/// writes the `Transform`: to move it, raise an effect in its [`CharacterEffects`].
#[derive(Component, Clone, Debug, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[require(Transform, CharacterEffects)]
pub struct Character {
    pub(crate) velocity: freerun::Vec3,
    pub(crate) at_spawn_point: bool,
    pub(crate) key: Option<BodyKey>,
    pub(crate) loadout: Loadout,
    pub(crate) layers: Option<(Layers, Layers)>,
    pub(crate) profile: String,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: freerun::Vec3::ZERO,
            at_spawn_point: false,
            key: None,
            loadout: Loadout::ALL,
            layers: None,
            profile: String::new(),
        }
    }
}

impl Character {
    /// Starts it at a [`SpawnPoint`](crate::SpawnPoint) or one of the level file's, if there is any,
    /// in place of its `Transform`. Characters take the points in turn.
    #[must_use]
    pub fn at_spawn_point(self) -> Self {
        Self { at_spawn_point: true, ..self }
    }

    /// Sets the velocity that it starts with.
    #[must_use]
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity: velocity.to_freerun(), ..self }
    }

    /// Sets the key by which other characters know it. Otherwise characters are numbered from 0 in
    /// the order they start, so give keys where machines that must agree spawn in different orders.
    #[must_use]
    pub fn with_key(self, key: impl Into<BodyKey>) -> Self {
        let key = Some(key.into());
        Self { key, ..self }
    }

    /// Sets the abilities that it may use.
    #[must_use]
    pub fn with_loadout(self, loadout: Loadout) -> Self {
        Self { loadout, ..self }
    }

    /// Sets the profile of the tuning that it starts with. [`Effect::profile`](freerun::Effect::profile)
    /// changes it later.
    #[must_use]
    pub fn with_profile(self, name: &str) -> Self {
        Self { profile: name.into(), ..self }
    }

    /// Sets the layers that it is on, and those that it collides with.
    #[must_use]
    pub fn with_layers(self, member_of: Layers, collides_with: Layers) -> Self {
        let layers = Some((member_of, collides_with));
        Self { layers, ..self }
    }
}

/// Keeps [`step_characters`](crate::step_characters) away from a character.
///
/// The plugin puts it on characters that a server or a client steps. Use it for those that you
/// step yourself, and [push](crate::CharacterAppearance::push) their appearances.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct SteppedElsewhere;

/// All that affects a character's future. Saving and restoring it is all that rollback takes.
#[derive(Component, Clone, Debug, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize)]
#[reflect(opaque, type_path = false)]
#[reflect(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
#[require(CharacterInput<G>, CharacterEffects, CharacterScratch<G>)]
pub struct CharacterState<G: Game = ()>(pub State<G>);

/// The input of a character's next tick. It stays until it is changed.
///
/// [`Controls`](crate::Controls), if the character has them, overwrite the built-in part in
/// [`FreerunSystems::Input`](crate::FreerunSystems::Input).
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Deref,
    DerefMut,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(opaque, type_path = false)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
pub struct CharacterInput<G: Game = ()>(pub Input<G>);

/// The events and contacts of a character's latest step. It is a cache, so leave it out of rollback.
#[derive(Component, Debug, Default)]
pub struct CharacterScratch<G: Game = ()> {
    pub(crate) cache: Scratch<G>,
    events: Vec<freerun::Event<G>>,
    contacts: Vec<Contact>,
}

impl<G: Game> CharacterScratch<G> {
    /// What happened during the latest step, in order.
    pub fn events(&self) -> &[freerun::Event<G>] {
        &self.events
    }

    /// What the character ran into or stood on during the latest step. A client does not know.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Keeps the outcome of a step that was made with this cache.
    pub(crate) fn keep_own(&mut self) {
        self.cache.events().clone_into(&mut self.events);
        self.cache.contacts().clone_into(&mut self.contacts);
    }

    /// Keeps the outcome of a step that was made elsewhere.
    #[cfg(feature = "net")]
    pub(crate) fn keep(&mut self, events: &[freerun::Event<G>], contacts: &[Contact]) {
        events.clone_into(&mut self.events);
        contacts.clone_into(&mut self.contacts);
    }
}

/// Those who have been stepped since the system last ran.
pub(crate) type JustStepped<G> = Changed<CharacterScratch<G>>;

type_path_over_game!(CharacterState, CharacterInput);
