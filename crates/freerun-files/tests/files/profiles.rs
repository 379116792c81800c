//! Profiles and clips, in tuning files and scenarios.

use freerun::tuning::Value;
use freerun::{Clip, Curve, Effect, Input, Rules, State, Tuning};
use freerun_files::{Scenario, Stage, TuningFile};

use crate::own_game::{Jetpack, Tank};
use crate::scenario::{self, end_of, reloaded};
use crate::tuning::{folder, read, saved};

const CLASSES: &str = "# Classes.
game.thrust = 20

[profile.heavy] # slow
walk.speed = 4  # metres a second
body.radius = 0.5
game.thrust = 10

[profile.scout]

[clip.roll]
forward = [[0, 0], [0.5, 3]] # a guess
";

#[test]
fn a_profile_differs_only_in_what_it_names_through_any_number_of_files() {
    let folder = folder(&[
        ("classes.toml", CLASSES),
        (
            "mod.toml",
            "preset = 'classes.toml'\nprofile.heavy.body.radius = 'inherit'\nprofile.scout = 'never'
            walk.braking = 5\ngame = { thrust = 25, refill_after = 2 }",
        ),
    ]);
    let load = |name| TuningFile::<Jetpack>::load(folder.path().join(name)).unwrap().into_tuning();
    let (classes, modded) = (load("classes.toml"), load("mod.toml"));
    let heavy = classes.profile("heavy").unwrap();
    assert_eq!((heavy.walk.speed, heavy.body.radius, heavy.game.thrust), (4.0, 0.5, 10.0));
    assert_eq!(classes.profile("scout"), classes.profile(""));
    let heavy = modded.profile("heavy").unwrap();
    assert_eq!((heavy.walk.speed, heavy.walk.braking, heavy.body.radius), (4.0, 5.0, 0.35));
    assert_eq!((heavy.game.thrust, heavy.game.refill_after), (10.0, Some(2.0)));
    assert!(modded.profile("scout").is_err());
}

#[test]
fn a_bad_profile_or_clip_is_named_with_its_line() {
    for (text, cause) in [
        ("[profile.heavy]\nwalk.sped = 4", "`profile.heavy.walk.sped`; did you mean `speed`?"),
        ("[profile.heavy]\nbody.radius = -1", "profile.heavy.body.radius must be from"),
        ("[profile.heavy]\nbody.radius = 2", "profile.heavy.body.height must be at least twice"),
        ("[profile.heavy]\ngame.thrust = 0", "profile.heavy.game.thrust must be above 0"),
        ("[profile.heavy]\nprofile.light = {}", "unknown key `profile.heavy.profile`"),
        ("\n[profile.'mk.2']", "needs a name of 1 to 23 bytes, with no dot"),
        ("\nprofile = 'heavy'", "profile must be a table"),
        ("\n[clip.roll]", "clip.roll must end after time 0"),
        ("[clip.roll]\nforward = [[1, 0], [0, 1]]", "clip.roll.forward keys must be sorted"),
        ("[clip.roll]\nforwards = [[0, 0], [1, 1]]", "did you mean `forward`?"),
        ("\nclip.spin.turn = [[0, 0], [1, 5e5]]", "clip.spin must have no value larger"),
    ] {
        let error = read::<Jetpack>(text).unwrap_err().to_string();
        assert!(error.starts_with("feel.toml:2: ") && error.contains(cause), "{text}: {error}");
    }
    for (text, cause) in [
        ("start.profile = 'haevy'", "start.profile \"haevy\" is unknown: there are \"heavy\""),
        ("effect = [{ profile = 'haevy' }]", "effect.profile \"haevy\" is unknown"),
        ("effect = [{ clip = 'roll' }]", "effect.clip \"roll\" is unknown"),
        ("effect = [{ withhold = 'fly' }]", "effect.withhold \"fly\" is unknown"),
    ] {
        let error = scenario::read(&format!("duration = 1\n{text}\n[tuning.profile.heavy]"));
        let error = error.unwrap_err().to_string();
        assert!(error.starts_with("run.toml:2: ") && error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn saving_keeps_the_comments_and_the_keys_of_a_game_that_it_does_not_know() {
    assert_eq!(saved::<Jetpack>(CLASSES, |_| {}), CLASSES);
    let faster =
        |tuning: &mut Tuning| tuning.set("profile.heavy.walk.speed", Value::Number(5.0)).unwrap();
    assert_eq!(saved(CLASSES, faster), CLASSES.replace("= 4 ", "= 5 "));

    let text = saved::<()>(CLASSES, |tuning| {
        tuning.profiles.remove(&"heavy".into());
        tuning.clips.clear();
        tuning.add_profile("medic", |medic| medic.jump.air_jumps = 1).unwrap();
        tuning.add_profile("plain", |_| {}).unwrap();
    });
    for kept in
        ["# slow", "# metres a second", "# a guess", "[profile.medic.jump]", "[profile.plain]"]
    {
        assert!(text.contains(kept), "no `{kept}` in {text}");
    }
    // A profile that loses its last key is still a profile.
    for text in [
        "profile.a.walk.speed = 4",
        "profile.a.walk.speed = 4 # why",
        "profile = { a = { walk.speed = 4 } }",
    ] {
        saved::<()>(text, |tuning| tuning.add_profile("a", |_| {}).unwrap());
    }
}

#[test]
fn a_clip_is_read_from_an_animation_and_saved_as_it_was_named() {
    // The root goes 3 m along +Z, which a figure faces, in half a second.
    let figure = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{}],
        "buffers": [{ "uri": "roll.bin", "byteLength": 32 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 8 }, { "buffer": 0, "byteOffset": 8, "byteLength": 24 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3" }],
        "animations": [{ "name": "Roll", "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }] }"#;
    let text = "[clip.roll]\nfile = 'art/figure.gltf'\nanimation = 'Roll'\n";
    let unnamed = "\nclip.dodge.file = 'art/figure.gltf'";
    let folder = folder(&[("art/figure.gltf", figure), ("feel.toml", text), ("bad.toml", unnamed)]);
    let keys = [0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0].map(f32::to_le_bytes);
    std::fs::write(folder.path().join("art/roll.bin"), keys.as_flattened()).unwrap();

    let path = folder.path().join("feel.toml");
    let tuning = TuningFile::<()>::load(&path).unwrap().into_tuning();
    let clip = &tuning.clips[&"roll".into()];
    assert_eq!((clip.duration(), clip.curves()[2].value(0.5)), (0.5, 3.0));
    TuningFile::save(&path, "default", &tuning).unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
    let error = TuningFile::<()>::load(folder.path().join("bad.toml")).unwrap_err();
    assert!(error.line() == Some(2) && error.cause().contains("no animation `dodge`"), "{error}");
}

/// Tunings that differ from one another in every way that profiles and clips can.
fn tunings() -> Vec<Tuning<Jetpack>> {
    let classes = read::<Jetpack>(CLASSES).unwrap();
    let mut other = Tuning::<Jetpack>::default();
    other.game.refill_after = Some(3.0);
    other.add_profile("heavy", |heavy| heavy.game.tank = Tank::Twin { left: 1, right: 2 }).unwrap();
    other.add_profile("light one", |light| light.grapple.release_angle = Some(40.0)).unwrap();
    let curve = |end| Curve::new([[0.0, 0.0], [1.0, end]]).unwrap();
    let clip = Clip::new(curve(1.0), curve(0.1), curve(2.0)).unwrap().with_turn(curve(90.0));
    other.clips.insert("roll".into(), clip);
    vec![classes, other, Tuning::default()]
}

fn assert_same(actual: &Tuning<Jetpack>, expected: &Tuning<Jetpack>) {
    assert!(actual.profiles.keys().eq(expected.profiles.keys()));
    for name in expected.profiles.keys().map(|name| name.as_str()).chain([""]) {
        assert_eq!(actual.profile(name), expected.profile(name));
    }
}

#[test]
fn any_tuning_can_be_saved_over_or_on_top_of_any_other() {
    for (before, after) in tunings().iter().flat_map(|a| tunings().into_iter().map(move |b| (a, b)))
    {
        let folder = folder(&[]);
        let [base, top] = ["base.toml", "top.toml"].map(|name| folder.path().join(name));
        TuningFile::save(&base, "default", before).unwrap();
        TuningFile::save(&top, "base.toml", &after).unwrap();
        assert_same(TuningFile::load(&top).unwrap().tuning(), &after);
        TuningFile::save(&base, "default", &after).unwrap();
        assert_same(TuningFile::load(&base).unwrap().tuning(), &after);

        let [first, second] =
            [before, &after].map(|tuning| Rules::new(tuning.clone(), 60).unwrap());
        let mut scenario = Scenario::new(Stage::default(), &first, &State::new([0.0; 3], &first));
        scenario.push(&Input::default(), &[]);
        scenario.retune(&second);
        let (scenario, _) = reloaded(&scenario);
        assert_same(scenario.rules(0).tuning(), before);
        assert_same(scenario.rules(1).tuning(), &after);
    }
}

#[test]
fn a_scenario_picks_a_profile_withholds_a_move_and_warps_a_clip() {
    let text =
        "duration = 2\nstart.profile = 'tall'\nbox = [{ min = [-9, -1, -9], max = [9, 0, 9] }]
        tuning = { profile.tall.body.height = 2.5, clip.roll.forward = [[0, 0], [0.5, 3]] }
        effect = [{ withhold = 'jump' }, { withhold = 'slide' }, { at = 0.1, allow = 'slide' },
            { at = 0.5, clip = 'roll', target = [2, 0, -4] }, { at = 1.5, profile = '' }]";
    let (scenario, written) = reloaded(&scenario::read(text).unwrap());
    assert!(written.contains("profile = \"tall\""), "{written}");
    assert_eq!(scenario.effects(30), [Effect::clip_to("roll", [2.0, 0.0, -4.0])]);
    let states = scenario::states(&scenario);
    assert_eq!([0, 60, 120].map(|tick| states[tick].height()), [2.5, 2.5, 1.8]);
    assert!(states[60].position().distance([2.0, 0.0, -4.0].into()) < 0.01);
    assert_eq!(["jump", "slide"].map(|name| states[120].is_withheld(name)), [true, false]);
    assert_eq!(states[120], end_of(text));
}
