//! A character on the server.

use crate::prediction::schedule::EffectSchedule;
use crate::{PlayerId, Sight};
use freerun::{
    BodyKey, Capsule, Contact, Effect, Event, Game, Geometry, Input, Rules, Scratch, State, step,
};
use std::time::Duration;

/// What one step of a character was given, and what came of it. A recording needs no more.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step<G: Game = ()> {
    /// The input.
    pub input: Input<G>,
    /// The effects.
    pub effects: Vec<Effect>,
    /// The other players' capsules that its body was stepped against.
    pub obstacles: Vec<Capsule>,
    /// The other players' capsules that its moves' shots were tested against.
    pub targets: Vec<Capsule>,
    /// The state that it led to.
    pub state: State<G>,
}

/// A character on the server, and what its latest step was given.
#[derive(Debug)]
pub struct Player<G: Game = ()> {
    id: PlayerId,
    pub(super) state: State<G>,
    pub(super) input: Input<G>,
    effects: Vec<Effect>,
    scratch: Scratch<G>,
    pub(super) schedule: EffectSchedule,
    pub(super) events: Vec<Event<G>>,
    /// Whether it has taken a step in this tick, and those that it took before that one.
    has_stepped: bool,
    earlier_steps: Vec<Step<G>>,
    /// Its obstacles and its targets.
    pub(super) met: [Vec<Capsule>; 2],
    pub(super) sight: Sight,
    pub(super) round_trip: Duration,
    /// The tick of the teleport that brings it back within bounds.
    pub(super) returns_at: u64,
    /// The game's state as it was before the game asked to change it.
    pub(super) unedited: Option<G::State>,
}

impl<G: Game> Player<G> {
    pub(super) fn new(id: PlayerId, state: State<G>) -> Self {
        Self {
            id,
            input: state.last_input().neutral(),
            state,
            effects: Vec::new(),
            scratch: Scratch::default(),
            schedule: EffectSchedule::default(),
            events: Vec::new(),
            has_stepped: false,
            earlier_steps: Vec::new(),
            met: Default::default(),
            sight: Sight::default(),
            round_trip: Duration::ZERO,
            returns_at: 0,
            unedited: None,
        }
    }

    /// Who it is.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// Its state after the latest step.
    pub fn state(&self) -> &State<G> {
        &self.state
    }

    /// The input of the latest step.
    pub fn input(&self) -> &Input<G> {
        &self.input
    }

    /// The effects of the latest step.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The events of the latest step, or with [late inputs](crate::ServerConfig::with_late_inputs), of all
    /// the steps that it took in the server's latest tick.
    pub fn events(&self) -> &[Event<G>] {
        &self.events
    }

    /// The other players' capsules that its body was stepped against in the latest step.
    pub fn obstacles(&self) -> &[Capsule] {
        &self.met[0]
    }

    /// The other players' capsules that its moves' shots were tested against in the latest step.
    pub fn targets(&self) -> &[Capsule] {
        &self.met[1]
    }

    /// Copies of the steps that it took in the server's latest tick, for a recording. There is one, or with
    /// [late inputs](crate::ServerConfig::with_late_inputs), any number.
    pub fn steps(&self) -> impl Iterator<Item = Step<G>> {
        self.earlier_steps.iter().cloned().chain(self.latest_step())
    }

    /// What it ran into or stood on in the latest step.
    pub fn contacts(&self) -> &[Contact] {
        self.scratch.contacts()
    }

    /// What its client was showing when it made the input of the latest step.
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// The round trip to its client, to within a tick or two. It is zero for a local player.
    pub fn round_trip(&self) -> Duration {
        self.round_trip
    }

    /// Forgets the last tick's outcome, and says whether the game has changed its own state since.
    pub(super) fn begin_tick(&mut self) -> bool {
        self.events.clear();
        self.has_stepped = false;
        self.earlier_steps.clear();
        self.met.iter_mut().for_each(Vec::clear);
        self.unedited.take().is_some_and(|unedited| unedited != self.state.game)
    }

    pub(super) fn step_events(&self) -> &[Event<G>] {
        self.scratch.events()
    }

    /// The bodies that it has set off in this tick.
    pub(super) fn triggers(&self) -> impl Iterator<Item = BodyKey> {
        self.events.iter().filter_map(|event| match *event {
            Event::Triggered { body, .. } => Some(body),
            _ => None,
        })
    }

    /// Sets aside the step that it has taken in this tick, if any, before it takes another.
    pub(super) fn keep_step(&mut self) {
        if let Some(step) = self.latest_step() {
            self.earlier_steps.push(step);
            self.met.iter_mut().for_each(Vec::clear);
        }
    }

    fn latest_step(&self) -> Option<Step<G>> {
        self.has_stepped.then(|| Step {
            input: self.input,
            effects: self.effects.clone(),
            obstacles: self.obstacles().to_vec(),
            targets: self.targets().to_vec(),
            state: self.state.clone(),
        })
    }

    pub(super) fn step(&mut self, rules: &Rules<G>, geometry: &dyn Geometry) {
        let tick = self.state.tick() + 1;
        self.effects.clear();
        self.effects.extend(self.schedule.at(tick));
        self.schedule.forget_before(tick + 1);
        step(&mut self.state, &self.input, &self.effects, rules, geometry, &mut self.scratch);
        self.events.extend_from_slice(self.scratch.events());
        self.has_stepped = true;
    }
}
