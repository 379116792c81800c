//! South along the mole: a launch onto the beacon, a jump in weak gravity to the lighthouse, and a
//! teleporter to its gallery.

use freerun::{DVec3, Gravity, Vec3};

use super::fittings::{Facing, panel, sea_ladder};
use super::{FOOTING, HOMEWARD, MOLE, QUAY, paint};
use crate::built_in::builder::{Builder, SOUTH, WEST};
use crate::built_in::solid::{along_y, around, block, column, joined, strut};
use crate::formats::level::{Mesh, Purpose};

/// The Z of the beacon's middle, and the height of its top.
const BEACON: [f64; 2] = [-25.0, 12.0];
/// The height of the bastion that the lighthouse stands on, and the Z of its north edge.
const BASTION: f64 = 10.0;
const BASTION_EDGE: f64 = -2.0;
const GALLERY: f64 = 32.0;
/// A hair above the gallery, so that their tops do not lie in one plane.
const PLANK: f64 = GALLERY + 0.01;
/// Where the teleporter leads: so far out that the lantern is not in the way of a camera behind.
pub(super) const LOOKOUT: [f64; 3] = [MOLE - 7.0, PLANK, HOMEWARD];
const CENTRE: [f64; 2] = [MOLE, HOMEWARD];

pub(super) fn build(harbour: &mut Builder) {
    mole(harbour);
    beacon(harbour);
    tower(harbour);
    plank(harbour);
    teleporter(harbour);
}

/// A stone pier about the mole's line with its corners cut off, a floor on top and a ladder each side.
fn pier(harbour: &mut Builder, name: &str, half: f64, [north, south]: [f64; 2], top: f64) {
    let (west, east, cut) = (MOLE - half, MOLE + half, 0.4 * half);
    let outline = [
        [west + cut, north],
        [east - cut, north],
        [east, north + cut],
        [east, south - cut],
        [east - cut, south],
        [west + cut, south],
        [west, south - cut],
        [west, north + cut],
    ];
    harbour.scenery(name, paint::STONE, along_y(FOOTING..top - 0.4, &outline));
    harbour.add(&format!("{name}/top"), Purpose::Floor, along_y(top - 0.4..top, &outline));
    for (side, facing, x) in [("west", Facing::West, west), ("east", Facing::East, east)] {
        sea_ladder(harbour, &format!("{name}/{side} ladder"), facing, [x, north + cut + 2.0], top);
    }
}

fn mole(harbour: &mut Builder) {
    pier(harbour, "mole", 6.0, [-86.0, -39.0], QUAY);
    harbour.checkpoint("Mole", DVec3::new(MOLE, QUAY, -64.0), SOUTH, 5.0);
    harbour.station(
        "Launch",
        [MOLE, QUAY, -54.0],
        SOUTH,
        "Step into the pink light, which throws you onto the beacon",
    );
    let ring = |radius, y: [f64; 2]| column([MOLE, -43.0], 24, &y.map(|y| [radius, y]));
    harbour.trim("launch/base", paint::IRON, ring(2.8, [QUAY - 0.5, QUAY + 0.02]));
    // Under the default gravity this peaks 4 m above the beacon and comes down on its near half.
    let light = harbour.volume("launch", Purpose::LaunchPad, ring(2.5, [QUAY + 0.05, QUAY + 1.5]));
    light.launch = Some(Vec3::new(0.0, 24.0, 10.0));
}

/// The gap is three times a sprinting jump, and the gravity over it is a quarter of the default.
fn beacon(harbour: &mut Builder) {
    let [z, top] = BEACON;
    pier(harbour, "beacon", 5.0, [z - 6.0, z + 5.0], top);
    let hint = "Gravity is weak in the violet light: sprint, and jump to the lighthouse";
    harbour.station("Low gravity", [MOLE, top, z - 4.0], SOUTH, hint);
    let field =
        block(MOLE - 4.5..MOLE + 4.5, BASTION - 2.0..top + 9.0, z + 1.0..BASTION_EDGE + 2.0);
    let weak = Gravity::Uniform(Vec3::Y * -5.0);
    harbour.volume("low gravity", Purpose::Plain, field).gravity = Some(weak);
    harbour.checkpoint("Beacon", DVec3::new(MOLE, top, z + 2.0), SOUTH, 5.0);
}

fn drum(levels: &[[f64; 2]]) -> Mesh {
    column(CENTRE, 20, levels)
}

fn tower(harbour: &mut Builder) {
    const BANDS: u32 = 5;
    pier(harbour, "bastion", 11.0, [BASTION_EDGE, HOMEWARD + 11.0], BASTION);
    let level = |band: u32| {
        let share = f64::from(band) / f64::from(BANDS);
        [5.2 - 1.8 * share, BASTION + share * (GALLERY - 2.0 - BASTION)]
    };
    for band in 0..BANDS {
        let colour = if band % 2 == 0 { paint::WHITE } else { paint::RED };
        harbour.scenery(
            &format!("lighthouse/band {band}"),
            colour,
            drum(&[level(band), level(band + 1)]),
        );
    }
    let corbel = drum(&[level(BANDS), [6.0, GALLERY - 0.4]]);
    harbour.scenery("lighthouse/corbel", paint::IRON, corbel);
    harbour.add(
        "lighthouse/gallery",
        Purpose::Floor,
        drum(&[[6.0, GALLERY - 0.4], [6.0, GALLERY]]),
    );

    let (sill, eaves) = (GALLERY + 1.4, GALLERY + 4.4);
    harbour.scenery("lighthouse/sill", paint::RED, drum(&[[2.4, GALLERY], [2.4, sill]]));
    harbour.scenery("lighthouse/lantern", paint::LAMP, drum(&[[2.1, sill], [2.1, eaves]]));
    let cap = drum(&[[2.8, eaves], [1.6, eaves + 1.4], [0.3, eaves + 2.2], [0.1, eaves + 3.6]]);
    harbour.scenery("lighthouse/cap", paint::RED, cap);
    let bars = (0..10).map(|bar| {
        let at = around(CENTRE, 2.15, 36.0 * f64::from(bar), 0.0);
        column([at.x, at.z], 4, &[[0.1, sill], [0.1, eaves]])
    });
    harbour.trim("lighthouse/bars", paint::IRON, joined(bars));
}

fn plank(harbour: &mut Builder) {
    let (tip, z) = (MOLE - 14.0, HOMEWARD);
    let plank = block(tip..MOLE - 5.0, GALLERY - 0.3..PLANK, z - 2.6..z + 2.6);
    harbour.scenery("lighthouse/plank", paint::TIMBER, plank);
    let brace = |side: f64| {
        strut(
            [MOLE - 3.4, GALLERY - 7.0, z + side],
            [tip + 3.0, GALLERY - 0.3, z + 2.0 * side],
            0.3,
        )
    };
    harbour.scenery("lighthouse/braces", paint::IRON, joined([-1.0, 1.0].map(brace)));
}

fn teleporter(harbour: &mut Builder) {
    let hint = "The blue doorway takes you to the top";
    harbour.station("Teleporter", [MOLE, BASTION, 5.0], SOUTH, hint);
    let porch = HOMEWARD - 6.0;
    let walls = panel(Facing::South, [MOLE, porch], 3.6, BASTION - 0.2..BASTION + 3.8, 2.0);
    harbour.scenery("lighthouse/porch", paint::RED, walls);
    let doorway =
        panel(Facing::North, [MOLE, porch - 0.02], 2.4, BASTION + 0.02..BASTION + 3.0, 0.3);
    let doorway = harbour.volume("teleporter", Purpose::Plain, doorway);
    doorway.teleport = Some(LOOKOUT.into());
    doorway.facing = Some(Vec3::from_yaw(WEST));
    harbour.checkpoint("Lighthouse", DVec3::new(MOLE, BASTION, porch - 3.0), SOUTH, 4.0);
}
