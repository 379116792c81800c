//! One short life: a tuning, a tick rate, a start, a player, and a game that interferes.

use fastrand::Rng;
use freerun::{Effect, Input, Quat, Rules, State, Vec3};
use freerun_net::Bot;

use super::Soak;

const SECONDS: f32 = 12.0;
/// The mean seconds between effects, in the lives that have any.
const EFFECT_INTERVAL: f32 = 2.0;
/// The longest that a timed effect lasts, in seconds.
const EFFECT_TIME: f32 = 1.5;

/// All that follows from a seed, given the states that it leads to.
pub struct Life<'a> {
    soak: &'a Soak<'a>,
    pub rules: &'a Rules,
    pub start: State,
    /// The most steps that it lasts.
    pub steps: u64,
    random: Rng,
    player: Bot,
    has_effects: bool,
}

impl<'a> Life<'a> {
    pub fn new(soak: &'a Soak<'a>, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let rules = &soak.rules[random.u32(..soak.rules.len() as u32) as usize];
        // Platforms may be anywhere in their travel.
        let tick = random.u64(..u64::from(rules.ticks(600.0)));
        let up = State::new([0.0; 3], rules).up();
        let feet = soak.floors.pick(&mut random, &soak.oracle, rules, tick, up);
        let facing = Vec3::from_yaw(360.0 * random.f32());
        Self {
            soak,
            rules,
            start: State::new(feet, rules).with_tick(tick).with_facing(facing),
            steps: rules.ticks(SECONDS).into(),
            player: match random.bool() {
                true => Bot::new(random.u64(..)),
                false => Bot::masher(random.u64(..), 0.3 + 8.0 * random.f32().powi(3)),
            },
            has_effects: random.bool(),
            random,
        }
    }

    /// What the player and the game do in the step from `state`.
    pub fn next(&mut self, state: &State) -> (Input, Option<Effect>) {
        let input = self.player.input(state, self.rules, self.soak.geometry);
        let interferes = self.has_effects && self.happens(1.0 / EFFECT_INTERVAL);
        (input, interferes.then(|| self.effect(state)))
    }

    fn happens(&mut self, per_second: f32) -> bool {
        self.random.f32() < per_second * self.rules.dt()
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    fn vector(&mut self, longest: f32) -> Vec3 {
        let way = Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0))).normalize_or_zero();
        way * self.between(0.0, longest)
    }

    fn effect(&mut self, state: &State) -> Effect {
        let time = self.between(0.0, EFFECT_TIME);
        match self.random.u32(..12) {
            0 | 1 => Effect::impulse(self.vector(25.0)),
            2 => Effect::knockback(self.vector(15.0), time),
            3 => Effect::set_velocity(self.vector(60.0)),
            4 => Effect::force("wind", self.vector(30.0), time),
            5 => Effect::speed("haste", self.between(0.0, 2.5), time),
            6 => Effect::added_motion("shove", self.vector(10.0), time),
            7 => Effect::overriding_motion("lunge", self.vector(20.0), time),
            8 => Effect::freeze(time),
            9 => {
                let Self { soak, random, rules, .. } = self;
                let feet =
                    soak.floors.pick(random, &soak.oracle, rules, state.tick() + 1, state.up());
                Effect::teleport_facing(feet, self.vector(1.0))
            }
            _ => {
                let axis = Vec3::from_yaw(self.between(0.0, 360.0));
                let tilt =
                    [0.0, 15.0, 60.0, 180.0][self.random.u32(..4) as usize] * self.random.f32();
                let turned = Quat::from_axis_degrees(axis, tilt) * self.rules.tuning().gravity;
                let gravity = turned * self.between(0.3, 1.5);
                Effect::gravity(gravity.clamp_length(0.99 * freerun::limits::MAX_ACCELERATION))
            }
        }
    }
}
