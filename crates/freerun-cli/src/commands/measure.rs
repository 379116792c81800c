//! `freerun measure`: what a tuning lets a player do.

use std::io::{self, Write};
use std::path::PathBuf;

use freerun_files::{CurvePlot, FileGuard, Measurements, TuningFile, plain};

use crate::failure::Outcome;
use crate::output::{Output, object};
use crate::report_args::{claim_outputs, svg_name};

#[derive(clap::Args)]
pub struct Args {
    /// A tuning file, a preset or a jump style
    #[arg(default_value = "default")]
    tuning: PathBuf,
    /// A second one, to show beside the first
    other: Option<PathBuf>,
    /// Measure this profile of the first tuning
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Draw the curves of each
    #[arg(long, value_name = "FILE.svg", value_parser = svg_name)]
    plot: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let paths = [args.tuning.as_path()].into_iter().chain(args.other.as_deref());
    let mut guard = FileGuard::default();
    let (mut columns, mut plot) = (Vec::new(), CurvePlot::default());
    for (path, profile) in paths.zip([args.profile.as_deref(), None]) {
        let file: TuningFile = guard.reading(|| TuningFile::load(path))?;
        let tuning = file.tuning().profile(profile.unwrap_or_default());
        let tuning = tuning.map_err(|cause| freerun_files::Error::new(path, cause))?;
        let name = profile.map_or(path.to_string_lossy(), Into::into);
        plot.add(&name, &tuning);
        columns.push((plain(&name).into_owned(), Measurements::of(&tuning)?));
    }
    claim_outputs(guard, args.plot.as_deref())?;
    args.plot.as_ref().map(|path| plot.save(path)).transpose()?;
    if !out.wants_json() {
        return Ok(print_table(&columns, out)?);
    }
    let mut result = object(&columns[0].1)?;
    if let Some((_, other)) = columns.get(1) {
        result["other"] = object(other)?;
    }
    Ok(out.json(&result)?)
}

fn print_table(columns: &[(String, Measurements)], out: &mut Output) -> io::Result<()> {
    let mut line = |label: &str, cell: &dyn Fn(&str, &Measurements) -> String| {
        write!(out, "{label:<26}")?;
        for (name, measured) in columns {
            write!(out, "  {:>width$}", cell(name, measured), width = name.chars().count().max(9))?;
        }
        writeln!(out)
    };
    line("", &|name, _| name.to_owned())?;
    for (index, (label, _)) in rows(&columns[0].1).into_iter().enumerate() {
        line(label, &|_, measured| match rows(measured)[index].1 {
            0.0 => "-".into(),
            f32::INFINITY => "no end".into(),
            value => format!("{value:.2}"),
        })?;
    }
    Ok(())
}

fn rows(measured: &Measurements) -> [(&'static str, f32); 19] {
    [
        ("jump height (m)", measured.jump_height),
        ("air time (s)", measured.air_time),
        ("gap, walking (m)", measured.jump_gap),
        ("gap, sprinting (m)", measured.sprint_jump_gap),
        ("gap, by slide jump (m)", measured.slide_jump_gap),
        ("gap, with a blink (m)", measured.blink_gap),
        ("wall run (m)", measured.wall_run_length),
        ("slide (m)", measured.slide_distance),
        ("glide ratio", measured.glide_ratio),
        ("highest mantle (m)", measured.mantle_height),
        ("highest ledge (m)", measured.ledge_height),
        ("highest vault (m)", measured.vault_height),
        ("wall climb (m)", measured.wall_climb_height),
        ("ladder (m/s)", measured.ladder_speed),
        ("swim (m/s)", measured.swim_speed),
        ("dive at 30 m/s (m)", measured.dive_depth),
        ("zipline, 10 m down (m/s)", measured.zipline_speed),
        ("rail, 10 m down (m/s)", measured.rail_speed),
        ("strafing for 1 s (m/s)", measured.strafe_speed),
    ]
}
