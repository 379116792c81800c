//! The timed run of the course, against the ghost of the best so far.

pub mod gates;
mod lap;
mod records;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::Rules;
use freerun_files::{Playback, Replay};

use self::lap::{Lap, Progress};
use self::records::Records;
use crate::figure::Ghost;
use crate::play::Activity;
use crate::replay::{HERO, Step};
use crate::ui::Notices;
use crate::venue::{Furnish, Venue};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (give_up, begin_anew).in_set(Furnish).run_if(not(resource_added::<Venue>)),
    )
    .add_systems(OnExit(Activity::Alone), give_up)
    .add_systems(
        FixedUpdate,
        (give_up.run_if(resource_changed::<MovementRules>), move_ghost, time_player)
            .chain()
            .in_set(FreerunSystems::Report)
            .run_if(in_state(Activity::Alone)),
    );
}

#[derive(Resource)]
pub struct Race {
    lap: Lap,
    records: Records,
    /// The demo pilot's run, which shows the way until there is a best.
    pilot: Option<Replay>,
    gates: usize,
}

/// A ghost, and the run that it repeats.
#[derive(Component)]
struct Rival(Playback);

impl Race {
    /// `folder` is where best runs are kept.
    pub fn new(venue: &Venue, folder: Option<PathBuf>) -> Self {
        let gates = venue.level.checkpoints().len();
        let rules = venue
            .pilot()
            .and_then(|pilot| Rules::new(pilot.preset().tuning(), crate::TICK_RATE).ok());
        let run = rules.and_then(|rules| lap::pilots_run(venue, &rules).ok()?);
        Self {
            lap: Lap::default(),
            records: Records::open(folder, venue.level.hash()),
            pilot: run.and_then(|bytes| Replay::from_bytes("the pilot's run", &bytes).ok()),
            gates,
        }
    }

    /// The time on the clock, while it runs.
    pub fn ticks(&self) -> Option<u64> {
        self.lap.running().map(|run| run.ticks.into())
    }

    pub fn progress(&self, rules: &Rules) -> Option<String> {
        let gate = format!("Gate {} of {}", self.lap.running()?.next, self.gates - 1);
        Some(match self.rival(rules) {
            Some((name, run)) => format!("{gate}  ·  {name} {}", clock(run.ticks(), rules)),
            None => gate,
        })
    }

    fn rival(&self, rules: &Rules) -> Option<(&str, &Replay)> {
        let pilot = self.pilot.as_ref().filter(|run| run.rules().tuning() == rules.tuning());
        self.records.best(rules).map(|run| ("best", run)).or(pilot.map(|run| ("pilot", run)))
    }

    fn finish(
        &mut self,
        bytes: &[u8],
        rules: &Rules,
        notices: &mut Notices,
    ) -> freerun_files::Result<()> {
        let run = Replay::from_bytes("the run", bytes)?;
        let verdict = match self.records.best(rules).map(Replay::ticks) {
            Some(best) if best <= run.ticks() => {
                format!("{} behind your best", clock(run.ticks() - best, rules))
            }
            _ => "your best yet".into(),
        };
        notices.tell(format!("Finished in {}, {verdict}", clock(run.ticks(), rules)));
        self.records.offer(run, bytes)
    }
}

/// A number of ticks as minutes, seconds and hundredths.
pub fn clock(ticks: u64, rules: &Rules) -> String {
    let hundredths = ticks * 100 / u64::from(rules.tick_rate());
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// The files that the venue's best runs are read from.
pub fn files(venue: &Venue, folder: Option<PathBuf>) -> Vec<PathBuf> {
    Records::empty(folder, venue.level.hash()).files().collect()
}

fn begin_anew(mut race: ResMut<Race>, venue: Res<Venue>) {
    *race = Race::new(&venue, race.records.folder.clone());
}

fn give_up(mut commands: Commands, mut race: ResMut<Race>, ghosts: Query<Entity, With<Rival>>) {
    race.lap = Lap::default();
    ghosts.iter().for_each(|ghost| commands.entity(ghost).despawn());
}

fn time_player(
    mut commands: Commands,
    player: Single<
        (&CharacterState, &CharacterInput, &CharacterEffects, &CharacterScratch),
        With<Player>,
    >,
    (venue, rules, world): (Res<Venue>, Res<MovementRules>, Res<CollisionWorld>),
    (mut race, mut notices): (ResMut<Race>, ResMut<Notices>),
) {
    let (after, input, effects, scratch) = *player;
    let step = Step { input, effects, events: scratch.events(), after };
    let outcome = race.lap.advance(&step, (&venue, &world), &rules).and_then(|progress| {
        match progress {
            Some(Progress::Started) => {
                if let Some((_, run)) = race.rival(&rules) {
                    let start = CharacterAppearance::new(after.appearance(&rules));
                    commands.spawn((Rival(Playback::from_poses(run)), Ghost, start));
                }
            }
            Some(Progress::GivenUp) => commands.run_system_cached(give_up),
            Some(Progress::Finished(bytes)) => {
                commands.run_system_cached(give_up);
                race.finish(&bytes, &rules, &mut notices)?;
            }
            None => {}
        }
        Ok(())
    });
    if let Err(error) = outcome {
        notices.warn(error);
    }
}

/// A ghost that has finished waits at the line.
fn move_ghost(
    mut ghosts: Query<(&mut Rival, &mut CharacterAppearance)>,
    world: Res<CollisionWorld>,
) {
    for (mut rival, mut shown) in &mut ghosts {
        let running = rival.0.step(&**world);
        let mut appearance =
            rival.0.frame(HERO).map_or_else(|| (**shown).clone(), |frame| frame.appearance.clone());
        if !running {
            appearance.velocity = default();
        }
        shown.push(appearance);
    }
}
