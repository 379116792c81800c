//! JSON Schemas and reference tables, made from the keys that the readers use.

use freerun::limits::MAX_CURVE_KEYS;
use freerun::tuning::{Key, KeyKind};
use freerun::{Ability, Button, Preset, Tuning};
use serde_json::{Map, Value, json};

use crate::FileKind;
use crate::formats::document::keys::{Holds, Key as FileKey};
use crate::formats::document::{VERSION, literal};
use crate::formats::scenario::keys;
use crate::formats::stage;
use crate::formats::tuning::{clip, literal_of, preset_names};

impl FileKind {
    /// A JSON Schema of such files, from which an editor completes and explains their keys.
    pub fn schema(self) -> String {
        let mut schema = match self {
            Self::Tuning => tuning(),
            Self::Scenario => table(&[keys::TOP]),
        };
        match self {
            Self::Tuning => {
                let shared = keys::TOP.iter().filter(|key| ["version", "preset"].contains(&key.0));
                shared.for_each(|key| schema["properties"][key.0] = scenario_key(key));
            }
            Self::Scenario => {
                schema["required"] = json!(["duration"]);
                schema["definitions"]["tuning"] = tuning();
            }
        }
        schema["definitions"]["curve"] = curve();
        let root = if self == Self::Tuning { "#" } else { "#/definitions/tuning" };
        schema["definitions"]["profile"] = keys_of_tuning(|key| {
            let shared = format!("{root}/properties/{}", key.name.replace('.', "/properties/"));
            json!({ "anyOf": [{ "$ref": shared }, { "const": literal::INHERIT }] })
        });
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!(format!("Freerun {self} file"));
        format!("{schema:#}\n")
    }

    /// Every key of such files with its meaning, as Markdown tables under third-level headings.
    pub fn reference(self) -> String {
        match self {
            Self::Tuning => tuning_reference(),
            Self::Scenario => scenario_reference(),
        }
    }
}

fn object(properties: Map<String, Value>) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn array(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn numbers(count: usize) -> Value {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": count, "maxItems": count })
}

fn curve() -> Value {
    let keys = json!({ "type": "array", "items": { "anyOf": [numbers(2), numbers(4)] }, "minItems": 1, "maxItems": MAX_CURVE_KEYS });
    let mut long = object(Map::new());
    long["properties"] = json!({ "keys": keys, "interpolation": { "enum": ["smooth", "linear"] } });
    long["required"] = json!(["keys"]);
    json!({ "anyOf": [keys, long] })
}

fn tuning() -> Value {
    let defaults = Tuning::<()>::default();
    let mut schema = keys_of_tuning(|key| tuning_key(key, &defaults));
    let by_name = |help: &str, one: Value| {
        let one = json!({ "anyOf": [one, { "const": literal::NEVER }] });
        json!({ "description": help, "type": "object", "additionalProperties": one })
    };
    let profile = json!({ "$ref": "#/definitions/profile" });
    schema["properties"]["profile"] = by_name("What differs for each kind of character.", profile);
    let curve = |(key, help): (&str, &str)| {
        (
            key.to_owned(),
            json!({ "description": help, "allOf": [{ "$ref": "#/definitions/curve" }] }),
        )
    };
    let text = |(key, help): (&str, &str)| {
        (key.to_owned(), json!({ "description": help, "type": "string" }))
    };
    let clip = object(clip::CURVES.map(curve).into_iter().chain(clip::SOURCE.map(text)).collect());
    schema["properties"]["clip"] = by_name("Root motions, for an effect to play.", clip);
    schema
}

/// The tables of a tuning or of a profile, with what `describe` gives for each key.
fn keys_of_tuning(describe: impl Fn(&Key) -> Value) -> Value {
    let mut schema = object(Map::new());
    for key in Tuning::<()>::default().keys() {
        let place = key.name.split('.').fold(&mut schema, |table, part| {
            if table.is_null() {
                *table = object(Map::new());
            }
            &mut table["properties"][part]
        });
        *place = describe(key);
    }
    schema["properties"]["game"] = json!({ "description": "The game's own tuning." });
    schema
}

fn tuning_key(key: &Key, defaults: &Tuning) -> Value {
    let parsed = |toml: &str| toml.parse::<toml::Value>().map_or(Value::Null, |value| json!(value));
    let [low, high] = [key.range.start(), key.range.end()].map(|end| parsed(&literal::number(end)));
    let ranged = |kind: &str| json!({ "type": kind, "minimum": low, "maximum": high });
    let mut schema = match key.kind {
        KeyKind::NumberOrNever => {
            json!({ "anyOf": [ranged("number"), { "const": literal::NEVER }] })
        }
        KeyKind::Count => ranged("integer"),
        KeyKind::Flag => json!({ "type": "boolean" }),
        KeyKind::Choice(names) => json!({ "enum": names }),
        KeyKind::Curve => json!({ "allOf": [{ "$ref": "#/definitions/curve" }] }),
        KeyKind::Vector => numbers(3),
        _ => ranged("number"),
    };
    let unit = if key.unit.is_empty() { String::new() } else { format!(" Unit: {}.", key.unit) };
    schema["description"] = json!(format!("{}{unit}", key.help()));
    schema["default"] = parsed(&value_in(defaults, key));
    schema
}

fn value_in(tuning: &Tuning, key: &Key) -> String {
    tuning.get(key.name).as_ref().map(literal_of).unwrap_or_default()
}

fn table(groups: &[&[FileKey]]) -> Value {
    object(
        groups.iter().copied().flatten().map(|key| (key.0.to_owned(), scenario_key(key))).collect(),
    )
}

fn scenario_key(&(_, holds, help): &FileKey) -> Value {
    let mut schema = value_of(holds);
    schema["description"] = json!(help);
    schema
}

fn value_of(holds: Holds) -> Value {
    let names = |names: Vec<&str>| array(json!({ "enum": names }));
    match holds {
        Holds::Version => json!({ "type": "integer", "minimum": 1, "maximum": VERSION }),
        Holds::Preset => json!({ "anyOf": [{ "enum": preset_names() }, { "type": "string" }] }),
        Holds::Number => json!({ "type": "number" }),
        Holds::Whole => json!({ "type": "integer", "minimum": 0 }),
        Holds::Flag => json!({ "type": "boolean" }),
        Holds::Text => json!({ "type": "string" }),
        Holds::Numbers(count) => numbers(count),
        Holds::Rows(count) => array(numbers(count)),
        Holds::Choice(choices) => json!({ "enum": choices }),
        Holds::Buttons => names(Button::ALL.iter().map(|button| button.name()).collect()),
        Holds::Abilities => names(Ability::ALL.iter().map(|ability| ability.name()).collect()),
        Holds::Tuning => json!({ "allOf": [{ "$ref": "#/definitions/tuning" }] }),
        Holds::Anything => json!({}),
        Holds::Either(one, other) => json!({ "anyOf": [value_of(*one), value_of(*other)] }),
        Holds::Table(groups) => table(groups),
        Holds::Tables(groups) => array(table(groups)),
    }
}

fn tuning_reference() -> String {
    let defaults = Tuning::<()>::default();
    let keys: Vec<&Key> = defaults.keys().collect();
    let parts = |key: &Key| key.name.split_once('.').unwrap_or(("Top level", key.name));
    let mut text = String::new();
    for table in keys.chunk_by(|a, b| parts(a).0 == parts(b).0) {
        text += &format!(
            "### {}\n\n| Key | Default | Unit | Range | Meaning |\n|---|---|---|---|---|\n",
            parts(table[0]).0
        );
        for key in table {
            let (name, default, range) = (parts(key).1, value_in(&defaults, key), range(key));
            text +=
                &format!("| `{name}` | `{default}` | {} | {range} | {} |\n", key.unit, key.help());
        }
        text += "\n";
    }
    text += "### Presets\n\n| Preset | Moves that are on | Other differences from `default` |\n|---|---|---|\n";
    text + &Preset::ALL.iter().map(|&preset| preset_row(preset, &keys)).collect::<String>()
}

fn preset_row(preset: Preset, keys: &[&Key]) -> String {
    let (tuning, defaults) = (preset.tuning::<()>(), Tuning::default());
    let (mut on, mut changed) = (Vec::new(), Vec::new());
    for key in keys {
        let value = value_in(&tuning, key);
        match key.name.strip_suffix(".enabled") {
            Some(name) => on.extend((value == "true").then_some(name)),
            None => changed.extend(
                (value != value_in(&defaults, key)).then(|| format!("`{} = {value}`", key.name)),
            ),
        }
    }
    format!("| `{}` | {} | {} |\n", preset.name(), on.join(", "), changed.join(", "))
}

fn range(key: &Key) -> String {
    let span = format!("{} to {}", key.range.start(), key.range.end());
    match key.kind {
        KeyKind::NumberOrNever => format!("{span}, or `\"never\"`"),
        KeyKind::Count => format!("{span}, whole"),
        KeyKind::Flag => String::new(),
        KeyKind::Choice(names) => format!("`\"{}\"`", names.join("\"`, `\"")),
        KeyKind::Curve => format!("y from {span}"),
        KeyKind::Vector => format!("length {span}"),
        _ => span,
    }
}

fn scenario_reference() -> String {
    let sections = [
        ("Top level", keys::TOP),
        ("`[start]`", keys::START),
        ("`[[input]]`", keys::INPUT),
        ("`[[effect]]`: one action", keys::ACTIONS),
        ("`[[effect]]`: other keys", keys::EFFECT),
        ("`[[retune]]`", keys::RETUNE),
        ("The shape of a `[[box]]`, `[[platform]]` or `[[volume]]`", stage::keys::SHAPE),
        ("`[[box]]` and `[[platform]]`", stage::keys::SOLID),
        ("`[[volume]]`", stage::keys::VOLUME),
        ("`[[line]]`", stage::keys::LINE),
        ("The motion of a `[[platform]]`, `[[volume]]` or `[[line]]`", stage::keys::MOTION),
        ("`[[change]]`", keys::CHANGE),
    ];
    let row = |&(name, holds, help): &FileKey| match holds {
        Holds::Choice(choices) => {
            format!("| `{name}` | {help} One of `\"{}\"`. |\n", choices.join("\"`, `\""))
        }
        _ => format!("| `{name}` | {help} |\n"),
    };
    let section = |(title, keys): (&str, &[FileKey])| {
        format!(
            "### {title}\n\n| Key | Meaning |\n|---|---|\n{}",
            keys.iter().map(row).collect::<String>()
        )
    };
    sections.map(section).join("\n")
}
