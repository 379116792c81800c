//! Seeded random play all over a level, with every step checked.
//!
//! A run is many short lives, each of which follows from its own seed. A life ends when its time is
//! up, when it leaves the level, or at its first fault, which is then told by playing it again.

mod escape;
mod fault;
mod floors;
mod judge;
mod life;
mod motion;
mod oracle;
mod plan;
mod props;
mod site;
#[cfg(test)]
mod tests;
mod trial;
mod tunings;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use freerun::{DVec3, Geometry, Name, Rules, Scratch, State, Tuning, step};
use freerun_files::{Level, Scenario, Stage};

pub use self::fault::Fault;
use self::floors::Floors;
use self::judge::{Judge, LINGER_TIME, Terms};
use self::life::Life;
use self::oracle::Oracle;
use self::plan::{Plan, Task};
use self::site::Site;
use self::trial::Trial;
pub use self::tunings::varied_tunings;

/// Ticks that one thread takes at a time. Results depend on this, and not on the number of threads.
const BATCH: u64 = 20_000;
/// How far outside the level a life ends, in metres.
const OUTSKIRTS: f64 = 35.0;
/// One life in this many is played twice, to see that a cache changes nothing.
const REPLAYED: u64 = 4;

/// What a soak adds to the level and the tunings that it is given.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub props: bool,
    pub odd_bodies: bool,
}

/// A level made ready for soaking.
pub struct Soak<'a> {
    level: &'a Level,
    /// What the characters collide with. Only tests make it differ from the level.
    geometry: &'a (dyn Geometry + Sync),
    oracle: Oracle<'a>,
    floors: Floors<'a>,
    tunings: &'a [Tuning],
    extras: Extras,
    /// The speed of the fastest launch pad or conveyor.
    surface_speed: f32,
}

/// What came of a run.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub ticks: u64,
    pub lives: u64,
    pub ticks_by_mode: BTreeMap<String, u64>,
    /// By kind, and then in an order that follows from the seed.
    pub faults: Vec<Fault>,
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

impl<'a> Soak<'a> {
    /// Each life takes one of the tunings, of which there must be some, at one of several tick rates.
    pub fn new(
        level: &'a Level,
        tunings: &'a [Tuning],
        extras: Extras,
    ) -> Result<Self, freerun::Error> {
        tunings.iter().try_for_each(Tuning::validate)?;
        let surfaces = level.parts().iter().map(|part| part.surface());
        let speeds = surfaces.map(|surface| surface.launch.length() + surface.conveyor.length());
        Ok(Self {
            level,
            geometry: level.world(),
            oracle: Oracle::new(level),
            floors: Floors::new(level),
            tunings,
            extras,
            surface_speed: speeds.fold(0.0, f32::max),
        })
    }

    /// Plays exactly `ticks` ticks, and hands each batch's report to `progress` as it ends.
    pub fn run(
        &self,
        ticks: u64,
        seed: u64,
        threads: usize,
        progress: impl Fn(&Report) + Sync,
    ) -> Report {
        let (next, first_seed) = (AtomicU64::new(0), Rng::with_seed(seed).u64(..));
        let work = || {
            let mut total = Report::default();
            let batches = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for batch in batches.take_while(|&batch| batch < ticks.div_ceil(BATCH)) {
                let report = self.batch(BATCH.min(ticks - batch * BATCH), first_seed ^ batch);
                progress(&report);
                total.add(report);
            }
            total
        };
        let mut total = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            helpers.into_iter().fold(work(), |mut total, helper| {
                total.add(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                total
            })
        });
        total.faults.sort_by_key(|fault| (fault.finding.kind, fault.life));
        total
    }

    /// The last seconds of the life that a fault ended, and the tables to add for its props.
    /// The fault is in its last step.
    pub fn scenario(&self, fault: &Fault, stage: Stage) -> (Scenario, String) {
        let plan = Plan::new(self, fault.life);
        let (site, props) =
            (Site::new(self.geometry, plan.added.world()), Oracle::of_props(&plan.added));
        let mut life = Life::new(&plan, self.terms(&plan.rules, &site, &props), &self.floors);
        let (rules, mut state, mut scratch) = (&plan.rules, plan.start.clone(), Scratch::default());
        let first = fault.steps.saturating_sub(rules.ticks(LINGER_TIME).into());
        let mut scenario = Scenario::new(stage.clone(), rules, &state);
        for taken in 0..fault.steps {
            if taken == first {
                scenario = Scenario::new(stage.clone(), rules, &state);
            }
            let (input, effect) = life.next(&state);
            scenario.push(&input, effect.as_slice());
            step(&mut state, &input, effect.as_slice(), rules, &site, &mut scratch);
        }
        (scenario, plan.props.tables.clone())
    }

    fn batch(&self, ticks: u64, seed: u64) -> Report {
        let (mut report, mut seeds) = (Report::default(), Rng::with_seed(seed));
        while report.ticks < ticks {
            report.add(self.live(seeds.u64(..), ticks - report.ticks));
        }
        report
    }

    fn live(&self, seed: u64, most_steps: u64) -> Report {
        let plan = Plan::new(self, seed);
        let (site, props) =
            (Site::new(self.geometry, plan.added.world()), Oracle::of_props(&plan.added));
        let terms = self.terms(&plan.rules, &site, &props);
        let (mut life, mut trial) = (Life::new(&plan, terms, &self.floors), Trial::new(&plan));
        let mut judge = Judge::new(terms, &plan.start, seed.is_multiple_of(REPLAYED));
        let (mut report, mut modes) =
            (Report { lives: 1, ..Report::default() }, Vec::<(Name, u64)>::new());
        while report.ticks < life.steps.min(most_steps) {
            let (input, effect) = life.next(judge.state());
            let (verdict, state) = (judge.step(&input, effect.as_slice()), judge.state());
            report.ticks += 1;
            match modes.iter_mut().find(|(mode, _)| *mode == state.mode()) {
                Some((_, ticks)) => *ticks += 1,
                None => modes.push((state.mode(), 1)),
            }
            if let Err(finding) = verdict.and_then(|()| trial.check(&input, state)) {
                let (position, mode) = (state.position(), state.mode().to_string());
                report.faults.push(Fault {
                    finding,
                    position,
                    mode,
                    life: seed,
                    steps: report.ticks,
                });
                break;
            }
            if trial.is_over || matches!(plan.task, Task::Roam) && self.has_left(state) {
                break;
            }
        }
        report.ticks_by_mode =
            modes.into_iter().map(|(mode, ticks)| (mode.to_string(), ticks)).collect();
        report
    }

    fn terms<'r>(
        &'r self,
        rules: &'r Rules,
        geometry: &'r dyn Geometry,
        props: &'r Oracle<'r>,
    ) -> Terms<'r> {
        let carried = self.surface_speed + if self.extras.props { props::PROP_SPEED } else { 0.0 };
        let speed_limit = tunings::speed_limit(rules.tuning()) + carried;
        Terms { rules, geometry, oracle: &self.oracle, props, speed_limit }
    }

    /// Whether the character is far from the level, or falling away below it.
    fn has_left(&self, state: &State) -> bool {
        let ((min, max), feet) = (self.level.bounds(), state.position());
        let outside: DVec3 = feet - feet.max(min).min(max);
        outside.length() > OUTSKIRTS || outside.as_vec3().dot(state.up()) < -5.0
    }
}

impl Report {
    fn add(&mut self, other: Self) {
        self.ticks += other.ticks;
        self.lives += other.lives;
        self.faults.extend(other.faults);
        for (mode, ticks) in other.ticks_by_mode {
            *self.ticks_by_mode.entry(mode).or_default() += ticks;
        }
    }
}
