//! Collects the course's parts and places.

use freerun::DVec3;

use crate::formats::level::{Checkpoint, Mesh, Part, Place, Purpose};

/// Yaws in degrees. North is -Z.
pub(super) const NORTH: f32 = 0.0;
pub(super) const WEST: f32 = 90.0;
pub(super) const SOUTH: f32 = 180.0;
pub(super) const EAST: f32 = -90.0;

/// Whatever stands on the ground starts at this height, so that no two faces lie in one plane.
pub(super) const BURIED: f64 = -0.5;

#[derive(Default)]
pub(super) struct Builder {
    pub parts: Vec<Part>,
    pub spawns: Vec<Place>,
    pub stations: Vec<Place>,
    pub checkpoints: Vec<Checkpoint>,
}

impl Builder {
    /// Adds a part whose mesh is in the course's coordinates.
    pub fn add(&mut self, name: &str, purpose: Purpose, mesh: Mesh) -> &mut Part {
        let index = self.parts.len();
        self.parts.push(Part::new(name, DVec3::ZERO, mesh));
        self.parts[index].purpose = purpose;
        &mut self.parts[index]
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
}
