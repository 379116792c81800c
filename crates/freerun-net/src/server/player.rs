//! A character on the server.

use crate::prediction::schedule::EffectSchedule;
use crate::{PlayerId, Sight};
use freerun::{
    BodyKey, Capsule, Contact, Effect, Event, Game, Geometry, Input, Rules, Scratch, State, step,
};
use std::time::Duration;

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
    /// The bodies that it has set off in this tick, each with the tick of the step that did.
    triggers: Vec<(u64, BodyKey)>,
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
            triggers: Vec::new(),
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

    /// The other players' capsules that its body was stepped against in the latest tick, for a recording.
    pub fn obstacles(&self) -> &[Capsule] {
        &self.met[0]
    }

    /// The other players' capsules that its moves' shots were tested against in the latest tick.
    pub fn targets(&self) -> &[Capsule] {
        &self.met[1]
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
        self.triggers.clear();
        self.met.iter_mut().for_each(Vec::clear);
        self.unedited.take().is_some_and(|unedited| unedited != self.state.game)
    }

    pub(super) fn step_events(&self) -> &[Event<G>] {
        self.scratch.events()
    }

    pub(super) fn triggers(&self) -> impl Iterator<Item = (u64, BodyKey)> {
        self.triggers.iter().copied()
    }

    pub(super) fn step(&mut self, rules: &Rules<G>, geometry: &dyn Geometry) {
        let tick = self.state.tick() + 1;
        self.effects.clear();
        self.effects.extend(self.schedule.at(tick));
        self.schedule.forget_before(tick + 1);
        step(&mut self.state, &self.input, &self.effects, rules, geometry, &mut self.scratch);
        for event in self.scratch.events() {
            self.events.push(event.clone());
            if let &Event::Triggered { body, .. } = event {
                self.triggers.push((tick, body));
            }
        }
    }
}
