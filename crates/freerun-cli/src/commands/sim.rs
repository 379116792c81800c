//! `freerun sim`: runs a scenario and sums it up.

use std::io::Write;
use std::path::PathBuf;

use freerun_files::{FileGuard, Recorder, Run, Scenario};

use crate::failure::Outcome;
use crate::output::{Output, warn};
use crate::report_args::{ReportArgs, claim_outputs};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file
    scenario: PathBuf,
    #[command(flatten)]
    reports: ReportArgs,
    /// Record the run, for `freerun replay` and the playground
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let mut guard = FileGuard::default();
    let scenario: Scenario = guard.reading(|| Scenario::load(&args.scenario))?;
    let stage = scenario.stage();
    let level = guard.reading(|| stage.load())?;
    claim_outputs(guard, args.reports.files().chain(args.record.as_deref()))?;
    level.warnings().iter().for_each(warn);

    let mut run = Run::new(&scenario, &level)?;
    let mut reports = args.reports.open(&args.scenario)?;
    let create = |path| Recorder::create(path, stage, level.hash(), scenario.rules(0));
    let mut recorder = args.record.as_ref().map(create).transpose()?;
    recorder.iter_mut().for_each(|recorder| recorder.join(0, run.state()));
    reports.add(run.frame())?;
    for step in 0..scenario.steps() {
        run.step(level.world());
        reports.add(run.frame())?;
        if let Some(recorder) = &mut recorder {
            recorder.retune(scenario.rules(step));
            recorder.step(0, &scenario.input(step), scenario.effects(step), run.state());
            recorder.end_tick()?;
        }
    }
    recorder.map(Recorder::finish).transpose()?;
    let summary = reports.finish(&level)?;

    if args.reports.prints_trace() {
        return Ok(());
    }
    let hash = format!("{:016x}", run.state().hash());
    if out.wants_json() {
        let mut object = crate::output::object(&summary)?;
        object["hash"] = hash.into();
        return Ok(out.json(&object)?);
    }
    writeln!(out, "{summary}")?;
    Ok(out.row("hash", hash)?)
}
