//! The walker workload, which `freerun bench` and the peer benchmarks share. Not a stable API.
//!
//! Sixteen characters that ignore each other walk from the level's spawn point for a minute, on the
//! `platformer` preset. Each takes a new heading every 0.5 to 2 s, jumps about every 4 s, and
//! respawns 5 m below the level.

use freerun::{Button, DVec3, Input, Preset, Rules, Scratch, State, step};
use xxhash_rust::xxh64::xxh64;

use crate::Level;

/// Characters.
pub const COUNT: usize = 16;
/// Ticks per second.
pub const TICK_RATE: u32 = 60;
/// The length of a run.
pub const SECONDS: u32 = 60;
/// Steps in a run, of all characters together.
pub const STEPS: usize = COUNT * TICKS;
const TICKS: usize = (TICK_RATE * SECONDS) as usize;
/// The metres below the level at which a walker respawns.
const RESPAWN_DEPTH: f64 = 5.0;

/// What a walker is told to do in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    /// The heading in degrees.
    pub yaw: f32,
    /// Whether to press jump.
    pub jump: bool,
}

/// Where a walker is after one tick.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Which one.
    pub walker: usize,
    /// Its position.
    pub feet: DVec3,
    /// The height of its capsule, which a move may have crouched.
    pub height: f32,
    /// Whether it stands on anything.
    pub grounded: bool,
    /// Whether it has fallen off the level, and starts the next tick at the spawn point.
    pub fell: bool,
}

/// The workload on one level. All that is random is settled beforehand, so a run is only steps.
pub struct Walkers<'a> {
    level: &'a Level,
    rules: Rules,
    orders: Vec<[Order; COUNT]>,
    inputs: Vec<[Input; COUNT]>,
}

impl<'a> Walkers<'a> {
    /// Draws every walker's orders from `seed`.
    pub fn new(level: &'a Level, seed: u64) -> Self {
        let mut draws = 0u64;
        let mut between = |low: f32, high: f32| {
            draws += 1;
            low + (high - low) * f32::from(xxh64(&draws.to_le_bytes(), seed) as u16) / 65536.0
        };
        let mut orders = vec![[Order::default(); COUNT]; TICKS];
        for walker in 0..COUNT {
            let (mut yaw, mut turn_at, mut jump_at) = (0.0, 0.0, between(0.5, 4.0));
            for (tick, orders) in orders.iter_mut().enumerate() {
                let time = tick as f32 / TICK_RATE as f32;
                if time >= turn_at {
                    (yaw, turn_at) = (between(-180.0, 180.0), time + between(0.5, 2.0));
                }
                let jump = time >= jump_at;
                if jump {
                    jump_at = time + between(2.0, 6.0);
                }
                orders[walker] = Order { yaw, jump };
            }
        }
        let input = |Order { yaw, jump }| {
            let forward = Input::default().with_move(0.0, 1.0);
            forward.with_look(yaw, 0.0).with_button(Button::Jump, jump)
        };
        Self {
            level,
            rules: Rules::new(Preset::Platformer.tuning(), TICK_RATE).expect("presets are valid"),
            inputs: orders.iter().map(|orders| orders.map(input)).collect(),
            orders,
        }
    }

    /// The same workload on another preset.
    #[must_use]
    pub fn on(self, preset: Preset) -> Self {
        Self { rules: Rules::new(preset.tuning(), TICK_RATE).expect("presets are valid"), ..self }
    }

    /// For each tick, each walker's order.
    pub fn orders(&self) -> &[[Order; COUNT]] {
        &self.orders
    }

    /// The same orders as Freerun takes them.
    pub fn inputs(&self) -> &[[Input; COUNT]] {
        &self.inputs
    }

    /// Whether a walker here respawns.
    pub fn is_below_level(&self, feet: DVec3) -> bool {
        feet.y < self.level.bounds().0.y - RESPAWN_DEPTH
    }

    /// Runs the workload from cold caches, and shows every step to `watch`.
    pub fn run(&self, mut watch: impl FnMut(Sample)) {
        let start = State::new(self.level.spawn().position, &self.rules);
        let mut walkers = [(); COUNT].map(|()| (start.clone(), Scratch::default()));
        for inputs in &self.inputs {
            for (walker, ((state, scratch), input)) in walkers.iter_mut().zip(inputs).enumerate() {
                step(state, input, &[], &self.rules, self.level.world(), scratch);
                let fell = self.is_below_level(state.position());
                watch(Sample {
                    walker,
                    feet: state.position(),
                    height: state.height(),
                    grounded: state.is_grounded(),
                    fell,
                });
                if fell {
                    *state = start.clone().with_tick(state.tick());
                }
            }
        }
    }
}
