//! A client's inputs, waiting for their ticks.

use super::contact::View;
use crate::protocol::inputs::{Claim, EPOCHS, Inputs};
use crate::protocol::snapshot::{Arrival, Report, STAMPS_PER_SECOND};
use freerun::{Game, Input, Rules};
use std::collections::VecDeque;

/// How far ahead an input is accepted, in seconds.
const HORIZON: f32 = 1.5;
/// How long the last input is repeated when none comes, in seconds.
const REPEAT: f32 = 0.15;

/// A tick's input, what the client knew when it made it, and what it predicted would come of it.
pub(crate) type Arrived<G> = (Input<G>, View, Option<Claim>);

#[derive(Debug, Default)]
pub(crate) struct InputBuffer<G: Game> {
    /// The character's next tick, and the inputs from it on.
    next: u64,
    waiting: VecDeque<Option<Arrived<G>>>,
    epoch: u8,
    /// The last input that was taken, or that a client without a character has sent.
    latest: Input<G>,
    missed: u32,
    /// Whether a new character has yet to get its first input.
    is_starting: bool,
    /// The latest and the slowest arrival since the last report.
    arrivals: Option<(Arrival, Arrival)>,
}

/// What both ends give a new character until its player's inputs can arrive: no movement and no new press.
pub(crate) fn starting_input<G: Game>(held: Input<G>) -> Input<G> {
    held.with_move(0.0, 0.0)
}

impl<G: Game> InputBuffer<G> {
    /// Keeps the first input to come for each tick. A later one cannot replace it, unless the client has
    /// turned its clock back, in which case this returns true. `now` is the server's tick.
    pub fn add(
        &mut self,
        frame: &Inputs<G>,
        now: u64,
        has_character: bool,
        rules: &Rules<G>,
    ) -> bool {
        self.time(Arrival { stamp: frame.stamp, tick: now + 1 }, rules);
        let newer = frame.epoch.wrapping_sub(self.epoch) % EPOCHS;
        if newer > EPOCHS / 2 {
            return false;
        } else if newer > 0 {
            self.epoch = frame.epoch;
            let first = (frame.tick + 1).saturating_sub(frame.inputs.len() as u64);
            self.waiting.truncate(first.saturating_sub(self.next) as usize);
        }
        if !has_character {
            self.latest = frame.inputs.last().map_or(self.latest, |&(input, _)| input);
        } else if !frame.is_idle {
            self.keep(frame, now, rules);
        }
        newer > 0
    }

    fn keep(&mut self, frame: &Inputs<G>, now: u64, rules: &Rules<G>) {
        if frame.tick < self.next || frame.tick > now + u64::from(rules.ticks(HORIZON)) {
            return;
        }
        let newest = (frame.tick - self.next) as usize;
        if self.waiting.len() <= newest {
            self.waiting.resize(newest + 1, None);
        }
        let mut claim = frame.claim;
        for (place, &(input, view)) in
            self.waiting.range_mut(..=newest).rev().zip(frame.inputs.iter().rev())
        {
            let (.., kept) = place.get_or_insert((input, view, None));
            *kept = kept.or(claim.take());
        }
    }

    /// Goes on from a state that the server has just made. `first` is its last input, if the client had no
    /// character until now.
    pub fn restart(&mut self, tick: u64, first: Option<Input<G>>) {
        let passed = (tick + 1).saturating_sub(self.next) as usize;
        self.waiting.drain(..passed.min(self.waiting.len()));
        self.next = tick + 1;
        if let Some(input) = first {
            self.waiting.clear();
            (self.latest, self.missed, self.is_starting) = (input, 0, true);
        }
    }

    pub fn latest(&self) -> Input<G> {
        self.latest
    }

    /// Whether the next input should have come, and has not.
    pub fn is_late(&self) -> bool {
        !self.is_starting && self.waiting.front().is_none_or(Option::is_none)
    }

    /// The input for the next tick, or as an error, what stands in for it.
    pub fn take(&mut self, rules: &Rules<G>) -> Result<Arrived<G>, Input<G>> {
        self.next += 1;
        if let Some(arrived) = self.waiting.pop_front().flatten() {
            (self.latest, self.missed, self.is_starting) = (arrived.0, 0, false);
            return Ok(arrived);
        }
        self.missed = self.missed.saturating_add(1);
        Err(if self.is_starting && self.missed <= rules.ticks(HORIZON) {
            starting_input(self.latest)
        } else if self.missed <= rules.ticks(REPEAT) {
            self.latest
        } else {
            self.latest.neutral()
        })
    }

    pub fn report(&mut self, loss: f32) -> Option<Report> {
        let (latest, slowest) = self.arrivals.take()?;
        Some(Report { latest, slowest, loss: (loss * f32::from(u8::MAX)).round() as u8 })
    }

    fn time(&mut self, arrival: Arrival, rules: &Rules<G>) {
        let (latest, slowest) = self.arrivals.get_or_insert((arrival, arrival));
        let came_later = (arrival.tick - slowest.tick) as f64 * f64::from(rules.dt());
        let left_later =
            f64::from(arrival.stamp.wrapping_sub(slowest.stamp) as i16) / STAMPS_PER_SECOND;
        if came_later > left_later {
            *slowest = arrival;
        }
        *latest = arrival;
    }
}
