//! `FreerunTuning`: a preset, and what differs from it.
//!
//! Its properties are made from the keys that the core declares. They are not stored one by one,
//! since Godot leaves out a value that equals the class's default, and that may differ from the
//! chosen preset's. What differs is stored as one text instead.

mod curves;
mod inspector;
mod properties;

use crate::errors::{Outcome, attempt, attempt_with_code};
use crate::{driver, files};
use curves::Curves;
use freerun::tuning::{Key, KeyKind, Profile, Value};
use freerun::{Clip, Name, Preset, Rules, Tuning};
use freerun_files::TuningFile;
use freerun_script::Scripted;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

static EPOCH: AtomicU64 = AtomicU64::new(0);

/// Changes whenever any rules may have: with a tuning, the moves or the tick rate.
pub fn epoch() -> u64 {
    EPOCH.load(Relaxed)
}

pub fn touch() {
    EPOCH.fetch_add(1, Relaxed);
}

pub fn follow_tick_rate() {
    static RATE: AtomicU32 = AtomicU32::new(0);
    let rate = driver::tick_rate();
    if RATE.swap(rate, Relaxed) != rate {
        touch();
    }
}

/// The rules of a character that has no usable tuning yet.
pub fn default_rules() -> Rules<Scripted> {
    static RULES: LazyLock<Rules<Scripted>> =
        LazyLock::new(|| Rules::new(Tuning::default(), 60).expect("the default preset is valid"));
    RULES.clone()
}

pub fn rules(tuning: Option<&Gd<FreerunTuning>>) -> Outcome<Rules<Scripted>> {
    let Some(tuning) = tuning else {
        return Ok(Rules::new(Tuning::default(), driver::tick_rate())?);
    };
    follow_tick_rate();
    let (tuning, now) = (tuning.bind(), epoch());
    if let Some((_, rules)) = tuning.rules.borrow().as_ref().filter(|(made, _)| *made == now) {
        return Ok(rules.clone());
    }
    let rules = Rules::new(tuning.resolve()?.with_game(()), driver::tick_rate())?;
    tuning.rules.replace(Some((now, rules.clone())));
    Ok(rules)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Changes {
    keys: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    profiles: BTreeMap<Name, Profile>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    clips: BTreeMap<Name, Clip>,
}

/// The numbers and curves that give movement its feel, in metres, seconds and degrees.
///
/// Each key of a tuning file is a property, with `_` for its dot: `walk.speed` is `walk_speed`.
/// Characters follow a change at once.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct FreerunTuning {
    /// What the keys start from. Those that you have changed stay when it changes.
    #[export]
    #[var(get, set)]
    preset: PhantomVar<GString>,
    /// What differs from the preset, as it is saved.
    #[export(storage)]
    #[var(get, set)]
    changes: PhantomVar<GString>,
    /// The tuning file that the two buttons below read and write.
    #[export_group(name = "TOML file", prefix = "toml_")]
    #[export(file = "*.toml")]
    toml_path: GString,
    #[export_tool_button(fn = Self::load_chosen, name = "Load from file", icon = "Load")]
    toml_load: PhantomVar<Callable>,
    #[export_tool_button(fn = Self::save_chosen, name = "Save to file", icon = "Save")]
    toml_save: PhantomVar<Callable>,
    chosen: Preset,
    changed: Changes,
    /// The preset with those changes, before any curve that was edited in Godot.
    values: Tuning,
    curves: RefCell<Curves>,
    /// The latest rules, with the [`epoch`] that they were made at.
    rules: RefCell<Option<(u64, Rules<Scripted>)>>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for FreerunTuning {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        properties::list(|key| self.curves.borrow().is_edited(key))
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "changes" {
            property.usage = PropertyUsageFlags::STORAGE;
        } else if property.property_name == "preset" {
            property.hint_info = PropertyHintInfo {
                hint: PropertyHint::ENUM,
                hint_string: (&preset_names().join(",")).into(),
            };
        }
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let key = properties::key(&property)?;
        self.get_key(key, key.name)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let key = properties::key(&property);
        key.map(|key| attempt(|| self.set_key(key, key.name, &value))).is_some()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        let key = properties::key(&property)?;
        match self.chosen.tuning::<()>().get(key.name)? {
            Value::Curve(_) => {
                let differs =
                    self.curves.borrow().is_edited(key) || self.changed.keys.contains_key(key.name);
                if differs { Some(Variant::nil()) } else { self.get_key(key, key.name) }
            }
            value => Some(properties::to_variant(key, &value)),
        }
    }
}

#[godot_api]
impl FreerunTuning {
    /// A key by its name in files, such as `walk.speed` or `profile.heavy.walk.speed`.
    #[func]
    fn get_value(&self, key: GString) -> Variant {
        let name = key.to_string();
        attempt(|| {
            Ok(self
                .get_key(properties::named(&name)?, &name)
                .ok_or(format!("{name} is in no profile"))?)
        })
    }

    /// Sets a key by its name in files. A profile that it names is added.
    #[func]
    fn set_value(&mut self, key: GString, value: Variant) {
        let name = key.to_string();
        attempt(|| self.set_key(properties::named(&name)?, &name, &value));
    }

    /// Replaces everything with the contents of a tuning file. If that is wrong, nothing changes.
    #[func]
    fn load_toml(&mut self, path: GString) -> godot::global::Error {
        attempt_with_code(|| {
            let path = files::resolve(&path);
            let fetch = |other: &std::path::Path| files::read(&other.to_string_lossy());
            let file: TuningFile = TuningFile::from_bytes_with(&path, &files::read(&path)?, fetch)?;
            self.chosen = Preset::from_name(file.preset()).unwrap_or_default();
            let (preset, tuning) = (self.chosen.tuning::<()>(), file.into_tuning());
            let values =
                tuning.keys().filter_map(|key| Some((key.name.to_string(), tuning.get(key.name)?)));
            let keys =
                values.filter(|(name, value)| preset.get(name).as_ref() != Some(value)).collect();
            self.changed = Changes { keys, profiles: tuning.profiles, clips: tuning.clips };
            self.curves.take();
            self.rebuild();
            Ok(())
        })
    }

    /// Writes what differs from the preset to a tuning file. One that is there keeps its comments.
    #[func]
    fn save_toml(&self, path: GString) -> godot::global::Error {
        let path = ProjectSettings::singleton().globalize_path(&files::resolve(&path)).to_string();
        attempt_with_code(|| Ok(TuningFile::save(path, self.chosen.name(), &self.resolve()?)?))
    }

    #[func(gd_self)]
    fn _on_curve_changed(mut this: Gd<Self>) {
        touch();
        this.emit_changed();
    }

    #[func]
    fn get_preset(&self) -> GString {
        self.chosen.name().into()
    }

    #[func]
    fn set_preset(&mut self, name: GString) {
        attempt(|| {
            let unknown =
                || format!("preset \"{name}\" is unknown: there are {}", preset_names().join(", "));
            self.chosen = Preset::from_name(&name.to_string()).ok_or_else(unknown)?;
            self.rebuild();
            Ok(())
        });
    }

    #[func]
    fn get_changes(&self) -> GString {
        attempt(|| Ok((&serde_json::to_string_pretty(&self.changed)?).into()))
    }

    #[func]
    fn set_changes(&mut self, text: GString) {
        attempt(|| {
            let damaged = |error| format!("a FreerunTuning's changes are damaged: {error}");
            self.changed = serde_json::from_str(&text.to_string()).map_err(damaged)?;
            self.rebuild();
            Ok(())
        });
    }
}

fn preset_names() -> Vec<&'static str> {
    Preset::ALL.iter().map(|preset| preset.name()).collect()
}

impl FreerunTuning {
    fn listener(&self) -> Callable {
        self.base().callable("_on_curve_changed")
    }

    fn load_chosen(&mut self) {
        self.load_toml(self.toml_path.clone());
    }

    fn save_chosen(&mut self) {
        self.save_toml(self.toml_path.clone());
    }

    fn resolve(&self) -> Outcome<Tuning> {
        let mut tuning = self.values.clone();
        self.curves.borrow().apply(&mut tuning)?;
        Ok(tuning)
    }

    fn get_key(&self, key: &'static Key, name: &str) -> Option<Variant> {
        Some(match self.values.get(name)? {
            Value::Curve(curve) if name == key.name => {
                self.curves.borrow_mut().get(key, &curve, &self.listener()).to_variant()
            }
            value => properties::to_variant(key, &value),
        })
    }

    /// `name` is the key's own, or has a profile before it.
    fn set_key(&mut self, key: &'static Key, name: &str, value: &Variant) -> Outcome {
        let is_own = name == key.name;
        if key.kind == KeyKind::Curve && is_own {
            let curve =
                value.try_to().map_err(|_| format!("{name} must be a Curve, not {value}"))?;
            self.curves.borrow_mut().set(key, curve, &self.listener());
            self.changed.keys.remove(name);
            self.rebuild();
            return Ok(());
        }
        let value = properties::from_variant(key, value)?;
        self.values.set(name, value.clone())?;
        if !is_own {
            self.changed.profiles = self.values.profiles.clone();
        } else if self.chosen.tuning::<()>().get(name).as_ref() == Some(&value) {
            self.changed.keys.remove(name);
        } else {
            self.changed.keys.insert(name.into(), value);
        }
        touch();
        self.base_mut().emit_changed();
        Ok(())
    }

    fn rebuild(&mut self) {
        let mut values: Tuning = self.chosen.tuning();
        for (name, value) in &self.changed.keys {
            attempt(|| Ok(values.set(name, value.clone())?));
        }
        (values.profiles, values.clips) =
            (self.changed.profiles.clone(), self.changed.clips.clone());
        self.curves.borrow_mut().follow(&values);
        self.values = values;
        touch();
        self.base_mut().emit_changed();
        self.base_mut().notify_property_list_changed();
    }
}
