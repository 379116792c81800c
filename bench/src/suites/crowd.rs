//! Many characters that collide with each other, on one thread and on two.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use freerun::tuning::Others;
use freerun::{BodyKey, Crowd, Input, Preset, Rules, Scratch, State, step};
use freerun_files::Level;
use freerun_files::walkers::{self, Walkers};

use crate::scenes;
use crate::timing::{Timer, nanoseconds_each, on_this_thread, table};

/// Metres between neighbours at the start.
const SPACING: f64 = 2.0;
const WARM_UP_TICKS: usize = 30;
const TIMED_TICKS: usize = 120;

/// A walled square that holds its characters at the same density, whatever their number.
struct Square {
    level: Level,
    rules: Rules,
    count: usize,
    inputs: Vec<[Input; walkers::COUNT]>,
}

struct Outcome {
    time: Duration,
    /// Of all the final states.
    hash: u64,
    /// The share of characters that touched another in the last tick.
    touching: f64,
}

type Member = (State, Scratch);

impl Square {
    fn new(count: usize, others: Others) -> Result<Self> {
        let level = scenes::level(&scenes::room((Self::row(count) as f64 * SPACING / 2.0) as f32));
        let mut tuning = Preset::Platformer.tuning();
        tuning.body.others = others;
        Ok(Self {
            inputs: Walkers::new(&level, 0).inputs().to_vec(),
            rules: Rules::new(tuning, walkers::TICK_RATE)?,
            level,
            count,
        })
    }

    fn row(count: usize) -> usize {
        (count as f64).sqrt().ceil() as usize
    }

    fn members(&self) -> Vec<Member> {
        let row = Self::row(self.count);
        let member = |i: usize| {
            let [x, z] = [i % row, i / row].map(|n| (n as f64 - (row - 1) as f64 / 2.0) * SPACING);
            let state = State::new([x, 0.0, z], &self.rules).with_key(BodyKey(i as u64));
            (state, Scratch::default())
        };
        (0..self.count).map(member).collect()
    }

    fn tick(&self, members: &mut [Member], crowd: &mut Crowd, threads: usize) {
        crowd.fill(members.iter().map(|(state, _)| state.capsule(&self.rules)));
        let crowd = &*crowd;
        let advance = |members: &mut [Member]| {
            let geometry = crowd.within(self.level.world());
            for (state, scratch) in members {
                // Each plays its own part of the walkers' orders.
                let number = state.key().0 as usize;
                let inputs =
                    &self.inputs[(state.tick() as usize + 37 * number) % self.inputs.len()];
                step(state, &inputs[number % walkers::COUNT], &[], &self.rules, &geometry, scratch);
            }
        };
        let (own, rest) = members.split_at_mut(self.count / threads);
        std::thread::scope(|scope| {
            for share in rest.chunks_mut(own.len()) {
                scope.spawn(|| advance(share));
            }
            advance(own);
        });
    }

    fn run(&self, threads: usize, clock: fn(&mut dyn FnMut()) -> Duration) -> Outcome {
        let (mut members, mut crowd) = (self.members(), Crowd::default());
        let mut ticks =
            |count| (0..count).for_each(|_| self.tick(&mut members, &mut crowd, threads));
        ticks(WARM_UP_TICKS);
        let time = clock(&mut || ticks(TIMED_TICKS));
        let touches = |(state, _): &&Member| {
            let reach = 2.0 * f64::from(self.rules.tuning().body.radius) + 0.02;
            let near = |(other, _): &&Member| other.position().distance(state.position()) < reach;
            members.iter().filter(near).count() > 1
        };
        let sample = &members[..self.count.min(500)];
        Outcome {
            time,
            hash: members.iter().fold(0, |hash, (state, _)| hash ^ state.hash()),
            touching: sample.iter().filter(touches).count() as f64 / sample.len() as f64,
        }
    }
}

/// The cost per character as their number grows at equal density. Filling the crowd is included.
pub fn growth(timer: Timer) -> Result<()> {
    let columns = ["Others", "Characters", "Touching", "ns a tick", "Against 100"];
    table("Colliding characters, one to 4 m²", &columns);
    for others in [Others::Block, Others::Push] {
        let squares = [100, 1_000, 10_000].map(|count| Square::new(count, others));
        let squares: Vec<_> = squares.into_iter().collect::<Result<_>>()?;
        let mut touching = vec![0.0; squares.len()];
        let times = timer.least(squares.len(), |case| {
            let outcome = squares[case].run(1, |work| on_this_thread(work));
            touching[case] = 100.0 * outcome.touching;
            outcome.time
        });
        let each = |case: usize| nanoseconds_each(times[case], squares[case].count * TIMED_TICKS);
        for (case, Square { count, .. }) in squares.iter().enumerate() {
            let (touching, each, ratio) = (touching[case], each(case), each(case) / each(0));
            println!("| {others:?} | {count} | {touching:.0}% | {each:.0} | {ratio:.2}× |");
        }
    }
    Ok(())
}

/// Two threads beside one, by the clock. Fails unless both end in the same bits.
pub fn threads(timer: Timer) -> Result<()> {
    let square = Square::new(10_000, Others::Block)?;
    let mut hashes = [0; 2];
    let times = timer.least(hashes.len(), |case| {
        let outcome = square.run(case + 1, |work| {
            let start = Instant::now();
            work();
            start.elapsed()
        });
        hashes[case] = outcome.hash;
        outcome.time
    });
    table("10,000 colliding characters", &["Threads", "ms a tick", "Speed", "Hash of the states"]);
    for (case, &time) in times.iter().enumerate() {
        let (each, speed) =
            (nanoseconds_each(time, TIMED_TICKS) / 1e6, times[0].div_duration_f64(time));
        println!("| {} | {each:.2} | {speed:.2}× | {:016x} |", case + 1, hashes[case]);
    }
    ensure!(hashes[0] == hashes[1], "two threads gave other bits than one");
    Ok(())
}
