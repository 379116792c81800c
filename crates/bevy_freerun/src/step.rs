//! The step, as a system.

use bevy::prelude::*;
use freerun::{Crowd, Game};

use crate::{
    CharacterEffects, CharacterInput, CharacterRules, CharacterScratch, CharacterState,
    CollisionWorld, MovementRules, SteppedElsewhere,
};

type Stepping<'a, G> = (
    &'a mut CharacterState<G>,
    &'a CharacterInput<G>,
    &'a CharacterEffects,
    &'a mut CharacterScratch<G>,
    Option<&'a CharacterRules<G>>,
);

/// Advances every character by one tick, on all threads.
///
/// It reads [`CharacterInput`], [`CharacterEffects`], the rules and the [`CollisionWorld`], and
/// writes only [`CharacterState`] and the [`CharacterScratch`]. It reads no clock and sends no
/// event, so after states have been restored it can run again, any number of times.
pub fn step_characters<G: Game>(
    mut characters: Query<Stepping<G>, Without<SteppedElsewhere>>,
    rules: Res<MovementRules<G>>,
    world: Res<CollisionWorld>,
    mut crowd: Local<Crowd>,
) {
    let states = characters.iter();
    crowd.fill(states.map(|(state, .., own_rules)| state.capsule(rules.unless(own_rules))));
    let geometry = crowd.within(&**world);
    characters.par_iter_mut().for_each(|(mut state, input, effects, mut scratch, own_rules)| {
        let rules = rules.unless(own_rules);
        freerun::step(&mut state, input, effects, rules, &geometry, &mut scratch.cache);
        scratch.keep_own();
    });
}

/// A character that has yet to start keeps its effects for its first step.
pub(crate) fn count_effects<G: Game>(
    mut characters: Query<&mut CharacterEffects, With<CharacterState<G>>>,
) {
    for mut raised in characters.iter_mut().filter(|raised| !raised.is_empty()) {
        raised.hand_over();
    }
}
