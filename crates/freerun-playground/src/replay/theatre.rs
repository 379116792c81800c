//! Plays a recording, with a figure for each of its players.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_files::{Ending, Playback, Replay};

use super::recording;
use crate::play::{Activity, Hero};
use crate::race::clock;
use crate::ui::{Notices, Shortcut, on};

pub(super) fn plugin(app: &mut App) {
    let watching = in_state(Activity::Watching);
    app.add_systems(OnEnter(Activity::Watching), rewind)
        .add_systems(OnExit(Activity::Watching), |mut commands: Commands| {
            commands.remove_resource::<Theatre>()
        })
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

fn rewind(
    mut commands: Commands,
    reel: Res<Reel>,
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
    commands.insert_resource(MovementRules(replay.rules().clone()));
    commands.insert_resource(Theatre {
        playback: Playback::new(replay),
        played: 0,
        length: replay.ticks(),
    });
}

fn advance(
    mut theatre: ResMut<Theatre>,
    world: Res<CollisionWorld>,
    (mut clock, mut rules): (ResMut<FreerunClock>, ResMut<MovementRules>),
    mut notices: ResMut<Notices>,
) {
    let agreed = theatre.playback.difference().is_none();
    theatre.played += u64::from(theatre.playback.step(&**world));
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
    let actors: Vec<_> = actors.iter().sort_by_key::<&Actor, _>(|actor| actor.0).collect();
    let step =
        shortcuts.read().map(|used| if let Shortcut::StationBy(step) = used { *step } else { 0 });
    let present = actors.iter().position(|&(.., is_hero)| is_hero).unwrap_or(0) as isize;
    let chosen = (present + step.sum::<isize>()).checked_rem_euclid(actors.len() as isize);
    for (index, (entity, _, is_hero)) in (0..).zip(actors) {
        match (is_hero, chosen == Some(index)) {
            (true, false) => _ = commands.entity(entity).remove::<Hero>(),
            (false, true) => _ = commands.entity(entity).insert(Hero),
            _ => {}
        }
    }
}
