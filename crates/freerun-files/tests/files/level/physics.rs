//! `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`.

use std::f64::consts::PI;

use serde_json::{Value, json};

use super::builder::Gltf;
use super::*;
use crate::random::Random;

/// One node with the square as its mesh, `body` as its physics, and `shape` as shape 0.
pub(super) fn file(body: Value, shape: Value) -> Gltf {
    let node =
        json!({"name": "crate", "mesh": 0, "extensions": {"KHR_physics_rigid_bodies": body}});
    let mut file = Gltf::with_nodes(json!([node]));
    file.json["extensions"] = json!({"KHR_implicit_shapes": {"shapes": [shape]}});
    file.json["extensionsRequired"] = json!(["KHR_physics_rigid_bodies", "KHR_implicit_shapes"]);
    file
}

fn solid_volume(level: &Level) -> f64 {
    let corners =
        level.parts().iter().filter(|part| part.is_solid()).flat_map(|part| part.corners());
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn a_collider_is_solid_in_place_of_the_mesh() {
    for (kind, sizes, volume) in [
        ("box", json!({"size": [2, 3, 4]}), 24.0),
        ("box", json!({}), 1.0),
        ("sphere", json!({"radius": 3}), 36.0 * PI),
        ("cylinder", json!({"height": 5, "radiusTop": 2, "radiusBottom": 2}), 20.0 * PI),
        ("cylinder", json!({"height": 3, "radiusTop": 0, "radiusBottom": 2}), 4.0 * PI),
        ("capsule", json!({"height": 2, "radiusTop": 3, "radiusBottom": 3}), 54.0 * PI),
    ] {
        let mut file = file(
            json!({"collider": {"geometry": {"shape": 0}}}),
            json!({"type": kind, kind: sizes}),
        );
        file.json["nodes"][0]["scale"] = json!([-2, 1, 1]);
        let level = file.level();
        assert!((solid_volume(&level) / (2.0 * volume) - 1.0).abs() < 0.02, "{kind}");
        assert!(level.parts().iter().all(|part| part.is_solid() != part.is_visible()), "{kind}");
    }
}

#[test]
fn a_trigger_is_a_volume() {
    let mut file = file(json!({"trigger": {"geometry": {"shape": 0}}}), json!({"type": "box"}));
    file.json["nodes"][0]["extras"] = json!({"launch": [0, 9, 0]});
    let level = file.level();
    assert_eq!((level.world().bodies(0).count(), level.world().volumes(0).count()), (0, 1));
    let volume = level.parts().iter().find_map(|part| part.volume()).unwrap();
    assert_eq!((volume.name.as_str(), volume.launch), ("crate", Some([0.0, 9.0, 0.0].into())));
}

#[test]
fn a_collider_may_be_another_mesh_or_its_convex_hull() {
    // The corners of a cube of 2 m, among points that are within it or on it.
    let mut random = Random(1);
    let mut points: Vec<[f32; 3]> =
        (0..292).map(|_| [0; 3].map(|_| random.below(5) as f32 / 2.0)).collect();
    points.extend((0..8).map(|bits| [0, 1, 2].map(|axis| (bits >> axis & 1) as f32 * 2.0)));
    for geometry in [json!({"mesh": 1, "convexHull": true}), json!({"node": 1, "convexHull": true})]
    {
        let mut file = file(json!({"collider": {"geometry": geometry}}), json!({"type": "box"}));
        let positions = file.floats(&points);
        file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        file.push("nodes", json!({"mesh": 1}));
        file.json["scenes"] = json!([{"nodes": [0]}]);
        assert!((solid_volume(&file.level()) - 8.0).abs() < 1e-9);
    }
}

#[test]
fn a_shape_that_is_not_known_leaves_the_mesh_solid_with_a_warning() {
    let level =
        file(json!({"collider": {"geometry": {"shape": 0}}}), json!({"type": "torus"})).level();
    assert!(level.parts()[0].is_solid() && level.warnings()[0].contains("node `crate`"));
    let missing = file(json!({"collider": {"geometry": {"shape": 4}}}), json!({"type": "box"}));
    assert_refused(missing.read(), "no physics shape 4");
}
