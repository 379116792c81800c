//! Places where a character could lose its ground and find it again, tick after tick.

use crate::rig::*;
use freerun::tuning::{Deploy, HookKind, RopeKind, WingsuitModel};
use freerun::*;

fn landings(run: &Run) -> usize {
    run.events_of_kind("landed").len()
}

fn roped() -> Setup {
    every_move().tune(|tuning| {
        (tuning.grapple.hook, tuning.grapple.rope) = (HookKind::Instant, RopeKind::Rigid)
    })
}

#[test]
fn a_runner_along_the_points_of_a_toothed_edge_stays_on_them() {
    let teeth = (0..100).map(|tooth| {
        let spike = Shape::mesh(
            vec![[0.0, 0.0, 0.0], [-0.1, -0.4, 0.1], [0.1, -0.4, 0.1], [0.0, -0.4, -0.1]],
            vec![[0, 1, 2], [0, 2, 3], [0, 3, 1]],
        );
        Body::new(spike.unwrap()).at([0.2 * f64::from(tooth), 0.0, 0.15])
    });
    let height = f64::sqrt(RADIUS * RADIUS - 0.15 * 0.15) - RADIUS;
    let fast = platformer().tune(|tuning| tuning.walk.speed = 17.0).rate(240);
    let mut run = fast.at([0.0, height, 0.0]).moving([17.0, 0.0, 0.0]).among(teeth);
    run.forward().wait(1.0).assert_always_grounded();
}

#[test]
fn a_runner_down_a_narrow_slope_does_not_leave_its_upper_edge() {
    // The sheet is too short to be found as ground beyond that edge.
    let giant = platformer().tune(|tuning| (tuning.body.radius, tuning.body.height) = (1.1, 4.0));
    let sliver = profile(&[[0.0, 0.0], [0.01, -0.004]]);
    let mut run = giant.rate(240).at([-0.01, 0.0, 0.0]).moving([6.0, 0.0, 0.0]).among([sliver]);
    assert_eq!(landings(run.forward().wait(0.5)), 0);
}

#[test]
fn a_long_fall_ends_on_an_edge_that_has_a_steeper_one_beside_it() {
    for rate in RATES {
        // At a height of 0.166, a capsule that rests on the first edge just touches the second.
        for height in (0..12).map(|step| 0.164 + 0.001 * f64::from(step)) {
            let scene = [
                block([-9.0, -9.0, -9.0], [-0.15, 0.0, 9.0]),
                block([-9.0, 0.0, -9.0], [-0.316, height, 9.0]),
            ];
            let mut run = platformer().rate(rate).at([0.0, 20.0, 0.0]).among(scene);
            let now = run.wait(3.0).now();
            assert!(now.grounded || now.position.y < -5.0, "{rate} Hz, {height}: {now:?}");
        }
    }
}

#[test]
fn a_rider_who_is_scraped_onto_a_kerb_moves_no_faster_than_the_deck() {
    for rate in RATES {
        let deck = floor().with_motion(Motion::linear([6.0, 0.0, 0.0]));
        let mut run =
            platformer().rate(rate).among([deck, block([2.0, -1.0, -9.0], [9.0, 0.05, 9.0])]);
        assert_near(run.wait(1.0).now().position.y, 0.05, 1e-3);
        let fastest = speeds(&run.frames).fold(0.0, f64::max);
        assert!(fastest < 6.01, "{fastest} m/s at {rate} Hz");
    }
}

#[test]
fn a_rope_takes_a_rider_off_a_sinking_deck_once_though_it_scrapes_a_wall() {
    for rate in RATES {
        let deck = floor().with_motion(Motion::linear([1.0, -0.8, -2.0]));
        let scene =
            [deck, profile(&[[-90.0, 9.0], [90.0, 9.0]]), wall(&[[-9.0, -0.36], [9.0, -0.36]])];
        let mut run = roped().rate(rate).among(scene);
        run.look_at([-6.0, 9.0, 0.0]).hold(Button::Grapple).wait(1.5);
        assert!(run.now().mode == "grapple" && landings(&run) <= 2, "{}", landings(&run));
    }
}

#[test]
fn a_rope_that_holds_a_character_down_in_an_updraught_does_not_land_it_again_and_again() {
    for rate in RATES {
        let mut run = roped().rate(rate).among([floor()]);
        run.look_at([4.0, 0.0, 0.0]).hold(Button::Grapple).hold(Button::Reel).ticks(1);
        run.apply(Effect::force("updraught", [0.0, 21.0, 0.0], 9.0)).wait(1.0);
        assert_eq!((run.now().mode.as_str(), landings(&run)), ("grapple", 0));
    }
}

#[test]
fn a_lift_that_rises_under_a_diver_is_not_landed_on() {
    for rate in RATES {
        let sea = volume("sea", [-90.0, -9.0, -90.0], [90.0, 30.0, 90.0], |sea| sea.water = true);
        let lift = floor().with_motion(Motion::linear([0.0, 1.0, 0.0]));
        let mut run =
            with_preset(Preset::Parkour).rate(rate).at([0.0, 1.0, 0.0]).among([sea, lift]);
        run.hold(Button::Crouch).wait(2.0);
        // Other events of the same tick must make no difference.
        while run.now().time < 3.0 {
            run.tap(Button::Stim).ticks(1);
        }
        assert!(run.now().position.y >= 3.0 - 1e-3);
        assert_eq!(landings(&run), 0);
    }
}

#[test]
fn a_wingsuit_does_not_fly_a_character_back_onto_the_edge_that_it_backs_off() {
    for rate in RATES {
        let gliding = every_move().tune(|tuning| {
            (tuning.wingsuit.deploy, tuning.mantle.enabled) = (Deploy::Auto, false);
            (tuning.wingsuit.model, tuning.wingsuit.initial_speed) = (WingsuitModel::Curves, 8.0);
        });
        let sill = profile(&[[-0.1, 0.0], [0.35, 0.0], [0.35, 9.0]]);
        let mut run = gliding.rate(rate).among([sill]);
        run.stick(0.0, -0.4).wait(2.0);
        assert_eq!(landings(&run), 0, "{rate} Hz");

        let mut belt = Surface::default();
        belt.conveyor = Vec3::new(-3.8, 0.0, 0.0);
        let deck = block([-1.0, -9.0, -9.0], [9.0, 0.0, 9.0]).with_surface(belt);
        let mut run = with_preset(Preset::Glider).rate(rate).among([deck]);
        assert_eq!(landings(run.wait(2.0)), 0, "on a belt at {rate} Hz");
    }
}

#[test]
fn a_deck_that_rises_under_a_character_does_not_cost_it_a_tick_of_travel() {
    for rate in RATES {
        let deck = floor().with_motion(Motion::linear([5.0, 9.0, 0.0]));
        let mut run = platformer().rate(rate).at([0.0, 2.0, 0.0]).among([deck]);
        run.apply(Effect::knockback([5.0, 0.0, 0.0], 1.0)).until(|now| now.grounded);
        let [.., before, landed] = &run.frames[..] else { panic!("it fell for some ticks") };
        assert_near((landed.position.x - before.position.x) / run.dt(), 5.0, 0.5);
    }
}

#[test]
fn a_character_that_is_put_among_close_sheets_is_taken_out_of_them() {
    let sheets =
        (-3..=3).map(|n| 0.9 + 0.4 * f64::from(n)).map(|y| profile(&[[-90.0, y], [90.0, y]]));
    let mut run = platformer().among(sheets);
    assert_near(run.wait(1.0).now().position.y, 2.1, 1e-3);
}

#[test]
fn an_anchor_that_moved_during_a_freeze_throws_nobody() {
    for rate in RATES {
        let lift = floor().with_motion(Motion::linear([0.0, 3.0, 0.0]));
        let mut run = roped().rate(rate).at([0.0, 20.0, 0.0]).among([lift]);
        run.look(0.0, -80.0).hold(Button::Grapple).wait(0.1);
        run.apply(Effect::freeze(2.0)).wait(2.1);
        assert!(
            run.now().mode == "grapple" && run.now().velocity.length() < 9.0,
            "{:?}",
            run.now()
        );
    }
}

#[test]
fn a_deck_that_runs_into_a_steep_bank_does_not_push_its_rider_up_it() {
    for rate in RATES {
        let deck = floor().with_motion(Motion::linear([2.0, 1.0, 0.0]));
        let bank = profile(&[[1.0, 0.0], [31.0, 30.0 * tan(50.0)]]);
        let stiff = platformer().tune(|tuning| tuning.body.step_height = 0.0);
        stiff.rate(rate).among([deck, bank]).wait(3.0).assert_always_grounded();
    }
}

#[test]
fn a_walker_with_no_step_height_follows_a_sloping_ridge_down() {
    let ridge = sheet([0.0, 30.0].map(|x| [[x, -0.5 * x, 0.0], [x, -0.5 * x - 9.0, 0.0]]));
    for rate in RATES {
        let stiff = platformer().tune(|tuning| tuning.body.step_height = 0.0).rate(rate);
        let mut run = stiff.at([1.0, -0.4, 0.0]).among([ridge.clone()]);
        run.wait(0.5).stick(0.0, 0.3).wait(2.0);
        assert!(run.since(0.5).iter().all(|frame| frame.grounded), "{rate} Hz");
    }
}

#[test]
fn a_belt_runs_on_under_a_character_that_a_rope_has_lifted_off_it() {
    let mut belt = Surface::default();
    belt.conveyor = Vec3::X * 2.0;
    for rate in RATES {
        let scene = [floor().with_surface(belt), profile(&[[-90.0, 9.0], [90.0, 9.0]])];
        let mut run = roped().rate(rate).among(scene);
        run.look(0.0, 89.0).hold(Button::Grapple).wait(2.0);
        assert!(run.now().mode == "grapple" && landings(&run) <= 2, "{}", landings(&run));
    }
}

#[test]
fn an_updraught_keeps_a_diving_wingsuit_from_landing() {
    for rate in RATES {
        let curves = every_move().tune(|tuning| tuning.wingsuit.model = WingsuitModel::Curves);
        let mut run = curves.rate(rate).among([floor()]);
        run.look(0.0, -60.0).hold(Button::Glide).ticks(1);
        run.apply(Effect::force("updraught", [0.0, 21.0, 0.0], 9.0)).wait(1.0);
        assert_eq!((run.now().mode.as_str(), landings(&run)), ("wingsuit", 0));
    }
}

#[test]
fn a_low_piston_pushes_a_walker_with_no_step_height_down_a_slope_on_its_feet() {
    for rate in RATES {
        let slope = profile(&[[-9.0, 1.8], [9.0, -1.8]]);
        let piston = block([-9.0, -9.0, -9.0], [-0.4, 0.3, 9.0]);
        let scene = [slope, piston.with_motion(Motion::linear([1.0, -0.2, 0.0]))];
        let stiff = platformer().tune(|tuning| tuning.body.step_height = 0.0).rate(rate);
        let mut run = stiff.at([0.0, 0.01, 0.0]).among(scene);
        let airborne = run.wait(2.0).since(0.2).iter().find(|frame| !frame.grounded);
        assert!(airborne.is_none(), "{rate} Hz: {airborne:?}");
    }
}

#[test]
fn an_anchor_that_creeps_away_drags_a_character_without_landing_it_on_every_tick() {
    for rate in RATES {
        let crane =
            profile(&[[-90.0, 9.0], [90.0, 9.0]]).with_motion(Motion::linear([0.09, 0.0, 0.0]));
        let mut run = roped().rate(rate).among([floor(), crane]);
        run.look(0.0, 50.0).hold(Button::Grapple).wait(3.0);
        assert!(run.now().mode == "grapple" && landings(&run) <= 5, "{}", landings(&run));
    }
}

#[test]
fn a_ridge_bears_a_character_that_also_touches_a_bend_in_a_wall() {
    let centre = f64::sqrt(RADIUS * RADIUS - 0.15 * 0.15);
    let [x, y] = [f64::sqrt(RADIUS * RADIUS - 0.02 * 0.02), centre - 0.02];
    let scene =
        [profile(&[[-0.15, -9.0], [-0.15, 0.0]]), profile(&[[x, -9.0], [x, y], [x + 0.3, 9.0]])];
    let mut run = platformer().at([0.0, centre - RADIUS, 0.0]).among(scene);
    run.wait(1.0).assert_always_grounded();
}

#[test]
fn a_seam_in_a_wall_is_not_landed_on_however_steep_a_slope_may_be() {
    let sheer = platformer().tune(|tuning| tuning.body.max_slope = 89.0).rate(240);
    for push in (1..=20).map(|step| 0.05 * f64::from(step)) {
        for seam in (1..=20).map(|step| RADIUS - 0.001 * f64::from(step)) {
            let seamed = profile(&[[RADIUS, -90.0], [RADIUS, seam], [RADIUS, 9.0]]);
            let mut run = sheer.clone().among([seamed]);
            assert_eq!(landings(run.stick(0.0, push).wait(0.1)), 0, "{push}, {seam}");
        }
    }
}

#[test]
fn a_frozen_rider_stays_on_a_deck_that_tilts() {
    for rate in RATES {
        let plank = profile(&[[-9.0, 9.0 * tan(30.0)], [9.0, -9.0 * tan(30.0)]]);
        let seesaw = plank.with_motion(Motion::spin(Vec3::Z, 20.0));
        let on_the_slope = RADIUS / 30_f64.to_radians().cos() - RADIUS;
        let mut run = platformer().rate(rate).at([0.0, on_the_slope, 0.0]).among([seesaw]);
        run.apply(Effect::freeze(9.0)).wait(1.5).assert_always_grounded();
        assert_near(run.now().position.y, 0.0, 1e-3);
    }
}

#[test]
fn a_slide_that_was_too_slow_does_not_start_again_at_once() {
    for (rate, (pause, mode)) in RATES.into_iter().zip([(0.1, "walk"), (0.5, "slide")].repeat(2)) {
        let mut run = every_move().rate(rate).moving([8.0, 0.0, 0.0]).among([floor()]);
        run.hold(Button::Crouch).until(|now| now.mode == "slide").until(|now| now.mode == "walk");
        run.wait(pause).apply(Effect::impulse([12.0, 0.0, 0.0])).ticks(1);
        assert_eq!(run.now().mode, mode);
    }
}

#[test]
fn a_fall_down_a_leaning_shaft_that_narrows_ends_standing() {
    let (down, across) = (DVec3::new(0.0, -0.96, 0.28), DVec3::new(0.0, 0.28, 0.96));
    for rate in RATES {
        let sides = [0.0, 120.0, 240.0].map(|degrees: f64| {
            let (sin, cos) = libm::sincos(degrees.to_radians());
            let (inward, along) = (across * cos + DVec3::X * sin, DVec3::X * cos - across * sin);
            let sphere = DVec3::Y * if inward.y > 0.0 { RADIUS } else { 1.8 - RADIUS };
            sheet([-2.0, 9.0].map(|depth| {
                let middle = sphere - inward * (RADIUS - 1e-4 * depth) + down * depth;
                [middle - along, middle + along].map(DVec3::to_array)
            }))
        });
        let mut run = platformer().rate(rate).among(sides);
        assert!(run.wait(2.0).now().grounded, "{rate} Hz: {:?}", run.now());
        assert_eq!(landings(run.wait(1.0)), 1);
    }
}

#[test]
fn a_character_slides_down_between_thin_edges_that_only_just_let_it_in() {
    for (rate, overlap) in RATES.into_iter().zip([1.05e-4, 1.15e-4, 1.25e-4, 1.35e-4]) {
        let edges = [0.0, 120.0, 240.0].map(|degrees: f64| {
            let (sin, cos) = libm::sincos(degrees.to_radians());
            let (out, along) = (DVec3::new(cos, 0.0, sin), DVec3::new(-sin, 0.0, cos));
            sheet([RADIUS - overlap, 9.0].map(|distance| {
                let middle = out * distance + DVec3::Y;
                [middle - along, middle + along].map(DVec3::to_array)
            }))
        });
        let mut run = platformer().rate(rate).among(edges);
        assert!(run.wait(1.0).now().position.y < -5.0, "{rate} Hz: {:?}", run.now());
    }
}

#[test]
fn a_fall_down_a_leaning_crease_lands_on_the_slope_that_stops_it() {
    let up = DVec3::new(-0.33, 0.85, -0.4).normalize_or_zero();
    let (x, corner) = (RADIUS * (1.0 + up.x), up * (1.8 - RADIUS));
    for rate in RATES {
        let slope = profile(&[[x - 6.6, -7.8], [x, -0.3]]);
        let edge = wall(&[RADIUS, 5.0].map(|out| [corner.x - 0.8 * out, corner.z - 0.6 * out]));
        let scene = [slope, edge, wall(&[[x, -9.0], [x, 9.0]])];
        let mut run = platformer().rate(rate).moving([0.0, -5.0, 0.0]).among(scene);
        run.apply(Effect::gravity((up * -GRAVITY).as_vec3())).stick(-1.0, 0.0).wait(0.25);
        assert!(run.now().grounded, "{rate} Hz");
    }
}
