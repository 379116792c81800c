//! Reads the top level of a scenario file.

use std::path::Path;

use freerun::limits::TICK_RATES;
use freerun::{Game, Rules, Tuning};

use super::start::Start;
use super::{FILE_BYTES, Scenario, change, effect, input, keys};
use crate::formats::document::keys::{Key, lists, names};
use crate::formats::document::{Document, Entry, Field, Split, Table};
use crate::formats::source::{self, Fetch};
use crate::formats::stage::Need;
use crate::formats::tuning::{self, Presets};
use crate::{Result, Stage};

/// The longest run, in seconds: a day.
const DURATION: f64 = 86_400.0;
/// The most inputs, the most effects, and the most changes of the world.
const ENTRIES: usize = 400_000;
/// The most changes of tuning.
const RETUNES: usize = 10_000;
/// Each change of tuning makes the rules of every profile again. This many take about 100 MB.
const RETUNED_PROFILES: usize = 30_000;
/// The ticks a second of a scenario that does not say.
const DEFAULT_TICK_RATE: u32 = 60;

pub(super) fn read<G: Game>(path: &Path, bytes: &[u8], fetch: &mut Fetch) -> Result<Scenario<G>> {
    source::check_size(path, bytes.len() as u64, FILE_BYTES)?;
    let text = source::text(bytes);
    let split = Split::of(&text, &lists(keys::TOP));
    let document = Document::parse_split(path, &text, &split)?;
    let root = known_keys(document.root()?)?;
    let tick_rate = root.read("tick_rate", tick_rate)?.unwrap_or(DEFAULT_TICK_RATE);
    let base = Presets::new(&mut |preset| fetch(preset)).base(&root)?;
    let rules = retuned(base, &root, tick_rate, fetch)?;
    let start = Start::read(&root, &rules)?;

    let mut scenario = Scenario::starting(Stage::read(&root)?, rules, start);
    let timed = |name, known, limit| timed(&root, name, known, limit, tick_rate);
    for (step, entry) in timed("input", &[keys::INPUT], ENTRIES)? {
        let input = entry.read(|table| input::read(scenario.input(step), &table))?;
        scenario.inputs.push(step, input);
    }
    let mut profiles = 0;
    for (step, entry) in timed("retune", &[keys::RETUNE], RETUNES)? {
        let rules = entry.read(|table| {
            let rules = retuned(scenario.rules(step).tuning().clone(), &table, tick_rate, fetch)?;
            profiles += rules.tuning().profiles.len();
            let cause =
                format_args!("makes more than {RETUNED_PROFILES} copies of profiles in all");
            if profiles > RETUNED_PROFILES { Err(table.whole().error(cause)) } else { Ok(rules) }
        })?;
        scenario.retunes.push(step, rules);
    }
    for (step, entry) in timed("effect", &[keys::ACTIONS, keys::EFFECT], ENTRIES)? {
        let effect = entry.read(|table| effect::read(&table, scenario.rules(step)))?;
        scenario.effects.push(step, effect);
    }
    for (step, entry) in timed("change", &[keys::CHANGE], ENTRIES)? {
        let from = scenario.start.tick().saturating_add(step);
        let (change, name) = entry.read(|table| change::read(&table, from))?;
        scenario.changes.push(step, change);
        name.into_iter().for_each(|name| scenario.stage.require(path, name, Need::Body));
    }
    scenario.steps = step_at(root.need("duration")?, tick_rate)?;
    Ok(scenario)
}

/// Refuses unknown keys, with a hint for those that belong in a table.
fn known_keys(root: Table<'_>) -> Result<Table<'_>> {
    let tuning_keys = tuning::top_level_keys();
    if let Some(field) = root.fields().iter().find(|field| tuning_keys.contains(&field.key())) {
        return Err(field.unknown(&[&format!("tuning.{}", field.key())]));
    }
    root.declared(&[keys::TOP])
}

fn tick_rate(field: &Field) -> Result<u32> {
    Ok(field.whole((*TICK_RATES.start()).into()..=(*TICK_RATES.end()).into())? as u32)
}

fn step_at(seconds: &Field, tick_rate: u32) -> Result<u64> {
    Ok((seconds.within(0.0..=DURATION)? * f64::from(tick_rate)).round() as u64)
}

/// The rules for `base` with the changes of a table's `tuning`.
fn retuned<G: Game>(
    base: Tuning<G>,
    table: &Table,
    tick_rate: u32,
    fetch: &mut Fetch,
) -> Result<Rules<G>> {
    let tuning = match table.get("tuning") {
        Some(changes) => tuning::apply(base, &changes.table()?, &[], fetch)?,
        None => base,
    };
    Rules::new(tuning, tick_rate).map_err(|error| table.whole().locate(error))
}

/// The `[[name]]` tables with their steps, in order of step and then of the file.
fn timed<'a>(
    root: &Table<'a>,
    name: &str,
    known: &[&[Key]],
    limit: usize,
    tick_rate: u32,
) -> Result<Vec<(u64, Entry<'a>)>> {
    let known = names(known);
    let step_of = |table: Table| table.only(&known)?.read("at", |at| step_at(at, tick_rate));
    let with_step = |entry: Entry<'a>| Ok((entry.read(step_of)?.unwrap_or(0), entry));
    let entries = root.each(name, limit)?.into_iter().map(with_step);
    let mut entries = entries.collect::<Result<Vec<_>>>()?;
    entries.sort_by_key(|&(step, _)| step);
    Ok(entries)
}
