//! What makes a node a volume or a line, and what its extras say that the volume does.
//!
//! These meanings came after files were already in use, so no ordinary word in a name has them: a
//! `water_tank` stays solid. They take an extra, or a prefix that nobody writes by chance.

use freerun::{DVec3, Gravity, Line, Vec3, Volume};
use serde_json::Value;

use super::extras::{self, FLAG, VECTOR, flag, tag, vector};
use super::labels::words;
use super::node::Node;
use super::scene::{Edition, Scene};

const PREFIX: &str = "volume_";
/// Each line's word in an extra, and its prefix.
const LINES: [(Line, &str, &str); 2] =
    [(Line::Zipline, "zipline", "line_zipline"), (Line::Rail, "rail", "line_rail")];

/// Labels `node` as a volume or a line, if its name or its extras say that it is one.
///
/// A `gravity` on a group does not make it a volume. It is more likely some other program's
/// setting, and the whole group would stop being solid.
pub(super) fn read(name: &str, extras: &Value, is_group: bool, node: &mut Node, scene: &mut Scene) {
    if node.edition == Edition::First {
        return;
    }
    let get = |key| extras::get(extras, key).unwrap_or(&Value::Null);
    let is_line = |&(_, word, prefix): &(Line, &str, &str)| {
        get("line") == word
            || get("kind") == word
            || words(name).starts_with(&words(prefix)) && name.starts_with(prefix)
    };
    node.labels.line = LINES.into_iter().find(is_line).map(|(line, ..)| line).or(node.labels.line);

    let declared = get("volume");
    let own_name = declared.as_str().filter(|name| !name.is_empty() && flag(declared).is_none());
    let acts = gravity(get("gravity")).is_some()
        || [get("force"), get("teleport")].into_iter().any(|v| vector(v).is_some());
    let is_marked =
        name.starts_with(PREFIX) || flag(get("water")) == Some(true) || acts && !is_group;
    // Other programs keep a loudness under `volume`, so of the numbers only 0 and 1 are ours.
    let ticked = flag(declared).filter(|_| declared.as_f64().is_none_or(|n| n == 0.0 || n == 1.0));
    if ticked == Some(false) {
        node.labels.volume = None;
    } else if ticked.is_some() || own_name.is_some() || is_marked {
        mark(own_name.or(get("name").as_str()).unwrap_or(name), node);
    }
    if let Some(mut volume) = node.labels.volume {
        let kind = name.strip_prefix(PREFIX).and_then(|rest| words(rest).into_iter().next());
        volume.water |= kind.as_deref() == Some("water");
        volume.ladder |= kind.as_deref() == Some("ladder");
        node.labels.volume = Some(with_extras(volume, extras, node, scene));
    }
}

/// Makes `node` a volume, which keeps what it has inherited.
pub(super) fn mark(name: &str, node: &mut Node) {
    let volume = node.labels.volume.get_or_insert_default();
    if !name.is_empty() {
        volume.name = name.into();
    } else if volume.name == "" {
        volume.name = "volume".into();
    }
}

/// `volume`, with what `extras` add to it. The world checks the limits.
pub(super) fn with_extras(
    mut volume: Volume,
    extras: &Value,
    node: &mut Node,
    scene: &mut Scene,
) -> Volume {
    for (key, value) in extras.as_object().into_iter().flatten() {
        let (applied, expected) = match words(key).concat().as_str() {
            "gravity" => {
                let set = |(gravity, centre)| {
                    (volume.gravity, node.labels.centre) = (Some(gravity), centre)
                };
                (gravity(value).map(set), "three numbers, or a table with a `strength`")
            }
            "force" => (vector(value).map(|force| volume.force = force), VECTOR),
            "current" => (vector(value).map(|current| volume.current = current), VECTOR),
            "teleport" => (extras::point(value).map(|to| volume.teleport = Some(to)), VECTOR),
            "facing" => (vector(value).map(|way| volume.facing = Some(way)), VECTOR),
            "water" => (flag(value).map(|on| volume.water = on), FLAG),
            "tag" => (tag(value).map(|tag| volume.tag = tag), "a whole number"),
            // These two keys also belong to a surface, whose reader has already warned of any bad
            // value.
            "launch" => {
                volume.launch = vector(value).or(volume.launch);
                continue;
            }
            "ladder" => {
                volume.ladder = flag(value).unwrap_or(volume.ladder);
                continue;
            }
            _ => continue,
        };
        if applied.is_none() {
            scene.warn(extras::misfit(key, node, expected));
        }
    }
    volume
}

/// With the point in the level that it pulls toward, if one is given. The part's origin is not
/// known yet, so `Gravity::Toward` gets its point when the part is made.
fn gravity(value: &Value) -> Option<(Gravity, Option<DVec3>)> {
    if let Some(uniform) = vector(value) {
        return Some((Gravity::Uniform(uniform), None));
    }
    let strength = value.get("strength")?.as_f64()? as f32;
    let centre = value.get("toward").map_or(Some(None), |point| extras::point(point).map(Some))?;
    Some((Gravity::Toward { point: Vec3::ZERO, strength }, centre))
}
