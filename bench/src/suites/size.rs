//! What a level's size costs: in each tick, and to load.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use freerun_files::walkers::{self, Walkers};
use freerun_files::{Level, LevelOptions};

use crate::scenes;
use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

/// The walker workload on hills of equal density and ten times the triangles.
pub fn ticks(timer: Timer) {
    let levels = [100_000, 1_000_000].map(|triangles| scenes::level(&scenes::hills(triangles)));
    let workloads = levels.each_ref().map(|level| Walkers::new(level, 0));
    let times = timer.least(levels.len(), |case| {
        on_this_thread(|| workloads[case].run(|sample| _ = black_box(sample)))
    });
    table("Level size at equal density", &["Triangles", "ns a tick", "Against the smaller"]);
    for (level, &time) in levels.iter().zip(&times) {
        let (each, ratio) =
            (nanoseconds_each(time, walkers::STEPS), time.div_duration_f64(times[0]));
        println!("| {} | {each:.0} | {ratio:.2}× |", level.triangle_count());
    }
}

/// Loads a million triangles, each time in a new process so that its peak memory is the loader's.
pub fn loading(timer: Timer) -> Result<()> {
    let mesh = scenes::hills(1_000_000);
    let folder = tempfile::tempdir()?;
    let title = format!("Loading {} triangles, ready to step", mesh.triangles.len());
    table(&title, &["File", "MB on disk", "Seconds", "Processor seconds", "Peak MB"]);
    for (name, bytes) in [("hills.glb", mesh.glb()), ("hills.obj", mesh.obj())] {
        let path = folder.path().join(name);
        std::fs::write(&path, &bytes)?;
        let (mut clock, mut processor, mut peak) = (f64::INFINITY, f64::INFINITY, 0.0f64);
        for _ in 0..timer.rounds {
            let child =
                Command::new(std::env::current_exe()?).arg("load-once").arg(&path).output()?;
            ensure!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
            let report = String::from_utf8(child.stdout)?;
            let mut numbers = report.split_whitespace().filter_map(|n| n.parse().ok());
            let mut next = || numbers.next().context("the report is cut short");
            (clock, processor, peak) =
                (clock.min(next()?), processor.min(next()?), peak.max(next()?));
        }
        println!(
            "| {name} | {:.0} | {clock:.2} | {processor:.2} | {peak:.0} |",
            bytes.len() as f64 / 1e6
        );
    }
    Ok(())
}

/// Prints the seconds that loading takes by the clock and on the processor, and the peak in MB.
pub fn load_once(path: &Path) -> Result<()> {
    let start = Instant::now();
    let _level = black_box(Level::load(path, &LevelOptions::default())?);
    let processor = cpu_time::ProcessTime::now().as_duration();
    let time = start.elapsed();
    let status = std::fs::read_to_string("/proc/self/status").context("peak memory needs Linux")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes: f64 = peak.context("no VmHWM")?.trim_end_matches("kB").trim().parse()?;
    println!("{} {} {}", time.as_secs_f64(), processor.as_secs_f64(), kibibytes * 1024.0 / 1e6);
    Ok(())
}
