use std::fmt::Write;

use serde_json::json;

use super::builder::Gltf;
use super::*;

/// A closed box that faces outward, or inward if `min` and `max` are swapped.
fn block(name: &str, min: [f64; 3], max: [f64; 3]) -> String {
    let mut text = format!("o {name}\n");
    for corner in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|axis| [min, max][corner >> axis & 1][axis]);
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    text + "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n"
}

#[test]
fn empty_nodes_are_spawn_points_in_the_order_of_their_numbers() {
    let quarter = 0.5f64.sqrt();
    let level = Gltf::with_nodes(json!([
        {"name": "Spawn10", "translation": [10, 0, 0]},
        {"name": "Spawn2", "translation": [2, 0, 0], "rotation": [0, quarter, 0, quarter]},
        {"name": "red base", "translation": [3, 0, 0], "extras": {"spawn": true}},
        {"name": "respawn_timer"},
        {"name": "spawn_room_floor", "mesh": 0},
    ]))
    .level();
    let found = level.spawns().iter().map(|s| (s.position.x, s.yaw.round()));
    assert_eq!(found.collect::<Vec<_>>(), [(2.0, 90.0), (10.0, 0.0), (3.0, 0.0)]);
    assert!(level.parts()[0].is_solid());
}

#[test]
fn a_small_mesh_marks_a_spawn_point_and_is_not_solid() {
    let level = obj(&(block("floor", [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])
        + &block("player_start", [2.0, 0.0, 4.0], [3.0, 2.0, 5.0])));
    assert_near(level.spawn().position, [2.5, 0.0, 4.5]);
    assert!(!level.parts()[1].is_solid());
}

#[test]
fn the_option_replaces_the_spawn_points_of_the_file() {
    let options = LevelOptions::default().with_spawn(DVec3::new(-1.0, 2.0, -3.0));
    for level in [
        Level::from_bytes("x.obj", SQUARE.as_bytes(), &options).unwrap(),
        Level::load("course", &options).unwrap(),
    ] {
        assert_eq!(level.spawns().len(), 1);
        assert_near(level.spawn().position, [-1.0, 2.0, -3.0]);
    }
}

#[test]
fn without_one_a_floor_is_found_with_room_to_stand() {
    let floor = block("floor", [-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]);
    for (case, text, height, clear) in [
        ("a slab", floor.clone(), 0.0, 0.0),
        ("a room", block("room", [9.0, 7.0, 9.0], [-9.0, 3.0, -9.0]), 3.0, 0.0),
        ("a roof", floor.clone() + &block("a", [-10.0, 4.0, -10.0], [10.0, 5.0, 10.0]), 0.0, 0.0),
        ("a pillar", floor.clone() + &block("a", [-4.0, -0.5, -4.0], [4.0, 9.0, 4.0]), 0.0, 4.3),
        ("a table", floor.clone() + &block("a", [-4.0, 1.0, -4.0], [4.0, 1.1, 4.0]), 0.0, 4.3),
        (
            "scenery",
            floor.clone() + &block("a_nocol", [-99.0, -9.0, -99.0], [99.0, -8.0, 99.0]),
            0.0,
            0.0,
        ),
        ("wound down", SQUARE.replace("1 2 3 4", "4 3 2 1"), 0.0, 0.0),
    ] {
        let level = obj(&text);
        let feet = level.spawn().position;
        assert!((feet.y - height).abs() < 0.02, "{case}: {feet:?}");
        assert!((clear..9.0).contains(&feet.x.abs().max(feet.z.abs())), "{case}: {feet:?}");
        assert!(level.warnings().is_empty(), "{case}");
    }
}

#[test]
fn a_level_with_no_floor_says_so() {
    let level = Gltf::square().level();
    assert!(level.warnings()[0].contains("no floor"));
    assert!(level.spawn().position.y >= 1.0);
}

#[test]
fn the_floor_is_searched_for_only_when_it_is_wanted() {
    let level = Gltf::square().level();
    assert!(level.warnings_so_far().is_empty());
    level.spawn();
    assert!(level.warnings_so_far()[0].contains("no floor"));
}

#[test]
fn a_floor_is_found_among_stacked_triangles() {
    let level = obj(&format!("v -9 2 -9\nv -9 2 30\nv 30 2 -9\n{}", "f 1 2 3\n".repeat(20_000)));
    assert_eq!((level.spawn().position.y, level.warnings()), (2.0, &[][..]));
}

#[test]
fn a_marker_is_still_one_when_its_mesh_is_in_a_nameless_child() {
    let level = Gltf::with_nodes(json!([
        {"name": "player_start", "translation": [7, 1, 2], "children": [1]},
        {"mesh": 0, "translation": [-0.5, -1, 0], "scale": [1, 2, 1]},
    ]))
    .level();
    assert_eq!(level.spawns().len(), 1);
    assert_near(level.spawn().position, [7.0, 0.0, 2.0]);
    let part = &level.parts()[0];
    assert_eq!((part.is_solid(), part.is_visible(), part.node()), (false, false, Some(1)));
}
