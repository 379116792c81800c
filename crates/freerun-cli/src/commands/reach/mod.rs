//! `freerun reach`: what a player can get to, where they get stuck, and where they can leave the level.

mod picture;
mod survey;

use std::io::Write;
use std::path::PathBuf;

use freerun_files::FileGuard;
use freerun_nav::Access;
use serde_json::{Value, json};

use self::survey::{Difference, Finding, Survey};
use crate::failure::{Failure, Outcome};
use crate::level_args::LevelArgs;
use crate::output::{Output, object};
use crate::report_args::svg_name;
use crate::routes::{SearchArgs, caveat, point_text, usual_tuning, write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// A tuning file or a preset. Give it twice to compare two [default: `default`, or `parkour` for the harbour]
    #[arg(long, value_name = "TUNING")]
    tuning: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
    /// Where to write the picture and the scenarios that prove what was found
    #[arg(long, value_name = "FOLDER", default_value = "reach")]
    out: PathBuf,
    /// Write the picture here [default: reach.svg in that folder]
    #[arg(long, value_name = "FILE.svg", value_parser = svg_name)]
    plot: Option<PathBuf>,
    /// The most pits, ways out and differences to describe and prove, of each
    #[arg(long, value_name = "N", default_value_t = 10)]
    keep: usize,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    if args.tuning.len() > 2 {
        return Err(Failure::Usage("--tuning may be given twice at most".into()));
    }
    let mut guard = FileGuard::default();
    let level = guard.reading(|| args.level.load())?;
    let usual = [usual_tuning(&args.level.level).to_owned()];
    let tunings = if args.tuning.is_empty() { &usual[..] } else { &args.tuning };
    let rules: Vec<_> =
        tunings.iter().map(|path| args.search.rules(path, &mut guard)).collect::<Outcome<_>>()?;
    let plot = args.plot.clone().unwrap_or(args.out.join("reach.svg"));
    let mut files = Files { guard, folder: &args.out };
    files.claim(&plot)?;

    let surveys =
        tunings.iter().zip(rules).map(|(path, rules)| Survey::new(&args, &level, path, rules));
    let surveys: Vec<Survey<'_>> = surveys.collect::<Outcome<_>>()?;
    let first = &surveys[0];
    let (pits, escapes) = (first.prove_pits(&mut files)?, first.prove_escapes(&mut files)?);
    let differences = match &surveys[..] {
        [a, b] => {
            vec![a.beyond(b, "only-first", &mut files)?, b.beyond(a, "only-second", &mut files)?]
        }
        _ => Vec::new(),
    };
    write(&plot, picture::draw(&surveys, &differences, &pits, &escapes).as_bytes())?;

    if out.wants_json() {
        let mut report = summary(first)?;
        (report["pits"], report["escapes"]) = (object(&pits)?, object(&escapes)?);
        (report["picture"], report["note"]) =
            (plot.to_string_lossy().into(), caveat(first.graph.spacing()).into());
        if let ([_, second], [only_first, only_second]) = (&surveys[..], &differences[..]) {
            (report["only_first"], report["only_second"]) =
                (object(only_first)?, object(only_second)?);
            report["other"] = summary(second)?;
        }
        return Ok(out.json(&report)?);
    }
    surveys.iter().try_for_each(|survey| print_summary(survey, out))?;
    print_findings("pit", &pits, out)?;
    print_findings("way out", &escapes, out)?;
    for (survey, Difference { area, places, .. }) in surveys.iter().zip(&differences) {
        out.row("only with", format_args!("{}: {area:.0} m²", survey.name))?;
        print_findings("", places, out)?;
    }
    out.row("picture", plot.display())?;
    Ok(writeln!(out, "\n{}", caveat(first.graph.spacing()))?)
}

/// The files that a run writes, none of which may be one that it has read.
struct Files<'a> {
    guard: FileGuard,
    folder: &'a std::path::Path,
}

impl Files<'_> {
    fn claim(&mut self, path: &std::path::Path) -> Outcome {
        if path.starts_with(self.folder) {
            let made = std::fs::create_dir_all(self.folder);
            made.map_err(|cause| {
                Failure::Input(format!("{}: cannot be made: {cause}", self.folder.display()))
            })?;
        }
        self.guard.claim(path).map_err(|error| Failure::Usage(error.to_string()))
    }
}

fn summary(survey: &Survey<'_>) -> Outcome<Value> {
    let moves: serde_json::Map<String, Value> = survey
        .area_by_move()
        .into_iter()
        .map(|(name, area)| (name.to_string(), area.into()))
        .collect();
    Ok(json!({
        "tuning": survey.name,
        "resolution": object(&survey.graph.spacing())?,
        "reached_area": survey.area(|tile| tile.access != Access::NotFound),
        "not_found_area": survey.area(|tile| tile.access == Access::NotFound),
        "moves": moves,
        "pit_count": survey.reach.pits().len(),
        "escape_count": survey.reach.escapes().len(),
    }))
}

fn print_summary(survey: &Survey<'_>, out: &mut Output) -> std::io::Result<()> {
    out.row("tuning", &survey.name)?;
    out.row(
        "reached",
        format_args!("{:.0} m²", survey.area(|tile| tile.access != Access::NotFound)),
    )?;
    for (name, area) in survey.area_by_move() {
        out.row("", format_args!("{area:.0} m² by {name}"))?;
    }
    out.row(
        "not found",
        format_args!("{:.0} m²", survey.area(|tile| tile.access == Access::NotFound)),
    )?;
    out.row("pits", survey.reach.pits().len())?;
    out.row("ways out", survey.reach.escapes().len())?;
    writeln!(out)
}

fn print_findings(label: &str, findings: &[Finding], out: &mut Output) -> std::io::Result<()> {
    findings.iter().try_for_each(|Finding { position, area, scenario }| {
        let area = area.map_or(String::new(), |area| format!(", {area:.0} m²"));
        let proof = scenario.as_deref().unwrap_or("not proved: the run there failed");
        out.row(label, format_args!("at {}{area}: {proof}", point_text((*position).into())))
    })
}
