//! Collects a built-in level's parts and places.

use freerun::{DVec3, Line, Volume};

use crate::formats::level::{Checkpoint, Level, Mesh, Part, Place, Purpose};

/// Yaws in degrees. North is -Z.
pub(super) const NORTH: f32 = 0.0;
pub(super) const WEST: f32 = 90.0;
pub(super) const SOUTH: f32 = 180.0;
pub(super) const EAST: f32 = -90.0;

/// Whatever stands on the ground starts at this height, so that no two faces lie in one plane.
pub(super) const BURIED: f64 = -0.5;

#[derive(Default)]
pub(super) struct Builder {
    parts: Vec<Part>,
    pub spawns: Vec<Place>,
    stations: Vec<Place>,
    checkpoints: Vec<Checkpoint>,
}

impl Builder {
    /// Adds a part whose mesh is in the level's coordinates.
    pub fn add(&mut self, name: &str, purpose: Purpose, mesh: Mesh) -> &mut Part {
        let index = self.parts.len();
        self.parts.push(Part::new(name, DVec3::ZERO, mesh));
        self.parts[index].purpose = purpose;
        &mut self.parts[index]
    }

    /// Adds a solid part with no purpose but to be seen, in an sRGB colour such as `0xff8000`.
    pub fn scenery(&mut self, name: &str, colour: u32, mesh: Mesh) -> &mut Part {
        let [_, red, green, blue] = colour.to_be_bytes().map(linear);
        let part = self.add(name, Purpose::Plain, mesh);
        part.colour = Some([red, green, blue, 1.0]);
        part
    }

    /// Adds scenery that is too fine to collide with, such as windows and cables.
    pub fn trim(&mut self, name: &str, colour: u32, mesh: Mesh) -> &mut Part {
        let part = self.scenery(name, colour, mesh);
        part.solid = false;
        part
    }

    /// Adds a volume that does nothing yet.
    pub fn volume(&mut self, name: &str, purpose: Purpose, mesh: Mesh) -> &mut Volume {
        let part = self.add(name, purpose, mesh);
        (part.solid, part.visible) = (false, purpose == Purpose::Water);
        part.volume.insert(Volume::new(name).expect("the name is short, and tests build it"))
    }

    /// Adds a zipline or a rail.
    pub fn line(&mut self, name: &str, kind: Line, points: Vec<DVec3>) {
        let path = Mesh { vertices: points, triangles: Vec::new() };
        self.volume(name, Purpose::Plain, path).line = Some(kind);
    }

    pub fn station(&mut self, name: &str, feet: [f64; 3], yaw: f32, hint: &str) {
        let mut station = Place::new(name, feet.into(), yaw);
        station.hint = hint.to_owned();
        self.stations.push(station);
    }

    /// Adds the next gate of the timed run.
    pub fn checkpoint(&mut self, name: &str, centre: DVec3, yaw: f32, radius: f32) {
        self.checkpoints.push(Checkpoint { name: name.to_owned(), position: centre, yaw, radius });
    }

    pub fn finish(self) -> Level {
        let mut level = Level::from_parts(self.parts, self.spawns)
            .expect("the parts are valid, and tests build every built-in level");
        level.stations = self.stations;
        level.checkpoints = self.checkpoints;
        level
    }
}

/// An sRGB channel as a share of full light, by the formula in the sRGB standard.
fn linear(channel: u8) -> f32 {
    let share = f32::from(channel) / 255.0;
    if share <= 0.04045 { share / 12.92 } else { libm::powf((share + 0.055) / 1.055, 2.4) }
}
