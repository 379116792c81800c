//! What a designer says about a node, and how a name says it.
//!
//! A name is cut into words at punctuation, digits and capitals, and a keyword matches any run of
//! whole words. So `Wall-nograpple.001`, `wall_no_grapple` and `WallNoGrapple` say the same, and
//! `piano_grapple` says nothing.

use freerun::{DVec3, Line, Surface, Volume};
use serde_json::Value;

use super::extras::{self, flag};
use super::hulls;
use super::scene::Edition;

/// The properties of a mesh, which a node hands down to its children.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Labels {
    collision_only: bool,
    visual_only: bool,
    /// Godot's `-noimp`.
    removed: bool,
    /// Overrides `collision_only` and `visual_only`. Children do not inherit it.
    suffix: Option<Suffix>,
    /// Whether an extra says if it is solid. An Unreal hull named after it then changes nothing.
    pub is_declared: bool,
    /// Whether the mesh is only drawn, because a physics shape collides in its place.
    pub is_only_looks: bool,
    pub surface: Surface,
    pub volume: Option<Volume>,
    /// The point that the volume's gravity pulls toward, if that is not its middle.
    pub centre: Option<DVec3>,
    /// Children do not inherit it.
    pub line: Option<Line>,
}

/// What Godot does with one node's mesh, leaving its children as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Suffix {
    /// `-colonly` and `-convcolonly`.
    Collider,
    /// `-navmesh` and `-occonly`, which are neither drawn nor solid.
    Helper,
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
const VISUAL_ONLY: [&str; 4] = ["visualonly", "nocollision", "nocollide", "nocol"];

impl Labels {
    pub fn is_solid(&self) -> bool {
        self.affects_movement() && self.volume.is_none()
    }

    /// The volume that its mesh is, if it is one.
    pub fn own_volume(&self) -> Option<Volume> {
        self.volume.filter(|_| self.affects_movement())
    }

    fn affects_movement(&self) -> bool {
        let is_kept = !self.removed && !self.is_only_looks && self.line.is_none();
        is_kept && self.suffix.map_or(!self.visual_only, |suffix| suffix == Suffix::Collider)
    }

    /// Of volumes, only water is drawn.
    pub fn is_visible(&self) -> bool {
        let is_hidden = self.removed || self.suffix.is_some() || self.collision_only;
        !is_hidden && self.own_volume().is_none_or(|volume| volume.water)
    }

    /// What a child starts from.
    pub fn handed_down(self) -> Self {
        Self { suffix: None, is_declared: false, line: None, ..self }
    }

    /// Adds what a name says.
    pub fn read_name(&mut self, name: &str, edition: Edition) {
        let words = words(name);
        let says = |keyword: &str| (0..words.len()).any(|i| spell(&words[i..], keyword).is_some());
        if says("collisiononly") || hulls::is_hull(name) {
            self.set_collision_only(true);
        }
        if says("colonly") || says("convcolonly") {
            match edition {
                Edition::First => self.set_collision_only(true),
                Edition::Current => self.suffix = Some(Suffix::Collider),
            }
        }
        if VISUAL_ONLY.into_iter().any(says) {
            self.set_visual_only(true);
        }
        self.surface.no_wall_run |= says("nowallrun");
        self.surface.no_grapple |= says("nograpple");
        self.surface.no_mantle |= says("nomantle");
        if edition == Edition::Current {
            self.removed |= has_suffix(name, "noimp");
            if has_suffix(name, "navmesh") || has_suffix(name, "occonly") {
                self.suffix = Some(Suffix::Helper);
            }
        }
    }

    // Each of these two overrides the other, so that a prop can be visual-only and hold its own hull.
    pub fn set_collision_only(&mut self, on: bool) {
        self.collision_only = on;
        self.visual_only &= !on;
        self.suffix = None;
    }

    pub fn set_visual_only(&mut self, on: bool) {
        self.visual_only = on;
        self.collision_only &= !on;
        self.suffix = self.suffix.filter(|&suffix| !on && suffix == Suffix::Collider);
    }
}

/// Godot's test, which is stricter than a keyword's: `navmesh_test_floor` is an ordinary floor.
fn has_suffix(name: &str, suffix: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || " _.".contains(c));
    stem.strip_suffix(suffix).is_some_and(|rest| rest.ends_with(['-', '_']))
        || name.contains(&format!("${suffix}"))
}

impl SpawnHint {
    pub fn of(name: &str, extras: &Value) -> Self {
        match extras::get(extras, "spawn").and_then(flag) {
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

pub(super) fn words(name: &str) -> Vec<String> {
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
