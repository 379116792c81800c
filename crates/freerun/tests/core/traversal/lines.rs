use super::*;

/// Down, round a bend, up a little, and down again.
const BENT: [[f32; 3]; 5] =
    [[-1.0, 0.0, 0.0], [4.0, 0.0, 0.0], [14.0, -6.0, 0.0], [14.0, -4.0, 9.0], [30.0, -12.0, 12.0]];

/// Each kind of line with its mode, and how far below it the feet are.
fn every_line() -> impl Iterator<Item = (Setup, Line, &'static str, f64)> {
    let frictionless = |it: &mut Tuning| (it.zipline.friction, it.rail.friction) = (0.0, 0.0);
    everywhere().flat_map(move |setup| {
        [(Line::Zipline, "zipline", 1.8), (Line::Rail, "rail", 0.0)]
            .map(|(kind, mode, below)| (setup.clone().tune(frictionless), kind, mode, below))
    })
}

#[test]
fn it_keeps_the_speed_along_the_line_and_gains_that_of_the_drop_round_bends() {
    for (setup, kind, mode, below) in every_line() {
        let mut run =
            setup.at([0.0, 0.2 - below, 0.1]).moving([5.0, -1.0, 0.5]).among([line(kind, &BENT)]);
        assert_near(run.wait(0.5).now().velocity.x, 5.0, 1e-2);
        run.until(|now| now.mode != mode);
        for frame in run.since(0.5).iter().filter(|frame| frame.mode == mode) {
            let expected = 25.0 - 2.0 * GRAVITY * (frame.position.y + below);
            assert_near(frame.velocity.length_squared(), expected, 0.002 * expected);
        }
        let leaving =
            DVec3::new(16.0, -8.0, 3.0).normalize_or_zero() * (25.0 + 24.0 * GRAVITY).sqrt();
        assert!(run.now().velocity.distance(leaving) < 0.05, "{:?}", run.now());
        assert_eq!(modes(run.wait(1.0)), [mode, "air"]);
    }
}

#[test]
fn a_fast_fall_is_caught_and_one_out_of_reach_is_not() {
    for (setup, kind, mode, below) in every_line() {
        for (aside, caught) in [(0.3, true), (0.65, false)] {
            let start = [1.0, 3.3 - below, aside];
            let mut run =
                setup.clone().at(start).moving([0.0, -40.0, 0.0]).among([line(kind, &BENT)]);
            assert_eq!(run.wait(0.5).now().mode == mode, caught);
        }
    }
}

#[test]
fn friction_stops_it_where_arithmetic_says() {
    for (setup, kind, _, below) in every_line() {
        let rough = |it: &mut Tuning| (it.zipline.friction, it.rail.friction) = (0.25, 0.25);
        let level = line(kind, &[[-1.0, 0.0, 0.0], [3.0, 0.0, 0.0], [50.0, 0.0, 0.0]]);
        let mut run =
            setup.tune(rough).at([0.0, -below, 0.0]).moving([10.0, 0.0, 0.0]).among([level]);
        assert_near(run.wait(3.0).now().position.x, 100.0 / (2.0 * 0.25 * GRAVITY), 1e-2);
    }
}

#[test]
fn a_jump_lets_go_with_the_momentum_and_only_a_rail_is_landed_on_again() {
    for (setup, kind, mode, below) in every_line() {
        let level = line(kind, &[[-1.0, 0.0, 0.0], [90.0, 0.0, 0.0]]);
        let mut run = setup.at([0.0, -below, 0.0]).moving([12.0, 0.0, 0.0]).among([level]);
        assert_near(run.wait(0.5).tap(Button::Jump).now().velocity.x, 12.0, 1e-2);
        let again = (kind == Line::Rail).then_some(mode);
        assert!(
            modes(run.wait(1.5)).iter().eq([mode, "air"].into_iter().chain(again)),
            "{:?}",
            modes(&run)
        );
    }
}

#[test]
fn an_obstacle_knocks_it_off_for_good() {
    for (setup, kind, mode, below) in every_line() {
        let scene =
            [line(kind, &[[-1.0, 0.0, 0.0], [90.0, -9.0, 0.0]]), wall(&[[5.0, -9.0], [5.0, 9.0]])];
        let mut run = setup.at([0.0, -below, 0.0]).moving([8.0, -0.9, 0.0]).among(scene);
        assert_eq!(modes(run.wait(1.5)), [mode, "air"]);
        run.assert_saw(Event::ended(mode, "blocked"));
    }
}

#[test]
fn a_low_zipline_that_was_dropped_from_is_caught_again_by_a_jump_and_not_by_a_step_down() {
    for setup in everywhere() {
        let dropped = || {
            let low = line(Line::Zipline, &[[-1.0, 2.1, 0.0], [90.0, 2.1, 0.0]]);
            let ledge = block([-9.0, -9.0, -9.0], [3.0, 0.0, 9.0]);
            let mut run = setup.clone().at([0.0, 0.3, 0.0]).among([low, ledge]);
            run.wait(0.5).tap(Button::Crouch).wait(1.0);
            run
        };
        assert_eq!(modes(dropped().forward().wait(1.5)), ["zipline", "air", "walk", "air"]);
        assert_eq!(dropped().tap(Button::Jump).wait(0.5).now().mode, "zipline");
    }
}

#[test]
fn a_rail_that_was_left_is_not_landed_on_again_by_a_step_down_within_its_reach() {
    for setup in everywhere() {
        let rail = line(Line::Rail, &[[-9.0, 0.2, 0.0], [9.0, 0.2, 0.0]]);
        let ledge = block([2.0, -9.0, -9.0], [9.0, 0.0, 9.0]);
        let scene = [rail, ledge, wall(&[[3.3, -9.0], [3.3, 9.0]])];
        let mut run = setup.at([2.5, 0.2, 0.0]).moving([1.5, 0.0, 0.0]).among(scene);
        run.wait(1.0).stick(0.0, -1.0).wait(1.0);
        assert_eq!(modes(&run), ["rail", "air", "walk", "air"]);
    }
}

#[test]
fn a_tap_of_crouch_drops_from_a_zipline_for_good() {
    for setup in everywhere() {
        let high = line(Line::Zipline, &[[-1.0, 1.8, 0.0], [90.0, 1.8, 0.0]]);
        let mut run = setup.among([high]);
        run.wait(0.5).hold(Button::Crouch).wait(0.1).release(Button::Crouch).wait(1.0);
        assert_eq!(modes(&run), ["zipline", "air"]);
    }
}

#[test]
fn a_line_that_is_reached_at_its_end_is_taken_without_a_lurch() {
    for (setup, kind, mode, below) in every_line() {
        let ahead = line(kind, &[[1.1, 0.0, 0.0], [90.0, 0.0, 0.0]]);
        let mut run = setup.at([0.0, 0.1 - below, 0.0]).moving([12.0, 0.0, 0.0]).among([ahead]);
        assert_eq!(run.wait(0.4).now().mode, mode);
        for pair in run.frames.windows(2) {
            let speed = (pair[1].position.x - pair[0].position.x) / run.dt();
            assert!(speed < 12.1, "{mode}: {speed} m/s");
        }
    }
}
