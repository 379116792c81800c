//! A figure of two bones, whose animations each hold its hand at a height of their own.

use std::fs;

use bevy::animation::AnimationPlugin;
use bevy::gltf::GltfPlugin;
use bevy::prelude::*;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_freerun::prelude::*;
use freerun::{Button, Clip, Curve, Input, Rules, Tuning};
use serde_json::json;
use tempfile::TempDir;

use crate::rig::{Rig, assert_near, forward};

/// Each lasts a second. With the hand's height, and how far forward the root goes.
const ANIMATIONS: [(&str, f32, f32); 6] = [
    ("Idle", 1.0, 0.0),
    ("Stroll", 2.0, 0.0),
    ("Run", 3.0, 8.0),
    ("Fall", 4.0, 0.0),
    ("Sneak", 5.0, 0.0),
    ("Roll", 6.0, 5.0),
];

fn write_figure(folder: &TempDir) {
    let mut numbers = vec![0.0, 1.0];
    let mut accessors = vec![json!({
        "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]
    })];
    let mut channel = |keys: [f32; 6]| {
        accessors.push(json!({
            "bufferView": 0, "byteOffset": 4 * numbers.len(), "componentType": 5126, "count": 2, "type": "VEC3"
        }));
        numbers.extend(keys);
        json!({ "input": 0, "output": accessors.len() - 1 })
    };
    let animations = ANIMATIONS.map(|(name, hand, travel)| {
        json!({
            "name": name,
            "samplers": [channel([0.0, 0.0, 0.0, 0.0, 0.0, travel]), channel([0.0, hand, 0.0, 0.0, hand, 0.0])],
            "channels": [
                { "sampler": 0, "target": { "node": 0, "path": "translation" } },
                { "sampler": 1, "target": { "node": 1, "path": "translation" } }
            ]
        })
    });
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let file = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "root", "children": [1] }, { "name": "hand" }],
        "animations": animations, "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "figure.bin", "byteLength": bytes.len() }]
    });
    fs::write(folder.path().join("figure.bin"), bytes).unwrap();
    fs::write(folder.path().join("figure.gltf"), file.to_string()).unwrap();
}

struct Stage {
    rig: Rig,
    character: Entity,
    file: Handle<Gltf>,
    _folder: TempDir,
}

impl Stage {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        write_figure(&folder);
        let mut app = App::new();
        app.add_plugins(AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            ..default()
        });
        let line = |end| Curve::new([[0.0, 0.0], [1.0, end]]).unwrap();
        let mut tuning: Tuning = Tuning::default();
        tuning.clips.insert("Roll".into(), Clip::new(line(0.0), line(0.0), line(5.0)).unwrap());
        let freerun = FreerunPlugin::default().with_rules(Rules::new(tuning, 60).unwrap());
        let scenes = (WorldSerializationPlugin, ImagePlugin::default(), GltfPlugin::default());
        let mut rig = Rig::around(app, (freerun, scenes, AnimationPlugin)).floored();
        let file: Handle<Gltf> = rig.world().resource::<AssetServer>().load("figure.gltf");
        let figure = AnimatedFigure::new(file.clone())
            .with_gait("walk", "Run", 8.0)
            .with_mode("walk", "Idle")
            .with_gait("walk", "Stroll", 4.0)
            .with_mode("air", "Fall")
            .with_mode("crouch", "Sneak");
        let character = rig.spawn((Character::default(), figure));
        rig.until("the figure spawns", |rig| hand(rig).is_some());
        rig.ticks(30);
        Self { rig, character, file, _folder: folder }
    }

    /// Where the hand is from the feet.
    fn hand(&mut self) -> Vec3 {
        hand(&mut self.rig).unwrap() - self.rig.get::<Transform>(self.character).translation
    }
}

fn hand(rig: &mut Rig) -> Option<Vec3> {
    let mut nodes = rig.world_mut().query::<(&Name, &GlobalTransform)>();
    let hand = nodes.iter(rig.world()).find(|(name, _)| name.as_str() == "hand");
    hand.map(|(_, at)| at.translation())
}

#[test]
fn each_mode_shows_its_animation_in_place_and_gaits_blend_by_speed() {
    let mut stage = Stage::new();
    for (input, height) in [
        (Input::default(), 1.0),
        (Input::default().holding(Button::Crouch), 5.0),
        // A walk at 6 m/s is halfway between the two gaits.
        (forward(), 2.5),
        (forward().holding(Button::Jump), 4.0),
    ] {
        stage.rig.hold(stage.character, input);
        stage.rig.ticks(30);
        let hand = stage.hand();
        assert!(hand.abs_diff_eq(Vec3::Y * height, 1e-3), "{hand} is not at {height}");
    }
}

#[test]
fn a_clip_moves_the_character_and_the_figure_stays_with_it() {
    let mut stage = Stage::new();
    stage.rig.edit::<CharacterEffects>(stage.character).push(Effect::clip("Roll"));
    for tick in 1..=90 {
        stage.rig.ticks(1);
        let hand = stage.hand();
        assert_near(hand.xz().length(), 0.0, 1e-3);
        if (15..55).contains(&tick) {
            assert_near(hand.y, 6.0, 1e-3);
        } else if tick == 60 {
            assert_near(stage.rig.feet(stage.character).z, -5.0, 0.01);
        }
    }
}

#[test]
fn an_animation_that_the_file_lacks_is_named_and_a_removed_figure_is_gone() {
    let mut stage = Stage::new();
    let file = stage.rig.world().resource::<Assets<Gltf>>().get(&stage.file).unwrap();
    let figure = AnimatedFigure::new(stage.file.clone()).with_mode("swim", "Crawl");
    let error = figure.check(file).unwrap_err().to_string();
    assert!(error.contains("`Crawl` for `swim`") && error.contains("Stroll"), "{error}");
    stage.rig.world_mut().entity_mut(stage.character).remove::<AnimatedFigure>();
    stage.rig.ticks(1);
    assert_eq!(hand(&mut stage.rig), None);
}
