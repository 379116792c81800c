use std::fs;

use serde_json::json;

use super::builder::{CORNERS, Gltf};
use super::*;

#[test]
fn glb_embedded_and_external_buffers_give_the_same_level() {
    let file = Gltf::square();
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/my ❤.bin"), &file.buffer).unwrap();
    let path = folder.path().join("LEVEL.GLTF");
    let with_mark = format!("\u{feff}{}", file.embedded().replace('\n', "\r\n"));
    let uris = ["data/my ❤.bin", "./data/my%20%E2%9D%A4.bin", r"data\my ❤.bin"];
    let external = uris.map(|uri| file.text(Some(uri)));
    for text in external.into_iter().chain([file.embedded(), with_mark]) {
        fs::write(&path, text).unwrap();
        let level = Level::load(&path, &LevelOptions::default()).unwrap();
        assert_flat(&level, [0.0, 0.0, 1.0]);
        assert_eq!(level.hash(), file.level().hash());
    }
}

#[test]
fn an_engine_can_fetch_the_buffers_itself() {
    let file = Gltf::square();
    let text = file.text(Some("a/../my%20data.bin"));
    let wanted = Level::buffer_paths("x.gltf", text.as_bytes()).unwrap();
    assert_eq!(wanted, ["my data.bin"]);
    let fetch = |path: &str| {
        assert_eq!(path, "my data.bin");
        Ok(file.buffer.clone())
    };
    let level = Level::from_bytes_with("x.gltf", text.as_bytes(), &LevelOptions::default(), fetch);
    assert_eq!(level.unwrap().hash(), file.level().hash());
    assert_refused(read("x.gltf", text), "`my data.bin` cannot be read");
}

#[test]
fn buffers_outside_the_folder_are_not_read() {
    let file = Gltf::square();
    let folder = tempfile::tempdir().unwrap();
    let (inner, outside) = (folder.path().join("inner"), folder.path().join("data.bin"));
    fs::create_dir(&inner).unwrap();
    fs::write(&outside, &file.buffer).unwrap();
    let absolute = outside.to_str().unwrap();
    let url = format!("file://{absolute}");
    let mut uris = vec!["../data.bin", "%2e%2e%2fdata.bin", r"a\..\..\data.bin", absolute, &url];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, inner.join("link.bin")).unwrap();
        uris.push("link.bin");
    }
    for uri in uris {
        fs::write(inner.join("x.gltf"), file.text(Some(uri))).unwrap();
        let result = Level::load(inner.join("x.gltf"), &LevelOptions::default());
        assert_refused(result, "outside its own folder");
    }
}

#[test]
fn transforms_apply_from_the_leaf_to_the_root() {
    let quarter = 0.5f64.sqrt();
    let file = Gltf::with_nodes(json!([
        {"matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,20,30,1], "children": [1]},
        {"rotation": [0, quarter, 0, quarter], "children": [2]},
        {"mesh": 0, "translation": [1, 0, 0], "scale": [2, 3, 1]},
    ]));
    // A quarter turn about Y takes +X to -Z, and +Z to +X.
    assert_bounds(&file.level(), [10.0, 20.0, 27.0], [10.0, 23.0, 29.0]);
    assert_flat(&file.level(), [6.0, 0.0, 0.0]);
}

#[test]
fn a_mirrored_node_still_faces_outward() {
    let file = Gltf::with_nodes(json!([{"scale": [-1, 1, 1], "children": [1]}, {"mesh": 0}]));
    assert_bounds(&file.level(), [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    assert_flat(&file.level(), [0.0, 0.0, 1.0]);
}

#[test]
fn strips_and_fans_are_read_and_lines_are_not() {
    let mut file = Gltf::square();
    let strip = file.floats(&[0, 1, 3, 2].map(|i| CORNERS[i]));
    let primitive = |positions, mode| json!({"attributes": {"POSITION": positions}, "mode": mode});
    let primitives = [(strip, 5), (0, 6), (0, 0), (0, 1), (0, 2), (0, 3)];
    file.json["meshes"][0]["primitives"] = json!(primitives.map(|(p, m)| primitive(p, m)));
    assert_eq!(file.level().triangle_count(), 4);
    assert_flat(&file.level(), [0.0, 0.0, 2.0]);
}

#[test]
fn sparse_elements_replace_dense_ones_or_zeros() {
    let mut file = Gltf::square();
    let indices = file.view(&[1, 2]);
    file.floats(&[[3.0, 0.0, 0.0], [3.0, 1.0, 0.0]]);
    file.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": {"bufferView": indices, "componentType": 5121},
        "values": {"bufferView": indices + 1},
    });
    assert_flat(&file.level(), [0.0, 0.0, 3.0]);
    file.json["accessors"][0]["bufferView"] = json!(null);
    assert_flat(&file.level(), [0.0, 0.0, 1.5]);
}

#[test]
fn quantised_and_interleaved_positions_are_read() {
    let mut file = Gltf::square();
    let padded = CORNERS.map(|[x, y, _]| [x as i16 * 32767, y as i16 * -32767, 0, 99]);
    let bytes: Vec<u8> = padded.as_flattened().iter().flat_map(|n| n.to_le_bytes()).collect();
    let positions = file.accessor(&bytes, 5122, 4, "VEC3");
    file.json["bufferViews"][positions]["byteStride"] = json!(8);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.primitive()["attributes"]["POSITION"] = json!(positions);
    assert_bounds(&file.level(), [0.0, -32767.0, 0.0], [32767.0, 0.0, 0.0]);
    file.json["accessors"][positions]["normalized"] = json!(true);
    assert_bounds(&file.level(), [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]);
}

#[test]
fn instances_are_placed() {
    let mut file = Gltf::square();
    let places = file.floats(&[[0.0, 0.0, 1.0], [5.0, 0.0, 2.0], [0.0, 7.0, 3.0]]);
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    assert_eq!(file.level().triangle_count(), 6);
    assert_bounds(&file.level(), [0.0, 0.0, 1.0], [6.0, 8.0, 3.0]);
    assert_eq!(file.level().parts()[0].instances()[1][10..], [1.0, 0.0, 5.0, 0.0, 2.0, 1.0]);
}

#[test]
fn only_the_default_scene_is_read() {
    let mut file = Gltf::with_nodes(json!([{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}]));
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    file.json["scene"] = json!(1);
    assert_bounds(&file.level(), [5.0, 0.0, 0.0], [6.0, 1.0, 0.0]);
}

#[test]
fn nothing_about_looks_stops_a_level() {
    let mut file = Gltf::square();
    file.json["images"] = json!([{"uri": "missing.ktx2"}]);
    file.primitive()["material"] = json!(7);
    file.json["extensionsRequired"] =
        json!(["KHR_texture_basisu", "EXT_texture_webp", "KHR_materials_unlit"]);
    assert_eq!(file.level().hash(), Gltf::square().level().hash());
}

#[test]
fn an_unknown_extension_is_refused_by_name() {
    let mut file = Gltf::square();
    file.json["extensionsRequired"] = json!(["ACME_warp"]);
    assert_refused(file.read(), "ACME_warp");
}

#[test]
fn a_later_version_is_read_unless_it_says_that_it_cannot_be() {
    let mut file = Gltf::square();
    file.json["asset"] = json!({"version": "2.3", "minVersion": "2.0"});
    assert_eq!(file.level().triangle_count(), 2);
    file.json["asset"]["minVersion"] = json!("2.1");
    assert_refused(file.read(), "needs a reader of glTF 2.1");
}

#[test]
fn a_root_folder_admits_buffers_anywhere_within_it() {
    let file = Gltf::square();
    let outer = tempfile::tempdir().unwrap();
    let pack = outer.path().join("pack");
    let path = pack.join("levels/x.gltf");
    for folder in ["levels", "data"] {
        fs::create_dir_all(pack.join(folder)).unwrap();
    }
    fs::write(pack.join("data/x.bin"), &file.buffer).unwrap();
    fs::write(outer.path().join("x.bin"), &file.buffer).unwrap();
    let text = file.text(Some("../data/x.bin"));
    fs::write(&path, &text).unwrap();
    assert_refused(Level::load(&path, &LevelOptions::default()), "name a root folder");

    let options = LevelOptions::default().with_root(&path, &pack).unwrap();
    let level = Level::load(&path, &options).unwrap();
    assert_eq!(level.hash(), file.level().hash());
    assert_eq!(level.files(), [path.clone(), pack.join("data/x.bin").canonicalize().unwrap()]);
    let wanted = Level::buffer_paths_with(&path, text.as_bytes(), &options).unwrap();
    assert_eq!(wanted, ["../data/x.bin"]);

    fs::write(&path, file.text(Some("../../x.bin"))).unwrap();
    assert_refused(Level::load(&path, &options), "outside its root folder");
    let error = LevelOptions::default().with_root(&path, pack.join("data")).unwrap_err();
    assert!(error.cause().contains("not within it"), "{error}");
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "version 1.0"),
        ("/nodes/0/mesh", json!(3), "there is no mesh 3"),
        ("/nodes/0", json!({"children": [0]}), "inside itself"),
        ("/accessors/0/count", json!(3), "uses vertex 3"),
        ("/accessors/0/count", json!(5), "past the end"),
        ("/bufferViews/0/byteLength", json!(4000), "cut short"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
    ] {
        let mut file = Gltf::square();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(file.read(), cause);
    }
    assert_refused(read("x.glb", &Gltf::square().glb()[..100]), "cut short");
    assert_refused(read("x.gltf", "{\n\"asset\": ]"), "x.gltf:2:");
    assert_refused(read("x.fbx", "Kaydara"), ".glb, .gltf or .obj");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    assert_refused(read("x.obj", pointer), "git lfs pull");
}

#[test]
fn what_has_no_area_is_not_felt() {
    let felt = |level: &Level| {
        let mut count = 0;
        for (_, body) in level.world().bodies(0) {
            body.shape().for_each_primitive(|_, _, _| count += 1);
        }
        (level.triangle_count(), count)
    };
    // Two triangles in one strip, joined by the four that repeat a corner.
    let mut file = Gltf::square();
    let positions = file.floats(&[
        [0., 0., 0.],
        [0., 1., 0.],
        [1., 0., 0.],
        [7., 1., 0.],
        [8., 0., 0.],
        [8., 1., 0.],
    ]);
    let indices = file.accessor(&[0, 1, 2, 2, 3, 3, 4, 5], 5121, 8, "SCALAR");
    *file.primitive() =
        json!({"attributes": {"POSITION": positions}, "indices": indices, "mode": 5});
    assert_eq!(felt(&file.level()), (6, 2));

    for (scale, expected) in [([0.0; 3], 0), ([3.0, 0.0, 1.0], 0), ([3.0, 0.001, 0.0], 2)] {
        let turned = json!([0.1, 0.5, 0.3, 0.8]);
        let outer = json!({"translation": [17, 9, 21], "rotation": turned, "scale": scale, "children": [1]});
        let file = Gltf::with_nodes(json!([outer, {"mesh": 0, "rotation": [0, 0, 0.2, 0.9]}]));
        assert_eq!(felt(&file.level()), (2, expected), "{scale:?}");
    }
}
