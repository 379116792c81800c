//! The square, and the way north along the quay: crates, a door, a stack to climb and a ledge.

use freerun::{DVec3, Motion};

use super::fittings::{Facing, HIGH, LONG, WIDE, panel, windows};
use super::{QUAY, paint};
use crate::built_in::builder::{Builder, NORTH};
use crate::built_in::solid::{along_y, along_z, around, block, column, joined};
use crate::formats::level::{Place, Purpose};

const SQUARE: f64 = QUAY + 0.1;
/// Whatever stands on the quay starts at this height.
const SUNK: f64 = QUAY - 0.5;
/// Two containers are too high for a jump and a ledge, and within a wall climb and a mantle.
const STACK: f64 = QUAY + 2.0 * HIGH;
/// Too high above the stack for a jump and a mantle, and within a jump and a ledge.
pub(super) const TERRACE: f64 = STACK + 3.5;

pub(super) fn build(harbour: &mut Builder) {
    square(harbour);
    crates(harbour);
    warehouse(harbour);
    door(harbour);
    stack(harbour);
    pump_house(harbour);
}

fn square(harbour: &mut Builder) {
    harbour.add("square", Purpose::Floor, column([0.0, 2.0], 48, &[[11.5, SUNK], [10.5, SQUARE]]));
    let star = |turn: f64, length: f64| {
        let corner = |i: u32| {
            let reach = if i.is_multiple_of(2) { length } else { 0.16 * length };
            let at = around([0.0, 2.0], reach, turn + 45.0 * f64::from(i), 0.0);
            [at.x, at.z]
        };
        (0..8).map(corner).collect::<Vec<_>>()
    };
    harbour.trim("square/compass", paint::STEEL, along_y(QUAY..SQUARE + 0.01, &star(0.0, 9.5)));
    harbour.trim("square/quarters", paint::STONE, along_y(QUAY..SQUARE + 0.005, &star(45.0, 7.0)));
    let spawns = [[0, 3], [-3, 4], [3, 4], [-6, 5], [6, 5], [-2, 8], [2, 8], [5, 9]];
    for (number, [x, z]) in (1..).zip(spawns) {
        let feet = DVec3::new(x.into(), SQUARE, z.into());
        harbour.spawns.push(Place::new(&format!("spawn {number}"), feet, NORTH));
    }
    harbour.station("Square", [0.0, SQUARE, 3.0], NORTH, "The timed run starts straight ahead");
    harbour.checkpoint("Start", DVec3::new(0.0, QUAY, -9.0), NORTH, 5.0);
}

fn crates(harbour: &mut Builder) {
    harbour.station(
        "Vault",
        [0.0, QUAY, -13.0],
        NORTH,
        "Sprint at the crates. There is nothing to press",
    );
    for (number, (z, height, depth)) in
        (1..).zip([(-20.0, 0.8, 0.6), (-28.0, 1.0, 1.0), (-36.0, 1.2, 1.2)])
    {
        let row = block(-4.0..4.0, SUNK..QUAY + height, z - depth..z);
        harbour.add(&format!("crates {number}"), Purpose::Ledge, row);
    }
}

/// The Z of the warehouse's front and back, and the half width and the top of its doorways.
const FRONT: f64 = -52.0;
const BACK: f64 = -70.0;
const JAMB: f64 = 2.5;
const LINTEL: f64 = QUAY + 4.0;

/// The back doorway is always open, so a door that nobody triggers shuts nobody in.
fn warehouse(harbour: &mut Builder) {
    let (side, eaves, ridge) = (8.0, QUAY + 7.5, QUAY + 11.0);
    let gable = [
        [-side, SUNK],
        [-JAMB, SUNK],
        [-JAMB, LINTEL],
        [JAMB, LINTEL],
        [JAMB, SUNK],
        [side, SUNK],
        [side, eaves],
        [0.0, ridge],
        [-side, eaves],
    ];
    for (name, z) in [("front", FRONT - 0.6..FRONT), ("back", BACK..BACK + 0.6)] {
        harbour.scenery(&format!("warehouse/{name}"), paint::BRICK, along_z(z, &gable));
    }
    for (name, x) in [("west", -side..0.6 - side), ("east", side - 0.6..side)] {
        let wall = block(x, SUNK..eaves, BACK + 0.6..FRONT - 0.6);
        harbour.scenery(&format!("warehouse/{name}"), paint::BRICK, wall);
    }
    let under = [[-side - 0.8, eaves - 0.4], [0.0, ridge - 0.05], [side + 0.8, eaves - 0.4]];
    let over = under.into_iter().rev().map(|[x, y]| [x, y + 0.4]);
    let roof = along_z(BACK - 0.6..FRONT + 0.6, &under.into_iter().chain(over).collect::<Vec<_>>());
    harbour.scenery("warehouse/roof", paint::IRON, roof);

    let (middle, y) = (0.5 * (FRONT + BACK), || QUAY + 4.8..QUAY + 6.6);
    let glass = [
        windows(Facing::South, [0.0, FRONT], 5, 2.8, y()),
        windows(Facing::East, [side, middle], 6, 2.8, y()),
        windows(Facing::West, [-side, middle], 6, 2.8, y()),
    ];
    harbour.trim("warehouse/windows", paint::GLASS, joined(glass));
}

/// It runs inside the front wall, and is open by the time that a sprinter has crossed the mat.
fn door(harbour: &mut Builder) {
    harbour.station("Door", [0.0, QUAY, -40.5], NORTH, "The green mat opens the door");
    let leaf = block(-JAMB - 0.1..JAMB + 0.1, SUNK..LINTEL + 0.1, FRONT - 0.45..FRONT - 0.15);
    let stops = [(0.0, 0.0), (0.7, 4.0), (3.3, 4.0), (4.0, 0.0)];
    let motion = Motion::path(stops.map(|(time, rise)| (time, DVec3::Y * rise)));
    let door = harbour.add("door", Purpose::Platform, leaf);
    door.motion = Some(motion.when_triggered(4.0));
    let door = door.key();

    let mat = |y| block(-JAMB..JAMB, y, FRONT - 6.0..FRONT + 7.0);
    harbour.trim("door/mat", paint::MAT, mat(SUNK..QUAY + 0.02));
    harbour.volume("door mat", Purpose::Plain, mat(QUAY..LINTEL)).triggers = Some(door);
    harbour.checkpoint("Warehouse", DVec3::new(0.0, QUAY, -62.0), NORTH, 5.0);
}

fn stack(harbour: &mut Builder) {
    let hint = "Jump straight at the containers, and keep jump held to run up them";
    harbour.station("Wall climb", [0.0, QUAY, -73.0], NORTH, hint);
    for (row, tier) in (0..3).flat_map(|row| [(row, 0), (row, 1)]) {
        let (x, y) = (WIDE * (f64::from(row) - 1.5), QUAY + HIGH * f64::from(tier));
        let container = block(x..x + WIDE, y..y + HIGH, -80.0 - LONG..-80.0);
        harbour.add(&format!("stack/container {row}.{tier}"), Purpose::Ledge, container);
    }
}

/// Above the stack, the upper floor leaves room for hands and none for feet.
fn pump_house(harbour: &mut Builder) {
    let hint = "Tap jump to hang from the ledge, shimmy right, and jump again to climb up";
    harbour.station("Ledge", [1.5, STACK, -85.0], NORTH, hint);
    let (front, back, cornice) = (-80.0 - LONG, -104.0, TERRACE - 0.5);
    harbour.scenery("pump house", paint::WHITE, block(-5.0..10.0, SUNK..cornice, back..front));
    let terrace = block(-5.0..10.0, cornice..TERRACE, back..front);
    harbour.add("pump house/ledge", Purpose::Ledge, terrace);
    let upper = block(-4.7..4.5, TERRACE..TERRACE + 5.0, front - 5.0..front - 0.25);
    harbour.scenery("pump house/upper floor", paint::WHITE, upper);

    let glass = [
        windows(Facing::South, [-0.1, front - 0.25], 4, 2.2, TERRACE + 2.0..TERRACE + 3.8),
        windows(Facing::East, [10.0, -98.0], 4, 2.6, STACK - 0.4..STACK + 1.6),
        panel(Facing::South, [7.0, front], 2.0, SUNK..QUAY + 2.8, 0.04),
    ];
    harbour.trim("pump house/windows", paint::GLASS, joined(glass));
    harbour.checkpoint("Ledge", DVec3::new(7.3, TERRACE, -97.0), NORTH, 3.0);
}
