//! Reads the top level of a scenario file.

use std::io;
use std::path::Path;

use freerun::limits::TICK_RATES;
use freerun::{Game, Rules, Tuning};

use super::start::Start;
use super::{FILE_BYTES, Scenario, effect, input, keys};
use crate::formats::document::keys::Key;
use crate::formats::document::{Document, Field, Table};
use crate::formats::source;
use crate::formats::tuning::{self, Presets};
use crate::{Result, Stage};

/// The longest run, in seconds: a day.
const DURATION: f64 = 86_400.0;
/// The most inputs, and the most effects.
const ENTRIES: usize = 400_000;
/// The most changes of tuning.
const RETUNES: usize = 10_000;

pub(super) fn read<G: Game>(
    path: &Path,
    bytes: &[u8],
    fetch: &mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Scenario<G>> {
    source::check_size(path, bytes.len() as u64, FILE_BYTES)?;
    let text = source::text(bytes);
    let document = Document::parse(path, &text)?;
    let root = known_keys(document.root()?)?;
    let tick_rate = root.read("tick_rate", tick_rate)?.unwrap_or(60);
    let rules = retuned(Presets::new(fetch).base(&root)?, &root, tick_rate)?;
    let start = Start::read(&root, &rules)?;

    let mut scenario = Scenario::starting(Stage::read(&root)?, rules, start);
    for (step, table) in timed(&root, "input", &[keys::INPUT], ENTRIES, tick_rate)? {
        let input = input::read(scenario.input(step), &table)?;
        scenario.inputs.push(step, input);
    }
    for (step, table) in timed(&root, "effect", &[keys::ACTIONS, keys::EFFECT], ENTRIES, tick_rate)?
    {
        scenario.effects.push(step, effect::read(&table)?);
    }
    for (step, table) in timed(&root, "retune", &[keys::RETUNE], RETUNES, tick_rate)? {
        let rules = retuned(scenario.rules(step).tuning().clone(), &table, tick_rate)?;
        scenario.retunes.push(step, rules);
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
fn retuned<G: Game>(base: Tuning<G>, table: &Table, tick_rate: u32) -> Result<Rules<G>> {
    let tuning = match table.get("tuning") {
        Some(changes) => tuning::apply(base, &changes.table()?, &[])?,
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
) -> Result<Vec<(u64, Table<'a>)>> {
    let with_step = |field: &Field<'a>| {
        let table = field.table()?.declared(known)?;
        Ok((table.read("at", |at| step_at(at, tick_rate))?.unwrap_or(0), table))
    };
    let mut tables = root.each(name, limit)?.iter().map(with_step).collect::<Result<Vec<_>>>()?;
    tables.sort_by_key(|&(step, _)| step);
    Ok(tables)
}
