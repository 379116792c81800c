//! Plays a recording, with a figure for each of its players.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::{Ending, Playback, Replay};

use super::recording;
use crate::play::{Activity, Hero};
use crate::race::clock;
use crate::ui::{Notices, Shortcut, on};
use crate::venue::{Furnish, Venue};

pub(super) fn plugin(app: &mut App) {
    let watching = in_state(Activity::Watching);
    app.add_systems(OnEnter(Activity::Watching), rewind)
        .add_systems(OnExit(Activity::Watching), |mut commands: Commands| {
            commands.remove_resource::<Theatre>()
        })
        .add_systems(
            Update,
            (recording::stop.run_if(not(resource_added::<Venue>)), drop_other_levels_reel)
                .chain()
                .in_set(Furnish),
        )
        .add_systems(Update, (recording::stop, toggle).chain().run_if(on(Shortcut::Watch)))
        .add_systems(
            Update,
            (rewind.run_if(on(Shortcut::Restart)), choose_hero).chain().run_if(watching.clone()),
        )
        .add_systems(
            FixedUpdate,
            (advance, cast).chain().in_set(FreerunSystems::Step).run_if(watching),
        );
}

/// The recording to watch: the latest made, or the one named on the command line.
#[derive(Resource)]
pub struct Reel(pub Replay);

#[derive(Resource)]
pub struct Theatre {
    playback: Playback,
    played: u64,
    length: u64,
    is_over: bool,
}

impl Theatre {
    pub fn progress(&self) -> String {
        let [played, length] =
            [self.played, self.length].map(|ticks| clock(ticks, self.playback.rules()));
        format!("Replay {played} of {length}\nEnter rewinds, P leaves")
    }
}

/// The figure of the player with this number.
#[derive(Component)]
struct Actor(u64);

fn toggle(
    activity: Res<State<Activity>>,
    mut next: ResMut<NextState<Activity>>,
    reel: Option<Res<Reel>>,
    mut notices: ResMut<Notices>,
) {
    match **activity {
        Activity::Watching => next.set(Activity::Alone),
        Activity::Alone if reel.is_some() => next.set(Activity::Watching),
        Activity::Alone => notices.tell("Nothing is recorded yet. O starts and stops"),
        _ => {}
    }
}

/// A recording can only be watched on its own level.
fn drop_other_levels_reel(mut commands: Commands, reel: If<Res<Reel>>, venue: Res<Venue>) {
    if !venue.is_added() && reel.0.0.level_hash() != venue.level.hash() {
        commands.remove_resource::<Reel>();
    }
}

fn rewind(
    mut commands: Commands,
    (reel, venue): (Res<Reel>, Res<Venue>),
    actors: Query<Entity, With<Actor>>,
    mut notices: ResMut<Notices>,
) {
    let replay = &reel.0;
    if let Some(why) = replay.cannot_rerun() {
        notices.warn(format!("Playing from the recorded poses: {why}"));
    } else if replay.ending() != Ending::Complete {
        notices.warn("The recording was cut short, and plays up to where it ends");
    }
    actors.iter().for_each(|actor| commands.entity(actor).despawn());
    commands.insert_resource(venue.collision());
    commands.insert_resource(MovementRules(replay.rules().clone()));
    commands.insert_resource(Theatre {
        playback: Playback::new(replay),
        played: 0,
        length: replay.ticks(),
        is_over: false,
    });
}

fn advance(
    mut commands: Commands,
    mut theatre: ResMut<Theatre>,
    mut world: ResMut<CollisionWorld>,
    (mut clock, mut rules): (ResMut<FreerunClock>, ResMut<MovementRules>),
    mut notices: ResMut<Notices>,
) {
    let agreed = theatre.playback.difference().is_none();
    let stepped = theatre.playback.step_in(&mut world);
    theatre.played += u64::from(stepped);
    if !stepped && !std::mem::replace(&mut theatre.is_over, true) {
        commands.run_system_cached(next_level);
    }
    let playback = &theatre.playback;
    if let Some(difference) = playback.difference().filter(|_| agreed) {
        notices
            .warn(format!("The replay differs from its recording from tick {}", difference.tick));
    }
    if rules.tuning() != playback.rules().tuning() {
        rules.0 = playback.rules().clone();
    }
    // Platforms are drawn by the clock, which gains one as this tick ends.
    if let Some((_, frame)) = playback.frames().next() {
        clock.tick = frame.tick.saturating_sub(1);
    }
}

/// A server's recording goes on in each level that it changed to.
fn next_level(world: &mut World) {
    let load = |replay: Replay| {
        Ok((Venue { stage: replay.stage().clone(), level: replay.load_level()? }, replay))
    };
    match world.resource::<Reel>().0.next_level().and_then(|next| next.map(load).transpose()) {
        Ok(Some((venue, replay))) => {
            venue.install(world);
            world.insert_resource(Reel(replay));
            world.commands().run_system_cached(rewind);
        }
        Ok(None) => {}
        Err(error) => world.resource_mut::<Notices>().warn(error),
    }
}

fn cast(
    mut commands: Commands,
    theatre: Res<Theatre>,
    mut actors: Query<(Entity, &Actor, &mut CharacterAppearance)>,
) {
    for (entity, actor, mut shown) in &mut actors {
        match theatre.playback.frame(actor.0) {
            Some(frame) => shown.push(frame.appearance.clone()),
            None => commands.entity(entity).despawn(),
        }
    }
    for (id, frame) in theatre.playback.frames() {
        if actors.iter().all(|(_, actor, _)| actor.0 != id) {
            let shown = CharacterAppearance::new(frame.appearance.clone());
            commands.spawn((Actor(id), shown, DespawnOnExit(Activity::Watching)));
        }
    }
}

/// The station keys go from player to player.
fn choose_hero(
    mut commands: Commands,
    mut shortcuts: MessageReader<Shortcut>,
    actors: Query<(Entity, &Actor, Has<Hero>)>,
) {
    let actors = actors.iter().sort_by_key::<&Actor, _>(|actor| actor.0);
    let cast: Vec<_> = actors.map(|(entity, _, is_hero)| (entity, is_hero)).collect();
    crate::play::choose_hero(&mut commands, &mut shortcuts, &cast);
}
