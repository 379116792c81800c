//! Tells a host's server what the game has done to its characters.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use freerun::{Game, State};
use freerun_net::{Error, PlayerId};

use super::hosting::Hosted;
use super::server::Running;
use crate::{
    CharacterEffects, CharacterInput, CharacterRules, CharacterState, MovementRules, NetServer,
    RemotePlayer, SteppedElsewhere,
};

#[derive(QueryData)]
pub(super) struct Instructions<G: Game> {
    entity: Entity,
    hosted: Option<&'static Hosted>,
    state: Ref<'static, CharacterState<G>>,
    input: &'static CharacterInput<G>,
    effects: &'static CharacterEffects,
    is_remote: Has<RemotePlayer>,
}

type Ours = Or<(With<Hosted>, Without<SteppedElsewhere>)>;

pub(super) fn instruct_server<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetServer<G>>>,
    characters: Query<Instructions<G>, Ours>,
    hosted: Query<Option<&CharacterRules<G>>, Ours>,
    mut rules: ResMut<MovementRules<G>>,
) {
    let Some(running) = &mut net.running else { return };
    let Running { server, entities, .. } = running;
    entities.retain(|&id, &mut entity| {
        let lives = hosted.contains(entity);
        if !lives && !server.is_connected(id) {
            server.remove(id);
        }
        lives
    });
    for character in &characters {
        if let Err(error) = running.instruct(&character, &mut commands) {
            warn_once!("the server refused a change to character {}: {error}", character.entity);
        }
    }
    let Running { server, entities, served, .. } = running;
    let own = entities.iter().filter_map(|(&id, &entity)| Some((id, hosted.get(entity).ok()??)));
    if let Err(error) = served.retune(server, &rules, own) {
        error!("the server keeps its rules: {error}");
        rules.0 = served.shared.clone();
    }
    for (&id, entity) in &*entities {
        if let Err(error) = served.assign(server, id) {
            warn_once!("the server refused the rules of character {entity}: {error}");
        }
    }
}

impl<G: Game> Running<G> {
    fn instruct(
        &mut self,
        character: &InstructionsItem<G>,
        commands: &mut Commands,
    ) -> Result<(), Error> {
        let id = match character.hosted {
            Some(&Hosted(id)) if character.state.last_changed() == self.copied => id,
            Some(&Hosted(id)) => self.assign(id, &character.state).map(|()| id)?,
            None => {
                // From the top, since transports count their connections from the bottom.
                let id = PlayerId(u64::MAX - self.locals);
                self.server.add_local(id, character.state.0.clone())?;
                self.locals += 1;
                self.entities.insert(id, character.entity);
                commands.entity(character.entity).insert(Hosted(id));
                id
            }
        };
        if !character.is_remote {
            self.server.drive(id, character.input.0)?;
        }
        // One bad effect must not cost the others.
        let outcomes = character.effects.iter().map(|&effect| self.server.apply(id, effect));
        outcomes.fold(Ok(()), Result::and)
    }

    /// Hands on a state that the game has changed since it was last copied from the server.
    fn assign(&mut self, id: PlayerId, state: &State<G>) -> Result<(), Error> {
        let Some(player) = self.server.player(id).filter(|player| player.state() != state) else {
            return Ok(());
        };
        let mut edited = player.state().clone();
        edited.game.clone_from(&state.game);
        match self.server.game_state_mut(id).filter(|_| edited == *state) {
            Some(game) => *game = edited.game,
            None => self.server.spawn(id, state.clone())?,
        }
        Ok(())
    }
}
