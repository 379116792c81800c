//! Checks whether a client predicts its own character correctly, and sends the exact state when it
//! does not.

use crate::protocol::bits::to_bytes;
use crate::protocol::channel::{Channel, Kind};
use crate::protocol::{Exact, inputs::Claim};
use freerun::{Event, Game, Rules, State};
use std::collections::VecDeque;

/// The most events that go with an exact state.
const MAX_EVENTS: usize = 32;
/// An exact state larger than this goes reliably and once, instead of with every snapshot.
const LARGE: usize = 1100;
/// Seconds before a large state is sent again, should the client have had no use for it.
const LARGE_RETRY: f32 = 1.5;

#[derive(Debug, Default)]
pub(crate) struct Agreement<G: Game> {
    /// The latest tick at which the client is known to be wrong.
    wrong_at: u64,
    /// The latest exact state that the client has started from.
    basis: u64,
    /// The client knows what really happened up to this tick.
    settled: u64,
    /// What has happened since.
    events: VecDeque<(u64, Event<G>)>,
    large_sent_at: Option<u64>,
    /// How often the client has gone from right to wrong.
    pub faults: u64,
}

impl<G: Game> Agreement<G> {
    /// Notes that the client cannot have predicted the state at this tick.
    pub fn break_at(&mut self, tick: u64) {
        self.faults += u64::from(self.basis > 0 && self.basis >= self.wrong_at);
        self.wrong_at = self.wrong_at.max(tick);
    }

    pub fn acknowledge(&mut self, basis: u64) {
        self.basis = self.basis.max(basis);
        self.settle(basis);
    }

    /// Takes the outcome of a step, and compares it with the client's claim.
    pub fn check(&mut self, state: &State<G>, events: &[Event<G>], claim: Option<Claim>) {
        self.events.extend(events.iter().map(|event| (state.tick(), event.clone())));
        if let Some(excess) = self.events.len().checked_sub(MAX_EVENTS + 1) {
            self.settle(self.events[excess].0);
        }
        // A claim that the client made before it was last corrected is already known to be wrong,
        // and is ignored.
        match claim.filter(|claim| claim.basis >= self.wrong_at) {
            Some(claim) if claim.hash == state.hash() as u32 => self.settle(state.tick()),
            Some(_) => self.break_at(state.tick()),
            None => {}
        }
    }

    /// Sends the exact state, if the client has yet to acknowledge one from after its last fault.
    pub fn send(&mut self, state: &State<G>, rules: &Rules<G>, channel: &mut Channel) {
        let awaited = |sent: u64| {
            let overdue = state.tick() > sent + u64::from(rules.ticks(LARGE_RETRY))
                && channel.reliable().is_idle();
            self.basis < sent && !overdue
        };
        if self.basis >= self.wrong_at || self.large_sent_at.is_some_and(awaited) {
            return;
        }
        let events = self.events.iter().cloned().collect();
        let bytes = to_bytes(&Exact { state: state.clone(), since: self.settled, events });
        if bytes.len() > LARGE {
            self.large_sent_at = Some(state.tick());
            channel.send_reliably(Kind::Exact, &bytes);
        } else {
            channel.send(Kind::Exact, &bytes);
        }
    }

    fn settle(&mut self, tick: u64) {
        self.settled = self.settled.max(tick);
        while self.events.pop_front_if(|(at, _)| *at <= tick).is_some() {}
    }
}
