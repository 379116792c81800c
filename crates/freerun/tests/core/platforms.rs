//! Things that move: riding them, leaving them, and being pushed and crushed by them.

use crate::rig::*;
use freerun::*;
use std::f64::consts::PI;

/// A slab whose top is at this height.
fn slab(top: f64, motion: Motion) -> Body {
    block([-5.0, top - 0.5, -5.0], [5.0, top, 5.0]).with_motion(motion)
}

#[test]
fn a_lift_is_ridden_with_a_steady_gap() {
    for rate in RATES {
        let mut run = platformer()
            .rate(rate)
            .at([0.0, 3.0, 0.0])
            .among([slab(3.0, Motion::oscillate([0.0, 2.0, 0.0], PI))]);
        run.wait(30.0).assert_always_grounded();
        run.frames.iter().for_each(|frame| {
            assert_near(frame.position.y, 3.0 + 2.0 * (2.0 * frame.time).sin(), 1e-4)
        });
        run.frames.iter().for_each(|frame| assert_near(frame.cues.eye_height, 1.65, 1e-3));
    }
}

#[test]
fn a_diagonal_platform_is_ridden_there_and_back() {
    let path = Motion::path([(0.0, [0.0; 3]), (3.0, [0.0, -6.0, -6.0]), (6.0, [0.0; 3])]);
    let mut run = platformer().among([slab(0.0, path)]);
    run.wait(12.0).assert_always_grounded();
    for frame in &run.frames {
        let out = 6.0 - 2.0 * (frame.time % 6.0 - 3.0).abs();
        assert!(frame.position.distance(DVec3::new(0.0, -out, -out)) < 1e-4);
    }
}

#[test]
fn a_turntable_turns_the_position_and_the_look() {
    for rate in RATES {
        let mut run = platformer()
            .rate(rate)
            .at([4.0, 0.0, 0.0])
            .among([slab(0.0, Motion::spin(Vec3::Y, 45.0))]);
        assert!(run.wait(42.0).now().position.distance(DVec3::new(0.0, 0.0, -4.0)) < 1e-3);
        assert!(run.state.look(&run.input).distance(-Vec3::Z) < 2e-3);
        assert_near(run.now().velocity.length(), PI, 1e-2);
    }
}

#[test]
fn walking_is_relative_to_a_platform_and_a_jump_leaves_with_its_velocity() {
    for rate in RATES {
        let mut run = platformer().rate(rate).among([slab(0.0, Motion::linear([10.0, 0.0, 0.0]))]);
        assert_near(run.forward().wait(0.5).now().velocity.x, 16.0, 1e-3);
        let on_board = run.stick(0.0, 0.0).wait(0.5).now().position.x - 10.0;
        assert_near(run.tap(Button::Jump).wait(0.3).now().velocity.x, 10.0, 1e-3);
        let end = run.wait(1.0).now();
        assert_near(end.position.x - 10.0 * end.time, on_board, 1e-3);

        let mut run = platformer().rate(rate).among([slab(0.0, Motion::linear([0.0, 4.0, 0.0]))]);
        assert_near(
            run.wait(1.0).hold(Button::Jump).wait(0.25).now().position.y,
            4.0 * 1.25 + 1.2 * (1.0 - (0.1_f64 / 0.35).powi(2)),
            1e-3,
        );
        assert!(run.wait(1.0).now().grounded);
    }
}

#[test]
fn stepping_off_a_platform_keeps_its_velocity() {
    let mut run = platformer().among([slab(0.0, Motion::linear([0.0, 0.0, 7.0]))]);
    run.forward().until(|now| !now.grounded).stick(0.0, 0.0).wait(0.5);
    assert_near(run.now().velocity.z, 7.0, 1e-3);
    assert_near(run.now().position.z, 7.0 * run.now().time, 1e-3);
}

#[test]
fn a_fast_lift_picks_up_a_falling_character() {
    for speed in [2.0, 60.0] {
        let mut run = platformer()
            .rate(20)
            .at([0.0, 6.0, 0.0])
            .among([slab(0.0, Motion::linear([0.0, speed, 0.0]))]);
        assert_near(run.wait(2.0).now().position.y, 2.0 * speed, 1e-3);
        assert_eq!(run.events_of_kind("landed").len(), 1);
    }
}

#[test]
fn a_conveyor_carries_and_a_launch_pad_throws() {
    for rate in RATES {
        let mut run = platformer().rate(rate).among([floor().with_conveyor([0.0, 0.0, 3.0])]);
        assert_near(run.wait(2.0).now().position.z, 6.0, 1e-3);
        assert_near(run.tap(Button::Jump).wait(0.3).now().velocity.z, 3.0, 1e-4);

        let pad = profile(&[[2.0, 0.0], [4.0, 0.0]]).with_launch([0.0, 20.0, 0.0]);
        let mut run = platformer().rate(rate).among([profile(&[[-9.0, 0.0], [2.0, 0.0]]), pad]);
        assert_near(run.forward().wait(2.0).peak(), 10.0, 0.01);
        run.assert_saw(Event::take_off("launch_pad"));
    }
}

fn piston(speed: f64) -> Body {
    block([-3.0, 0.01, -5.0], [-2.0, 4.0, 5.0]).with_motion(Motion::linear([speed, 0.0, 0.0]))
}

#[test]
fn a_moving_wall_pushes_at_any_speed() {
    for (rate, speed) in [(60, 2.0), (20, 2.0), (20, 80.0), (240, 80.0)] {
        let mut run = platformer().rate(rate).among([floor(), piston(speed)]);
        run.wait(2.0).assert_always_grounded();
        assert_near(run.now().position.x, 2.0 * speed - 2.0 + RADIUS, 1e-3);
    }
}

#[test]
fn being_crushed_is_an_event_and_never_a_way_through() {
    for (rate, speed) in [(60, 1.0), (20, 30.0)] {
        let mut run = platformer().rate(rate).among([
            floor(),
            piston(speed),
            wall(&[[2.0, -99.0], [2.0, 99.0]]),
        ]);
        run.may_overlap = true;
        run.forward().wait(8.0);
        let first = run
            .frames
            .iter()
            .find(|frame| frame.events.iter().any(|event| event.kind() == "crushed"))
            .unwrap();
        assert_near(first.time, 3.3 / speed + run.dt(), 1.01 * run.dt());
        assert!(
            run.frames.iter().all(|frame| frame.position.x < 1.651 && frame.position.y > -1e-3)
        );
        assert!(run.now().events.is_empty(), "it is free once the piston has gone");
    }
    let press = block([-5.0, 3.0, -5.0], [5.0, 5.0, 5.0])
        .with_motion(Motion::oscillate([0.0, -2.9, 0.0], 4.0));
    let mut run = platformer().among([floor(), press]);
    run.may_overlap = true;
    assert!(!run.wait(2.0).events_of_kind("crushed").is_empty());
    assert!(run.frames.iter().all(|frame| frame.position.y > -1e-3));
}

#[test]
fn a_moving_wall_is_run_on_and_a_moving_ledge_is_mantled() {
    let train = block([-50.0, -20.0, 0.55], [50.0, 20.0, 3.0])
        .with_motion(Motion::linear([10.0, 1.0, 0.5]));
    let mut run = every_move().moving([19.0, 1.0, 0.5]).among([train]);
    let now = run.stick(0.5, 1.0).wait(1.0).now();
    assert!(now.mode == "wall_run");
    assert!(
        now.velocity.distance(DVec3::new(10.0 + 9.0 / 1.008_f64.powi(60), 1.0, 0.5)) < 0.01,
        "{now:?}"
    );

    let barge =
        block([0.5, -9.0, -3.0], [9.0, 1.5, 3.0]).with_motion(Motion::linear([0.0, 0.5, 20.0]));
    let mut run = every_move().moving([0.0, 0.0, 20.0]).among([barge]);
    let now = run.forward().wait(0.4).stick(0.0, 0.0).wait(1.0).now();
    assert!(now.grounded && (now.position.z - 28.0).abs() < 0.5, "{now:?}");
    assert_near(now.position.y, 2.2, 1e-3);
}

#[test]
fn a_hook_in_a_moving_body_tows() {
    for rate in RATES {
        let crane = block([-5.0, 10.9, -5.0], [5.0, 12.0, 5.0])
            .with_motion(Motion::linear([3.0, 2.0, 0.0]));
        let mut run = with_preset(Preset::Swinger)
            .rate(rate)
            .tune(|tuning| tuning.grapple.rope = tuning::RopeKind::Rigid)
            .moving([3.0, 2.0, 0.0])
            .among([crane]);
        let now = run.look(0.0, 90.0).hold(Button::Grapple).wait(5.0).now();
        assert!(now.position.distance(DVec3::new(15.0, 10.0, 0.0)) < 0.2, "{now:?}");
        assert!(now.velocity.distance(DVec3::new(3.0, 2.0, 0.0)) < 0.25, "{now:?}");
    }
}

#[test]
fn geometry_comes_and_goes_at_its_ticks_even_in_a_replay() {
    let mut run = platformer().among([floor()]);
    let start = run.state.clone();
    run.world.insert_at(30, "crate", block([-0.2, 0.0, -1.0], [1.5, 2.0, 1.0])).unwrap();
    run.world.remove_at(60, 0);
    assert_eq!(run.ticks(29).now().position.x, 0.0);
    assert_near(run.ticks(1).now().position.x, -0.55, 0.1);
    assert!(run.ticks(29).now().grounded && !run.ticks(1).now().grounded);
    let first = run.state.clone();
    run.state = start;
    assert_eq!(run.ticks(60).state, first);
    run.world.forget_before(60);
    assert_eq!(run.world.bodies(60).count(), 1);
}

#[test]
fn a_platform_that_the_game_moves_is_ridden() {
    let mut run = platformer().among([block([-2.0, -1.0, -2.0], [2.0, 0.0, 2.0])]);
    for tick in 1..=120 {
        run.world.set_pose(tick, 0, [0.05 * tick as f64, -0.5, 0.0]).unwrap();
        run.world.forget_before(tick);
        run.ticks(1);
    }
    assert!(run.now().position.distance(DVec3::new(6.0, 0.0, 0.0)) < 1e-4);
}
