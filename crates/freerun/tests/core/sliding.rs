//! Slides against a block on a slope, and the jump out of them.

use crate::rig::*;
use freerun::*;

/// Sprinting on the flat, and crouching from the next tick on.
fn sprinter(setup: Setup, ground: Body) -> Run {
    let mut run = setup.among([ground]);
    run.forward().hold(Button::Sprint).wait(0.5).stick(0.0, 0.0).hold(Button::Crouch);
    run
}

fn downhill(degrees: f64) -> Body {
    profile(&[[-9.0, 9.0 * tan(degrees)], [900.0, -900.0 * tan(degrees)]])
}

/// Already on a slope at 8 m/s along it.
fn on_slope(rate: u32, degrees: f64) -> Run {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let mut run = every_move()
        .rate(rate)
        .at([0.0, RADIUS / cos - RADIUS, 0.0])
        .moving([8.0 * cos, -8.0 * sin, 0.0])
        .among([downhill(degrees)]);
    run.hold(Button::Crouch);
    run
}

#[test]
fn a_sprint_slides_as_far_as_friction_allows() {
    for rate in RATES {
        let mut run = sprinter(every_move().rate(rate), floor());
        let start = run.now().position.x;
        assert_eq!((run.ticks(1).now().mode, run.now().height), ("slide".into(), 1.0));
        let slid = run.until(|now| now.mode != "slide").now().position.x - start;
        assert_near(slid, (81.0 - 4.0) / (2.0 * 0.3 * GRAVITY) + run.dt(), 1.1 * run.dt());
        run.assert_saw(Event::ended("slide", "too_slow"));
    }
}

#[test]
fn on_a_slope_it_accelerates_as_a_block_does_up_to_the_limit() {
    for (rate, degrees) in
        RATES.into_iter().flat_map(|rate| [10.0, 16.7, 18.0, 35.0].map(|degrees| (rate, degrees)))
    {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let mut run = on_slope(rate, degrees);
        assert_near(
            run.wait(1.5).now().velocity.length(),
            8.0 + 1.5 * GRAVITY * (sin - 0.3 * cos),
            0.01,
        );
    }
    assert_near(on_slope(60, 35.0).wait(6.0).now().velocity.length(), 25.0, 1e-3);
}

#[test]
fn walking_speed_only_crouches_and_letting_go_ends_a_slide() {
    assert!(
        every_move()
            .among([floor()])
            .forward()
            .wait(0.5)
            .hold(Button::Crouch)
            .wait(0.5)
            .in_mode("slide")
            .is_empty()
    );
    let mut run = sprinter(every_move(), floor());
    run.wait(0.2).release(Button::Crouch).ticks(1).assert_saw(Event::ended("slide", "released"));
    assert_eq!(run.now().height, 1.8);
}

#[test]
fn landing_crouched_slides_with_the_speed_along_the_floor() {
    let mut run = every_move().at([0.0, 1.0, 0.0]).moving([12.0, 0.0, 0.0]).among([floor()]);
    assert_near(run.hold(Button::Crouch).until(|now| now.grounded).now().velocity.x, 12.0, 1e-3);
    run.assert_saw(Event::started("slide", "landed"));

    let mut run = every_move().at([0.0, 10.0, 0.0]).among([downhill(30.0)]);
    let landed = run.hold(Button::Crouch).until(|now| now.grounded).now();
    assert_near(landed.velocity.length(), GRAVITY * landed.time * 0.5, 0.01);
    assert!(landed.mode == "slide");
}

#[test]
fn it_follows_crests_but_flies_off_a_lip() {
    let mut run =
        sprinter(every_move(), profile(&[[-9.0, 0.0], [5.0, 0.0], [6.0, 0.3], [60.0, -30.0]]));
    run.wait(2.0).assert_always_grounded();
    assert!(run.now().mode == "slide");

    let mut run =
        sprinter(every_move(), profile(&[[-9.0, 0.0], [4.5, 0.0], [5.5, 0.4], [5.5, -30.0]]));
    assert!(run.until(|now| !now.grounded).now().velocity.y > 1.5);
    run.assert_saw(Event::ended("slide", "airborne"));
}

#[test]
fn without_friction_a_valley_gives_back_the_speed_it_lent() {
    for rate in RATES {
        let valley = profile(&[
            [-9.0, 0.0],
            [6.0, 0.0],
            [10.0, -2.0],
            [14.0, -2.0],
            [17.0, 0.0],
            [90.0, 0.0],
        ]);
        let mut run =
            sprinter(every_move().rate(rate).tune(|tuning| tuning.slide.friction = 0.0), valley);
        assert_near(run.until(|now| now.position.x > 20.0).now().velocity.x, 9.0, 0.25);
    }
}

#[test]
fn steering_bends_the_path_and_adds_no_speed() {
    for rate in RATES {
        let mut run = sprinter(every_move().rate(rate), floor());
        let velocity = run.stick(1.0, 0.0).wait(0.5).now().velocity;
        assert_near(velocity.length(), 9.0 - 0.5 * 0.3 * GRAVITY, 1e-3);
        assert_near(velocity.z.atan2(velocity.x).to_degrees(), 35.0, 0.1);
    }
}

#[test]
fn a_slide_jump_peaks_where_its_speeds_add_up_to() {
    for rate in RATES {
        let mut run = sprinter(every_move().rate(rate), floor());
        let speed = run.wait(0.25).now().velocity.x;
        assert_near(run.tap(Button::Jump).now().velocity.x, speed, 1e-3);
        assert_near(run.wait(1.0).peak(), (2.4_f64 / 0.35 + 6.0).powi(2) / 40.0, 0.01);
    }
}

#[test]
fn its_impulse_is_along_the_floors_normal() {
    let mut run = on_slope(60, 30.0);
    let before = run.wait(0.5).now().velocity;
    let added = run.tap(Button::Jump).now().velocity - before;
    assert!(
        added.distance(DVec3::new(3.0, 6.0 * 0.75_f64.sqrt() + 2.4 / 0.35 - GRAVITY / 60.0, 0.0))
            < 2e-3,
        "{added:?}"
    );
}

#[test]
fn it_has_a_grace_and_a_cooldown_and_needs_the_loadout() {
    for (rate, delay, boosted) in
        RATES.into_iter().flat_map(|rate| [(rate, 0.2, true), (rate, 0.25, false)])
    {
        let mut run = sprinter(every_move().rate(rate), floor());
        run.wait(0.2).release(Button::Crouch).wait(delay).tap(Button::Jump).wait(1.0);
        assert_eq!(run.peak() > 4.0, boosted, "{delay} s later at {rate} Hz");
    }
    for (later, boosted) in [(4.9, false), (5.0, true)] {
        let mut run = sprinter(every_move(), floor());
        run.wait(0.1)
            .tap(Button::Jump)
            .release(Button::Crouch)
            .forward()
            .wait(later - 0.1)
            .hold(Button::Crouch)
            .ticks(5);
        let speed = run.now().velocity.x;
        assert_eq!(run.tap(Button::Jump).now().velocity.y > 10.0, boosted);
        assert_near(run.now().velocity.x, speed, 0.26);
        assert_eq!(
            run.times_of(&Event::refused("slide_jump", "cooldown")).len(),
            usize::from(!boosted)
        );
    }
    let mut run = sprinter(every_move(), floor());
    assert_near(
        run.apply(Effect::loadout(Loadout::NONE)).wait(0.1).tap(Button::Jump).wait(0.6).peak(),
        1.2,
        1e-3,
    );
}
