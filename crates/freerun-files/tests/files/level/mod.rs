//! Reading levels, and the small vocabulary that these tests share.

mod builder;
mod clip;
mod compression;
mod engines;
mod fuzz;
mod gltf;
mod labels;
mod limits;
mod map;
mod obj;
mod physics;
mod pose;
mod real;
mod released;
mod spawning;
mod volumes;

use freerun::DVec3;
use freerun_files::{Level, LevelOptions};

/// A floor of 2 m by 2 m that faces up.
const SQUARE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> freerun_files::Result<Level> {
    Level::from_bytes(name, bytes.as_ref(), &LevelOptions::default())
}

fn obj(text: &str) -> Level {
    read("test.obj", text).unwrap()
}

#[track_caller]
fn assert_refused(result: freerun_files::Result<Level>, cause: &str) {
    let error = result.expect_err("it should be refused").to_string();
    assert!(error.contains(cause), "`{cause}` is not in: {error}");
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3]) {
    let error = (found - DVec3::from(expected)).length();
    assert!(error < 1e-4, "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_bounds(level: &Level, min: [f64; 3], max: [f64; 3]) {
    assert_near(level.bounds().0, min);
    assert_near(level.bounds().1, max);
}

/// Each triangle's normal times its area.
fn areas(level: &Level) -> Vec<DVec3> {
    let corners = level.parts().iter().flat_map(|part| part.corners());
    corners.map(|[a, b, c]| (b - a).cross(c - a) * 0.5).collect()
}

/// The level covers exactly this area, and all of it faces the same way.
#[track_caller]
fn assert_flat(level: &Level, area: [f64; 3]) {
    let areas = areas(level);
    assert_near(areas.iter().fold(DVec3::ZERO, |sum, &a| sum + a), area);
    let total: f64 = areas.iter().map(|a| a.length()).sum();
    let overlap = total - DVec3::from(area).length();
    assert!(overlap < 1e-3, "{overlap} m² overlap or face backward");
}
