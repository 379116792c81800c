//! The player's own character: stepped ahead of the server, and replayed when the server knows better.

use super::contact::{View, Viewer, WithCharacters};
use super::ledger::{Dated, Ledger};
use crate::ClientEvent;
use crate::prediction::schedule::{EffectSchedule, RulesSchedule};
use crate::protocol::Exact;
use crate::replication::others::Others;
use crate::replication::world::{Level, WorldReplica};
use freerun::{
    Appearance, Effect, Game, Input, Quat, Region, Rules, Scratch, Sink, State, Vec3, step,
};
use std::collections::VecDeque;

/// How many seconds can be replayed.
pub(crate) const HISTORY: f32 = 3.0;
/// An event that a correction moves by up to this many seconds is still the same event.
const EVENT_SLACK: f32 = 0.25;
/// The time constant with which a correction fades from view, in seconds.
const SMOOTHING: f32 = 0.1;
/// A correction longer than this many metres is shown at once.
const MAX_SMOOTHED: f32 = 5.0;
/// What is left of a correction is dropped once it is under this many metres.
const FADED: f32 = 1e-4;

/// A tick's input, with what was known of the others when it was made.
type Command<G> = (Input<G>, View);

/// What a step needs beside the character.
pub(crate) struct Surroundings<'a, 'w, G: Game> {
    pub rules: &'a RulesSchedule<G>,
    pub effects: &'a EffectSchedule,
    pub others: &'a Others<G>,
    /// Ticks between snapshots.
    pub interval: u32,
    pub level: &'a mut Level<'w>,
    pub world: &'a mut WorldReplica,
}

#[derive(Debug)]
pub(crate) struct Predictor<G: Game> {
    /// Each tick's input and view, and the state that they led to, up to the present. Never empty.
    history: VecDeque<(Command<G>, State<G>)>,
    /// The tick of the latest exact state.
    basis: u64,
    ledger: Ledger<G>,
    stepper: Stepper<G>,
    /// From where the character is to where it is shown.
    shift: Vec3,
    turn: Quat,
}

impl<G: Game> Predictor<G> {
    pub fn new(exact: Exact<G>, out: &mut Vec<ClientEvent<G>>) -> Self {
        let mut ledger = Ledger::default();
        out.push(ClientEvent::Spawned);
        ledger.revise(exact.since, exact.events, 0, out);
        Self {
            basis: exact.state.tick(),
            history: [((*exact.state.last_input(), View::default()), exact.state)].into(),
            ledger,
            stepper: Stepper::default(),
            shift: Vec3::ZERO,
            turn: Quat::IDENTITY,
        }
    }

    pub fn state(&self) -> &State<G> {
        &self.history[self.history.len() - 1].1
    }

    pub fn basis(&self) -> u64 {
        self.basis
    }

    /// The earliest tick that can be replayed from.
    pub fn oldest(&self) -> u64 {
        self.history[0].1.tick()
    }

    /// Up to `count` of the latest inputs, oldest first.
    pub fn inputs(&self, count: usize) -> Vec<Command<G>> {
        self.history
            .range(self.history.len().saturating_sub(count).max(1)..)
            .map(|&(input, _)| input)
            .collect()
    }

    pub fn advance(
        &mut self,
        input: Command<G>,
        around: &mut Surroundings<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) {
        let mut state = self.state().clone();
        self.stepper.step(&mut state, &input, around);
        self.ledger.give(state.tick(), self.stepper.scratch.events(), out);
        let memory = around.rules.at(state.tick()).ticks(HISTORY);
        self.ledger.forget_before(state.tick().saturating_sub(2 * u64::from(memory)));
        if self.history.len() > memory as usize {
            self.history.pop_front();
        }
        self.history.push_back((input, state));
    }

    /// Takes an exact state, and the earliest tick whose effects or tuning were learnt of too late.
    ///
    /// Returns how far that moved the character, if the prediction was wrong.
    pub fn reconcile(
        &mut self,
        exact: Option<Exact<G>>,
        stale_from: Option<u64>,
        around: &mut Surroundings<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<f32> {
        let exact = exact
            .filter(|exact| exact.state.tick() > self.basis && exact.state.tick() >= self.oldest());
        if exact.is_none() && stale_from.is_none() {
            return None;
        }
        let before = self.state().clone();
        let (mut since, mut events, mut wrong) = (None, Vec::new(), false);
        if let Some(exact) = exact {
            (since, events) = (Some(exact.since.max(self.basis)), exact.events);
            wrong = self.rebase(exact.state);
        }
        let mut start = self.oldest();
        if wrong || stale_from.is_some() {
            if since.is_none() {
                start = stale_from?.saturating_sub(1).clamp(start, before.tick());
            }
            self.replay(start, around, &mut events);
        } else {
            events.extend_from_slice(self.ledger.after(start));
        }
        let rules = around.rules.at(start);
        self.ledger.revise(since.unwrap_or(start), events, rules.ticks(EVENT_SLACK), out);
        (wrong || before.hash() != self.state().hash()).then(|| self.hide_jump(&before, rules))
    }

    /// Drops all that came after a tick, and returns how far that moved the character.
    pub fn turn_back(
        &mut self,
        tick: u64,
        around: &mut Surroundings<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<f32> {
        let (tick, before) = (tick.max(self.oldest()), self.state().clone());
        (tick < before.tick()).then(|| {
            self.history.truncate((tick - self.oldest()) as usize + 1);
            self.ledger.revise(tick, Vec::new(), 0, out);
            around.world.rewind(around.level, tick);
            self.hide_jump(&before, around.rules.at(tick))
        })
    }

    /// From where the character is to where it is shown.
    pub fn shift(&self) -> Vec3 {
        self.shift
    }

    pub fn fade(&mut self, elapsed: f32) {
        let kept = (-elapsed / SMOOTHING).exp();
        self.shift = if self.shift.length() > FADED { self.shift * kept } else { Vec3::ZERO };
        self.turn = Quat::IDENTITY.lerp(self.turn, kept);
    }

    /// The character `share` of the way from the last tick to the present one.
    pub fn appearance(&self, share: f32, rules: &Rules<G>) -> Appearance<G> {
        let previous = &self.history[self.history.len().saturating_sub(2)].1;
        let mut seen = previous.appearance(rules).lerp(&self.state().appearance(rules), share);
        seen.position = seen.position.offset(self.shift);
        seen.frame = self.turn * seen.frame;
        seen
    }

    /// Starts the history from an exact state, and says whether that differs from the prediction.
    fn rebase(&mut self, exact: State<G>) -> bool {
        self.basis = exact.tick();
        let past = (self.basis - self.oldest()).min(self.history.len() as u64 - 1);
        self.history.drain(..past as usize);
        let predicted = std::mem::replace(&mut self.history[0].1, exact);
        predicted.hash() != self.history[0].1.hash()
    }

    fn replay(&mut self, start: u64, around: &mut Surroundings<G>, events: &mut Vec<Dated<G>>) {
        around.world.rewind(around.level, start);
        let first = (start - self.oldest()) as usize;
        let mut state = self.history[first].1.clone();
        for (input, kept) in self.history.range_mut(first + 1..) {
            self.stepper.step(&mut state, input, around);
            events.extend(
                self.stepper.scratch.events().iter().map(|event| (state.tick(), event.clone())),
            );
            kept.clone_from(&state);
        }
    }

    /// Keeps the view where it was, to fade to the truth. Returns the size of the jump.
    fn hide_jump(&mut self, before: &State<G>, rules: &Rules<G>) -> f32 {
        let (before, after) = (before.appearance(rules), self.state().appearance(rules));
        let jump = after.position.to(before.position);
        (self.shift, self.turn) =
            (self.shift + jump, (self.turn * before.frame * after.frame.inverse()).normalize());
        if before.teleports != after.teleports || self.shift.length() > MAX_SMOOTHED {
            (self.shift, self.turn) = (Vec3::ZERO, Quat::IDENTITY);
        }
        jump.length()
    }
}

/// Steps a character as the server will.
#[derive(Debug, Default)]
struct Stepper<G: Game> {
    scratch: Scratch<G>,
    effects: Vec<Effect>,
}

impl<G: Game> Stepper<G> {
    fn step(
        &mut self,
        state: &mut State<G>,
        &(input, view): &Command<G>,
        around: &mut Surroundings<G>,
    ) {
        let tick = state.tick() + 1;
        let (rules, geometry) = (around.rules.at(tick), around.level.geometry());
        self.effects.clear();
        self.effects.extend(around.effects.at(tick));
        let viewer = Viewer { view, tick, interval: around.interval, rules, geometry };
        let gather =
            |region: &Region, sink: &mut Sink<'_>| around.others.gather(&viewer, region, sink);
        let geometry = WithCharacters(geometry, gather);
        let events = step(state, &input, &self.effects, rules, &geometry, &mut self.scratch);
        around.world.predict(around.level, rules.moment(tick), events);
    }
}
