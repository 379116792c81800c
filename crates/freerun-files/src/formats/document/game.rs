//! Reads and writes a game's own data, knowing only how it serialises.
//!
//! It passes through JSON values, which unlike TOML's can say that an optional key exists and is
//! absent. The game `()` has no data, and skips whatever a file holds for another game.

use freerun::{Curve, Data};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml::de::DeValue;

use super::{Field, curve, literal};
use crate::Result;

/// `base`, with what `field` names changed.
pub(crate) fn read<T: Data>(base: &T, field: &Field) -> Result<T> {
    let before = to_json(base);
    if before.is_null() && size_of::<T>() == 0 {
        return Ok(base.clone());
    }
    let data = T::deserialize(&merge(&before, field)?);
    let data = data.map_err(|cause| {
        culprit::<T>(&before, "", field).error(format_args!("is wrong: {cause}"))
    })?;
    refuse_unknown(&to_json(&data), field)?;
    Ok(data)
}

/// Carries a change of the base data, from `before` to `after`, over to a profile's `own` data.
///
/// A key that the profile had left as in `before` becomes as in `after`. Its other keys stay.
pub(crate) fn rebase<T: Data>(own: &T, before: &T, after: &T) -> T {
    fn follow(own: &Value, before: &Value, after: &Value) -> Value {
        let keys =
            |value: &Value| value.as_object().map(|table| Vec::from_iter(table.keys().cloned()));
        let is_one_table = [before, after].iter().all(|other| keys(other) == keys(own));
        match own.as_object().filter(|_| is_one_table && as_curve(own).is_none()) {
            _ if own == before => after.clone(),
            Some(table) => {
                let entry = |(key, own): (&String, _)| {
                    (key.clone(), follow(own, &before[key], &after[key]))
                };
                table.iter().map(entry).collect()
            }
            None => own.clone(),
        }
    }
    let followed = follow(&to_json(own), &to_json(before), &to_json(after));
    T::deserialize(&followed).unwrap_or_else(|_| own.clone())
}

/// Every key of `data` below `path`, with its value as TOML.
pub(crate) fn entries<T: Data>(path: &str, data: &T) -> Vec<(Vec<String>, String)> {
    fn collect(path: Vec<String>, value: &Value, entries: &mut Vec<(Vec<String>, String)>) {
        match value.as_object().filter(|_| as_curve(value).is_none()) {
            Some(table) => table.iter().for_each(|(key, value)| {
                collect([&path[..], std::slice::from_ref(key)].concat(), value, entries);
            }),
            None => entries.push((path, to_toml(value))),
        }
    }
    let mut entries = Vec::new();
    if size_of::<T>() > 0 {
        collect(vec![path.to_owned()], &to_json(data), &mut entries);
    }
    entries
}

/// All of `data` as one TOML value.
pub(crate) fn inline<T: Data>(data: &T) -> String {
    to_toml(&to_json(data))
}

/// Going by way of text keeps an `f32` as short as it was typed.
pub(crate) fn to_json(data: &impl Serialize) -> Value {
    serde_json::to_string(data).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

fn as_curve(value: &Value) -> Option<Curve> {
    Curve::deserialize(value).ok().filter(|_| value.is_object())
}

fn to_toml(value: &Value) -> String {
    if let Some(curve) = as_curve(value) {
        return literal::curve(&curve);
    }
    match value {
        Value::Null => literal::text(literal::NEVER),
        Value::String(text) => literal::text(text),
        Value::Array(items) => literal::list(items.iter().map(to_toml)),
        Value::Object(table) => {
            let entry =
                |(key, value): (&String, _)| format!("{} = {}", literal::key(key), to_toml(value));
            format!("{{ {} }}", table.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn merge(base: &Value, field: &Field) -> Result<Value> {
    if as_curve(base).is_some() && field.as_text().is_none() {
        return curve::read(field).map(|curve| to_json(&curve));
    }
    Ok(match field.value() {
        DeValue::String(text) if text == literal::NEVER && !base.is_string() => Value::Null,
        DeValue::String(text) => Value::from(text.as_ref()),
        DeValue::Boolean(flag) => Value::from(*flag),
        DeValue::Array(_) => {
            field.list("a list")?.map(|item| merge(&base[0], &item)).collect::<Result<_>>()?
        }
        DeValue::Table(_) => Value::Object(merge_table(base, field)?),
        _ => match field.as_integer() {
            Some(whole) => Value::from(whole),
            None => Value::from(field.number::<f64>()?),
        },
    })
}

fn merge_table(base: &Value, field: &Field) -> Result<Map<String, Value>> {
    let table = field.table()?;
    let mut merged = base.as_object().cloned().unwrap_or_default();
    // An enum is a table whose one key names its variant, so another key takes that one's place.
    if let ([only], 1) = (table.fields(), merged.len()) {
        merged.retain(|key, _| key == only.key());
    }
    for field in table.fields() {
        merged.insert(field.key().to_owned(), merge(&base[field.key()], field)?);
    }
    Ok(merged)
}

/// The innermost field that is wrong by itself. `pointer` is where `field` is within `whole`.
fn culprit<'a, T: Data>(whole: &Value, pointer: &str, field: &Field<'a>) -> Field<'a> {
    let inner = field.table().ok().and_then(|table| {
        table.fields().iter().find_map(|inner| {
            let (pointer, mut changed) = (format!("{pointer}/{}", inner.key()), whole.clone());
            let value = changed.pointer_mut(&pointer)?;
            *value = merge(value, inner).ok()?;
            T::deserialize(&changed).is_err().then(|| culprit::<T>(whole, &pointer, inner))
        })
    });
    inner.unwrap_or_else(|| field.clone())
}

/// Refuses a key that the game does not have. Serde skips such keys silently, so they are found as
/// those missing from `kept`, which is the data after it has been read and serialised again.
fn refuse_unknown(kept: &Value, field: &Field) -> Result<()> {
    let Some(known) = kept.as_object().filter(|_| field.is_table()) else {
        return Ok(());
    };
    field.table()?.fields().iter().try_for_each(|inner| match known.get(inner.key()) {
        Some(value) => refuse_unknown(value, inner),
        None => Err(inner.unknown(&known.keys().map(String::as_str).collect::<Vec<_>>())),
    })
}
