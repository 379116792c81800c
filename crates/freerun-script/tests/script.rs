//! Scripts, with Rust closures in place of another language. Each test has a thread, and so a script, of its own.

use freerun::*;
use freerun_script::*;

fn floor() -> World {
    let mut world = World::new();
    let slab = Body::new(Shape::cuboid([99.0, 1.0, 99.0]).unwrap()).at([0.0, -0.5, 0.0]);
    world.insert("floor", slab).unwrap();
    world
}

fn rules<G: Game>() -> Rules<G> {
    Rules::new(Tuning::default(), 60).unwrap()
}

/// Drops at 30 m/s when its button is pressed, and counts its landings.
fn pound(place: Place) -> Script {
    let run = |call: Call, character: &mut Character<'_, Scripted>| {
        if call.stage == Stage::ShouldStart {
            return character.button_pressed("pound").unwrap().then(|| "pressed".into());
        }
        character.travel_by(character.up() * (-30.0 * character.dt()), "upright").unwrap();
        character.is_grounded().then(|| {
            let Ok(Value::Number(count)) = character.game().get("pounds") else { panic!() };
            character.game().set("pounds", Value::Number(count + 1.0)).unwrap();
            character.emit("thud", 2.5).unwrap();
            "landed".into()
        })
    };
    let mut script = Script::default();
    script.add_button("pound").unwrap();
    script.add_memory("aim", Value::Vector([1.0, 2.0, 3.0]), false).unwrap();
    script.add_memory("pounds", Value::Number(10.0), true).unwrap();
    let defined = ScriptMove {
        name: "pound".into(),
        place,
        stages: vec![Stage::ShouldStart, Stage::Advance],
        follows_curves: false,
        keeps_drift: false,
        run: Box::new(move |call| acting(|character| run(call, character)).unwrap()),
    };
    script.add_move(defined).unwrap();
    script
}

#[test]
fn with_no_script_the_bytes_are_those_of_a_plain_game() {
    fn run<G: Game>() -> (u64, u64, Vec<u8>) {
        let (rules, world) = (rules::<G>(), floor());
        let (mut state, mut scratch) = (State::new([0.0; 3], &rules), Scratch::default());
        let input = Input::default().with_move(0.3, 1.0).holding(Button::Jump);
        for _ in 0..30 {
            step(&mut state, &input, &[], &rules, &world, &mut scratch);
        }
        (rules.fingerprint(), state.hash(), state.to_bytes().unwrap())
    }
    let plain = run::<()>();
    assert_eq!(run::<Scripted>(), plain);
    assert_eq!(State::<Scripted>::from_bytes(&plain.2).unwrap().hash(), plain.1);
}

#[test]
fn a_scripted_mode_moves_remembers_and_rolls_back() {
    pound(Place::Before("wingsuit".into())).install().unwrap();
    let (rules, world, mut controls) = (rules::<Scripted>(), floor(), Controls::default());
    let (mut state, mut scratch) = (State::new([0.0, 9.9, 0.0], &rules), Scratch::default());
    let start = state.to_bytes().unwrap();
    controls.set_button("pound", true).unwrap();
    controls.set_button("pound", false).unwrap();
    let inputs: Vec<_> = (0..20).map(|_| controls.take()).collect();
    let mut play = |state: &mut State<Scripted>| {
        inputs.iter().for_each(|input| _ = step(state, input, &[], &rules, &world, &mut scratch));
        scratch.events().iter().map(Report::of).find(|report| report.kind == "game")
    };

    // Half a metre a tick reaches the floor in the twentieth.
    let thud = play(&mut state).unwrap();
    assert_eq!((thud.name.as_str(), thud.value), ("thud", 2.5));
    assert_eq!(state.mode(), "walk");
    assert_eq!(state.game.get("pounds"), Ok(Value::Number(11.0)));
    assert_eq!(state.game.get("aim"), Ok(Value::Vector([1.0, 2.0, 3.0])));
    let seen = state.appearance(&rules).game;
    assert_eq!(seen.get("pounds"), Ok(Value::Number(11.0)));
    assert!(seen.get("aim").unwrap_err().cause().contains("not shown"));

    let mut again = State::from_bytes(&start).unwrap();
    play(&mut again);
    assert_eq!(again.hash(), state.hash());
    again.game.set("pounds", Value::Number(0.0)).unwrap();
    assert_ne!(again.hash(), state.hash());
}

#[test]
fn peers_with_other_memory_have_other_fingerprints() {
    let fingerprint = |first: Value| {
        let mut script = Script::default();
        script.add_memory("fuel", first, false).unwrap();
        script.install().unwrap();
        rules::<Scripted>().fingerprint()
    };
    assert_eq!(fingerprint(Value::Number(1.0)), fingerprint(Value::Number(1.0)));
    assert_ne!(fingerprint(Value::Number(1.0)), fingerprint(Value::Vector([0.0; 3])));
}

#[test]
fn a_script_that_does_not_fit_leaves_the_last_one_installed() {
    pound(Place::First).install().unwrap();
    let error = pound(Place::Before("flying".into())).install().unwrap_err();
    assert!(error.to_string().contains("\"flying\""), "{error}");
    assert!(rules::<Scripted>().move_names().contains(&"pound".into()));
}

#[test]
fn mistakes_are_errors_that_name_their_cause() {
    pound(Place::First).install().unwrap();
    let (mut memory, mut full) = (Memory::default(), Script::default());
    let overflow = (0..11).try_for_each(|index| {
        full.add_memory(&format!("v{index}"), Value::Vector([0.0; 3]), false)
    });
    for (result, cause) in [
        (overflow, "\"v10\" does not fit"),
        (acting(|_| ()), "only while its move is running"),
        (memory.set("pounds", Value::Flag(true)), "must be a number, not true or false"),
        (memory.set("pounds", Value::Number(f64::NAN)), "must be finite"),
        (memory.set("pond", Value::Number(1.0)), "there are \"aim\", \"pounds\""),
        (Controls::default().set_button("fire", true), "\"stim\", \"pound\""),
        (effect("shove", "", &[]).map(drop), "\"shove\" is unknown"),
        (effect("impulse", "", &[1.0]).map(drop), "takes 3 numbers, not 1"),
        (effect("impulse", "", &[f64::NAN; 3]).map(drop), "velocity must be finite"),
        (effect("cancel", &"x".repeat(24), &[]).map(drop), "1 to 23 bytes"),
        (effect("loadout", "blink,fly", &[]).map(drop), "ability \"fly\" is unknown"),
        (effect("layers", "", &[-1.0, 1.0]).map(drop), "not -1"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(memory, Memory::default());
}

#[test]
fn effects_take_their_numbers_in_the_order_of_their_constructors() {
    let numbers = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let vector = [1.0, 2.0, 3.0];
    for (kind, name, count, expected) in [
        ("knockback", "", 4, Effect::knockback(vector, 4.0)),
        ("force", "wind", 4, Effect::force("wind", vector, 4.0)),
        ("speed", "mud", 2, Effect::speed("mud", 1.0, 2.0)),
        ("teleport_facing", "", 6, Effect::teleport_facing([1.0, 2.0, 3.0], [4.0, 5.0, 6.0])),
        ("layers", "", 2, Effect::layers(Layers(1), Layers(2))),
        ("loadout", "blink", 0, Effect::loadout(Loadout::NONE.with(Ability::Blink))),
        ("profile", "", 0, Effect::profile("")),
    ] {
        assert_eq!(effect(kind, name, &numbers[..count]), Ok(expected));
    }
}

#[test]
fn cues_are_read_by_name() {
    let (rules, mut view) = (rules::<Scripted>(), View::default());
    let falling = State::new([0.0; 3], &rules).appearance(&rules);
    let cues = view.update(&falling, rules.tuning(), 1.0);
    assert_eq!(["airborne", "air", "walk"].map(|name| cue(cues, name)), [1.0, 1.0, 0.0]);
}
