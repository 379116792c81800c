//! The systems of a host.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use freerun::{DVec3, Game, State};
use freerun_net::{Error, PlayerId, Server, ServerConfig};

use super::server::Running;
use crate::level::SpawnPoints;
use crate::{
    CharacterEffects, CharacterInput, CharacterScratch, CharacterState, CollisionWorld,
    FreerunClock, MovementRules, NetServer, NetServerEvent, RemotePlayer, SteppedElsewhere,
};

/// On each character that the server steps.
#[derive(Component)]
#[require(SteppedElsewhere)]
pub(super) struct Hosted(PlayerId);

pub(super) fn start_hosting<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetServer<G>>>,
    spawn_points: SpawnPoints,
    world: Res<CollisionWorld>,
    clock: Res<FreerunClock>,
    rules: Res<MovementRules<G>>,
) {
    if net.running.is_some() || world.is_loading() {
        return;
    }
    let mut spawns = spawn_points.all();
    if spawns.is_empty() {
        spawns.push((DVec3::ZERO, -freerun::Vec3::Z));
    }
    let add_spawn = |config: ServerConfig, (position, facing)| config.with_spawn(position, facing);
    let mut config = spawns.into_iter().fold(ServerConfig::new(world.identity()), add_spawn);
    if let Some(configure) = net.configure.take() {
        config = configure(config);
    }
    match Server::new(rules.0.clone(), config.with_first_tick(clock.tick)) {
        Ok(server) => {
            net.running = Some(Running {
                server,
                rules: rules.0.clone(),
                entities: default(),
                locals: 0,
                copied: default(),
            });
        }
        Err(error) => {
            error!("cannot host: {error}");
            commands.remove_resource::<NetServer<G>>();
        }
    }
}

/// When the server has gone, so have its clients' characters, and the app's own carry on offline.
pub(super) fn stop_hosting<G: Game>(
    mut commands: Commands,
    net: Option<Res<NetServer<G>>>,
    characters: Query<(Entity, Has<RemotePlayer>), With<Hosted>>,
) {
    if net.is_some_and(|net| net.running.is_some()) {
        return;
    }
    for (entity, is_remote) in &characters {
        release(commands.entity(entity), is_remote);
    }
}

fn release(mut character: EntityCommands, is_remote: bool) {
    if is_remote {
        character.despawn();
    } else {
        character.remove::<(Hosted, SteppedElsewhere)>();
    }
}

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

/// Tells the server what the game has done since the last tick.
pub(super) fn instruct_server<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetServer<G>>>,
    characters: Query<Instructions<G>, Ours>,
    mut rules: ResMut<MovementRules<G>>,
) {
    let Some(running) = &mut net.running else { return };
    if rules.is_changed()
        && let Err(error) = running.retune(&rules)
    {
        error!("the server keeps its rules: {error}");
        rules.0 = running.rules.clone();
    }
    let Running { server, entities, .. } = running;
    entities.retain(|&id, &mut entity| {
        let lives = characters.contains(entity);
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
}

impl<G: Game> Running<G> {
    fn retune(&mut self, rules: &MovementRules<G>) -> Result<(), Error> {
        if rules.tick_rate() != self.rules.tick_rate() {
            return Err(freerun::Error::new("the tick rate", "cannot change while hosting").into());
        }
        if rules.tuning() != self.rules.tuning() {
            self.server.set_tuning(rules.tuning().clone())?;
            self.rules = rules.0.clone();
        }
        Ok(())
    }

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

pub(super) fn step_server<G: Game>(
    mut net: If<ResMut<NetServer<G>>>,
    world: Res<CollisionWorld>,
    mut clock: ResMut<FreerunClock>,
    mut messages: MessageWriter<NetServerEvent>,
) {
    let NetServer { transport, running: Some(Running { server, .. }), .. } = &mut **net else {
        return;
    };
    clock.tick = server.tick();
    transport.receive(server);
    server.step(&**world);
    transport.send(server);
    messages.write_batch(server.events().map(NetServerEvent));
}

type Outcome<'a, G> =
    (&'a mut CharacterState<G>, &'a mut CharacterInput<G>, &'a mut CharacterScratch<G>);

/// Copies each player's step to its entity, and spawns and despawns those of clients.
pub(super) fn mirror_players<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetServer<G>>>,
    mut characters: Query<Outcome<G>>,
    remote: Query<(), With<RemotePlayer>>,
    ticks: SystemChangeTick,
) {
    let Some(Running { server, entities, copied, .. }) = &mut net.running else { return };
    *copied = ticks.this_run();
    for (_, entity) in entities.extract_if(.., |&id, _| server.player(id).is_none()) {
        release(commands.entity(entity), remote.contains(entity));
    }
    for player in server.players() {
        let id = player.id();
        if let Some(Ok((mut state, mut input, mut scratch))) =
            entities.get(&id).map(|&entity| characters.get_mut(entity))
        {
            state.0.clone_from(player.state());
            input.0 = *player.input();
            scratch.keep(player.events(), player.contacts());
        } else {
            let mut scratch = CharacterScratch::default();
            scratch.keep(player.events(), player.contacts());
            let state = CharacterState(player.state().clone());
            entities.insert(
                id,
                commands
                    .spawn((RemotePlayer { id }, Hosted(id), state, scratch, Transform::default()))
                    .id(),
            );
        }
    }
}
