//! Freerun beside Jolt and Rapier, and the cost of each of its parts. See README.md.

mod audit;
mod peers;
mod scenes;
mod suites;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};
use freerun_files::{Level, LevelOptions};

use crate::suites::line::Line;
use crate::suites::{crowd, routes, size, unused, walk, worst};
use crate::timing::Timer;

/// Benchmarks of Freerun. Each prints Markdown tables.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    suite: Suite,
    /// How often to run each case; the fastest run counts
    #[arg(long, global = true, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Leave out Rapier, which takes most of the time
    #[arg(long, global = true)]
    no_rapier: bool,
}

#[derive(Subcommand)]
enum Suite {
    /// The walker workload on Freerun, Jolt and Rapier, timed and audited
    Walk(Levels),
    /// Check with parry3d that Freerun's walkers are never 1 cm inside a triangle or through one
    Audit {
        #[command(flatten)]
        levels: Levels,
        /// How many seeds of the workload to run on each level
        #[arg(long, default_value_t = 10)]
        seeds: u64,
    },
    /// What a walker pays for moves that are enabled, and for volumes and platforms that are far away
    Unused(Levels),
    /// The walker workload in a room full of small triangles
    Clutter,
    /// The slowest tick of a character that is hurled about at up to 990 m/s
    Worst(Levels),
    /// The cost of each move, and of a 16-tick rollback
    Moves,
    /// The cost of a tick with ten times the triangles
    Size,
    /// Time and memory to load a million triangles
    Load,
    /// 100, 1,000 and 10,000 colliding characters
    Crowd,
    /// Two threads beside one
    Threads,
    /// Routes to where random play gets, beside a Recast navigation mesh
    Routes(Levels),
    /// The time to build a graph of routes, as the floor's area grows
    RouteGrowth,
    /// All but `audit` and the two of routes
    All(Levels),
    #[command(hide = true)]
    LoadOnce { file: PathBuf },
}

#[derive(Clone, clap::Args)]
struct Levels {
    /// `course`, `harbour`, `inn`, `clutter` or level files, each with @X,Y,Z after it to set its spawn point
    #[arg(value_name = "LEVEL[@X,Y,Z]", default_value = "course")]
    levels: Vec<String>,
}

impl Levels {
    /// Runs `suite` on every level, even after it has failed on one.
    fn each(&self, suite: impl Fn(&str, &Level) -> Result<()>) -> Result<()> {
        let mut failures = Vec::new();
        for argument in &self.levels {
            let (path, options) =
                with_spawn(argument).unwrap_or((argument, LevelOptions::default()));
            let title = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            let level = match path {
                "inn" => scenes::level(&scenes::inn()),
                "clutter" => scenes::level(&scenes::cluttered_room()),
                _ => Level::load(path, &options)?,
            };
            let outcome = suite(&title, &level);
            failures.extend(outcome.err().map(|failure| failure.to_string()));
        }
        anyhow::ensure!(failures.is_empty(), failures.join("\n"));
        Ok(())
    }
}

fn with_spawn(argument: &str) -> Option<(&str, LevelOptions)> {
    let (path, spawn) = argument.rsplit_once('@')?;
    let numbers: Option<Vec<f64>> = spawn.split(',').map(|n| n.parse().ok()).collect();
    let feet: [f64; 3] = numbers?.try_into().ok()?;
    Some((path, LevelOptions::default().with_spawn(feet.into())))
}

fn run(suite: Suite, timer: Timer, with_rapier: bool) -> Result<()> {
    if !cfg!(jolt) && matches!(suite, Suite::Walk(_)) {
        eprintln!("warning: built without Jolt; README.md says how to add it");
    }
    match suite {
        Suite::Walk(levels) => {
            levels.each(|title, level| walk::compare(title, level, timer, with_rapier))?
        }
        Suite::Audit { levels, seeds } => {
            levels.each(|title, level| walk::audit(title, level, seeds))?
        }
        Suite::Unused(levels) => {
            levels.each(|title, level| unused::compare(title, level, timer))?
        }
        Suite::Clutter => {
            run(Suite::Walk(Levels { levels: vec!["clutter".into()] }), timer, with_rapier)?
        }
        Suite::Worst(levels) => levels.each(|title, level| worst::compare(title, level, timer))?,
        Suite::Moves => {
            let course = Line::record(Level::COURSE)?;
            course.moves(timer);
            course.rollback(timer);
            Line::record(Level::HARBOUR)?.moves(timer);
        }
        Suite::Size => size::ticks(timer),
        Suite::Load => size::loading(timer)?,
        Suite::Crowd => crowd::growth(timer)?,
        Suite::Threads => crowd::threads(timer)?,
        Suite::Routes(levels) => {
            routes::heading();
            levels.each(routes::compare)?
        }
        Suite::RouteGrowth => routes::growth()?,
        Suite::LoadOnce { file } => size::load_once(&file)?,
        Suite::All(levels) => {
            use Suite::{Clutter, Crowd, Load, Moves, Size, Threads, Unused, Walk, Worst};
            let all = [
                Walk(levels.clone()),
                Unused(levels.clone()),
                Clutter,
                Worst(levels),
                Moves,
                Size,
                Load,
                Crowd,
                Threads,
            ];
            let outcomes = all.map(|suite| run(suite, timer, with_rapier));
            outcomes.into_iter().collect::<Result<()>>()?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let Cli { suite, rounds, no_rapier } = Cli::parse();
    if cfg!(debug_assertions) && !matches!(suite, Suite::Audit { .. }) {
        eprintln!("warning: this is a debug build; time one built with --release");
    }
    run(suite, Timer { rounds }, !no_rapier)
}
