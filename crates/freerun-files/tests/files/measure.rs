//! Measurements against arithmetic.

use freerun::tuning::Value;
use freerun::{Curve, Preset, Tuning, Vec3};
use freerun_files::{Measurements, jump_arc};

#[track_caller]
fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    assert!((measured - expected).abs() <= tolerance, "measured {measured}, expected {expected}");
}

#[test]
fn the_default_tuning_measures_as_its_numbers_imply() {
    let measured = Measurements::of(&Tuning::<()>::default()).unwrap();
    assert_near(measured.jump_height, 1.2, 0.001);
    assert_near(measured.air_time, 0.7, 0.01);
    assert_near(measured.jump_gap, 6.0 * 0.7, 0.05);
    assert_near(measured.sprint_jump_gap, 9.0 * 0.7, 0.05);
    assert_near(measured.slide_jump_gap, 9.0 * 2.0 * (6.0 + 6.857) / 20.0, 0.15);
    // Half a jump, the blink, and a fall from the top of the jump.
    assert_near(measured.blink_gap, 9.0 * 0.35 + 7.0 + 9.0 * (2.0 * 1.2 / 20.0_f32).sqrt(), 0.2);
    // Speed decays from 9 to 3 m/s, by 1.008 each sixtieth of a second.
    assert_near(measured.wall_run_length, (9.0 - 3.0) / (60.0 * 1.008_f32.ln()), 0.4);
    assert_near(measured.slide_distance, (81.0 - 4.0) / (2.0 * 0.3 * 20.0), 0.1);
    assert_near(measured.glide_ratio, 3.0, 0.3);
}

#[test]
fn the_traversal_moves_measure_as_their_numbers_imply() {
    let mut tuning = Tuning::<()>::default();
    for name in ["swim", "ladder", "ledge", "vault", "wall_climb", "zipline", "rail"] {
        tuning.set(&format!("{name}.enabled"), Value::Flag(true)).unwrap();
    }
    (tuning.zipline.friction, tuning.rail.friction) = (0.0, 0.1);
    let measured = Measurements::of(&tuning).unwrap();
    // The hands take a ledge just before the apex, where a mantle would only then have reached it.
    assert_near(measured.mantle_height, 1.2 + 2.0, 0.04);
    assert_near(measured.ledge_height, 1.2 + 2.6, 0.01);
    assert_near(measured.vault_height, 1.3, 0.01);
    assert!((2.5..=1.2 + 2.5).contains(&measured.wall_climb_height), "{measured:?}");
    assert_near(measured.ladder_speed, 3.0, 0.01);
    assert_near(measured.swim_speed, 3.5, 0.01);
    assert!((2.0..6.0).contains(&measured.dive_depth), "{measured:?}");
    // Friction takes its share of the weight, over the 40 m that the line runs level.
    assert_near(measured.zipline_speed, (2.0 * 20.0 * 10.0_f32).sqrt(), 0.1);
    assert_near(measured.rail_speed, (2.0 * 20.0 * (10.0 - 0.1 * 40.0_f32)).sqrt(), 0.1);
}

#[test]
fn a_second_of_strafing_adds_sixty_caps_squared() {
    let quake = Preset::Quake.tuning::<()>();
    let expected = (quake.walk.speed.powi(2) + 60.0 * 0.76 * 0.76).sqrt();
    assert_near(Measurements::of(&quake).unwrap().strafe_speed, expected, 0.02 * expected);
}

#[test]
fn what_is_off_is_zero_and_what_never_ends_is_infinite() {
    let plain = Measurements::of(&Preset::Platformer.tuning::<()>()).unwrap();
    let off = [
        plain.slide_jump_gap,
        plain.blink_gap,
        plain.wall_run_length,
        plain.slide_distance,
        plain.glide_ratio,
        plain.mantle_height,
        plain.ledge_height,
        plain.vault_height,
        plain.wall_climb_height,
        plain.ladder_speed,
        plain.swim_speed,
        plain.dive_depth,
        plain.zipline_speed,
        plain.rail_speed,
    ];
    assert_eq!(off, [0.0; 14]);
    assert_eq!(
        Measurements::of(&Preset::Arena.tuning::<()>()).unwrap().wall_run_length,
        f32::INFINITY
    );
}

#[test]
fn the_arc_is_the_drawn_curve_whichever_way_gravity_points() {
    let mut tuning: Tuning = Tuning::default();
    tuning.jump.curve = Curve::new([[0.0, 0.0], [0.5, 2.0], [1.0, 0.0]]).unwrap();
    tuning.gravity = Vec3::new(3.0, 9.0, 0.0);
    let arc = jump_arc(&tuning, true).unwrap();
    assert_near(arc.last().unwrap()[0], 9.0, 0.05);
    for [distance, height] in arc {
        let time = distance / 9.0;
        assert_near(height, (8.0 * time * (1.0 - time)).max(0.0), 0.005);
    }
}
