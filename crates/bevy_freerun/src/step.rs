//! The step, as a system.

use bevy::prelude::*;
use freerun::{Crowd, Event, Game};

use crate::character::JustStepped;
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

/// Starts the doors and lifts that this tick's steps set off.
pub(crate) fn start_triggered<G: Game>(
    characters: Query<
        (&CharacterState<G>, &CharacterScratch<G>),
        (JustStepped<G>, Without<SteppedElsewhere>),
    >,
    rules: Res<MovementRules<G>>,
    mut world: ResMut<CollisionWorld>,
) {
    for (state, scratch) in &characters {
        for event in scratch.events() {
            if let Event::Triggered { body, .. } = *event {
                world.trigger(rules.moment(state.tick()), body);
            }
        }
    }
}

/// A character that has yet to start keeps its effects for its first step.
pub(crate) fn count_effects<G: Game>(
    mut characters: Query<
        (Entity, &mut CharacterEffects, Option<&CharacterRules<G>>),
        With<CharacterState<G>>,
    >,
    rules: Res<MovementRules<G>>,
) {
    for (entity, mut raised, own_rules) in
        characters.iter_mut().filter(|(_, raised, _)| !raised.is_empty())
    {
        raised.hand_over();
        if let Err(error) =
            raised.iter().try_for_each(|effect| rules.unless(own_rules).check(effect))
        {
            warn!("character {entity} refuses an effect: {error}");
        }
    }
}
