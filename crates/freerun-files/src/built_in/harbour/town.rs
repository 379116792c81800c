//! What lies round the basin: the container yard and the houses.

use super::fittings::{Facing, containers, panel, windows};
use super::{QUAY, SOUTH_EDGE, paint};
use crate::built_in::builder::Builder;
use crate::built_in::solid::{along_x, along_z, joined, rough};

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
