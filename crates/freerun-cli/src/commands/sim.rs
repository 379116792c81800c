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

    let mut run = Run::new(&scenario, &level)?;
    // Asking for all warnings would search for a floor, which a given start has no use for.
    level.warnings_so_far().iter().for_each(warn);
    let mut reports = args.reports.open(&args.scenario)?;
    let create = |path| Recorder::create(path, stage, level.hash(), scenario.rules(0));
    let mut recorder = args.record.as_ref().map(create).transpose()?;
    recorder.iter_mut().for_each(|recorder| recorder.join(0, run.state()));
    reports.add(run.frame())?;
    let mut world = level.world().clone();
    while run.step_in(&mut world) {
        reports.add(run.frame())?;
        recorder.iter_mut().try_for_each(|recorder| run.record(recorder, 0))?;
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
