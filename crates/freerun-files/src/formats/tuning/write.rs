//! A tuning as TOML keys.

use freerun::tuning::Value;
use freerun::{Game, Tuning};

use crate::formats::document::{VERSION, game, literal};

/// The parts of a key's dotted name, and its value as TOML.
pub(super) type Entry = (Vec<String>, String);

pub(super) fn entries<G: Game>(tuning: &Tuning<G>) -> Vec<Entry> {
    let built_in = tuning.keys().filter_map(|key| {
        Some((key.name.split('.').map(String::from).collect(), literal_of(&tuning.get(key.name)?)))
    });
    built_in.chain(game::entries("game", &tuning.game)).collect()
}

pub(crate) fn literal_of(value: &Value) -> String {
    match value {
        Value::Number(number) => literal::number(number),
        Value::Flag(flag) => flag.to_string(),
        Value::Choice(name) => literal::text(name),
        Value::Curve(curve) => literal::curve(curve),
        Value::Vector(vector) => literal::numbers(vector.to_array()),
        _ => literal::text(literal::NEVER),
    }
}

/// One line for each key in which `tuning` differs from `base`.
pub(crate) fn differences<G: Game>(base: &Tuning<G>, tuning: &Tuning<G>) -> String {
    let base = entries(base);
    entries(tuning).iter().filter(|entry| !base.contains(entry)).map(line).collect()
}

/// A tuning file that names every key.
pub(crate) fn whole_file<G: Game>(tuning: &Tuning<G>) -> String {
    format!("version = {VERSION}\n{}", entries(tuning).iter().map(line).collect::<String>())
}

fn line((path, value): &Entry) -> String {
    let parts: Vec<String> = path.iter().map(|part| literal::key(part)).collect();
    format!("{} = {value}\n", parts.join("."))
}
