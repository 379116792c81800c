//! Reads an entity's keys, from Quake's units and angles to the level's.

use std::collections::{BTreeMap, BTreeSet};

use freerun::DVec3;
use serde_json::Value;

use crate::formats::level::Entity;
use crate::formats::level::affine::Affine;

/// The values of `angle` that mean straight up and straight down.
const UP: f64 = -1.0;
const DOWN: f64 = -2.0;
/// A part of a direction that is smaller than this is rounding error.
const ROUNDING: f64 = 1e-12;

impl Entity {
    fn numbers<const N: usize>(&self, key: &str) -> Option<[f64; N]> {
        let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = self.get(key)?.split_whitespace().map(finite).collect();
        numbers?.try_into().ok()
    }

    /// As in Quake, a key that is 0 is as good as absent.
    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).map(|[number]| number).filter(|&number| number != 0.0)
    }

    pub(super) fn has_flag(&self, flag: u32) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & flag != 0)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.is_empty())
    }

    /// The first key that we would read as numbers, but that holds something else.
    pub(super) fn unreadable_key(&self) -> Option<&'static str> {
        let single = ["angle", "speed", "wait", "lip", "height"]
            .map(|k| (k, self.numbers::<1>(k).is_some()));
        let triple = ["origin", "angles"].map(|key| (key, self.numbers::<3>(key).is_some()));
        let mut keys = triple.into_iter().chain(single);
        keys.find(|&(key, is_read)| !is_read && self.text(key).is_some()).map(|(key, _)| key)
    }

    /// Degrees down from level, and degrees counter-clockwise from +X.
    fn pitch_and_heading(&self) -> [f64; 2] {
        match (self.number("angle"), self.numbers("angles").or_else(|| self.numbers("mangle"))) {
            (Some(UP), _) | (None, Some([0.0, UP, _])) => [-90.0, 0.0],
            (Some(DOWN), _) | (None, Some([0.0, DOWN, _])) => [90.0, 0.0],
            (None, Some([pitch, heading, _])) => [pitch, heading],
            (heading, _) => [0.0, heading.unwrap_or(0.0)],
        }
    }

    /// The way that it moves or pushes.
    pub(super) fn direction(&self) -> DVec3 {
        let [pitch, heading] = self.pitch_and_heading().map(f64::to_radians);
        let level = libm::cos(pitch);
        let way = [level * libm::cos(heading), -libm::sin(pitch), -level * libm::sin(heading)];
        // A right angle in radians is not exact, and would leave a door moving slightly off its axis.
        way.map(|part| if part.abs() < ROUNDING { 0.0 } else { part }).into()
    }

    pub(super) fn locate(&mut self, to_level: &Affine) {
        self.position = self.numbers("origin").map(|origin| to_level.point(origin.into()));
        self.yaw = libm::remainder(self.pitch_and_heading()[1] - 90.0, 360.0) as f32 + 0.0;
    }

    /// Its keys as if they were glTF extras.
    pub(super) fn extras(&self) -> Value {
        let value = |key: &str, text: &str| match (self.numbers::<3>(key), self.numbers(key)) {
            (Some(vector), _) => Value::from(vector.to_vec()),
            (_, Some([number])) => Value::from(number),
            _ => Value::from(text),
        };
        let given = self.keys().filter(|(key, text)| !key.starts_with('_') && !text.is_empty());
        given.take(MOST_EXTRAS).map(|(key, text)| (key, value(key, text))).collect()
    }
}

/// Each is looked up among all the others, and no editor writes nearly so many.
const MOST_EXTRAS: usize = 256;

/// Which entities answer to each `targetname`.
pub struct Targets<'e> {
    entities: &'e [Entity],
    named: BTreeMap<&'e str, Vec<usize>>,
}

impl<'e> Targets<'e> {
    pub fn of(entities: &'e [Entity]) -> Self {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        for (index, entity) in entities.iter().enumerate() {
            if let Some(name) = entity.text("targetname") {
                named.entry(name).or_default().push(index);
            }
        }
        Self { entities, named }
    }

    fn direct(&self, entity: &Entity) -> &[usize] {
        entity.text("target").and_then(|name| self.named.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The first target that is a point, and where it is.
    pub fn point(&self, entity: &Entity) -> Option<(&'e Entity, DVec3)> {
        let mut targets = self.direct(entity).iter().map(|&index| &self.entities[index]);
        targets.find_map(|target| Some((target, target.position?)))
    }

    /// The indices of all that it sets off, through relays too.
    pub fn set_off(&self, entity: &Entity) -> BTreeSet<usize> {
        let (mut found, mut waiting) = (BTreeSet::new(), self.direct(entity).to_vec());
        let mut relayed = BTreeSet::new();
        while let Some(index) = waiting.pop() {
            let target = &self.entities[index];
            found.insert(index);
            if matches!(target.class(), "trigger_relay" | "target_relay")
                && relayed.insert(target.get("target"))
            {
                waiting.extend(self.direct(target));
            }
        }
        found
    }
}
