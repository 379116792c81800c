//! What is found all over the harbour: ladders, containers and windows.

use std::ops::Range;

use super::{FOOTING, paint};
use crate::built_in::builder::Builder;
use crate::built_in::solid::{block, joined};
use crate::formats::level::{Mesh, Purpose};

/// A container's size.
pub(super) const LONG: f64 = 12.0;
pub(super) const WIDE: f64 = 2.5;
pub(super) const HIGH: f64 = 2.6;

/// The way that a wall looks.
#[derive(Clone, Copy)]
pub(super) enum Facing {
    North,
    South,
    East,
    West,
}

/// A slab that stands `depth` proud of a wall, with the middle of its width at `[x, z]`.
pub(super) fn panel(
    facing: Facing,
    [x, z]: [f64; 2],
    width: f64,
    y: Range<f64>,
    depth: f64,
) -> Mesh {
    let about = |middle: f64| middle - 0.5 * width..middle + 0.5 * width;
    match facing {
        Facing::North => block(about(x), y, z - depth..z),
        Facing::South => block(about(x), y, z..z + depth),
        Facing::East => block(x..x + depth, y, about(z)),
        Facing::West => block(x - depth..x, y, about(z)),
    }
}

/// A row of `count` windows, `pitch` apart, about `[x, z]`.
pub(super) fn windows(
    facing: Facing,
    [x, z]: [f64; 2],
    count: u32,
    pitch: f64,
    y: Range<f64>,
) -> Mesh {
    joined((0..count).map(|number| {
        let along = pitch * (f64::from(number) - 0.5 * f64::from(count - 1));
        let middle = match facing {
            Facing::North | Facing::South => [x + along, z],
            Facing::East | Facing::West => [x, z + along],
        };
        panel(facing, middle, 0.55 * pitch, y.clone(), 0.04)
    }))
}

pub(super) fn ladder(
    harbour: &mut Builder,
    name: &str,
    facing: Facing,
    at: [f64; 2],
    y: Range<f64>,
) {
    harbour.add(name, Purpose::Ledge, panel(facing, at, 1.2, y, 0.1)).surface.ladder = true;
}

/// A ladder from the seabed, so that it serves those who cannot swim too.
pub(super) fn sea_ladder(
    harbour: &mut Builder,
    name: &str,
    facing: Facing,
    at: [f64; 2],
    top: f64,
) {
    ladder(harbour, name, facing, at, FOOTING..top);
}

/// Containers that lie along X, side by side southward from a corner, so many high in each row.
pub(super) fn containers(harbour: &mut Builder, name: &str, [x, y, z]: [f64; 3], rows: &[u32]) {
    for (row, &count) in (0..).zip(rows) {
        for tier in 0..count {
            let (y, z) = (y + HIGH * f64::from(tier), z + WIDE * f64::from(row));
            let name = format!("{name}/container {row}.{tier}");
            let mesh = block(x..x + LONG, y..y + HIGH, z..z + WIDE);
            harbour.scenery(&name, paint::any(paint::CARGO, &name), mesh);
        }
    }
}
