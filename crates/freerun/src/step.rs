//! The step function: effects, then the world's motion, then the moves.

use crate::character::{Heading, VolumeBuffers};
use crate::collision::Cache;
use crate::{Character, Contact, Effect, Event, Game, Geometry, Input, Rules, State};

/// Buffers for [`step`], and a cache of the geometry near the character.
///
/// It never affects a result: a fresh one, a warm one and another character's give the same bits.
/// It is fastest to keep one for each character.
#[derive(Debug, Default)]
pub struct Scratch<G: Game = ()> {
    pub(crate) cache: Cache,
    pub(crate) events: Vec<Event<G>>,
    pub(crate) volumes: VolumeBuffers,
    pub(crate) heading: Heading,
}

impl<G: Game> Scratch<G> {
    /// The events of the latest step, in order.
    pub fn events(&self) -> &[Event<G>] {
        &self.events
    }

    /// What the character ran into or stood on during the latest step.
    pub fn contacts(&self) -> &[Contact] {
        &self.cache.contacts
    }
}

/// Advances a character by one tick, and returns what happened.
///
/// The result depends only on the state, the input, the effects, the rules and the geometry, so
/// characters can be stepped in any order and on any thread.
pub fn step<'s, G: Game>(
    state: &mut State<G>,
    input: &Input<G>,
    effects: &[Effect],
    rules: &Rules<G>,
    geometry: &dyn Geometry,
    scratch: &'s mut Scratch<G>,
) -> &'s [Event<G>] {
    scratch.events.clear();
    scratch.cache.contacts.clear();
    scratch.volumes.forget();
    state.tick = state.tick.wrapping_add(1);
    if state.fault().is_some() {
        scratch.events.push(Event::refused("step", "invalid_state"));
        return &scratch.events;
    }

    let mut character = Character::new(state, input, rules, geometry, scratch);
    character.aim();
    for effect in effects {
        character.apply_before_the_world_moves(*effect);
    }
    character.follow_world();
    character.grow_into_profile();
    character.feel_volumes();
    if character.state().is_frozen() {
        character.keep_mode_waiting();
    } else {
        character.run_moves();
    }
    character.finish();
    &scratch.events
}
