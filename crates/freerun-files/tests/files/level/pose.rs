//! A mesh collides where a viewer draws it.

use serde_json::json;

use super::builder::{FLOAT, Gltf};
use super::*;

/// The square, whose lower edge is held by joint 0, and its upper edge equally by both.
pub(super) fn skinned() -> Gltf {
    let mut file = Gltf::with_nodes(json!([
        {"mesh": 0, "skin": 0, "translation": [-70, 0, 0]},
        {"name": "hip", "translation": [0, 0, 5], "children": [2]},
        {"name": "arm", "translation": [0, 7, 0]},
    ]));
    let joints = file.accessor(&[0, 1, 0, 0].repeat(4), 5121, 4, "VEC4");
    let weights = file.floats(&[1.0, 1.0, 0.5, 0.5].map(|hip| [hip, 1.0 - hip, 0.0, 0.0]));
    file.primitive()["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    file
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut file = skinned();
    assert_bounds(&file.level(), [0.0, 0.0, 5.0], [1.0, 4.5, 5.0]);

    // The arm was 3 m up when the mesh was bound to it, so it has risen by 4 m.
    let bind = |y: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -y, 0., 1.];
    let bytes: Vec<u8> =
        [bind(0.0), bind(3.0)].concat().iter().flat_map(|n| n.to_le_bytes()).collect();
    file.json["skins"][0]["inverseBindMatrices"] = json!(file.accessor(&bytes, FLOAT, 2, "MAT4"));
    assert_bounds(&file.level(), [0.0, 0.0, 5.0], [1.0, 3.0, 5.0]);
    file.json["skins"][0]["joints"] = json!([1, 2, 2]);
    assert_refused(file.read(), "more joints than");
}

#[test]
fn morph_targets_take_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut file = Gltf::square();
    let targets =
        [[0.0, 8.0, 0.0], [0.0, 0.0, 2.0]].map(|by| json!({"POSITION": file.floats(&[by; 4])}));
    file.primitive()["targets"] = json!(targets);
    assert_eq!(file.level().hash(), Gltf::square().level().hash());
    file.json["meshes"][0]["weights"] = json!([0.25, 1]);
    assert_bounds(&file.level(), [0.0, 2.0, 2.0], [1.0, 3.0, 2.0]);
    file.json["nodes"][0]["weights"] = json!([0, -1]);
    assert_bounds(&file.level(), [0.0, 0.0, -2.0], [1.0, 1.0, -2.0]);
}
