//! The clock that the client predicts by: just far enough ahead for its inputs to come in time.
//!
//! The clock is the local time in ticks plus an offset. The server reports the first tick that each
//! packet was in time for, which gives the least offset that this packet needed. The offset is steered
//! to nearly the highest of those, plus a tick for each repeat that loss calls for. Since a report does
//! not depend on the offset, steering cannot oscillate, and drift needs no handling of its own.
//!
//! When packets are suddenly far earlier than they need be, as after the server has stalled, the old
//! reports are dropped. The clock then slows down, or if that would take too long, is turned back.

use crate::protocol::snapshot::{Arrival, Report, STAMPS_PER_SECOND};
use std::collections::VecDeque;

/// How many reports are remembered.
const WINDOW: usize = 96;
/// The slowest few of them are taken for stalls, which no lead is kept for.
const OUTLIERS: usize = 2;
/// Ticks between the usual need and the highest, beyond which some packets are being held back.
const LONG_TAIL: f64 = 1.5;
/// With fewer reports than this, the jitter is not yet known, so the lead has some seconds added.
const SETTLED: usize = 16;
const UNSETTLED_MARGIN: f64 = 0.03;
/// Above each of these shares of loss, the lead makes time for one more repeat of every input.
const LOSS_STEPS: [f64; 3] = [0.003, 0.2, 0.3];
/// Every packet is sent twice above the second share of loss, until it falls below the first. That buys
/// as much as waiting for twice the repeats would.
const DOUBLING: [f64; 2] = [0.055, 0.075];
/// At first the loss is not known, so packets are doubled: always for the first number of reports, and
/// up to the second if more than a trace has been lost.
const LOSS_KNOWN: [u64; 2] = [12, 96];
const TRACE_OF_LOSS: f64 = 0.01;
const MAX_REPEATS: usize = 32;
/// The timeline has moved if one report is this many seconds earlier than all before, or if several in
/// a row are a few ticks earlier.
const SUDDEN_SHIFT: f64 = 0.25;
const SHIFT_REPORTS: usize = 4;
const SHIFT_TICKS: f64 = 1.5;
/// Seconds of error beyond which a clock whose timeline has moved is turned back.
const TURN_BACK: f64 = 0.4;
/// How much faster or slower than real time the clock may run to correct a small error.
const HASTE: f64 = 0.15;
const SLACK: f64 = 0.05;
/// Seconds of error beyond which the clock jumps ahead, or runs at half speed.
const LARGE_ERROR: f64 = 0.1;

#[derive(Debug)]
pub(crate) struct Lead {
    rate: f64,
    offset: Option<f64>,
    /// The offsets needed by the slowest and the latest packet of each report.
    needs: VecDeque<(f64, f64)>,
    /// What the offset is steered to, and what the quickest packet needed.
    target: f64,
    least_need: f64,
    /// These two are smoothed, in ticks.
    round_trip: f64,
    waiting: f64,
    reports: u64,
    doubles: bool,
    /// The tick of the report that last showed the timeline to have moved, and whether that is news.
    shifted_at: u64,
    has_shifted: bool,
}

impl Lead {
    pub fn new(tick_rate: u32) -> Self {
        let needs = VecDeque::new();
        Self {
            rate: tick_rate.into(),
            offset: None,
            needs,
            target: 0.0,
            least_need: 0.0,
            round_trip: 0.0,
            waiting: 0.0,
            reports: 0,
            doubles: true,
            shifted_at: 0,
            has_shifted: false,
        }
    }

    /// The tick, with its fraction. None until the server has reported on a packet.
    pub fn clock(&self, now: f64) -> Option<f64> {
        Some(now * self.rate + self.offset?)
    }

    /// When the clock reached a tick.
    pub fn time_of(&self, tick: u64) -> f64 {
        (tick as f64 - self.offset.unwrap_or_default()) / self.rate
    }

    /// Rounds up, so that rounding never makes a packet seem slower than the last.
    pub fn stamp(time: f64) -> u16 {
        (time * STAMPS_PER_SECOND).ceil() as u64 as u16
    }

    pub fn round_trip(&self) -> f64 {
        self.round_trip / self.rate
    }

    pub fn input_delay(&self) -> f64 {
        self.waiting / self.rate
    }

    /// How many earlier inputs could still arrive in time.
    pub fn repeats(&self) -> usize {
        ((self.offset.unwrap_or_default() - self.least_need + 0.5) as usize).clamp(1, MAX_REPEATS)
    }

    /// How many times each packet is sent.
    pub fn copies(&self) -> u64 {
        1 + u64::from(self.doubles)
    }

    pub fn hear(&mut self, now: f64, tick: u64, report: Report) {
        if tick < self.shifted_at {
            return;
        }
        let age = |arrival: Arrival| {
            let stamps = f64::from(Self::stamp(now).wrapping_sub(arrival.stamp));
            (stamps - ((now * STAMPS_PER_SECOND).ceil() - now * STAMPS_PER_SECOND))
                / STAMPS_PER_SECOND
                * self.rate
        };
        let need = |arrival: Arrival| arrival.tick as f64 - (now * self.rate - age(arrival));
        let mut needs = (need(report.slowest), need(report.latest));
        // On average a packet comes half a tick before the step that first could use it.
        let round_trip = age(report.latest) - (tick - report.latest.tick) as f64 - 0.5;
        if self.drop_outdated(needs.1) {
            (self.shifted_at, self.has_shifted, needs.0) = (tick, true, needs.1);
        }
        let loss = f64::from(report.loss) / 255.0;
        self.reports += 1;
        let is_unsure = self.reports < LOSS_KNOWN[usize::from(loss > TRACE_OF_LOSS)];
        self.doubles = is_unsure || loss > DOUBLING[usize::from(!self.doubles)];
        let share = 1.0 / (self.needs.len() + 1).min(16) as f64;
        self.round_trip += (round_trip.max(0.0) - self.round_trip) * share;
        self.remember(needs, loss);
        let offset = *self.offset.get_or_insert(self.target);
        self.waiting += ((offset - needs.1 + 0.5).max(0.0) - self.waiting) * share;
    }

    /// Starts afresh if the server is already past the clock, as it is after the client has stood still.
    pub fn keep_ahead_of(&mut self, now: f64, tick: u64) {
        if self.clock(now).is_some_and(|clock| clock < tick as f64) {
            let need = tick as f64 + self.round_trip + 1.0 - now * self.rate;
            self.needs.clear();
            self.remember((need, need), 0.0);
            self.offset = Some(self.target);
        }
    }

    /// Steers the clock, which never passes `limit`. Returns whether it was turned back.
    pub fn steer(&mut self, now: f64, elapsed: f64, limit: u64) -> bool {
        let Some(offset) = &mut self.offset else { return false };
        let (error, ticks) = (self.target - *offset, elapsed * self.rate);
        let seconds = error / self.rate;
        let turns_back = std::mem::take(&mut self.has_shifted) && seconds < -TURN_BACK;
        let slack = if seconds < -LARGE_ERROR {
            0.5
        } else if seconds < -0.5 * LARGE_ERROR {
            HASTE
        } else {
            SLACK
        };
        let jumps = turns_back || seconds > LARGE_ERROR;
        *offset += if jumps { error } else { error.clamp(-slack * ticks, HASTE * ticks) };
        *offset = offset.min(limit as f64 - now * self.rate);
        turns_back
    }

    /// Forgets the reports from before the timeline moved, if the newest need shows that it has.
    fn drop_outdated(&mut self, need: f64) -> bool {
        let spread = self.target - self.least_need;
        if need < self.least_need - spread - SUDDEN_SHIFT * self.rate && !self.needs.is_empty() {
            self.needs.clear();
            return true;
        }
        let old = self.needs.len().saturating_sub(SHIFT_REPORTS - 1);
        let earliest = self.needs.range(..old).map(|needs| needs.1).fold(f64::MAX, f64::min);
        let latest = self.needs.range(old..).map(|needs| needs.1).fold(need, f64::max);
        let has_moved = old >= SETTLED && latest < earliest - SHIFT_TICKS;
        if has_moved {
            self.needs.drain(..=old);
        }
        has_moved
    }

    fn remember(&mut self, needs: (f64, f64), loss: f64) {
        if self.needs.len() == WINDOW {
            self.needs.pop_front();
        }
        self.needs.push_back(needs);
        self.least_need = self.needs.iter().map(|&(_, latest)| latest).fold(f64::MAX, f64::min);
        let repeats = 1 + LOSS_STEPS.iter().filter(|&&step| loss > step).count();
        let (count, mut slowest) = (self.needs.len(), [0.0; WINDOW]);
        slowest.iter_mut().zip(&self.needs).for_each(|(place, &(need, _))| *place = need);
        let mut nth =
            |rank| *slowest[..count].select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
        let high = match repeats {
            _ if count < SETTLED => nth(0) + (UNSETTLED_MARGIN * self.rate).ceil(),
            // The few samples of a long tail say little about its end, so it gets a further tick.
            1 => nth(OUTLIERS) + f64::from(nth(OUTLIERS) - nth(count / 2) > LONG_TAIL),
            // A further repeat also stands in for a few packets that are a tick slower than the rest.
            _ => nth(count / 6).max(nth(OUTLIERS) - 1.0),
        };
        self.target = high + repeats as f64;
    }
}
