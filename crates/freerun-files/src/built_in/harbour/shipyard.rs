//! West from the lighthouse: a swing that a peg cuts short, and the boat shed's roof to surf.

use freerun::DVec3;

use super::fittings::{Facing, panel, sea_ladder, windows};
use super::lighthouse::LOOKOUT;
use super::{FOOTING, HOMEWARD, QUAY, paint};
use crate::built_in::builder::{Builder, WEST};
use crate::built_in::solid::{along_x, block, joined, strut};
use crate::formats::level::Purpose;

/// The middle of the beam's near, lower edge, and the height of the peg below it.
pub(super) const BEAM: [f64; 3] = [120.0, 44.0, HOMEWARD];
const PEG: f64 = 31.0;
/// The X of the shed's ends, and the `[z, y]` of its ridge.
const SHED: [f64; 2] = [58.0, 104.0];
const RIDGE: [f64; 2] = [HOMEWARD + 1.5, 22.0];
/// From the ridge to the eaves, level. The roof's pitch is then 50°, too steep to stand on.
const SPAN: f64 = 17.5;
const EAVES: f64 = 1.0;

pub(super) fn build(harbour: &mut Builder) {
    gantry(harbour);
    shed(harbour);
}

fn gantry(harbour: &mut Builder) {
    let [x, y, z] = BEAM;
    let hint = "Hook the high beam and run off. The rope bends round the peg: let go as you rise";
    harbour.station("Rope and peg", LOOKOUT, WEST, hint);

    harbour.add("gantry/beam", Purpose::Anchor, block(x - 3.0..x, y..y + 3.0, z - 14.0..z + 14.0));
    let peg = block(x - 1.4..x - 0.6, PEG - 0.4..PEG + 0.4, z - 12.0..z + 12.0);
    harbour.add("gantry/peg", Purpose::Anchor, peg);
    for (side, z, facing, face) in
        [("north", z - 12.0, Facing::North, -2.5), ("south", z + 12.0, Facing::South, 2.5)]
    {
        let name = |part: &str| format!("gantry/{side} {part}");
        let middle = x - 1.5;
        let caisson = block(middle - 8.0..middle + 8.0, FOOTING..QUAY, z - 2.5..z + 2.5);
        harbour.scenery(&name("caisson"), paint::STONE, caisson);
        sea_ladder(harbour, &name("ladder"), facing, [middle, z + face], QUAY);
        for (leg, spread) in [("west leg", -6.0), ("east leg", 6.0)] {
            let mesh = strut([middle + spread, QUAY - 0.5, z], [middle, y + 0.5, z], 1.4);
            harbour.scenery(&name(leg), paint::STEEL, mesh);
        }
        for (tie, y, half) in [("low tie", 14.0, 4.3), ("high tie", PEG, 1.9)] {
            let mesh = block(middle - half..middle + half, y - 0.6..y + 0.6, z - 0.5..z + 0.5);
            harbour.scenery(&name(tie), paint::STEEL, mesh);
        }
    }
    harbour.checkpoint("Peg", DVec3::new(x - 1.0, PEG - 8.0, z), WEST, 6.0);
}

fn shed(harbour: &mut Builder) {
    let ([west, east], [z, top]) = (SHED, RIDGE);
    let (north, south) = (z - SPAN, z + SPAN);
    let roof = along_x(west..east, &[[north, EAVES], [z, top], [south, EAVES]]);
    harbour.add("shed/roof", Purpose::Slope, roof).surface.no_wall_run = true;
    harbour.scenery("shed", paint::STONE, block(west..east, FOOTING..EAVES, north..south));

    let gable = [[north + 1.2, EAVES], [z, top - 1.4], [south - 1.2, EAVES]];
    harbour.trim("shed/gables", paint::WHITE, along_x(west - 0.05..east + 0.05, &gable));
    let ends = [(Facing::West, west - 0.05), (Facing::East, east + 0.05)].map(|(facing, x)| {
        [panel(facing, [x, z], 11.0, EAVES..8.0, 0.04), windows(facing, [x, z], 3, 2.6, 10.0..12.5)]
    });
    harbour.trim("shed/doors", paint::GLASS, joined(ends.into_iter().flatten()));

    let hint = "Too steep to stand on: sprint off along the roof, and ride it down";
    let perch = [east - 2.0, top + 0.3, z + 2.0];
    harbour.station("Surf", perch, WEST, hint);
    let stage = block(east - 8.0..east, top - 5.0..perch[1], z + 0.2..z + 5.5);
    harbour.add("shed/stage", Purpose::Floor, stage);
}
