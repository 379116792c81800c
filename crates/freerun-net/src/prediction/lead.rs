//! The clock that the client predicts by: just far enough ahead for its inputs to come in time.
//!
//! The clock is the local time in ticks plus an offset. The server reports the first tick that each
//! packet was in time for. From that comes the packet's *need*: the least offset at which it would
//! not have been late. The offset is steered to nearly the highest need, plus a tick for each
//! repeat that loss calls for. A need does not depend on the offset, so steering cannot oscillate,
//! and it follows a drifting clock too.
//!
//! When packets are suddenly far earlier than they need be, as after the server has stalled, the old
//! reports are dropped. The clock then slows down, or if that would take too long, is turned back.

use crate::protocol::snapshot::{Arrival, Report, STAMPS_PER_SECOND};
use std::collections::VecDeque;

/// How many reports are remembered.
const WINDOW: usize = 96;
/// This many of the slowest reports are taken for stalls, and ignored.
const OUTLIERS: usize = 2;
/// If the highest need is this many ticks above the median, some packets are being held back.
const LONG_TAIL: f64 = 1.5;
/// With fewer reports than this, the jitter is not yet known, so the lead has some seconds added.
const SETTLED: usize = 16;
const UNSETTLED_MARGIN: f64 = 0.03;
/// Above each of these shares of loss, the lead makes time for one more repeat of every input.
const LOSS_STEPS: [f64; 3] = [0.003, 0.2, 0.3];
/// Packets go back to being sent once when the loss falls to this share.
const STOP_DOUBLING: f64 = 0.055;
/// Every packet is sent twice above this share of loss. That protects as well as twice the repeats,
/// with no more delay.
const START_DOUBLING: f64 = 0.075;
/// At first the loss is not known, so packets are doubled for this many reports.
const LOSS_KNOWN_CLEAN: u64 = 12;
/// They are doubled for this many if more than [`TRACE_OF_LOSS`] has been lost.
const LOSS_KNOWN_LOSSY: u64 = 96;
const TRACE_OF_LOSS: f64 = 0.01;
/// The most earlier inputs that a packet repeats, which bounds its size.
const MAX_REPEATS: usize = 32;
/// The server's timeline has moved if one report is this many seconds earlier than all before it.
const SUDDEN_SHIFT: f64 = 0.25;
/// It has also moved if this many reports in a row are over [`SHIFT_TICKS`] earlier.
const SHIFT_REPORTS: usize = 4;
const SHIFT_TICKS: f64 = 1.5;
/// Seconds of error beyond which a clock whose timeline has moved is turned back.
const TURN_BACK: f64 = 0.4;
/// How much faster or slower than real time the clock may run to correct a small error.
const HASTE: f64 = 0.15;
const SLACK: f64 = 0.05;
/// Seconds of error beyond which the clock jumps ahead, or runs at half speed.
const LARGE_ERROR: f64 = 0.1;
/// About how many reports the round trip and the waiting time are averaged over.
const SMOOTHED_REPORTS: usize = 16;
/// With more than one repeat, the slowest one in this many packets may rely on a repeat to be in
/// time.
const COVERED_BY_REPEAT: usize = 6;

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
    /// The tick of the report that last showed the timeline to have moved, and whether the clock
    /// has yet to act on that.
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
        let loss = f64::from(report.loss) / f64::from(u8::MAX);
        self.reports += 1;
        let known_after = if loss > TRACE_OF_LOSS { LOSS_KNOWN_LOSSY } else { LOSS_KNOWN_CLEAN };
        let is_unsure = self.reports < known_after;
        let threshold = if self.doubles { STOP_DOUBLING } else { START_DOUBLING };
        self.doubles = is_unsure || loss > threshold;
        let share = 1.0 / (self.needs.len() + 1).min(SMOOTHED_REPORTS) as f64;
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
            // A long tail has few samples, so its true end is unknown. It gets one more tick.
            1 => nth(OUTLIERS) + f64::from(nth(OUTLIERS) - nth(count / 2) > LONG_TAIL),
            // The extra repeat also covers the few packets that are a tick slower than the rest.
            _ => nth(count / COVERED_BY_REPEAT).max(nth(OUTLIERS) - 1.0),
        };
        self.target = high + repeats as f64;
    }
}
