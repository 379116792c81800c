//! What decides a character's vertical speed in the air: a drawn curve, or gravity.
//!
//! A curve gives each tick's *change* of height, never the height, so obstacles and a curve that is
//! swapped in mid-air cannot make the character jump from one place to another.

use crate::math::scalar::{clamp, max, min};
use crate::{Button, Character, Curve, Game, Rules, State, Vec3};
use serde::{Deserialize, Serialize};

/// Slower than this, in m/s, a character is not rising.
pub(crate) const RISING: f32 = 1e-3;
/// Leaving the ground upward faster than this, in m/s, is a throw and not a step off a ledge.
pub(crate) const THROWN: f32 = 0.05;
/// A vertical force weaker than this, in m/s², leaves the character on its curve.
const NEGLIGIBLE_FORCE: f32 = 1e-3;

/// In weaker gravity than this share of the tuning's, curves stretch no further.
const SLOWEST_PACE: f32 = 1e-3;

/// A time on a curve: whole ticks since a start that may lie between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    start: f32,
    ticks: u32,
}

impl Clock {
    fn starting_at(start: f32) -> Self {
        Self { start: start + 0.0, ticks: 0 }
    }

    fn time<G: Game>(self, rules: &Rules<G>) -> f32 {
        self.start + rules.seconds(self.ticks)
    }

    /// A tick later, on a curve that is played `pace` times as fast as it is drawn.
    fn next<G: Game>(self, rules: &Rules<G>, pace: f32) -> Self {
        if pace == 1.0 {
            Self { ticks: self.ticks.saturating_add(1), ..self }
        } else {
            Self::starting_at(self.time(rules) + rules.dt() * pace)
        }
    }
}

/// What decides the vertical speed. `lift` is what remains of the speed inherited at take-off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Path {
    /// Gravity.
    #[default]
    Free,
    /// On the ground or just off it, with the kind of fall still to be chosen.
    Brink,
    Ledge {
        clock: Clock,
    },
    Jump {
        clock: Clock,
        lift: f32,
    },
    AfterJump {
        clock: Clock,
        lift: f32,
        speed: f32,
    },
}

/// One tick's vertical motion, and the path to go on with.
pub(super) struct Rise {
    pub height: f32,
    pub speed: f32,
    pub path: Path,
}

impl<G: Game> Character<'_, G> {
    /// Leaves any jump or fall curve, so that gravity decides the vertical speed from here on.
    pub fn leave_curve(&mut self) {
        self.moves().air.path = Path::Free;
    }

    /// How much higher the character would get if nothing were in its way.
    pub fn rise_to_come(&self) -> f32 {
        let thrown =
            |speed: f32| max(speed, 0.0) * speed / max(2.0 * self.state().gravity().length(), 1e-6);
        match self.state().moves.air.path {
            Path::Jump { clock, lift } => {
                let (curve, time) = (&self.tuning().jump.curve, clock.time(self.rules()));
                (curve.value(curve.peak_after(time)) - curve.value(time)) / pace(self)
                    + thrown(lift)
            }
            _ => thrown(self.velocity().dot(self.up())),
        }
    }

    pub(crate) fn is_in_jump(&self) -> bool {
        matches!(self.state().moves.air.path, Path::Jump { .. } | Path::AfterJump { .. })
    }

    /// Starts along the jump curve, with `lift` more upward speed than it draws.
    pub(crate) fn join_jump_curve(&mut self, lift: f32) {
        self.moves().air.path = Path::Jump { clock: Clock::default(), lift };
    }
}

/// How many times as fast as they are drawn the curves are played. Their speeds stay as drawn.
#[inline]
fn pace<G: Game>(character: &Character<'_, G>) -> f32 {
    let tuning = character.tuning();
    if !tuning.jump.follows_gravity || tuning.gravity == Vec3::ZERO {
        return 1.0;
    }
    let share = character.state().gravity().length() / tuning.gravity.length();
    clamp(share, SLOWEST_PACE, 1.0 / SLOWEST_PACE)
}

/// This tick's vertical motion.
#[inline]
pub(super) fn rise<G: Game>(character: &Character<'_, G>) -> Rise {
    let (rules, fall, dt) = (character.rules(), &character.tuning().fall, character.dt());
    let (up, pace) = (character.up(), pace(character));
    let gravity = character.state().gravity().dot(up);
    match path_to_follow(character) {
        Path::Free | Path::Brink => {
            let before = character.velocity().dot(up);
            let after = before + (gravity + character.force().dot(up)) * dt;
            Rise { height: (before + after) * 0.5 * dt, speed: after, path: Path::Free }
        }
        Path::Ledge { clock } => Rise {
            height: -fall.ledge.area(clock.time(rules), dt * pace) / pace,
            speed: -fall.ledge.value(clock.time(rules) + dt * pace),
            path: Path::Ledge { clock: clock.next(rules, pace) },
        },
        Path::Jump { clock, lift } => {
            let (lifted, lift) = fade(lift, -gravity, dt);
            along_jump(rules, clock, clock.next(rules, pace), lift)
                .stretched(pace)
                .plus(lifted, lift)
        }
        Path::AfterJump { clock, lift, speed } => {
            let (lifted, lift) = fade(lift, -gravity, dt);
            let path = Path::AfterJump { clock: clock.next(rules, pace), lift, speed };
            after_jump(&fall.after_jump, clock.time(rules), dt * pace, speed, path)
                .stretched(pace)
                .plus(lifted, lift)
        }
    }
}

impl Rise {
    fn stretched(self, pace: f32) -> Self {
        Self { height: self.height / pace, ..self }
    }

    fn plus(self, height: f32, speed: f32) -> Self {
        Self { height: self.height + height, speed: self.speed + speed, ..self }
    }
}

/// The remembered path, unless a force, a ledge or a released button calls for another.
#[inline]
fn path_to_follow<G: Game>(character: &Character<'_, G>) -> Path {
    let (tuning, up) = (character.tuning(), character.up());
    let speed = character.velocity().dot(up);
    match character.state().moves.air.path {
        _ if character.force().dot(up).abs() > NEGLIGIBLE_FORCE => Path::Free,
        Path::Brink if speed > THROWN || character.state().gravity() == Vec3::ZERO => Path::Free,
        // Already sinking, it joins the ledge curve where that has the same speed.
        Path::Brink => match tuning.fall.ledge.first_reaching(-speed - RISING) {
            Some(time) => Path::Ledge { clock: Clock::starting_at(time) },
            None => Path::Free,
        },
        Path::Jump { clock, .. }
            if tuning.jump.cut && speed > RISING && !character.held(Button::Jump) =>
        {
            let peak = tuning.jump.curve.peak_after(clock.time(character.rules()));
            Path::Jump { clock: Clock::starting_at(peak), lift: 0.0 }
        }
        path => path,
    }
}

/// Lets gravity wear down an inherited upward speed: the height that it adds, and what is left of it.
fn fade(lift: f32, gravity: f32, dt: f32) -> (f32, f32) {
    let left = max(0.0, lift - gravity * dt);
    let height =
        if left > 0.0 { (lift + left) * 0.5 * dt } else { lift * lift / max(2.0 * gravity, 1e-9) };
    (height, left)
}

fn along_jump<G: Game>(rules: &Rules<G>, clock: Clock, next: Clock, lift: f32) -> Rise {
    let (curve, fall) = (&rules.tuning().jump.curve, &rules.tuning().fall);
    let (from, to, end) = (clock.time(rules), next.time(rules), curve.end());
    let (height, speed) = curve.value_and_slope(min(to, end));
    let height = height - curve.value(from);
    if to <= end {
        return Rise { height, speed, path: Path::Jump { clock: next, lift } };
    }
    let beyond = to - max(from, end);
    let path = Path::AfterJump { clock: Clock::starting_at(beyond), lift, speed: speed + 0.0 };
    let rest = after_jump(&fall.after_jump, 0.0, beyond, speed, path);
    Rise { height: height + rest.height, ..rest }
}

fn after_jump(curve: &Curve, time: f32, duration: f32, speed: f32, path: Path) -> Rise {
    Rise {
        height: speed * duration - curve.area(time, duration),
        speed: speed - curve.value(time + duration),
        path,
    }
}

pub(crate) fn curve_position<G: Game>(
    state: &State<G>,
    key: &str,
    rules: &Rules<G>,
) -> Option<f32> {
    match (state.moves.air.path, key) {
        (Path::Jump { clock, .. }, "jump.curve")
        | (Path::AfterJump { clock, .. }, "fall.after_jump")
        | (Path::Ledge { clock }, "fall.ledge") => Some(clock.time(rules)),
        _ => None,
    }
}
