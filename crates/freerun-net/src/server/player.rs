//! A character on the server.

use crate::prediction::schedule::EffectSchedule;
use crate::protocol::record::Record;
use crate::replication::track::{MEMORY, Track};
use crate::{PlayerId, Sight};
use freerun::{Contact, Effect, Event, Game, Geometry, Input, Rules, Scratch, State, step};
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
    pub(crate) track: Track,
    pub(super) sight: Sight,
    pub(super) round_trip: Duration,
    /// The tick of the teleport that brings it back within bounds.
    pub(super) returns_at: u64,
    /// The game's state as it was before the game asked to change it.
    pub(super) unedited: Option<G::State>,
    spawns: u8,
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
            track: Track::default(),
            sight: Sight::default(),
            round_trip: Duration::ZERO,
            returns_at: 0,
            unedited: None,
            spawns: 0,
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

    /// The events of the latest step.
    pub fn events(&self) -> &[Event<G>] {
        self.scratch.events()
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

    pub(super) fn respawn(&mut self, state: State<G>) {
        self.spawns = self.spawns.wrapping_add(64);
        self.state = state;
    }

    pub(super) fn step(&mut self, rules: &Rules<G>, geometry: &dyn Geometry) {
        let tick = self.state.tick() + 1;
        self.effects.clear();
        self.effects.extend(self.schedule.at(tick));
        self.schedule.forget_before(tick + 1);
        step(&mut self.state, &self.input, &self.effects, rules, geometry, &mut self.scratch);
        self.track
            .push(Record::capture(&self.state, self.spawns, rules, geometry), rules.ticks(MEMORY));
    }
}
