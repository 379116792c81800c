//! A client's inputs, waiting for their ticks.

use crate::protocol::inputs::{Claim, Inputs};
use crate::protocol::snapshot::{Arrival, Report, STAMPS_PER_SECOND};
use freerun::{Game, Input, Rules};
use std::collections::VecDeque;

/// How far ahead an input is accepted, in seconds.
const HORIZON: f32 = 1.5;
/// How long the last input is repeated when none comes, in seconds.
const REPEAT: f32 = 0.15;

#[derive(Debug, Default)]
pub(crate) struct InputBuffer<G: Game> {
    /// From the next tick on.
    waiting: VecDeque<Option<(Input<G>, Option<Claim>)>>,
    missed: u32,
    /// The latest and the slowest arrival since the last report.
    arrivals: Option<(Arrival, Arrival)>,
}

impl<G: Game> InputBuffer<G> {
    /// Keeps the first input to come for each tick from `next` on. A later one cannot replace it.
    pub fn add(&mut self, frame: &Inputs<G>, next: u64, rules: &Rules<G>) {
        self.time(Arrival { stamp: frame.stamp, tick: next }, rules);
        let Some(newest) =
            frame.tick.checked_sub(next).filter(|&ahead| ahead < rules.ticks(HORIZON).into())
        else {
            return;
        };
        let newest = newest as usize;
        if self.waiting.len() <= newest {
            self.waiting.resize(newest + 1, None);
        }
        let mut claim = frame.claim;
        for (place, &input) in
            self.waiting.range_mut(..=newest).rev().zip(frame.inputs.iter().rev())
        {
            let (_, kept) = place.get_or_insert((input, None));
            *kept = kept.or(claim.take());
        }
    }

    /// The input for the next tick, and the client's claim about it. None if it has not come.
    pub fn take(&mut self) -> Option<(Input<G>, Option<Claim>)> {
        let taken = self.waiting.pop_front().flatten();
        self.missed = if taken.is_some() { 0 } else { self.missed.saturating_add(1) };
        taken
    }

    /// What stands in for an input that has not come.
    pub fn guess(&self, previous: Input<G>, rules: &Rules<G>) -> Input<G> {
        if self.missed <= rules.ticks(REPEAT) { previous } else { previous.neutral() }
    }

    pub fn report(&mut self, loss: f32) -> Option<Report> {
        let (latest, slowest) = self.arrivals.take()?;
        Some(Report { latest, slowest, loss: (loss * 255.0).round() as u8 })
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
