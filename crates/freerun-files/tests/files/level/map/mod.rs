//! Reading `.map` files. Brushes are in Quake's units, 32 to the metre, with Z up.

mod classes;
mod faces;
mod text;

use freerun::{Moment, Ray, RayHit, Vec3};

use super::*;

pub(super) const YARD: &str = include_str!("../../../../../../examples/trenchbroom/yard.map");

/// The three points of each face of a box.
fn planes(min: [i32; 3], max: [i32; 3]) -> [[[f64; 3]; 3]; 6] {
    std::array::from_fn(|face| {
        let (axis, is_far) = (face % 3, face >= 3);
        let corner = if is_far { max } else { min }.map(f64::from);
        let along = |turns: usize| {
            let mut point = corner;
            point[(axis + turns) % 3] += 64.0;
            point
        };
        if is_far { [along(1), corner, along(2)] } else { [along(2), corner, along(1)] }
    })
}

/// A brush whose faces each end in `tail`.
fn brush(planes: &[[[f64; 3]; 3]], tail: &str) -> String {
    let face = |points: &[[f64; 3]; 3]| {
        points.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat() + tail + "\n"
    };
    format!("{{\n{}}}\n", planes.iter().map(face).collect::<String>())
}

fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> String {
    brush(&planes(min, max), &format!("{texture} 0 0 0 1 1"))
}

/// `keys` is `key=value` pairs with `;` between them.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split(';').filter_map(|pair| pair.split_once('='));
    let keys: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

/// A world with a floor 32 m across at a height of 0 and `brushes`, and then `others`.
fn on_floor(brushes: &str, others: &[String]) -> String {
    let floor = block([-512, -512, -32], [512, 512, 0], "floor");
    entity("worldspawn", "", &(floor + brushes)) + &others.concat()
}

#[track_caller]
fn map(text: &str) -> Level {
    read("test.map", text).unwrap()
}

/// What is met on the way down from 20 m above a point of the level.
fn from_above(level: &Level, x: f64, z: f64) -> RayHit {
    Ray::new([x, 20.0, z], -Vec3::Y, 99.0, Moment::new(0, 60)).cast(level.world()).unwrap()
}
