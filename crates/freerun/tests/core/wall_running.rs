//! Wall runs: what starts them, how they decay, and every way that they end.

use crate::rig::*;
use freerun::*;

/// A wall on the right, 0.2 m from the capsule, as far as `end`.
fn right_wall(end: f64) -> Body {
    wall(&[[-20.0, 0.55], [end, 0.55]])
}

/// In the air at 9 m/s, steering into the wall.
fn runner(setup: Setup, bodies: impl IntoIterator<Item = Body>) -> Run {
    let mut run = setup.at([0.0, 3.0, 0.0]).moving([9.0, 0.0, 0.0]).among(bodies);
    run.stick(0.5, 1.0);
    run
}

fn starts(run: &mut Run) -> bool {
    !run.wait(0.3).in_mode("wall_run").is_empty()
}

#[test]
fn speed_decays_by_the_friction_until_it_is_too_slow() {
    let decay = 60.0 * 1.008_f64.ln();
    for rate in RATES {
        let mut run = runner(every_move().rate(rate), [right_wall(90.0)]);
        let now = run.wait(1.0).now();
        assert_near(now.velocity.x, 9.0 * (-decay).exp(), 2e-3);
        assert_near(now.position.x, 9.0 * (1.0 - (-decay).exp()) / decay, 2e-3);
        assert_near(now.position.y, 3.0, 1e-4);
        let ended = run.until(|now| now.mode != "wall_run").now().time;
        assert_near(ended, 3.0_f64.ln() / decay + run.dt(), run.dt());
        run.assert_saw(Event::ended("wall_run", "too_slow"));
    }
}

#[test]
fn vertical_speed_fades_out_in_a_fifth_of_a_second() {
    for (rate, rising) in RATES.into_iter().flat_map(|rate| [(rate, 5.0), (rate, -8.0)]) {
        let mut run = every_move()
            .rate(rate)
            .at([0.0, 3.0, 0.0])
            .moving([9.0, rising, 0.0])
            .among([right_wall(90.0)]);
        assert_near(run.stick(0.5, 1.0).wait(0.2).now().velocity.y, 0.0, 1e-4);
        assert_near(run.wait(0.5).now().position.y, 3.0 + rising * 0.1, 0.01);
    }
}

#[test]
fn gravity_can_be_let_back_in_and_the_run_then_ends_on_landing() {
    for rate in RATES {
        let mut run = runner(
            every_move().rate(rate).tune(|tuning| tuning.wall_run.gravity_after = Some(0.5)),
            [right_wall(90.0), floor()],
        );
        assert_near(run.wait(0.5).now().position.y, 3.0, 1e-4);
        assert_near(run.wait(0.25).now().position.y, 3.0 - 10.0 * 0.25 * 0.25, 2e-3);
        run.wait(0.5).assert_saw(Event::ended("wall_run", "landed"));
    }
}

#[test]
fn a_run_needs_height_speed_an_approach_and_a_real_wall() {
    let air = |velocity, height| {
        every_move()
            .tune(|tuning| tuning.mantle.enabled = false)
            .at([0.0, height, 0.0])
            .moving(velocity)
    };
    assert!(starts(&mut air([9.0, 0.0, 1.7], 3.0).among([right_wall(90.0)])), "velocity 10.7° in");
    assert!(!starts(&mut air([9.0, 0.0, 1.5], 3.0).among([right_wall(90.0)])), "velocity 9.5° in");
    assert!(!starts(air([9.0, 0.0, 0.0], 3.0).among([right_wall(90.0)]).forward()), "alongside");
    assert!(!starts(air([0.0, 0.0, 9.0], 3.0).among([right_wall(90.0)]).stick(1.0, 0.0)), "square");
    assert!(!starts(&mut air([2.9, 0.0, 2.0], 3.0).among([right_wall(90.0)])), "too slow");
    assert!(
        !starts(air([9.0, 0.0, -6.0], 3.0).among([right_wall(90.0)]).stick(1.0, 0.0)),
        "moving away"
    );
    assert!(!starts(&mut air([9.0, 0.0, 2.0], 0.55).among([right_wall(90.0), floor()])), "too low");
    assert!(
        !starts(&mut air([9.0, 0.0, 2.0], 3.0).among([block([-9.0, 3.1, 0.55], [90.0, 3.5, 2.0])])),
        "a kerb"
    );

    let mut flagged = Surface::default();
    flagged.no_wall_run = true;
    assert!(
        !starts(&mut air([9.0, 0.0, 2.0], 3.0).among([right_wall(90.0).with_surface(flagged)])),
        "flagged"
    );
    let mut run = with_preset(Preset::Runner)
        .at([0.0, 3.0, 0.0])
        .moving([9.0, 0.0, 0.0])
        .among([right_wall(90.0)]);
    assert!(starts(&mut run), "the runner preset takes any wall alongside");
}

#[test]
fn leaning_walls_within_the_limits_are_run_level() {
    for (normal_up, runs) in
        [(-0.25, true), (-0.35, false), (0.4, true), (0.69, true), (0.75, false)]
    {
        let lean = normal_up / f64::sqrt(1.0 - normal_up * normal_up);
        let touching = if normal_up < 0.0 { 4.45 } else { 3.35 };
        let at = |y: f64| [-20.0, 90.0].map(|x| [x, y, 0.6 + lean * (y - touching)]);
        let mut run = runner(every_move(), [sheet([at(-20.0), at(20.0)])]);
        assert_eq!(run.wait(1.0).now().mode == "wall_run", runs, "{normal_up}");
        if runs {
            assert_near(run.now().position.y, 3.0, 0.03);
            assert_near(run.now().velocity.x, 9.0 / 1.008_f64.powi(60), 0.01);
        }
    }
}

#[test]
fn curved_walls_are_followed_inside_and_out() {
    for (rate, pieces, side) in RATES
        .into_iter()
        .flat_map(|rate| [(rate, 16, 1.0), (rate, 16, -1.0), (rate, 96, 1.0), (rate, 96, -1.0)])
    {
        let (radius, centre) = (5.0, 0.55 + 5.0 * side);
        let angles = (0..=pieces)
            .map(|piece| std::f64::consts::TAU * (f64::from(piece) + 0.5) / f64::from(pieces));
        let tower = wall(
            &angles
                .map(|angle| [radius * angle.sin(), centre - side * radius * angle.cos()])
                .collect::<Vec<_>>(),
        );
        let mut run =
            runner(every_move().rate(rate).tune(|tuning| tuning.wall_run.friction = 1.0), [tower]);
        let speed = run.until(|now| now.mode == "wall_run").ticks(1).now().level_speed();
        run.stick(0.0, 0.0).wait(4.0);
        assert!(
            run.since(0.3).iter().all(|frame| frame.mode == "wall_run"),
            "{pieces} pieces, side {side}, {rate} Hz"
        );
        assert_near(run.now().level_speed(), speed, 0.01);
        assert!(run.frames.iter().any(|frame| frame.velocity.x < -0.9 * speed), "it went round");
    }
}

#[test]
fn it_runs_straight_off_the_end_and_no_other_starts_for_a_while() {
    let mut run = runner(
        every_move(),
        [block([-9.0, -9.0, 0.55], [5.0, 20.0, 5.0]), block([6.0, -90.0, 0.55], [90.0, 20.0, 5.0])],
    );
    let left = run.until(|now| now.mode == "air").now().clone();
    run.assert_saw(Event::ended("wall_run", "wall_ended"));
    assert_near(left.position.x, 5.25, 0.15);
    assert_near(left.velocity.z, 0.0, 1e-3);
    assert_near(
        run.stick(0.0, 0.0)
            .wait(0.2)
            .stick(0.5, 1.0)
            .until(|now| now.mode == "wall_run")
            .now()
            .time
            - left.time,
        0.5,
        1e-6,
    );
}

#[test]
fn an_inside_corner_stops_the_run() {
    let mut run = runner(every_move(), [wall(&[[-9.0, 0.55], [5.0, 0.55], [5.0, -9.0]])]);
    assert_near(run.until(|now| now.mode == "air").now().position.x, 4.65, 1e-3);
}

#[test]
fn a_jump_keeps_the_speed_along_and_adds_out_and_up() {
    for rate in RATES {
        let mut run = runner(every_move().rate(rate), [right_wall(90.0)]);
        let along = run.wait(0.5).now().velocity.x;
        let after = run.stick(0.0, 0.0).tap(Button::Jump).now().velocity;
        assert!(
            after.distance(DVec3::new(along, 6.0 - GRAVITY * run.dt(), -5.0)) < 1e-3,
            "{after:?}"
        );
        assert_near(run.wait(1.0).peak(), 3.9, 0.01);
        run.assert_saw(Event::take_off("wall_jump"));
    }
}

#[test]
fn the_hold_jump_trigger_needs_both_buttons_and_jumps_off_on_release() {
    let arena = || with_preset(Preset::Arena).among([floor(), right_wall(90.0)]);
    assert!(!starts(arena().forward().wait(0.5).hold(Button::Jump)), "no sprint");
    assert!(
        !starts(arena().forward().hold(Button::Sprint).wait(0.5).tap(Button::Jump)),
        "not held"
    );
    let mut run = arena();
    run.forward().hold(Button::Sprint).wait(0.5).hold(Button::Jump).wait(3.0);
    assert!(run.now().mode == "wall_run");
    assert_near(run.now().velocity.x, 9.0, 1e-3);
    assert_near(run.stick(0.0, 0.0).release(Button::Jump).ticks(1).now().velocity.z, -5.0, 1e-3);
}

#[test]
fn the_camera_rolls_away_from_the_wall_in_a_straight_line() {
    for (side, sign) in [(Side::Right, 1.0), (Side::Left, -1.0)] {
        let mut run = runner(every_move(), [wall(&[[-20.0, 0.55 * sign], [90.0, 0.55 * sign]])]);
        run.stick(0.5 * sign, 1.0).ticks(6);
        assert_eq!(run.now().cues.wall_side, Some(side));
        assert_near(run.now().cues.roll, 10.0 * sign, 1e-3);
        assert!(
            f64::from((run.now().cues.eye.rotation * Vec3::Y).z) * sign < -0.1,
            "the head leans away"
        );
        assert_near(run.tap(Button::Jump).ticks(2).now().cues.roll, 10.0 * sign * 2.0 / 3.0, 1e-3);
        assert_near(run.ticks(7).now().cues.roll, 0.0, 0.0);
    }
}
