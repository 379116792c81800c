//! The cost of each move and of a rollback, along the pilot's line over a built-in level.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use freerun::{Event, Input, Name, Rules, Scratch, State, World, step};
use freerun_files::{Level, LevelOptions, Pilot};

use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

const ROLLBACK_TICKS: usize = 16;
/// A stretch of one move can be a few microseconds, so each round runs the line this often.
const REPEATS: u32 = 50;

pub struct Line {
    name: &'static str,
    /// With the doors that the line set off.
    world: World,
    rules: Rules,
    /// The state before each step, and after the last.
    states: Vec<State>,
    inputs: Vec<Input>,
}

impl Line {
    pub fn record(name: &'static str) -> Result<Self> {
        let level = Level::load(name, &LevelOptions::default())?;
        let mut pilot = Pilot::of_level(name).context("not a built-in level")?;
        let (rules, mut world) = (Rules::new(pilot.preset().tuning(), 60)?, level.world().clone());
        let (mut state, mut scratch) = (level.spawn().state(&rules), Scratch::default());
        let (mut states, mut inputs) = (vec![state.clone()], Vec::new());
        while !pilot.is_done() {
            let in_time = rules.seconds(inputs.len() as u32) < Pilot::TIME_LIMIT;
            ensure!(in_time, "the pilot failed to {}", pilot.intent());
            let input = pilot.input(&state, &rules);
            for event in step(&mut state, &input, &[], &rules, &world, &mut scratch) {
                if let Event::Triggered { body, .. } = *event {
                    world.trigger(rules.moment(state.tick()), body);
                }
            }
            states.push(state.clone());
            inputs.push(input);
        }
        Ok(Self { name, world, rules, states, inputs })
    }

    fn replay(&self, state: &mut State, first: usize, ticks: usize, scratch: &mut Scratch) {
        for input in &self.inputs[first..][..ticks] {
            step(state, input, &[], &self.rules, &self.world, scratch);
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
        table(
            &format!("Each mode on the {}", self.name),
            &["Mode", "Ticks", "ns a tick", "Against `walk`"],
        );
        let each = |&(ticks, time): &(usize, Duration)| nanoseconds_each(time, ticks);
        let walk = modes.get(&"walk".into()).map_or(f64::NAN, each);
        for (mode, total) in &modes {
            println!("| {mode} | {} | {:.0} | {:.1}× |", total.0, each(total), each(total) / walk);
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
