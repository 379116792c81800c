//! Tuning curves as Godot's `Curve`, which is the same cubic between keys with slopes.
//!
//! A curve that has only been looked at keeps its exact keys from the preset or the file.

use crate::errors::Outcome;
use freerun::tuning::{Key, Value};
use freerun::{CurveKey, Tuning};
use godot::classes::Curve;
use godot::prelude::*;
use std::collections::BTreeMap;

/// The room around the keys in the editor, as a share of their spread.
const MARGIN: f32 = 0.25;

struct Drawn {
    key: &'static Key,
    curve: Gd<Curve>,
    /// What it was drawn from and the keys that it then had, unless it is a script's or a file's own.
    original: Option<(freerun::Curve, Vec<CurveKey>)>,
}

impl Drawn {
    fn new(
        key: &'static Key,
        mut curve: Gd<Curve>,
        original: Option<&freerun::Curve>,
        listener: &Callable,
    ) -> Self {
        if !curve.is_connected("changed", listener) {
            curve.connect("changed", listener);
        }
        let original = original.map(|original| (original.clone(), keys(&curve)));
        Self { key, curve, original }
    }

    fn is_edited(&self) -> bool {
        self.original.as_ref().is_none_or(|(_, drawn)| *drawn != keys(&self.curve))
    }
}

/// The curves that Godot has asked for or given.
#[derive(Default)]
pub struct Curves(BTreeMap<&'static str, Drawn>);

impl Curves {
    pub fn is_edited(&self, key: &Key) -> bool {
        self.0.get(key.name).is_some_and(Drawn::is_edited)
    }

    pub fn get(
        &mut self,
        key: &'static Key,
        value: &freerun::Curve,
        listener: &Callable,
    ) -> Gd<Curve> {
        self.0
            .entry(key.name)
            .or_insert_with(|| Drawn::new(key, draw(value), Some(value), listener))
            .curve
            .clone()
    }

    pub fn set(&mut self, key: &'static Key, curve: Option<Gd<Curve>>, listener: &Callable) {
        match curve {
            Some(curve) => drop(self.0.insert(key.name, Drawn::new(key, curve, None, listener))),
            None => drop(self.0.remove(key.name)),
        }
    }

    /// Drops the drawings that new values have outdated.
    pub fn follow(&mut self, values: &Tuning) {
        self.0.retain(|name, drawn| {
            drawn.is_edited()
                || drawn.original.as_ref().map(|(curve, _)| Value::Curve(curve.clone()))
                    == values.get(name)
        });
    }

    pub fn apply(&self, tuning: &mut Tuning) -> Outcome {
        for Drawn { key, curve, .. } in self.0.values().filter(|drawn| drawn.is_edited()) {
            tuning.set(key.name, Value::Curve(read(key, curve)?))?;
        }
        Ok(())
    }
}

fn keys(curve: &Gd<Curve>) -> Vec<CurveKey> {
    let key = |index| {
        let Vector2 { x, y } = curve.get_point_position(index);
        CurveKey::new(x, y)
            .with_slopes(curve.get_point_left_tangent(index), curve.get_point_right_tangent(index))
    };
    (0..curve.get_point_count()).map(key).collect()
}

pub fn read(key: &Key, curve: &Gd<Curve>) -> Outcome<freerun::Curve> {
    Ok(freerun::Curve::new(keys(curve)).map_err(|error| format!("{}: {error}", key.name))?)
}

pub fn draw(value: &freerun::Curve) -> Gd<Curve> {
    let limits = |part: fn(&CurveKey) -> f32| {
        let (low, high) = value
            .keys()
            .iter()
            .map(part)
            .fold((0.0f32, 1.0f32), |(low, high), at| (low.min(at), high.max(at)));
        let room = (high - low) * MARGIN;
        (if low < 0.0 { low - room } else { low }, high + room)
    };
    let (mut curve, (left, right), (bottom, top)) =
        (Curve::new_gd(), limits(|key| key.x), limits(|key| key.y));
    curve.set_max_domain(right);
    curve.set_min_domain(left);
    curve.set_max_value(top);
    curve.set_min_value(bottom);
    for (key, &[before, after]) in value.keys().iter().zip(value.key_slopes()) {
        curve
            .add_point_ex(Vector2::new(key.x, key.y))
            .left_tangent(before)
            .right_tangent(after)
            .done();
    }
    curve
}
