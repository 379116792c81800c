//! Writes the player's ticks to a replay file as they happen.

use std::fs::File;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::{Recorder, Replay};

use super::{Reel, Step};
use crate::play::{Activity, Hero};
use crate::ui::{Notices, Shortcut, on};
use crate::venue::Venue;
use crate::workbench::unused;

pub(super) fn plugin(app: &mut App) {
    let exiting = |exits: Res<Messages<AppExit>>| !exits.is_empty();
    app.add_systems(Update, toggle.run_if(on(Shortcut::Record)))
        .add_systems(OnExit(Activity::Alone), stop)
        .add_systems(Last, stop.run_if(exiting).after(bevy::window::ExitSystems))
        .add_systems(
            FixedUpdate,
            (
                begin.after(FreerunSystems::Prepare).before(FreerunSystems::Input),
                record.in_set(FreerunSystems::Report),
            ),
        );
}

/// Asks for a recording from the next tick on.
#[derive(Resource)]
pub struct RecordTo(pub PathBuf);

#[derive(Resource)]
pub struct Recording {
    pub recorder: Recorder<File>,
    path: PathBuf,
}

fn toggle(world: &mut World) {
    if world.contains_resource::<Recording>() {
        stop(world);
    } else if **world.resource::<State<Activity>>() == Activity::Alone {
        world.insert_resource(RecordTo(unused("run.replay")));
    } else {
        world.resource_mut::<Notices>().tell(
            "Only play offline is recorded here. A server records with `freerun serve --record`",
        );
    }
}

fn begin(
    mut commands: Commands,
    request: If<Res<RecordTo>>,
    state: Single<&CharacterState, With<Hero>>,
    (venue, rules, world): (Res<Venue>, Res<MovementRules>, Res<CollisionWorld>),
    mut notices: ResMut<Notices>,
) {
    let path = request.0.0.clone();
    commands.remove_resource::<RecordTo>();
    match Recorder::create(&path, &venue.stage, venue.level.hash(), &rules) {
        Ok(mut recorder) => {
            super::join_hero(&mut recorder, &state, &world);
            commands.insert_resource(Recording { recorder, path });
        }
        Err(error) => notices.warn(error),
    }
}

fn record(
    mut commands: Commands,
    mut recording: If<ResMut<Recording>>,
    hero: Single<
        (&CharacterInput, &CharacterEffects, &CharacterState, &CharacterScratch),
        With<Hero>,
    >,
    rules: Res<MovementRules>,
    mut notices: ResMut<Notices>,
) {
    let (input, effects, after, scratch) = *hero;
    recording.recorder.retune(&rules);
    let step = Step { input, effects, events: scratch.events(), after };
    if let Err(error) = step.record(&mut recording.recorder) {
        notices.warn(error);
        commands.remove_resource::<Recording>();
    }
}

pub(super) fn stop(world: &mut World) {
    let Some(Recording { recorder, path }) = world.remove_resource() else { return };
    match recorder.finish().and_then(|_| Replay::load(&path)) {
        Ok(replay) => {
            world.insert_resource(Reel(replay));
            world.resource_mut::<Notices>().tell(format!("Saved {}. P plays it", path.display()));
        }
        Err(error) => world.resource_mut::<Notices>().warn(error),
    }
}
