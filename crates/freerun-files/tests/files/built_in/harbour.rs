use freerun::Button::{Grapple, Jump};
use freerun::{DVec3, Event, Input, Preset, Rules, State, Vec3};
use freerun_files::{Level, Pilot};

use super::{Venue, assert_line, sprint};

const QUAY: f64 = 2.0;

fn harbour() -> Venue {
    Venue::of(Level::HARBOUR)
}

fn stands_at(state: &State, height: f64) -> bool {
    state.is_grounded() && (state.position().y - height).abs() < 0.02
}

/// The pilot's states while it means to do one thing.
fn while_it_wants_to(intent: &str, tick_rate: u32) -> Vec<(State, Vec<Event>)> {
    let harbour = Venue::at_rate(Level::HARBOUR, tick_rate);
    let (mut pilot, mut intents) = (Pilot::of_level(Level::HARBOUR).unwrap(), Vec::new());
    let run = harbour.run(harbour.level.spawn().state(&harbour.rules), |state| {
        let input = pilot.input(state, &harbour.rules);
        intents.push(pilot.intent());
        (!pilot.is_done()).then_some(input)
    });
    let ticks: Vec<_> = run.take(harbour.rules.ticks(Pilot::TIME_LIMIT) as usize).collect();
    ticks.into_iter().zip(intents).filter(|(_, now)| *now == intent).map(|(tick, _)| tick).collect()
}

#[test]
fn the_pilot_meets_every_move_volume_and_gate_at_any_tick_rate() {
    let moves = ["vault", "wall_climb", "ledge", "ladder", "zipline", "rail", "grapple", "swim"];
    let volumes = ["door mat", "updraught", "launch", "low gravity", "teleporter", "race"];
    assert_line(Level::HARBOUR, &[moves.as_slice(), &volumes].concat());
}

#[test]
fn the_pilot_surfs_the_roof_for_a_second_or_more() {
    // The north face, from its eaves at z = 4 and y = 1, rises 21 m in 17.5.
    let normal = Vec3::new(0.0, 17.5, -21.0).normalize_or_zero();
    let on_roof = |state: &State| {
        let centre = state.position() + DVec3::Y * 0.35;
        DVec3::new(0.0, 1.0, 4.0).to(centre).dot(normal) < 0.4 && centre.y > 1.0
    };
    for tick_rate in [20, 60, 240] {
        let run = while_it_wants_to("surf the roof", tick_rate);
        let surfing = run.iter().filter(|(state, _)| on_roof(state) && state.mode() == "air");
        assert!(surfing.count() >= tick_rate as usize, "{tick_rate} Hz");
    }
}

#[test]
fn with_quakes_air_the_roof_is_surfed_to_its_far_end() {
    let harbour = Venue { rules: Rules::new(Preset::Quake.tuning(), 60).unwrap(), ..harbour() };
    let height_at_the_end = |sideways| {
        let states = harbour.play(harbour.station("Surf"), 8.0, |state| {
            if state.position().y > 22.0 {
                sprint()
            } else {
                Input::default().with_move(sideways, 0.0)
            }
        });
        states.iter().map(State::position).find(|at| at.x < 59.0).map(|at| at.y)
    };
    assert!(height_at_the_end(1.0).is_some_and(|y| y > 5.0), "{:?}", height_at_the_end(1.0));
    assert_eq!(height_at_the_end(0.0), None);
}

#[test]
fn stations_that_need_only_a_sprint_lead_where_their_signs_say() {
    let harbour = harbour();
    let leads = |name, seconds, arrived: fn(&State) -> bool| {
        let states = harbour.hold(harbour.station(name), sprint(), seconds);
        assert!(states.iter().any(arrived), "{name}: {:?}", states.last().unwrap().position());
    };
    leads("Vault", 3.2, |state| state.position().z < -38.0);
    leads("Door", 2.0, |state| state.position().z < -56.0);
    leads("Ladder", 6.0, |state| stands_at(state, 22.0));
    leads("Zipline", 8.0, |state| stands_at(state, 7.0));
    leads("Updraught", 5.0, |state| stands_at(state, 18.0));
    leads("Rail", 8.0, |state| stands_at(state, QUAY));
    leads("Launch", 4.0, |state| stands_at(state, 12.0));
    leads("Teleporter", 2.0, |state| stands_at(state, 32.0));
    leads("Current", 12.0, |state| stands_at(state, 0.5) && state.position().x < 38.0);
    leads("Swim", 2.0, |state| state.mode() == "swim");
}

#[test]
fn the_current_carries_a_swimmer_who_does_nothing_to_the_landing_stage() {
    let harbour = harbour();
    let states = harbour.play(harbour.station("Current"), 20.0, |state| {
        if state.position().x > 105.0 { sprint() } else { Input::default() }
    });
    let [before, after] = [5, 15].map(|second| states[60 * second].position().x);
    assert!((before - after - 4.0 * 10.0).abs() < 0.05, "from {before} to {after}");
    assert!(states.last().unwrap().position().x < 38.4);
}

#[test]
fn the_door_is_shut_until_its_mat_is_stepped_on() {
    let harbour = harbour();
    let mut state = harbour.station("Door").state(&harbour.rules);
    let mut scratch = freerun::Scratch::default();
    for _ in 0..180 {
        freerun::step(
            &mut state,
            &sprint(),
            &[],
            &harbour.rules,
            harbour.level.world(),
            &mut scratch,
        );
    }
    assert!((state.position().z + 52.15 - 0.35).abs() < 0.01, "{state:?}");
}

#[test]
fn the_gap_to_the_lighthouse_takes_the_weak_gravity() {
    let crosses = |follows_gravity| {
        let mut tuning = Preset::Parkour.tuning();
        tuning.jump.follows_gravity = follows_gravity;
        let harbour = Venue { rules: Rules::new(tuning, 60).unwrap(), ..harbour() };
        let states = harbour.play(harbour.station("Low gravity"), 5.0, |state| {
            sprint().with_button(Jump, state.position().z > -21.0)
        });
        states.iter().any(|state| stands_at(state, 10.0))
    };
    assert!(crosses(true) && !crosses(false));
}

#[test]
fn the_peg_catches_the_rope() {
    let (beam, peg) = (DVec3::new(120.0, 44.5, 20.0), DVec3::new(119.0, 31.0, 20.0));
    let harbour = harbour();
    let states = harbour.play(harbour.station("Rope and peg"), 4.0, |state| {
        let (_, pitch) = state.angles_toward(state.eye(&harbour.rules).to(beam));
        let on_plank = state.position().x > 135.0;
        let input = if on_plank { sprint() } else { Input::default() };
        input.with_look(0.0, pitch).with_button(Grapple, state.position().x < 140.0)
    });
    // A straight rope would carry on to about as far beyond the beam as it began before it.
    let beyond: Vec<_> = states.iter().filter(|state| state.position().x < peg.x).collect();
    assert!(beyond.iter().any(|state| state.mode() == "grapple" && state.position().y > 28.0));
    assert!(beyond.iter().all(|state| state.position().distance(peg) < 13.0));
}

#[test]
fn every_ladder_in_the_water_leads_out_of_it() {
    let harbour = harbour();
    let ladders = harbour.level.parts().iter().filter(|part| part.surface().ladder);
    let mut climbed = 0;
    for ladder in ladders {
        let corners = || ladder.corners().flatten();
        let (low, high) =
            (corners().reduce(DVec3::min).unwrap(), corners().reduce(DVec3::max).unwrap());
        if low.y > 0.0 {
            continue;
        }
        // It is thin from front to back, and only its front has water before it.
        let thin = if high.x - low.x < high.z - low.z { DVec3::X } else { DVec3::Z };
        let leads_out = |out: DVec3| {
            let feet = DVec3 { y: -1.4, ..low.lerp(high, 0.5) + out };
            let start = State::new(feet, &harbour.rules).with_facing((-out).as_vec3());
            let run = harbour.run(start, |_| Some(Input::default().with_move(0.0, 1.0)));
            let mut run = run.take(600).skip_while(|(state, _)| state.mode() != "ladder");
            run.any(|(state, _)| stands_at(&state, high.y))
        };
        assert!(leads_out(thin) || leads_out(-thin), "{}", ladder.name());
        climbed += 1;
    }
    assert!(climbed > 20);
}

#[test]
fn a_tuning_that_cannot_swim_walks_out_by_the_slipway_or_a_shore() {
    let harbour =
        Venue { rules: Rules::new(Preset::Platformer.tuning(), 60).unwrap(), ..harbour() };
    for (x, z, way) in [
        (52.0, 25.0, -Vec3::X),
        (100.0, -175.0, -Vec3::Z),
        (250.0, 0.0, -Vec3::X),
        (0.0, 245.0, -Vec3::Z),
    ] {
        let start = State::new([x, -7.0, z], &harbour.rules).with_facing(way);
        let mut run = harbour.run(start, |_| Some(sprint())).take(480);
        assert!(run.any(|(state, _)| state.is_grounded() && state.position().y > 1.8), "{x}, {z}");
    }
}
