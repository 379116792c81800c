//! Volumes, ladders and lines in glTF.

use freerun::{Gravity, Line, Vec3, Volume};
use serde_json::{Value, json};

use super::builder::Gltf;
use super::*;

/// A level of `nodes` and one square.
fn with(mut nodes: Value) -> freerun_files::Result<Level> {
    nodes.as_array_mut().unwrap().push(json!({"name": "~square", "mesh": 0}));
    Gltf::with_nodes(nodes).read()
}

fn volume(name: &str, extras: Value) -> Option<Volume> {
    let level =
        with(json!([{"name": name, "extras": extras, "translation": [100, 0, 0]}])).unwrap();
    level.world().volumes(0).next().and_then(|(_, body)| body.volume().copied())
}

fn lines(level: &Level) -> Vec<(Line, Vec<[f32; 3]>)> {
    let line = |part: &freerun_files::Part| Some((part.volume()?.line?, part.vertices().to_vec()));
    level.parts().iter().filter_map(line).collect()
}

#[test]
fn extras_say_what_a_volume_does() {
    let extras = json!({
        "volume": "gate", "gravity": [0, 5, 0], "force": [1, 0, 0], "launch": [0, 9, 0],
        "teleport": [1, 2, 3], "facing": [0, 0, 1], "water": 1, "current": [0, 0, 2], "ladder": true,
    });
    let mut expected = Volume::new("gate").unwrap();
    (expected.gravity, expected.force) = (Some(Gravity::Uniform(Vec3::Y * 5.0)), Vec3::X);
    (expected.launch, expected.teleport) = (Some(Vec3::Y * 9.0), Some(DVec3::new(1.0, 2.0, 3.0)));
    (expected.facing, expected.current) = (Some(Vec3::Z), Vec3::Z * 2.0);
    (expected.water, expected.ladder) = (true, true);
    assert_eq!(volume("Cube", extras), Some(expected));

    // The body's origin is the multiple of 64 m that is nearest to the node, at 128 m.
    for (gravity, x) in
        [(json!({"strength": 9}), -28.0), (json!({"strength": 9, "toward": [0, 0, 0]}), -128.0)]
    {
        let found = volume("planet", json!({"gravity": gravity})).unwrap().gravity;
        assert_eq!(found, Some(Gravity::Toward { point: Vec3::X * x, strength: 9.0 }));
    }
}

#[test]
fn only_an_extra_or_the_prefix_makes_a_volume() {
    assert!(volume("volume_water.001", json!({})).unwrap().water);
    assert!(volume("volume_ladder", json!({})).unwrap().ladder);
    assert!(volume("pond", json!({"water": true})).unwrap().water);
    assert_eq!(volume("volume_goal", json!({})), Volume::new("volume_goal").ok());
    assert_eq!(volume("volume_knob", json!({"volume": false})), None);
    assert_eq!(volume("speaker", json!({"volume": 0.8, "gravity": 9.8})), None);

    let hash = |name| with(json!([{"name": name, "mesh": 0}])).unwrap();
    for name in ["water_tank", "Ladder", "rail", "zipline", "big_volume_water", "line_railing"] {
        let part = hash(name).parts()[0].clone();
        assert!(part.is_solid() && !part.surface().ladder, "{name}");
    }
    let group =
        json!([{"extras": {"gravity": [0, -9, 0]}, "children": [1]}, {"name": "a", "mesh": 0}]);
    assert!(with(group).unwrap().parts()[0].is_solid());
    let wall = with(json!([{"name": "a", "mesh": 0, "extras": {"ladder": true}}])).unwrap();
    assert!(wall.parts()[0].is_solid() && wall.parts()[0].surface().ladder);
}

#[test]
fn a_volume_is_its_mesh_or_else_a_box() {
    let level =
        with(json!([{"name": "volume_a", "scale": [3, 4, 5], "translation": [0, 0, 1]}])).unwrap();
    assert_bounds(&level, [-3.0, -4.0, -4.0], [3.0, 4.0, 6.0]);
    let level = with(json!([{"name": "volume_a", "extras": {"size": [4, 6, 8]}}])).unwrap();
    assert_bounds(&level, [-2.0, -3.0, -4.0], [2.0, 3.0, 4.0]);

    let pool = obj(
        "o volume_water\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
    );
    let part = &pool.parts()[0];
    assert!(part.volume().unwrap().water && part.is_visible() && !part.is_solid());
    assert_refused(
        with(json!([{"name": "volume_flat", "scale": [0, 0, 0]}])),
        "\"volume_flat\" has a shape with no size",
    );
    assert_refused(
        with(json!([{"name": "fan", "extras": {"force": [0, 2000, 0]}}])),
        "\"fan\" has a force",
    );
}

#[test]
fn a_line_follows_its_points_its_children_or_its_edges() {
    let path = vec![[0.0, 5.0, 0.0], [1.0, 5.0, 0.0], [1.0, 6.0, 0.0]];
    let points = json!({"line": "zipline", "points": [[0, 0, 0], [1, 0, 0], [1, 1, 0]]});
    let level = with(json!([{"translation": [0, 5, 0], "extras": points}])).unwrap();
    assert_eq!(lines(&level), [(Line::Zipline, path.clone())]);

    let stop = |name, x, y| json!({"name": name, "translation": [x, y, 0]});
    let rail = json!({"name": "line_rail.001", "children": [1, 2, 3]});
    let level = with(json!([rail, stop("p10", 1, 6), stop("p1", 0, 5), stop("p2", 1, 5)])).unwrap();
    assert_eq!(lines(&level), [(Line::Rail, path.clone())]);

    for (mode, indices) in [(1, &[0, 1, 2, 1][..]), (3, &[0, 1, 2])] {
        let mut file =
            Gltf::with_nodes(json!([{"name": "line_rail", "mesh": 0, "translation": [0, 5, 0]}]));
        let indices = file.accessor(indices, 5121, indices.len(), "SCALAR");
        *file.primitive() =
            json!({"attributes": {"POSITION": 0}, "indices": indices, "mode": mode});
        assert_eq!(lines(&file.level()), [(Line::Rail, path.clone())]);
    }
    let level = with(json!([{"name": "line_zipline", "mesh": 0}])).unwrap();
    assert!(level.warnings()[0].contains("has no path"));
}
