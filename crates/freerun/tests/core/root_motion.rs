//! Clips: root motion along curves.

use crate::rig::*;
use freerun::*;

fn line(points: &[[f32; 2]]) -> Curve {
    Curve::with_interpolation(points.iter().copied(), Interpolation::Linear).unwrap()
}

/// `roll` waits a quarter of a second and then goes 3 m. `hop` arcs to the right as it turns.
fn animated() -> Setup {
    platformer().tune(|tuning| {
        let still = || line(&[[0.0, 0.0]]);
        let roll = Clip::new(still(), still(), line(&[[0.0, 0.0], [0.25, 0.0], [1.0, 3.0]]));
        let arc = line(&[[0.0, 0.0], [0.5, 1.0], [1.0, 0.0]]);
        let hop = Clip::new(line(&[[0.0, 0.0], [1.0, 2.0]]), arc, still()).unwrap();
        let hop = hop.with_turn(line(&[[0.0, 0.0], [1.0, 90.0]]));
        tuning.clips.extend([("roll".into(), roll.unwrap()), ("hop".into(), hop)]);
    })
}

#[test]
fn a_clip_is_followed_along_the_facing_whatever_the_player_does() {
    for rate in RATES {
        let mut run = animated().rate(rate).among([floor()]);
        run.ticks(1).apply(Effect::clip("roll")).ticks(1).look(90.0, 0.0).forward();
        assert_near(run.ticks(rate / 2 - 1).now().position.x, 1.0, 1e-3);
        assert!(run.now().cues.weight("roll") == 1.0 && run.state.facing().abs() < 0.01);
        assert!(run.wait(0.5).now().position.distance(DVec3::X * 3.0) < 1e-3);
        run.assert_saw(Event::ended("roll", "finished"));
        assert_eq!(run.wait(0.5).state.facing(), 90.0);
    }
}

#[test]
fn a_clip_can_leave_the_ground_and_turn_the_body() {
    for rate in RATES {
        let mut run = animated().rate(rate).among([floor()]);
        run.ticks(1).apply(Effect::clip("hop")).wait(1.0);
        assert!(run.now().position.distance(DVec3::Z * 2.0) < 1e-3 && run.now().grounded);
        assert_near(run.peak(), 1.0, 1e-3);
        assert_near(run.state.facing(), 90.0, 0.01);
    }
}

#[test]
fn a_warped_clip_ends_at_its_target_and_does_not_slide_while_it_waits() {
    for (rate, target) in
        RATES.into_iter().zip([[5.0, 0.0, 1.0], [1.0, 0.0, -2.0], [2.0, 2.0, 0.0], [0.0; 3]])
    {
        let mut run = animated().rate(rate).among([floor()]);
        run.ticks(1).apply(Effect::clip_to("roll", target)).wait(0.25);
        assert!(run.now().position.length() < 1e-4);
        assert!(run.wait(0.75).now().position.distance(target.into()) < 1e-3, "{:?}", run.now());
    }
}

#[test]
fn a_flat_clip_is_stopped_by_walls_and_falls_off_ledges() {
    let mut run = animated().among([floor(), wall(&[[2.0, -9.0], [2.0, 9.0]])]);
    assert_near(run.apply(Effect::clip("roll")).wait(1.0).now().position.x, 2.0 - RADIUS, 1e-3);
    let mut run = animated().in_space();
    assert_near(run.apply(Effect::clip("roll")).wait(1.0).now().position.y, -0.5 * GRAVITY, 1e-2);
}

#[test]
fn a_clip_can_be_cancelled_and_a_bad_one_is_named() {
    let mut run = animated().among([floor()]);
    run.apply(Effect::clip("roll")).wait(0.1).apply(Effect::cancel("roll")).wait(1.0);
    assert_eq!(run.now().position.x, 0.0);
    assert!(
        run.rules
            .check(&Effect::clip("flip"))
            .unwrap_err()
            .to_string()
            .starts_with("clip \"flip\"")
    );
    let mut tuning = run.rules.tuning().clone();
    let endless = tuning.clips[&"roll".into()].clone().with_turn(line(&[[0.0, 0.0], [900.0, 1.0]]));
    tuning.clips.insert("spin".into(), endless);
    assert_eq!(tuning.validate().unwrap_err().subject(), "clip.spin");
}
