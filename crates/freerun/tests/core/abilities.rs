//! Blink, stim and mantle, and moves in a chain.

use crate::rig::*;
use freerun::*;

fn walking(setup: Setup, bodies: impl IntoIterator<Item = Body>) -> Run {
    let mut run = setup.among(bodies);
    run.forward().wait(0.25);
    run
}

#[test]
fn blink_goes_its_distance_the_way_of_travel_and_keeps_the_speed() {
    for (rate, keep) in RATES.into_iter().flat_map(|rate| [(rate, 1.0), (rate, 0.0)]) {
        let mut run = every_move()
            .rate(rate)
            .tune(|tuning| tuning.blink.keep_speed = keep)
            .moving([3.0, -9.0, 4.0])
            .in_space();
        run.look(120.0, 40.0).tap(Button::Blink).wait(0.5);
        let blinking = run.in_mode("blink");
        assert_eq!(blinking.len() as f64, (0.1 * f64::from(rate) - 1e-6).ceil());
        let end = blinking.last().unwrap();
        assert!(end.position.distance(DVec3::new(4.2, 0.0, 5.6)) < 1e-4);
        assert!(end.velocity.distance(DVec3::new(3.0, 0.0, 4.0) * keep.into()) < 1e-4);
    }
}

#[test]
fn blink_never_passes_a_thin_wall_and_is_deflected_by_a_slanted_one() {
    for tick in 0..45 {
        let mut run = walking(every_move(), [floor(), block([6.0, 0.0, -9.0], [6.1, 9.0, 9.0])]);
        run.tap(Button::Jump).ticks(tick).tap(Button::Blink).wait(0.3);
        assert_near(run.now().position.x, 5.65, 1e-3);
    }
    for rate in RATES {
        let mut run = every_move().rate(rate).moving([5.0, 0.0, 0.0]).among([wall(&[
            [-9.0, -9.0 - RADIUS * 2.0_f64.sqrt()],
            [30.0, 30.0 - RADIUS * 2.0_f64.sqrt()],
        ])]);
        run.tap(Button::Blink).wait(0.3);
        assert!(
            run.in_mode("blink").last().unwrap().position.distance(DVec3::new(3.5, 0.0, 3.5))
                < 0.01
        );
    }
}

#[test]
fn blink_runs_up_ramps_and_stairs() {
    for airborne in [false, true] {
        for ground in
            [profile(&[[-9.0, 0.0], [3.0, 0.0], [30.0, 27.0 * tan(25.0)]]), stairs(40, 0.2, 0.43)]
        {
            let mut run = walking(every_move(), [ground]);
            run.input = run.input.with_button(Button::Jump, airborne);
            let start = run.ticks(3).now().position.x;
            let end = run.tap(Button::Blink).ticks(5).now();
            assert_near(end.position.x - start, 7.0, 1e-3);
            assert!(end.grounded && end.position.y > 2.4);
        }
    }
}

#[test]
fn charges_come_back_one_at_a_time_and_refusals_cost_nothing() {
    for rate in RATES {
        let mut run = every_move().rate(rate).among([floor()]);
        let charges = |run: &Run| run.state.status(&run.rules).blink_charges;
        run.tap(Button::Blink).assert_saw(Event::refused("blink", "too_slow"));
        assert_eq!(charges(run.forward().wait(0.5)), 3);
        (0..4).for_each(|_| _ = run.tap(Button::Blink).wait(0.25));
        run.assert_saw(Event::refused("blink", "no_charges"));
        let first = run.times_of(&Event::started("blink", "pressed"))[0];
        for count in 1..=3 {
            let due = first + 3.0 * f64::from(count) - 1.5 * run.dt();
            assert_eq!(charges(run.until(|now| now.time > due)), count - 1);
            assert_eq!(charges(run.ticks(1)), count);
        }
    }
}

#[test]
fn a_stim_raises_every_walking_speed_for_its_duration() {
    for rate in RATES {
        let mut run = every_move().rate(rate).among([floor()]);
        assert_near(run.forward().tap(Button::Stim).wait(1.0).now().level_speed(), 6.9, 1e-4);
        assert_near(run.hold(Button::Crouch).wait(1.0).now().level_speed(), 3.45, 1e-4);
        assert_near(
            run.release(Button::Crouch)
                .hold(Button::Sprint)
                .tap(Button::Jump)
                .wait(2.0)
                .now()
                .level_speed(),
            10.35,
            1e-4,
        );
        assert_near(run.wait(7.0).now().level_speed(), 9.0, 1e-4);
        assert_near(run.times_of(&Event::ended("stim", "expired"))[0], 10.0 + run.dt(), 1e-9);
        let due = 20.0 - 1.5 * run.dt();
        run.until(|now| now.time > due)
            .tap(Button::Stim)
            .assert_saw(Event::refused("stim", "cooldown"));
        assert_eq!(
            run.ticks(1).tap(Button::Stim).times_of(&Event::started("stim", "pressed")).len(),
            2
        );
    }
}

#[test]
fn a_loadout_withholds_the_other_abilities() {
    let mut run = walking(every_move(), [floor()]);
    run.apply(Effect::loadout(Loadout::NONE.with(Ability::Blink)))
        .tap(Button::Stim)
        .tap(Button::Grapple)
        .tap(Button::Blink);
    ["stim", "grapple"]
        .into_iter()
        .for_each(|name| run.assert_saw(Event::refused(name, "loadout")));
    assert!(run.now().mode == "blink");
}

/// Jumps at a ledge, at an angle, and says whether that mantled.
fn mantles(bodies: impl IntoIterator<Item = Body>, yaw: f64) -> bool {
    let mut run = every_move()
        .tune(|tuning| tuning.wall_run.enabled = false)
        .at([1.0, 0.0, 0.0])
        .among(bodies);
    !run.look(yaw, 0.0).forward().hold(Button::Jump).wait(1.0).in_mode("mantle").is_empty()
}

#[test]
fn a_mantle_takes_its_duration_and_keeps_the_entry_speed() {
    for rate in RATES {
        let mut run = every_move()
            .rate(rate)
            .at([1.4, 0.5, 0.0])
            .moving([4.0, 0.0, 0.0])
            .among([stairs(1, 2.2, 1.0)]);
        let top = run.forward().wait(0.4).now();
        assert!(
            top.grounded && top.position.x > 2.0 && (top.velocity.x - 4.0).abs() < 1e-3,
            "{top:?}"
        );
        assert_near(top.position.y, 2.2, 1e-3);
        assert_near(run.wait(0.2).in_mode("mantle").len() as f64 * run.dt(), 0.4, run.dt() / 2.0);
    }
}

#[test]
fn a_mantle_needs_a_top_in_range_with_room_that_the_jump_would_miss() {
    let ledge = |height| stairs(1, height, 1.0);
    assert!(
        mantles([ledge(1.5)], 0.0) && mantles([ledge(3.1)], 0.0) && mantles([ledge(2.0)], 40.0)
    );
    assert!(!mantles([ledge(3.3)], 0.0), "too high");
    assert!(!mantles([ledge(1.0)], 0.0), "the jump clears it");
    assert!(!mantles([ledge(2.0)], 50.0), "too oblique");
    assert!(!mantles([ledge(2.0), block([2.0, 2.9, -9.0], [9.0, 9.0, 9.0])], 0.0), "no room");
    assert!(mantles([ledge(2.0), block([2.0, 3.1, -9.0], [9.0, 9.0, 9.0])], 0.0), "room to crouch");
    assert!(mantles([floor(), block([2.0, 0.0, -9.0], [2.1, 2.0, 9.0])], 0.0), "a fence");
    assert!(
        !mantles([floor(), wall(&[[2.0, -9.0], [2.0, 9.0]]), ledge(2.0)], 0.0),
        "a floor behind a wall"
    );
}

#[test]
fn moves_chain_and_keep_their_momentum() {
    let bodies = [
        profile(&[[-9.0, 0.0], [8.0, 0.0]]),
        block([9.0, -9.0, 0.6], [30.0, 20.0, 2.0]),
        block([24.0, 22.0, -20.0], [40.0, 23.0, 0.0]),
        profile(&[[0.0, -25.0], [300.0, -25.0]]),
    ];
    let mut run = every_move().among(bodies);
    run.forward()
        .hold(Button::Sprint)
        .wait(0.6)
        .hold(Button::Crouch)
        .wait(0.1)
        .tap(Button::Jump)
        .release(Button::Crouch);
    run.wait(0.3)
        .stick(0.3, 1.0)
        .until(|now| now.mode == "wall_run")
        .wait(0.3)
        .forward()
        .tap(Button::Jump);
    run.look_at([25.0, 22.0, -6.0])
        .hold(Button::Grapple)
        .until(|now| now.mode == "grapple")
        .look(0.0, 0.0);
    run.until(|now| now.position.x > 26.0)
        .release(Button::Grapple)
        .hold(Button::Glide)
        .hold(Button::Crouch)
        .until(|now| now.grounded);
    let mut modes: Vec<_> = run.frames[1..].iter().map(|frame| frame.mode.as_str()).collect();
    modes.dedup();
    assert_eq!(modes, ["walk", "slide", "air", "wall_run", "air", "grapple", "wingsuit", "slide"]);
    assert!(
        run.since(0.3).iter().all(|frame| frame.velocity.length() > 6.0)
            && run.now().velocity.x > 15.0
    );
}
