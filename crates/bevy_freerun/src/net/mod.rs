//! Hosting and joining, over `freerun-net`.
//!
//! A server steps on the plugin's ticks. A client has a clock of its own, which the server steers,
//! so it steps once a frame by as many ticks as are due. Either way the entities get the
//! components and events that they would have offline.

mod bodies;
mod client;
mod hosting;
mod joining;
mod loading;
mod orders;
mod own_rules;
mod server;

use bevy::app::RunFixedMainLoopSystems;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use freerun::Game;
use freerun_net::PlayerId;

pub use freerun_net::{ClientTransport, ServerTransport};

pub use client::{NetClient, NetClientEvent};
pub use server::{NetServer, NetServerEvent};

use crate::sets::Prepare;
use crate::{
    CharacterAppearance, CharacterCues, CharacterState, FreerunSystems, clock, level, start,
    step_characters,
};

/// The character of a player on another machine. The plugin spawns and despawns it.
///
/// It has an appearance, cues, a `Transform` and events. On a server it also has a state, and
/// takes effects.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RemotePlayer {
    /// Who it is.
    pub id: PlayerId,
}

/// What one of the app's own characters loses while it is despawned.
type Life<G> = (CharacterState<G>, CharacterAppearance<G>, CharacterCues);

/// A change that a game makes to a default config.
type Configure<Config> = Box<dyn FnOnce(Config) -> Config + Send + Sync>;

pub(crate) fn build<G: Game>(app: &mut App, schedule: InternedScheduleLabel) {
    let end = (
        hosting::stop_hosting::<G>,
        joining::leave::<G>,
        joining::prepare_to_join::<G>,
        hosting::rebuild_level::<G>,
        bodies::take_side::<G>,
    );
    let begin = (
        (hosting::start_hosting::<G>, hosting::change_level::<G>).chain(),
        joining::start_joining::<G>,
        joining::report_level::<G>,
    );
    let host = (
        orders::instruct_server::<G>,
        bodies::send_poses::<G>,
        hosting::step_server::<G>,
        hosting::start_round::<G>,
        hosting::mirror_players::<G>,
    );
    let tick = (
        end.chain().in_set(Prepare::History).before(level::keep_history::<G>),
        begin.in_set(Prepare::Characters).after(start::start_characters::<G>),
        (host.chain(), joining::queue_input::<G>)
            .in_set(FreerunSystems::Step)
            .before(step_characters::<G>),
    );
    let frame = (
        joining::update_client::<G>,
        joining::show_players::<G>,
        bodies::show_poses::<G>,
        joining::report::<G>,
    )
        .chain()
        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
        .after(clock::read_overstep)
        .before(FreerunSystems::Present);
    app.add_message::<NetClientEvent<G>>()
        .add_message::<NetServerEvent>()
        .add_systems(schedule, tick)
        .add_systems(
            RunFixedMainLoop,
            (frame, hosting::listen::<G>.in_set(FreerunSystems::Devices)),
        );
}
