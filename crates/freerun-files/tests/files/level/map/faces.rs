//! From brushes to faces.

use std::collections::BTreeMap;

use freerun::Quat;

use super::*;
use crate::random::Random;

fn world(brushes: &[String]) -> Level {
    map(&entity("worldspawn", "", &brushes.concat()))
}

fn area(level: &Level, counts: fn(&freerun_files::Part) -> bool) -> f64 {
    let corners = level.parts().iter().filter(|part| counts(part)).flat_map(|part| part.corners());
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn enclosed(level: &Level) -> f64 {
    let corners = level.parts().iter().flat_map(|part| part.corners());
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Each edge must be run as often one way as the other, between the very same vertices.
#[track_caller]
fn assert_no_cracks(level: &Level, case: u64) {
    let mut edges = BTreeMap::new();
    for corners in level.parts().iter().flat_map(|part| part.corners()) {
        let [a, b, c] = corners.map(|corner| corner.to_array().map(f64::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    assert_eq!(edges.values().filter(|&&balance| balance != 0).count(), 0, "case {case}");
}

#[test]
fn units_and_axes_are_quakes_unless_the_options_say_otherwise() {
    let text = entity("worldspawn", "", &block([0, 32, 0], [64, 128, 16], "stone"));
    assert_bounds(&map(&text), [0.0, 0.0, -4.0], [2.0, 0.5, -1.0]);
    assert_eq!(map(&text).triangle_count(), 12);
    let options = LevelOptions::default().with_scale(1.0).with_up(freerun_files::UpAxis::Y);
    let level = Level::from_bytes("x.MAP", text.as_bytes(), &options).unwrap();
    assert_bounds(&level, [0.0, 32.0, 0.0], [64.0, 128.0, 16.0]);
}

#[test]
fn boxes_on_a_grid_leave_exactly_the_outside_of_their_cells() {
    for seed in 0..60 {
        let (mut random, mut cells) = (Random(seed), std::collections::BTreeSet::new());
        let mut make = |_| {
            let min = [0; 3].map(|_| random.below(5) as i32);
            let max = min.map(|c| c + 1 + random.below(3) as i32);
            let all = (0..512).map(|i| [i % 8, i / 8 % 8, i / 64]);
            cells.extend(all.filter(|cell| (0..3).all(|a| (min[a]..max[a]).contains(&cell[a]))));
            block(min.map(|c| c * 32), max.map(|c| c * 32), "stone")
        };
        let level = world(&Vec::from_iter((0..12).map(&mut make)));
        let neighbours = cells.iter().flat_map(|&[x, y, z]| {
            [-1, 1].map(|d| [[x + d, y, z], [x, y + d, z], [x, y, z + d]]).concat()
        });
        let bare_faces = neighbours.filter(|cell| !cells.contains(cell)).count();
        assert!((area(&level, |_| true) - bare_faces as f64).abs() < 1e-4, "seed {seed}");
        assert!((enclosed(&level) - cells.len() as f64).abs() < 1e-4, "seed {seed}");
        assert_no_cracks(&level, seed);
    }
}

#[test]
fn turned_boxes_that_overlap_have_no_cracks_and_no_buried_faces() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let mut vector = |size: f64| DVec3::from([0; 3].map(|_| random.within(-size..size)));
        let turn = |axis: DVec3| Quat::from_axis_degrees(axis.as_vec3(), axis.x as f32);
        let poses = [0; 6].map(|_| freerun::Pose::new(vector(48.0), turn(vector(180.0))));
        let level = world(&poses.map(|pose| {
            let place = |point: [f64; 3]| pose.to_world(point.into()).to_array();
            brush(&planes([-32; 3], [32; 3]).map(|points| points.map(place)), "stone 0 0 0 1 1")
        }));
        assert_no_cracks(&level, seed);
        for [a, b, c] in level.parts()[0].corners() {
            let DVec3 { x, y, z } = (a + b + c) * (32.0 / 3.0);
            let local = poses.map(|pose| pose.to_local(DVec3::new(x, -z, y)).to_array());
            let reach = local.map(|point| point.into_iter().fold(0.0, |most, c| c.abs().max(most)));
            let least = reach.into_iter().fold(f64::MAX, f64::min);
            assert!((least - 32.0).abs() < 0.02, "seed {seed}: {least} units from a middle");
        }
    }
}

#[test]
fn what_a_clip_brush_covers_is_drawn_and_not_touched() {
    let level = world(&[block([0; 3], [32; 3], "stone"), block([0; 3], [32, 32, 96], "clip")]);
    assert_eq!(area(&level, |part| part.is_visible()), 6.0);
    assert_eq!(area(&level, |part| part.is_solid()), 14.0);
    assert!(from_above(&level, 0.5, -0.5).surface.no_grapple);
}

#[test]
fn textures_and_flags_say_what_a_brush_is() {
    for (tail, solid, drawn, volume) in [
        ("brick 0 0 0 1 1", true, true, None),
        ("{grate 0 0 0 1 1", true, true, None),
        ("ladder 0 0 0 1 1", true, true, None),
        ("CLIP 0 0 0 1 1", true, false, None),
        ("skip 0 0 0 1 1", true, false, None),
        ("sky4 0 0 0 1 1", true, false, None),
        ("common/caulk 0 0 0 1 1 0 4 0", true, false, None),
        ("e1u1/rock 0 0 0 1 1 65536 0 0", true, false, None),
        ("hint 0 0 0 1 1", false, false, None),
        ("e1u1/clip 0 0 0 1 1 131072 0 0", false, false, None),
        ("trigger 0 0 0 1 1", false, false, Some("trigger")),
        ("*04water1 0 0 0 1 1", false, true, Some("water")),
        ("*lava1 0 0 0 1 1", false, true, Some("lava")),
        ("e1u1/pond 0 0 0 1 1 32 8 0", false, true, Some("water")),
        ("liquids/slime1 0 0 0 1 1 0 0 0", false, true, Some("slime")),
    ] {
        let level = map(&on_floor(&brush(&planes([0, 0, 32], [32, 32, 64]), tail), &[]));
        assert_eq!(from_above(&level, 0.5, -0.5).point.y > 1.0, solid, "{tail}");
        let visible = level.parts().iter().filter(|part| part.is_visible());
        assert_eq!(
            visible.flat_map(|part| part.corners()).any(|[a, ..]| a.y > 0.5),
            drawn,
            "{tail}"
        );
        let found = level.parts().iter().find_map(|part| part.volume());
        assert_eq!(found.map(|volume| volume.name.as_str()), volume, "{tail}");
        assert!(found.is_none_or(|volume| volume.water == (volume.name != "trigger")), "{tail}");
    }
}

#[test]
fn a_plane_that_is_repeated_or_cuts_nothing_does_no_harm() {
    let mut sides = planes([0; 3], [32; 3]).to_vec();
    sides.extend([sides[0], planes([0; 3], [99; 3])[4], [[1.0; 3]; 3]]);
    assert_eq!(area(&world(&[brush(&sides, "stone 0 0 0 1 1")]), |_| true), 6.0);
}
