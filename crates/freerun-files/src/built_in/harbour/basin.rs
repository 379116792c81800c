//! The quays, the ways out of the water, and the race that carries the line home.

use freerun::{DVec3, Motion, Vec3};

use super::fittings::{Facing, sea_ladder};
use super::island::{EAST_ARM, NORTH_ARM};
use super::{FOOTING, QUAY, SEABED, SOUTH_EDGE, WEST_EDGE, paint};
use crate::built_in::builder::{Builder, EAST, WEST};
use crate::built_in::solid::{along_y, along_z, block, column, flat, loft};
use crate::formats::level::Purpose;

/// Low enough for a swimmer to climb onto.
const LOW_BANK: f64 = 0.5;
/// The X of the end of the landing stage, and the Z of its middle.
const STAGE: [f64; 2] = [38.0, 0.0];

pub(super) fn build(harbour: &mut Builder) {
    quays(harbour);
    race(harbour);
    landing_stage(harbour);
    boats(harbour);
}

fn quays(harbour: &mut Builder) {
    let (north, east, west, south) = (NORTH_ARM - 18.0, EAST_ARM + 18.0, -54.0, SOUTH_EDGE + 30.0);
    let paving = [
        [west, north],
        [WEST_EDGE, north],
        [WEST_EDGE, SOUTH_EDGE],
        [east, SOUTH_EDGE],
        [east, south],
        [west, south],
    ];
    harbour.scenery("quays", paint::STONE, along_y(FOOTING..QUAY, &paving));
    let west = (0..6).map(|n| (Facing::East, [WEST_EDGE, -16.0 - 28.0 * f64::from(n)]));
    let south = (0..7).map(|n| (Facing::North, [24.0 + 28.0 * f64::from(n), SOUTH_EDGE]));
    for (number, (facing, [x, z])) in (1..).zip(west.chain(south)) {
        let name = |what: &str| format!("berth {number}/{what}");
        sea_ladder(harbour, &name("ladder"), facing, [x, z], QUAY);
        let mut post = |what, colour, along: f64, levels: &[[f64; 2]]| {
            let at = match facing {
                Facing::East => [x - 0.8, z + along],
                _ => [x + along, z + 0.8],
            };
            let levels: Vec<_> = levels.iter().map(|&[radius, y]| [radius, QUAY + y]).collect();
            harbour.scenery(&name(what), colour, column(at, 6, &levels));
        };
        post("bollard", paint::IRON, 4.0, &[[0.25, -0.2], [0.2, 0.45], [0.34, 0.55], [0.28, 0.7]]);
        post("lamp post", paint::IRON, -4.0, &[[0.18, -0.2], [0.08, 1.0], [0.06, 4.6]]);
        post("lamp", paint::LAMP, -4.0, &[[0.14, 4.6], [0.3, 5.2], [0.03, 5.5]]);
    }

    // It reaches the seabed, for tunings that can neither swim nor climb.
    let slipway = [[WEST_EDGE, FOOTING], [WEST_EDGE, QUAY], [WEST_EDGE + 34.0, FOOTING]];
    harbour.add("slipway", Purpose::Floor, along_z(20.0..30.0, &slipway));
}

/// Its top is just below the sea's, so that the two do not lie in one plane.
fn race(harbour: &mut Builder) {
    /// The X at which it begins.
    const HEAD: f64 = 106.0;
    let [x, z] = STAGE;
    let stream = block(x..HEAD, SEABED..-0.02, z - 7.0..z + 7.0);
    let stream = harbour.volume("race", Purpose::Water, stream);
    (stream.water, stream.current) = (true, Vec3::X * -4.0);
    for number in 0..6 {
        let levels = [[0.3, -0.6], [0.7, 0.0], [0.6, 0.4], [0.15, 1.5]];
        let mesh = column([x + 8.0 + 12.0 * f64::from(number), z - 8.0], 8, &levels);
        let buoy = harbour.scenery(&format!("race/buoy {number}"), paint::RED, mesh);
        buoy.motion = Some(swell(number));
    }

    let hint = "Dive in, and the current between the buoys and the shed carries you home";
    harbour.station("Current", [HEAD + 4.0, LOW_BANK, z], WEST, hint);
    harbour.scenery(
        "race/head",
        paint::TIMBER,
        block(HEAD..HEAD + 8.0, FOOTING..LOW_BANK, z - 4.0..z + 4.0),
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
