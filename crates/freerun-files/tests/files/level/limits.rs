use serde_json::json;

use super::builder::{FLOAT, Gltf};
use super::*;

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    let result = Level::load(file.path(), &LevelOptions::default());
    assert_refused(result, "limit of 1024 MiB");
}

#[test]
fn nodes_nest_256_deep_and_no_deeper() {
    let chain = |depth: usize| {
        let parents = (1..depth).map(|child| json!({"children": [child]}));
        Gltf::with_nodes(parents.chain([json!({"mesh": 0})]).collect()).read()
    };
    assert_eq!(chain(256).unwrap().triangle_count(), 2);
    assert_refused(chain(257), "limit of 256 nested nodes");
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_level() {
    let zeros = |count| json!({"componentType": FLOAT, "count": count, "type": "VEC3"});
    let mut file = Gltf::with_nodes(json!(vec![json!({"mesh": 0}); 1000]));
    let positions = file.push("accessors", zeros(90_000));
    *file.primitive() = json!({"attributes": {"POSITION": positions}});
    assert_refused(file.read(), "limit of 20000000 triangles");

    let mut file = Gltf::square();
    let places = file.push("accessors", zeros(4_000_000));
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    assert_refused(file.read(), "limit of 1000000 placed meshes");

    // Each node doubles the one before, if a node may have two parents.
    let doubling = (1..60).map(|next| json!({"children": [next, next]}));
    let file = Gltf::with_nodes(doubling.chain([json!({"mesh": 0})]).collect());
    assert_refused(file.read(), "two parents");
}

#[test]
fn coordinates_faces_and_options_have_limits() {
    assert_refused(read("x.obj", format!("{SQUARE}v 2e7 0 0")), "beyond the limit");
    let face = format!("{SQUARE}f{}", " 1".repeat(10_001));
    assert_refused(read("x.obj", face), "limit of 10000 corners");
    let with = |options| Level::from_bytes("x.obj", SQUARE.as_bytes(), &options);
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(with(LevelOptions::default().with_scale(scale)), "scale");
    }
    let nowhere = DVec3::new(0.0, f64::NAN, 0.0);
    assert_refused(with(LevelOptions::default().with_spawn(nowhere)), "spawn point");
}

#[test]
fn a_triangle_and_a_speed_have_limits() {
    let wide = |half: u32| read("x.obj", format!("v -{half} 0 0\nv 0 0 9\nv {half} 0 0\nf 1 2 3"));
    assert_eq!(wide(99_000).unwrap().triangle_count(), 1);
    assert_refused(wide(99_100), "an unnamed node has a triangle 198.2 km wide");
    assert_refused(wide(500_000), "limit of 198 km");
    for key in ["launch", "conveyor"] {
        let pad = |speed: f64| json!([{"name": "pad", "mesh": 0, "extras": {key: [0, speed, 0]}}]);
        assert!(Gltf::with_nodes(pad(1000.0)).read().is_ok());
        let cause = "of node `pad` is 1000.5 m/s, beyond the limit of 1000 m/s";
        assert_refused(Gltf::with_nodes(pad(1000.5)).read(), cause);
    }
}
