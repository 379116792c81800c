//! What lies round the basin: the container yard, houses, hills and the breakwater.

use super::basin::{EAST_END, NORTH_END};
use super::fittings::{Facing, containers, panel, windows};
use super::{FOOTING, QUAY, SOUTH_EDGE, WEST_EDGE, paint};
use crate::built_in::builder::Builder;
use crate::built_in::solid::{along_x, along_z, column, joined, rough};

const HOUSE_WIDTH: f64 = 8.0;
const HOUSE_DEPTH: f64 = 12.0;
const STOREY: f64 = 3.2;

pub(super) fn build(harbour: &mut Builder) {
    yard(harbour);
    for number in 0..13 {
        house(harbour, number, Facing::East, [-22.0, 44.0 - HOUSE_WIDTH * f64::from(number)]);
    }
    for number in 0..22 {
        let front = [-10.0 + HOUSE_WIDTH * f64::from(number), SOUTH_EDGE + 14.0];
        house(harbour, 100 + number, Facing::North, front);
    }
    hills(harbour);
    breakwater(harbour);
}

fn yard(harbour: &mut Builder) {
    let stacks: [([f64; 2], &[u32]); 8] = [
        ([-30.0, -84.0], &[3, 2, 2, 1]),
        ([-46.0, -86.0], &[2, 3, 3, 2]),
        ([-32.0, -104.0], &[2, 3, 1]),
        ([-48.0, -108.0], &[3, 4, 3, 2]),
        ([-8.0, -131.0], &[2, 2, 1]),
        ([-34.0, -134.0], &[3, 3, 2, 1]),
        ([-8.0, -172.0], &[3, 2, 2, 1]),
        ([-30.0, -170.0], &[2, 4, 3, 2]),
    ];
    for (number, ([x, z], rows)) in (1..).zip(stacks) {
        containers(harbour, &format!("yard {number}"), [x, QUAY, z], rows);
    }
}

/// A gabled house that faces east or north, with the middle of its front at `[x, z]`.
fn house(harbour: &mut Builder, number: u32, facing: Facing, [x, z]: [f64; 2]) {
    let name = format!("house {number}");
    let storeys = (3.5 + 1.4 * rough("house", [number, 0, 0])) as u32;
    let (half, eaves) = (0.5 * HOUSE_WIDTH, QUAY + STOREY * f64::from(storeys));
    let ridge = eaves + 3.2;
    let drawn_back = |outline: &[[f64; 2]], overhang: f64| {
        let about = |middle: f64| {
            outline.iter().map(|&[across, y]| [middle + across, y]).collect::<Vec<_>>()
        };
        match facing {
            Facing::East => along_x(x - HOUSE_DEPTH - overhang..x + overhang, &about(z)),
            _ => along_z(z - overhang..z + HOUSE_DEPTH + overhang, &about(x)),
        }
    };
    let gable = [[-half, eaves], [0.0, ridge], [half, eaves]];
    let walls = [gable.as_slice(), &[[half, QUAY - 0.5], [-half, QUAY - 0.5]]].concat();
    harbour.scenery(&name, paint::any(paint::PLASTER, &name), drawn_back(&walls, 0.0));
    let tiles: Vec<_> = gable
        .into_iter()
        .chain(gable.into_iter().rev().map(|[across, y]| [across, y + 0.4]))
        .collect();
    harbour.scenery(
        &format!("{name}/roof"),
        paint::any(paint::TILES, &name),
        drawn_back(&tiles, 0.4),
    );

    let upstairs = (1..storeys).map(|storey| {
        let floor = QUAY + STOREY * f64::from(storey);
        windows(facing, [x, z], 3, 2.2, floor + 0.7..floor + 2.4)
    });
    let door = panel(facing, [x, z], 1.6, QUAY..QUAY + 2.5, 0.04);
    let attic = panel(facing, [x, z], 1.0, eaves + 0.4..eaves + 1.6, 0.04);
    harbour.trim(&format!("{name}/windows"), paint::GLASS, joined(upstairs.chain([door, attic])));
}

fn hills(harbour: &mut Builder) {
    const SIDES: u32 = 11;
    // The centre, the radius of the foot, and the height.
    let places = [
        ([-74.0, 14.0], 35.0, 27.0),
        ([-74.0, -42.0], 34.0, 21.0),
        ([-76.0, -194.0], 32.0, 24.0),
        ([-66.0, 98.0], 40.0, 32.0),
        ([24.0, 113.0], 26.0, 22.0),
        ([112.0, 113.0], 26.0, 20.0),
        ([220.0, 100.0], 37.0, 28.0),
    ];
    for (number, (centre, radius, height)) in (0..).zip(places) {
        let profile = [[1.0, 0.0], [0.76, 0.36], [0.48, 0.76], [0.2, 1.0]];
        let mut hill = column(
            centre,
            SIDES,
            &profile.map(|[out, up]| [out * radius, QUAY - 0.5 + up * height]),
        );
        for (i, vertex) in (0..).zip(&mut hill.vertices) {
            vertex.x += 0.06 * radius * rough("hill", [number, i, 0]);
            vertex.z += 0.06 * radius * rough("hill", [number, i, 1]);
        }
        harbour.scenery(&format!("hill {number}"), paint::GRASS, hill);
    }
}

/// Its sides are beaches, so that whoever swims out to sea can walk out of the water there.
fn breakwater(harbour: &mut Builder) {
    let section = |outer: f64, inward: f64| {
        [[0.0, FOOTING], [0.0, 3.0], [7.0, 3.0], [26.0, FOOTING]]
            .map(|[from, y]| [outer + inward * from, y])
    };
    let north = along_x(WEST_EDGE - 1.0..EAST_END + 0.5, &section(NORTH_END - 1.0, 1.0));
    harbour.scenery("breakwater/north", paint::GRANITE, north);
    let east = section(EAST_END + 1.0, -1.0).map(|[x, y]| [x, y - 0.1]);
    harbour.scenery(
        "breakwater/east",
        paint::GRANITE,
        along_z(NORTH_END - 0.5..SOUTH_EDGE + 1.0, &east),
    );
}
