//! `freerun replay`: re-runs a recording and verifies it.

use std::path::PathBuf;

use freerun_files::{Difference, Ending, Level, Playback, Replay, Stage};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, note, warn};
use crate::report_args::{ReportArgs, refuse_overwriting};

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
    let mut replay: Replay = Replay::load(&args.file)?;
    if let Some(path) = &args.level {
        replay = replay.with_level_path(path);
    }
    let inputs = replay.stage().path().into_iter().chain([args.file.as_path()]);
    refuse_overwriting(inputs, args.reports.files().chain(args.scenario.as_deref()))?;
    let player = choose_player(&args, &replay)?;
    let reruns = !args.poses && replay.cannot_rerun().is_none();
    if let Some(why) = replay.cannot_rerun() {
        warn(format_args!("it was {why}, so it plays from its poses and is not verified"));
    }
    let level = load_level(&replay, reruns)?;
    if let Some(path) = &args.scenario {
        export(&replay, player)?.save(path)?;
    }

    let mut playback = if reruns { Playback::new(&replay) } else { Playback::from_poses(&replay) };
    let mut reports = args.reports.open(&args.file)?;
    loop {
        playback.frame(player).map(|frame| reports.add(frame)).transpose()?;
        if !playback.step(level.world()) {
            break;
        }
    }
    reports.finish(&level)?;

    let verdict = Verdict {
        reruns,
        same_level: level.hash() == replay.level_hash(),
        difference: playback.difference(),
    };
    let printed = if args.reports.prints_trace() { Ok(()) } else { verdict.print(&replay, out) };
    let faults = verdict.faults(&replay);
    faults.iter().for_each(|fault| note(format_args!("error: {}: {fault}", args.file.display())));
    if faults.is_empty() { printed } else { Err(Failure::Check) }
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

/// Poses can do without their level, which then only shows in a plot.
fn load_level(replay: &Replay, reruns: bool) -> Outcome<Level> {
    match replay.stage().load() {
        Err(error) if reruns => {
            Err(Failure::Input(format!("{error}; give the level with --level, or use --poses")))
        }
        loaded => Ok(loaded.or_else(|_| Stage::default().load())?),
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

struct Verdict {
    reruns: bool,
    same_level: bool,
    difference: Option<Difference>,
}

impl Verdict {
    fn faults(&self, replay: &Replay) -> Vec<String> {
        let changed = "its level has changed since it was recorded: the hashes differ";
        let faults = [
            (self.reruns && !self.same_level).then(|| changed.to_owned()),
            self.difference.map(|at| {
                format!("the re-run first differs at tick {}, for player {}", at.tick, at.player)
            }),
            (replay.ending() == Ending::Damaged)
                .then(|| format!("it is damaged after its first {} ticks", replay.ticks())),
        ];
        faults.into_iter().flatten().collect()
    }

    fn print(&self, replay: &Replay, out: &mut Output) -> Outcome {
        let (ticks, tick_rate) = (replay.ticks(), replay.rules().tick_rate());
        let seconds = ticks as f64 / f64::from(tick_rate);
        let verified = self.reruns && self.faults(replay).is_empty();
        let (ending, ending_text) = match replay.ending() {
            Ending::Complete => ("complete", "complete"),
            Ending::CutOff => ("cut_off", "cut off, and played up to where it ends"),
            _ => ("damaged", "damaged, and played up to the last sound second"),
        };
        if out.wants_json() {
            let difference =
                self.difference.map(|at| json!({ "tick": at.tick, "player": at.player }));
            return Ok(out.json(&json!({
                "ticks": ticks, "tick_rate": tick_rate, "duration": seconds, "players": replay.players(),
                "ending": ending, "from_poses": !self.reruns, "verified": verified, "difference": difference,
            }))?);
        }
        out.row(
            "level",
            replay.stage().path().map_or("none".into(), |path| path.to_string_lossy()),
        )?;
        out.row("length", format_args!("{seconds:.2} s, {ticks} ticks"))?;
        out.row("players", replay.players().len())?;
        out.row("recording", ending_text)?;
        let result = match self.difference {
            Some(at) => format!("first differs at tick {}", at.tick),
            None if verified => "verified: the same bits on every tick".into(),
            None if self.reruns => "not verified".into(),
            None => "played from its poses, not verified".into(),
        };
        Ok(out.row("result", result)?)
    }
}
