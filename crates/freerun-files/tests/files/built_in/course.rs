use freerun::{Button, Input};
use freerun_files::Level;

use super::{Venue, assert_line, sprint};

#[test]
fn the_launch_pad_reaches_the_tower_with_or_without_steering() {
    let course = Venue::of(Level::COURSE);
    let mut belt = course.level.spawn().clone();
    belt.position = [0.0, 7.1, -137.0].into();
    let mut pad = belt.clone();
    pad.position.z = -141.0;
    let forward = Input::default().with_move(0.0, 1.0);
    for (place, input) in [(pad, Input::default()), (belt, forward)] {
        let states = course.hold(&place, input, 6.0);
        assert!(states.iter().any(|state| state.is_grounded() && state.position().y > 100.0));
    }
}

#[test]
fn the_lift_carries_a_character_to_the_top_of_the_tower() {
    let course = Venue::of(Level::COURSE);
    let lift = course.level.parts().iter().find(|part| part.name() == "tower/lift");
    let mut place = course.level.spawn().clone();
    place.position = lift.unwrap().pose().position;
    let state = course.hold(&place, Input::default(), 16.0).pop().unwrap();
    assert!((state.position().y - 110.0).abs() < 0.02, "{state:?}");
}

#[test]
fn the_pilot_uses_every_move_and_passes_every_gate_at_any_tick_rate() {
    let moves =
        "jump mantle slide stim wall_run wall_jump blink launch_pad slide_jump grapple wingsuit";
    assert_line(Level::COURSE, &moves.split(' ').collect::<Vec<_>>());
}

#[test]
fn each_wall_of_the_park_can_be_run_from_its_station() {
    let course = Venue::of(Level::COURSE);
    for (name, yaw, jump_at) in [
        ("Straight walls", 12.0, 50),
        ("Leaning walls", 15.0, 55),
        ("Leaning walls", -17.0, 50),
        ("Curved wall", 0.0, 130),
    ] {
        let states = course.play(course.station(name), 5.0, |state| {
            sprint().with_look(yaw, 0.0).with_button(Button::Jump, state.tick() == jump_at)
        });
        let on_wall = states.iter().filter(|state| state.mode() == "wall_run").count();
        assert!(on_wall > 40, "{name}, {yaw}°: {on_wall} ticks on the wall");
    }
}

#[test]
fn the_gap_of_the_park_takes_a_swing() {
    let course = Venue::of(Level::COURSE);
    let crosses = |with_rope: bool| {
        let states = course.play(course.station("Swing"), 6.0, |state| {
            let at = state.position();
            let (yaw, pitch) = state.angles_toward(at.to([-67.0, 24.0, 0.0].into()));
            let hooked = with_rope && (-76.0..-51.0).contains(&at.x);
            let input = sprint().with_button(Button::Grapple, hooked);
            if at.x > -60.0 { input.with_look(yaw, pitch) } else { input }
        });
        states.iter().any(|s| s.is_grounded() && s.position().x < -80.0 && s.position().y > 6.0)
    };
    assert!(crosses(true) && !crosses(false));
}
