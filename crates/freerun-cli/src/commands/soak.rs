//! `freerun soak`: random play all over a level, with every step checked.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use freerun_files::{FileGuard, Stage, TuningFile, plain};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::level_args::LevelArgs;
use crate::output::{Output, warn};
use crate::soak::{self, Extras, Fault, Report, Soak};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// How many ticks to play
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// Seeds the whole run
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Play with this tuning file or preset alone [default: every preset]
    #[arg(long, value_name = "TUNING")]
    tuning: Option<PathBuf>,
    /// Play the level as it is: with no stairs, decks, belts or presses added, and no odd bodies
    #[arg(long)]
    plain: bool,
    /// Where to write the scenarios that show faults
    #[arg(long, value_name = "FOLDER", default_value = "soak-faults")]
    out: PathBuf,
    /// The most faults of each kind to describe and write
    #[arg(long, value_name = "N", default_value_t = 3)]
    keep: usize,
    /// How many threads to play on; the result is the same [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// A fault that is described, and its scenario if that could be written.
struct Example<'a> {
    fault: &'a Fault,
    file: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let mut guard = FileGuard::default();
    let level = guard.reading(|| args.level.load())?;
    let tunings = match &args.tuning {
        Some(path) => vec![guard.reading(|| TuningFile::load(path))?.into_tuning()],
        None => soak::varied_tunings(),
    };
    let extras = Extras { props: !args.plain, odd_bodies: !args.plain && args.tuning.is_none() };
    let soak = Soak::new(&level, &tunings, extras)?;
    let report = play(&args, &soak)?;
    if !report.ticks_by_mode.contains_key("walk") {
        warn("nobody ever stood on anything; check --scale and --up");
    }
    let kept = by_kind(&report).flat_map(|faults| (1..).zip(faults).take(args.keep));
    let examples: Vec<_> =
        kept.map(|(number, fault)| save(&args, &soak, &mut guard, number, fault)).collect();
    if out.wants_json() {
        out.json(&as_json(&args, &report, &examples))?;
    } else {
        print(&args, &report, &examples, out)?;
    }
    if report.faults.is_empty() { Ok(()) } else { Err(Failure::Check) }
}

fn play(args: &Args, soak: &Soak) -> Outcome<Report> {
    let style = ProgressStyle::with_template(
        "{wide_bar} {human_pos} of {human_len} ticks, {eta} left{msg}",
    )?;
    let (bar, faults) = (ProgressBar::new(args.ticks).with_style(style), AtomicUsize::new(0));
    let processors = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = args.threads.map_or_else(processors, usize::from);
    let report = soak.run(args.ticks, args.seed, threads, |batch| {
        let found = batch.faults.len();
        if found > 0 {
            bar.set_message(format!(
                ", faults: {}",
                faults.fetch_add(found, Ordering::Relaxed) + found
            ));
        }
        bar.inc(batch.ticks);
    });
    bar.finish_and_clear();
    Ok(report)
}

fn by_kind(report: &Report) -> impl Iterator<Item = &[Fault]> {
    report.faults.chunk_by(|a, b| a.finding.kind == b.finding.kind)
}

fn save<'a>(
    args: &Args,
    soak: &Soak,
    guard: &mut FileGuard,
    number: usize,
    fault: &'a Fault,
) -> Example<'a> {
    let level = &args.level.level;
    let stem = level.file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("{stem}-seed{}-{}-{number}.toml", args.seed, fault.finding.kind.name());
    let (file, stage) = (args.out.join(name), Stage::level(level, args.level.options()));
    let (scenario, props) = soak.scenario(fault, stage);
    let about = |path: &Path, error: std::io::Error| format!("{}: {error}", path.display());
    let saved = std::fs::create_dir_all(&args.out)
        .map_err(|error| about(&args.out, error))
        .and_then(|()| {
            guard
                .claim(&file)
                .and_then(|()| scenario.save(&file))
                .map_err(|error| error.to_string())
        })
        .and_then(|()| append(&file, &props).map_err(|error| about(&file, error)));
    Example { fault, file: saved.map_err(warn).ok().map(|()| file) }
}

fn append(file: &Path, text: &str) -> std::io::Result<()> {
    std::fs::File::options().append(true).open(file)?.write_all(text.as_bytes())
}

fn as_json(args: &Args, report: &Report, examples: &[Example]) -> serde_json::Value {
    let count = |faults: &[Fault]| (faults[0].finding.kind.name().to_owned(), json!(faults.len()));
    let describe = |Example { fault, file }: &Example| {
        json!({
            "kind": fault.finding.kind.name(),
            "detail": fault.finding.detail,
            "position": fault.position.to_array(),
            "mode": fault.mode,
            "scenario": file.as_ref().map(|file| file.to_string_lossy()),
        })
    };
    json!({
        "ticks": report.ticks,
        "faults": report.faults.len(),
        "seed": args.seed,
        "lives": report.lives,
        "ticks_by_mode": report.ticks_by_mode,
        "faults_by_kind": by_kind(report).map(count).collect::<serde_json::Map<_, _>>(),
        "examples": examples.iter().map(describe).collect::<Vec<_>>(),
    })
}

fn print(args: &Args, report: &Report, examples: &[Example], out: &mut Output) -> Outcome {
    let share = |(mode, &ticks): (&String, &u64)| {
        format!("{mode} {:.1}%", 100.0 * ticks as f64 / report.ticks as f64)
    };
    out.row("level", args.level.level.display())?;
    out.row(
        "ticks",
        format_args!("{} in {} lives, from seed {}", report.ticks, report.lives, args.seed),
    )?;
    out.row("modes", report.ticks_by_mode.iter().map(share).collect::<Vec<_>>().join(", "))?;
    out.row("faults", report.faults.len())?;
    for faults in by_kind(report) {
        out.row(&format!("  {}", faults[0].finding.kind.name()), faults.len())?;
    }
    for Example { fault, file } in examples {
        let ([x, y, z], kind) = (fault.position.to_array(), fault.finding.kind.name());
        let what = format!(
            "{kind} at {x:.2},{y:.2},{z:.2} in mode {}: {}",
            fault.mode, fault.finding.detail
        );
        writeln!(out, "\n{}", plain(&what))?;
        if let Some(file) = file {
            writeln!(
                out,
                "  see the last tick of: freerun sim {}",
                plain(&file.to_string_lossy())
            )?;
        }
    }
    Ok(())
}
