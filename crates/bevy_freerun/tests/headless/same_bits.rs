//! The plugin against the scenario runner of `freerun sim`.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Button, Rules, Scratch, Tuning, step};
use freerun_files::{Level, LevelOptions, Pilot, Run, Scenario, Stage};

use crate::rig::Rig;

#[derive(Resource, Default, Deref, DerefMut)]
struct Hashes(Vec<u64>);

fn hashes_of_sim(scenario: &Scenario, level: &Level) -> Vec<u64> {
    let mut run = Run::new(scenario, level).unwrap();
    std::iter::from_fn(|| run.step(level.world()).then(|| run.state().hash())).collect()
}

fn rig_on(level: &Level, scenario: &Scenario, frame_rate: u64) -> Rig {
    let plugin = FreerunPlugin::default().with_rules(scenario.rules(0).clone());
    let mut rig = Rig::with(plugin).at_frame_rate(frame_rate);
    let note =
        |state: Single<&CharacterState>, mut hashes: ResMut<Hashes>| hashes.push(state.hash());
    rig.init_resource::<Hashes>().add_systems(FixedUpdate, note.in_set(FreerunSystems::Report));
    rig.spawn(SolidLevel(level.clone()));
    rig
}

#[track_caller]
fn assert_same(rig: &Rig, expected: &[u64], frame_rate: u64) {
    let hashes = &rig.world().resource::<Hashes>()[..expected.len()];
    let differs = hashes.iter().zip(expected).position(|(ours, theirs)| ours != theirs);
    assert_eq!(differs, None, "the first step that differs at {frame_rate} frames a second");
}

/// The course's pilot, who uses every move, written down as a scenario.
fn piloted_line(level: &Level) -> Scenario {
    let rules = Rules::new(Tuning::default(), 60).unwrap();
    let mut state = level.spawn().state(&rules);
    let stage = Stage::level(Level::COURSE, LevelOptions::default());
    let mut scenario = Scenario::new(stage, &rules, &state);
    let (mut pilot, mut scratch) = (Pilot::new(), Scratch::default());
    while !pilot.is_done() && state.tick() < 6000 {
        let input = pilot.input(&state, &rules);
        step(&mut state, &input, &[], &rules, level.world(), &mut scratch);
        scenario.push(&input, &[]);
    }
    scenario
}

#[test]
fn written_input_gives_the_bits_of_sim_over_the_whole_course() {
    let level = Level::course();
    let scenario = piloted_line(&level);
    let expected = hashes_of_sim(&scenario, &level);
    assert!(expected.len() > 1000);
    for frame_rate in [20, 60, 240] {
        let mut rig = rig_on(&level, &scenario, frame_rate);
        rig.spawn(CharacterState(scenario.start(&level).unwrap()));
        let script = scenario.clone();
        let write = move |mut input: Single<&mut CharacterInput>, clock: Res<FreerunClock>| {
            input.0 = script.input(clock.tick);
        };
        rig.add_systems(FixedUpdate, write.in_set(FreerunSystems::Input));
        rig.ticks(scenario.steps());
        assert_same(&rig, &expected, frame_rate);
        assert_eq!(rig.world().resource::<CollisionWorld>().identity(), level.hash());
    }
}

/// Every change is on a twentieth of a second, which each frame rate can hit.
const PLAYED: &str = r#"
level = "course"
duration = 5
start = { position = [0, 2, 0] }
input = [
    { at = 0.0, move = [0, 1], hold = ["sprint"] },
    { at = 0.8, yaw = -40, hold = ["sprint", "crouch"] },
    { at = 1.0, hold = ["crouch", "jump"] },
    { at = 1.5, move = [1, 1], pitch = -20, hold = ["glide"] },
    { at = 2.5, yaw = 135, hold = ["blink", "stim"] },
    { at = 3.0, move = [-1, 0], pitch = -30, hold = ["grapple"] },
    { at = 3.5, hold = ["grapple", "reel"] },
    { at = 4.0, move = [0, 0], hold = [] },
]
"#;

#[test]
fn key_presses_give_the_bits_of_sim() {
    let scenario: Scenario = Scenario::from_bytes("played.toml", PLAYED.as_bytes()).unwrap();
    let level = scenario.stage().load().unwrap();
    let expected = hashes_of_sim(&scenario, &level);
    for frame_rate in [20, 60, 240] {
        let mut rig = rig_on(&level, &scenario, frame_rate);
        let player = rig.spawn((Player, Transform::from_xyz(0.0, 2.0, 0.0)));
        while rig.tick() < scenario.steps() {
            let input = scenario.input(rig.tick());
            play(&mut rig, player, input);
            rig.update();
        }
        assert_same(&rig, &expected, frame_rate);
    }
}

fn play(rig: &mut Rig, player: Entity, input: freerun::Input) {
    let [right, forward] = input.movement();
    rig.key(KeyCode::KeyW, forward > 0.0);
    rig.key(KeyCode::KeyD, right > 0.0);
    rig.key(KeyCode::KeyA, right < 0.0);
    for &button in Button::ALL {
        let key = Bindings::default().of(button).find_map(|binding| match binding {
            Binding::Key(key) => Some(key),
            _ => None,
        });
        rig.key(key.unwrap(), input.held(button));
    }
    let mut controls = rig.edit::<Controls>(player);
    (controls.yaw, controls.pitch) = (input.yaw(), input.pitch());
}
