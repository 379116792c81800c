//! `freerun replay`: re-runs a recording and verifies it.

mod verdict;

use std::path::PathBuf;

use freerun_files::{FileGuard, Level, Playback, Replay, Stage};

use self::verdict::{LEVEL_CHANGED, Played, Verdict};
use crate::failure::{Failure, Outcome};
use crate::output::{Output, note, warn};
use crate::report_args::{ReportArgs, Reports, claim_outputs};

#[derive(clap::Args)]
pub struct Args {
    /// A recording from `sim`, `serve` or the playground
    file: PathBuf,
    /// The level's file, if it is no longer where it was or beside the recording
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Whom to trace, plot or export [default: the lowest id]
    #[arg(long, value_name = "ID")]
    player: Option<u64>,
    /// Of a recording that changes level, play only this one, counted from 1 [default: verify all; trace, plot or export the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    round: Option<u64>,
    /// Play from the recorded poses, which needs no level and verifies nothing
    #[arg(long)]
    poses: bool,
    #[command(flatten)]
    reports: ReportArgs,
    /// Export the player's run as a scenario file
    #[arg(long, value_name = "FILE.toml")]
    scenario: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let mut guard = FileGuard::default();
    let first = guard.reading(|| first_round(&args))?;
    let player = choose_player(&args, &first)?;
    if let Some(why) = first.cannot_rerun() {
        warn(format_args!("it was {why}, so it plays from its poses and is not verified"));
    }
    let mut verdict = Verdict::new(&first);
    let round = guard.reading(|| Round::load(first, &args))?;
    // The later rounds go first, so that every level has been read before anything is written.
    let mut later = Vec::new();
    let mut next = if args.round.is_none() { round.replay.next_level()? } else { None };
    while let Some(replay) = next {
        next = replay.next_level()?;
        later.push(guard.reading(|| Round::load(replay, &args))?.play(None)?);
    }
    claim_outputs(guard, args.reports.files().chain(args.scenario.as_deref()))?;

    if let Some(path) = &args.scenario {
        export(&round.replay, player)?.save(path)?;
    }
    let mut reports = args.reports.open(&args.file)?;
    verdict.rounds.push(round.play(Some((player, &mut reports)))?);
    verdict.rounds.append(&mut later);
    reports.finish(&round.level)?;

    let printed = if args.reports.prints_trace() { Ok(()) } else { verdict.print(out) };
    let faults = verdict.faults();
    faults.iter().for_each(|fault| note(format_args!("error: {}: {fault}", args.file.display())));
    if faults.is_empty() { printed } else { Err(Failure::Check) }
}

fn first_round(args: &Args) -> Outcome<Replay> {
    let mut replay: Replay = Replay::load(&args.file)?;
    for rounds in 1..args.round.unwrap_or(1) {
        let absent =
            || Failure::Input(format!("{} has no round after {rounds}", args.file.display()));
        replay = replay.next_level()?.ok_or_else(absent)?;
    }
    Ok(match &args.level {
        Some(path) => replay.with_level_path(path),
        None => replay,
    })
}

fn choose_player(args: &Args, replay: &Replay) -> Outcome<u64> {
    match args.player {
        Some(id) if !replay.players().contains(&id) => Err(Failure::Input(format!(
            "{} has no player {id}; it has {:?}",
            args.file.display(),
            replay.players()
        ))),
        chosen => Ok(chosen.or(replay.players().first().copied()).unwrap_or(0)),
    }
}

fn export(replay: &Replay, player: u64) -> Outcome<freerun_files::Scenario> {
    let scenario = replay.scenario(player)?;
    if scenario.steps() < replay.ticks() || replay.players().len() > 1 {
        let steps = scenario.steps();
        warn(format_args!(
            "the scenario has player {player} alone, for the {steps} ticks of their first unbroken run"
        ));
    }
    Ok(scenario)
}

/// The part of a recording that is on one level.
struct Round {
    replay: Replay,
    level: Level,
    reruns: bool,
    same_level: bool,
}

impl Round {
    fn load(replay: Replay, args: &Args) -> Outcome<Self> {
        let reruns = !args.poses && replay.cannot_rerun().is_none();
        let checked = replay.load_level();
        let same_level = checked.is_ok();
        let level = match checked.or_else(|_| replay.stage().load()) {
            Ok(level) if !same_level && !reruns => {
                warn(format_args!("{}: {LEVEL_CHANGED}", args.file.display()));
                level
            }
            Ok(level) => level,
            Err(error) if reruns => {
                let cause = format!("{error}; give the level with --level, or use --poses");
                return Err(Failure::Input(cause));
            }
            // Poses can do without their level, which only shows in a plot.
            Err(_) => Stage::default().load()?,
        };
        Ok(Self { replay, level, reruns, same_level })
    }

    fn play(&self, mut watched: Option<(u64, &mut Reports)>) -> Outcome<Played> {
        let Self { replay, reruns, same_level, .. } = self;
        let mut playback =
            if *reruns { Playback::new(replay) } else { Playback::from_poses(replay) };
        let mut world = self.level.world().clone();
        loop {
            if let Some((player, reports)) = &mut watched {
                playback.frame(*player).map(|frame| reports.add(frame)).transpose()?;
            }
            if !playback.step_in(&mut world) {
                break;
            }
        }
        Ok(Played {
            level: replay.stage().path().map_or("none".into(), |path| path.display().to_string()),
            ticks: replay.ticks(),
            players: replay.players().to_vec(),
            ending: replay.ending(),
            reruns: *reruns,
            same_level: *same_level,
            difference: playback.difference(),
        })
    }
}
