//! Plays a scenario, one step at a time.

use std::io::Write;

use freerun::{BodyKey, Event, Game, Geometry, Scratch, State, World, step};

use super::Scenario;
use crate::formats::frame::Observer;
use crate::{Frame, Level, Recorder, Result};

/// A [`Scenario`] under way.
#[derive(Debug)]
pub struct Run<G: Game = ()> {
    scenario: Scenario<G>,
    taken: u64,
    state: State<G>,
    scratch: Scratch<G>,
    observer: Observer<G>,
}

impl<G: Game> Run<G> {
    /// The run before its first step, in the level that the scenario's stage gave.
    pub fn new(scenario: &Scenario<G>, level: &Level) -> Result<Self> {
        let (state, rules) = (scenario.start(level)?, scenario.rules(0));
        let mut observer = Observer::default();
        observer.see(state.tick(), 0, state.appearance(rules), &[], rules);
        Ok(Self {
            scenario: scenario.clone(),
            taken: 0,
            state,
            scratch: Scratch::default(),
            observer,
        })
    }

    /// Takes the next step in a world that it may change: doors that the character sets off start
    /// to move, and the scenario's own changes are made. Returns false once there is no step.
    pub fn step_in(&mut self, world: &mut World) -> bool {
        if self.taken < self.scenario.steps() {
            self.scenario.change_world(self.taken, world);
        }
        let stepped = self.step(world);
        let moment = self.scenario.rules(0).moment(self.state.tick());
        self.triggered().filter(|_| stepped).for_each(|body| _ = world.trigger(moment, body));
        stepped
    }

    /// Records the latest [`step_in`](Self::step_in) as a whole tick, of a player who has joined.
    pub fn record<W: Write>(&self, recorder: &mut Recorder<W, G>, id: u64) -> Result<()> {
        let Some(step) = self.taken.checked_sub(1) else { return Ok(()) };
        let Self { scenario, state, .. } = self;
        recorder.retune(scenario.rules(step));
        scenario.changes(step).iter().for_each(|change| recorder.change(change));
        recorder.step(id, &scenario.input(step), scenario.effects(step), state);
        recorder.end_tick()?;
        self.triggered().for_each(|body| recorder.trigger(state.tick(), body));
        Ok(())
    }

    fn triggered(&self) -> impl Iterator<Item = BodyKey> {
        self.frame().events.iter().filter_map(|event| match *event {
            Event::Triggered { body, .. } => Some(body),
            _ => None,
        })
    }

    /// Takes the next step in any geometry, in which no door opens. Returns false, and changes
    /// nothing, once there is none.
    pub fn step(&mut self, geometry: &dyn Geometry) -> bool {
        let Self { scenario, taken, state, scratch, observer } = self;
        if *taken >= scenario.steps() {
            return false;
        }
        let rules = scenario.rules(*taken);
        let events = step(
            state,
            &scenario.input(*taken),
            scenario.effects(*taken),
            rules,
            geometry,
            scratch,
        );
        *taken += 1;
        observer.see(state.tick(), *taken, state.appearance(rules), events, rules);
        true
    }

    /// How many steps it has taken, which is also the number of the next.
    pub fn steps_taken(&self) -> u64 {
        self.taken
    }

    /// The character now.
    pub fn state(&self) -> &State<G> {
        &self.state
    }

    /// What can be seen now, and the events of the latest step.
    pub fn frame(&self) -> &Frame<G> {
        self.observer.frame()
    }
}
