//! `freerun route`: the quickest way between two points, played to make sure of it.

use std::io::Write;
use std::path::{Path, PathBuf};

use freerun::{DVec3, Rules, State, Vec3};
use freerun_files::{FileGuard, Level, Plot, Run, Scenario, Stage};
use freerun_nav::Graph;
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::level_args::{LevelArgs, position};
use crate::output::{Output, note, object};
use crate::report_args::{claim_outputs, svg_name};
use crate::routes::{Drive, SearchArgs, caveat, landing, point_text, spawns, usual_tuning};

/// A run has got to its goal if it ends within this many metres of it.
const CLOSE_ENOUGH: f32 = 0.5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Where the feet start [default: the first spawn point]
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// Where they should end
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    to: DVec3,
    /// A tuning file or a preset [default: `default`, or `parkour` for the harbour]
    #[arg(long, value_name = "TUNING")]
    tuning: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
    /// Keep the graph in this file, and build it again only when the level or the tuning has changed
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Draw the route from above and from the side
    #[arg(long, value_name = "FILE.svg", value_parser = svg_name)]
    plot: Option<PathBuf>,
    /// Write the run as a scenario, for `freerun sim`
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let mut guard = FileGuard::default();
    let level = guard.reading(|| args.level.load())?;
    let tuning = args.tuning.as_deref().unwrap_or(usual_tuning(&args.level.level));
    let rules = args.search.rules(tuning, &mut guard)?;
    claim_outputs(
        guard,
        [&args.graph, &args.plot, &args.scenario].into_iter().flatten().map(PathBuf::as_path),
    )?;
    let graph = args.search.graph(&level, &rules, args.graph.as_deref())?;

    let from = args.from.unwrap_or_else(|| spawns(&level, &rules)[0]);
    let from = footing("--from", from, &graph, &level, &rules)?;
    let to = footing("--to", args.to, &graph, &level, &rules)?;
    let stage = Stage::level(&args.level.level, args.level.options());
    let start = State::new(from, &rules).with_loadout(args.search.loadout());
    let mut drive = Drive::new(&graph, &rules, &level, stage, start);
    let found = drive.go_to(to) && drive.state.position().to(to).length() <= CLOSE_ENOUGH;
    if !found {
        return not_found(&graph, &drive, out);
    }
    args.scenario.as_ref().map(|path| drive.scenario.save(path)).transpose()?;
    args.plot.as_ref().map(|path| plot(&drive.scenario, &level, path)).transpose()?;

    let (seconds, end) = (drive.seconds(), drive.state.position());
    if out.wants_json() {
        let (seconds, spacing) = (object(&seconds)?, object(&graph.spacing())?);
        let (moves, end) = (&drive.moves, end.to_array());
        return Ok(out.json(&json!({ "found": true, "seconds": seconds, "moves": moves, "end": end, "resolution": spacing }))?);
    }
    let moves: Vec<&str> = drive.moves.iter().map(|name| name.as_str()).collect();
    out.row("seconds", format_args!("{seconds:.2}"))?;
    out.row("moves", moves.join(", "))?;
    Ok(out.row("end", point_text(end))?)
}

/// Where the feet are for a point that the user gave: on the floor under it, or at the nearest place.
fn footing(
    flag: &str,
    point: DVec3,
    graph: &Graph,
    level: &Level,
    rules: &Rules,
) -> Outcome<DVec3> {
    let (up, height) = (State::new(point, rules).up(), rules.tuning().body.height);
    let Some(place) = graph.nearest_place(point) else {
        let nearest = graph.places().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        let hint = nearest.map_or("the level has none: check --scale and --up".into(), |nearest| {
            format!("the nearest is at {}", point_text(nearest))
        });
        return Err(Failure::Input(format!(
            "{flag} {} is near no floor; {hint}",
            point_text(point)
        )));
    };
    let fell_straight = |landing: &DVec3| {
        let fall = point.to(*landing);
        fall.reject(up).length() < rules.tuning().body.radius + CLOSE_ENOUGH
            && fall.length() < 2.5 * height
    };
    let feet = landing(level, rules, point).filter(fell_straight).unwrap_or(place);
    let moved: Vec3 = point.to(feet);
    if moved.length() > CLOSE_ENOUGH {
        note(format_args!(
            "{flag} {} is off the floor, so {} is used",
            point_text(point),
            point_text(feet)
        ));
    }
    Ok(feet)
}

fn not_found(graph: &Graph, drive: &Drive<'_>, out: &mut Output) -> Outcome {
    if drive.scenario.steps() > 0 {
        note(format_args!(
            "the graph has a route, but following it ended at {}",
            point_text(drive.state.position())
        ));
    }
    if out.wants_json() {
        out.json(&json!({ "found": false, "seconds": null, "moves": [], "resolution": object(&graph.spacing())? }))?;
    } else {
        writeln!(out, "No route was found. {}", caveat(graph.spacing()))?;
    }
    Err(Failure::Check)
}

fn plot(scenario: &Scenario, level: &Level, path: &Path) -> Outcome {
    let (mut run, mut plot, mut world) =
        (Run::new(scenario, level)?, Plot::new("route"), level.world().clone());
    plot.add(run.frame());
    while run.step_in(&mut world) {
        plot.add(run.frame());
    }
    Ok(plot.save(path, level)?)
}
