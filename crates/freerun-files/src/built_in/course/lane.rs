//! The lane north from the plaza: one obstacle for each move on foot, then the launch pad.

use std::ops::Range;

use freerun::{DVec3, Vec3};

use crate::built_in::builder::{BURIED, Builder, NORTH};
use crate::built_in::solid::{along_x, block, column};
use crate::formats::level::{Mesh, Purpose};

const WIDTH: Range<f64> = -4.0..4.0;
const TERRACE: f64 = 2.0;
/// The height of the lane from the ledges on.
const DECK: f64 = 7.0;

pub(super) fn build(course: &mut Builder) {
    stairs(course);
    ledges(course);
    low_roof(course);
    wall_gap(course);
    blink_gap(course);
    launch_pad(course);
}

fn deck(height: f64, z: Range<f64>) -> Mesh {
    block(WIDTH, BURIED..height, z)
}

fn stairs(course: &mut Builder) {
    let hint = "Take the stairs or the ramp, then sprint and jump the gap";
    course.station("Stairs", [0.0, 0.0, -15.0], NORTH, hint);
    course.checkpoint("Start", DVec3::new(0.0, 0.0, -14.0), NORTH, 5.0);

    let mut flight = vec![[-22.0, BURIED], [-18.0, BURIED]];
    for step in 0..10 {
        let (z, y) = (-18.0 - 0.4 * f64::from(step), 0.2 * f64::from(step + 1));
        flight.extend([[z, y], [z - 0.4, y]]);
    }
    course.add("stairs", Purpose::Stairs, along_x(-4.0..1.5, &flight));
    let ramp = [[-22.0, BURIED], [-17.0, BURIED], [-22.0, TERRACE]];
    course.add("ramp", Purpose::Floor, along_x(1.5..4.0, &ramp));
    course.add("terrace", Purpose::Floor, deck(TERRACE, -30.0..-22.0));
    course.add("landing", Purpose::Floor, deck(TERRACE, -42.0..-34.0));
}

fn ledges(course: &mut Builder) {
    let hint = "Jump at a ledge and keep pushing to climb it";
    course.station("Ledges", [0.0, TERRACE, -35.5], NORTH, hint);
    course.add("ledge/low", Purpose::Ledge, deck(4.5, -48.0..-42.0));
    course.add("ledge/high", Purpose::Ledge, deck(DECK, -51.0..-48.0));
    course.checkpoint("Ledges", DVec3::new(0.0, DECK, -52.0), NORTH, 5.0);
}

fn low_roof(course: &mut Builder) {
    let hint = "Sprint, then crouch to slide under";
    course.station("Low roof", [0.0, DECK, -52.0], NORTH, hint);
    course.add("deck/roof", Purpose::Floor, deck(DECK, -78.0..-51.0));
    let z = || -63.0..-60.0;
    let roof = block(WIDTH, DECK + 1.2..DECK + 4.0, z());
    course.add("roof", Purpose::Roof, roof);
    for (name, x) in [("roof/west", -5.0..-4.0), ("roof/east", 4.0..5.0)] {
        course.add(name, Purpose::Structure, block(x, BURIED..DECK + 4.5, z()));
    }
}

fn wall_gap(course: &mut Builder) {
    let hint = "Sprint, jump at the wall to run along it, and jump again to leave";
    course.station("Wall run", [1.5, DECK, -67.0], NORTH, hint);
    let wall = block(4.0..5.0, BURIED..DECK + 6.0, -90.0..-74.0);
    course.add("wall/lane", Purpose::Wall, wall);
    let landing = block(-6.0..4.0, BURIED..DECK, -106.0..-90.0);
    course.add("deck/wall", Purpose::Floor, landing);
    course.checkpoint("Wall run", DVec3::new(0.0, DECK, -96.0), NORTH, 6.0);
}

fn blink_gap(course: &mut Builder) {
    let hint = "Too far to jump: blink in mid-air";
    course.station("Blink", [0.0, DECK, -95.0], NORTH, hint);
    course.add("deck/blink", Purpose::Floor, deck(DECK, -147.0..-116.0));
}

fn launch_pad(course: &mut Builder) {
    let hint = "The belt carries you to the pad, which throws you onto the tower";
    course.station("Launch pad", [0.0, DECK, -119.0], NORTH, hint);
    let belt = block(-2.0..2.0, DECK - 0.1..DECK + 0.1, -138.0..-124.0);
    let belt = course.add("conveyor", Purpose::Conveyor, belt);
    belt.surface.conveyor = Vec3::new(0.0, 0.0, -5.0);

    // Under the default gravity this peaks 7 m above the tower and comes down on its middle.
    let pad = column([0.0, -142.0], 24, &[[2.8, DECK - 0.1], [2.6, DECK + 0.1]]);
    let pad = course.add("launch pad", Purpose::LaunchPad, pad);
    pad.surface.launch = Vec3::new(0.0, 66.3, -9.5);
    course.checkpoint("Launch pad", DVec3::new(0.0, DECK, -135.0), NORTH, 5.0);
}
