//! The hook, and the rope against a pendulum.

use crate::rig::*;
use freerun::tuning::{HookKind, PullKind, RopeKind};
use freerun::*;
use std::f64::consts::TAU;

const ANCHOR: [f64; 3] = [0.0, 30.0, 0.0];

fn ceiling() -> Body {
    profile(&[[-90.0, 30.0], [90.0, 30.0]])
}

fn instant(rope: RopeKind) -> Setup {
    every_move()
        .tune(|tuning| (tuning.grapple.hook, tuning.grapple.rope) = (HookKind::Instant, rope))
}

/// At rest with the centre on a rope of this length, drawn back by an angle.
fn pendulum(setup: Setup, length: f64, degrees: f64) -> Run {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let mut run = setup.at([-length * sin, 30.0 - length * cos - 0.9, 0.0]).among([ceiling()]);
    run.look_at(ANCHOR).hold(Button::Grapple);
    run
}

fn distance(frame: &Frame) -> f64 {
    frame.cues.rope.map(|rope| rope.start.distance(rope.hook)).expect("a rope")
}

#[test]
fn a_rigid_rope_has_a_pendulums_period_and_keeps_its_height() {
    for (rate, length, degrees) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, 10.0, 10.0), (rate, 10.0, 70.0), (rate, 3.0, 60.0)])
    {
        // The exact period, by the arithmetic-geometric mean.
        let mean = (0..6)
            .fold((1.0, f64::to_radians(degrees / 2.0).cos()), |(a, b): (f64, f64), _| {
                ((a + b) / 2.0, (a * b).sqrt())
            })
            .0;
        let period = TAU * f64::sqrt(length / GRAVITY) / mean;
        let mut run = pendulum(instant(RopeKind::Rigid).rate(rate), length, degrees);
        run.wait(4.3 * period);
        let crossings = run
            .frames
            .windows(2)
            .filter(|pair| pair[0].position.x < 0.0 && pair[1].position.x >= 0.0);
        let times: Vec<_> =
            crossings.map(|pair| pair[0].time - pair[0].position.x / pair[0].velocity.x).collect();
        assert_near((times[4] - times[0]) / 4.0, period, 2e-3 * period);

        let (start, swing) =
            (run.frames[0].energy(), GRAVITY * length * (1.0 - f64::to_radians(degrees).cos()));
        let change = |frame: &Frame| (frame.energy() - start) / swing;
        assert!(
            run.frames.iter().all(|frame| change(frame) < 5e-4),
            "it gains {}",
            run.frames.iter().map(change).fold(0.0, f64::max)
        );
        assert!(change(run.now()) > -0.01, "it loses {}", change(run.now()));
        assert!(run.peak() < run.frames[0].position.y + 1e-4);
    }
}

#[test]
fn a_hanging_character_does_not_creep() {
    for (rate, rope) in
        RATES.into_iter().flat_map(|rate| [(rate, RopeKind::Rigid), (rate, RopeKind::Spring)])
    {
        for degrees in [0.0, 40.0] {
            let mut run = pendulum(instant(rope).rate(rate), 10.0, degrees);
            let settled = distance(run.wait(10.0).now());
            assert_near(distance(run.wait(30.0).now()), settled, 1e-3);
        }
    }
}

#[test]
fn a_spring_rope_gives_but_does_not_bounce() {
    for rate in RATES {
        let mut run =
            pendulum(instant(RopeKind::Spring).rate(rate).moving([0.0, -10.0, 0.0]), 10.0, 0.0);
        // It stops where the spring's work equals the speed and the fall: 20 s² = 50 + 20 s.
        assert_near(distance(run.wait(3.0).now()), 10.0 + 0.5 + 2.75_f64.sqrt(), 0.03);
        assert!(run.frames.iter().all(|frame| frame.velocity.y < 1e-3));
    }
}

#[test]
fn a_slack_rope_does_nothing() {
    let mut run = pendulum(instant(RopeKind::Rigid).moving([0.0, 10.0, 0.0]), 10.0, 0.0);
    assert_near(run.wait(0.5).now().position.y - run.frames[0].position.y, 2.5, 1e-3);
    assert_near(run.now().cues.rope.unwrap().slack, 2.5, 1e-3);
    assert_near(distance(run.wait(1.0).now()), 10.0, 1e-3);
}

#[test]
fn a_projectile_takes_its_time_and_a_miss_changes_nothing() {
    for rate in RATES {
        let mut run = every_move().rate(rate).among([floor(), wall(&[[40.0, -9.0], [40.0, 9.0]])]);
        run.hold(Button::Grapple).forward().until(|now| now.mode == "grapple");
        assert_near(run.now().time, 0.5, 1.01 * run.dt());
        assert!(
            run.now().position.x > 2.0
                && run.now().cues.rope.unwrap().hook.distance(DVec3::new(40.0, 1.65, 0.0)) < 1e-3
        );
    }
    let mut flagged = Surface::default();
    flagged.no_grapple = true;
    for (x, surface, reason) in [(50.1, Surface::default(), "miss"), (20.0, flagged, "surface")] {
        let jump = |hook| {
            let mut run =
                every_move().among([floor(), wall(&[[x, -9.0], [x, 9.0]]).with_surface(surface)]);
            run.input = run.input.with_button(Button::Grapple, hook);
            run.hold(Button::Jump).wait(1.0);
            run
        };
        jump(true).assert_saw(Event::refused("grapple", reason));
        assert!(
            jump(true)
                .frames
                .iter()
                .zip(&jump(false).frames)
                .all(|(a, b)| a.position == b.position)
        );
    }
}

#[test]
fn the_reel_shortens_either_rope_at_its_speed() {
    for (rate, rope) in
        RATES.into_iter().flat_map(|rate| [(rate, RopeKind::Rigid), (rate, RopeKind::Spring)])
    {
        let mut run = pendulum(instant(rope).rate(rate), 25.0, 0.0);
        let before = distance(run.wait(1.0).hold(Button::Reel).wait(1.0).now());
        assert_near(before - distance(run.wait(1.0).now()), 8.0, 0.05);
        assert!(run.wait(4.0).now().mode == "grapple" && distance(run.now()) < 3.0);
    }
}

#[test]
fn the_stick_pumps_a_swing() {
    let mut run = pendulum(instant(RopeKind::Rigid), 10.0, 0.0);
    run.ticks(1).look(0.0, 0.0);
    for _ in 0..600 {
        let with_the_swing = if run.now().velocity.x >= 0.0 { 1.0 } else { -1.0 };
        run.stick(0.0, with_the_swing).ticks(1);
    }
    assert!(run.peak() > run.frames[0].position.y + 4.0);
}

#[test]
fn every_way_of_letting_go_keeps_the_momentum() {
    type Case = (&'static str, fn(&mut Tuning), fn(&mut Run));
    let cases: [Case; 6] = [
        ("released", |_| {}, |run| _ = run.release(Button::Grapple)),
        (
            "released",
            |tuning| tuning.grapple.hold = false,
            |run| _ = run.release(Button::Grapple).ticks(5).hold(Button::Grapple),
        ),
        ("jump", |_| {}, |run| _ = run.hold(Button::Jump)),
        ("release_angle", |tuning| tuning.grapple.release_angle = Some(90.0), |_| {}),
        ("anchor_gone", |_| {}, |run| _ = run.world.remove_at(70, 0)),
        ("loadout", |_| {}, |run| _ = run.apply(Effect::loadout(Loadout::NONE))),
    ];
    for (reason, tune, act) in cases {
        let mut run = pendulum(instant(RopeKind::Rigid).tune(tune), 10.0, 60.0);
        act(run.wait(1.0));
        run.until(|now| now.mode == "air").assert_saw(Event::ended("grapple", reason));
        if reason == "release_angle" {
            assert_near(run.now().position.x, 5.1, 0.11);
        }
        assert_near(run.wait(0.3).now().energy(), run.frames[0].energy(), 0.2);
        assert!(run.now().cues.rope.is_none());
    }
    for (speed, breaks) in [(10.0, false), (20.0, true)] {
        let setup =
            instant(RopeKind::Spring).tune(|tuning| tuning.grapple.break_stretch = Some(3.0));
        let mut run = pendulum(setup.moving([0.0, -speed, 0.0]), 10.0, 0.0);
        assert_eq!(
            run.wait(1.0).times_of(&Event::ended("grapple", "broke")).len(),
            usize::from(breaks)
        );
    }
}

#[test]
fn it_walks_and_jumps_within_the_ropes_reach() {
    let mut run = instant(RopeKind::Rigid).among([floor(), wall(&[[10.0, -9.0], [10.0, 9.0]])]);
    run.look_at([10.0, 0.9, 0.0]).hold(Button::Grapple).forward().wait(1.0);
    assert_near(run.now().position.x, 5.7, 1e-3);
    assert_near(run.stick(0.0, 0.0).tap(Button::Jump).wait(1.0).peak(), 1.2, 1e-3);
    assert_near(run.stick(0.0, -1.0).wait(3.0).now().position.x, 0.0, 0.01);
    assert!(run.now().mode == "grapple" && run.now().grounded);
    assert_near(run.stick(0.0, 0.0).hold(Button::Reel).wait(0.5).now().position.x, 4.0, 0.05);
}

#[test]
fn the_reel_lifts_a_walker_off_the_ground() {
    let mut run = instant(RopeKind::Rigid).at([-10.0, 0.0, 0.0]).among([floor(), ceiling()]);
    run.look_at(ANCHOR).hold(Button::Grapple).hold(Button::Reel).wait(2.0);
    assert_near(distance(run.now()), 29.1_f64.hypot(10.0) - 16.0, 0.3);
    assert!(run.events_of_kind("landed").is_empty());
}

#[test]
fn a_zip_hauls_straight_to_the_anchor() {
    for rate in RATES {
        let mut run = pendulum(
            instant(RopeKind::Rigid).rate(rate).tune(|tuning| tuning.grapple.pull = PullKind::Zip),
            20.0,
            50.0,
        );
        assert_near(distance(run.wait(0.5).now()), 20.0 - 12.5, 0.01);
        assert_near(run.now().velocity.x, 25.0 * 50.0_f64.to_radians().sin(), 0.01);
        run.wait(0.5).assert_saw(Event::ended("grapple", "arrived"));
    }
}

#[test]
fn reeling_round_a_corner_never_goes_inside() {
    for rope in [RopeKind::Rigid, RopeKind::Spring] {
        let bodies = [
            floor(),
            block([10.0, 0.0, -0.2], [10.4, 5.0, 0.2]),
            block([3.0, 0.0, 1.0], [5.0, 6.0, 9.0]),
        ];
        let mut run = instant(rope)
            .tune(|tuning| tuning.grapple.reel_speed = 20.0)
            .at([-3.0, 0.0, 0.0])
            .among(bodies);
        run.hold(Button::Grapple)
            .ticks(1)
            .stick(1.0, 0.5)
            .wait(1.0)
            .stick(0.0, 0.0)
            .hold(Button::Reel)
            .wait(3.0);
        assert!(
            run.frames.iter().any(|frame| (frame.position.x - 2.65).abs() < 1e-3),
            "it met the block"
        );
        assert!(
            run.frames.windows(2).all(|pair| pair[0].position.distance(pair[1].position) < 0.7)
        );
    }
}

#[test]
fn the_rope_waits_for_a_blink() {
    let mut run = pendulum(instant(RopeKind::Rigid), 10.0, 60.0);
    run.wait(0.5).tap(Button::Blink).wait(0.2);
    assert!(run.now().mode == "grapple" && run.in_mode("blink").len() == 6);
}

#[test]
fn a_spring_rope_gives_to_a_walker_until_it_matches_the_legs() {
    for rate in RATES {
        let mut run = instant(RopeKind::Spring)
            .rate(rate)
            .among([floor(), wall(&[[10.0, -9.0], [10.0, 9.0]])]);
        let stopped = run
            .look_at([10.0, 0.9, 0.0])
            .hold(Button::Grapple)
            .stick(0.0, -1.0)
            .wait(5.0)
            .now()
            .position
            .x;
        assert!((-3.0..-60.0 / 40.0 + 0.01).contains(&stopped), "{stopped}");
        assert_near(run.wait(5.0).now().position.x, stopped, 1e-3);
    }
}

#[test]
fn standing_up_on_a_taut_rope_does_not_drag_the_feet() {
    let mut run = instant(RopeKind::Rigid).rate(240).among([floor()]);
    run.hold(Button::Crouch).wait(0.1).look_at([0.6, 0.0, 0.0]).hold(Button::Grapple).wait(0.1);
    assert!(run.release(Button::Crouch).wait(0.1).now().position.length() < 0.01);
    assert!(run.now().mode == "grapple" && run.now().height == 1.8);
}
