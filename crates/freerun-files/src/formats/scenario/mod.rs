//! Scenario files: a world, a start, and what the player and the game do on each tick.

mod change;
mod effect;
mod input;
pub(crate) mod keys;
mod loadout;
mod read;
mod run;
mod start;
mod timeline;
mod write;

use std::path::Path;

use freerun::{Effect, Game, Input, Rules, State, World};

pub use self::run::Run;
use self::start::Start;
use self::timeline::Timeline;
use crate::formats::change::Change;
use crate::formats::{sink, source, tuning};
use crate::{Level, Result, Stage};

/// The largest scenario file, in bytes: over an hour of input that changes on every tick.
pub(crate) const FILE_BYTES: u64 = 16 << 20;

/// One character's scripted run. Step `n` leaves the `n`th tick after the start.
///
/// ```
/// use freerun_files::{Run, Scenario};
///
/// let text = "duration = 1\nstart.position = [0, 50, 0]";
/// let scenario: Scenario = Scenario::from_bytes("drop.toml", text.as_bytes())?;
/// let level = scenario.stage().load()?;
/// let mut run = Run::new(&scenario, &level)?;
/// while run.step(level.world()) {}
/// assert!((run.state().position().y - 40.0).abs() < 0.01);
/// # Ok::<(), freerun_files::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario<G: Game = ()> {
    stage: Stage,
    start: Start<G>,
    steps: u64,
    rules: Rules<G>,
    retunes: Timeline<Rules<G>>,
    inputs: Timeline<Input<G>>,
    effects: Timeline<Effect>,
    changes: Timeline<Change>,
}

impl<G: Game> Scenario<G> {
    /// Loads a file, and the tuning files that it names. Its level waits for [`Stage::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(path, &source::read(path, FILE_BYTES)?)
    }

    /// Reads a file that is in memory, and whose `preset` is not another file. Its level is
    /// relative to `name`.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        read::read(name.as_ref(), bytes, &mut tuning::no_files)
    }

    /// A scenario of no steps, to [push](Self::push) some onto. Any state can be its start.
    pub fn new(stage: Stage, rules: &Rules<G>, start: &State<G>) -> Self {
        Self::starting(stage, rules.clone(), Start::of(start, rules))
    }

    /// Adds one step.
    pub fn push(&mut self, input: &Input<G>, effects: &[Effect]) {
        // A file may have held entries beyond its duration.
        self.inputs.keep_until(self.steps);
        self.effects.keep_until(self.steps);
        self.changes.keep_until(self.steps);
        if *input != self.input(self.steps) {
            self.inputs.push(self.steps, *input);
        }
        effects.iter().for_each(|&effect| self.effects.push(self.steps, effect));
        self.steps += 1;
    }

    /// Changes the tuning for the steps that are pushed from now on. The tick rate must stay.
    pub fn retune(&mut self, rules: &Rules<G>) {
        self.retunes.keep_until(self.steps);
        self.retunes.push(self.steps, rules.clone());
    }

    /// Writes a file that gives the same bits on every tick, and names its level relative to itself.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let text = write::to_toml(self, path);
        Self::from_bytes(path, text.as_bytes()).map_err(|error| {
            crate::Error::new(
                path,
                format_args!("was not saved, since it would not load: {}", error.cause()),
            )
        })?;
        sink::replace(path, text.as_bytes())
    }

    /// How to find its world.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// How many steps it runs for.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The character before the first step, in the level that the stage gave.
    pub fn start(&self, level: &Level) -> Result<State<G>> {
        self.start.state(level, &self.rules)
    }

    /// The input of a step.
    pub fn input(&self, step: u64) -> Input<G> {
        self.inputs.latest(step).copied().unwrap_or_default()
    }

    /// The effects of a step, in order.
    pub fn effects(&self, step: u64) -> &[Effect] {
        self.effects.at(step)
    }

    /// The rules of a step.
    pub fn rules(&self, step: u64) -> &Rules<G> {
        self.retunes.latest(step).unwrap_or(&self.rules)
    }

    /// Makes the changes to the world that come before a step. [`Run::step_in`] does so by itself.
    pub fn change_world(&self, step: u64, world: &mut World) {
        self.changes(step).iter().for_each(|change| change.apply(world, self.rules.tick_rate()));
    }

    /// Notes those changes in a recording, for an engine that steps the character itself.
    #[doc(hidden)]
    pub fn record_changes(
        &self,
        step: u64,
        recorder: &mut crate::Recorder<impl std::io::Write, G>,
    ) {
        self.changes(step).iter().for_each(|change| recorder.change(change));
    }

    pub(super) fn changes(&self, step: u64) -> &[Change] {
        self.changes.at(step)
    }

    /// Adds a change before the next step that is pushed.
    pub(super) fn push_change(&mut self, change: Change) {
        self.changes.push(self.steps, change);
    }

    pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Self> {
        read::read(path, bytes, &mut tuning::from_disk)
    }

    fn starting(stage: Stage, rules: Rules<G>, start: Start<G>) -> Self {
        Self {
            stage,
            start,
            rules,
            steps: 0,
            retunes: Timeline::new(),
            inputs: Timeline::new(),
            effects: Timeline::new(),
            changes: Timeline::new(),
        }
    }
}
