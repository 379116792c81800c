//! The canyon: half a circle from the swing back toward the plaza, falling as a glide does.

use freerun::DVec3;

use crate::built_in::builder::{BURIED, Builder, EAST, SOUTH, WEST};
use crate::built_in::solid::{along_x, around, column, rough, swung};
use crate::formats::level::Purpose;

/// The `[x, z]` that the canyon bends about.
pub(super) const CENTRE: [f64; 2] = [135.0, -110.0];
/// The radius of its middle line.
pub(super) const RADIUS: f64 = 70.0;
const SEGMENTS: u32 = 26;

pub(super) fn build(course: &mut Builder) {
    // Out from the middle line, and up as a share of the rim's height.
    let cliff = [
        [13.0, 0.0],
        [17.0, 0.25],
        [18.0, 0.55],
        [22.0, 0.62],
        [23.0, 1.0],
        [36.0, 1.03],
        [41.0, 0.5],
        [52.0, 0.0],
    ];
    for (name, side) in [("canyon/inner", -1.0), ("canyon/outer", 1.0)] {
        let outline = |cut| {
            let rim = 96.0 - 62.0 * f64::from(cut) / f64::from(SEGMENTS);
            let corner = |(i, [out, up]): (u32, [f64; 2])| {
                let [wider, higher] = [0, 1].map(|axis| rough(name, [cut, i, axis]));
                let y = BURIED + up * (rim + 3.0 * higher);
                [RADIUS + side * (out + 1.8 * wider), y]
            };
            (0..).zip(cliff).map(corner).collect()
        };
        let wall = swung(CENTRE, 12.0..168.0, SEGMENTS, outline);
        course.add(name, Purpose::Rock, wall);
    }
    arch(course);
    mesas(course);

    let hint = "Jump off and hold glide; dive for speed, and look where you want to go";
    course.station("Canyon", [150.0, 100.0, -152.0], EAST, hint);
    let perch = column([150.0, -152.0], 8, &[[1.5, 80.0], [4.0, 100.0]]);
    course.add("canyon/perch", Purpose::Floor, perch);

    let gate = |degrees, y| around(CENTRE, RADIUS, degrees, y);
    course.checkpoint("Canyon", gate(30.0, 70.0), EAST - 30.0, 20.0);
    course.checkpoint("Arch", gate(90.0, 42.0), SOUTH, 20.0);
    course.checkpoint("Finish", DVec3::new(60.0, 0.0, -30.0), WEST, 12.0);
}

/// A bridge of rock to fly under, or to swing from.
fn arch(course: &mut Builder) {
    let [x, z] = CENTRE;
    let outline = [[z - 4.0, 62.0], [z - 3.0, 66.0], [z + 3.0, 66.5], [z + 4.0, 61.5], [z, 60.0]];
    let span = along_x(x + RADIUS - 28.0..x + RADIUS + 28.0, &outline);
    course.add("canyon/arch", Purpose::Anchor, span);
}

/// Tables of rock around the edge, which give the eye a scale and a flyer somewhere to land.
fn mesas(course: &mut Builder) {
    // The centre, the radius of the top, and the height.
    let places = [
        ([-85.0, -115.0], 24.0, 30.0),
        ([-88.0, -225.0], 27.0, 48.0),
        ([30.0, -252.0], 19.0, 26.0),
        ([62.0, -112.0], 15.0, 16.0),
        ([150.0, 50.0], 21.0, 22.0),
        ([240.0, 35.0], 27.0, 40.0),
    ];
    for (number, (centre, radius, height)) in (0..).zip(places) {
        let strata = [[1.6, 0.0], [1.3, 0.3], [1.24, 0.6], [1.08, 0.66], [1.0, 1.0]];
        let strata = strata.map(|[out, up]| [out * radius, BURIED + up * height]);
        let mut mesa = column(centre, 13, &strata);
        for (i, vertex) in (0..).zip(&mut mesa.vertices) {
            // The outline wanders alike at every height, and a little more at each.
            let wander = |axis| {
                0.16 * rough("mesa", [number, i % 13, axis]) + 0.03 * rough("", [number, i, axis])
            };
            vertex.x += radius * wander(0);
            vertex.z += radius * wander(1);
        }
        course.add(&format!("mesa {number}"), Purpose::Rock, mesa);
    }
}
