//! The ship, which lies with its bow to the quay: an aisle through its cargo, an updraught to the
//! top of its bridge, and a rail from there down to the mole.

use std::ops::Range;

use freerun::{DVec3, Line, Vec3};

use super::fittings::{Facing, HIGH, LONG, WIDE, containers, sea_ladder, windows};
use super::{BERTH, FOOTING, MOLE, QUAY, paint};
use crate::built_in::builder::{Builder, EAST};
use crate::built_in::solid::{around, block, column, flat, joined, loft};
use crate::formats::level::Purpose;

const DECK: f64 = 6.0;
/// Half the ship's width.
const SIDE: f64 = 10.0;
/// The height of the hatch covers, along which the line runs.
const AISLE: f64 = DECK + 1.0;
const BRIDGE: Range<f64> = 108.0..120.0;
const BRIDGE_TOP: f64 = 18.0;
pub(super) const ZIPLINE_END: [f64; 3] = [76.0, AISLE + 2.8, BERTH];

pub(super) fn build(harbour: &mut Builder) {
    hull(harbour);
    cargo(harbour);
    updraught(harbour);
    bridge(harbour);
    rail(harbour);
}

/// The hull's outline at a height. The bow and the stern overhang, and the sides are upright.
fn waterline(y: f64) -> Vec<DVec3> {
    let rake = DECK - y;
    let (bow, stern) = (40.0 + 0.8 * rake, 128.0 - 0.3 * rake);
    let half = [
        [bow + 3.0, 0.3],
        [bow + 9.0, 0.65],
        [bow + 16.0, 0.9],
        [68.0, 1.0],
        [120.0, 1.0],
        [stern, 0.7],
    ];
    let side = |sign: f64| half.map(|[x, share]| [x, BERTH + sign * share * SIDE]);
    let outline = [[bow, BERTH]].into_iter().chain(side(1.0)).chain(side(-1.0).into_iter().rev());
    flat(&outline.collect::<Vec<_>>(), y)
}

fn hull(harbour: &mut Builder) {
    for (name, colour, from, to) in [
        ("bottom", paint::RED, -4.0, 1.2),
        ("topsides", paint::NAVY, 1.2, DECK - 0.5),
        ("deck", paint::WHITE, DECK - 0.5, DECK),
    ] {
        harbour.scenery(&format!("ship/{name}"), colour, loft(&[waterline(from), waterline(to)]));
    }
    sea_ladder(harbour, "ship/south ladder", Facing::South, [104.0, BERTH + SIDE], DECK);
    sea_ladder(harbour, "ship/north ladder", Facing::North, [104.0, BERTH - SIDE], DECK);
}

fn cargo(harbour: &mut Builder) {
    let hatches = block(62.0..BRIDGE.start, DECK - 0.2..AISLE, BERTH - 3.0..BERTH + 3.0);
    harbour.add("ship/hatches", Purpose::Floor, hatches);
    let bays = [([1, 2], [2, 1]), ([3, 3], [2, 2]), ([2, 3], [3, 2])];
    for (bay, (north, south)) in (0..).zip(bays) {
        let x = 63.0 + LONG * f64::from(bay);
        containers(
            harbour,
            &format!("ship/north {bay}"),
            [x, DECK, BERTH - 3.0 - 2.0 * WIDE],
            &north,
        );
        containers(harbour, &format!("ship/south {bay}"), [x, DECK, BERTH + 3.0], &south);
    }
    let [x, y, z] = ZIPLINE_END;
    let beam = DECK + 2.0 * HIGH - 0.6;
    let bar = block(x - 0.3..x + 0.3, beam..beam + 0.5, z - 3.1..z + 3.1);
    harbour.add("zipline/beam", Purpose::Structure, bar);
    harbour.trim("zipline/shackle", paint::IRON, column([x, z], 6, &[[0.06, y], [0.06, beam]]));
    harbour.checkpoint("Ship", DVec3::new(86.0, AISLE, BERTH), EAST, 4.0);
}

/// It outweighs the default gravity by 8 m/s², and ends where a rider will coast on to the roof.
fn updraught(harbour: &mut Builder) {
    let hint = "A force: the air from the vent lifts you onto the bridge";
    harbour.station("Updraught", [93.0, AISLE, BERTH + 1.6], EAST, hint);
    let vent = |y| block(BRIDGE.start - 6.0..BRIDGE.start - 0.05, y, BERTH - 2.5..BERTH + 2.5);
    harbour.trim("ship/vent", paint::IRON, vent(DECK..AISLE + 0.02));
    let air = vent(AISLE + 0.05..BRIDGE_TOP - 1.5);
    harbour.volume("updraught", Purpose::Plain, air).force = Vec3::Y * 28.0;
}

fn bridge(harbour: &mut Builder) {
    let (wheelhouse, eaves) = (BRIDGE_TOP - 3.0, BRIDGE_TOP - 0.3);
    let across = |half: f64| BERTH - half..BERTH + half;
    harbour.scenery(
        "ship/cabins",
        paint::WHITE,
        block(BRIDGE, DECK - 0.2..wheelhouse, across(7.0)),
    );
    harbour.scenery(
        "ship/wheelhouse",
        paint::WHITE,
        block(BRIDGE, wheelhouse..eaves, across(SIDE)),
    );
    harbour.add("ship/roof", Purpose::Floor, block(BRIDGE, eaves..BRIDGE_TOP, across(SIDE)));

    let middle = 0.5 * (BRIDGE.start + BRIDGE.end);
    let storey = |half: f64, count, y: Range<f64>| {
        [
            windows(Facing::West, [BRIDGE.start, BERTH], count, 1.8, y.clone()),
            windows(Facing::East, [BRIDGE.end, BERTH], count, 1.8, y.clone()),
            windows(Facing::South, [middle, BERTH + half], 6, 1.8, y.clone()),
            windows(Facing::North, [middle, BERTH - half], 6, 1.8, y),
        ]
    };
    let storeys =
        [storey(7.0, 7, 9.6..10.4), storey(7.0, 7, 12.4..13.2), storey(SIDE, 11, 15.8..17.1)];
    harbour.trim("ship/windows", paint::GLASS, joined(storeys.into_iter().flatten()));

    for (name, colour, from, to) in
        [("funnel", paint::RED, -0.2, 4.5), ("funnel top", paint::IRON, 4.5, 5.7)]
    {
        let levels = [from, to].map(|y| [2.4 - 0.08 * y, BRIDGE_TOP + y]);
        harbour.scenery(&format!("ship/{name}"), colour, column([116.0, BERTH - 6.5], 12, &levels));
    }
}

/// It starts level and flush with the roof, so that running off the edge is enough to land on it.
fn rail(harbour: &mut Builder) {
    const RADIUS: f64 = 22.0;
    const PIECES: u32 = 30;
    let hint = "Run or jump onto the rail, and ride it round to the mole";
    harbour.station("Rail", [BRIDGE.start + 4.0, BRIDGE_TOP, BERTH], EAST, hint);

    let (centre, top, bottom) = ([MOLE - RADIUS, BERTH + RADIUS], BRIDGE_TOP + 0.05, QUAY + 0.8);
    let bend = (0..=PIECES).map(|piece| {
        let share = f64::from(piece) / f64::from(PIECES);
        let fallen = share * share * (3.0 - 2.0 * share);
        around(centre, RADIUS, 90.0 * share, top + (bottom - top) * fallen)
    });
    let (start, end) = (DVec3::new(BRIDGE.end - 3.0, top, BERTH), DVec3::new(MOLE, bottom, -72.0));
    let points: Vec<_> = [start].into_iter().chain(bend).chain([end]).collect();
    for (number, at) in (1..).zip(points.iter().skip(6).step_by(5).chain([&end])) {
        let post = column([at.x, at.z], 6, &[[0.5, FOOTING], [0.1, at.y - 0.2]]);
        harbour.add(&format!("rail/post {number}"), Purpose::Structure, post);
    }
    harbour.line("rail", Line::Rail, points);
}
