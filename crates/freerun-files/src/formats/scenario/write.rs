//! A scenario as the text of its file.

use std::path::Path;

use freerun::{Game, Input, Preset};

use super::{Scenario, change, effect, input};
use crate::formats::document::{VERSION, literal};
use crate::formats::tuning::differences;

/// Times are written to four decimals, which tell any two ticks apart.
const TIME_PRECISION: f64 = 1e4;

pub(super) fn to_toml<G: Game>(scenario: &Scenario<G>, path: &Path) -> String {
    let (tuning, tick_rate) = (scenario.rules.tuning(), scenario.rules.tick_rate());
    let from_each =
        Preset::ALL.iter().map(|&preset| (preset, differences(&preset.tuning(), tuning)));
    let (preset, changes) =
        from_each.min_by_key(|(_, changes)| changes.lines().count()).unwrap_or_default();

    let seconds = |step: u64| {
        literal::number(
            (step as f64 / f64::from(tick_rate) * TIME_PRECISION).round() / TIME_PRECISION,
        )
    };

    let mut text = literal::line("version", VERSION) + &scenario.stage.top_toml(Some(path));
    text += &literal::line("preset", literal::text(preset.name()));
    text += &scenario.start.top_toml();
    text += &literal::line("tick_rate", tick_rate);
    text += &literal::line("duration", seconds(scenario.steps));
    for (table, keys) in [("start", scenario.start.toml()), ("tuning", changes)] {
        if !keys.is_empty() {
            text += &format!("\n[{table}]\n{keys}");
        }
    }
    text += scenario.stage.tables_toml();

    let mut add = |table: &str, step: u64, keys: String| {
        text += &format!("\n[[{table}]]\nat = {}\n{keys}", seconds(step))
    };
    let mut before = tuning;
    for (step, rules) in scenario.retunes.iter() {
        let changes = differences(std::mem::replace(&mut before, rules.tuning()), rules.tuning());
        add("retune", step, changes.lines().map(|line| format!("tuning.{line}\n")).collect());
    }
    // A step ignores an effect that is not valid, and a file cannot hold one.
    let is_valid = |&(step, effect): &(u64, _)| scenario.rules(step).check(effect).is_ok();
    for (step, effect) in scenario.effects.iter().filter(is_valid) {
        add("effect", step, effect::toml(effect));
    }
    for (step, one) in scenario.changes.iter() {
        add("change", step, change::toml(one, scenario.start.tick().saturating_add(step)));
    }
    let mut before = Input::default();
    for (step, input) in scenario.inputs.iter() {
        add("input", step, input::toml(&std::mem::replace(&mut before, *input), input));
    }
    text
}
