//! `freerun bench`: times the walker workload.

use std::hint::black_box;
use std::time::{Duration, Instant};

use freerun_files::walkers::{self, Walkers};
use serde_json::json;

use crate::failure::Outcome;
use crate::level_args::LevelArgs;
use crate::output::{Output, warn};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// How often to run the workload; the fastest run counts
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Seeds the walkers' headings and jumps
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    if cfg!(debug_assertions) {
        warn("this is a debug build; time one built with --release");
    }
    let level = args.level.load()?;
    let workload = Walkers::new(&level, args.seed);
    let (mut fastest, mut grounded, mut falls) = (Duration::MAX, 0, 0);
    for _ in 0..args.rounds {
        (grounded, falls) = (0u32, 0u32);
        let start = Instant::now();
        workload.run(|sample| {
            grounded += u32::from(black_box(sample).grounded);
            falls += u32::from(sample.fell);
        });
        fastest = fastest.min(start.elapsed());
    }
    let steps = walkers::STEPS as f64;
    let (each, grounded) = (fastest.as_nanos() as f64 / steps, f64::from(grounded) / steps);
    if grounded == 0.0 {
        warn("no walker ever stood on anything; check the spawn point");
    }

    if out.wants_json() {
        return Ok(out.json(&json!({
            "ns_per_tick": each,
            "ticks": walkers::STEPS,
            "triangles": level.triangle_count(),
            "grounded_share": grounded,
            "respawns": falls,
        }))?);
    }
    let (count, seconds, rate) = (walkers::COUNT, walkers::SECONDS, walkers::TICK_RATE);
    out.row("level", args.level.level.display())?;
    out.row("triangles", level.triangle_count())?;
    out.row("workload", format_args!("{count} walkers for {seconds} s at {rate} Hz"))?;
    out.row("grounded", format_args!("{:.0}% of ticks", 100.0 * grounded))?;
    out.row("respawns", falls)?;
    out.row("cost", format_args!("{each:.0} ns per character per tick"))?;
    Ok(())
}
