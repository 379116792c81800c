//! Reads everything that the command line names, before any window opens.

use std::error::Error;
use std::fs;

use freerun::Rules;
use freerun_files::{Pilot, Replay, Scenario};

use crate::TICK_RATE;
use crate::args::Args;
use crate::pictures::{Picture, Shoot};
use crate::play::Activity;
use crate::script::Script;
use crate::venue::Venue;
use crate::workbench::Workbench;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Setup {
    pub venue: Venue,
    pub rules: Rules,
    pub bench: Workbench,
    pub script: Option<Script>,
    pub replay: Option<Replay>,
}

impl Setup {
    pub fn read(args: &Args) -> Outcome<Self> {
        let bench = Workbench::open(&args.tuning)?;
        let mut rules = Rules::new(bench.draft().tuning.clone(), TICK_RATE)?;
        let replay = args.replay.as_ref().map(Replay::load).transpose()?;
        let scenario = args.scenario.as_ref().map(Scenario::load).transpose()?;
        let (venue, script) = if let Some(replay) = &replay {
            rules = replay.rules().clone();
            (Venue { stage: replay.stage().clone(), level: replay.load_level()? }, None)
        } else if let Some(scenario) = scenario {
            rules = scenario.rules(0).clone();
            let venue = Venue::load(scenario.stage().clone())?;
            let start = scenario.start(&venue.level)?;
            (venue, Some(Script { start, scenario: Some(scenario) }))
        } else {
            let venue = Venue::load(args.stage())?;
            let start = venue.level.spawn().state(&rules);
            (venue, args.demo.then_some(Script { start, scenario: None }))
        };
        for warning in venue.level.warnings() {
            eprintln!("warning: {}", freerun_files::plain(warning));
        }
        Ok(Self { venue, rules, bench, script, replay })
    }

    pub fn activity(&self) -> Activity {
        match (&self.script, &self.replay) {
            (Some(_), _) => Activity::Scripted,
            (_, Some(_)) => Activity::Watching,
            _ => Activity::Alone,
        }
    }

    /// The pictures that were asked for, if any were.
    pub fn shoot(&self, args: &Args) -> Outcome<Option<Shoot>> {
        if args.pictures.is_empty() {
            return Ok(None);
        }
        let steps =
            self.script.as_ref().and_then(|script| script.scenario.as_ref()).map(Scenario::steps);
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
        Ok(Some(Shoot::new(pictures)))
    }
}
