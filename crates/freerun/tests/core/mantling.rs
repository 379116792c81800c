//! Mantles that go wrong on the way.

use crate::rig::*;
use freerun::*;

#[test]
fn a_mantle_that_follows_a_glancing_fall_ends_on_its_ledge() {
    for rate in RATES {
        for (away, sideways) in [(3.0, 0.0), (9.0, 4.0)] {
            let ledge = block([0.36, -9.0, -30.0], [30.0, 1.2, 30.0]);
            let mut run = every_move().rate(rate).moving([-away, 0.0, sideways]).among([ledge]);
            run.forward().ticks(1).stick(0.0, 0.0).until(|now| now.mode == "walk");
            assert!(!run.in_mode("mantle").is_empty());
            assert!(run.now().velocity.x > -1e-3, "{:?}", run.now());
            assert_near(run.in_mode("mantle").last().unwrap().velocity.z, sideways, 1e-3);
            assert_near(run.wait(1.0).now().position.y, 1.2, 1e-3);
        }
    }
}

#[test]
fn a_mantle_that_a_turn_of_gravity_knocks_off_its_path_gains_no_speed() {
    for rate in [144, 240] {
        let ledge = block([0.4, -9.0, -30.0], [30.0, 1.5, 30.0]);
        let mut run = every_move().rate(rate).among([ledge]);
        assert!(run.forward().wait(0.1).now().mode == "mantle");
        let tilted = Quat::from_axis_degrees(Vec3::X, 15.0) * Vec3::new(0.0, -20.0, 0.0);
        run.apply(Effect::gravity(tilted)).wait(0.2);
        // Four times the mean speed of a climb 1.5 m up and 0.75 m on, in 0.4 s.
        let limit = 4.0 * f64::hypot(1.5, 0.75) / 0.4;
        run.frames
            .iter()
            .for_each(|frame| assert!(frame.velocity.length() < limit + 0.1, "{frame:?}"));
    }
}
