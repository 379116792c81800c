//! Jumps and falls against their curves, and steering in the air.

use crate::rig::*;
use freerun::*;

/// The default curve is the parabola through its three keys.
fn jump_height(time: f64) -> f64 {
    1.2 * (1.0 - (time / 0.35 - 1.0).powi(2))
}

const TAKE_OFF: f64 = 2.4 / 0.35;

fn ledge() -> Body {
    profile(&[[-20.0, 0.0], [2.0, 0.0], [2.0, -400.0]])
}

#[test]
fn a_jump_follows_its_curve_at_any_tick_rate_and_any_gravity() {
    for (rate, gravity) in [(20, 20.0), (30, 3.0), (60, 20.0), (144, 60.0), (240, 20.0)] {
        let mut run =
            platformer().rate(rate).tune(|tuning| tuning.gravity.y = -gravity).among([floor()]);
        run.hold(Button::Jump).wait(1.0);
        run.frames.iter().for_each(|frame| {
            assert_near(frame.position.y, jump_height(frame.time).max(0.0), 2e-4)
        });
        assert_eq!(run.times_of(&Event::take_off("jump")), [run.dt()]);
        assert_near(run.times_of(&Event::Apex)[0], 0.35 + run.dt() / 2.0, run.dt() / 2.0 + 1e-6);
        let [Event::Landed { speed, .. }] = run.events_of_kind("landed")[..] else {
            panic!("one landing")
        };
        assert_near(*speed, TAKE_OFF, 0.1);
    }
}

#[test]
fn a_jump_hands_over_to_its_fall_with_no_change_of_speed() {
    for rate in RATES {
        let mut run = platformer().rate(rate).at([1.9, 0.0, 0.0]).among([ledge()]);
        run.forward().hold(Button::Jump).wait(6.0);
        let speed_at = |time: f64| -run.since(time)[0].velocity.y;
        assert!(
            run.since(0.05)
                .windows(2)
                .all(|pair| (pair[1].velocity.y - pair[0].velocity.y).abs() < 24.0 * run.dt())
        );
        assert_near(speed_at(1.7), TAKE_OFF + 20.0, 0.05);
        assert_near(speed_at(5.0), TAKE_OFF + 48.0, 1e-3);
    }
}

#[test]
fn walking_off_a_ledge_follows_the_ledge_curve() {
    let mut drops = Vec::new();
    for rate in RATES {
        let mut run = platformer().rate(rate).among([ledge()]);
        let left = run.forward().until(|now| !now.grounded).now().clone();
        assert!(left.position.y > -0.02, "it does not roll round the edge");
        assert_near(-run.wait(0.25).now().velocity.y, 2.0, 0.01);
        assert_near(-run.wait(0.75).now().velocity.y, 18.0, 0.01);
        drops.push(run.now().position.y - left.position.y);
        assert_near(-run.wait(4.0).now().velocity.y, 55.0, 1e-3);
    }
    drops.iter().for_each(|&drop| assert_near(drop, drops[0], 2e-3));
}

#[test]
fn a_ceiling_cuts_a_jump_short_into_the_ledge_curve() {
    let mut run = platformer().among([floor(), profile(&[[-9.0, 2.6], [9.0, 2.6]])]);
    run.hold(Button::Jump).until(|now| now.velocity.y <= 0.0);
    assert_near(run.now().position.y, 0.8, 1e-3);
    assert_near(-run.wait(0.25).now().velocity.y, 2.0, 0.01);
}

#[test]
fn a_spawn_in_the_air_is_ballistic_up_to_the_terminal_speed() {
    for rate in RATES {
        let mut run = platformer().rate(rate).moving([12.0, 10.0, 0.0]).in_space();
        let now = run.wait(2.0).now();
        assert!(now.position.distance(DVec3::new(24.0, 20.0 - 40.0, 0.0)) < 2e-3);
        assert_near(run.wait(3.0).now().velocity.y, -55.0, 0.0);
        assert_near(run.times_of(&Event::Apex)[0], 0.5, 1e-6);
    }
}

#[test]
fn a_jump_uphill_adds_the_upward_speed_and_lets_it_fade() {
    for (inherit, rate) in [(1.0, 20), (1.0, 240), (0.0, 60), (0.5, 60)] {
        let ramp = profile(&[[-9.0, 0.0], [1.0, 0.0], [6.0, 2.5], [6.0, -50.0]]);
        let mut run =
            platformer().rate(rate).tune(|tuning| tuning.jump.inherit = inherit).among([ramp]);
        let start = run.forward().until(|now| now.position.x > 4.5).now().position.y;
        let lift = 3.0 * f64::from(inherit);
        assert_near(
            run.hold(Button::Jump).wait(0.5).now().position.y - start,
            jump_height(0.5) + lift * lift / 40.0,
            1e-3,
        );
    }
}

#[test]
fn steering_never_adds_speed_beyond_walking_and_nothing_brakes() {
    let mut run = platformer().in_space();
    assert_near(run.forward().wait(0.2).now().velocity.x, 3.0, 1e-4);
    assert_near(run.wait(1.0).now().velocity.x, 6.0, 1e-4);
    assert_near(run.hold(Button::Sprint).wait(1.0).now().velocity.x, 9.0, 1e-4);
    assert_near(run.release(Button::Sprint).stick(0.0, 0.0).wait(1.0).now().velocity.x, 9.0, 1e-4);

    let mut run = platformer().moving([20.0, 0.0, 0.0]).in_space();
    run.stick(1.0, 1.0).wait(1.0);
    assert!(
        run.frames.iter().all(|frame| frame.level_speed() < 20.001) && run.now().velocity.z > 5.0
    );
}

#[test]
fn coyote_time_and_the_buffer_last_a_tenth_of_a_second() {
    for rate in RATES {
        let window = (f64::from(rate) * 0.1).round() as u32;
        for (late, jumps) in [(window, true), (window + 1, false)] {
            let mut run = platformer().rate(rate).among([ledge()]);
            run.forward().until(|now| !now.grounded).ticks(late - 1).tap(Button::Jump);
            assert_eq!(
                run.now().velocity.y > 0.0,
                jumps,
                "{late} ticks after the ledge at {rate} Hz"
            );

            let drop = || platformer().rate(rate).at([0.0, 2.0, 0.0]).among([floor()]);
            let landing = drop().until(|now| now.grounded).state.tick() as u32;
            let mut run = drop();
            run.ticks(landing - late).tap(Button::Jump).wait(0.3);
            assert_eq!(
                run.events_of_kind("take_off").len(),
                usize::from(jumps),
                "{late} ticks early at {rate} Hz"
            );
        }
    }
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    for air_jumps in 0..3 {
        let mut run =
            platformer().tune(|tuning| tuning.jump.air_jumps = air_jumps).among([floor()]);
        for _ in 0..2 {
            (0..=air_jumps + 1).for_each(|_| _ = run.tap(Button::Jump).ticks(20));
            run.wait(2.0);
        }
        assert_near(run.peak(), 1.2 * f64::from(air_jumps + 1), 1e-3);
        assert_eq!(run.times_of(&Event::take_off("air_jump")).len() as u32, 2 * air_jumps);
    }
}

#[test]
fn letting_go_ends_the_rise_only_if_the_jump_can_be_cut() {
    for (cut, peak) in [(false, 1.2), (true, jump_height(0.1))] {
        let mut run = platformer().tune(|tuning| tuning.jump.cut = cut).among([floor()]);
        assert_near(
            run.hold(Button::Jump).wait(0.1).release(Button::Jump).wait(1.0).peak(),
            peak,
            1e-3,
        );
        assert_eq!(run.times_of(&Event::Apex).len(), 1);
    }
}

#[test]
fn swapping_the_curve_in_mid_air_never_teleports() {
    for keys in [[[0.0, 0.0], [1.0, 4.0], [2.0, 0.0]], [[0.0, 0.0], [0.05, 0.1], [0.1, 0.0]]] {
        let mut run = platformer().among([floor()]);
        run.hold(Button::Jump)
            .wait(0.3)
            .retune(|tuning| tuning.jump.curve = Curve::new(keys).unwrap())
            .until(|now| now.grounded);
        assert!(
            run.frames
                .windows(2)
                .all(|pair| (pair[1].position.y - pair[0].position.y).abs() < 0.17)
        );
    }
}

#[test]
fn a_jump_along_a_wall_or_up_stairs_loses_nothing() {
    let mut run = platformer().among([floor(), wall(&[[0.36, -9.0], [0.36, 9.0]])]);
    assert_near(run.forward().hold(Button::Jump).wait(1.0).peak(), 1.2, 1e-3);

    let mut run = platformer().among([stairs(30, 0.2, 0.3)]);
    run.forward().wait(0.2);
    (0..8).for_each(|_| _ = run.tap(Button::Jump).ticks(10));
    run.since(0.2).iter().for_each(|frame| assert!(frame.level_speed() > 5.9, "{frame:?}"));
}

#[test]
fn a_ledge_just_above_the_jump_cannot_be_reached() {
    for (height, reached) in [(1.2, true), (1.35, false)] {
        let mut run = platformer().at([1.0, 0.0, 0.0]).among([stairs(1, height, 1.0)]);
        assert_eq!(run.forward().hold(Button::Jump).wait(2.0).now().position.y > 1.0, reached);
    }
}

#[test]
fn a_curve_that_starts_flat_is_followed_too() {
    let curve = Curve::new([[0.0, 0.0], [0.2, 0.0], [0.5, 1.0], [0.9, 0.0]]).unwrap();
    for (rate, preset) in
        [(20, Preset::Platformer), (240, Preset::Platformer), (60, Preset::Glider)]
    {
        let mut run = with_preset(preset)
            .rate(rate)
            .tune(|tuning| tuning.jump.curve = curve.clone())
            .among([floor()]);
        run.forward().hold(Button::Jump).wait(0.5);
        run.frames.iter().for_each(|frame| {
            assert_near(frame.position.y, curve.value(frame.time as f32).into(), 1e-3)
        });
    }
}
