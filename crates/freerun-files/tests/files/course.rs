use std::collections::{BTreeSet, HashMap};

use freerun::{Button, Event, Input, Rules, Scratch, State, Tuning, step};
use freerun_files::{Level, Pilot, Place};

fn rules(tick_rate: u32) -> Rules {
    Rules::new(Tuning::default(), tick_rate).unwrap()
}

/// The states of a character that starts at `place` and is played for `seconds`.
fn play(level: &Level, place: &Place, seconds: f32, input: impl Fn(&State) -> Input) -> Vec<State> {
    let rules = rules(60);
    let (mut state, mut scratch) = (place.state(&rules), Scratch::default());
    let tick = |_| {
        let input = input(&state);
        step(&mut state, &input, &[], &rules, level.world(), &mut scratch);
        state.clone()
    };
    (0..rules.ticks(seconds)).map(tick).collect()
}

fn hold(level: &Level, place: &Place, input: Input, seconds: f32) -> Vec<State> {
    play(level, place, seconds, |_| input)
}

fn station<'a>(level: &'a Level, name: &str) -> &'a Place {
    level.stations().iter().find(|station| station.name == name).unwrap()
}

fn sprint() -> Input {
    Input::default().with_move(0.0, 1.0).holding(Button::Sprint)
}

#[test]
fn every_part_is_closed_and_faces_outward() {
    for part in Level::course().parts() {
        let mut edges = HashMap::<_, i32>::new();
        for &[a, b, c] in part.triangles() {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
            }
        }
        assert!(edges.values().all(|&uses| uses == 0), "{} is open", part.name());
        let volume: f64 = part.corners().map(|[a, b, c]| a.cross(b).dot(c)).sum();
        assert!(volume > 0.0, "{} is inside out", part.name());
    }
}

#[test]
fn a_character_can_stand_at_every_spawn_point_and_station() {
    let level = Level::course();
    assert_eq!(level.spawns().len(), 8);
    for place in level.spawns().iter().chain(level.stations()) {
        let state = hold(&level, place, Input::default(), 1.0).pop().unwrap();
        let drift = state.position().distance(place.position);
        assert!(state.is_grounded() && drift < 0.02, "{}: {drift} m", place.name);
    }
}

#[test]
fn the_launch_pad_reaches_the_tower_with_or_without_steering() {
    let level = Level::course();
    let mut belt = level.spawn().clone();
    belt.position = [0.0, 7.1, -137.0].into();
    let mut pad = belt.clone();
    pad.position.z = -141.0;
    let forward = Input::default().with_move(0.0, 1.0);
    for (place, input) in [(pad, Input::default()), (belt, forward)] {
        let states = hold(&level, &place, input, 6.0);
        assert!(states.iter().any(|state| state.is_grounded() && state.position().y > 100.0));
    }
}

#[test]
fn the_lift_carries_a_character_to_the_top_of_the_tower() {
    let level = Level::course();
    let lift = level.parts().iter().find(|part| part.name() == "tower/lift");
    let mut place = level.spawn().clone();
    place.position = lift.unwrap().pose().position;
    let state = hold(&level, &place, Input::default(), 16.0).pop().unwrap();
    assert!((state.position().y - 110.0).abs() < 0.02, "{state:?}");
}

#[test]
fn the_pilot_uses_every_move_and_passes_every_gate_at_any_tick_rate() {
    let level = Level::course();
    for tick_rate in [20, 30, 60, 144, 240] {
        let rules = rules(tick_rate);
        let mut state = level.spawn().state(&rules).with_tick(12_345);
        let (mut scratch, mut pilot) = (Scratch::default(), Pilot::new());
        let (mut used, mut gates) = (BTreeSet::new(), level.checkpoints().iter().peekable());
        for _ in 0..rules.ticks(Pilot::TIME_LIMIT) {
            let input = pilot.input(&state, &rules);
            for event in step(&mut state, &input, &[], &rules, level.world(), &mut scratch) {
                if let Event::Started { name, .. } | Event::TakeOff { reason: name, .. } = event {
                    used.insert(name.to_string());
                }
            }
            gates.next_if(|gate| gate.contains(state.position()));
        }
        assert!(pilot.is_done(), "{tick_rate} Hz: failed to {}", pilot.intent());
        assert_eq!(gates.next(), None, "{tick_rate} Hz");
        let moves = "jump mantle slide stim wall_run wall_jump blink launch_pad slide_jump grapple wingsuit";
        for name in moves.split(' ') {
            assert!(used.contains(name), "{tick_rate} Hz: no {name}");
        }
    }
}

#[test]
fn each_wall_of_the_park_can_be_run_from_its_station() {
    let level = Level::course();
    for (name, yaw, jump_at) in [
        ("Straight walls", 12.0, 50),
        ("Leaning walls", 15.0, 55),
        ("Leaning walls", -17.0, 50),
        ("Curved wall", 0.0, 130),
    ] {
        let states = play(&level, station(&level, name), 5.0, |state| {
            sprint().with_look(yaw, 0.0).with_button(Button::Jump, state.tick() == jump_at)
        });
        let on_wall = states.iter().filter(|state| state.mode() == "wall_run").count();
        assert!(on_wall > 40, "{name}, {yaw}°: {on_wall} ticks on the wall");
    }
}

#[test]
fn the_gap_of_the_park_takes_a_swing() {
    let level = Level::course();
    let crosses = |with_rope: bool| {
        let states = play(&level, station(&level, "Swing"), 6.0, |state| {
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
