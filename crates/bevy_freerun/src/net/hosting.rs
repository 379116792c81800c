//! The systems of a host.

use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use freerun::{DVec3, Game};
use freerun_net::{PlayerId, Server, ServerConfig, ServerEvent};

use super::own_rules::Served;
use super::server::Running;
use super::{Life, NetServer, NetServerEvent, RemotePlayer};
use crate::level::SpawnPoints;
use crate::{
    Character, CharacterInput, CharacterRules, CharacterScratch, CharacterState, CollisionWorld,
    Controls, FreerunClock, MovementRules, Player, SteppedElsewhere,
};

/// On each character that the server steps.
#[derive(Component)]
#[require(SteppedElsewhere)]
pub(super) struct Hosted(pub PlayerId);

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
    let mut config = config_for(&world, &spawn_points).with_predicted_contact(true);
    if let Some(configure) = net.configure.take() {
        config = configure(config);
    }
    match Server::new(rules.0.clone(), config.with_first_tick(clock.tick)) {
        Ok(server) => {
            net.running = Some(Running {
                server,
                served: Served::new(rules.0.clone()),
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

fn config_for(world: &CollisionWorld, spawn_points: &SpawnPoints) -> ServerConfig {
    let mut spawns = spawn_points.all();
    if spawns.is_empty() {
        spawns.push((DVec3::ZERO, -freerun::Vec3::Z));
    }
    let add_spawn = |config: ServerConfig, (position, facing)| config.with_spawn(position, facing);
    spawns.into_iter().fold(ServerConfig::new(world.identity()), add_spawn)
}

pub(super) fn rebuild_level<G: Game>(
    mut net: If<ResMut<NetServer<G>>>,
    mut world: ResMut<CollisionWorld>,
) {
    net.loading.rebuild(&mut world);
}

/// Hands a new level to the server, once it has loaded here.
pub(super) fn change_level<G: Game>(
    mut net: If<ResMut<NetServer<G>>>,
    spawn_points: SpawnPoints,
    world: Res<CollisionWorld>,
) {
    let NetServer { running: Some(Running { server, .. }), loading, next_level, .. } = &mut **net
    else {
        return;
    };
    if loading.finish(&world)
        && let Some(configure) = next_level.take()
        && let Err(error) = server.change_level(configure(config_for(&world, &spawn_points)))
    {
        error!("cannot change the level: {error}");
    }
}

/// The server spawns its clients for a new level. The app's own characters are spawned here.
pub(super) fn start_round<G: Game>(
    mut net: If<ResMut<NetServer<G>>>,
    mut news: MessageReader<NetServerEvent>,
    waiting: Query<
        (Entity, &Hosted, &Character, Has<Player>, Option<&CharacterRules<G>>),
        Without<CharacterState<G>>,
    >,
    spawn_points: SpawnPoints,
    rules: Res<MovementRules<G>>,
) {
    let is_ready =
        news.read().filter(|event| matches!(event.0, ServerEvent::LevelReady)).count() > 0;
    let Some(server) = net.server_mut().filter(|_| is_ready) else { return };
    // From the last, since clients take them from the first.
    let mut points = spawn_points.all().into_iter().rev().cycle();
    for (entity, &Hosted(id), character, is_player, own_rules) in &waiting {
        let point = if is_player || character.at_spawn_point { points.next() } else { None };
        let place = point.unwrap_or_else(|| spawn_points.place_of(entity));
        if let Err(error) = server.spawn(id, character.start(place, rules.unless(own_rules))) {
            error!("character {entity} cannot start in the new level: {error}");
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

/// Empties the transport on frames between ticks too, so that packets do not pile up in it.
pub(super) fn listen<G: Game>(mut net: If<ResMut<NetServer<G>>>) {
    if let NetServer { transport, running: Some(Running { server, .. }), .. } = &mut **net {
        transport.receive(server);
    }
}

pub(super) fn step_server<G: Game>(
    mut net: If<ResMut<NetServer<G>>>,
    mut world: ResMut<CollisionWorld>,
    mut clock: ResMut<FreerunClock>,
    mut messages: MessageWriter<NetServerEvent>,
) {
    let NetServer { transport, running: Some(Running { server, .. }), .. } = &mut **net else {
        return;
    };
    clock.tick = server.tick();
    transport.receive(server);
    server.step_in(&mut world);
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
    mut controls: Query<&mut Controls>,
    remote: Query<(), With<RemotePlayer>>,
    ticks: SystemChangeTick,
) {
    let Some(Running { server, entities, copied, .. }) = &mut net.running else { return };
    *copied = ticks.this_run();
    entities.retain(|&id, &mut entity| {
        if server.player(id).is_some() {
            return true;
        }
        // One of the app's own keeps its entity for its next life, unless the server has let it go.
        let is_seated = !remote.contains(entity) && server.despawn(id).is_ok();
        if !is_seated {
            release(commands.entity(entity), remote.contains(entity));
        } else if characters.contains(entity) {
            commands.entity(entity).remove::<Life<G>>();
        }
        is_seated
    });
    for player in server.players() {
        let id = player.id();
        let newcomer = (RemotePlayer { id }, Hosted(id), Transform::default());
        let entity = *entities.entry(id).or_insert_with(|| commands.spawn(newcomer).id());
        if let Ok((mut state, mut input, mut scratch)) = characters.get_mut(entity) {
            state.0.clone_from(player.state());
            input.0 = *player.input();
            scratch.keep(player.events(), player.contacts());
            continue;
        }
        let mut scratch = CharacterScratch::default();
        scratch.keep(player.events(), player.contacts());
        commands.entity(entity).insert((CharacterState(player.state().clone()), scratch));
        if let Ok(mut controls) = controls.get_mut(entity) {
            (controls.yaw, controls.pitch) = (player.input().yaw(), player.input().pitch());
        }
    }
}
