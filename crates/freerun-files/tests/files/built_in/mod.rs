//! What holds for every built-in level, and the means to play one.

mod course;
mod harbour;

use std::collections::{BTreeSet, HashMap};

use freerun::{Button, Event, Input, Rules, Scratch, State, step};
use freerun_files::{Level, LevelOptions, Part, Pilot, Place};

/// A built-in level, with the rules that it is played under.
struct Venue {
    level: Level,
    rules: Rules,
}

impl Venue {
    fn of(name: &str) -> Self {
        Self::at_rate(name, 60)
    }

    fn at_rate(name: &str, tick_rate: u32) -> Self {
        let tuning = Pilot::of_level(name).unwrap().preset().tuning();
        let level = Level::load(name, &LevelOptions::default()).unwrap();
        Self { level, rules: Rules::new(tuning, tick_rate).unwrap() }
    }

    /// Each state and its events, for as long as `input` gives one.
    fn run(
        &self,
        mut state: State,
        mut input: impl FnMut(&State) -> Option<Input>,
    ) -> impl Iterator<Item = (State, Vec<Event>)> {
        let (mut world, mut scratch) = (self.level.world().clone(), Scratch::default());
        std::iter::from_fn(move || {
            let input = input(&state)?;
            let events = step(&mut state, &input, &[], &self.rules, &world, &mut scratch);
            for event in events {
                if let Event::Triggered { body, .. } = *event {
                    world.trigger(self.rules.moment(state.tick()), body);
                }
            }
            Some((state.clone(), events.to_vec()))
        })
    }

    /// The states of a character that starts at `place` and is played for `seconds`.
    fn play(&self, place: &Place, seconds: f32, input: impl Fn(&State) -> Input) -> Vec<State> {
        let run = self.run(place.state(&self.rules), |state| Some(input(state)));
        run.take(self.rules.ticks(seconds) as usize).map(|(state, _)| state).collect()
    }

    fn hold(&self, place: &Place, input: Input, seconds: f32) -> Vec<State> {
        self.play(place, seconds, |_| input)
    }

    fn station(&self, name: &str) -> &Place {
        self.level.stations().iter().find(|station| station.name == name).unwrap()
    }
}

fn sprint() -> Input {
    Input::default().with_move(0.0, 1.0).holding(Button::Sprint)
}

/// At every tick rate, the pilot passes each gate in order, and meets these moves and volumes.
fn assert_line(level: &str, names: &[&str]) {
    for tick_rate in [20, 30, 60, 144, 240] {
        let (venue, mut pilot) =
            (Venue::at_rate(level, tick_rate), Pilot::of_level(level).unwrap());
        let (mut met, mut gates) = (BTreeSet::new(), venue.level.checkpoints().iter().peekable());
        let start = venue.level.spawn().state(&venue.rules).with_tick(12_345);
        let run =
            venue.run(start, |state| (!pilot.is_done()).then(|| pilot.input(state, &venue.rules)));
        for (state, events) in run.take(venue.rules.ticks(Pilot::TIME_LIMIT) as usize) {
            for event in events {
                if let Event::Started { name, .. }
                | Event::TakeOff { reason: name, .. }
                | Event::Entered { name, .. } = event
                {
                    met.insert(name.to_string());
                }
            }
            gates.next_if(|gate| gate.contains(state.position()));
        }
        assert!(pilot.is_done(), "{tick_rate} Hz: failed to {}", pilot.intent());
        assert_eq!(gates.next(), None, "{tick_rate} Hz");
        for &name in names {
            assert!(met.contains(name), "{tick_rate} Hz: no {name}");
        }
    }
}

#[test]
fn every_part_is_closed_and_faces_outward() {
    let levels = [Level::course(), Level::harbour()];
    let is_line = |part: &&Part| part.volume().is_some_and(|volume| volume.line.is_some());
    for part in levels.iter().flat_map(Level::parts).filter(|part| !is_line(part)) {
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
    for venue in [Level::COURSE, Level::HARBOUR].map(Venue::of) {
        assert_eq!(venue.level.spawns().len(), 8);
        for place in venue.level.spawns().iter().chain(venue.level.stations()) {
            let state = venue.hold(place, Input::default(), 1.0).pop().unwrap();
            let drift = state.position().distance(place.position);
            assert!(state.is_grounded() && drift < 0.02, "{}: {drift} m", place.name);
        }
    }
}
