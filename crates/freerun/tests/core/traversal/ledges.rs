use super::*;

/// The feet hang 1.15 heights below the top.
const HANG: f64 = 1.15 * 1.8;

/// Jumps at a wall at x = 1, and hangs from it with the stick centred.
fn hanging(setup: Setup, scene: impl IntoIterator<Item = Body>) -> Run {
    let mut run = setup.among([floor()].into_iter().chain(scene));
    run.forward()
        .wait(0.3)
        .tap(Button::Jump)
        .until(|now| now.mode == "ledge")
        .stick(0.0, 0.0)
        .wait(0.5);
    run
}

#[test]
fn only_a_ledge_too_high_to_mantle_and_within_reach_is_hung_from() {
    // The jump's apex is 1.2 m, a mantle reaches 2 m above it, and the hands 2.6 m.
    for setup in everywhere() {
        for (top, mode) in [(3.1, "mantle"), (3.3, "ledge"), (3.75, "ledge"), (3.85, "walk")] {
            let mut run = setup.clone().among([floor(), tower(top)]);
            run.forward().wait(0.3).tap(Button::Jump).wait(1.0);
            assert_eq!(modes(&run)[..3], ["walk", "air", mode], "{top}");
        }
    }
}

#[test]
fn it_hangs_for_as_long_as_the_player_likes_and_climbs_on_a_new_press() {
    for setup in everywhere() {
        let mut run = hanging(setup, [tower(3.5)]);
        assert_near(run.forward().wait(5.0).now().position.y, 3.5 - HANG, 1e-3);
        assert_near(run.tap(Button::Jump).wait(0.7).now().position.y, 3.5, 1e-3);
        assert_eq!(modes(&run), ["walk", "air", "ledge", "walk"]);
    }
}

#[test]
fn it_shimmies_at_its_speed_and_round_an_outer_corner() {
    for setup in everywhere() {
        let mut run = hanging(setup, [tower(3.5)]);
        assert_near(run.stick(1.0, 0.0).wait(1.0).now().position.z, 1.5, 2e-3);
        let now = run.wait(3.0).now();
        // 3 m to the corner, a quarter circle round it, and the rest along the side.
        let expected =
            DVec3::new(1.0 + 3.0 - RADIUS * std::f64::consts::FRAC_PI_2, 3.5 - HANG, 3.0 + RADIUS);
        assert!(now.mode == "ledge" && now.position.distance(expected) < 0.05, "{now:?}");
    }
}

#[test]
fn it_shimmies_round_an_inner_corner() {
    for setup in everywhere() {
        let mut run = hanging(setup, [tower(3.5), block([-20.0, 0.0, 2.0], [1.0, 3.5, 3.0])]);
        let now = run.stick(1.0, 0.0).wait(3.0).now();
        let expected = DVec3::new(1.0 - RADIUS - (4.5 - (2.0 - RADIUS)), 3.5 - HANG, 2.0 - RADIUS);
        assert!(now.mode == "ledge" && now.position.distance(expected) < 0.1, "{now:?}");
    }
}

#[test]
fn it_stops_where_the_ledge_does_and_a_seam_is_no_ledge() {
    for setup in everywhere() {
        let taller =
            || [[0.0, 3.5], [3.5, 9.0]].map(|[low, high]| block([1.0, low, 1.0], [9.0, high, 9.0]));
        let mut run = hanging(setup.clone(), taller().into_iter().chain([tower(3.5)]));
        let now = run.stick(1.0, 0.0).wait(3.0).now();
        assert!(now.mode == "ledge" && (0.8..1.0).contains(&now.position.z), "{now:?}");

        let mut run = setup.at([0.0, 0.0, 5.0]).among(taller().into_iter().chain([floor()]));
        assert_eq!(
            modes(run.forward().wait(0.3).tap(Button::Jump).wait(1.0)),
            ["walk", "air", "walk"]
        );
    }
}

#[test]
fn with_no_room_on_top_it_stays_and_can_drop_or_leap() {
    for setup in everywhere() {
        let scene = || [tower(3.5), block([1.15, 0.0, -3.0], [9.0, 9.0, 3.0])];
        let mut run = hanging(setup.clone(), scene());
        run.tap(Button::Jump).wait(0.5).assert_saw(Event::refused("ledge", "no_room"));
        assert_eq!(
            modes(run.forward().tap(Button::Crouch).wait(1.0)),
            ["walk", "air", "ledge", "air", "walk"]
        );

        let mut run = hanging(setup, scene());
        let leap = run.look(180.0, 0.0).tap(Button::Jump).now().velocity;
        assert!(leap.distance(DVec3::new(-5.0, 6.0, 0.0)) < 0.01, "{leap:?}");
    }
}

#[test]
fn shimmying_onto_a_stair_gives_no_speed() {
    for setup in everywhere() {
        // The feet hang 1.43 m up, over a landing at 1.3 m that has a stair of 0.3 m on it.
        let landing = block([0.0, 0.0, 1.0], [1.0, 1.3, 3.0]);
        let mut run =
            hanging(setup, [tower(3.5), landing, block([0.0, 0.0, 2.0], [1.0, 1.6, 3.0])]);
        let began = run.now().time;
        run.stick(1.0, 0.0).until(|now| now.mode != "ledge");
        // It goes along at 1.5 m/s, and settles at up to 4.
        assert!(run.since(began).iter().all(|frame| frame.velocity.length() < 5.6));
        assert!(run.now().grounded);
    }
}

#[test]
fn a_moving_ledge_does_not_take_a_small_character_through_a_wall_far_beneath_it() {
    for rate in RATES {
        for z in [5.0, 5.1, 5.2] {
            let small = with_preset(Preset::Parkour).tune(|it| {
                (it.body.radius, it.body.height, it.body.crouch_height) = (0.06, 0.4, 0.2);
                it.body.step_height = 0.05;
            });
            let beam = block([0.1, 3.3, -90.0], [9.0, 3.5, 90.0]);
            let fence = sheet([[[-9.0, 0.0, z], [9.0, 0.0, z]], [[-9.0, 2.2, z], [9.0, 2.2, z]]]);
            let scene = [beam.with_motion(Motion::linear([0.0, 0.0, 6.0])), fence];
            let mut run = small.rate(rate).at([0.0, 1.45, 0.0]).among(scene);
            run.forward().until(|now| now.mode == "ledge").stick(0.0, 0.0).wait(1.5);
            assert_near(run.now().position.z, z - 0.06, 1e-3);
        }
    }
}
