//! The sea, and the island and breakwaters that shelter the basin from it.
//!
//! Every shore that is not a quay is a beach, so any tuning can walk out of the water there.

use freerun::DVec3;

use super::{FOOTING, QUAY, SEABED, SOUTH_EDGE, WEST_EDGE, paint};
use crate::built_in::builder::Builder;
use crate::built_in::solid::{along_x, along_z, around, block, column, joined, loft, rough};
use crate::formats::level::Purpose;

/// How far the sea reaches each way: far enough to be lost in a game's haze.
const HORIZON: f64 = 1000.0;
const TURF: f64 = QUAY - 0.1;
/// The Z of the north breakwater's middle line, and the X of the east one's.
pub(super) const NORTH_ARM: f64 = -200.0;
pub(super) const EAST_ARM: f64 = 226.0;

pub(super) fn build(harbour: &mut Builder) {
    let expanse = |y| block(-HORIZON..HORIZON, y, -HORIZON..HORIZON);
    harbour.scenery("seabed", paint::SEABED, expanse(SEABED - 3.0..SEABED));
    harbour.volume("sea", Purpose::Water, expanse(FOOTING..0.0)).water = true;
    land(harbour);
    hills(harbour);
    breakwaters(harbour);
}

fn land(harbour: &mut Builder) {
    let (west, south) = (WEST_EDGE - 1.0, SOUTH_EDGE + 1.0);
    // Each corner of the turf, and the way out to sea from it.
    let coast = [
        ([west, NORTH_ARM - 18.0], [0.0, -1.0]),
        ([west, south], [0.0, 0.0]),
        ([EAST_ARM + 18.0, south], [1.0, 0.0]),
        ([262.0, 120.0], [1.0, 0.2]),
        ([220.0, 176.0], [0.5, 0.9]),
        ([60.0, 190.0], [0.0, 1.0]),
        ([-100.0, 176.0], [-0.5, 0.9]),
        ([-160.0, 90.0], [-1.0, 0.3]),
        ([-164.0, -70.0], [-1.0, 0.0]),
        ([-140.0, -210.0], [-0.8, -0.6]),
        ([-60.0, -244.0], [0.0, -1.0]),
    ];
    let contour = |out: f64, y| {
        coast.map(|([x, z], [east, south])| DVec3::new(x + out * east, y, z + out * south)).to_vec()
    };
    harbour.add("beach", Purpose::Ground, loft(&[contour(50.0, FOOTING), contour(5.0, 1.0)]));
    harbour.scenery("turf", paint::GRASS, loft(&[contour(3.0, 1.0), contour(0.0, TURF)]));
}

fn hills(harbour: &mut Builder) {
    const SIDES: u32 = 13;
    // The centre, the radius of the foot, and the height.
    let places = [
        ([-108.0, 20.0], 48.0, 36.0),
        ([-110.0, -50.0], 46.0, 26.0),
        ([-100.0, -160.0], 38.0, 22.0),
        ([-84.0, 112.0], 52.0, 42.0),
        ([10.0, 136.0], 44.0, 30.0),
        ([84.0, 138.0], 44.0, 24.0),
        ([190.0, 132.0], 40.0, 30.0),
    ];
    for (number, (centre, radius, height)) in (0..).zip(places) {
        let profile = [[1.0, 0.0], [0.76, 0.3], [0.46, 0.74], [0.16, 1.0]];
        let profile = profile.map(|[out, up]| [out * radius, TURF - 0.5 + up * height]);
        let mut hill = column(centre, SIDES, &profile);
        for (i, vertex) in (0..).zip(&mut hill.vertices) {
            vertex.x += 0.03 * radius * rough("hill", [number, i, 0]);
            vertex.z += 0.03 * radius * rough("hill", [number, i, 1]);
        }
        harbour.scenery(&format!("hill {number}"), paint::GRASS, hill);

        // Firs stand between the two lowest contours, sunk so far that none floats.
        let [foot, shoulder, ..] = profile;
        let firs = (0..18).map(|fir| {
            let [turn, up] = [0, 1].map(|axis| 0.5 + 0.5 * rough("fir", [number, fir, axis]));
            let [out, y] = [0, 1].map(|axis| foot[axis] + up * (shoulder[axis] - foot[axis]));
            let at = around(centre, out, 20.0 * (f64::from(fir) + 0.6 * turn), y);
            column([at.x, at.z], 6, &[[3.0, y - 3.0], [0.05, y + 7.0 + 3.0 * turn]])
        });
        harbour.scenery(&format!("hill {number}/firs"), paint::FIR, joined(firs));
    }
}

/// Two arms, with a light at the head of each and the harbour's mouth between them.
fn breakwaters(harbour: &mut Builder) {
    const CREST: f64 = 3.0;
    let section = |middle: f64| {
        let corners = [[-18.0, FOOTING], [-3.0, CREST], [3.0, CREST], [18.0, FOOTING]];
        corners.map(|[across, y]| [middle + across, y])
    };
    let (north_head, east_head) = ([170.0, NORTH_ARM], [EAST_ARM, -150.0]);
    let north = along_x(WEST_EDGE - 1.0..north_head[0], &section(NORTH_ARM));
    let east = along_z(east_head[1]..SOUTH_EDGE + 1.0, &section(EAST_ARM));
    for (name, arm, head, colour) in [
        ("north breakwater", north, north_head, paint::FIR),
        ("east breakwater", east, east_head, paint::RED),
    ] {
        harbour.scenery(name, paint::GRANITE, arm);
        let mound = column(head, 12, &[[21.0, FOOTING], [5.0, CREST + 0.1]]);
        harbour.scenery(&format!("{name}/head"), paint::GRANITE, mound);
        let tower = column(head, 8, &[[1.8, CREST], [1.2, 10.0], [1.9, 10.6]]);
        harbour.scenery(&format!("{name}/tower"), colour, tower);
        let light = column(head, 8, &[[1.0, 10.6], [1.0, 12.0], [0.1, 13.0]]);
        harbour.scenery(&format!("{name}/light"), paint::LAMP, light);
    }
}
