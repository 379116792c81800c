//! One short life as it is played: a player, and a game that interferes.

use fastrand::Rng;
use freerun::{Button, Effect, Input, Quat, State, Vec3};
use freerun_net::Bot;

use super::floors::Floors;
use super::judge::Terms;
use super::plan::{Plan, Task};
use super::tunings::HASTE;

/// The most seconds that a life lasts, and a trial.
pub const SECONDS: f32 = 12.0;
const TRIAL_SECONDS: f32 = 3.0;
/// The mean seconds between effects, in the lives that have any.
const EFFECT_INTERVAL: f32 = 2.0;
/// The longest that a timed effect lasts, in seconds.
const EFFECT_TIME: f32 = 1.5;
/// The mean seconds for which a steady player keeps one input: in a trial on a deck, and when it roams.
const DECK_HOLD: f32 = 0.2;
const ROAMING_HOLD: f32 = 1.5;
/// The chance that such an input holds any one of its buttons.
const BUTTON_CHANCE: f32 = 0.2;

/// Chooses each tick's input and effect, from the plan's seed and the character's state.
pub struct Life<'a> {
    terms: Terms<'a>,
    floors: &'a Floors<'a>,
    /// The most steps that it lasts.
    pub steps: u64,
    random: Rng,
    player: Player,
    has_effects: bool,
}

enum Player {
    Bot(Box<Bot>),
    /// Holds one input for this many seconds on average, with any of these buttons.
    Steady(f32, &'static [Button]),
    /// Holds the stick forward.
    Walker(Input),
}

impl<'a> Life<'a> {
    pub fn new(plan: &Plan, terms: Terms<'a>, floors: &'a Floors<'a>) -> Self {
        use Button::{Blink, Crouch, Glide, Jump, Sprint};
        let (mut random, roams) = (plan.random.clone(), matches!(plan.task, Task::Roam));
        let forward = Input::default().with_move(0.0, 1.0);
        let player = match (&plan.task, random.u32(..5)) {
            (Task::Stairs { .. }, draw) => Player::Walker(forward.with_button(Sprint, draw < 2)),
            (Task::Deck { .. }, _) => {
                Player::Steady(DECK_HOLD, &[Jump, Jump, Sprint, Crouch, Glide, Blink])
            }
            (Task::Roam, 0) => Player::Steady(ROAMING_HOLD, Button::ALL),
            (Task::Roam, 1 | 2) => Player::Bot(Box::new(Bot::new(random.u64(..)))),
            (Task::Roam, _) => {
                Player::Bot(Box::new(Bot::masher(random.u64(..), 0.3 + 8.0 * random.f32().powi(3))))
            }
        };
        let steps = terms.rules.ticks(if roams { SECONDS } else { TRIAL_SECONDS }).into();
        Self { terms, floors, steps, player, has_effects: roams && random.bool(), random }
    }

    /// What the player and the game do in the step from `state`.
    pub fn next(&mut self, state: &State) -> (Input, Option<Effect>) {
        let input = match self.player {
            Player::Bot(ref mut bot) => bot.input(state, self.terms.rules, self.terms.geometry),
            Player::Steady(seconds, buttons) => match self.happens(1.0 / seconds) {
                true => self.any_input(buttons),
                false => *state.last_input(),
            },
            Player::Walker(input) => input,
        };
        let interferes = self.has_effects && self.happens(1.0 / EFFECT_INTERVAL);
        (input, interferes.then(|| self.effect(state)).flatten())
    }

    fn any_input(&mut self, buttons: &[Button]) -> Input {
        let input = Input::default()
            .with_move(0.0, self.between(-0.2, 2.0).max(0.0))
            .with_look(self.between(-180.0, 180.0), self.between(-60.0, 60.0));
        buttons
            .iter()
            .filter(|_| self.random.f32() < BUTTON_CHANCE)
            .fold(input, |input, &it| input.holding(it))
    }

    fn happens(&mut self, per_second: f32) -> bool {
        self.random.f32() < per_second * self.terms.rules.dt()
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        super::between(&mut self.random, low, high)
    }

    fn vector(&mut self, longest: f32) -> Vec3 {
        let way = Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0))).normalize_or_zero();
        way * self.between(0.0, longest)
    }

    fn effect(&mut self, state: &State) -> Option<Effect> {
        let time = self.between(0.0, EFFECT_TIME);
        let tuning = self.terms.rules.tuning();
        let profiles = || tuning.profiles.keys();
        Some(match self.random.u32(..if profiles().len() > 0 { 15 } else { 12 }) {
            12.. if !state.profile().as_str().is_empty() => Effect::profile(""),
            12.. => Effect::profile(
                profiles().nth(self.random.u32(..profiles().len() as u32) as usize)?.as_str(),
            ),
            0 | 1 => Effect::impulse(self.vector(25.0)),
            2 => Effect::knockback(self.vector(15.0), time),
            3 => Effect::set_velocity(self.vector(60.0)),
            4 => Effect::force("wind", self.vector(30.0), time),
            5 => Effect::speed("haste", self.between(0.0, HASTE), time),
            6 => Effect::added_motion("shove", self.vector(10.0), time),
            7 => Effect::overriding_motion("lunge", self.vector(20.0), time),
            8 => Effect::freeze(time),
            9 => {
                let (scene, body) = (
                    self.terms.scene(state.tick() + 1),
                    &tuning.profile(state.profile().as_str()).ok()?.body,
                );
                let feet = self.floors.pick(&mut self.random, scene, body, state.up())?;
                Effect::teleport_facing(feet, self.vector(1.0))
            }
            _ => {
                let axis = Vec3::from_yaw(self.between(0.0, 360.0));
                let tilt =
                    [0.0, 15.0, 60.0, 180.0][self.random.u32(..4) as usize] * self.random.f32();
                let turned =
                    Quat::from_axis_degrees(axis, tilt) * self.terms.rules.tuning().gravity;
                let gravity = turned * self.between(0.3, 1.5);
                Effect::gravity(gravity.clamp_length(0.99 * freerun::limits::MAX_ACCELERATION))
            }
        })
    }
}
