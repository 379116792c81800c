//! What `route` and `reach` share: their options, a graph that may be kept in a file, and runs that
//! can be written as scenarios.

mod drive;

use std::path::Path;

use freerun::{Ability, DVec3, Input, Loadout, Rules, Scratch, State, step};
use freerun_files::{FileGuard, Level, Pilot, TuningFile};
use freerun_nav::{Graph, LoadError};
use indicatif::{ProgressBar, ProgressStyle};

pub use self::drive::Drive;
use crate::failure::{Failure, Outcome};
use crate::output::note;

/// The character that is searched for, and how finely.
#[derive(clap::Args)]
pub struct SearchArgs {
    /// Search for this profile of the tuning
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The abilities that may be used, such as `blink,grapple`, or `none` [default: all]
    #[arg(long, value_name = "LIST", value_parser = loadout)]
    loadout: Option<Loadout>,
    /// Ticks per second
    #[arg(long, value_name = "HZ", default_value_t = 60)]
    tick_rate: u32,
    /// The resolution: metres between the places that are tried [default: 1 for the default body]
    #[arg(long, value_name = "METRES")]
    spacing: Option<f32>,
    /// How many threads to search on; the result is the same [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl SearchArgs {
    pub fn loadout(&self) -> Loadout {
        self.loadout.unwrap_or_default()
    }

    pub fn rules(&self, tuning: &Path, guard: &mut FileGuard) -> Outcome<Rules> {
        let file: TuningFile = guard.reading(|| TuningFile::load(tuning))?;
        let profile = file.tuning().profile(self.profile.as_deref().unwrap_or_default());
        let profile = profile.map_err(|cause| freerun_files::Error::new(tuning, cause))?;
        Ok(Rules::new(profile, self.tick_rate)?)
    }

    /// Builds the graph. With a file, loads it from there if that is up to date, and otherwise saves it there.
    pub fn graph(&self, level: &Level, rules: &Rules, file: Option<&Path>) -> Outcome<Graph> {
        const STEPS: f32 = 1000.0;
        let style = ProgressStyle::with_template("{wide_bar} trying moves, {percent}%")?;
        let bar = ProgressBar::new(STEPS as u64).with_style(style);
        let mut builder = Graph::builder(level.world(), rules)
            .with_progress(|share| bar.set_position((share * STEPS) as u64));
        if let Some(spacing) = self.spacing {
            builder = builder.with_spacing(spacing);
        }
        if let Some(threads) = self.threads {
            builder = builder.with_threads(threads.into());
        }
        if let Some(path) = file.filter(|path| path.is_file()) {
            let bytes =
                std::fs::read(path).map_err(|cause| freerun_files::Error::new(path, cause))?;
            match builder.load(&bytes) {
                Ok(graph) => return Ok(graph),
                // Any other file is somebody's work, and is not replaced.
                Err(cause @ LoadError::NotAGraph) if !bytes.is_empty() => {
                    return Err(freerun_files::Error::new(path, cause).into());
                }
                Err(cause) => {
                    note(format_args!("{}: {cause}, so it is built again", path.display()))
                }
            }
        }
        let graph = builder.build();
        bar.finish_and_clear();
        let graph = graph?;
        file.map(|path| write(path, &graph.to_bytes())).transpose()?;
        Ok(graph)
    }
}

/// Where a character that is put at a point and left alone comes to stand or swim, if it soon does.
pub fn landing(level: &Level, rules: &Rules, point: DVec3) -> Option<DVec3> {
    const SECONDS: f32 = 5.0;
    let (mut state, mut scratch) = (State::new(point, rules), Scratch::default());
    (0..rules.ticks(SECONDS)).find_map(|_| {
        step(&mut state, &Input::default(), &[], rules, level.world(), &mut scratch);
        (state.is_grounded() || state.mode() == "swim").then(|| state.position())
    })
}

/// Where the feet land from each spawn point, since one may hang in the air.
pub fn spawns(level: &Level, rules: &Rules) -> Vec<DVec3> {
    let points = level.spawns().iter().map(|spawn| spawn.state(rules).position());
    points.map(|point| landing(level, rules, point).unwrap_or(point)).collect()
}

/// The preset that a built-in level is laid out for, or else `default`.
pub fn usual_tuning(level: &Path) -> &'static Path {
    Path::new(Pilot::of_level(level).map(|pilot| pilot.preset()).unwrap_or_default().name())
}

/// What must be said with anything that was not found.
pub fn caveat(spacing: f32) -> String {
    format!(
        "\"Not found\" is no proof that it is impossible. The resolution is {spacing} m, and each \
         move was tried in a few ways only, so a skilled player may do more."
    )
}

pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    let written = std::fs::write(path, bytes);
    written
        .map_err(|cause| Failure::Input(format!("{}: cannot be written: {cause}", path.display())))
}

/// A point as `--from` and `--to` take it.
pub fn point_text(point: DVec3) -> String {
    format!("{:.2},{:.2},{:.2}", point.x, point.y, point.z)
}

fn loadout(text: &str) -> Result<Loadout, &'static str> {
    let abilities = text.split(',').map(|name| Ability::from_name(name.trim()));
    match text {
        "none" => Ok(Loadout::NONE),
        "all" => Ok(Loadout::ALL),
        _ => abilities
            .collect::<Option<_>>()
            .ok_or("expected none, or any of stim,blink,slide_jump,grapple"),
    }
}
