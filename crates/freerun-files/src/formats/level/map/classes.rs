//! What each class of entity becomes in a level.

use std::collections::BTreeSet;

use freerun::{DVec3, Tuning, Vec3, Volume};

use super::keys::Targets;
use super::parse::Written;
use crate::formats::level::Entity;
use crate::formats::level::bounds::Bounds;

/// The units from a player's feet up to the point that Quake places it by.
const PLAYER_ORIGIN: f64 = 24.0;
/// The units a second that Quake allows along any axis.
const TOP_SPEED: f64 = 2000.0;
/// The default `speed` of a `trigger_push`, and what Quake multiplies that key by.
const PUSH_SPEED: f64 = 1000.0;
const PUSH_FACTOR: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// Its brushes are one solid with the rest of the world's.
    World,
    Illusion,
    Water,
    Ladder,
    Trigger,
    Door,
    Button,
    Lift,
    Train,
    /// It moves in Quake, in a way that we do not support, and here stands still.
    Unmoved,
    /// It is only a hint for Quake's map compiler.
    Hint,
    Spawn,
    /// Solid on its own if it has brushes, and otherwise left to the game.
    Other,
}

impl Class {
    pub fn of(entity: &Entity) -> Self {
        match entity.class() {
            "worldspawn" | "func_group" | "func_detail" | "func_detail_wall" => Self::World,
            "func_detail_fence" => Self::World,
            "func_water" | "water" => Self::Water,
            "func_ladder" | "ladder" => Self::Ladder,
            "func_door" => Self::Door,
            "func_button" => Self::Button,
            "func_plat" => Self::Lift,
            "func_train" => Self::Train,
            "func_door_secret" | "func_door_rotating" | "func_rotating" => Self::Unmoved,
            "func_bobbing" | "func_pendulum" => Self::Unmoved,
            "func_areaportal" | "func_viscluster" => Self::Hint,
            "info_player_intermission" => Self::Other,
            "spawn_player" => Self::Spawn,
            class if class.starts_with("info_player_") => Self::Spawn,
            class if class.starts_with("trigger_") => Self::Trigger,
            class if class.contains("_illusionary") => Self::Illusion,
            _ => Self::Other,
        }
    }
}

/// Where the feet go for a spawn point or a teleporter's destination at `origin`.
pub fn feet(entity: &Entity, origin: DVec3, unit: f64) -> DVec3 {
    let is_on_the_floor = entity.class() == "info_teleport_destination";
    origin - DVec3::Y * if is_on_the_floor { 0.0 } else { PLAYER_ORIGIN * unit }
}

/// Sets what a trigger's class does to those in it, or says what it lacks for that.
pub fn apply_trigger(
    volume: &mut Volume,
    entity: &Entity,
    bounds: Bounds,
    targets: &Targets,
    unit: f64,
) -> Result<(), &'static str> {
    const LOST: &str = "has no target with an `origin`, and does nothing";
    match entity.class() {
        "trigger_ladder" | "func_ladder" | "ladder" => volume.ladder = true,
        "trigger_teleport" => {
            let (target, origin) = targets.point(entity).ok_or(LOST)?;
            volume.teleport = Some(feet(target, origin, unit));
            volume.facing = Some(Vec3::from_yaw(target.yaw));
        }
        "trigger_push" if entity.text("target").is_some() => {
            let (_, apex) = targets.point(entity).ok_or(LOST)?;
            let way = apex - bounds.centre();
            volume.launch =
                Some(throw_to_apex(way).ok_or("is not below its target, and does nothing")?);
        }
        "trigger_push" => {
            let velocity =
                entity.direction() * (entity.number("speed").unwrap_or(PUSH_SPEED) * PUSH_FACTOR);
            let limited = velocity.to_array().map(|part| part.clamp(-TOP_SPEED, TOP_SPEED) * unit);
            volume.launch = Some(DVec3::from(limited).as_vec3());
        }
        _ => {}
    }
    Ok(())
}

/// Quake 3's jump pad: the velocity whose arc peaks `way` from its start, under the default gravity.
fn throw_to_apex(way: DVec3) -> Option<Vec3> {
    let gravity = f64::from(<Tuning>::default().gravity.length());
    let time = (2.0 * way.y / gravity).sqrt();
    (way.y > 0.0).then(|| DVec3::new(way.x / time, gravity * time, way.z / time).as_vec3())
}

/// Drops what is in a TrenchBroom layer that is marked "omit from export".
pub fn drop_omitted(written: &mut Vec<Written>) {
    /// How deep groups may be nested in such a layer.
    const NESTING: usize = 64;
    let mut omitted = BTreeSet::new();
    for _ in 0..NESTING {
        let count = written.len();
        written.retain(|Written { entity, .. }| {
            let mut parents =
                ["_tb_layer", "_tb_group"].into_iter().filter_map(|key| entity.get(key));
            let is_omitted = parents.any(|id| omitted.contains(id))
                || entity.get("_tb_layer_omit_from_export") == Some("1");
            if is_omitted {
                omitted.extend(entity.get("_tb_id").map(str::to_owned));
            }
            !is_omitted
        });
        if written.len() == count {
            return;
        }
    }
}
