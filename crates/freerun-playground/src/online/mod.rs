//! Hosting and joining, over a link that can be made worse.

mod bots;
mod host;
mod panel;
mod request;
mod rounds;

use std::net::ToSocketAddrs;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::Rules;
use freerun_net::udp::{Access, ClientSocket, Token};
use freerun_net::{ClientConfig, ClientEvent, Conditions};

pub use self::host::Host;
pub use self::panel::{OnlineMenu, figures};
pub use self::request::Request;
pub use self::rounds::Spectating;
use crate::figure::Ghost;
use crate::play::{self, Activity, Preferences};
use crate::setup::Outcome;
use crate::ui::Notices;
use crate::venue::{Furnish, Venue};
use crate::workbench::Workbench;

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7777";

/// Longer than usual, since the first frames can stall for many seconds while shaders compile.
const TIMEOUT: Duration = Duration::from_secs(40);

pub fn plugin(app: &mut App) {
    for activity in [Activity::Hosting, Activity::Joined] {
        app.add_systems(OnEnter(activity), spawn_player.run_if(not(resource_exists::<Spectating>)))
            .add_systems(OnExit(activity), leave);
    }
    let connected = (
        rounds::load_level.before(Furnish),
        rounds::follow_players.run_if(resource_exists::<Spectating>),
        worsen_link,
        show_ghost,
        notice_the_end,
        pick.run_if(resource_changed::<Preferences>),
    );
    app.init_resource::<Lag>().add_systems(
        Update,
        (connected.run_if(resource_exists::<NetClient>), share_tuning, rounds::order_level),
    );
}

/// What is added to this player's link. Times are milliseconds, and loss is a percentage.
#[derive(Resource, Clone, Copy, PartialEq)]
struct Lag {
    round_trip: u64,
    jitter: u64,
    loss: u8,
    /// Whether to show where the server last had this player.
    ghost: bool,
}

impl Default for Lag {
    fn default() -> Self {
        Self { round_trip: 0, jitter: 0, loss: 0, ghost: true }
    }
}

#[derive(Component)]
struct ServersView;

/// Starts a server with the workbench's tuning, and joins it.
pub fn host(world: &mut World, address: &str, insecure: bool, bots: usize) -> Outcome<()> {
    let unknown =
        || format!("`{address}` is not an address with a port, such as {DEFAULT_ADDRESS}");
    let address =
        address.to_socket_addrs().ok().and_then(|mut found| found.next()).ok_or_else(unknown)?;
    if !(insecure || address.ip().is_loopback()) {
        let choices =
            "allow that in the menu or with --insecure, or run `freerun serve` with a key";
        return Err(format!("other machines could reach {address} with no key: {choices}").into());
    }
    let access = if insecure { Access::Insecure } else { Access::Loopback };
    let rules =
        Rules::new(world.resource::<Workbench>().in_force().into_owned(), crate::TICK_RATE)?;
    let mut host = Host::start(address, access, world.resource(), &rules)?;
    host.set_bots(bots);
    join(world, &host.own_address().to_string(), Activity::Hosting)?;
    world.insert_resource(host);
    Ok(())
}

/// `server` is an address, or a file with a connect token.
pub fn join(world: &mut World, server: &str, activity: Activity) -> Outcome<()> {
    let socket = if Path::new(server).is_file() {
        let read = || -> Outcome<Token> { Ok(std::fs::read_to_string(server)?.parse()?) };
        ClientSocket::connect_with(&read().map_err(|cause| format!("{server}: {cause}"))?)?
    } else {
        ClientSocket::connect(server)?
    };
    let loadout = play::loadout(world.resource::<Preferences>().pick);
    let spectates = world.contains_resource::<Spectating>();
    let client = <NetClient>::over(socket).with_config(move |_| {
        ClientConfig::any_level()
            .with_spectator(spectates)
            .with_ghost(true)
            .with_loadout(loadout)
            .with_timeout(TIMEOUT)
    });
    world.insert_resource(client);
    world.resource_mut::<NextState<Activity>>().set(activity);
    Ok(())
}

/// Until the server answers, the player stands at the spawn point.
fn spawn_player(
    mut commands: Commands,
    activity: Res<State<Activity>>,
    venue: Res<Venue>,
    rules: Res<MovementRules>,
) {
    let spawn = venue.level.spawn();
    let mut waiting = spawn.state(&rules).appearance(&rules);
    (waiting.grounded, waiting.mode) = (true, "walk".into());
    commands.spawn((play::player(**activity, spawn), CharacterAppearance::new(waiting)));
}

fn leave(mut commands: Commands, ghosts: Query<Entity, With<ServersView>>) {
    commands.remove_resource::<NetClient>();
    commands.remove_resource::<Host>();
    ghosts.iter().for_each(|ghost| commands.entity(ghost).despawn());
}

fn notice_the_end(
    mut news: MessageReader<NetClientEvent>,
    mut next: ResMut<NextState<Activity>>,
    mut notices: ResMut<Notices>,
) {
    for event in news.read() {
        if let ClientEvent::Disconnected(reason) = &event.0 {
            notices.warn(format!("Disconnected: {}", freerun_files::plain(&reason.to_string())));
            next.set(Activity::Alone);
        }
    }
}

fn worsen_link(lag: Res<Lag>, mut net: ResMut<NetClient>) {
    if (lag.is_changed() || net.is_added())
        && let Some(socket) = net.transport_mut::<ClientSocket>()
    {
        socket.set_conditions(
            Conditions::default()
                .with_round_trip(Duration::from_millis(lag.round_trip))
                .with_jitter(Duration::from_millis(lag.jitter))
                .with_loss(f32::from(lag.loss) / 100.0),
        );
    }
}

fn show_ghost(
    mut commands: Commands,
    (net, lag, world): (Res<NetClient>, Res<Lag>, Res<CollisionWorld>),
    mut ghosts: Query<(Entity, &mut CharacterAppearance), With<ServersView>>,
) {
    let seen = net.client().filter(|_| lag.ghost).and_then(|client| client.ghost(&**world));
    match (seen.map(CharacterAppearance::new), ghosts.single_mut()) {
        (Some(seen), Ok((_, mut shown))) => *shown = seen,
        (Some(seen), Err(_)) => _ = commands.spawn((ServersView, Ghost, seen)),
        (None, Ok((ghost, _))) => commands.entity(ghost).despawn(),
        (None, Err(_)) => {}
    }
}

fn pick(
    preferences: Res<Preferences>,
    state: Single<&CharacterState, With<Player>>,
    mut net: ResMut<NetClient>,
    mut notices: ResMut<Notices>,
) {
    if state.loadout() != play::loadout(preferences.pick) {
        Request::Pick(preferences.pick).send(&mut net, &mut notices);
    }
}

/// A drag changes the tuning on every frame, so the server gets it when the button comes up.
fn share_tuning(bench: Res<Workbench>, mut host: If<ResMut<Host>>) {
    if bench.is_settled() {
        host.set_tuning(&bench.in_force());
    }
}
