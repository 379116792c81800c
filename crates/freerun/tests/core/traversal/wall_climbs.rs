use super::*;

fn run_up(setup: Setup, yaw: f64) -> Run {
    let mut run = setup.among([floor(), block([1.0, 0.0, -30.0], [9.0, 20.0, 30.0])]);
    run.look(yaw, 0.0).forward().wait(0.3).hold(Button::Jump);
    run
}

#[test]
fn it_runs_up_by_its_height_once_until_the_next_landing() {
    for setup in everywhere() {
        let mut run = run_up(setup, 0.0);
        run.until(|now| now.mode == "wall_climb");
        let start = run.frames[run.frames.len() - 2].position.y;
        assert_near(run.wait(2.0).peak() - start, 2.5, 2e-3);
        run.release(Button::Jump).ticks(1).hold(Button::Jump).wait(0.3);
        assert_eq!(modes(&run), ["walk", "air", "wall_climb", "air", "walk", "air", "wall_climb"]);
    }
}

#[test]
fn it_needs_the_stick_within_thirty_degrees_of_square() {
    for setup in everywhere() {
        for (yaw, climbs) in [(29.0, true), (-32.0, false)] {
            assert_eq!(
                !run_up(setup.clone(), yaw).wait(1.0).in_mode("wall_climb").is_empty(),
                climbs
            );
        }
    }
}

#[test]
fn a_new_press_kicks_away_from_the_wall() {
    for setup in everywhere() {
        let mut run = run_up(setup, 0.0);
        run.wait(0.3).release(Button::Jump).stick(0.0, 0.0).ticks(1).tap(Button::Jump);
        let expected = DVec3::new(-5.0, 6.0 - GRAVITY * run.dt(), 0.0);
        assert!(run.now().velocity.distance(expected) < 0.01, "{:?}", run.now());
        run.assert_saw(Event::take_off("wall_kick"));
    }
}
