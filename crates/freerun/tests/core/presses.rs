//! Being crushed, and coming out of it.

use crate::rig::*;
use freerun::*;

fn is_crushed(frame: &Frame) -> bool {
    frame.events.iter().any(|event| event.kind() == "crushed")
}

/// A hollow mesh that comes down from 2.5 m to `lowest` in `seconds`, waits, and goes back up.
fn press(thickness: f64, lowest: f64, seconds: f64, carried: DVec3) -> Body {
    let down = [0.0, lowest - 2.5, 0.0];
    let stops =
        [(0.0, [0.0; 3]), (seconds, down), (seconds + 0.5, down), (2.0 * seconds + 0.5, [0.0; 3])];
    let path = Motion::path(stops.into_iter().chain([(99.0, [0.0; 3])]));
    block([-3.0, 2.5, -3.0], [3.0, 2.5 + thickness, 3.0])
        .with_motion(path.and(Motion::linear(carried)))
}

#[test]
fn a_press_pins_for_as_long_as_it_leaves_no_room_and_then_lets_go() {
    for rate in RATES {
        for (thickness, lowest, seconds) in
            [(3.0, 0.0, 1.0), (9.0, -2.0, 0.4), (0.8, 0.0, 2.0), (2.0, 1.2, 1.0)]
        {
            for carried in [DVec3::ZERO, DVec3::new(7.0, 2.0, 0.0)] {
                let ground = floor().with_motion(Motion::linear(carried));
                let mut run = platformer()
                    .rate(rate)
                    .among([ground, press(thickness, lowest, seconds, carried)]);
                run.may_overlap = true;
                run.wait(2.0 * seconds + 1.0);
                for frame in &run.frames {
                    let away = (frame.time - seconds - 0.25).abs() - 0.25;
                    let room = lowest + (2.5 - lowest) * (away / seconds).clamp(0.0, 1.0);
                    let case = format!("{thickness} m at {rate} Hz, with {room} m: {frame:?}");
                    assert!(
                        (room - 1.8).abs() < 0.01 || is_crushed(frame) == (room < 1.8),
                        "{case}"
                    );
                    assert!(frame.position.distance(carried * frame.time) < 1e-3, "{case}");
                }
                let start = run.now().position.z;
                assert_near(run.stick(1.0, 0.0).wait(1.0).now().position.z - start, 5.7, 1e-3);
            }
        }
    }
}

#[test]
fn crouching_makes_room_under_a_press_that_has_stopped() {
    let stops = [(0.0, [0.0; 3]), (1.0, [0.0, -1.0, 0.0]), (99.0, [0.0, -1.0, 0.0])];
    let press = block([-3.0, 2.5, -3.0], [3.0, 5.0, 3.0]).with_motion(Motion::path(stops));
    let mut run = platformer().among([floor(), press]);
    run.may_overlap = true;
    assert!(is_crushed(run.wait(1.5).now()));
    let now = run.hold(Button::Crouch).forward().wait(2.0).now();
    assert!(!is_crushed(now) && now.position.x > 5.0, "{now:?}");
}

#[test]
fn a_lift_that_runs_into_a_roof_gives_its_rider_back() {
    for rate in RATES {
        let stops = [(0.0, [0.0; 3]), (1.0, [0.0, 4.0, 0.0]), (2.0, [0.0; 3]), (99.0, [0.0; 3])];
        let lift = block([-3.0, -5.0, -3.0], [3.0, 0.0, 3.0]).with_motion(Motion::path(stops));
        let mut run = platformer().rate(rate).among([lift, profile(&[[-9.0, 3.0], [9.0, 3.0]])]);
        run.may_overlap = true;
        assert!(is_crushed(run.wait(1.0).now()));
        assert!(run.wait(2.0).now().grounded && !is_crushed(run.now()));
        assert_near(run.now().position.y, 0.0, 1e-3);
        assert!(run.peak() < 1.201);
    }
}

#[test]
fn running_on_the_wall_that_crushes_gains_no_speed() {
    let piston = block([-50.0, -50.0, 0.4], [50.0, 50.0, 30.0])
        .with_motion(Motion::linear([6.0, 0.0, -2.0]));
    let mut run = every_move()
        .moving([15.0, 0.0, -2.0])
        .among([piston, wall(&[[-50.0, -1.0], [90.0, -1.0]])]);
    run.may_overlap = true;
    assert!(is_crushed(run.stick(0.5, 1.0).wait(1.5).now()) && !run.in_mode("wall_run").is_empty());
    assert!(run.frames.iter().all(|frame| frame.level_speed() < 16.0), "{:?}", run.now());
}

#[test]
fn a_frozen_character_that_is_pushed_off_a_ledge_is_no_longer_on_the_ground() {
    let piston =
        block([-3.0, 0.1, -5.0], [-0.5, 4.0, 5.0]).with_motion(Motion::linear([3.0, 0.0, 0.0]));
    let mut run = platformer().among([block([-9.0, -9.0, -9.0], [0.5, 0.0, 9.0]), piston]);
    assert!(!run.ticks(1).apply(Effect::freeze(2.0)).wait(1.0).now().grounded);
}

#[test]
fn a_moving_body_that_appears_on_a_character_does_not_pin_it() {
    let mut run = platformer().among([floor()]);
    let cart = Body::new(Shape::cuboid([2.0, 1.0, 2.0]).unwrap()).at([0.0, 0.5, 0.0]);
    run.world.insert_at(10, "cart", cart.with_motion(Motion::linear([0.0, 0.0, 0.01]))).unwrap();
    run.may_overlap = true;
    assert!(!is_crushed(run.wait(0.5).now()));
    assert_near(run.now().position.y, 1.0, 1e-3);
}
