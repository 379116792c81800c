//! The cost of each move and of a rollback, along the pilot's line over the course.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use freerun::{Input, Name, Rules, Scratch, State, Tuning, step};
use freerun_files::{Level, Pilot};

use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

const ROLLBACK_TICKS: usize = 16;
/// A stretch of one move can be a few microseconds, so each round runs the line this often.
const REPEATS: u32 = 50;

pub struct Line {
    level: Level,
    rules: Rules,
    /// The state before each step, and after the last.
    states: Vec<State>,
    inputs: Vec<Input>,
}

impl Line {
    pub fn record() -> Result<Self> {
        let (level, rules) = (Level::course(), Rules::new(Tuning::default(), 60)?);
        let mut state = level.spawn().state(&rules);
        let (mut pilot, mut scratch) = (Pilot::new(), Scratch::default());
        let (mut states, mut inputs) = (vec![state.clone()], Vec::new());
        while !pilot.is_done() {
            let in_time = rules.seconds(inputs.len() as u32) < Pilot::TIME_LIMIT;
            ensure!(in_time, "the pilot failed to {}", pilot.intent());
            let input = pilot.input(&state, &rules);
            step(&mut state, &input, &[], &rules, level.world(), &mut scratch);
            states.push(state.clone());
            inputs.push(input);
        }
        Ok(Self { level, rules, states, inputs })
    }

    fn replay(&self, state: &mut State, first: usize, ticks: usize, scratch: &mut Scratch) {
        for input in &self.inputs[first..][..ticks] {
            step(state, input, &[], &self.rules, self.level.world(), scratch);
        }
    }

    /// Times each unbroken stretch of one mode as it comes, so caches are as warm as in play.
    pub fn moves(&self, timer: Timer) {
        let stretches = self.states[1..].chunk_by(|a, b| a.mode() == b.mode());
        let mut stretches: Vec<_> =
            stretches.map(|s| (s[0].mode(), s.len(), Duration::MAX)).collect();
        for _ in 0..timer.rounds * REPEATS {
            let (mut state, mut scratch) = (self.states[0].clone(), Scratch::default());
            for (_, ticks, least) in &mut stretches {
                let (first, start) = (state.tick() as usize, Instant::now());
                self.replay(&mut state, first, *ticks, &mut scratch);
                *least = start.elapsed().min(*least);
            }
        }
        let mut modes = BTreeMap::<Name, (usize, Duration)>::new();
        for (mode, ticks, time) in stretches {
            let total = modes.entry(mode).or_default();
            *total = (total.0 + ticks, total.1 + time);
        }
        table("Each move, on the course with every move enabled", &["Mode", "Ticks", "ns a tick"]);
        for (mode, (ticks, time)) in modes {
            println!("| {mode} | {ticks} | {:.0} |", nanoseconds_each(time, ticks));
        }
    }

    /// On every tick of the line, goes back and steps to the present again.
    pub fn rollback(&self, timer: Timer) {
        let count = self.inputs.len() - ROLLBACK_TICKS;
        let caches = ["kept", "fresh each time"];
        let times = timer.least(caches.len(), |case| {
            let mut scratch = Scratch::default();
            on_this_thread(|| {
                for first in 0..count {
                    if case == 1 {
                        scratch = Scratch::default();
                    }
                    let mut state = self.states[first].clone();
                    self.replay(&mut state, first, ROLLBACK_TICKS, &mut scratch);
                    assert!(black_box(state) == self.states[first + ROLLBACK_TICKS]);
                }
            })
        });
        table(&format!("A rollback of {ROLLBACK_TICKS} ticks"), &["Scratch", "µs a rollback"]);
        for (cache, time) in caches.iter().zip(times) {
            println!("| {cache} | {:.1} |", nanoseconds_each(time, count) / 1000.0);
        }
    }
}
