//! Tuning keys as Godot's properties.

use super::curves;
use crate::convert::{IntoGodot, number, text, vector};
use crate::errors::Outcome;
use freerun::Tuning;
use freerun::tuning::{Key, KeyKind, Value};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use std::sync::LazyLock;

/// What stands for a key's `never`, since the inspector has no field for an absent number.
const NEVER: f64 = -1.0;

/// An edited curve is saved under a second name. Godot warns of a saved property that starts as an object.
const STORED: &str = "edited/";

/// Every key, under the name of its property.
static KEYS: LazyLock<Vec<(String, &'static Key)>> = LazyLock::new(|| {
    Tuning::<()>::default().keys().map(|key| (key.name.replace('.', "_"), key)).collect()
});

pub fn key(property: &StringName) -> Option<&'static Key> {
    let property = property.to_string();
    let property = property.strip_prefix(STORED).unwrap_or(&property);
    KEYS.iter().find(|(name, _)| *name == property).map(|(_, key)| *key)
}

/// The key of a name in files, which may have a profile before it.
pub fn named(name: &str) -> Outcome<&'static Key> {
    let own = name
        .strip_prefix("profile.")
        .and_then(|rest| rest.split_once('.'))
        .map_or(name, |(_, own)| own);
    let found = KEYS.iter().find(|(_, key)| key.name == own).map(|(_, key)| *key);
    Ok(found.ok_or_else(|| format!("{name} is not a tuning key"))?)
}

pub fn help(key: &Key) -> String {
    let help = key.help().replace('`', "");
    match key.kind {
        KeyKind::NumberOrNever => format!("{help} {NEVER} is never."),
        KeyKind::Curve if !key.unit.is_empty() => format!("{help} ({})", key.unit),
        _ => help,
    }
}

pub fn list(is_stored: impl Fn(&Key) -> bool) -> Vec<PropertyInfo> {
    let (mut list, mut group) = (Vec::new(), None);
    for (name, key) in KEYS.iter() {
        let table = key.name.split_once('.').map_or("", |(table, _)| table);
        if group.replace(table) != Some(table) {
            let prefix = if table.is_empty() { String::new() } else { format!("{table}_") };
            list.push(PropertyInfo::new_group(
                &GString::from(table).capitalize().to_string(),
                &prefix,
            ));
        }
        list.push(PropertyInfo { usage: PropertyUsageFlags::EDITOR, ..property(name, key) });
        if is_stored(key) {
            let stored = property(&format!("{STORED}{name}"), key);
            list.push(PropertyInfo { usage: PropertyUsageFlags::STORAGE, ..stored });
        }
    }
    list
}

fn property(name: &str, key: &Key) -> PropertyInfo {
    let (low, high) = (f64::from(*key.range.start()), key.range.end());
    let suffix = if key.unit.is_empty() { String::new() } else { format!("suffix:{}", key.unit) };
    let hinted = |property: PropertyInfo, hint, text: String| {
        property.with_hint_info(PropertyHintInfo {
            hint,
            hint_string: text.trim_end_matches(',').into(),
        })
    };
    let range = |low: f64, step| format!("{},{high},{step},{suffix}", low as f32);
    match key.kind {
        KeyKind::Count => {
            hinted(PropertyInfo::new_export::<i64>(name), PropertyHint::RANGE, range(low, 1.0))
        }
        KeyKind::NumberOrNever => {
            hinted(PropertyInfo::new_export::<f64>(name), PropertyHint::RANGE, range(NEVER, 0.001))
        }
        KeyKind::Flag => PropertyInfo::new_export::<bool>(name),
        KeyKind::Choice(names) => {
            hinted(PropertyInfo::new_export::<GString>(name), PropertyHint::ENUM, names.join(","))
        }
        KeyKind::Curve => PropertyInfo::new_export::<Option<Gd<godot::classes::Curve>>>(name),
        KeyKind::Vector => {
            hinted(PropertyInfo::new_export::<Vector3>(name), PropertyHint::NONE, suffix.clone())
        }
        _ => hinted(PropertyInfo::new_export::<f64>(name), PropertyHint::RANGE, range(low, 0.001)),
    }
}

pub fn to_variant(key: &Key, value: &Value) -> Variant {
    match value {
        Value::Number(number) if key.kind == KeyKind::Count => (*number as i64).to_variant(),
        // Through its shortest text, 0.35 stays 0.35 and does not become 0.349999994.
        Value::Number(number) => {
            number.to_string().parse().unwrap_or(f64::from(*number)).to_variant()
        }
        Value::Never => NEVER.to_variant(),
        Value::Flag(flag) => flag.to_variant(),
        Value::Choice(name) => name.to_variant(),
        Value::Vector(vector) => vector.godot().to_variant(),
        Value::Curve(curve) => curves::draw(curve).to_variant(),
        _ => Variant::nil(),
    }
}

/// The core then checks that it suits the key.
pub fn from_variant(key: &Key, value: &Variant) -> Outcome<Value> {
    if let Ok(curve) = value.try_to() {
        return Ok(Value::Curve(curves::read(key, &curve)?));
    }
    let is_never = |number: f64| {
        key.kind == KeyKind::NumberOrNever && (number < 0.0 || number == f64::INFINITY)
    };
    let plain = number(value)
        .map(|number| if is_never(number) { Value::Never } else { Value::Number(number as f32) })
        .or_else(|| value.try_to().ok().map(Value::Flag))
        .or_else(|| text(value).map(Value::Choice))
        .or_else(|| value.try_to().ok().map(|given| Value::Vector(vector(given))));
    Ok(plain.ok_or_else(|| format!("{} cannot be {value}", key.name))?)
}
