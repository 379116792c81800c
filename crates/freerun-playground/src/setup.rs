//! Reads everything that the command line names, before any window opens.

use std::error::Error;
use std::fs;
use std::path::Path;

use freerun::{Name, Rules};
use freerun_files::{FileGuard, Pilot, Replay, Scenario};

use crate::TICK_RATE;
use crate::args::Args;
use crate::pictures::{Picture, Shoot};
use crate::play::Activity;
use crate::race;
use crate::script::{Driver, Script};
use crate::venue::Venue;
use crate::workbench::Workbench;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Setup {
    pub venue: Venue,
    pub rules: Rules,
    pub bench: Workbench,
    pub script: Option<Script>,
    pub replay: Option<Replay>,
    /// Knows the files that were read, which no output may replace.
    guard: FileGuard,
}

impl Setup {
    pub fn read(args: &Args) -> Outcome<Self> {
        let mut guard = FileGuard::default();
        let setup = guard.reading(|| Self::read_inputs(args))?;
        let best_runs = race::files(&setup.venue, args.data_folder());
        for input in best_runs.iter().chain(&args.figure) {
            guard.protect(input);
        }
        if let Some(path) = &args.record {
            guard.claim(path)?;
            spare_other_kinds(path)?;
        }
        Ok(Self { guard, ..setup })
    }

    fn read_inputs(args: &Args) -> Outcome<Self> {
        let mut bench = Workbench::open(args.tuning())?;
        if let Some(figure) = &args.figure {
            fs::File::open(figure)
                .map_err(|cause| format!("{}: cannot be read: {cause}", figure.display()))?;
            for name in &args.clip {
                if name.len() > Name::MAX_LEN {
                    return Err(
                        format!("--clip: `{name}` is longer than {} bytes", Name::MAX_LEN).into()
                    );
                }
                bench.add_clip(name.as_str().into(), freerun_files::load_clip(figure, name)?);
            }
        }
        let mut rules = Rules::new(bench.in_force().into_owned(), TICK_RATE)?;
        let replay = args.replay.as_ref().map(Replay::load).transpose()?;
        let scenario = args.scenario.as_ref().map(Scenario::load).transpose()?;
        let (venue, script) = if let Some(replay) = &replay {
            rules = replay.rules().clone();
            (Venue { stage: replay.stage().clone(), level: replay.load_level()? }, None)
        } else if let Some(scenario) = scenario {
            rules = scenario.rules(0).clone();
            let venue = Venue::load(scenario.stage().clone())?;
            let start = scenario.start(&venue.level)?;
            (venue, Some(Script { start, driver: Driver::Scenario(Box::new(scenario)) }))
        } else {
            let venue = Venue::load(args.stage()?)?;
            let start = venue.level.spawn().state(&rules);
            let pilot =
                args.demo.then(|| venue.pilot().ok_or("--demo runs only `course` and `harbour`"));
            (venue, pilot.transpose()?.map(|pilot| Script { start, driver: Driver::Pilot(pilot) }))
        };
        for warning in venue.level.warnings() {
            eprintln!("warning: {}", freerun_files::plain(warning));
        }
        Ok(Self { venue, rules, bench, script, replay, guard: FileGuard::default() })
    }

    pub fn activity(&self) -> Activity {
        match (&self.script, &self.replay) {
            (Some(_), _) => Activity::Scripted,
            (_, Some(_)) => Activity::Watching,
            _ => Activity::Alone,
        }
    }

    /// The pictures that were asked for, if any were.
    pub fn shoot(&mut self, args: &Args) -> Outcome<Option<Shoot>> {
        if args.pictures.is_empty() {
            return Ok(None);
        }
        let steps = self.script.as_ref().and_then(Script::scenario).map(Scenario::steps);
        let length = steps.or(self.replay.as_ref().map(Replay::ticks));
        let length = length.unwrap_or(self.rules.ticks(Pilot::TIME_LIMIT).into());
        let mut pictures = Vec::new();
        for &time in &args.pictures {
            let tick = self.rules.ticks(time).into();
            if tick > length {
                let end = self.rules.seconds(length as u32);
                return Err(format!(
                    "--pictures: {time} s is after the end of the run, at {end} s"
                )
                .into());
            }
            pictures.extend(args.view.iter().map(|view| Picture {
                tick,
                perspective: view.perspective(),
                path: args.out.join(format!("{time}-{}.png", view.name())),
            }));
        }
        fs::create_dir_all(&args.out)
            .map_err(|cause| format!("{}: cannot be made: {cause}", args.out.display()))?;
        // One time may be given twice, and is then taken twice.
        pictures.iter().try_for_each(|picture| self.guard.clone().claim(&picture.path))?;
        Ok(Some(Shoot::new(pictures)))
    }
}

/// Bevy reads textures and buffers later, and unknown to the guard. None of them is a replay.
fn spare_other_kinds(recording: &Path) -> Outcome<()> {
    let has_content = recording.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if has_content && <Replay>::load(recording).is_err() {
        let path = recording.display();
        return Err(format!(
            "{path}: exists and is no replay, so it is not replaced; choose another name"
        )
        .into());
    }
    Ok(())
}
