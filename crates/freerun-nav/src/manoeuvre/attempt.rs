//! A manoeuvre under way: what it can see, its run-up, and when it is over.

use freerun::{Button, DVec3, Game, Geometry, Input, Rules, State, Tuning, Vec3};

use super::Aim;
use crate::steering::{self, across, is_afoot, running_speed};

/// A character is stuck if it stays within this many metres for [`STUCK_TIME`] seconds.
const STUCK_DISTANCE: f32 = 0.1;
const STUCK_TIME: f32 = 0.5;
/// The longest that a manoeuvre may take, in seconds.
const TIME_LIMIT: f32 = 120.0;
/// A run-up fails if it is still on the ground this many seconds after its take-off point.
const OVERRUN: f32 = 0.6;
/// A character has missed once it falls this many metres below both its start and its target.
const MISSED: f32 = 6.0;
/// A tick that moves a character this many metres further than its velocity explains is a teleport.
const TELEPORT: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Progress {
    #[default]
    Going,
    Landed,
    Failed,
}

/// What an attempt remembers between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory {
    pub progress: Progress,
    pub ticks: u32,
    pub has_left: bool,
    pub air_jumps: u32,
    /// On a ledge: whether jump has been pressed, and whether that has worked.
    pub has_tried_climb: bool,
    pub is_climbing: bool,
    phase: u32,
    phase_began: u32,
    began_swimming: bool,
    /// Where it was expected to be on this tick.
    expected: DVec3,
    /// Where it last made headway, and the tick.
    headway: (DVec3, u32),
    /// The tick at which the run-up passed its end.
    overran: Option<u32>,
}

impl Memory {
    pub fn starting<G: Game>(state: &State<G>) -> Self {
        let (expected, began_swimming) = (state.position(), state.mode() == "swim");
        Self { expected, began_swimming, headway: (expected, 0), ..Self::default() }
    }
}

/// A [`Manoeuvre`](super::Manoeuvre) under way, on one tick.
#[non_exhaustive]
pub struct Attempt<'a, G: Game = ()> {
    /// Where it starts, takes off and should land.
    pub aim: &'a Aim,
    /// The character now.
    pub state: &'a State<G>,
    /// The rules of the character's profile.
    pub rules: &'a Rules<G>,
    /// What the character collides with.
    pub geometry: &'a dyn Geometry,
    pub(crate) memory: &'a mut Memory,
}

impl<'a, G: Game> Attempt<'a, G> {
    /// Looks at the state that the latest step left, and notes whether the attempt is over.
    pub(crate) fn observe(
        aim: &'a Aim,
        state: &'a State<G>,
        rules: &'a Rules<G>,
        geometry: &'a dyn Geometry,
        memory: &'a mut Memory,
    ) -> Self {
        let (feet, dt) = (state.position(), rules.dt());
        let strayed = feet.to(memory.expected).length() > TELEPORT + state.velocity().length() * dt;
        memory.expected = feet.offset(state.velocity() * dt);
        memory.has_left |=
            strayed || !is_afoot(state) || (state.mode() == "swim") != memory.began_swimming;
        memory.ticks += 1;
        if feet.to(memory.headway.0).length() > STUCK_DISTANCE {
            memory.headway = (feet, memory.ticks);
        }
        let mut attempt =
            Self { aim, state, rules: rules.for_profile(state.profile()), geometry, memory };
        if attempt.memory.progress == Progress::Going {
            attempt.memory.progress = attempt.judge();
        }
        attempt
    }

    fn judge(&mut self) -> Progress {
        if self.seconds_since(0) > TIME_LIMIT {
            return Progress::Failed;
        }
        // A ride on a lift stands still for long, and decides for itself when it is over.
        if self.aim.deck.is_some() {
            return Progress::Going;
        }
        if self.memory.has_left && is_afoot(self.state) {
            return Progress::Landed;
        }
        if !self.memory.has_left && self.to_take_off() < 0.0 {
            self.memory.overran.get_or_insert(self.memory.ticks);
        }
        let is_below = |point| self.rise_to(point) > MISSED;
        let missed = self.state.mode() == "air"
            && self.rising_speed() < 0.0
            && self.aim.target.is_some_and(is_below)
            && is_below(self.aim.start);
        let never_left = !self.memory.has_left
            && self.memory.overran.is_some_and(|tick| self.seconds_since(tick) > OVERRUN);
        let stuck = self.seconds_since(self.memory.headway.1) > STUCK_TIME;
        if missed || never_left || stuck { Progress::Failed } else { Progress::Going }
    }

    /// A number of the manoeuvre's own, which starts at 0.
    pub fn phase(&self) -> u32 {
        self.memory.phase
    }

    /// Sets the [phase](Self::phase).
    pub fn enter_phase(&mut self, phase: u32) {
        (self.memory.phase, self.memory.phase_began) = (phase, self.memory.ticks);
    }

    /// How long it has been in this phase.
    pub fn phase_seconds(&self) -> f32 {
        self.seconds_since(self.memory.phase_began)
    }

    /// Says that the character stands still on purpose. Otherwise half a second of that is a failure.
    pub fn keep_waiting(&mut self) {
        (self.memory.headway.1, self.memory.overran) = (self.memory.ticks, None);
    }

    /// Ends it as a failure.
    pub(crate) fn give_up(&mut self) {
        self.memory.progress = Progress::Failed;
    }

    /// Runs toward the take-off and jumps there. Once the character has jumped, this is `None`.
    pub fn run_and_jump(&mut self) -> Option<Input<G>> {
        let holds_jump = self.state.last_input().held(Button::Jump);
        match (self.memory.has_left, self.state.is_grounded()) {
            // It ran off the edge before the take-off point. A jump still works just after that.
            (true, false)
                if self.memory.overran.is_none() && !holds_jump && self.state.mode() == "air" =>
            {
                self.memory.overran = Some(self.memory.ticks);
                Some(self.run().holding(Button::Jump))
            }
            (true, false) => {
                self.memory.overran = Some(self.memory.ticks);
                None
            }
            _ if self.seconds_to_take_off() <= self.rules.dt() => {
                Some(self.press(self.run(), Button::Jump))
            }
            _ => Some(self.run()),
        }
    }

    /// Adds a new press of a button. If it is still held from the last tick, it is let go first.
    pub fn press(&self, input: Input<G>, button: Button) -> Input<G> {
        input.with_button(button, !self.state.last_input().held(button))
    }

    /// Runs along the line of the run-up, and on past its end.
    pub(crate) fn run(&self) -> Input<G> {
        let ahead =
            self.aim.take_off.offset(self.approach() * (1.0 + (-self.to_take_off()).max(0.0)));
        steering::go_to(
            self.state,
            self.tuning(),
            self.rules.dt(),
            ahead,
            running_speed(self.tuning()),
        )
    }

    fn approach(&self) -> Vec3 {
        let run_up = self.aim.start.to(self.aim.take_off).reject(self.state.up());
        run_up.try_normalize().unwrap_or(self.aim.heading)
    }

    fn to_take_off(&self) -> f32 {
        across(self.state, self.aim.take_off).dot(self.approach())
    }

    pub(crate) fn seconds_to_take_off(&self) -> f32 {
        self.to_take_off() / self.state.velocity().dot(self.approach()).max(1.0)
    }

    fn seconds_since(&self, tick: u32) -> f32 {
        self.rules.seconds(self.memory.ticks - tick)
    }

    pub(crate) fn tuning(&self) -> &'a Tuning<G> {
        self.rules.tuning()
    }

    pub(crate) fn rise_to(&self, point: DVec3) -> f32 {
        self.state.position().to(point).dot(self.state.up())
    }

    pub(crate) fn rising_speed(&self) -> f32 {
        self.state.velocity().dot(self.state.up())
    }

    pub(crate) fn level_velocity(&self) -> Vec3 {
        self.state.velocity().reject(self.state.up())
    }

    pub(crate) fn push(&self, look: Vec3, stick: Vec3) -> Input<G> {
        steering::push(self.state, self.tuning(), look, stick)
    }
}
