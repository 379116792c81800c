//! Seeded random play all over a level, with every step checked.
//!
//! A run is many short lives, each of which follows from its own seed. A life ends when its time is
//! up, when it leaves the level, or at its first fault, which is then told by playing it again.

mod escape;
mod fault;
mod floors;
mod judge;
mod life;
mod oracle;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use freerun::tuning::PullKind;
use freerun::{DVec3, Geometry, Name, Preset, Rules, Scratch, State, Tuning, step};
use freerun_files::{Level, Scenario, Stage};

pub use self::fault::Fault;
use self::floors::Floors;
use self::judge::{Judge, LINGER_TIME, Terms};
use self::life::Life;
use self::oracle::Oracle;

const TICK_RATES: [u32; 7] = [20, 30, 60, 60, 60, 144, 240];
/// Ticks that one thread takes at a time. Results depend on this, and not on the number of threads.
const BATCH: u64 = 20_000;
/// How far outside the level a life ends, in metres.
const OUTSKIRTS: f64 = 35.0;
/// The most speed that the effects can add to that of the moves, in metres per second.
const EFFECT_SPEED: f32 = 100.0;

/// A level made ready for soaking.
pub struct Soak<'a> {
    level: &'a Level,
    /// What the characters collide with. Only tests make it differ from the level.
    geometry: &'a (dyn Geometry + Sync),
    oracle: Oracle<'a>,
    floors: Floors<'a>,
    rules: Vec<Rules>,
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

/// Every preset, and the options that no preset has. Those with the most moves come up most.
pub fn varied_tunings() -> Vec<Tuning> {
    let mut others = Tuning::default();
    others.grapple.pull = PullKind::Zip;
    others.wall_run.gravity_after = Some(0.5);
    (others.jump.cut, others.jump.air_jumps) = (true, 1);
    let presets = Preset::ALL.iter().chain(&[Preset::Default, Preset::Default, Preset::Arena]);
    presets.map(|preset| preset.tuning()).chain([others]).collect()
}

impl<'a> Soak<'a> {
    /// Each life takes one of the tunings, of which there must be some, at one of several tick rates.
    pub fn new(level: &'a Level, tunings: &[Tuning]) -> Result<Self, freerun::Error> {
        let at_each_rate =
            |tuning: &Tuning| TICK_RATES.map(|rate| Rules::new(tuning.clone(), rate));
        let surfaces = level.parts().iter().map(|part| part.surface());
        let speeds = surfaces.map(|surface| surface.launch.length() + surface.conveyor.length());
        Ok(Self {
            level,
            geometry: level.world(),
            oracle: Oracle::new(level),
            floors: Floors::new(level),
            rules: tunings.iter().flat_map(at_each_rate).collect::<Result<_, _>>()?,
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

    /// The last seconds of the life that a fault ended. The fault is in its last step.
    pub fn scenario(&self, fault: &Fault, stage: Stage) -> Scenario {
        let mut life = Life::new(self, fault.life);
        let (rules, mut state, mut scratch) = (life.rules, life.start.clone(), Scratch::default());
        let first = fault.steps.saturating_sub(rules.ticks(LINGER_TIME).into());
        let mut scenario = Scenario::new(stage.clone(), rules, &state);
        for taken in 0..fault.steps {
            if taken == first {
                scenario = Scenario::new(stage.clone(), rules, &state);
            }
            let (input, effect) = life.next(&state);
            scenario.push(&input, effect.as_slice());
            step(&mut state, &input, effect.as_slice(), rules, self.geometry, &mut scratch);
        }
        scenario
    }

    fn batch(&self, ticks: u64, seed: u64) -> Report {
        let (mut report, mut seeds) = (Report::default(), Rng::with_seed(seed));
        while report.ticks < ticks {
            report.add(self.live(seeds.u64(..), ticks - report.ticks));
        }
        report
    }

    fn live(&self, seed: u64, most_steps: u64) -> Report {
        let mut life = Life::new(self, seed);
        let mut judge = Judge::new(self.terms(life.rules), &life.start);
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
            if let Err(finding) = verdict {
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
            if self.has_left(state) {
                break;
            }
        }
        report.ticks_by_mode =
            modes.into_iter().map(|(mode, ticks)| (mode.to_string(), ticks)).collect();
        report
    }

    fn terms<'r>(&'r self, rules: &'r Rules) -> Terms<'r> {
        let Tuning { blink, fall, grapple, slide, walk, .. } = rules.tuning();
        let moves = [
            blink.speed,
            fall.terminal_speed,
            grapple.zip_speed,
            slide.max_speed,
            walk.sprint_speed,
        ];
        // A level speed is faster along a slope.
        let fastest = 1.5 * moves.into_iter().fold(0.0, f32::max);
        let speed_limit = fastest + EFFECT_SPEED + self.surface_speed;
        Terms { rules, geometry: self.geometry, oracle: &self.oracle, speed_limit }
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
