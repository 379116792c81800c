//! Level and tuning files as assets.

use std::fs;

use bevy::asset::AssetLoadFailedEvent;
use bevy::gltf::GltfPlugin;
use bevy::prelude::*;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_freerun::prelude::*;
use freerun::{Button, Rules, Scratch, State, Tuning, step};
use freerun_files::{Level, LevelOptions, UpAxis};
use tempfile::TempDir;

use crate::rig::{Rig, assert_near, at, forward};

/// A tilted square, twice: its triangles are in a file beside it.
const RAMPS: &str = r#"{
    "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }],
    "nodes": [
        { "name": "low", "mesh": 0, "scale": [4, 1, 4], "children": [1] },
        { "name": "high", "mesh": 0, "translation": [0, 2, -2] }
    ],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                    "min": [-1, -1, -1], "max": [1, 1, 1] }],
    "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
    "buffers": [{ "uri": "ramps%20data.bin", "byteLength": 72 }]
}"#;

const CENTIMETRES_Z_UP: &str =
    "v -900 -900 0\nv 900 -900 0\nv 900 900 300\nv -900 900 300\nf 1 2 3 4\n";

fn assets() -> TempDir {
    let folder = TempDir::new().unwrap();
    let [a, b, c, d] =
        [[-1.0, -1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, -1.0f32]];
    let corners = [a, b, c, a, c, d];
    let bytes: Vec<u8> = corners.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("maps/ramps data.bin"), bytes).unwrap();
    fs::write(folder.path().join("maps/ramps.gltf"), RAMPS).unwrap();
    fs::write(folder.path().join("maps/SLOPE.OBJ"), CENTIMETRES_Z_UP).unwrap();
    folder
}

/// With Bevy's own glTF loader too, as a client has.
fn rig_in(folder: &TempDir) -> Rig {
    let mut app = App::new();
    let file_path = folder.path().to_str().unwrap().into();
    app.add_plugins(AssetPlugin { file_path, ..default() });
    let scenes = (WorldSerializationPlugin, ImagePlugin::default(), GltfPlugin::default());
    Rig::around(app, (FreerunPlugin::default(), scenes))
}

fn server(rig: &Rig) -> AssetServer {
    rig.world().resource::<AssetServer>().clone()
}

fn start(rig: &mut Rig, feet: [f32; 3]) -> Entity {
    let character = rig.spawn((Character::default(), at(feet)));
    rig.until("the level loads", |rig| rig.world().get::<CharacterState>(character).is_some());
    character
}

#[test]
fn a_level_file_has_the_bits_that_the_command_line_gives_it() {
    let folder = assets();
    let turned = LevelOptions::default().with_scale(0.01).with_up(UpAxis::Z);
    for (file, path, options) in [
        (LevelFile::new("maps/ramps.gltf"), "maps/ramps.gltf", LevelOptions::default()),
        (
            LevelFile::new("maps/SLOPE.OBJ").with_scale(0.01).with_up(UpAxis::Z),
            "maps/SLOPE.OBJ",
            turned,
        ),
    ] {
        let level = Level::load(folder.path().join(path), &options).unwrap();
        let mut rig = rig_in(&folder);
        rig.spawn(file);
        let walker = start(&mut rig, [0.3, 2.0, 2.0]);
        assert_eq!(rig.world().resource::<CollisionWorld>().identity(), level.hash());

        let rules = Rules::new(Tuning::default(), 60).unwrap();
        let mut expected: State = rig.state(walker).clone();
        for tick in 0..100 {
            let input =
                forward().with_look(tick as f32 * 0.1, 0.0).with_button(Button::Jump, tick == 35);
            step(&mut expected, &input, &[], &rules, level.world(), &mut Scratch::default());
            rig.hold(walker, input);
            rig.ticks(1);
            assert_eq!(rig.state(walker), &expected);
        }
        assert!(expected.is_grounded(), "{path}: {expected:?}");
    }
}

#[test]
fn a_gltf_scene_marked_solid_is_where_it_is_drawn() {
    let folder = assets();
    let mut rig = rig_in(&folder);
    let scene = server(&rig).load(GltfAssetLabel::Scene(0).from_asset("maps/ramps.gltf"));
    rig.spawn((WorldAssetRoot(scene), Solid::default(), at([0.0, 10.0, 0.0])));
    let faller = start(&mut rig, [0.0, 15.0, -8.0]);
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 12.0, 0.04);
}

#[test]
fn one_file_can_be_both_the_scene_and_the_level() {
    let folder = assets();
    let mut rig = rig_in(&folder);
    let scene = server(&rig).load(GltfAssetLabel::Scene(0).from_asset("maps/ramps.gltf"));
    let level = rig.spawn((WorldAssetRoot(scene), LevelFile::new("maps/ramps.gltf")));
    let faller = start(&mut rig, [0.0, 5.0, -8.0]);
    rig.until("the scene spawns", |rig| rig.world().get::<Children>(level).is_some());
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 2.0, 0.04);
    rig.world_mut().despawn(level);
    rig.ticks(60);
    assert!(rig.feet(faller).y < -2.0);
}

#[test]
fn a_changed_level_file_replaces_the_level() {
    let folder = assets();
    let write = |y: u8| {
        fs::write(
            folder.path().join("floor.obj"),
            format!("v -9 {y} 9\nv 9 {y} 9\nv 0 {y} -9\nf 1 2 3"),
        )
        .unwrap()
    };
    write(5);
    let mut rig = rig_in(&folder);
    rig.spawn(LevelFile::new("floor.obj").with_scale(2.0));
    let stander = start(&mut rig, [0.0, 10.0, 0.0]);
    write(4);
    server(&rig).reload("floor.obj");
    rig.until("the floor drops", |rig| rig.feet(stander).y < 9.0);
    rig.ticks(60);
    assert_near(rig.feet(stander).y, 8.0, 0.02);
}

#[test]
fn tuning_follows_its_file_and_its_preset_and_outlives_a_broken_save() {
    let folder = assets();
    let write =
        |name: &str, text: &str| fs::write(folder.path().join("maps").join(name), text).unwrap();
    let speeds = |rig: &Rig| {
        let walk = &rig.world().resource::<MovementRules>().tuning().walk;
        (walk.speed, walk.crouch_speed)
    };
    write("base.toml", "[walk]\ncrouch_speed = 1");
    write("feel.toml", "preset = 'base.toml'\n[walk]\nspeed = 4");
    let mut rig = rig_in(&folder);
    rig.listen::<AssetLoadFailedEvent<TuningAsset>>();
    let handle = server(&rig).load::<TuningAsset>("maps/feel.toml");
    rig.insert_resource(ActiveTuning(handle));
    rig.until("the file applies", |rig| speeds(rig) == (4.0, 1.0));

    write("feel.toml", "[walk]\nsped = 5");
    server(&rig).reload("maps/feel.toml");
    rig.until("the error", |rig| !rig.heard::<AssetLoadFailedEvent<TuningAsset>>().is_empty());
    let error = rig.heard::<AssetLoadFailedEvent<TuningAsset>>()[0].error.to_string();
    assert!(error.contains("feel.toml:2") && error.contains("speed"), "{error}");
    rig.ticks(5);
    assert_eq!(speeds(&rig), (4.0, 1.0));

    write("feel.toml", "[walk]\nspeed = 5");
    server(&rig).reload("maps/feel.toml");
    rig.until("the mended file applies", |rig| speeds(rig) == (5.0, 3.0));
}

#[test]
fn a_meta_file_for_bevys_own_loader_does_not_stop_the_level() {
    let folder = assets();
    let mut rig = rig_in(&folder);
    let server = server(&rig);
    bevy::tasks::block_on(server.write_default_loader_meta_file_for_path("maps/ramps.gltf"))
        .unwrap();
    assert!(folder.path().join("maps/ramps.gltf.meta").exists());
    rig.spawn(LevelFile::new("maps/ramps.gltf"));
    let faller = start(&mut rig, [0.0, 5.0, -8.0]);
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 2.0, 0.04);
}

#[test]
fn each_level_file_on_one_path_has_its_own_scale() {
    let folder = assets();
    let mut rig = rig_in(&folder);
    let scales = [1.0, 3.0];
    let files = scales.map(|scale| rig.spawn(LevelFile::new("maps/ramps.gltf").with_scale(scale)));
    start(&mut rig, [0.0, 50.0, 0.0]);
    assert_eq!(files.map(|file| rig.get::<SolidLevel>(file).bounds().1.y), [3.0, 9.0]);
}

#[test]
fn a_broken_level_file_is_named_and_waited_for_until_it_is_mended() {
    let folder = assets();
    let write = |text| fs::write(folder.path().join("floor.obj"), text).unwrap();
    write("v 0 0 0\nf 1 2 3");
    let mut rig = rig_in(&folder);
    rig.listen::<UnusableShape>();
    rig.spawn(LevelFile::new("floor.obj"));
    rig.until("the error", |rig| !rig.heard::<UnusableShape>().is_empty());
    assert!(rig.heard::<UnusableShape>()[0].description.contains("floor.obj:2"));
    assert!(rig.world().resource::<CollisionWorld>().is_loading());
    write("v -9 0 9\nv 9 0 9\nv 0 0 -9\nf 1 2 3");
    rig.until("the level loads", |rig| {
        server(rig).reload("floor.obj");
        !rig.world().resource::<CollisionWorld>().is_loading()
    });
}

#[test]
fn the_scene_draws_no_hull_or_marker_and_every_instance() {
    let folder = assets();
    // The six corners of the mesh also say where its six copies are.
    let nodes = r#""nodes": [
        { "name": "yard", "children": [1, 2, 3, 4] },
        { "name": "ramp", "mesh": 0, "translation": [10, 0, 0] },
        { "name": "UCX_rock", "mesh": 0, "translation": [20, 0, 0] },
        { "name": "spawn", "mesh": 0, "translation": [30, 0, 0] },
        { "mesh": 0, "translation": [40, 0, 0],
          "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } } }
    ], "extensionsUsed": ["EXT_mesh_gpu_instancing"], "#;
    let (from, to) = (RAMPS.rfind(r#""nodes""#).unwrap(), RAMPS.find(r#""meshes""#).unwrap());
    fs::write(folder.path().join("maps/yard.gltf"), [&RAMPS[..from], nodes, &RAMPS[to..]].concat())
        .unwrap();
    let mut rig = rig_in(&folder);
    let scene = server(&rig).load(GltfAssetLabel::Scene(0).from_asset("maps/yard.gltf"));
    let scene = rig.spawn(WorldAssetRoot(scene));
    rig.spawn(LevelFile::new("maps/yard.gltf"));
    start(&mut rig, [0.0; 3]);
    rig.until("the scene spawns", |rig| rig.world().get::<Children>(scene).is_some());
    rig.ticks(2);
    let mut meshes = rig.world_mut().query_filtered::<&GlobalTransform, With<Mesh3d>>();
    let mut drawn: Vec<f32> = meshes.iter(rig.world()).map(|at| at.translation().x).collect();
    drawn.sort_by(f32::total_cmp);
    assert_eq!(drawn, [10.0, 39.0, 39.0, 39.0, 41.0, 41.0, 41.0]);
}
