//! How a character comes to have a state.

use bevy::prelude::*;
use freerun::{BodyKey, Game, Rules, State};

use crate::level::SpawnPoints;
use crate::{
    Character, CharacterRules, CharacterState, FreerunClock, MovementRules, SteppedElsewhere,
};

impl Character {
    pub(crate) fn start<G: Game>(
        &self,
        (feet, facing): (freerun::DVec3, freerun::Vec3),
        rules: &Rules<G>,
    ) -> State<G> {
        let mut state =
            State::new(feet, rules).with_velocity(self.velocity).with_loadout(self.loadout);
        if !self.profile.is_empty() {
            match state.clone().with_profile(&self.profile, rules) {
                Ok(with_profile) => state = with_profile,
                Err(error) => error!("a character starts with no profile: {error}"),
            }
        }
        if facing != -freerun::Vec3::Z {
            state = state.with_facing(facing);
        }
        if let Some((member_of, collides_with)) = self.layers {
            state = state.with_layers(member_of, collides_with);
        }
        state
    }
}

type Unstarted<G> = (Without<CharacterState<G>>, Without<SteppedElsewhere>);

/// Gives each new character its state.
pub(crate) fn start_characters<G: Game>(
    mut commands: Commands,
    characters: Query<(Entity, &Character, Option<&CharacterRules<G>>), Unstarted<G>>,
    spawn_points: SpawnPoints,
    rules: Res<MovementRules<G>>,
    clock: Res<FreerunClock>,
    mut started: Local<u64>,
) {
    for (entity, character, own_rules) in
        characters.iter().sort_by_key::<Entity, _>(|entity| entity.index_u32())
    {
        let points = if character.at_spawn_point { spawn_points.all() } else { Vec::new() };
        let turn = (*started as usize).checked_rem(points.len());
        let place = turn.map_or_else(|| spawn_points.place_of(entity), |turn| points[turn]);
        let state = character
            .start(place, rules.unless(own_rules))
            .with_key(character.key.unwrap_or(BodyKey(*started)))
            .with_tick(clock.tick);
        *started += 1;
        if let Err(error) = state.validate() {
            error!("character {entity} cannot move: its {error}");
        }
        commands.entity(entity).insert(CharacterState(state));
    }
}
