use super::*;

/// Where the feet of a floating character are: 78% of its height down.
const AFLOAT: f64 = -0.78 * 1.8;

#[test]
fn wading_down_a_beach_and_back_changes_mode_twice() {
    for (setup, grade) in everywhere().zip([0.1, 0.3, 0.6, 0.2, 0.4, 0.25]) {
        let beach = profile(&[[-50.0, 0.0], [1.0, 0.0], [51.0, -50.0 * grade]]);
        let mut run = setup.among([beach, sea()]);
        let start = run.forward().until(|now| now.mode == "swim").now().position.y;
        assert!((-1.6..-1.2).contains(&start), "{start}");
        run.wait(2.0).look(180.0, 0.0).until(|now| now.position.x < 0.0);
        assert_eq!(modes(&run), ["walk", "swim", "walk"]);
    }
}

#[test]
fn it_follows_the_look_and_jump_rises_and_crouch_dives() {
    for setup in everywhere() {
        let mut run = setup.at([0.0, -20.0, 0.0]).among([sea()]);
        let velocity = run.look(0.0, -30.0).forward().wait(3.0).now().velocity;
        assert!(
            velocity.distance(DVec3::new(0.75_f64.sqrt(), -0.5, 0.0) * 3.5) < 0.01,
            "{velocity:?}"
        );
        assert_near(run.stick(0.0, 0.0).hold(Button::Jump).wait(3.0).now().velocity.y, 3.5, 0.01);
        assert_near(
            run.release(Button::Jump).hold(Button::Crouch).wait(3.0).now().velocity.y,
            -3.5,
            0.01,
        );
    }
}

#[test]
fn left_alone_it_floats_with_its_eyes_dry_and_no_bob() {
    for setup in everywhere() {
        let mut run = setup.at([0.0, -5.0, 0.0]).among([sea()]);
        assert!(run.wait(6.0).peak() < AFLOAT + 1e-3);
        assert_near(run.now().position.y, AFLOAT, 1e-3);
        assert!(run.now().position.y + f64::from(run.now().cues.eye_height) > 0.2);
        run.hold(Button::Jump).look(0.0, 80.0).forward().wait(2.0);
        assert_eq!(modes(&run), ["swim"]);
    }
}

#[test]
fn water_stops_a_dive_at_thirty_metres_a_second_within_six_metres() {
    for (setup, start) in
        everywhere().flat_map(|setup| [0.3, 1.0].map(|start| (setup.clone(), start)))
    {
        let mut run = setup.at([0.0, start, 0.0]).moving([0.0, -30.0, 0.0]).among([sea()]);
        let deepest = run.wait(8.0).frames.iter().map(|frame| frame.position.y).fold(0.0, f64::min);
        assert!((-6.0..-3.0).contains(&deepest), "{deepest}");
        assert_near(run.now().position.y, AFLOAT, 1e-2);
    }
}

#[test]
fn a_current_carries_and_two_meshes_are_one_pool() {
    let river = |low: f64, high: f64| {
        let mut river = Volume::default();
        (river.water, river.current) = (true, Vec3::Z * 2.0);
        block([-99.0, low, -99.0], [99.0, high, 99.0]).into_volume(river)
    };
    let mut run = with_preset(Preset::Parkour)
        .at([0.0, -5.0, 0.0])
        .among([river(-9.0, -3.0), river(-3.0, 0.0)]);
    assert!(run.wait(6.0).now().velocity.distance(DVec3::Z * 2.0) < 1e-3);
    assert_near(run.now().position.y, AFLOAT, 1e-3);
}

#[test]
fn pushing_at_a_low_bank_climbs_out_and_at_a_high_one_does_not() {
    for setup in everywhere() {
        let mut low = setup.clone().at([-1.0, AFLOAT, 0.0]).among([sea(), tower(0.7)]);
        assert_near(low.forward().wait(2.5).now().position.y, 0.7, 1e-3);
        assert_eq!(modes(&low), ["swim", "walk"]);
        let mut high = setup.at([-1.0, AFLOAT, 0.0]).among([sea(), tower(1.0)]);
        assert_eq!(modes(high.forward().wait(2.5)), ["swim"]);
    }
}

#[test]
fn stairs_lead_out_of_a_pool() {
    for setup in everywhere() {
        let steps = stairs(12, 0.25, 0.3).at([0.0, -2.5, 0.0]);
        let mut run = setup.at([0.0, AFLOAT, 0.0]).among([sea(), steps]);
        assert_near(run.forward().wait(4.0).now().position.y, 0.5, 1e-3);
        assert_eq!(modes(&run), ["swim", "walk"]);
    }
}

#[test]
fn whoever_runs_off_a_quay_and_only_holds_forward_comes_up_and_out_the_other_side() {
    for setup in everywhere() {
        let quays =
            [[-9.0, 2.0], [22.0, 90.0]].map(|[from, to]| block([from, -9.0, -3.0], [to, 0.5, 3.0]));
        let mut run = setup.at([0.0, 0.5, 0.0]).among(quays.into_iter().chain([sea()]));
        assert_eq!(modes(run.forward().wait(8.0)), ["walk", "air", "swim", "walk"]);
    }
}

#[test]
fn a_teleport_out_of_water_raises_the_same_events_with_any_scratch() {
    let mut run = with_preset(Preset::Parkour).at([0.0, -5.0, 0.0]).among([sea()]);
    let (mut state, teleport) = (run.wait(0.5).state.clone(), Effect::teleport([9.0, -9.0, 0.0]));
    let mut fresh = Scratch::default();
    step(&mut state, &run.input, &[teleport], &run.rules, &run.world, &mut fresh);
    assert_eq!(run.apply(teleport).ticks(1).now().events, fresh.events());
}

#[test]
fn walking_into_a_current_through_the_side_of_the_water_does_not_flicker() {
    for setup in RATES.map(|rate| with_preset(Preset::Parkour).rate(rate)) {
        let outflow = volume("outflow", [1.0, -1.0, -9.0], [9.0, 5.0, 9.0], |water| {
            (water.water, water.current) = (true, Vec3::X * -5.0);
        });
        let mut run = setup.among([floor(), outflow]);
        run.stick(0.0, 0.2).wait(4.0);
        let swims = run.frames.chunk_by(|a, b| a.mode == b.mode).filter(|it| it[0].mode == "swim");
        // It is carried half a radius out at up to 5 m/s, and walks back at 1.2 m/s.
        let spells: Vec<f64> = swims.map(|spell| spell.len() as f64 * run.dt()).collect();
        assert!(spells.len() > 1, "it never came out");
        assert!(spells[..spells.len() - 1].iter().all(|&spell| spell >= 0.5 * RADIUS / 5.0));
        assert!(spells.len() as f64 <= 4.0 / (0.5 * RADIUS / 1.2), "{spells:?}");
    }
}
