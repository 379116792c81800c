//! Damaged files are read or refused; none panics. `FUZZ_ROUNDS=1000000` makes it a long search.

use serde_json::{Value, json};

use super::builder::Gltf;
use super::*;
use crate::random::Random;

/// Reads `rounds` files from `make`. Both outcomes must occur, or the damage tests nothing.
fn fuzz(name: &str, mut make: impl FnMut(&mut Random) -> Vec<u8>) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let bytes = make(&mut Random(seed));
        let outcome = std::panic::catch_unwind(|| read(name, &bytes));
        match outcome.unwrap_or_else(|_| panic!("seed {seed}: {}", bytes.escape_ascii())) {
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
            Ok(level) => {
                accepted += 1;
                let points = [level.bounds().0, level.bounds().1, level.spawn().position];
                let in_range = |point: &DVec3| point.length() < 2e7;
                assert!(points.iter().all(in_range), "seed {seed}: {points:?}");
            }
        }
    }
    assert!((rounds / 100..rounds).contains(&accepted), "{accepted} were read");
}

/// A file with something of everything that the reader looks at.
fn rich_gltf() -> Gltf {
    let mut file = Gltf::with_nodes(json!([
        {"name": "a", "children": [1, 2], "rotation": [-0.7, 0, 0, 0.7], "scale": [3, 3, -1]},
        {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,2,3,1], "extras": {"launch": [0, 9, 0]}},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
        {"name": "spawn", "translation": [0, 1, 0]},
    ]));
    file.primitive()["mode"] = json!(5);
    file.json["bufferViews"][0]["byteStride"] = json!(12);
    file.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": {"bufferView": 1, "componentType": 5121, "byteOffset": 1},
        "values": {"bufferView": 0, "byteOffset": 12},
    });
    file
}

/// Replaces some value at any depth with one that is likely to be mishandled.
fn spoil(value: &mut Value, random: &mut Random) {
    let mut inner: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && random.below(12) > 0 {
        return spoil(inner.swap_remove(random.below(inner.len())), random);
    }
    let awkward = json!([
        0,
        1,
        2,
        3,
        6,
        -1,
        0.5,
        5120,
        5125,
        5126,
        65536,
        4294967295u32,
        1e-300,
        1e6,
        1e300,
        null,
        true,
        "",
        "SCALAR",
        "spawn\n",
        [],
        {},
    ]);
    *value = random.pick(awkward.as_array().unwrap()).clone();
}

#[test]
fn damaged_obj() {
    let faces = "g spawn_2\nf -1 -2 -3\no b\nv 1 0 1\nv 9 3000 1\nf 1/1 2//2 5 3 4 6\n";
    let text = format!("{SQUARE}{faces}");
    fuzz("x.obj", |random| random.damage(text.as_bytes()));
}

#[test]
fn damaged_bytes_of_gltf() {
    let files = [rich_gltf().glb(), rich_gltf().embedded().into_bytes()];
    fuzz("x.gltf", |random| {
        let file = random.pick(&files);
        random.damage(file)
    });
}

#[test]
fn damaged_structure_of_gltf() {
    let sound = rich_gltf();
    fuzz("x.glb", |random| {
        let mut file = sound.clone();
        let list = *random.pick(&["nodes", "meshes", "accessors", "bufferViews"]);
        for _ in 0..=random.below(3) {
            spoil(&mut file.json[list], random);
        }
        let at = random.below(file.buffer.len());
        file.buffer[at] ^= (random.bits() & random.bits() & random.bits()) as u8;
        file.glb()
    });
}
