//! Plays a scenario, one step at a time.

use freerun::{Game, Geometry, Scratch, State, step};

use super::Scenario;
use crate::formats::frame::Observer;
use crate::{Frame, Level, Result};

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

    /// Takes the next step. Returns false, and changes nothing, once there is none.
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
