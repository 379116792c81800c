//! Files as the first release wrote them, which every later one must open with the same meaning.
//!
//! Add to `tests/samples`; never change what is there.

use freerun::tuning::Value;
use freerun::{Effect, Preset, Tuning};
use freerun_files::{Ending, JumpStyle, Playback, Replay, Scenario, TuningFile};

use crate::own_game::Jetpack;
use crate::scenario::states;

pub const TUNING: &str = include_str!("../samples/tuning-1.toml");
pub const SCENARIO: &str = include_str!("../samples/scenario-1.toml");
const REPLAY: &[u8] = include_bytes!("../samples/replay-1.replay");
const PRESETS: &str = include_str!("../samples/presets-1.toml");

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
    let level = replay.stage().load().unwrap();
    for mut playback in [Playback::new(&replay), Playback::from_poses(&replay)] {
        while playback.step(level.world()) {}
        assert_eq!(playback.difference(), None, "other bits need a new SIMULATION_REVISION");
        let end = playback.frame(0).unwrap();
        assert!(end.tick == 210 && (end.appearance.position.x - 3.87).abs() < 0.05, "{end:?}");
    }
}

/// A file stores only what differs from its preset, so a preset's values are part of the format.
#[test]
fn every_preset_keeps_its_values() {
    let pinned: toml::Table = PRESETS.parse().unwrap();
    let names = Preset::ALL
        .iter()
        .map(|preset| preset.name())
        .chain(JumpStyle::ALL.iter().map(|style| style.name()));
    let load = |text: String| {
        TuningFile::<()>::from_bytes("presets-1.toml", text.as_bytes()).unwrap().into_tuning()
    };
    for name in names {
        let keys = |name: &str| pinned[name].as_table().unwrap().clone();
        let mut all = keys("default");
        all.extend(keys(name));
        let expected = load(all.iter().map(|(key, value)| format!("{key} = {value}\n")).collect());
        let actual = load(format!("preset = '{name}'"));
        for key in Tuning::<()>::default().keys() {
            let is_new_and_off =
                key.name.ends_with(".enabled") && actual.get(key.name) == Some(Value::Flag(false));
            assert!(
                all.contains_key(key.name) || is_new_and_off,
                "add {} to presets-1.toml",
                key.name
            );
            assert_eq!(actual.get(key.name), expected.get(key.name), "{} of {name}", key.name);
        }
    }
}
