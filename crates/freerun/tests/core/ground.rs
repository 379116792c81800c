//! Walking on the kinds of ground that controllers are known to get wrong.

use crate::rig::*;
use freerun::*;

fn walker(speed: f64) -> Setup {
    platformer().tune(|tuning| tuning.walk.speed = speed as f32)
}

/// Flat ground, then from x = 2 a slope made of `pieces` strips.
fn slope(degrees: f64, pieces: u32) -> Body {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let strips = (0..=pieces)
        .map(|piece| 30.0 * f64::from(piece) / f64::from(pieces))
        .map(|along| [2.0 + along * cos, along * sin]);
    profile(&[[-50.0, 0.0]].into_iter().chain(strips).collect::<Vec<_>>())
}

#[test]
fn speeds_are_as_tuned_and_diagonals_are_no_faster() {
    for (button, speed) in [(Button::Reel, 6.0), (Button::Sprint, 9.0), (Button::Crouch, 3.0)] {
        for (right, forward) in [(0.0, 1.0), (1.0, 1.0), (-1.0, 0.0)] {
            let mut run = platformer().among([floor()]);
            assert_near(
                run.stick(right, forward).hold(button).wait(1.0).now().level_speed(),
                speed,
                1e-4,
            );
        }
    }
}

#[test]
fn starting_and_stopping_cover_the_distances_of_constant_acceleration() {
    for rate in RATES {
        let mut run = platformer().rate(rate).among([floor()]);
        assert_near(run.forward().wait(1.0).now().position.x, 6.0 - 36.0 / 120.0, 1e-4);
        assert_near(run.stick(0.0, 0.0).wait(1.0).now().position.x, 6.0, 1e-4);
    }
}

#[test]
fn seams_between_separate_cubes_are_not_felt() {
    let cubes = || (-2..14).flat_map(|x| (-14..2).map(move |z| (f64::from(x), f64::from(z))));
    for yaw in [0.0, 45.0, 17.0] {
        let mut run =
            platformer().among(cubes().map(|(x, z)| block([x, -1.0, z], [x + 1.0, 0.0, z + 1.0])));
        run.wait(0.5).look(yaw, 0.0).forward().wait(2.0).assert_always_grounded();
        run.frames.iter().for_each(|frame| assert_near(frame.position.y, 0.0, 1e-5));
        speeds(run.since(0.7)).for_each(|speed| assert_near(speed, 6.0, 1e-3));
    }
}

#[test]
fn seams_in_a_wall_do_not_slow_a_slide_along_it() {
    let bricks = (-2..20).flat_map(|x| (0..3).map(move |y| (f64::from(x), f64::from(y))));
    let bricks = bricks.map(|(x, y)| block([x, y, 0.35], [x + 1.0, y + 1.0, 1.35]));
    let mut run = platformer().among(bricks.chain([floor()]));
    run.stick(0.5, 0.866).wait(1.0).tap(Button::Jump).wait(0.3);
    speeds(&run.since(0.5)[..30]).for_each(|speed| assert_near(speed, 5.2, 0.03));
    assert!(speeds(run.since(1.0)).all(|speed| speed > 5.15));
}

#[test]
fn the_ends_of_a_ramp_cost_no_speed() {
    for (speed, yaw) in [(1.0, 0.0), (1.0, 30.0), (6.0, 0.0), (6.0, 30.0)] {
        for rise in [2.0, -2.0] {
            let mut run = walker(speed).among([profile(&[
                [-9.0, 0.0],
                [2.0, 0.0],
                [6.0, rise],
                [40.0, rise],
            ])]);
            run.look(yaw, 0.0).forward().until(|now| now.position.x > 8.0).assert_always_grounded();
            speeds(run.since(0.2)).for_each(|actual| assert_near(actual, speed, 1e-3));
            assert_near(run.now().position.y, rise, 1e-4);
        }
    }
}

#[test]
fn corners_hold_the_character_still_and_let_it_go() {
    for rate in [60, 240] {
        for (angle, yaw) in
            [20.0, 60.0, 90.0, 135.0].into_iter().flat_map(|angle| [(angle, 0.0), (angle, 5.0)])
        {
            let (sin, cos) = (angle / 2.0_f64).to_radians().sin_cos();
            let corner =
                wall(&[[6.0 - 9.0 * cos, -9.0 * sin], [6.0, 0.0], [6.0 - 9.0 * cos, 9.0 * sin]]);
            let mut run = platformer().rate(rate).among([floor(), corner]);
            run.look(yaw, 0.0).forward().wait(4.0).assert_always_grounded();
            speeds(run.since(3.0)).for_each(|speed| {
                assert!(speed * run.dt() < 1e-5, "{angle}° at {rate} Hz: {speed}")
            });
            let stuck = run.now().position.x;
            assert_near(stuck, 6.0 - RADIUS / sin, 2e-3);
            assert_near(run.look(180.0, 0.0).wait(0.5).now().position.x, stuck - 2.7, 0.01);
        }
    }
}

#[test]
fn standing_on_a_slope_does_not_drift() {
    for degrees in [5.0, 30.0, 44.0, 45.0] {
        let mut run =
            platformer().at([6.0, 4.0 * tan(degrees) + 0.3, 0.0]).among([slope(degrees, 1)]);
        let landed = run.until(|now| now.grounded).now().position;
        assert_near(landed.x, 6.0, 1e-4);
        assert!(run.wait(10.0).now().position.distance(landed) < 1e-4);
    }
}

#[test]
fn only_slopes_within_the_limit_are_climbed() {
    for (pieces, yaw) in [(1, 0.0), (1, 45.0), (200, 0.0), (200, 45.0), (77, 80.0)] {
        let mut run = platformer().among([slope(44.0, pieces)]);
        run.look(yaw, 0.0).forward().wait(3.0).assert_always_grounded();
        assert_near(run.now().position.x, 17.7 * f64::cos(f64::to_radians(yaw)), 0.01);
        for degrees in [46.0, 60.0, 85.0] {
            let mut run = platformer().among([slope(degrees, pieces)]);
            run.look(yaw, 0.0).forward().wait(3.0).assert_always_grounded();
            assert!(run.peak() < 0.01, "{degrees}° in {pieces} pieces at {yaw}°: {}", run.peak());
        }
    }
}

#[test]
fn jumping_at_a_steep_slope_gains_nothing_that_lasts() {
    for degrees in [46.0, 60.0, 85.0] {
        let mut run = platformer().among([slope(degrees, 40)]);
        run.forward().hold(Button::Sprint);
        (0..100).for_each(|_| _ = run.tap(Button::Jump).ticks(2));
        assert!(run.peak() < 1.25, "{degrees}°: {}", run.peak());
        assert!(run.wait(1.5).now().grounded && run.now().position.y < 0.01);
    }
}

#[test]
fn crests_are_followed() {
    for (degrees, speed, rate) in [20.0, 44.0]
        .into_iter()
        .flat_map(|d| [(d, 6.0, 60), (d, 12.0, 60), (d, 12.0, 20), (d, 30.0, 240)])
    {
        let hill = profile(&[
            [-9.0, 0.0],
            [2.0, 0.0],
            [6.0, 4.0 * tan(degrees)],
            [10.0, 0.0],
            [90.0, 0.0],
        ]);
        walker(speed)
            .rate(rate)
            .among([hill])
            .forward()
            .until(|now| now.position.x > 12.0)
            .assert_always_grounded();
    }
}

fn time_to_climb(setup: Setup, right: f64) -> f64 {
    let mut run = setup.among([stairs(10, 0.2, 0.3), wall(&[[-9.0, 0.36], [90.0, 0.36]])]);
    run.stick(right, 1.0).until(|now| now.position.x > 5.5).assert_always_grounded();
    assert_near(run.now().position.y, 2.0, 1e-3);
    run.now().time
}

#[test]
fn stairs_take_as_long_as_flat_ground() {
    for (speed, rate) in
        [0.5, 6.0].into_iter().flat_map(|speed| [30, 60, 144, 240].map(|rate| (speed, rate)))
    {
        let flat = 5.5 / speed + speed / 120.0;
        assert_near(
            time_to_climb(walker(speed).rate(rate), 0.0),
            flat,
            1.01 / f64::from(rate) + 1e-3,
        );
        let pressed = flat * 1.25_f64.sqrt();
        assert_near(time_to_climb(walker(speed).rate(rate), 0.5), pressed, 0.05 * pressed);
    }
}

#[test]
fn stairs_are_the_same_far_from_the_origin() {
    for distance in [5e3, 9e6] {
        let far = Pose::new([distance, 0.0, distance], Quat::from_axis_degrees(Vec3::Y, 17.0));
        for speed in [0.5, 6.0] {
            assert_near(
                time_to_climb(walker(speed).placed(far), 0.5),
                time_to_climb(walker(speed), 0.5),
                0.02,
            );
        }
    }
}

#[test]
fn stairs_are_followed_down_and_at_any_angle() {
    for (speed, yaw) in [(0.5, 0.0), (6.0, 0.0), (12.0, 0.0), (6.0, 60.0), (6.0, 85.0)] {
        for (rise, run_length) in [(0.2, 0.3), (-0.2, 0.3), (0.4, 0.4), (-0.4, 0.45), (0.25, 0.2)] {
            let mut run = walker(speed).among([stairs(6, rise, run_length)]);
            run.look(yaw, 0.0).forward().until(|now| now.position.x > 5.2).assert_always_grounded();
            speeds(run.since(0.25)).for_each(|actual| assert_near(actual, speed, 0.01));
        }
    }
}

#[test]
fn a_step_is_climbed_up_to_the_step_height_and_no_further() {
    for (limit, height, climbs) in [
        (0.4, 0.4, true),
        (0.4, 0.41, false),
        (0.2, 0.2, true),
        (0.2, 0.22, false),
        (0.8, 0.8, true),
    ] {
        for (speed, rate) in [(0.2, 240), (6.0, 60), (20.0, 20)] {
            let mut run = walker(speed)
                .rate(rate)
                .tune(|tuning| tuning.body.step_height = limit)
                .at([1.5, 0.0, 0.0])
                .among([stairs(1, height, 1.0)]);
            run.forward().wait(3.0).assert_always_grounded();
            assert_near(run.now().position.y, if climbs { height } else { 0.0 }, 1e-3);
        }
    }
}

#[test]
fn bevelled_steps_and_thin_boards_are_climbed_but_not_narrow_ledges() {
    let bevel = profile(&[[-9.0, 0.0], [2.0, 0.0], [2.15, 0.35], [30.0, 0.35]]);
    assert_near(platformer().among([bevel]).forward().wait(1.0).now().position.y, 0.35, 1e-4);
    let board = profile(&[[2.0, 0.0], [2.0, 0.3]]);
    assert_near(
        platformer().among([floor(), board]).forward().wait(1.0).now().position.x,
        5.7,
        1e-3,
    );
    let skirting = profile(&[[-9.0, 0.0], [2.0, 0.0], [2.0, 0.3], [2.05, 0.3], [2.05, 9.0]]);
    assert!(platformer().among([skirting]).forward().wait(1.0).peak() < 1e-3);
}

#[test]
fn a_step_under_a_low_ceiling_blocks_like_a_wall() {
    let mut run =
        platformer().among([stairs(1, 0.3, 1.0), block([-5.0, 1.9, -9.0], [9.0, 2.0, 9.0])]);
    run.stick(0.3, 1.0).wait(1.5).assert_always_grounded();
    assert!(run.now().position.x < 2.0 && run.now().position.z > 1.5, "{:?}", run.now());
}

#[test]
fn nothing_is_fast_enough_to_pass_through_a_sheet() {
    for (speed, rate) in [(10.0, 60), (200.0, 60), (200.0, 20), (1000.0, 20)] {
        for direction in [[0.0, -1.0, 0.0], [1.0, -5.0, -1.0], [1.0, -1.0, 0.0], [3.0, -1.0, 3.0]] {
            let velocity = (DVec3::from(direction).normalize_or_zero() * speed).to_array();
            let fast = platformer().rate(rate).tune(|tuning| tuning.fall.terminal_speed = 1000.0);
            let mut run = fast.at([0.0, 3.0, 0.0]).moving(velocity).among([
                floor(),
                wall(&[[-9.0, -30.0], [30.0, -30.0], [30.0, 30.0], [-9.0, 30.0]]),
            ]);
            run.wait(1.0);
            assert!(run.frames.iter().all(|frame| frame.position.y > -1e-3
                && frame.position.x < 30.0
                && frame.position.z < 30.0));
            assert!(run.now().grounded);
        }
    }
}

#[test]
fn a_character_spawned_inside_comes_out_by_a_short_way_with_no_speed() {
    let thick = || block([0.0, 0.0, -5.0], [2.0, 4.0, 5.0]);
    let solid = Body::new(Shape::cuboid([6.0, 8.0, 6.0]).unwrap()).at([3.0, 4.0, 0.0]);
    for (start, obstacle, way) in [
        ([-3.0, -0.3, 0.0], thick(), 0.3),
        ([-3.0, -0.7, 0.0], thick(), 0.7),
        ([-0.15, 0.0, 0.0], thick(), 0.2),
        ([0.2, 0.0, 0.0], thick(), 0.55),
        ([0.05, 0.0, 0.0], block([0.0, 0.0, -5.0], [0.1, 4.0, 5.0]), 0.4),
        ([0.0, 0.0, 0.0], wall(&[[0.0, -5.0], [0.0, 5.0]]), 0.35),
        ([1.0, 0.0, 0.0], solid, 1.49),
    ] {
        let mut run = platformer().at(start).among([floor(), obstacle]);
        assert!(run.wait(0.5).now().position.distance(start.into()) < way + 0.01);
        assert!((-4.0..0.46).contains(&run.now().position.x), "it is not within the solid");
        assert!(run.frames.iter().all(|frame| frame.velocity.length() < 1e-3));
        run.assert_always_grounded();
    }
}

#[test]
fn under_a_low_roof_the_character_stays_crouched_and_free() {
    let mut run = platformer().among([floor(), block([2.0, 1.2, -9.0], [8.0, 2.0, 9.0])]);
    run.forward().hold(Button::Crouch).until(|now| now.position.x > 3.0);
    run.release(Button::Crouch).wait(0.1).tap(Button::Jump).wait(0.7);
    assert!(run.now().height == 1.0 && run.now().grounded);
    assert_near(run.peak(), 0.2, 1e-3);
    assert_near(run.now().level_speed(), 3.0, 1e-3);
    assert_near(run.until(|now| now.height == 1.8).now().position.x, 8.35, 0.16);
}

#[test]
fn wedged_between_steep_faces_it_is_supported_and_can_walk_and_jump() {
    for degrees in [50.0, 60.0, 80.0] {
        let groove = profile(&[[-3.0, 3.0 * tan(degrees)], [0.0, 0.0], [3.0, 3.0 * tan(degrees)]]);
        let mut run = platformer().at([0.3, 5.0, 0.0]).among([groove]);
        let rest = run.until(|now| now.grounded).wait(1.0).now().clone();
        assert_near(rest.position.y, RADIUS / degrees.to_radians().cos() - RADIUS, 1e-3);
        run.stick(1.0, 0.3).wait(1.0);
        assert!(run.since(rest.time).iter().all(|frame| frame.grounded), "{degrees}°");
        assert!(run.now().position.z > 4.5, "{:?}", run.now());
        assert_near(
            run.stick(0.0, 0.0)
                .wait(0.5)
                .tap(Button::Jump)
                .until(|now| now.velocity.y <= 0.0)
                .now()
                .position
                .y,
            rest.position.y + 1.2,
            2e-3,
        );
    }
}

#[test]
fn spheres_capsules_and_height_fields_are_walked_on() {
    let ball = Body::new(Shape::sphere(20.0).unwrap()).at([0.0, -20.0, 0.0]);
    let log = Body::new(Shape::capsule(1.0, 30.0).unwrap())
        .at(Pose::new([0.0, -1.0, 0.0], Quat::from_axis_degrees(Vec3::Z, 90.0)));
    let heights: Vec<f32> = (0..36).map(|at| (at % 6) as f32 * 0.5 - 0.52).collect();
    let field =
        Body::new(Shape::height_field(&heights, 6, [2.0, 2.0]).unwrap()).at([-2.0, 0.01, -5.0]);
    let on_ball = (20.35_f64.powi(2) - 5.7 * 5.7).sqrt() - 20.35;
    let on_field = 5.7 * 0.25 - 0.01 + RADIUS * (1.0625_f64.sqrt() - 1.0);
    for (ground, height) in [(ball, on_ball), (log, 0.0), (field, on_field)] {
        let mut run = platformer().among([ground]);
        run.forward().wait(1.0).assert_always_grounded();
        assert_near(run.now().position.y, height, 1e-3);
    }
}

#[test]
fn hundreds_of_small_triangles_neither_let_it_through_nor_stop_it() {
    let mut dice = crate::golden::Dice(7);
    let mut vertices = Vec::new();
    for _ in 0..6000 {
        let centre =
            Vec3::new(dice.between(1.0, 7.0), dice.between(0.0, 0.06), dice.between(-1.0, 1.0));
        vertices.extend([(); 3].map(|()| (centre + dice.vector(0.04)).to_array()));
    }
    let triangles = (0..6000)
        .map(|at| [3 * at, 3 * at + 1, 3 * at + if at % 10 == 0 { 1 } else { 2 }])
        .collect();
    let mut run =
        platformer().among([floor(), Body::new(Shape::mesh(vertices, triangles).unwrap())]);
    run.forward().wait(1.5).assert_always_grounded();
    assert_near(run.now().position.x, 8.7, 0.2);
}

#[test]
fn the_eyes_glide_over_stairs_and_down_into_a_crouch() {
    let mut run = walker(1.0).among([stairs(3, 0.4, 1.5)]);
    run.forward().wait(7.0).hold(Button::Crouch).wait(1.0);
    let largest = |height: fn(&Frame) -> f64| {
        run.frames[..420]
            .windows(2)
            .map(|pair| (height(&pair[1]) - height(&pair[0])).abs())
            .fold(0.0, f64::max)
    };
    assert!(largest(|frame| frame.cues.eye.position.y) < 0.3 * largest(|frame| frame.position.y));
    assert_near(run.frames[420].cues.eye_height, 1.65, 0.01);
    assert!(run.frames[421].cues.eye_height > 1.4);
    assert_near(run.now().cues.eye_height, 0.85, 0.01);
}
