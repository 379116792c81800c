//! Volumes, lines, doors and bodies that a game moves, in scenarios and replays.

use freerun::{
    Body, DVec3, Event, Input, Line, Name, Rules, Scratch, Shape, State, Tuning, World, step,
};
use freerun_files::{Frame, Playback, Recorder, Replay, Run, Scenario, Stage};

use crate::scenario::{end_of, read, reloaded, states};

const FLOOR: &str = "[[box]]\nmin = [-50, -1, -50]\nmax = [50, 0, 50]";

fn frames(scenario: &Scenario) -> Vec<Frame> {
    let level = scenario.stage().load().unwrap();
    let (mut run, mut world) = (Run::new(scenario, &level).unwrap(), level.into_world());
    std::iter::from_fn(|| run.step_in(&mut world).then(|| run.frame().clone())).collect()
}

#[test]
fn a_volume_does_what_its_keys_say() {
    let after_a_second = |keys: &str| {
        end_of(&format!("duration = 1\n[[volume]]\nname = 'room'\nsize = [900, 900, 900]\n{keys}"))
    };
    for (keys, expected) in [
        ("gravity = [0, -4, 0]", [0.0, -4.0, 0.0]),
        ("force = [6, 0, 0]", [6.0, -20.0, 0.0]),
        ("launch = [0, 30, 0]", [0.0, 10.0, 0.0]),
        ("gravity = { toward = [400, 0.9, 0], strength = 3 }", [3.0, 0.0, 0.0]),
        ("position = [0, -300, 0]\n[volume.gravity]\nstrength = 5", [0.0, -5.0, 0.0]),
    ] {
        let velocity = after_a_second(keys).velocity();
        assert!(velocity.distance(expected.into()) < 0.4, "{keys}: {velocity:?}");
    }
    let moved = after_a_second("teleport = [2000, 0, 0]\nfacing = [1, 0, 0]");
    assert!(moved.position().x == 2000.0 && moved.look(moved.last_input()).x > 0.999);
}

#[test]
fn a_moving_volume_is_entered_and_left_by_its_name() {
    let text = format!(
        "duration = 2\n{FLOOR}\n[[volume]]\nname = 'beam'\nposition = [-5, 1, 0]\nsize = [1, 1, 1]
        velocity = [5, 0, 0]"
    );
    let mut passes = Vec::new();
    for frame in frames(&read(&text).unwrap()) {
        for event in &frame.events {
            if let Event::Entered { name, .. } | Event::Left { name, .. } = event {
                passes.push((event.kind(), *name, frame.tick));
            }
        }
    }
    // It touches while its centre is within 0.5 + 0.35 m, which is 10.2 ticks either side of a second.
    assert_eq!(passes, [("entered", Name::new("beam"), 50), ("left", Name::new("beam"), 71)]);
}

#[test]
fn ladders_water_and_lines_reach_the_world() {
    let text = "duration = 0
        box = [{ name = 'rungs', size = [1, 4, 1], ladder = true }]
        volume = [{ size = [1, 1, 1], water = true, current = [1, 0, 0], tag = 7 }]
        line = [{ kind = 'rail', points = [[1, 2, 3], [4, 2, 3], [4, 0, 9]] }]";
    let level = reloaded(&read(text).unwrap()).0.stage().load().unwrap();
    assert!(level.world().body("rungs", 0).unwrap().surface().ladder);
    let find = |name: &str| {
        level.world().volumes(0).find(|(_, body)| body.volume().unwrap().name == name).unwrap().1
    };
    let (water, rail) = (find("volume").volume().unwrap(), find("rail"));
    assert_eq!((water.water, water.current.x, water.tag), (true, 1.0, 7));
    assert_eq!(rail.volume().unwrap().line, Some(Line::Rail));
    assert_eq!(rail.shape().points().unwrap()[2], [3.0, -2.0, 6.0].into());
}

#[test]
fn a_bad_volume_line_or_change_is_named() {
    let size = "size = [1, 1, 1]";
    for (text, cause) in [
        (
            "[[volume]]\nname = 'pool'\nsize = [4, 0, 4]".into(),
            "longer than 0 and at most 100000 m (in \"pool\")",
        ),
        ("[[volume]]\nname = 'pool'".into(), "`position` and `size` (in \"pool\")"),
        (
            format!("[[volume]]\nname = 'pad'\n{size}\nlaunch = [0, 5000, 0]"),
            "volume \"pad\" has a launch",
        ),
        (format!("[[volume]]\n{size}\ncurrent = [1, 0, 0]"), "does nothing without `water`"),
        (
            format!("[[volume]]\n{size}\ntriggers = 'dor'\n[[box]]\nname = 'door'\n{size}"),
            "did you mean `door`?",
        ),
        (
            format!("[[volume]]\n{size}\ntriggers = 'door'\n[[box]]\nname = 'door'\n{size}"),
            "needs `triggered`",
        ),
        (
            format!("box = [{{ name = 'a', {size} }}, {{ name = 'a', {size} }}]"),
            "second to be named `a`",
        ),
        (format!("[[platform]]\n{size}\ntriggered = 1"), "needs a motion"),
        ("[[line]]\nkind = 'rope'\npoints = []".into(), "expected one of `zipline`, `rail`"),
        ("[[line]]\nkind = 'rail'\npoints = [[0, 0, 0]]".into(), "two or more points"),
        ("[[line]]\nkind = 'rail'\npoints = [[1, 1, 1], [1, 1, 1]]".into(), "run.toml:2: "),
        (
            "[[change]]\nbody = 'crate'\nremove = true".into(),
            "names a body `crate`, and there is none",
        ),
        ("[[change]]\nbody = 'crate'".into(), "needs one of `trigger = true`"),
    ] {
        let loaded = read(&format!("duration = 1\n{text}")).and_then(|run| run.stage().load());
        let error = loaded.unwrap_err().to_string();
        assert!(error.starts_with("run.toml") && error.contains(cause), "{text}: {error}");
    }
}

/// Walks north through a door that a mat opens, onto a lift that the game starts, and then moves
/// by hand, and at last takes away. The character changes profile and rolls on the way.
const MATCH: &str = "duration = 5\nstart = { profile = 'heavy', tick = 500 }
    box = [{ min = [-50, -1, -50], max = [50, 0, 50] }]
    platform = [
        { name = 'door', min = [-2, 0, -3.2], max = [2, 3, -3], velocity = [0, 12, 0], triggered = 0.25 },
        { name = 'lift', position = [0, 0, -7], size = [6, 0.2, 4], velocity = [0, 2, 0], triggered = 1 },
    ]
    volume = [{ name = 'mat', min = [-2, 0, -2], max = [2, 1, -1], triggers = 'door' }]
    input = [{ move = [0, 1] }, { at = 1.75, move = [0, 0] }]
    effect = [{ at = 3.2, clip = 'hop' }, { at = 3.6, profile = '' }]
    change = [
        { at = 2, body = 'lift', trigger = true },
        { at = 3.1, body = 'lift', position = [0, 2.05, -7] },
        { at = 4, body = 'lift', remove = true },
    ]
    [tuning]
    profile.heavy = { walk.speed = 4, body.radius = 0.5 }
    clip.hop.right = [[0, 0], [0.3, 0.5]]
    facing.mode = 'movement'";

fn record(scenario: &Scenario) -> Replay {
    let level = scenario.stage().load().unwrap();
    let mut recorder =
        Recorder::new(Vec::new(), scenario.stage(), level.hash(), scenario.rules(0)).unwrap();
    let (mut run, mut world) = (Run::new(scenario, &level).unwrap(), level.into_world());
    recorder.join(0, run.state());
    while run.step_in(&mut world) {
        run.record(&mut recorder, 0).unwrap();
    }
    Replay::from_bytes("match.replay", &recorder.finish().unwrap()).unwrap()
}

#[test]
fn doors_open_and_bodies_are_moved_and_removed() {
    let run = states(&read(MATCH).unwrap());
    let at = |seconds: f64| run[(seconds * 60.0) as usize].position();
    assert!(at(2.0).distance(DVec3::new(0.0, 0.1, -7.0)) < 0.1, "{:?}", at(2.0));
    for (seconds, height) in [(2.5, 1.1), (3.05, 2.1), (3.9, 2.15), (5.0, 0.0)] {
        assert!((at(seconds).y - height).abs() < 0.001, "at {seconds} s: {:?}", at(seconds));
    }
}

#[test]
fn a_replay_holds_all_of_it_and_exports_it() {
    let scenario = read(MATCH).unwrap();
    let (replay, expected) = (record(&scenario), frames(&scenario));
    for (mut playback, reruns) in
        [(Playback::new(&replay), true), (Playback::from_poses(&replay), false)]
    {
        let mut world = replay.load_level().unwrap().into_world();
        for frame in &expected {
            assert!(playback.step_in(&mut world));
            let (seen, expected) = (&playback.frame(0).unwrap().appearance, &frame.appearance);
            assert_eq!((seen.profile, seen.clip), (expected.profile, expected.clip));
            assert!(seen.facing.is_some() && (!reruns || seen == expected));
        }
        assert_eq!((playback.step_in(&mut world), playback.difference()), (false, None));
        assert_eq!(world.body("door", 0).unwrap().triggers().len(), 1);
    }
    let exported = reloaded(&replay.scenario(0).unwrap()).0;
    let hashes = |scenario| states(scenario).iter().map(State::hash).collect::<Vec<_>>();
    assert_eq!(hashes(&exported), hashes(&scenario));
}

#[test]
fn a_body_that_a_game_adds_is_recorded_and_exported() {
    let (stage, rules) = (Stage::default(), Rules::<()>::new(Tuning::default(), 60).unwrap());
    let mut recorder =
        Recorder::new(Vec::new(), &stage, stage.load().unwrap().hash(), &rules).unwrap();
    let (mut world, mut state) = (World::new(), State::new([0.0, 5.0, 0.0], &rules));
    let raft = Body::new(Shape::cuboid([4.0, 2.0, 4.0]).unwrap());
    world.insert_at(10, "raft", raft.clone()).unwrap();
    recorder.insert_at(10, "raft", &raft).unwrap();
    recorder.join(0, &state);
    for _ in 0..60 {
        step(&mut state, &Input::default(), &[], &rules, &world, &mut Scratch::default());
        recorder.step(0, &Input::default(), &[], &state);
        recorder.end_tick().unwrap();
    }
    assert!((state.position().y - 1.0).abs() < 1e-3);

    let replay: Replay = Replay::from_bytes("raft.replay", &recorder.finish().unwrap()).unwrap();
    let (mut playback, mut empty) = (Playback::new(&replay), World::new());
    while playback.step_in(&mut empty) {}
    assert_eq!(playback.difference(), None);
    assert_eq!(states(&reloaded(&replay.scenario(0).unwrap()).0).pop(), Some(state));
}
