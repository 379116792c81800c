//! The water, its quays and the ways out of it, and the race that carries the line home.

use freerun::{DVec3, Motion, Vec3};

use super::fittings::{Facing, sea_ladder};
use super::{FOOTING, QUAY, SEABED, SOUTH_EDGE, WEST_EDGE, paint};
use crate::built_in::builder::{Builder, EAST, WEST};
use crate::built_in::solid::{along_y, along_z, block, column, flat, joined, loft};
use crate::formats::level::Purpose;

/// The least and the greatest X and Z of the level.
pub(super) const WEST_END: f64 = -110.0;
pub(super) const EAST_END: f64 = 260.0;
pub(super) const NORTH_END: f64 = -230.0;
pub(super) const SOUTH_END: f64 = 140.0;
/// Low enough for a swimmer to climb onto.
const LOW_BANK: f64 = 0.5;
/// The X of the end of the landing stage, and the Z of its middle.
const STAGE: [f64; 2] = [38.0, 0.0];

pub(super) fn build(harbour: &mut Builder) {
    sea(harbour);
    quays(harbour);
    race(harbour);
    landing_stage(harbour);
    boats(harbour);
}

fn sea(harbour: &mut Builder) {
    let bed = block(WEST_END..EAST_END, SEABED - 3.0..SEABED, NORTH_END..SOUTH_END);
    harbour.add("seabed", Purpose::Ground, bed);
    let sea = block(WEST_EDGE - 1.0..EAST_END, FOOTING..0.0, NORTH_END..SOUTH_EDGE + 1.0);
    harbour.volume("sea", Purpose::Water, sea).water = true;
}

fn quays(harbour: &mut Builder) {
    let land = [
        [WEST_END, NORTH_END],
        [WEST_EDGE, NORTH_END],
        [WEST_EDGE, SOUTH_EDGE],
        [EAST_END, SOUTH_EDGE],
        [EAST_END, SOUTH_END],
        [WEST_END, SOUTH_END],
    ];
    harbour.scenery("quays", paint::STONE, along_y(FOOTING..QUAY, &land));
    let west = (0..8).map(|n| (Facing::East, [WEST_EDGE, -16.0 - 28.0 * f64::from(n)]));
    let south = (0..8).map(|n| (Facing::North, [52.0 + 28.0 * f64::from(n), SOUTH_EDGE]));
    let mut bollards = Vec::new();
    for (number, (facing, [x, z])) in (1..).zip(west.chain(south)) {
        sea_ladder(harbour, &format!("quays/ladder {number}"), facing, [x, z], QUAY);
        let beside =
            if matches!(facing, Facing::East) { [x - 0.8, z + 4.0] } else { [x + 4.0, z + 0.8] };
        let levels = [[0.25, -0.2], [0.2, 0.45], [0.34, 0.55], [0.28, 0.7]];
        bollards.push(column(beside, 8, &levels.map(|[radius, y]| [radius, QUAY + y])));
    }
    harbour.scenery("quays/bollards", paint::IRON, joined(bollards));

    // It reaches the seabed, for tunings that can neither swim nor climb.
    let slipway = [[WEST_EDGE, FOOTING], [WEST_EDGE, QUAY], [WEST_EDGE + 34.0, FOOTING]];
    harbour.add("slipway", Purpose::Floor, along_z(20.0..30.0, &slipway));
}

/// It lies within the sea, so that it is entered last and its current is the one that counts.
fn race(harbour: &mut Builder) {
    let [x, z] = STAGE;
    let stream = block(x..110.0, SEABED..-0.02, z - 7.0..z + 7.0);
    let stream = harbour.volume("race", Purpose::Water, stream);
    (stream.water, stream.current) = (true, Vec3::X * -4.0);
    for number in 0..6 {
        let levels = [[0.3, -0.6], [0.7, 0.0], [0.6, 0.4], [0.15, 1.5]];
        let mesh = column([x + 8.0 + 12.0 * f64::from(number), z - 8.0], 8, &levels);
        let buoy = harbour.scenery(&format!("race/buoy {number}"), paint::RED, mesh);
        buoy.motion = Some(swell(number));
    }

    let hint = "Dive in, and the current between the buoys and the shed carries you home";
    harbour.station("Current", [114.0, LOW_BANK, z], WEST, hint);
    harbour.scenery(
        "race/head",
        paint::TIMBER,
        block(110.0..118.0, FOOTING..LOW_BANK, z - 4.0..z + 4.0),
    );
    harbour.checkpoint("Race", DVec3::new(x + 12.0, 0.0, z), WEST, 7.0);
}

fn landing_stage(harbour: &mut Builder) {
    let [x, z] = STAGE;
    let hint = "Swim where you look: jump rises and crouch dives. Push at a low bank to climb out";
    harbour.station("Swim", [x - 7.0, LOW_BANK, z], EAST, hint);
    harbour.scenery(
        "landing stage",
        paint::TIMBER,
        block(WEST_EDGE..x, FOOTING..LOW_BANK, z - 5.0..z + 5.0),
    );
    let mut flight = vec![[WEST_EDGE, 0.0]];
    for step in 0..6 {
        let (x, y) = (WEST_EDGE + 0.5 * f64::from(step), QUAY - 0.25 * f64::from(step));
        flight.extend([[x, y], [x + 0.5, y]]);
    }
    flight.push([WEST_EDGE + 3.0, 0.0]);
    harbour.add("landing stage/stairs", Purpose::Stairs, along_z(z - 4.0..z + 4.0, &flight));
    harbour.checkpoint("Finish", DVec3::new(7.0, QUAY, z), WEST, 5.0);
}

fn swell(number: u32) -> Motion {
    Motion::oscillate(DVec3::Y * 0.1, 4.0).with_phase(1.3 * f64::from(number))
}

/// Each is a low bank, and a place to rest in the middle of the basin.
fn boats(harbour: &mut Builder) {
    let moorings = [
        [26.0, -24.0],
        [30.0, -48.0],
        [72.0, -40.0],
        [104.0, -62.0],
        [62.0, -72.0],
        [70.0, -160.0],
        [196.0, -30.0],
    ];
    for (number, [x, z]) in (0..).zip(moorings) {
        let plan = |size: f64, y| {
            let outline = [
                [-4.0, -1.3],
                [1.0, -1.6],
                [3.4, -1.0],
                [5.0, 0.0],
                [3.4, 1.0],
                [1.0, 1.6],
                [-4.0, 1.3],
            ];
            flat(&outline.map(|[along, across]| [x + size * along, z + size * across]), y)
        };
        let name = format!("boat {number}");
        let hull = loft(&[plan(0.7, -0.9), plan(1.0, LOW_BANK)]);
        harbour.scenery(&name, paint::any(paint::CARGO, &name), hull).motion = Some(swell(number));
        let cabin = block(x - 2.6..x - 0.2, 0.3..2.3, z - 0.9..z + 0.9);
        harbour.scenery(&format!("{name}/cabin"), paint::WHITE, cabin).motion = Some(swell(number));
        let glass = block(x - 1.9..x - 0.16, 1.4..2.0, z - 0.94..z + 0.94);
        harbour.trim(&format!("{name}/windows"), paint::GLASS, glass).motion = Some(swell(number));
    }
}
