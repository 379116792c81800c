//! The game that shows every Freerun move, alone or online. It uses only the other crates' public API.
//!
//! | Module | Job |
//! |---|---|
//! | `args`, `setup`, `window` | From the command line to an open window |
//! | `venue` | The level that is played, and its changes |
//! | `play`, `script`, `replay`, `online` | What moves the characters: one for each [`Activity`] |
//! | `look`, `figure`, `ui` | The world, the characters and the screen |
//! | `routes` | Routes, the bots that follow them, and what can be reached |
//! | `workbench`, `race`, `pictures` | Tuning, the timed run, and pictures of a scripted run |

mod args;
mod figure;
mod look;
mod online;
mod pictures;
mod play;
mod race;
mod replay;
mod routes;
mod script;
mod setup;
#[cfg(test)]
mod tests;
mod ui;
mod venue;
mod window;
mod workbench;

use bevy::prelude::*;
use bevy_freerun::prelude::*;

use crate::args::Args;
use crate::play::Activity;
use crate::setup::{Outcome, Setup};

/// Ticks a second, unless a scenario, a replay or a server has its own.
const TICK_RATE: u32 = 60;

fn main() -> AppExit {
    let args = Args::read(std::env::args_os()).unwrap_or_else(|error| error.exit());
    match build(&args) {
        Ok(mut app) => app.run(),
        Err(error) => {
            eprintln!("error: {error}");
            AppExit::error()
        }
    }
}

fn build(args: &Args) -> Outcome<App> {
    let mut setup = Setup::read(args)?;
    let shoot = setup.shoot(args)?;
    let mut app = App::new();
    window::open(&mut app, args, &setup.venue.folder())?;
    add_game(&mut app, args, setup)?;
    app.insert_resource(ui::Screen { hud: !args.no_hud, help: true, ..default() })
        .add_plugins((ui::plugin, look::plugin, figure::plugin))
        .add_plugins((workbench::plugin, race::gates::plugin, routes::drawing::plugin));
    if let Some(shoot) = shoot {
        app.insert_resource(shoot).add_plugins(pictures::plugin);
    }
    if args.low {
        app.add_systems(PostStartup, look::economise);
    }

    let world = app.world_mut();
    world.spawn(look::camera(args.view[0].perspective()));
    if let Some(path) = &args.figure {
        figure::cast(world, path, &args.animation);
    }
    Ok(app)
}

/// Adds all that needs no window.
fn add_game(app: &mut App, args: &Args, setup: Setup) -> Outcome<()> {
    app.insert_state(setup.activity())
        .add_plugins(FreerunPlugin::default().with_rules(setup.rules))
        .init_resource::<ui::Notices>()
        .add_message::<ui::Shortcut>()
        .insert_resource(race::Race::new(&setup.venue, args.data_folder()))
        .insert_resource(venue::Atlas::with(&setup.venue.stage))
        .insert_resource(setup.bench)
        .add_plugins((venue::plugin, play::plugin, script::plugin, replay::plugin, race::plugin))
        .add_plugins((online::plugin, routes::plugin));
    let world = app.world_mut();
    setup.venue.install(world);
    if let Some(script) = setup.script {
        world.insert_resource(script);
    }
    if let Some(replay) = setup.replay {
        world.insert_resource(replay::Reel(replay));
    }
    if let Some(path) = &args.record {
        world.insert_resource(replay::RecordTo(path.clone()));
    }
    if args.spectate {
        world.insert_resource(online::Spectating);
    }
    if let Some(address) = &args.host {
        online::host(world, address, args.insecure, args.bots)?;
    } else if let Some(server) = &args.join {
        online::join(world, server, Activity::Joined)?;
    }
    Ok(())
}
