//! The systems of a client.

use std::collections::BTreeMap;

use bevy::prelude::*;
use freerun::Game;
use freerun_net::{Client, ClientConfig, ClientEvent};

use super::Life;
use crate::events::Reporter;
use crate::input::Predicted;
use crate::{
    Character, CharacterAppearance, CharacterEffects, CharacterInput, CharacterState,
    CollisionWorld, Controls, FreerunClock, MovementRules, NetClient, NetClientEvent, Player,
    RemotePlayer, SteppedElsewhere,
};

/// How many of the plugin's ticks may wait for one of the client's. Each adds a tick of delay.
const MOST_QUEUED: usize = 4;

/// On each entity that stands for another player on a client.
#[derive(Component)]
pub(super) struct Relayed;

/// When the connection has ended or been replaced, the others go and the player carries on offline.
pub(super) fn leave<G: Game>(
    mut commands: Commands,
    net: Option<Res<NetClient<G>>>,
    own: Query<(Entity, Option<&CharacterState<G>>), With<Predicted>>,
    others: Query<Entity, With<Relayed>>,
    mut clock: ResMut<FreerunClock>,
) {
    if net.is_some_and(|net| net.prepared && !net.has_ended()) {
        return;
    }
    for (entity, state) in &own {
        commands.entity(entity).remove::<(Predicted, SteppedElsewhere)>();
        clock.tick = state.map_or(clock.tick, |state| state.tick());
    }
    for entity in &others {
        commands.entity(entity).despawn();
    }
}

/// The server may be at any tick, so until it answers the level is built as if at the first.
pub(super) fn prepare_to_join<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetClient<G>>>,
    players: Query<Entity, With<Player>>,
    unclaimed: Query<(), (With<Character>, Without<Predicted>)>,
    mut world: ResMut<CollisionWorld>,
    mut clock: ResMut<FreerunClock>,
) {
    if net.has_ended() {
        return;
    }
    if !std::mem::replace(&mut net.prepared, true) {
        world.restart();
    }
    net.loading.rebuild(&mut world);
    if net.client().is_none_or(|client| client.id().is_none()) {
        clock.tick = 0;
    }
    let known = net.character.filter(|&entity| commands.get_spawned_entity(entity).is_ok());
    net.character = known.or_else(|| players.iter().next());
    if let Some(character) = net.character.filter(|&entity| unclaimed.contains(entity)) {
        commands.entity(character).insert((Predicted, SteppedElsewhere));
    }
}

pub(super) fn start_joining<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetClient<G>>>,
    characters: Query<&Character, With<Predicted>>,
    world: Res<CollisionWorld>,
) {
    if net.client.is_some() || world.is_loading() {
        return;
    }
    let loadout = characters.iter().next().map(|character| character.loadout);
    let mut config = ClientConfig::new(world.identity()).with_loadout(loadout.unwrap_or_default());
    if let Some(configure) = net.configure.take() {
        config = configure(config);
    }
    match Client::new(config) {
        Ok(client) => net.client = Some(client),
        Err(error) => {
            error!("cannot join: {error}");
            commands.remove_resource::<NetClient<G>>();
        }
    }
}

pub(super) fn report_level<G: Game>(mut net: If<ResMut<NetClient<G>>>, world: Res<CollisionWorld>) {
    if net.loading.finish(&world)
        && let Some(client) = net.client_mut()
    {
        client.level_loaded(world.identity());
    }
}

/// Keeps each input that the game writes on the plugin's ticks until one of the client's uses it.
pub(super) fn queue_input<G: Game>(
    mut net: If<ResMut<NetClient<G>>>,
    own: Single<(&CharacterInput<G>, &CharacterEffects), With<Predicted>>,
) {
    let (input, effects) = *own;
    if !effects.is_empty() {
        warn_once!(
            "effects raised on a client are dropped: raise them on the server, or in a move"
        );
    }
    // A newer stick or look needs no tick of its own.
    let presses = |input: &freerun::Input<G>| (input.raw.buttons, input.game);
    let replaces = net.inputs.back().is_some_and(|last| presses(last) == presses(input));
    if replaces || net.inputs.len() == MOST_QUEUED {
        net.inputs.pop_back();
    }
    net.inputs.push_back(input.0);
}

pub(super) fn update_client<G: Game>(
    mut net: If<ResMut<NetClient<G>>>,
    mut own: Query<(&mut CharacterInput<G>, Option<&mut Controls>), With<Predicted>>,
    mut world: ResMut<CollisionWorld>,
    time: Res<Time<Real>>,
    mut clock: ResMut<FreerunClock>,
    mut rules: ResMut<MovementRules<G>>,
) {
    let NetClient { transport, client: Some(client), inputs, .. } = &mut **net else { return };
    let mut own = own.iter_mut().next();
    transport.receive(client);
    let mut next_input = || {
        let (written, controls) = own.as_mut()?;
        let input = inputs.pop_front().unwrap_or(written.0);
        let Some(controls) = controls else { return Some(input) };
        let input = controls.sample(input);
        written.raw = input.raw;
        Some(input)
    };
    if client.state().is_some() {
        client.update_with_in(time.delta(), &mut world, |state, _, _| {
            next_input().unwrap_or_else(|| state.last_input().neutral())
        });
    } else {
        // The server needs the look and the held buttons, to start the next life from them.
        client.update_in(time.delta(), next_input().unwrap_or_default(), &mut world);
    }
    transport.send(client);
    if let (Some(theirs), None) = (client.rules(), client.disconnected()) {
        if !std::ptr::eq(theirs.tuning(), rules.tuning()) {
            rules.0 = theirs.clone();
        }
        (clock.tick, clock.overstep) = (client.time() as u64 + 1, client.time().fract() as f32);
    }
}

/// The client has interpolated already, so each appearance is shown as it is.
pub(super) fn show_players<G: Game>(
    mut commands: Commands,
    mut net: If<ResMut<NetClient<G>>>,
    mut appearances: Query<&mut CharacterAppearance<G>>,
    mut states: Query<&mut CharacterState<G>>,
    world: Res<CollisionWorld>,
) {
    let NetClient { client: Some(client), character, others, is_alive, .. } = &mut **net else {
        return;
    };
    if client.disconnected().is_some() {
        return others.clear();
    }
    let was_alive = std::mem::replace(is_alive, client.state().is_some());
    if let Some(entity) = character.filter(|_| was_alive && !*is_alive) {
        commands.entity(entity).try_remove::<Life<G>>();
    }
    if let (Some(entity), Some(state), Some(seen)) =
        (*character, client.state(), client.appearance())
    {
        let (state, seen) = (CharacterState(state.clone()), CharacterAppearance::new(seen));
        match (states.get_mut(entity), appearances.get_mut(entity)) {
            (Ok(mut predicted), Ok(mut shown)) => (*predicted, *shown) = (state, seen),
            _ => _ = commands.entity(entity).try_insert((state, seen)),
        }
    }
    let mut in_view = BTreeMap::new();
    for (id, seen) in client.others(&**world) {
        let seen = CharacterAppearance::new(seen);
        let entity = match others.remove(&id).map(|entity| (entity, appearances.get_mut(entity))) {
            Some((entity, Ok(mut shown))) => {
                *shown = seen;
                entity
            }
            _ => commands.spawn((RemotePlayer { id }, Relayed, seen)).id(),
        };
        in_view.insert(id, entity);
    }
    for entity in std::mem::replace(others, in_view).into_values() {
        commands.entity(entity).try_despawn();
    }
}

pub(super) fn report<G: Game>(
    mut net: If<ResMut<NetClient<G>>>,
    mut reporter: Reporter<G>,
    mut messages: MessageWriter<NetClientEvent<G>>,
    clock: Res<FreerunClock>,
) {
    for news in net.client_mut().map(Client::events).into_iter().flatten() {
        let about = match &news {
            ClientEvent::Own(event) => net.character.zip(Some(event)),
            ClientEvent::Other(id, event) => net.entity(*id).zip(Some(event)),
            ClientEvent::Disconnected(reason) => {
                info!("disconnected: {:?}", reason.to_string());
                None
            }
            _ => None,
        };
        if let Some((entity, event)) = about {
            reporter.report(entity, clock.tick, event.clone());
        }
        messages.write(NetClientEvent(news));
    }
}
