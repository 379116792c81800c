//! What a designer says about a node in its glTF extras.
//!
//! Other programs keep their own data there, under any key, so a value of another type than ours is
//! only a warning. One of the right type that is past a limit is an error.

use freerun::limits::MAX_SPEED;
use freerun::{DVec3, Vec3};
use serde_json::Value;

use super::labels::words;
use super::node::Node;
use super::scene::{Edition, Scene};

pub(super) const FLAG: &str = "true or false";
pub(super) const VECTOR: &str = "three numbers";

/// Applies `extras` to the labels of `node`.
pub(super) fn read(extras: &Value, node: &mut Node, scene: &mut Scene) -> Result<(), String> {
    let is_current = node.edition == Edition::Current;
    // Version 0.1.0 only warned of a speed past the limit, and its replays must still load their levels.
    let velocity = |value| vector(value).filter(|v| is_current || v.length() <= MAX_SPEED);
    for (key, value) in extras.as_object().into_iter().flatten() {
        let labels = &mut node.labels;
        let surface = &mut labels.surface;
        let (applied, expected) = match words(key).concat().as_str() {
            "collisiononly" => (flag(value).map(|on| labels.set_collision_only(on)), FLAG),
            "visualonly" => {
                labels.is_declared |= flag(value).is_some();
                (flag(value).map(|on| labels.set_visual_only(on)), FLAG)
            }
            "nowallrun" => (flag(value).map(|on| surface.no_wall_run = on), FLAG),
            "nograpple" => (flag(value).map(|on| surface.no_grapple = on), FLAG),
            "nomantle" => (flag(value).map(|on| surface.no_mantle = on), FLAG),
            "ladder" if is_current => (flag(value).map(|on| surface.ladder = on), FLAG),
            "spawn" => (flag(value).map(drop), FLAG),
            "surfacetag" => (tag(value).map(|tag| surface.tag = tag), "a whole number"),
            "conveyor" => (velocity(value).map(|v| surface.conveyor = v), VECTOR),
            "launch" => (velocity(value).map(|v| surface.launch = v), VECTOR),
            _ => continue,
        };
        let surface = node.labels.surface;
        let speed = surface.conveyor.length().max(surface.launch.length());
        if speed > MAX_SPEED {
            let node = node.describe();
            return Err(format!(
                "`{key}` of {node} is {speed} m/s, beyond the limit of {MAX_SPEED} m/s"
            ));
        }
        if applied.is_none() {
            scene.warn(misfit(key, node, expected));
        }
    }
    Ok(())
}

pub(super) fn misfit(key: &str, node: &Node, expected: &str) -> String {
    format!("`{key}` of {} is not {expected}, and was ignored", node.describe())
}

/// The value of a key of one word, in any case.
pub(super) fn get<'v>(extras: &'v Value, key: &str) -> Option<&'v Value> {
    let mut entries = extras.as_object()?.iter();
    entries.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

/// Editors store a tick box as a boolean, a number or a word.
pub(super) fn flag(value: &Value) -> Option<bool> {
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

pub(super) fn tag(value: &Value) -> Option<u32> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

pub(super) fn vector(value: &Value) -> Option<Vec3> {
    point(value).map(DVec3::as_vec3)
}

pub(super) fn point(value: &Value) -> Option<DVec3> {
    let [x, y, z] = value.as_array()?.as_slice() else {
        return None;
    };
    Some(DVec3::new(x.as_f64()?, y.as_f64()?, z.as_f64()?))
}
