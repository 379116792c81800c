//! What is stamped with a tick, so that both ends apply it in the same step.

use freerun::{Effect, Game, Rules};

/// The rules in force and those to come, each with the tick that its first step leads to.
#[derive(Debug)]
pub(crate) struct RulesSchedule<G: Game> {
    /// In order, and never empty.
    entries: Vec<(u64, Rules<G>)>,
}

impl<G: Game> RulesSchedule<G> {
    pub fn new(rules: Rules<G>) -> Self {
        Self { entries: vec![(0, rules)] }
    }

    pub fn entries(&self) -> &[(u64, Rules<G>)] {
        &self.entries
    }

    fn index(&self, tick: u64) -> usize {
        self.entries.iter().rposition(|&(first, _)| first <= tick).unwrap_or_default()
    }

    pub fn at(&self, tick: u64) -> &Rules<G> {
        &self.entries[self.index(tick)].1
    }

    /// The first tick of the rules that are in force at `tick`.
    pub fn start_of(&self, tick: u64) -> u64 {
        self.entries[self.index(tick)].0
    }

    /// Puts rules in force from `tick` on, in place of any that were to come then or later.
    pub fn add(&mut self, tick: u64, rules: Rules<G>) {
        self.entries.retain(|&(first, _)| first < tick);
        self.entries.push((tick, rules));
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.entries.drain(..self.index(tick));
    }
}

/// One character's effects, in the order in which they were added.
#[derive(Debug, Default)]
pub(crate) struct EffectSchedule {
    entries: Vec<(u64, Effect)>,
}

impl EffectSchedule {
    pub fn add(&mut self, tick: u64, effect: Effect) {
        self.entries.push((tick, effect));
    }

    pub fn at(&self, tick: u64) -> impl Iterator<Item = Effect> {
        self.entries.iter().filter(move |&&(due, _)| due == tick).map(|&(_, effect)| effect)
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.entries.retain(|&(due, _)| due >= tick);
    }
}
