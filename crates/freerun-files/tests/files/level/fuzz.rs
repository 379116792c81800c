//! Damaged files are read or refused; none panics. `FUZZ_ROUNDS=1000000` makes it a long search.

use serde_json::{Value, json};

use super::builder::Gltf;
use super::*;
use crate::random::Random;

fn rounds() -> u64 {
    std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap())
}

/// Reads `rounds` files from `make`. Both outcomes must occur, or the damage tests nothing.
fn fuzz(name: &str, rounds: u64, mut make: impl FnMut(&mut Random) -> Vec<u8>) {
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
    fuzz("x.obj", rounds(), |random| random.damage(text.as_bytes()));
}

#[test]
fn damaged_bytes_of_gltf() {
    let files = [rich_gltf().glb(), rich_gltf().embedded().into_bytes()];
    fuzz("x.gltf", rounds(), |random| {
        let file = random.pick(&files);
        random.damage(file)
    });
}

#[test]
fn damaged_structure_of_gltf() {
    let body =
        json!({"collider": {"geometry": {"node": 0, "convexHull": true}}, "trigger": {"shape": 0}});
    let capsule = json!({"type": "capsule", "capsule": {"height": 1, "radiusTop": 0.5}});
    let mut marked = Gltf::with_nodes(json!([
        {"name": "line_rail", "mesh": 0, "weights": [1]},
        {"extras": {"gravity": {"strength": 9, "toward": [0, 1, 0]}, "size": [1, 2, 3]}},
        {"extras": {"line": "zipline", "points": [[0, 0, 0], [1, 1, 1]]}},
    ]));
    marked.primitive()["mode"] = json!(2);
    marked.primitive()["targets"] = json!([{"POSITION": 0}]);
    let sound = [rich_gltf(), pose::skinned(), physics::file(body, capsule), marked];
    fuzz("x.glb", rounds(), |random| spoilt(random.pick(&sound), random));
}

fn spoilt(sound: &Gltf, random: &mut Random) -> Vec<u8> {
    let mut file = sound.clone();
    let lists = Vec::from_iter(sound.json.as_object().unwrap().keys());
    let list = random.pick(&lists).as_str();
    for _ in 0..=random.below(3) {
        spoil(&mut file.json[list], random);
    }
    let at = random.below(file.buffer.len());
    file.buffer[at] ^= (random.bits() & random.bits() & random.bits()) as u8;
    file.glb()
}

#[test]
#[cfg(all(feature = "draco", feature = "meshopt"))]
fn damaged_compression() {
    fuzz("x.glb", rounds() / 10, |random| {
        let mut file = random
            .pick(&[compression::DRACO, compression::MESHOPT, compression::FILTERED])
            .to_vec();
        // The compressed bytes are at the end.
        let at = file.len() - 1 - random.below(400);
        file[at] ^= 1 << random.below(8);
        file
    });
}

#[test]
fn damaged_animations() {
    let sound = clip::figure(1, &[[0.0, 0.0, 9.0]; 6], "CUBICSPLINE");
    let clips = (0..rounds()).map(|seed| clip::read(&spoilt(&sound, &mut Random(seed)), "go"));
    let accepted = clips.flatten().inspect(|clip| assert!(clip.duration() <= 60.0)).count();
    assert!((rounds() / 100..rounds()).contains(&(accepted as u64)), "{accepted} were read");
}

#[test]
fn damaged_map() {
    const AWKWARD: [&str; 10] =
        ["0", "-1", "1", "0.001", "1e-300", "1e6", "1e300", "-33", "quay", "terrace"];
    // Leaving out the walls makes each round quick.
    let (walls, rest) =
        (map::YARD.find("// brush 6").unwrap(), map::YARD.find("}\n// entity 1").unwrap());
    let text = [&map::YARD[..walls], &map::YARD[rest..]].concat();
    fuzz("x.map", rounds() / 5, |random| {
        if random.below(2) == 0 {
            return random.damage(text.as_bytes());
        }
        let mut words = Vec::from_iter(text.split_inclusive([' ', '"']).map(str::to_owned));
        for _ in 0..40 {
            let at = random.below(words.len());
            let (word, end) = words[at].split_at(words[at].len() - 1);
            if word.parse::<f64>().is_ok() {
                words[at] = format!("{}{end}", random.pick(&AWKWARD));
            }
        }
        words.concat().into_bytes()
    });
}
