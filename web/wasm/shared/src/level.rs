//! A level, which JavaScript takes apart: its description, its meshes and its bodies.

use crate::Result;
use freerun::{Line, Vec3, Volume};
use freerun_files::{Level, Part, Place, Purpose};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawLevel(#[wasm_bindgen(skip)] pub Level);

#[wasm_bindgen]
impl RawLevel {
    pub fn describe(&self) -> String {
        let level = &self.0;
        let places = |places: &[Place]| places.iter().map(place).collect::<Value>();
        let (min, max) = level.bounds();
        let description = json!({
            "parts": level.parts().iter().map(part).collect::<Value>(),
            "spawns": places(level.spawns()),
            "stations": places(level.stations()),
            "warnings": level.warnings(),
            "min": min.to_array(),
            "max": max.to_array(),
        });
        description.to_string()
    }

    pub fn vertices(&self, part: usize) -> Vec<f32> {
        self.0.parts()[part].vertices().as_flattened().to_vec()
    }

    pub fn indices(&self, part: usize) -> Vec<u32> {
        self.0.parts()[part].triangles().as_flattened().to_vec()
    }

    /// Each body's key and bytes, from which the other module builds the same world.
    pub fn bodies(&self) -> Result<Vec<u8>> {
        let world = self.0.world();
        let bodies = world.bodies(0).chain(world.volumes(0));
        let stored = bodies.map(|(key, body)| Ok((key, body.to_bytes()?)));
        Ok(postcard::to_stdvec(&stored.collect::<Result<Vec<_>>>()?)?)
    }
}

fn place(place: &Place) -> Value {
    let Place { name, hint, position, yaw, .. } = place;
    json!({ "name": name, "hint": hint, "position": position.to_array(), "yaw": yaw })
}

fn part(part: &Part) -> Value {
    json!({
        "name": part.name(),
        "key": part.key().0.to_string(),
        "position": part.pose().position.to_array(),
        "purpose": purpose(part),
        "colour": part.colour(),
        "solid": part.is_solid(),
        "visible": part.is_visible(),
        "moves": part.moves(),
        "volume": part.volume().map(kind_of_volume),
    })
}

fn purpose(part: &Part) -> &'static str {
    let surface = part.surface();
    match part.purpose() {
        _ if surface.conveyor != Vec3::ZERO => "conveyor",
        _ if surface.launch != Vec3::ZERO => "launch_pad",
        _ if surface.ladder => "ladder",
        Purpose::Ground => "ground",
        Purpose::Floor => "floor",
        Purpose::Stairs => "stairs",
        Purpose::Ledge => "ledge",
        Purpose::Roof => "roof",
        Purpose::Wall => "wall",
        Purpose::Slope => "slope",
        Purpose::Anchor => "anchor",
        Purpose::Rock => "rock",
        Purpose::Structure => "structure",
        Purpose::Platform => "platform",
        Purpose::Water => "water",
        _ => "plain",
    }
}

fn kind_of_volume(volume: &Volume) -> &'static str {
    match volume {
        Volume { line: Some(Line::Rail), .. } => "rail",
        Volume { line: Some(_), .. } => "zipline",
        Volume { water: true, .. } => "water",
        Volume { ladder: true, .. } => "ladder",
        Volume { teleport: Some(_), .. } => "teleport",
        Volume { launch: Some(_), .. } => "launch",
        Volume { force, .. } if *force != Vec3::ZERO => "force",
        Volume { gravity: Some(_), .. } => "gravity",
        _ => "trigger",
    }
}
