//! Values as TOML text that reads back to the same bits.

use std::fmt::{Debug, Display};

use freerun::{Curve, CurveKey, Interpolation};

/// What stands for an absent number.
pub(crate) const NEVER: &str = "never";
/// What takes a key out of a preset's profile, so that it follows the rest of the tuning again.
pub(crate) const INHERIT: &str = "inherit";

/// The shortest digits of an `f32` or `f64`.
pub(crate) fn number(number: impl Debug) -> String {
    let digits = format!("{number:?}");
    match digits.strip_suffix(".0") {
        // TOML reads `-0` as 0, so a negative zero keeps its decimal point.
        Some(whole) if whole != "-0" => whole.to_owned(),
        _ => digits,
    }
}

pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub(crate) fn numbers(numbers: impl IntoIterator<Item = impl Debug>) -> String {
    list(numbers.into_iter().map(number))
}

pub(crate) fn text(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

/// A key, quoted if it has to be.
pub(crate) fn key(key: &str) -> String {
    toml_edit::Key::new(key).to_string()
}

/// The short form where that says everything, and otherwise the long one.
pub(crate) fn curve(curve: &Curve) -> String {
    let key = |key: &CurveKey| {
        numbers([key.x, key.y].into_iter().chain(key.slopes.into_iter().flatten()))
    };
    let keys = list(curve.keys().iter().map(key));
    if curve.interpolation() == Interpolation::Linear {
        format!("{{ keys = {keys}, interpolation = \"linear\" }}")
    } else if curve.keys().iter().any(|key| key.slopes.is_some()) {
        format!("{{ keys = {keys} }}")
    } else {
        keys
    }
}

/// `key = value` on a line of its own.
pub(crate) fn line(key: &str, value: impl Display) -> String {
    format!("{key} = {value}\n")
}
