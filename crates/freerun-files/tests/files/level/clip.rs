//! Root motion from glTF animations.

use freerun::Clip;
use serde_json::json;

use super::builder::Gltf;

/// A figure in centimetres. Its animation `go` lasts 2 s, and takes node `bone` through `places`.
pub(super) fn figure(bone: usize, places: &[[f32; 3]], interpolation: &str) -> Gltf {
    let mut file = Gltf::with_nodes(json!([
        {"name": "rig", "scale": [0.01, 0.01, 0.01], "children": [1]},
        {"name": "root", "children": [2]},
        {"name": "hips", "translation": [0, 90, 0]},
    ]));
    let times = file.accessor(&[0f32, 2.0].map(f32::to_le_bytes).concat(), 5126, 2, "SCALAR");
    let quarter = 0.5f32.sqrt();
    let (places, turns) =
        (file.floats(places), file.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, quarter, 0.0, quarter]]));
    let channel =
        |sampler, path| json!({"sampler": sampler, "target": {"node": bone, "path": path}});
    file.json["animations"] = json!([{
        "name": "go",
        "channels": [channel(0, "translation"), channel(1, "rotation")],
        "samplers": [{"input": times, "output": places, "interpolation": interpolation}, {"input": times, "output": turns}],
    }]);
    file
}

pub(super) fn read(bytes: &[u8], animation: &str) -> freerun_files::Result<Clip> {
    freerun_files::clip_from_bytes("x.glb", bytes, animation, |_| {
        Err(std::io::ErrorKind::NotFound.into())
    })
}

/// Right, up, forward and turn at a time.
#[track_caller]
fn assert_at(file: &Gltf, time: f32, expected: [f32; 4]) {
    let found = read(&file.glb(), "go").unwrap().curves().map(|curve| curve.value(time));
    assert!((0..4).all(|i| (found[i] - expected[i]).abs() < 2e-3), "{found:?} at {time} s");
}

#[test]
fn the_root_gives_its_way_and_its_turn_as_the_figure_sees_them() {
    let file = figure(1, &[[0.0, 0.0, 50.0], [100.0, 20.0, 450.0]], "LINEAR");
    assert_at(&file, 0.5, [-0.25, 0.05, 1.0, 22.5]);
    assert_at(&file, 2.0, [-1.0, 0.2, 4.0, 90.0]);
    assert_eq!(read(&file.glb(), "go").unwrap().curves()[2].keys().len(), 2);
}

#[test]
fn a_cubic_spline_is_followed() {
    // z = t² in metres, which arrives at 4 m/s.
    let keys = [0.0, 0.0, 0.0, 400.0, 400.0, 0.0].map(|z| [0.0, 0.0, z]);
    for time in [0.3, 1.0, 1.7] {
        assert_at(&figure(1, &keys, "CUBICSPLINE"), time, [0.0, 0.0, time * time, 45.0 * time]);
    }
}

#[test]
fn hips_give_only_their_way_over_the_floor() {
    assert_at(
        &figure(2, &[[0.0, 90.0, 0.0], [0.0, 40.0, 300.0]], "LINEAR"),
        2.0,
        [0.0, 0.0, 3.0, 0.0],
    );
}

#[test]
fn a_bad_clip_is_named() {
    let still = figure(2, &[[0.0, 90.0, 0.0]; 2], "LINEAR").glb();
    assert_eq!(
        read(&still, "run").unwrap_err().cause(),
        r#"has no animation `run`; it has ["go"]"#
    );
    assert!(read(&still, "go").unwrap_err().cause().contains("`go`: it plays in place"));
    let short = figure(1, &[[0.0; 3]], "LINEAR").glb();
    assert!(read(&short, "go").unwrap_err().cause().contains("lacks a value"));
}
