//! What a designer says about a node, in its name or in its glTF extras.
//!
//! A name is cut into words at punctuation, digits and capitals, and a keyword matches any run of
//! whole words. So `Wall-nograpple.001`, `wall_no_grapple` and `WallNoGrapple` say the same, and
//! `piano_grapple` says nothing.

use freerun::limits::MAX_SPEED;
use freerun::{Surface, Vec3};
use serde_json::Value;

/// The properties of a mesh, which a node hands down to its children.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Labels {
    pub collision_only: bool,
    pub visual_only: bool,
    pub surface: Surface,
}

/// How surely a node is a spawn point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SpawnHint {
    None,
    /// Its name only starts like one: `spawn_red`, but also `spawn_room_floor`.
    Prefix,
    /// Its name is a spawn point's and nothing else, numbers aside.
    Name,
    /// Its extras say so.
    Declared,
}

const SPAWN_NAMES: [&str; 6] = [
    "spawn",
    "spawnpoint",
    "playerspawn",
    "playerstart",
    "infoplayerstart",
    "infoplayerdeathmatch",
];
/// Ours, then Godot's.
const COLLISION_ONLY: [&str; 3] = ["collisiononly", "colonly", "convcolonly"];
const VISUAL_ONLY: [&str; 4] = ["visualonly", "nocollision", "nocollide", "nocol"];
/// Unreal's names for collision hulls, boxes, capsules and spheres.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "UCP_", "USP_"];

impl Labels {
    /// Adds what a name says.
    pub fn read_name(&mut self, name: &str) {
        let words = words(name);
        let says = |keyword: &str| (0..words.len()).any(|i| spell(&words[i..], keyword).is_some());
        if COLLISION_ONLY.into_iter().any(says)
            || COLLISION_PREFIXES.iter().any(|p| name.starts_with(p))
        {
            self.set_collision_only(true);
        }
        if VISUAL_ONLY.into_iter().any(says) {
            self.set_visual_only(true);
        }
        self.surface.no_wall_run |= says("nowallrun");
        self.surface.no_grapple |= says("nograpple");
        self.surface.no_mantle |= says("nomantle");
    }

    /// Applies what extras say. Other programs keep their own data there, under any key, so a value
    /// that does not fit is only reported to `misfit`, with what was expected.
    pub fn read_extras(&mut self, extras: &Value, mut misfit: impl FnMut(&str, &str)) {
        const FLAG: &str = "true or false";
        const VELOCITY: &str = "three numbers that make at most 1000 m/s";
        for (key, value) in extras.as_object().into_iter().flatten() {
            let (applied, expected) = match words(key).concat().as_str() {
                "collisiononly" => (flag(value).map(|on| self.set_collision_only(on)), FLAG),
                "visualonly" => (flag(value).map(|on| self.set_visual_only(on)), FLAG),
                "nowallrun" => (flag(value).map(|on| self.surface.no_wall_run = on), FLAG),
                "nograpple" => (flag(value).map(|on| self.surface.no_grapple = on), FLAG),
                "nomantle" => (flag(value).map(|on| self.surface.no_mantle = on), FLAG),
                "spawn" => (flag(value).map(drop), FLAG),
                "surfacetag" => (tag(value).map(|tag| self.surface.tag = tag), "a whole number"),
                "conveyor" => (velocity(value).map(|v| self.surface.conveyor = v), VELOCITY),
                "launch" => (velocity(value).map(|v| self.surface.launch = v), VELOCITY),
                _ => continue,
            };
            if applied.is_none() {
                misfit(key, expected);
            }
        }
    }

    // Each of these two overrides the other, so that a prop can be visual-only and hold its own hull.
    fn set_collision_only(&mut self, on: bool) {
        self.collision_only = on;
        self.visual_only &= !on;
    }

    fn set_visual_only(&mut self, on: bool) {
        self.visual_only = on;
        self.collision_only &= !on;
    }
}

impl SpawnHint {
    pub fn of(name: &str, extras: &Value) -> Self {
        let mut entries = extras.as_object().into_iter().flatten();
        let declared = entries.find(|(key, _)| key.eq_ignore_ascii_case("spawn"));
        match declared.and_then(|(_, value)| flag(value)) {
            Some(true) => return Self::Declared,
            Some(false) => return Self::None,
            None => {}
        }
        let words = words(name);
        match SPAWN_NAMES.iter().filter_map(|s| spell(&words, s)).max() {
            Some(used) if used == words.len() => Self::Name,
            Some(_) => Self::Prefix,
            None => Self::None,
        }
    }
}

fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_alphabetic() {
            let goes_on =
                previous.is_alphabetic() && !(previous.is_lowercase() && c.is_uppercase());
            match words.last_mut() {
                Some(word) if goes_on => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().into()),
            }
        }
        previous = c;
    }
    words
}

/// How many of the first `words` spell `keyword`, if any do.
fn spell(words: &[String], mut keyword: &str) -> Option<usize> {
    for (i, word) in words.iter().enumerate() {
        keyword = keyword.strip_prefix(word.as_str())?;
        if keyword.is_empty() {
            return Some(i + 1);
        }
    }
    None
}

/// Editors store a tick box as a boolean, a number or a word.
fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(on) => Some(*on),
        Value::Number(number) => number.as_f64().map(|n| n != 0.0),
        Value::String(word) => match word.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

fn tag(value: &Value) -> Option<u32> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

fn velocity(value: &Value) -> Option<Vec3> {
    let [x, y, z] = value.as_array()?.as_slice() else {
        return None;
    };
    let velocity = Vec3::from([x.as_f64()?, y.as_f64()?, z.as_f64()?].map(|s| s as f32));
    (velocity.length() <= MAX_SPEED).then_some(velocity)
}
