//! Files as each release wrote or read them, which every later one must open with the same meaning.
//!
//! Add to `tests/samples`; never change what is there.

use std::collections::BTreeMap;

use freerun::tuning::{AirModel, Value};
use freerun::{Effect, Name, Tuning};
use freerun_files::{Ending, Level, LevelOptions, Playback, Replay, Scenario, TuningFile, UpAxis};

use crate::own_game::Jetpack;
use crate::scenario::states;

pub const TUNING: &str = include_str!("../samples/tuning-1.toml");
pub const SCENARIO: &str = include_str!("../samples/scenario-1.toml");
const REPLAY: &[u8] = include_bytes!("../samples/replay-1.replay");
const PRESETS: [&str; 2] =
    [include_str!("../samples/presets-1.toml"), include_str!("../samples/presets-2.toml")];

fn sample(name: &str) -> String {
    format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_tuning_file_of_version_1() {
    let tuning = TuningFile::<Jetpack>::from_bytes("tuning-1.toml", TUNING.as_bytes())
        .unwrap()
        .into_tuning();
    assert_eq!((tuning.gravity.y, tuning.walk.speed, tuning.jump.air_jumps), (-18.0, 7.0, 1));
    assert_eq!((tuning.jump.curve.value(0.4), tuning.fall.ledge.value(1.5)), (1.5, 30.0));
    assert_eq!((tuning.grapple.release_angle, tuning.grapple.break_stretch), (None, Some(3.0)));
    assert_eq!((tuning.game.thrust, tuning.mantle.enabled), (25.0, false));
}

#[test]
fn tuning_files_with_the_later_moves_profiles_and_clips() {
    let load = |name| TuningFile::<Jetpack>::load(sample(name)).unwrap().into_tuning();
    let parent = load("tuning-2.toml");
    assert_eq!((parent.air.model, parent.air.strafe_cap), (AirModel::Quake, 1.0));
    assert_eq!((parent.wall_run.max_climb, parent.wall_run.max_braking), (Some(3.0), None));
    assert_eq!((parent.ladder.speed, parent.swim.drag, parent.rail.jump_up), (2.0, 5.0, 8.0));
    let heavy = parent.profile("heavy").unwrap();
    assert_eq!((heavy.walk.speed, heavy.body.radius, heavy.game.thrust), (4.0, 0.5, 10.0));
    assert_eq!(parent.clips[&Name::new("dodge")].duration(), 0.5);

    let child = load("tuning-2-child.toml");
    let heavy = child.profile("heavy").unwrap();
    assert_eq!((heavy.walk.speed, heavy.body.radius), (parent.walk.speed, 0.5));
    assert!(child.profiles.keys().eq([&Name::new("heavy")]));
    assert!(child.clips.keys().eq([&Name::new("roll")]));
}

#[test]
fn a_scenario_of_version_1() {
    let scenario = Scenario::<()>::from_bytes("scenario-1.toml", SCENARIO.as_bytes()).unwrap();
    assert_eq!((scenario.steps(), scenario.input(0).yaw()), (200, -90.0));
    assert_eq!(scenario.effects(25), [Effect::knockback([0.0, 6.0, 1.0], 0.25)]);
    assert_eq!(scenario.stage().load().unwrap().parts().len(), 4);
    // It ends by walking at 4 m/s for a second from where a teleport put it.
    let end = states(&scenario).pop().unwrap();
    assert!(end.tick() == 210 && (end.position().x - 3.87).abs() < 0.05, "{:?}", end.position());
}

/// It was made by `freerun sim scenario-1.toml --record replay-1.replay`.
#[test]
fn a_replay_of_version_1() {
    let replay = Replay::<()>::from_bytes("replay-1.replay", REPLAY).unwrap();
    assert_eq!(
        (replay.ticks(), replay.players(), replay.ending()),
        (200, &[0][..], Ending::Complete)
    );
    assert_eq!(replay.cannot_rerun().is_some(), freerun::SIMULATION_REVISION != 1);
    let level = replay.load_level().unwrap();
    for mut playback in [Playback::new(&replay), Playback::from_poses(&replay)] {
        while playback.step(level.world()) {}
        assert_eq!(playback.difference(), None, "other bits need a new SIMULATION_REVISION");
        let end = playback.frame(0).unwrap();
        assert!(end.tick == 210 && (end.appearance.position.x - 3.87).abs() < 0.05, "{end:?}");
    }
}

#[test]
fn a_replay_of_version_2() {
    let made_from = include_bytes!("../samples/scenario-2.toml");
    let made_from: Scenario = Scenario::from_bytes("scenario-2.toml", made_from).unwrap();
    let bytes = include_bytes!("../samples/replay-2.replay");
    let replay: Replay = Replay::from_bytes("replay-2.replay", bytes).unwrap();
    assert_eq!((replay.ticks(), replay.ending()), (120, Ending::Complete));
    assert_eq!(replay.rules().tuning(), made_from.rules(0).tuning());
    let exported = replay.scenario(0).unwrap();
    assert!((0..120).all(|step| exported.effects(step) == made_from.effects(step)));

    let mut world = replay.load_level().unwrap().into_world();
    let (mut playback, mut names) = (Playback::from_poses(&replay), Vec::new());
    while playback.step_in(&mut world) {
        let seen = &playback.frame(0).unwrap().appearance;
        names.push(format!("{}/{}", seen.profile, seen.clip));
    }
    assert_eq!([30, 70, 100].map(|tick| &names[tick]), ["heavy/", "/", "/roll"]);
    assert!(
        playback.frame(0).unwrap().appearance.position.distance([0.0, 0.0, -12.0].into()) < 0.01
    );
    assert_eq!(world.body("door", 0).unwrap().triggers().len(), 1);
    let height =
        |tick| Some(world.body("crate", tick)?.pose(replay.rules().moment(tick)).position.y);
    assert_eq!([30, 31, 61].map(height), [Some(1.0), Some(2.0), None]);
}

/// It was made by `freerun sim scenario-3.toml --record replay-3.replay`.
#[test]
fn a_replay_with_every_later_move_and_volume() {
    let made_from: Scenario = Scenario::load(sample("scenario-3.toml")).unwrap();
    let replay: Replay = Replay::load(sample("replay-3.replay")).unwrap();
    assert_eq!((replay.ticks(), replay.ending()), (960, Ending::Complete));
    assert_eq!(replay.rules().tuning(), made_from.rules(0).tuning());
    assert_eq!(replay.level_hash(), made_from.stage().load().unwrap().hash());
    let exported = replay.scenario(0).unwrap();
    assert!((0..960).all(|step| exported.effects(step) == made_from.effects(step)));

    let mut world = replay.load_level().unwrap().into_world();
    let (mut playback, mut modes) = (Playback::from_poses(&replay), Vec::new());
    while playback.step_in(&mut world) {
        modes.push(playback.frame(0).unwrap().appearance.mode);
    }
    // Each is in the second for which the scenario put the character at its station.
    let stations = ["vault", "ladder", "ledge", "wall_climb", "swim", "zipline", "rail", "grapple"];
    for (second, mode) in modes.chunks(60).zip(stations) {
        assert!(second.contains(&mode.into()), "{mode}");
    }
}

/// A file of the folder that release 0.1.0 wrote or read. Each `sim-NAME.replay` is of `NAME.toml`,
/// and each `serve-NAME.replay` has three bots who push each other, and a change of tuning.
fn released(name: &str) -> String {
    sample(&format!("0.1.0/{name}"))
}

/// Replays, best laps and servers know a level by its hash.
#[test]
fn levels_keep_their_hashes() {
    let metres = LevelOptions::default();
    for (path, options, hash) in [
        (Level::COURSE.into(), metres, 0x5aa4_5996_cb37_afa2),
        (released("yard.obj"), metres.with_scale(0.01).with_up(UpAxis::Z), 0x18a2_b5b1_0464_bce6),
        (released("hall.gltf"), metres, 0x7ae2_fe88_6d54_33c1),
        (Level::HARBOUR.into(), metres, 0x5a70_14fe_0ad8_c642),
        (sample("level-1.map"), metres, 0xbabd_5247_251f_92af),
        (sample("level-2.gltf"), metres, 0x5baf_74fa_a3f4_a8bd),
    ] {
        assert_eq!(Level::load(&path, &options).unwrap().hash(), hash, "{path}");
    }
}

#[test]
fn a_replay_from_sim_exports_the_scenario_that_it_was_made_from() {
    for name in ["course", "yard", "hall", "gate"] {
        let replay: Replay = Replay::load(released(&format!("sim-{name}.replay"))).unwrap();
        let level = replay.load_level().unwrap();
        assert_eq!(level.hash(), replay.level_hash());
        let made_from: Scenario = Scenario::load(released(&format!("{name}.toml"))).unwrap();
        let exported = replay.scenario(0).unwrap();
        assert_eq!(exported.start(&level), made_from.start(&level), "{name}");
        assert_eq!(exported.steps(), made_from.steps());
        for step in 0..exported.steps() {
            assert_eq!(exported.input(step), made_from.input(step));
            assert_eq!(exported.effects(step), made_from.effects(step));
            assert_eq!(exported.rules(step).tuning(), made_from.rules(step).tuning());
        }
    }
}

#[test]
fn a_replay_from_serve_has_its_players_and_its_change_of_tuning() {
    for (name, ticks) in [("course", 183), ("yard", 184), ("hall", 184)] {
        let replay: Replay = Replay::load(released(&format!("serve-{name}.replay"))).unwrap();
        assert_eq!((replay.ticks(), replay.ending()), (ticks, Ending::Complete));
        let (level, mut playback) = (replay.load_level().unwrap(), Playback::new(&replay));
        let mut most = 0;
        while playback.step(level.world()) {
            most = most.max(playback.frames().count());
        }
        assert_eq!((most, playback.difference()), (3, None), "{name}");
        let speeds = [replay.rules(), playback.rules()].map(|rules| rules.tuning().walk.speed);
        assert_eq!(speeds, [7.0, 5.0]);
    }
}

#[test]
fn a_replay_of_version_1_tells_a_changed_byte_from_a_cut() {
    for name in ["sim-gate.replay", "serve-hall.replay"] {
        let bytes = std::fs::read(released(name)).unwrap();
        let ending = |bytes: &[u8]| Replay::<()>::from_bytes(name, bytes).unwrap().ending();
        for index in bytes.len() - 60..bytes.len() {
            assert_eq!(ending(&bytes[..index]), Ending::CutOff, "{name} cut to {index}");
            for flip in [0x01, 0x0c, 0x80] {
                let mut changed = bytes.clone();
                changed[index] ^= flip;
                assert_eq!(ending(&changed), Ending::Damaged, "{name}, byte {index} ^ {flip}");
            }
        }
    }
}

/// A file stores only what differs from its preset, so a preset's values are part of the format.
#[test]
fn every_preset_keeps_its_values() {
    let mut pinned = BTreeMap::<String, toml::Table>::new();
    for (name, keys) in PRESETS.iter().flat_map(|text| text.parse::<toml::Table>().unwrap()) {
        pinned.entry(name).or_default().extend(keys.as_table().unwrap().clone());
    }
    let load = |text: String| {
        TuningFile::<()>::from_bytes("presets-1.toml", text.as_bytes()).unwrap().into_tuning()
    };
    assert_eq!(pinned.len(), 9 + 3, "presets and jump styles");
    for name in pinned.keys() {
        let mut all = pinned["default"].clone();
        all.extend(pinned[name].clone());
        let expected = load(all.iter().map(|(key, value)| format!("{key} = {value}\n")).collect());
        let actual = load(format!("preset = '{name}'"));
        for key in Tuning::<()>::default().keys() {
            let is_later_move = key.name.ends_with(".enabled") && !all.contains_key(key.name);
            let expected =
                if is_later_move { Some(Value::Flag(false)) } else { expected.get(key.name) };
            assert_eq!(actual.get(key.name), expected, "{} of {name}", key.name);
        }
    }
}
