//! Names that Godot and Unreal give a meaning to.

use serde_json::{Value, json};

use super::builder::Gltf;
use super::labels::words;
use super::*;

/// Every node has a mesh, and `expected` says what each becomes, by its path.
#[track_caller]
fn assert_meanings(mut nodes: Value, expected: &[(&str, &str)]) {
    nodes.as_array_mut().unwrap().iter_mut().for_each(|node| node["mesh"] = json!(0));
    let level = Gltf::with_nodes(nodes).level();
    for (path, meaning) in expected {
        let part = level.parts().iter().find(|part| part.name() == *path).unwrap();
        assert_eq!(words(part), *meaning, "{path}");
    }
}

#[test]
fn godots_suffixes_are_about_one_node_except_for_noimp() {
    for (name, own, child) in [
        ("Guide-noimp", "ghost unseen", "ghost unseen"),
        ("Paths_navmesh.002", "ghost unseen", ""),
        ("Screen-OccOnly", "ghost unseen", ""),
        ("Fence-colonly", "unseen", ""),
        ("Rock-convcolonly2", "unseen", ""),
        ("Wall-occ", "", ""),
        ("navmesh_test_floor", "", ""),
        ("fence_collision_only", "unseen", "unseen"),
    ] {
        let nodes = json!([{"name": name, "children": [1]}, {"name": "sign"}]);
        assert_meanings(nodes, &[(name, own), (&format!("{name}/sign"), child)]);
    }
}

#[test]
fn a_suffix_reaches_the_pieces_of_its_own_object() {
    let nodes = json!([{"name": "Fence-colonly", "children": [1]}, {"mesh": 0}]);
    assert_eq!(words(&Gltf::with_nodes(nodes).level().parts()[0]), "unseen");
    assert_eq!(words(&obj(&format!("o Fence-colonly\ng wood\n{SQUARE}")).parts()[0]), "unseen");
}

#[test]
fn a_hull_is_solid_in_place_of_the_mesh_that_it_names() {
    for (mesh, hull, meaning) in [
        ("Ramp", "UCX_Ramp_07", "ghost"),
        ("Ramp", "UBX_Ramp", "ghost"),
        ("Ramp_01", "UCX_Ramp_01_00", "ghost"),
        ("Ramp.003", "UCX_Ramp_00.003", "ghost"),
        ("Ramp", "UCX_Ramp_Rail_00", ""),
        ("Ramp_big", "UCX_Ramp_00", ""),
    ] {
        assert_meanings(
            json!([{"name": mesh}, {"name": hull}]),
            &[(mesh, meaning), (hull, "unseen")],
        );
        let level = obj(&format!("o {mesh}\ng stone\n{SQUARE}o {hull}\ng stone\nf 1 2 3\n"));
        assert_eq!(words(&level.parts()[0]), meaning, "{hull}");
    }
}

#[test]
fn of_several_meshes_with_one_name_a_hull_replaces_its_own() {
    let nodes = json!([
        {"name": "east", "children": [2, 3]}, {"name": "west", "children": [4]},
        {"name": "Ramp"}, {"name": "UCX_Ramp_00"}, {"name": "Ramp"},
    ]);
    assert_meanings(nodes, &[("east/Ramp", "ghost"), ("west/Ramp", "")]);
    let nodes = json!([{"name": "Ramp", "extras": {"visual_only": false}}, {"name": "UCX_Ramp"}]);
    assert_meanings(nodes, &[("Ramp", "")]);
}
