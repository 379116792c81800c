//! The ground, the plaza with the spawn points, and the places for practice around it.

use freerun::{DVec3, Motion, Vec3};

use crate::built_in::builder::{BURIED, Builder, EAST, NORTH, SOUTH, WEST};
use crate::built_in::solid::{along_x, along_z, block, column, rectangle, swung};
use crate::formats::level::{Place, Purpose};

const PLAZA: f64 = 0.1;

pub(super) fn plaza(course: &mut Builder) {
    let ground = block(-140.0..290.0, -4.0..0.0, -290.0..90.0);
    course.add("ground", Purpose::Ground, ground);
    let plaza = column([0.0, 0.0], 48, &[[13.0, BURIED], [12.0, PLAZA]]);
    course.add("plaza", Purpose::Floor, plaza);

    let spawns = [[0, 3], [-3, 4], [3, 4], [-6, 5], [6, 5], [-2, 8], [2, 8], [5, 9]];
    for (number, [x, z]) in (1..).zip(spawns) {
        let feet = DVec3::new(x.into(), PLAZA, z.into());
        (course.spawns).push(Place::new(&format!("spawn {number}"), feet, NORTH));
    }
    let hint = "The timed run starts straight ahead";
    course.station("Plaza", [0.0, PLAZA, 3.0], NORTH, hint);
}

pub(super) fn build(course: &mut Builder) {
    swing_gap(course);
    straight_walls(course);
    curved_wall(course);
    leaning_walls(course);
    turntable(course);
}

fn swing_gap(course: &mut Builder) {
    let hint = "Hook the beam, run off the edge, and let go on the way up";
    course.station("Swing", [-45.0, 10.0, 0.0], WEST, hint);
    let near = [[-20.0, BURIED], [-42.0, 10.0], [-54.0, 10.0], [-54.0, BURIED]];
    course.add("swing/near", Purpose::Floor, along_z(-4.0..4.0, &near));
    let far = block(-98.0..-80.0, BURIED..7.0, -6.0..6.0);
    course.add("swing/far", Purpose::Floor, far);
    let beam = block(-68.5..-65.5, 24.0..27.0, -13.0..13.0);
    course.add("swing/beam", Purpose::Anchor, beam);
    for (name, z) in [("north", -11.5), ("south", 11.5)] {
        let post = column([-67.0, z], 8, &[[1.6, BURIED], [1.0, 25.0]]);
        course.add(&format!("swing/{name} post"), Purpose::Structure, post);
    }

    let hint = "Ride it up. Another climbs the west side of the tower";
    course.station("Lift", [-48.0, 0.0, 15.0], NORTH, hint);
    lift(course, "lift", [-48.0, 7.05], 10.0, 3.0);
}

/// A platform 6 m square about `[x, z]` that climbs from the ground to `top` in `seconds`.
pub(super) fn lift(course: &mut Builder, name: &str, [x, z]: [f64; 2], top: f64, seconds: f64) {
    const LOWEST: f64 = 0.15;
    /// Seconds at each end.
    const WAIT: f64 = 3.0;
    let platform = block(-3.0..3.0, -0.4..0.0, -3.0..3.0);
    let lift = course.add(name, Purpose::Platform, platform);
    lift.origin = DVec3::new(x, LOWEST, z);
    lift.motion = Some(Motion::function(move |time| {
        let time = libm::fmod(time, 2.0 * (WAIT + seconds));
        let ease = |start: f64| {
            let share = ((time - start) / seconds).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        };
        let up = ease(WAIT) - ease(2.0 * WAIT + seconds);
        (DVec3::Y * (up * (top - LOWEST))).into()
    }));
}

/// Facing walls, staggered so that a run can jump from each to the next.
fn straight_walls(course: &mut Builder) {
    let hint = "Jump from wall to wall without touching the ground";
    course.station("Straight walls", [16.0, 0.0, 0.0], EAST, hint);
    for number in 0..4 {
        let x = 24.0 + 9.0 * f64::from(number);
        let z = if number % 2 == 0 { -3.0 } else { 2.0 };
        let wall = block(x..x + 12.0, BURIED..8.0, z..z + 1.0);
        course.add(&format!("wall/straight {number}"), Purpose::Wall, wall);
    }
}

fn curved_wall(course: &mut Builder) {
    let hint = "A wall run follows the bend, inside or out";
    course.station("Curved wall", [17.0, 0.0, 24.0], SOUTH, hint);
    let outline = |_| rectangle(11.0..12.0, BURIED..6.0);
    let wall = swung([26.0, 38.0], 30.0..270.0, 48, outline);
    course.add("wall/curved", Purpose::Wall, wall);
}

fn leaning_walls(course: &mut Builder) {
    let hint = "One leans back and one hangs over; both can be run";
    course.station("Leaning walls", [-16.0, 0.0, -26.0], WEST, hint);
    // Each has a face toward the lane between them: 25° back, and 12° over.
    let back = [[-29.0, BURIED], [-32.5, 7.0], [-34.0, 7.0], [-34.0, BURIED]];
    let over = [[-23.0, BURIED], [-24.6, 7.0], [-22.5, 7.0], [-20.0, BURIED]];
    for (name, outline) in [("wall/leaning back", back), ("wall/leaning over", over)] {
        course.add(name, Purpose::Wall, along_x(-48.0..-24.0, &outline));
    }
}

fn turntable(course: &mut Builder) {
    let hint = "You turn with it, and leave with its speed";
    course.station("Turntable", [-18.0, 0.0, 18.0], SOUTH, hint);
    let disc = column([0.0, 0.0], 32, &[[7.0, BURIED], [7.0, 0.3]]);
    let vane = block(-4.0..4.0, 0.2..2.6, -0.3..0.3);
    for (name, purpose, mesh) in
        [("turntable", Purpose::Platform, disc), ("turntable/vane", Purpose::Ledge, vane)]
    {
        let part = course.add(name, purpose, mesh);
        part.origin = DVec3::new(-18.0, 0.0, 30.0);
        part.motion = Some(Motion::spin(Vec3::Y, 30.0));
    }
}
