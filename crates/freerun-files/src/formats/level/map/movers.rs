//! Doors, buttons, lifts and trains, with Quake's keys and their defaults.

use std::collections::BTreeMap;

use freerun::{DVec3, Motion};

use super::keys::Targets;
use crate::formats::level::Entity;
use crate::formats::level::affine::Affine;
use crate::formats::level::bounds::Bounds;

/// A door's flag for resting where it would otherwise open to.
const STARTS_OPEN: u32 = 1;
/// The seconds that stand for a wait without end, since a path must repeat at some time.
const NEVER: f64 = 1e9;
/// The seconds that a lift stays up.
const LIFT_WAIT: f64 = 3.0;
/// Quake's default speeds of a lift and of a train, in units a second.
const LIFT_SPEED: f64 = 150.0;
const TRAIN_SPEED: f64 = 100.0;
/// With no `height`, a lift travels its own height less this many units.
const LIFT_LIP: f64 = 8.0;

pub struct Mover {
    /// From where it was built to where it rests.
    pub shift: DVec3,
    pub motion: Motion,
}

/// The defaults of something that slides aside by its own size, in units and seconds.
pub struct Slider {
    speed: f64,
    /// How much of it stays in view.
    lip: f64,
    wait: f64,
}

pub const DOOR: Slider = Slider { speed: 100.0, lip: 8.0, wait: 3.0 };
pub const BUTTON: Slider = Slider { speed: 40.0, lip: 4.0, wait: 1.0 };

impl Slider {
    /// `unit` is the metres in one unit of the file.
    pub fn mover(&self, entity: &Entity, bounds: Bounds, unit: f64) -> Option<Mover> {
        let way = entity.direction();
        let size = DVec3::from(way.to_array().map(f64::abs)).dot(bounds.max - bounds.min);
        let travel = way * (size - entity.number("lip").unwrap_or(self.lip) * unit);
        let speed = entity.number("speed").unwrap_or(self.speed) * unit;
        let wait = entity.number("wait").unwrap_or(self.wait);
        let starts_open = entity.class() != "func_button" && entity.has_flag(STARTS_OPEN);
        let (shift, travel) = if starts_open { (travel, -travel) } else { (DVec3::ZERO, travel) };
        Some(Mover { shift, motion: there_and_back(travel, speed, wait)? })
    }
}

/// A lift is built at the top, and rests at the bottom.
pub fn lift(entity: &Entity, bounds: Bounds, unit: f64) -> Option<Mover> {
    let own_height = bounds.max.y - bounds.min.y - LIFT_LIP * unit;
    let rise = DVec3::Y * entity.number("height").map_or(own_height, |height| height * unit);
    let speed = entity.number("speed").unwrap_or(LIFT_SPEED) * unit;
    Some(Mover { shift: -rise, motion: there_and_back(rise, speed, LIFT_WAIT)? })
}

/// A triggered motion that goes by `travel`, waits, and returns. With a negative `wait`, it does not return.
fn there_and_back(travel: DVec3, speed: f64, wait: f64) -> Option<Motion> {
    let mut path = Path::new(speed)?;
    path.go(travel);
    let arrives = path.time;
    path.wait(wait);
    path.go(DVec3::ZERO);
    let runs = if wait < 0.0 { arrives } else { path.time };
    (arrives > 0.0).then(|| Motion::path(path.stops).when_triggered(runs))
}

/// A train takes its `anchor` from corner to corner. If they end in a loop, it starts in the loop.
pub fn train(entity: &Entity, anchor: DVec3, targets: &Targets, unit: f64) -> Option<Mover> {
    let (mut corners, mut seen) = (Vec::new(), BTreeMap::new());
    let mut next = targets.point(entity);
    while let Some((corner, position)) = next {
        corners.push((corner, position));
        if let Some(earlier) = seen.insert(corner.get("targetname"), corners.len() - 1) {
            corners.drain(..earlier);
            break;
        }
        next = targets.point(corner);
    }
    let (_, start) = *corners.first()?;
    let mut path = Path::new(entity.number("speed").unwrap_or(TRAIN_SPEED) * unit)?;
    for (corner, position) in &corners[1..] {
        path.go(*position - start);
        path.wait(corner.number("wait").unwrap_or(0.0));
    }
    if next.is_none() || path.time == 0.0 {
        path.wait(NEVER);
    }
    Some(Mover { shift: start - anchor, motion: Motion::path(path.stops) })
}

/// The corner of a box with the least coordinates in the file, which is a train's anchor in Quake.
pub fn least_corner(bounds: Bounds, to_level: &Affine) -> DVec3 {
    let diagonal = to_level.vector(DVec3::splat(1.0)).to_array();
    let (min, max) = (bounds.min.to_array(), bounds.max.to_array());
    [0, 1, 2].map(|axis| if diagonal[axis] > 0.0 { min[axis] } else { max[axis] }).into()
}

/// The stops of a [`Motion::path`].
struct Path {
    stops: Vec<(f64, DVec3)>,
    time: f64,
    place: DVec3,
    speed: f64,
}

impl Path {
    fn new(speed: f64) -> Option<Self> {
        let (time, place) = (0.0, DVec3::ZERO);
        (speed > 0.0).then(|| Self { stops: vec![(time, place)], time, place, speed })
    }

    fn go(&mut self, to: DVec3) {
        let distance = to.distance(std::mem::replace(&mut self.place, to));
        self.wait(distance / self.speed);
    }

    /// A negative time is for ever.
    fn wait(&mut self, seconds: f64) {
        let until = self.time + if seconds < 0.0 { NEVER } else { seconds };
        if until > self.time {
            self.time = until;
            self.stops.push((until, self.place));
        }
    }
}
