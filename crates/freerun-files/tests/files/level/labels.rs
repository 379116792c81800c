use freerun::BodyKey;
use freerun_files::Part;
use serde_json::{Value, json};

use super::builder::Gltf;
use super::*;

/// What a node says of its mesh, as words.
fn meaning(mut node: Value) -> String {
    node["mesh"] = json!(0);
    words(&Gltf::with_nodes(json!([node])).level().parts()[0])
}

pub(super) fn words(part: &Part) -> String {
    let surface = part.surface();
    let facts = [
        (!part.is_solid(), "ghost"),
        (!part.is_visible(), "unseen"),
        (surface.no_wall_run, "no_wall_run"),
        (surface.no_grapple, "no_grapple"),
        (surface.no_mantle, "no_mantle"),
    ];
    let true_ones = facts.into_iter().filter_map(|(is, word)| is.then_some(word));
    true_ones.collect::<Vec<_>>().join(" ")
}

#[test]
fn names_speak_in_any_spelling_but_only_in_whole_words() {
    for (name, expected) in [
        ("Wall-nograpple.001", "no_grapple"),
        ("WallNoGrapple", "no_grapple"),
        ("glass_no_wall_run_NOMANTLE", "no_wall_run no_mantle"),
        ("piano_grapple", ""),
        ("fence-colonly", "unseen"),
        ("UCX_Crate_01", "unseen"),
        ("grass visual only", "ghost"),
        ("no_column", ""),
    ] {
        assert_eq!(meaning(json!({"name": name})), expected, "{name}");
        let level = obj(&format!("o {name}\n{SQUARE}"));
        assert_eq!(words(&level.parts()[0]), expected, "{name}");
    }
}

#[test]
fn extras_override_names() {
    let extras = json!({"no_grapple": false, "noMantle": 1, "collision_only": "true"});
    let node = json!({"name": "wall_nograpple", "extras": extras});
    assert_eq!(meaning(node), "unseen no_mantle");
}

#[test]
fn children_inherit_and_a_prop_can_hold_its_own_hull() {
    let level = Gltf::with_nodes(json!([
        {"name": "tree_visual_only", "mesh": 0, "children": [1], "extras": {"no_mantle": true}},
        {"name": "trunk_collision_only", "mesh": 0},
    ]))
    .level();
    let meanings: Vec<_> = level.parts().iter().map(words).collect();
    assert_eq!(meanings, ["ghost no_mantle", "unseen no_mantle"]);
}

#[test]
fn an_extra_of_the_wrong_type_is_a_warning() {
    let extras = json!({"surface_tag": 7, "no_grapple": [1], "author": "x"});
    let level = Gltf::with_nodes(json!([{"name": "a", "mesh": 0, "extras": extras}])).level();
    assert_eq!(level.parts()[0].surface().tag, 7);
    let about_extras = level.warnings().iter().filter(|w| w.contains("of node `a`"));
    assert_eq!(about_extras.count(), 1);
}

#[test]
fn keys_come_from_paths_whatever_the_order_in_the_file() {
    let wall = |x| json!({"name": "wall", "mesh": 0, "translation": [x, 0, 0]});
    let level = |first, second| {
        let keep = json!({"name": "keep", "children": [1, 2, 3]});
        let door = json!({"name": "door", "mesh": 0});
        Gltf::with_nodes(json!([keep, wall(first), wall(second), door])).level()
    };
    let keys = |level: &Level| level.parts().iter().map(Part::key).collect::<Vec<_>>();
    let (one, other) = (level(1, 2), level(2, 1));
    assert_eq!(keys(&one)[0], BodyKey::named("keep/door"));
    assert_ne!(keys(&one)[1], keys(&one)[2]);
    assert_eq!(keys(&one), keys(&other));
    assert_eq!(one.hash(), other.hash());
}

#[test]
fn the_hash_covers_all_that_a_character_can_feel_and_nothing_else() {
    let hash = |change: Value, extra: Value| {
        let mut node = json!({"name": "a", "mesh": 0});
        (node.as_object_mut().unwrap()).extend(change.as_object().unwrap().clone());
        Gltf::with_nodes(json!([node, extra])).level().hash()
    };
    let plain = hash(json!({}), json!({}));
    for change in [
        json!({"name": "b"}),
        json!({"translation": [0, 0.001, 0]}),
        json!({"translation": [64, 0, 0]}),
        json!({"extras": {"no_grapple": true}}),
        json!({"extras": {"surface_tag": 1}}),
        json!({"extras": {"conveyor": [1, 0, 0]}}),
        json!({"extras": {"launch": [1, 0, 0]}}),
    ] {
        assert_ne!(hash(change.clone(), json!({})), plain, "{change}");
    }
    for extra in [json!({"name": "spawn"}), json!({"name": "x_nocol", "mesh": 0})] {
        assert_eq!(hash(json!({}), extra), plain);
    }
    assert_eq!(hash(json!({"extras": {"collision_only": true}}), json!({})), plain);
}
