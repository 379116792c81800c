//! The container cranes. The line climbs one by its ladder, and leaves it by a zipline.

use freerun::{DVec3, Line};

use super::fittings::{Facing, ladder, windows};
use super::quay::TERRACE;
use super::ship::ZIPLINE_END;
use super::{BERTH, QUAY, paint};
use crate::built_in::builder::{Builder, EAST, NORTH};
use crate::built_in::solid::{block, joined, strut};
use crate::formats::level::Purpose;

const DECK: f64 = 22.0;
/// The X of the middle of the legs, and of the boom's tip.
const LEGS: [f64; 2] = [-11.0, 7.5];
const TIP: f64 = 30.0;
/// How far the outer faces of the legs are from the boom's middle line.
const STANCE: f64 = 6.0;

pub(super) fn build(harbour: &mut Builder) {
    crane(harbour, "crane 1", BERTH, paint::RED);
    crane(harbour, "crane 2", BERTH - 34.0, paint::STEEL);

    let hint = "Push at the ladder to climb it, and pull back to go down";
    harbour.station("Ladder", [LEGS[1], TERRACE, -96.0], NORTH, hint);
    ladder(harbour, "crane 1/ladder", Facing::South, [LEGS[1], BERTH + STANCE], TERRACE..DECK);

    let hint = "Run off the end of the boom to catch the cable. Jump or crouch to let go";
    harbour.station("Zipline", [3.0, DECK, BERTH], EAST, hint);
    harbour.checkpoint("Crane", DVec3::new(16.0, DECK, BERTH), EAST, 4.0);
    // At the tip it is just above a runner's head, so that it needs no jump.
    let start = DVec3::new(TIP - 2.0, DECK + 2.7, BERTH);
    harbour.line("zipline", Line::Zipline, vec![start, ZIPLINE_END.into()]);
    let stay = strut([LEGS[1], DECK + 12.0, BERTH], start.to_array(), 0.08);
    harbour.trim("zipline/stay", paint::IRON, stay);
}

fn crane(harbour: &mut Builder, name: &str, z: f64, colour: u32) {
    let [back, front] = LEGS;
    let (underside, peak) = (DECK - 1.5, [front, DECK + 12.0, z]);
    let mut frame = Vec::new();
    for side in [-1.0, 1.0] {
        let z = z + side * (STANCE - 1.0);
        frame
            .extend(LEGS.map(|x| block(x - 1.0..x + 1.0, QUAY - 0.5..underside, z - 1.0..z + 1.0)));
        frame.push(block(back + 1.0..front - 1.0, 9.0..10.2, z - 0.6..z + 0.6));
        frame.push(strut([back, 10.0, z], [front, underside - 0.5, z], 0.8));
        frame.push(strut([front - 4.0, DECK - 0.5, z], peak, 0.7));
    }
    frame.push(strut([back - 3.0, DECK + 3.5, z], peak, 0.6));
    frame.push(block(back - 1.0..front + 1.0, underside..DECK - 0.2, z - STANCE..z + STANCE));
    frame.push(block(back - 14.0..back - 1.0, underside..DECK, z - 1.5..z + 1.5));
    frame.push(block(front + 1.0..TIP, underside..DECK - 0.2, z - 1.5..z + 1.5));
    for (number, member) in (1..).zip(frame) {
        harbour.scenery(&format!("{name}/member {number}"), colour, member);
    }
    let deck = block(back - 1.0..front + 1.0, DECK - 0.2..DECK, z - STANCE..z + STANCE);
    harbour.add(&format!("{name}/deck"), Purpose::Floor, deck);
    let boom = block(front + 1.0..TIP, DECK - 0.2..DECK, z - 1.5..z + 1.5);
    harbour.add(&format!("{name}/boom"), Purpose::Floor, boom);
    let head = block(front - 1.0..front + 1.0, DECK + 11.2..DECK + 12.8, z - 1.2..z + 1.2);
    harbour.add(&format!("{name}/head"), Purpose::Anchor, head);

    let house = block(back - 8.0..back + 2.0, DECK - 0.1..DECK + 4.0, z - 3.5..z + 3.5);
    harbour.scenery(&format!("{name}/engine house"), paint::WHITE, house);
    let glass = windows(Facing::South, [back - 3.0, z + 3.5], 4, 2.2, DECK + 1.8..DECK + 3.0);
    harbour.trim(&format!("{name}/windows"), paint::GLASS, glass);
    let stays = [-1.4, 1.4].map(|side| strut(peak, [TIP - 4.0, DECK - 0.3, z + side], 0.12));
    harbour.trim(&format!("{name}/stays"), paint::IRON, joined(stays));
}
