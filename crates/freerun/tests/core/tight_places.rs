//! Awkward geometry as real levels have it: exact fits, acute wedges, gaps, nosings and spirals.

use crate::golden::Dice;
use crate::rig::*;
use freerun::*;

#[track_caller]
fn assert_at_rest(frames: &[Frame], case: impl std::fmt::Debug) {
    let most = frames
        .windows(2)
        .map(|pair| pair[0].position.distance(pair[1].position))
        .fold(0.0, f64::max);
    assert!(most < 1e-4, "{case:?} moves {most} m in a tick: {:?}", frames.last());
}

fn turned(body: Body, degrees: f64) -> Body {
    let (home, turn) =
        (body.pose(Moment::new(0, 1)), Quat::from_axis_degrees(Vec3::Y, degrees as f32));
    body.at(Pose::new(Pose::new(DVec3::ZERO, turn).to_world(home.position), turn))
}

#[test]
fn a_passage_that_fits_exactly_is_walked_at_full_speed() {
    let passage = || {
        [
            floor(),
            wall(&[[1.0, -0.35], [30.0, -0.35]]),
            wall(&[[1.0, 0.35], [30.0, 0.35]]),
            profile(&[[1.0, 1.8], [30.0, 1.8]]),
        ]
    };
    for (degrees, yaw) in [(0.0, 0.0), (33.0, 0.0), (33.0, 20.0)] {
        let place = Pose::new([0.0; 3], Quat::from_axis_degrees(Vec3::Y, degrees));
        let mut run = platformer().placed(place).among(passage());
        run.forward().wait(0.5).look(yaw, 0.0).wait(1.0).tap(Button::Jump).wait(1.0);
        speeds(run.since(1.0))
            .for_each(|speed| assert!(speed > 5.6, "{speed} at {degrees}°, {yaw}°"));
        assert!(run.now().grounded);
    }
}

#[test]
fn a_doorway_is_slid_into_and_a_slot_that_is_too_narrow_holds_still() {
    for (half_width, passes) in [(0.36, true), (0.34, false), (0.2, false)] {
        for side in [0.0, 0.15] {
            let jambs = [-1.0, 1.0].map(|sign: f64| {
                block(
                    [3.0, 0.0, (sign * half_width).min(sign * 9.0)],
                    [3.2, 3.0, (sign * half_width).max(sign * 9.0)],
                )
            });
            let mut run =
                platformer().at([0.0, 0.0, side]).among(jambs.into_iter().chain([floor()]));
            assert_eq!(run.forward().wait(3.0).now().position.x > 4.0, passes);
            if !passes {
                assert_at_rest(run.since(2.0), (half_width, side));
            }
        }
    }
}

#[test]
fn a_roof_that_slopes_down_to_the_floor_holds_the_character_still_and_lets_it_go() {
    for (degrees, rate, yaw) in [3.0, 20.0, 45.0, 75.0]
        .into_iter()
        .flat_map(|d| [(d, 60, 0.0), (d, 20, 0.0), (d, 240, 0.0), (d, 60, 30.0)])
    {
        let roof = profile(&[[2.0 - 1.0 / tan(degrees), 2.9], [2.0 + 1.9 / tan(degrees), 0.0]]);
        let mut run =
            platformer().rate(rate).among([floor(), roof, wall(&[[-9.0, -4.0], [90.0, -4.0]])]);
        run.look(yaw, 0.0).forward().wait(4.0).assert_always_grounded();
        assert_at_rest(run.since(3.0), (degrees, rate, yaw));
        let stuck = run.now().position.x;
        run.tap(Button::Jump).wait(0.9).look(180.0, 0.0).wait(0.5);
        assert!(run.now().position.x < stuck - 2.0 && run.now().grounded);
    }
}

#[test]
fn corners_of_steep_slopes_and_corners_on_slopes_hold_still() {
    for (degrees, ground) in
        [(50.0, 0.0), (75.0, 0.0), (90.0, 30.0), (60.0, 20.0), (110.0, 15.0), (90.0, -40.0)]
    {
        for spread in [15.0, 45.0, 70.0] {
            let (sin, cos) = f64::to_radians(degrees).sin_cos();
            let face =
                || profile(&[[3.0 - 20.0 * cos, -20.0 * sin], [3.0 + 20.0 * cos, 20.0 * sin]]);
            let slope = profile(&[[-9.0, 0.0], [1.0, 0.0], [41.0, 40.0 * tan(ground)]]);
            let mut run =
                platformer().among([slope, turned(face(), spread), turned(face(), -spread)]);
            run.look(3.0, 0.0).forward().wait(6.0).assert_always_grounded();
            assert_at_rest(run.since(5.0), (degrees, ground, spread));
        }
    }
}

#[test]
fn a_pit_between_steep_faces_supports_whatever_the_stick_does() {
    for (faces, degrees) in [(3, 66.0), (4, 70.0), (9, 60.0)] {
        let face = |number| {
            turned(
                profile(&[[0.0, 0.0], [5.0, 5.0 * tan(degrees)]]),
                360.0 * f64::from(number) / f64::from(faces),
            )
        };
        let mut run = platformer().at([0.4, 3.0, 0.2]).among((0..faces).map(face));
        let landed = run.until(|now| now.grounded).wait(0.5).now().time;
        (0..12).for_each(|turn| _ = run.look(31.0 * f64::from(turn), 0.0).forward().wait(0.3));
        assert_at_rest(run.since(landed), (faces, degrees));
        assert!(run.since(landed).iter().all(|frame| frame.grounded));
    }
}

#[test]
fn a_steep_slope_is_slid_down_even_against_the_stick() {
    for (degrees, push) in
        [46.0, 60.0, 85.0].into_iter().flat_map(|degrees| [(degrees, 0.0), (degrees, -1.0)])
    {
        let mut run = platformer().at([-1.0, 5.0, 0.0]).among([profile(&[
            [-9.0, 5.0],
            [0.0, 5.0],
            [5.0 / tan(degrees), 0.0],
            [50.0, 0.0],
        ])]);
        let left = run.stick(0.0, 0.3).until(|now| now.position.y < 4.5).now().time;
        assert!(run.stick(0.0, push).until(|now| now.grounded).now().position.y < 0.01);
        assert!(run.now().time - left < 1.1, "{degrees}°");
    }
}

#[test]
fn cracks_and_lips_in_a_floor_cost_no_speed() {
    for (crack, lip, speed) in [
        (0.01, 0.0, 6.0),
        (0.1, 0.002, 0.5),
        (0.3, 0.02, 6.0),
        (0.45, 0.0, 9.0),
        (0.45, 0.0, 1.0),
        (0.0, 0.1, 9.0),
    ] {
        let slabs = (-1..30).map(f64::from).map(|n| {
            block([n * 1.5 - 0.5, -1.0, -9.0], [n * 1.5 + 1.0 - crack, lip * (n % 2.0).abs(), 9.0])
        });
        let mut run = platformer().tune(|tuning| tuning.walk.speed = speed as f32).among(slabs);
        run.look(10.0, 0.0).forward().wait(4.0).assert_always_grounded();
        speeds(run.since(0.2)).for_each(|actual| assert_near(actual, speed, 1e-3));
    }
}

#[test]
fn stairs_of_boxes_planks_and_nosings_are_walked_up_and_down() {
    for (depth, overhang, speed) in [(9.0, 0.0), (0.04, 0.0), (0.04, 0.05), (0.04, -0.08)]
        .into_iter()
        .flat_map(|(d, o)| [(d, o, 0.5), (d, o, 9.0)])
    {
        let treads = (1..=10).map(f64::from).map(|n| {
            block(
                [1.7 + 0.3 * n - overhang, 0.2 * n - depth, -2.0],
                [if n < 10.0 { 2.0 + 0.3 * n } else { 30.0 }, 0.2 * n, 2.0],
            )
        });
        let mut run = platformer()
            .tune(|tuning| tuning.walk.speed = speed as f32)
            .among(treads.chain([floor()]));
        assert_near(run.forward().until(|now| now.position.x > 6.0).now().position.y, 2.0, 1e-3);
        let top = run.now().time;
        run.stick(0.0, -1.0).until(|now| now.position.x < 0.0).assert_always_grounded();
        assert_near(top, 6.0 / speed + speed / 120.0, 0.02);
    }
}

#[test]
fn a_spiral_staircase_is_climbed_against_its_outer_wall() {
    let treads = (0..40)
        .map(f64::from)
        .map(|n| turned(block([-0.3, 0.18 * n - 0.2, 0.0], [0.3, 0.18 * n, 2.2]), 15.0 * n));
    let shaft = (0..=24)
        .map(|n| f64::to_radians(15.0 * f64::from(n) + 4.0))
        .map(|angle| [2.0 * angle.sin(), 2.0 * angle.cos()]);
    let mut run =
        platformer().at([0.0, 0.0, 1.4]).among(treads.chain([wall(&shaft.collect::<Vec<_>>())]));
    while run.now().position.y < 6.5 && run.now().time < 4.0 {
        let round = run.now().position.x.atan2(run.now().position.z).to_degrees();
        run.look(round - 20.0, 0.0).forward().ticks(1);
    }
    run.assert_always_grounded();
    assert!(run.now().position.y > 6.4, "{:?}", run.now());
}

#[test]
fn standing_on_an_edge_does_not_drift_and_past_it_falls() {
    for (over, stands, height) in
        [(0.0, true, 0.5), (0.24, true, 0.5), (0.24, true, 20.0), (0.26, false, 0.5)]
    {
        let mut run = platformer()
            .at([over, height, 0.0])
            .among([block([-9.0, -9.0, -9.0], [0.0, 0.0, 9.0])]);
        assert_eq!(run.wait(3.0).now().grounded, stands, "{over}");
        if stands {
            assert_near(run.now().position.x, over, 1e-4);
        }
    }
}

#[test]
fn a_floor_of_two_enormous_triangles_is_as_flat_as_any() {
    let ground = sheet([-2e4, 2e4].map(|x| [[x, 0.0, -2e4], [x, 0.0, 2e4]]));
    let mut run = platformer().at([5003.0, 0.0, -5000.0]).among([ground]);
    run.stick(-0.7, -1.0).wait(3.0).assert_always_grounded();
    run.frames.iter().for_each(|frame| assert_near(frame.position.y, 0.0, 1e-4));
    speeds(run.since(0.2)).for_each(|speed| assert_near(speed, 6.0, 1e-3));
}

#[test]
fn pushing_steadily_into_a_heap_of_boxes_never_shivers_or_traps() {
    let mut dice = Dice(21);
    let mut held = 0;
    for case in 0..300 {
        let heap: Vec<_> = (0..6)
            .map(|_| {
                let shape = Shape::cuboid([
                    dice.between(0.2, 2.5),
                    dice.between(0.2, 2.5),
                    dice.between(0.2, 2.5),
                ])
                .unwrap();
                let place = Vec3::new(
                    dice.between(3.0, 4.5),
                    dice.between(0.0, 1.5),
                    dice.between(-1.5, 1.5),
                );
                Body::new(shape).at(Pose::new(
                    place.as_dvec3(),
                    Quat::from_axis_degrees(dice.vector(1.0), dice.between(0.0, 90.0)),
                ))
            })
            .collect();
        let mut run = platformer().among(heap.into_iter().chain([floor()]));
        run.forward().wait(3.0);
        let [before, after] = [2.5, 3.0].map(|time| run.since(time)[0].position);
        let path: f64 =
            run.since(2.5).windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
        if before.distance(after) < 0.02 {
            held += 1;
            assert!(
                path < before.distance(after) + 3e-3 && run.now().grounded,
                "case {case} shivers by {path}: {:?}",
                run.now()
            );
            assert!(
                run.look(180.0, 0.0).wait(0.3).now().position.distance(after) > 0.05,
                "case {case} is trapped"
            );
        }
    }
    assert!(held > 100);
}

#[test]
fn dropped_between_a_slope_and_a_leaning_wall_it_always_ends_up_standing() {
    let mut dice = Dice(8);
    for case in 0..300 {
        let (grade, lean) =
            (tan(dice.between(5.0, 44.0).into()), tan(dice.between(-15.0, 44.0).into()));
        let slope = profile(&[[-30.0, 30.0 * grade], [30.0, -30.0 * grade]]);
        let leaning = turned(
            profile(&[[-30.0 * lean, -30.0], [30.0 * lean, 30.0]]),
            dice.between(-40.0, 40.0).into(),
        );
        let x = lean.min(0.0) * 8.0 - 0.6;
        let start = [x, 1.5 - grade * x, 0.0];
        let mut run = platformer()
            .at(start)
            .moving([dice.between(0.0, 9.0).into(), -9.0, 0.0])
            .among([slope, leaning]);
        assert!(run.wait(2.0).now().grounded, "case {case}: {:?}", run.now());
    }
}

#[test]
fn pushing_into_a_steep_crease_does_not_hang_there_even_in_weak_gravity() {
    for (degrees, spread) in [(65.0, 45.0), (75.0, 65.0), (60.0, 20.0)] {
        let face = |turn| turned(profile(&[[0.0, 0.0], [9.0, 9.0 * tan(degrees)]]), turn);
        let weak = platformer().tune(|tuning| tuning.gravity.y = -4.0);
        let mut run = weak.at([0.5, 5.0, 0.0]).among([floor(), face(spread), face(-spread)]);
        assert!(run.forward().wait(5.0).now().position.y < 0.01, "{degrees}°: {:?}", run.now());
    }
}

/// A floor 40 m long and 2 m wide, with `cells` by `cells` squares to the square metre.
fn finely_tiled(cells: u32) -> Body {
    let (along, across, size) = (40 * cells, 2 * cells, 1.0 / cells as f32);
    let corner =
        |at: u32| [(at / across) as f32 * size - 1.0, 0.0, (at % across) as f32 * size - 1.0];
    let starts = (0..(along - 1) * across).filter(|at| at % across < across - 1);
    let triangles =
        starts.flat_map(|a| [[a, a + 1, a + across], [a + 1, a + across + 1, a + across]]);
    Body::new(Shape::mesh((0..along * across).map(corner).collect(), triangles.collect()).unwrap())
}

#[test]
fn a_tick_ends_early_only_at_great_speed_among_very_many_triangles() {
    let travelled = |cells: u32, speed: f64| {
        let frictionless = |it: &mut Tuning| (it.walk.braking, it.walk.acceleration) = (0.0, 0.0);
        let mut run =
            platformer().tune(frictionless).moving([speed, 0.0, 0.0]).among([finely_tiled(cells)]);
        let mut cold = run.state.clone();
        step(&mut cold, &run.input, &[], &run.rules, &run.world, &mut Scratch::default());
        // The cache holds another place by now, and must not change where the tick ends.
        let mut other = State::new([3.0, 0.0, 0.0], &run.rules);
        step(&mut other, &run.input, &[], &run.rules, &run.world, &mut run.scratch);
        assert_eq!(run.ticks(1).state, cold);
        assert_near(run.now().velocity.x, speed, 1e-3);
        run.now().position.x
    };
    assert_near(travelled(1, 990.0), 990.0 / 60.0, 1e-3);
    assert_near(travelled(24, 30.0), 30.0 / 60.0, 1e-4);
    // Each substep of 15.75 cm has at least 0.25 m² of the floor in its box.
    let substeps = limits::MAX_EXAMINED as f64 / (0.25 * 2.0 * 24.0 * 24.0);
    assert!((1.0..0.1575 * (substeps + 1.0)).contains(&travelled(24, 990.0)));
}

#[test]
fn a_walker_on_an_edge_stays_on_it_while_it_pushes_at_a_wall_across_the_gap() {
    for rate in RATES {
        let bodies = [
            block([-9.0, -9.0, -40.0], [0.0, 0.0, 40.0]),
            block([0.5, -9.0, -40.0], [9.0, 9.0, 40.0]),
        ];
        let mut run = with_preset(Preset::Quake).rate(rate).at([-0.2, 0.0, 0.0]).among(bodies);
        run.stick(0.27, 0.96).wait(2.0);
        assert!(run.since(0.5).iter().all(|frame| frame.grounded), "{rate} Hz");
        assert_near(run.now().position.x, 0.5 - RADIUS, 1e-3);
    }
}
