//! The tower, and the line east from its top: slide, slide jump, wall run and swing.

use freerun::DVec3;

use super::park::lift;
use crate::built_in::builder::{BURIED, Builder, EAST};
use crate::built_in::solid::{along_z, block, column};
use crate::formats::level::Purpose;

const TOP: f64 = 110.0;
/// The Z of the tower and of the line from it.
const LINE: f64 = -180.0;
/// The height at which the slide runs out.
const LIP: f64 = 86.0;

pub(super) fn build(course: &mut Builder) {
    tower(course);
    slide(course);
    wall_and_swing(course);
}

fn tower(course: &mut Builder) {
    let hint = "Glide off any side, or sprint and crouch to take the slide";
    course.station("Tower", [-4.0, TOP, LINE], EAST, hint);
    course.checkpoint("Tower", DVec3::new(6.0, TOP, LINE), EAST, 7.0);

    let shaft = [[11.5, BURIED], [8.0, 18.0], [6.0, 60.0], [6.0, TOP - 16.0], [11.0, TOP - 2.0]];
    course.add("tower", Purpose::Structure, column([0.0, LINE], 8, &shaft));
    let top = block(-12.0..12.0, TOP - 2.0..TOP, LINE - 12.0..LINE + 12.0);
    course.add("tower/top", Purpose::Floor, top);
    for (floor, y) in [25.0, 45.0, 65.0, 85.0].into_iter().enumerate() {
        let gallery = column([0.0, LINE], 8, &[[8.0, y - 1.5], [10.5, y]]);
        course.add(&format!("tower/gallery {floor}"), Purpose::Anchor, gallery);
    }
    lift(course, "tower/lift", [-15.05, LINE], TOP, 12.0);
}

/// 22° is steep enough to gain speed on all the way.
fn slide(course: &mut Builder) {
    let strip = |raised: f64| {
        let upper = [[12.0, TOP], [72.0, LIP], [80.0, LIP]];
        let lower = upper.into_iter().rev().map(|[x, y]| [x, y - 1.5]);
        let upper = upper.map(|[x, y]| [x, y + raised]);
        upper.into_iter().chain(lower).collect::<Vec<_>>()
    };
    let bed = along_z(LINE - 5.0..LINE + 5.0, &strip(0.0));
    course.add("slide", Purpose::Slope, bed);
    for (name, z) in [("north", LINE - 5.5), ("south", LINE + 5.0)] {
        let kerb = along_z(z..z + 0.5, &strip(0.6));
        course.add(&format!("slide/{name} kerb"), Purpose::Structure, kerb);
    }
    for (name, x, y) in [("upper", 42.0, 97.5), ("lower", 75.0, LIP - 1.0)] {
        let pier = column([x, LINE], 8, &[[3.5, BURIED], [1.5, y - 8.0], [2.0, y - 0.5]]);
        course.add(&format!("slide/{name} pier"), Purpose::Structure, pier);
    }
}

fn wall_and_swing(course: &mut Builder) {
    let hint = "Jump out of the slide to the wall, jump off it, and hook the beam";
    course.station("Slide", [8.0, TOP, LINE], EAST, hint);
    course.checkpoint("Slide", DVec3::new(76.0, LIP, LINE), EAST, 6.0);

    let wall = block(84.0..104.0, 80.0..98.0, LINE - 6.0..LINE - 4.5);
    course.add("wall/high", Purpose::Wall, wall);
    let pier = column([94.0, LINE - 7.0], 8, &[[4.0, BURIED], [1.5, 92.0]]);
    course.add("wall/high pier", Purpose::Structure, pier);

    let beam = block(120.0..124.0, 110.0..114.0, LINE - 24.0..LINE + 24.0);
    course.add("gate/beam", Purpose::Anchor, beam);
    for (name, z) in [("north", LINE - 21.0), ("south", LINE + 21.0)] {
        let post = column([122.0, z], 8, &[[4.5, BURIED], [1.8, 111.0]]);
        course.add(&format!("gate/{name} post"), Purpose::Structure, post);
    }
}
