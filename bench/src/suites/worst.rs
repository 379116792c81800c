//! The slowest tick of a character that is hurled about, again and again.

use std::time::{Duration, Instant};

use anyhow::Result;
use freerun::{Effect, Input, Preset, Random, Rules, Scratch, State, Vec3, step};
use freerun_files::Level;
use freerun_files::walkers::TICK_RATE;

use crate::timing::{Timer, table};

const SPEEDS: [f32; 3] = [30.0, 100.0, 990.0];
const TICKS: usize = 3000;
/// The most that a throw points up or down, so that it runs along the furniture and the floor.
const STEEPEST: f32 = 0.3;

/// The time of each tick. The character is thrown anew in every one, and comes back if it leaves the level.
fn hurl(level: &Level, rules: &Rules, speed: f32) -> Vec<Duration> {
    let start = State::new(level.spawn().position, rules);
    let (mut state, mut scratch, mut random) = (start.clone(), Scratch::default(), Random::new(0));
    let (low, high) = level.bounds();
    let tick = |_| {
        let yaw = random.between(-180.0, 180.0);
        let aim = Vec3::from_yaw(yaw) + Vec3::Y * random.between(-STEEPEST, STEEPEST);
        let throw = Effect::set_velocity(aim.normalize_or_zero() * speed);
        let input = Input::default().with_move(0.0, 1.0).with_look(yaw, 0.0);
        let began = Instant::now();
        step(&mut state, &input, &[throw], rules, level.world(), &mut scratch);
        let time = began.elapsed();
        if state.position() != state.position().max(low).min(high) {
            state = start.clone().with_tick(state.tick());
        }
        time
    };
    (0..TICKS).map(tick).collect()
}

pub fn compare(title: &str, level: &Level, timer: Timer) -> Result<()> {
    let rules = Rules::new(Preset::Parkour.tuning(), TICK_RATE)?;
    table(&format!("{title}: hurled about, on `parkour`"), &["m/s", "Mean µs", "Worst µs"]);
    for speed in SPEEDS {
        // Every round plays the same ticks, and each counts at its fastest.
        let fastest = |a: Vec<Duration>, b| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
        let rounds = (0..timer.rounds).map(|_| hurl(level, &rules, speed));
        let ticks = rounds.reduce(fastest).unwrap_or_default();
        let mean = ticks.iter().sum::<Duration>() / TICKS as u32;
        let worst = ticks.into_iter().max().unwrap_or_default();
        let [mean, worst] = [mean, worst].map(|time| time.as_secs_f64() * 1e6);
        println!("| {speed} | {mean:.0} | {worst:.0} |");
    }
    Ok(())
}
