//! The files in `data/` hold the saddle y = (x² - z²) / 16 on a grid of 8 by 8 metres. Draco's own
//! encoder made one, and `gltfpack -cc` the others, the filtered one with `-vpf -ce khr`.

use serde_json::json;

use super::builder::{FLOAT, Gltf};
use super::*;

pub(super) const DRACO: &[u8] = include_bytes!("data/saddle-draco.glb");
pub(super) const MESHOPT: &[u8] = include_bytes!("data/saddle-meshopt.glb");
pub(super) const FILTERED: &[u8] = include_bytes!("data/saddle-meshopt-filtered.glb");

#[test]
fn a_compressed_file_is_read_with_its_feature_and_refused_by_name_without() {
    for (bytes, is_built, feature) in [
        (DRACO, cfg!(feature = "draco"), "`draco`"),
        (MESHOPT, cfg!(feature = "meshopt"), "`meshopt`"),
        (FILTERED, cfg!(feature = "meshopt"), "`meshopt`"),
    ] {
        if !is_built {
            assert_refused(read("x.glb", bytes), feature);
            continue;
        }
        let level = read("x.glb", bytes).unwrap();
        assert_eq!(level.triangle_count(), 128);
        for DVec3 { x, y, z } in level.parts()[0].corners().flatten() {
            assert!((y - (x * x - z * z) / 16.0).abs() < 0.002, "{x} {y} {z}");
        }
        let shadows = areas(&level).into_iter().map(|area| area.y);
        assert!(shadows.into_iter().all(|shadow| (shadow - 0.5).abs() < 0.002));
    }
}

#[test]
fn a_plain_copy_needs_no_decoder() {
    let mut file = Gltf::square();
    let packed = json!({"bufferView": 0, "attributes": {"POSITION": 0}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": packed});
    assert_eq!(file.level().hash(), Gltf::square().level().hash());
    file.json["accessors"][0] = json!({"componentType": FLOAT, "count": 4, "type": "VEC3"});
    assert_refused(file.read(), "Draco");
}

#[test]
fn limits_apply_to_the_decoded_size() {
    let mut file = Gltf::square();
    file.json["bufferViews"][0]["buffer"] = json!(1);
    file.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression":
        {"buffer": 0, "byteLength": 48, "byteStride": 12, "count": 100_000_000, "mode": "ATTRIBUTES"}});
    assert_refused(file.read(), "limit of 1073741824 bytes, once decompressed");

    if cfg!(feature = "draco") {
        let at = DRACO.windows(11).position(|text| text == b"\"count\":384").unwrap();
        let understated = [&DRACO[..at], b"\"count\":300", &DRACO[at + 11..]].concat();
        assert_refused(read("x.glb", understated), "more than the 100 triangles that it declares");
    }
}
