//! The `quake` air model and preset: strafing, hopping and surfing.

use crate::rig::*;
use freerun::tuning::AirModel;
use freerun::*;

const CAP: f64 = 0.76;

fn strafer() -> Setup {
    platformer().tune(|tuning| tuning.air.model = AirModel::Quake)
}

#[test]
fn wishing_square_to_the_velocity_gains_the_same_at_every_rate() {
    for rate in RATES {
        let mut run = strafer().rate(rate).moving([8.0, 0.0, 0.0]).in_space();
        for _ in 0..rate {
            let DVec3 { x, z, .. } = run.now().velocity;
            run.look(f64::atan2(-z, x).to_degrees(), 0.0).stick(1.0, 0.0).ticks(1);
        }
        assert_near(run.now().level_speed().powi(2), 64.0 + 60.0 * CAP * CAP, 0.3);
    }
}

#[test]
fn only_the_speed_along_the_stick_is_limited() {
    for rate in RATES {
        let mut run = strafer().rate(rate).in_space();
        assert_near(run.forward().wait(0.5).now().velocity.x, CAP, 1e-4);
        let mut run = strafer().rate(rate).moving([20.0, 0.0, 0.0]).in_space();
        assert_near(run.forward().wait(0.5).now().velocity.x, 20.0, 1e-4);
        assert_near(run.stick(0.0, -1.0).wait(0.5).now().velocity.x, -CAP, 1e-4);
    }
}

#[test]
fn holding_jump_hops_with_no_loss_to_friction() {
    for rate in RATES {
        let hopper = with_preset(Preset::Quake).rate(rate).moving([20.0, 0.0, 0.0]);
        let mut run = hopper.among([floor()]);
        assert_near(run.hold(Button::Jump).wait(4.0).now().velocity.x, 20.0, 1e-3);
        assert_eq!(run.events_of_kind("take_off").len(), 6);
    }
}

#[test]
fn the_quake_presets_jump_is_ballistic() {
    let mut run = with_preset(Preset::Quake).among([block([-1.0, -1.0, -1.0], [0.01, 0.0, 1.0])]);
    run.forward().hold(Button::Jump).wait(2.0);
    let speed = f64::sqrt(2.0 * 20.32 * 1.143);
    for frame in &run.frames {
        assert_near(frame.position.y, (speed - 10.16 * frame.time) * frame.time, 2e-3);
    }
}

#[test]
fn a_crouch_in_the_air_lifts_the_feet_and_leaves_the_eyes() {
    let jump = |crouches: bool| {
        let mut run = with_preset(Preset::Quake).among([floor()]);
        run.tap(Button::Jump).wait(0.1);
        run.input = run.input.with_button(Button::Crouch, crouches);
        run.wait(0.2).now().clone()
    };
    let [standing, crouched] = [false, true].map(jump);
    assert_near(crouched.position.y - standing.position.y, 0.8, 1e-4);
    assert_near(crouched.cues.eye.position.y, standing.cues.eye.position.y, 1e-4);
}

#[test]
fn a_ramp_of_many_pieces_is_surfed_and_ridden_upward_with_no_loss() {
    for rate in RATES {
        let piece = |n: i32| {
            let ends = [n, n + 1].map(|n| 3.0 * f64::from(n));
            sheet(ends.map(|x| [[x, -20.0 * tan(55.0), -20.0], [x, 20.0 * tan(55.0), 20.0]]))
        };
        let (sin, cos) = 55.0_f64.to_radians().sin_cos();
        let surfer = strafer().rate(rate).at([0.0, RADIUS / cos - RADIUS, 0.0]);
        let mut run = surfer.moving([25.0, 10.0 * sin, 10.0 * cos]).among((-1..20).map(piece));
        assert_near(run.wait(1.5).peak() - run.frames[0].position.y, 100.0 / (2.0 * GRAVITY), 0.02);
        assert_near(run.now().velocity.x, 25.0, 1e-2);
        assert_near(run.now().energy(), run.frames[0].energy(), 0.5);
    }
}

#[test]
fn a_crease_does_not_stop_a_surfer_and_bears_one_that_has_stopped() {
    for rate in RATES {
        let groove =
            sheet([-3.0, 0.0, 3.0_f64].map(|z| [-9.0, 90.0].map(|x| [x, z.abs() * tan(60.0), z])));
        let mut run =
            strafer().rate(rate).at([0.0, 1.0, 0.2]).moving([20.0, 0.0, 0.0]).among([groove]);
        assert_near(run.wait(2.0).now().velocity.x, 20.0, 1e-2);
        assert!(run.stick(0.0, -1.0).wait(0.5).now().grounded);
    }
}
