//! Bad values are refused by name before a step runs, and no accepted value breaks one.

use crate::golden::{self, Dice};
use crate::rig::*;
use freerun::tuning::{KeyKind, Value};
use freerun::*;

#[test]
fn bad_tuning_is_refused_by_its_key() {
    type Change = fn(&mut Tuning);
    let cases: [(&str, Change); 6] = [
        ("walk.speed", |tuning| tuning.walk.speed = f32::NAN),
        ("body.radius", |tuning| tuning.body.radius = -1.0),
        ("body.height", |tuning| tuning.body.radius = 1.0),
        ("gravity", |tuning| tuning.gravity.x = f32::INFINITY),
        ("jump.curve", |tuning| tuning.jump.curve = Curve::new([[0.0, 1.0]]).unwrap()),
        ("grapple.break_stretch", |tuning| tuning.grapple.break_stretch = Some(-2.0)),
    ];
    for (key, change) in cases {
        assert_eq!(Rules::new(tuned(Preset::Default, change), 60).unwrap_err().subject(), key);
    }
    assert_eq!(Rules::<()>::new(Tuning::default(), 0).unwrap_err().subject(), "tick_rate");
    assert_eq!(
        Tuning::<()>::default().set("jump.air_jumps", Value::Number(1.5)).unwrap_err().cause(),
        "must be a whole number"
    );
}

#[test]
fn bad_curves_shapes_bodies_and_effects_are_refused() {
    let cause = |keys: &[[f32; 2]]| Curve::new(keys.iter().copied()).unwrap_err().to_string();
    assert!(cause(&[]).contains("at least one key"));
    assert!(cause(&[[1.0, 0.0], [0.5, 0.0]]).contains("sorted"));
    assert!(cause(&[[0.0, f32::NAN]]).contains("finite"));
    assert!(serde_json::from_str::<Curve>(r#"{"keys":[],"interpolation":"smooth"}"#).is_err());
    assert!(
        Shape::mesh(vec![[0.0; 3]], vec![[0, 0, 4]]).unwrap_err().cause().contains("vertex 4 of 1")
    );
    assert!(Shape::sphere(-1.0).is_err() && Shape::height_field(&[0.0; 5], 2, [1.0; 2]).is_err());

    let mut run = platformer().among([floor()]);
    assert!(run.world.insert(0, floor()).unwrap_err().cause().contains("already in use"));
    assert_eq!(
        run.world
            .insert(1, floor().with_motion(Motion::oscillate(DVec3::X, 0.0)))
            .unwrap_err()
            .subject(),
        "period"
    );
    run.apply(Effect::impulse([f32::NAN, 0.0, 0.0]))
        .apply(Effect::teleport([1e300, 0.0, 0.0]))
        .ticks(1);
    assert_eq!((run.events_of_kind("refused").len(), run.now().position), (2, DVec3::ZERO));
}

#[test]
fn an_invalid_state_is_left_where_it_is() {
    let rules: Rules = Rules::new(Tuning::default(), 60).unwrap();
    let mut state = State::new([0.0; 3], &rules).with_velocity([f32::NAN, 0.0, 0.0]);
    assert_eq!(state.validate().unwrap_err().subject(), "velocity");
    let events =
        step(&mut state, &Input::default(), &[], &rules, &World::new(), &mut Scratch::default())
            .to_vec();
    assert_eq!(
        (events, state.position()),
        (vec![Event::refused("step", "invalid_state")], DVec3::ZERO)
    );
}

#[test]
fn every_key_is_described_and_reads_back() {
    for preset in Preset::ALL {
        let (source, mut copy): (Tuning, Tuning) = (preset.tuning(), Preset::Glider.tuning());
        for key in source.keys() {
            assert!(key.help().ends_with('.'), "{}", key.name);
            copy.set(key.name, source.get(key.name).unwrap()).unwrap();
        }
        assert_eq!(copy, source);
    }
}

#[test]
fn tuning_at_the_ends_of_its_ranges_keeps_the_state_finite() {
    let (mut world, mut dice) = (World::new(), Dice(11));
    golden::yard().unwrap().into_iter().for_each(|(key, body)| world.insert(key, body).unwrap());
    let mut played = 0;
    while played < 150 {
        let mut tuning = Tuning::<()>::default();
        for key in tuning.keys() {
            let end = *[key.range.start(), key.range.end()][dice.below(2) as usize];
            let value = match key.kind {
                KeyKind::Choice(names) => {
                    Value::Choice(names[dice.below(names.len() as u64) as usize].into())
                }
                _ if dice.below(5) > 0 => continue,
                KeyKind::Flag => Value::Flag(dice.below(2) == 0),
                KeyKind::Curve => {
                    Value::Curve(Curve::new([[0.0, 0.0], [1e-5, end], [0.5, 0.0]]).unwrap())
                }
                KeyKind::Vector => Value::Vector(dice.vector(end / 2.0)),
                _ => Value::Number(end),
            };
            tuning.set(key.name, value).unwrap();
        }
        let Ok(rules) = Rules::new(tuning, [10, 60, 1000][played % 3]) else { continue };
        let (mut state, mut scratch) = (State::new([0.0, 3.0, 0.0], &rules), Scratch::default());
        for _ in 0..200 {
            let input = dice.play(*state.last_input());
            step(&mut state, &input, &[], &rules, &world, &mut scratch);
            assert!(
                state.validate().is_ok() && state == state.clone(),
                "{state:?} under {:?}",
                rules.tuning()
            );
        }
        played += 1;
    }
}
