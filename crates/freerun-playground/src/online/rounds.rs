//! Changes of level online, and watching the others.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_net::{ClientEvent, Viewpoint};

use super::Host;
use crate::play::{Activity, Hero, LastPlace};
use crate::ui::{Notices, Shortcut};
use crate::venue::{Atlas, Venue};

/// There if this playground joins only to watch.
#[derive(Resource)]
pub struct Spectating;

/// The host then loads the level as every client does, when its server asks.
pub(super) fn order_level(
    mut shortcuts: MessageReader<Shortcut>,
    (host, atlas): (If<Res<Host>>, Res<Atlas>),
    mut notices: ResMut<Notices>,
) {
    for &shortcut in shortcuts.read() {
        let Shortcut::Level(index) = shortcut else { continue };
        match atlas.load(index) {
            Ok(venue) => host.set_level(venue),
            Err(error) => notices.warn(error),
        }
    }
}

/// A level is found by its hash among those that this playground has. The server's name for it is
/// only shown.
pub(super) fn load_level(
    mut commands: Commands,
    mut news: MessageReader<NetClientEvent>,
    (mut net, atlas, venue): (ResMut<NetClient>, Res<Atlas>, Res<Venue>),
    (mut next, mut notices): (ResMut<NextState<Activity>>, ResMut<Notices>),
) {
    for event in news.read() {
        let ClientEvent::LoadLevel { name, level, .. } = &event.0 else { continue };
        let played = (venue.level.hash() == *level).then(|| venue.clone());
        if let Some(venue) = played.or_else(|| atlas.find(*level)) {
            commands.queue(|world: &mut World| venue.install(world));
            commands.insert_resource(LastPlace(0));
            net.level_spawned();
        } else {
            let name = freerun_files::plain(name);
            notices.warn(format!(
                "Disconnected: the server has another level ({name}). Start with its file and flags"
            ));
            next.set(Activity::Alone);
        }
    }
}

/// The station keys go from player to player.
pub(super) fn follow_players(
    mut commands: Commands,
    mut shortcuts: MessageReader<Shortcut>,
    players: Query<(Entity, &RemotePlayer, Has<Hero>)>,
    mut net: ResMut<NetClient>,
) {
    let players: Vec<_> =
        players.iter().sort_by_key::<&RemotePlayer, _>(|player| player.id).collect();
    let cast: Vec<_> = players.iter().map(|&(entity, _, is_hero)| (entity, is_hero)).collect();
    if let Some(chosen) = crate::play::choose_hero(&mut commands, &mut shortcuts, &cast)
        && let Some(client) = net.client_mut()
    {
        client.spectate(Viewpoint::Following(players[chosen].1.id));
    }
}
