//! Slopes near and past the limit: nothing hangs on them, climbs them unfairly or gains speed from them.

use crate::rig::*;
use freerun::*;

fn face(degrees: f64) -> Body {
    profile(&[[-40.0, -40.0 * tan(degrees)], [40.0, 40.0 * tan(degrees)]])
}

/// How far above a slope the feet of a capsule on it are.
fn clearance(degrees: f64) -> f64 {
    RADIUS / degrees.to_radians().cos() - RADIUS
}

#[test]
fn the_stick_does_not_slow_a_slide_down_a_slope_that_is_too_steep() {
    for rate in RATES {
        for (max_slope, degrees, gravity) in
            [(45.0, 57.0, 6.0), (10.0, 20.0, 20.0), (5.0, 12.0, 9.0)]
        {
            for (yaw, acceleration) in [(0.0, 15.0), (40.0, 15.0), (20.0, 400.0)] {
                let slider = platformer().rate(rate).tune(|tuning| {
                    (tuning.body.max_slope, tuning.gravity.y) = (max_slope, -gravity as f32);
                    tuning.air.acceleration = acceleration;
                });
                let mut run = slider.at([0.0, clearance(degrees), 0.0]).among([face(degrees)]);
                let start = run.wait(0.1).now().position.y;
                let fallen = start - run.look(yaw, 0.0).forward().wait(1.5).now().position.y;
                let free = 0.5 * gravity * degrees.to_radians().sin().powi(2) * 1.5 * 1.5;
                assert!(fallen > 0.8 * free, "{fallen} of {free} m: {degrees}°, {yaw}°, {rate} Hz");
            }
        }
    }
}

#[test]
fn the_stick_does_not_hold_a_character_in_a_shallow_crease_that_is_too_steep() {
    for rate in RATES {
        for yaw in [0.0, 35.0, 80.0] {
            let row = |z: f64| [-40.0, 40.0].map(|x| [x, x * tan(7.0) + z.abs() * tan(12.0), z]);
            let slider = platformer().rate(rate).tune(|tuning| tuning.body.max_slope = 5.0);
            let mut run = slider.at([0.0, 0.02, 0.0]).among([sheet([-90.0, 0.0, 90.0].map(row))]);
            let now = run.wait(0.1).look(yaw, 0.0).forward().wait(2.0).now();
            assert!(now.position.y < -0.05, "{yaw}° at {rate} Hz: {now:?}");
        }
    }
}

#[test]
fn a_near_cliff_that_may_be_walked_on_gives_no_speed_from_nowhere() {
    for rate in RATES {
        for degrees in [70.0, 80.0, 88.0] {
            let cliff = profile(&[[-9.0, 0.0], [2.0, 0.0], [2.0 + 90.0 / tan(degrees), 90.0]]);
            let climber = every_move().rate(rate).tune(|tuning| tuning.body.max_slope = 89.0);
            let mut run = climber.among([cliff]);
            let low = run.forward().wait(1.0).now().position.y;
            let high = run.wait(1.0).now().position.y;
            assert_near((high - low) / degrees.to_radians().sin(), 12.0, 0.1);
            run.apply(Effect::set_velocity([5.0, -5.0, 0.0])).tap(Button::Jump).wait(1.0);
            let fastest =
                run.frames.iter().map(|frame| frame.velocity.length()).fold(0.0, f64::max);
            assert!(fastest < 12.1 + 6.9, "{fastest} m/s on {degrees}° at {rate} Hz");
        }
    }
}

#[test]
fn horizontal_speed_is_kept_on_slopes_of_up_to_sixty_degrees() {
    let climber = platformer().tune(|tuning| tuning.body.max_slope = 70.0);
    let mut run = climber.at([0.0, clearance(60.0), 0.0]).among([face(60.0)]);
    speeds(run.forward().wait(1.0).since(0.3)).for_each(|speed| assert_near(speed, 6.0, 1e-2));
}

#[test]
fn a_gully_between_steep_faces_is_walked_up_only_if_it_is_gentle() {
    for rate in RATES {
        for (bottom, climbs) in
            [(10.0, true), (20.0, true), (30.0, false), (42.0, false), (55.0, false)]
        {
            for (sides, yaw) in [(50.0, 0.0), (70.0, 15.0)] {
                let (along, across) = (tan(bottom), tan(sides));
                let row = |z: f64| [-40.0, 40.0].map(|x| [x, x * along + z.abs() * across, z]);
                let rest = RADIUS * ((1.0 + along * along + across * across).sqrt() - 1.0);
                let gully = sheet([-5.0, 0.0, 5.0].map(row));
                let mut run = platformer().rate(rate).at([0.0, rest + 0.01, 0.0]).among([gully]);
                let x = run.wait(0.1).look(yaw, 0.0).forward().wait(1.5).now().position.x;
                assert!(if climbs { x > 6.0 } else { x < 0.0 }, "{bottom}° at {rate} Hz: {x}");
            }
        }
    }
}
