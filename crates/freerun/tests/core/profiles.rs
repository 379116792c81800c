//! Profiles, and moves that are withheld from one character.

use crate::rig::*;
use freerun::tuning::Value;
use freerun::*;

fn classes() -> Setup {
    every_move().tune(|tuning| {
        let heavy = |heavy: &mut Tuning| {
            (heavy.walk.speed, heavy.blink.enabled) = (4.0, false);
            (heavy.body.radius, heavy.body.height, heavy.body.crouch_height) = (0.7, 2.6, 1.6);
        };
        tuning.add_profile("heavy", heavy).unwrap();
        tuning.set("profile.imp.body.radius", Value::Number(0.15)).unwrap();
        tuning.set("profile.imp.body.height", Value::Number(0.9)).unwrap();
    })
}

fn radius(run: &Run) -> f32 {
    let radius = run.state.capsule(&run.rules).radius;
    assert_eq!(run.state.appearance(&run.rules).capsule(&run.rules).radius, radius);
    radius
}

#[test]
fn a_profile_changes_its_own_keys_and_follows_the_tuning_in_the_rest() {
    let mut run = classes().among([floor()]);
    run.apply(Effect::profile("heavy")).forward().wait(1.0).tap(Button::Blink);
    assert_near(run.now().level_speed(), 4.0, 1e-4);
    assert_eq!((radius(&run), run.now().height), (0.7, 2.6));
    run.retune(|tuning| tuning.walk.sprint_speed = 11.0).hold(Button::Sprint).wait(1.0);
    assert_near(run.now().level_speed(), 11.0, 1e-4);
    run.release(Button::Sprint).apply(Effect::profile("")).wait(1.0);
    assert_near(run.now().level_speed(), 6.0, 1e-4);
    assert_eq!((radius(&run), run.now().height), (0.35, 1.8));
}

#[test]
fn a_wider_capsule_waits_until_it_has_left_a_narrow_passage() {
    for rate in RATES {
        let sides = [-0.45, 0.45].map(|z| wall(&[[-5.0, z], [5.0, z]]));
        let mut run = classes().rate(rate).among([floor()].into_iter().chain(sides));
        run.ticks(1).apply(Effect::profile("heavy")).forward().wait(1.0);
        assert_eq!(radius(&run), 0.35);
        assert_near(run.now().level_speed(), 4.0, 1e-4);
        let saved = State::from_bytes(&run.state.to_bytes().unwrap()).unwrap();
        assert_eq!(saved, run.state);
        assert_eq!(
            serde_json::from_str::<State>(&serde_json::to_string(&saved).unwrap()).unwrap(),
            saved
        );
        run.until(|now| now.position.x > 5.7);
        assert_eq!(radius(&run), 0.7);
        run.assert_always_grounded();
    }
}

#[test]
fn a_capsule_grows_away_from_a_wall_and_shrinks_onto_a_slope() {
    let slope = profile(&[[-50.0, -50.0 * tan(30.0)], [50.0, 50.0 * tan(30.0)]]);
    let mut run = classes().at([0.0, 0.1, 0.0]).among([slope, wall(&[[-9.0, 0.35], [9.0, 0.35]])]);
    for (name, radius) in [("heavy", 0.7), ("imp", 0.15)] {
        let now = run.wait(0.5).apply(Effect::profile(name)).ticks(1).now();
        let rest = now.position.x * tan(30.0) + radius * (1.0 / 30_f64.to_radians().cos() - 1.0);
        assert!(now.grounded && now.position.z < 0.351 - radius, "{now:?}");
        assert_near(now.position.y, rest, 1e-3);
    }
}

#[test]
fn a_low_roof_keeps_a_larger_capsule_waiting() {
    let mut run = classes().among([floor(), block([-3.0, 1.1, -9.0], [3.0, 1.2, 9.0])]);
    run.hold(Button::Crouch)
        .ticks(2)
        .apply(Effect::profile("heavy"))
        .release(Button::Crouch)
        .wait(1.0);
    assert_eq!((radius(&run), run.now().height), (0.35, 1.0));
    run.forward().until(|now| now.position.x > 4.0);
    assert_eq!((radius(&run), run.now().height), (0.7, 2.6));
}

#[test]
fn unknown_and_invalid_profiles_are_named() {
    let mut run = classes().among([floor()]);
    let error = run.rules.check(&Effect::profile("scout")).unwrap_err().to_string();
    assert_eq!(error, r#"profile "scout" is unknown: there are "heavy", "imp""#);
    assert!(run.state.clone().with_profile("scout", &run.rules).is_err());
    assert_eq!(run.state.clone().with_profile("imp", &run.rules).unwrap().height(), 0.9);
    run.apply(Effect::profile("scout"))
        .ticks(1)
        .assert_saw(Event::refused("scout", "unknown_profile"));

    let mut tuning = run.rules.tuning().clone();
    tuning.set("profile.imp.body.radius", Value::Number(0.5)).unwrap();
    assert_eq!(tuning.validate().unwrap_err().subject(), "profile.imp.body.height");
}

#[test]
fn any_move_can_be_withheld_and_given_back() {
    let mut run = every_move().among([floor()]);
    run.apply(Effect::withhold("jump")).tap(Button::Jump).wait(0.3).assert_always_grounded();
    run.forward()
        .hold(Button::Sprint)
        .wait(0.5)
        .hold(Button::Crouch)
        .until(|now| now.mode == "slide");
    run.apply(Effect::withhold("slide")).ticks(1).assert_saw(Event::ended("slide", "withheld"));
    run.apply(Effect::withhold("stim"))
        .tap(Button::Stim)
        .assert_saw(Event::refused("stim", "withheld"));
    assert!(run.now().mode == "walk" && run.state.is_withheld("slide"));
    run.wait(0.5).apply(Effect::allow("jump")).tap(Button::Jump).wait(1.0);
    assert_near(run.peak(), 1.2, 1e-3);
    assert!(run.rules.check(&Effect::withhold("fly")).unwrap_err().cause().contains("\"fly\""));
}

/// A game in which gliding uses up stamina, counted in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tiring;

struct Stamina;

impl Move<Tiring> for Stamina {
    fn name(&self) -> &'static str {
        "stamina"
    }

    fn prepare(&self, character: &mut Character<'_, Tiring>) {
        *character.game() += u32::from(character.state().mode() == "wingsuit");
    }
}

impl Game for Tiring {
    type State = u32;
    type Input = ();
    type Tuning = ();
    type Event = ();
    type Visible = ();

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Stamina);
    }

    fn allows(state: &State<Self>, name: Name) -> bool {
        name != "wingsuit" || state.game < 30
    }
}

#[test]
fn a_move_can_be_gated_on_the_games_own_state() {
    let mut run = setup(Tuning::<Tiring>::default()).in_space();
    run.hold(Button::Glide).wait(2.0).assert_saw(Event::ended("wingsuit", "withheld"));
    assert_eq!(run.in_mode("wingsuit").len(), 30);
}
