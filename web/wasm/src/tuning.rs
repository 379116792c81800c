//! Tunings: from an object with the keys of a tuning file, or from what the readers made of one.

use crate::Result;
use freerun::tuning::Value;
use freerun::{Curve, CurveKey, Error, Interpolation, Preset, Tuning};
use freerun_script::Scripted;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawTuning(pub(crate) Tuning<Scripted>);

#[wasm_bindgen]
impl RawTuning {
    pub fn of_table(preset: &str, table: &str) -> Result<Self> {
        let unknown =
            || format!("\"{preset}\" is unknown: there are {}", Self::presets().join(", "));
        let preset = Preset::from_name(preset).ok_or_else(|| Error::new("preset", unknown()))?;
        let mut tuning = preset.tuning();
        for (key, value) in serde_json::from_str::<serde_json::Map<_, _>>(table)? {
            set(&mut tuning, &key, &value)?;
        }
        tuning.validate()?;
        Ok(Self(tuning))
    }

    pub fn of_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(postcard::from_bytes(bytes)?))
    }

    pub fn presets() -> Vec<String> {
        Preset::ALL.iter().map(|preset| preset.name().into()).collect()
    }

    /// A key's value as JSON.
    pub fn get(&self, key: &str) -> Option<String> {
        // By way of its shortest digits, 0.35 stays 0.35.
        let widen = |number: f32| number.to_string().parse::<f64>().unwrap_or_default();
        let value = match self.0.get(key)? {
            Value::Number(number) => json!(widen(number)),
            Value::Flag(flag) => json!(flag),
            Value::Choice(choice) => json!(choice),
            Value::Vector(vector) => json!(vector.to_array().map(widen)),
            Value::Curve(curve) => {
                curve.keys().iter().map(|key| json!([key.x, key.y].map(widen))).collect()
            }
            _ => json!("never"),
        };
        Some(value.to_string())
    }
}

/// Sets a key, or every key of a table. The tuning checks that a value is of its key's kind.
fn set(tuning: &mut Tuning<Scripted>, key: &str, json: &Json) -> Result {
    let value = match json {
        _ if key.split('.').next() == Some("clip") => {
            Err("can be given only in a tuning file".into())
        }
        Json::Object(table) if !table.contains_key("keys") => {
            return table
                .iter()
                .try_for_each(|(inner, json)| set(tuning, &format!("{key}.{inner}"), json));
        }
        Json::Bool(flag) => Ok(Value::Flag(*flag)),
        Json::String(word) if word == "never" => Ok(Value::Never),
        Json::String(word) => Ok(Value::Choice(word.clone())),
        Json::Number(_) => number(json).map(Value::Number),
        _ => match numbers(json).as_deref() {
            Ok(&[x, y, z]) => Ok(Value::Vector([x, y, z].into())),
            _ => curve(json).map(Value::Curve),
        },
    };
    Ok(tuning.set(key, value.map_err(|cause| Error::new(key, cause))?)?)
}

type Reading<T> = std::result::Result<T, String>;

fn misshapen() -> String {
    "must be a number, a boolean, a word, three numbers, or a curve of [x, y] keys".into()
}

fn number(json: &Json) -> Reading<f32> {
    json.as_f64().map(|number| number as f32).ok_or_else(misshapen)
}

fn numbers(json: &Json) -> Reading<Vec<f32>> {
    json.as_array().ok_or_else(misshapen)?.iter().map(number).collect()
}

fn curve(json: &Json) -> Reading<Curve> {
    let interpolation = match json.get("interpolation").map(Json::as_str) {
        None | Some(Some("smooth")) => Interpolation::Smooth,
        Some(Some("linear")) => Interpolation::Linear,
        _ => return Err("must have an interpolation of \"smooth\" or \"linear\"".into()),
    };
    let key = |json| match numbers(json)?[..] {
        [x, y] => Ok(CurveKey::new(x, y)),
        [x, y, slope_in, slope_out] => Ok(CurveKey::new(x, y).with_slopes(slope_in, slope_out)),
        _ => Err(misshapen()),
    };
    let keys = json.get("keys").unwrap_or(json).as_array().ok_or_else(misshapen)?;
    let keys: Vec<CurveKey> = keys.iter().map(key).collect::<Reading<_>>()?;
    Curve::with_interpolation(keys, interpolation).map_err(|error| error.cause().into())
}
