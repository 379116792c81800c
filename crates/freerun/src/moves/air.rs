//! In the air: following the jump and fall curves, flying freely, and steering.
//!
//! A curve gives each tick's *change* of height, never the height, so obstacles and a curve that is
//! swapped in mid-air cannot make the character jump from one place to another.

use super::walk;
use crate::math::scalar::{max, min};
use crate::tuning::{JumpTuning, table};
use crate::{
    Button, Character, Contact, Curve, Event, Game, Move, Reason, Response, Rules, State,
    Travelled, Vec3,
};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = "air";
/// Slower than this, a character is not rising.
pub(super) const RISING: f32 = 1e-3;
/// A surface that faces down more than this is a ceiling, and not a wall that overhangs.
const CEILING_UP: f32 = -0.3;

table! {
    /// The `fall` table. Each curve holds its last value, which is then the final speed.
    FallTuning in "fall" {
        /// Downward speed against time since the jump curve ran out, added to the speed it ended with.
        after_jump: Curve = Curve::from_defaults([[0.0, 0.0], [1.0, 20.0], [3.5, 48.0]]), "m/s over s", -1000.0..=1000.0;
        /// Downward speed against time after leaving a ledge, or hitting a ceiling in a jump.
        ledge: Curve = Curve::from_defaults([[0.0, 0.0], [0.25, 2.0], [1.0, 18.0], [3.5, 55.0]]), "m/s over s", -1000.0..=1000.0;
        /// No fall is faster than this.
        terminal_speed: f32 = 55.0, "m/s", 0.0..=1000.0;
    }
}

table! {
    /// The `air` table.
    AirTuning in "air" {
        /// How hard the stick steers. It never adds speed beyond walking or sprinting.
        acceleration: f32 = 15.0, "m/s²", 0.0..=100_000.0;
    }
}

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

    fn next(self) -> Self {
        Self { ticks: self.ticks.saturating_add(1), ..self }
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub path: Path,
    /// The level direction in which it is sliding down a steep slope or crease.
    slope: Option<Vec3>,
}

/// One tick in the air, before anything is hit.
pub(super) struct Plan {
    pub displacement: Vec3,
    pub velocity: Vec3,
    pub path: Path,
}

/// One tick's vertical motion.
struct Rise {
    height: f32,
    speed: f32,
    path: Path,
}

pub(super) struct Air;

impl<G: Game> Move<G> for Air {
    fn name(&self) -> &'static str {
        NAME
    }

    fn prepare(&self, character: &mut Character<'_, G>) {
        let mode = character.state().mode();
        if character.is_grounded() {
            character.moves().air = Memory { path: Path::Brink, slope: None };
        } else if mode != NAME && mode != super::grapple::NAME {
            character.moves().air = Memory::default();
        }
    }

    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let reason = match character.state().moves.air.path {
            Path::Jump { .. } => "jump",
            Path::Brink => "ledge",
            _ => "airborne",
        };
        (!character.is_grounded()).then_some(reason)
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        if !character.is_grounded() {
            return None;
        }
        // A character that was placed on the ground can leave it in its very first tick.
        walk::leaves_ground(character).is_none().then_some("landed")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.try_jump();
        character.crouch(character.held(Button::Crouch));
        let plan = plan(character);
        follow(character, &plan);
        character.is_grounded().then_some("landed")
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.moves().air = Memory::default();
    }

    fn pushed(&self, character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        character.moves().air.path = Path::Free;
        None
    }
}

#[inline]
pub(super) fn plan<G: Game>(character: &Character<'_, G>) -> Plan {
    let (up, dt) = (character.up(), character.dt());
    let before = character.level(character.velocity());
    let after = steer(character, before) + character.level(character.force()) * dt;
    let (rise, terminal) = (rise(character), character.tuning().fall.terminal_speed);
    Plan {
        displacement: (before + after) * (0.5 * dt) + up * max(rise.height, -terminal * dt),
        velocity: after + up * max(rise.speed, -terminal),
        path: rise.path,
    }
}

#[inline]
pub(super) fn follow<G: Game>(character: &mut Character<'_, G>, plan: &Plan) {
    let up = character.up();
    let was_rising = character.velocity().dot(up) > RISING;
    character.set_velocity(plan.velocity);
    character.moves().air = Memory { path: plan.path, slope: None };
    // A curve that starts gently, or with a wind-up, has not landed just because it has yet to rise.
    let winding_up = plan.velocity.dot(up).abs() < 0.1 && rise_to_come(character) > 0.01;
    let response = if winding_up { Response::Climbing } else { Response::Upright };
    if let Travelled { wall: Some(wall), downhill, .. } =
        character.travel(plan.displacement, response)
    {
        // On the way up past the edge of a ledge, the stick must still push onto it.
        let sliding = plan.velocity.dot(up) <= 0.0 || wall.normal == wall.face_normal;
        character.moves().air.slope = downhill.filter(|_| sliding).map(Vec3::canonical);
        answer_hit(character, &wall, plan.velocity.dot(up));
    }
    if was_rising && !character.is_grounded() && character.velocity().dot(up) <= RISING {
        character.raise(Event::Apex);
    }
}

/// Leaves the curve if a surface has made it impossible to follow.
fn answer_hit<G: Game>(character: &mut Character<'_, G>, wall: &Contact, planned_speed: f32) {
    let (up, velocity) = (character.up(), character.velocity());
    let facing_up = wall.normal.dot(up);
    let deflected = (velocity.dot(up) - planned_speed).abs() > RISING;
    let in_jump = matches!(character.moves().air.path, Path::Jump { .. });
    if facing_up < CEILING_UP && in_jump && planned_speed > 0.0 {
        character.set_velocity(velocity.reject(up));
        character.moves().air.path = Path::Ledge { clock: Clock::default() };
    } else if facing_up > 0.01 && wall.normal == wall.face_normal && deflected {
        character.moves().air.path = Path::Free;
    }
}

#[inline]
fn steer<G: Game>(character: &Character<'_, G>, velocity: Vec3) -> Vec3 {
    let mut wish = character.wish();
    if wish == Vec3::ZERO {
        return velocity;
    }
    let limit = max(velocity.length(), walk::top_speed(character) * wish.length());
    // Pushing at a slope that is too steep must not hold the character up on it.
    if let Some(out) = character.state().moves.air.slope {
        wish -= out * min(wish.dot(out), 0.0);
    }
    (velocity + wish * (character.tuning().air.acceleration * character.dt())).clamp_length(limit)
}

#[inline]
fn rise<G: Game>(character: &Character<'_, G>) -> Rise {
    let (rules, tuning, dt) = (character.rules(), character.tuning(), character.dt());
    let (up, gravity) = (character.up(), character.state().gravity());
    let (speed, force) = (character.velocity().dot(up), character.force().dot(up));
    let path = match character.state().moves.air.path {
        _ if force.abs() > 1e-3 => Path::Free,
        Path::Brink if speed > 0.05 || gravity == Vec3::ZERO => Path::Free,
        // Already sinking, it joins the ledge curve where that has the same speed.
        Path::Brink => tuning
            .fall
            .ledge
            .first_reaching(-speed - RISING)
            .map_or(Path::Free, |time| Path::Ledge { clock: Clock::starting_at(time) }),
        Path::Jump { clock, .. }
            if tuning.jump.cut && speed > RISING && !character.held(Button::Jump) =>
        {
            Path::Jump {
                clock: Clock::starting_at(tuning.jump.curve.peak_after(clock.time(rules))),
                lift: 0.0,
            }
        }
        path => path,
    };
    let with_lift = |lift: f32, rise: &dyn Fn(f32) -> Rise| {
        let fading = -gravity.dot(up);
        let left = max(0.0, lift - fading * dt);
        let height = if left > 0.0 {
            (lift + left) * 0.5 * dt
        } else {
            lift * lift / max(2.0 * fading, 1e-9)
        };
        let rise = rise(left);
        Rise { height: rise.height + height, speed: rise.speed + left, ..rise }
    };
    match path {
        Path::Free | Path::Brink => {
            let after = speed + (gravity.dot(up) + force) * dt;
            Rise { height: (speed + after) * 0.5 * dt, speed: after, path: Path::Free }
        }
        Path::Ledge { clock } => {
            let (curve, time) = (&tuning.fall.ledge, clock.time(rules));
            Rise {
                height: -curve.area(time, dt),
                speed: -curve.value(time + dt),
                path: Path::Ledge { clock: clock.next() },
            }
        }
        Path::Jump { clock, lift } => with_lift(lift, &|lift| along_jump(rules, clock, lift)),
        Path::AfterJump { clock, lift, speed } => with_lift(lift, &|lift| {
            let path = Path::AfterJump { clock: clock.next(), lift, speed };
            after_jump(&tuning.fall.after_jump, clock.time(rules), dt, speed, path)
        }),
    }
}

fn along_jump<G: Game>(rules: &Rules<G>, clock: Clock, lift: f32) -> Rise {
    let (JumpTuning { curve, .. }, fall) = (&rules.tuning().jump, &rules.tuning().fall);
    let (from, to, end) = (clock.time(rules), clock.next().time(rules), curve.end());
    let (height, speed) = curve.value_and_slope(min(to, end));
    let height = height - curve.value(from);
    if to <= end {
        return Rise { height, speed, path: Path::Jump { clock: clock.next(), lift } };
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

/// How much higher the character would get if nothing were in its way.
pub(super) fn rise_to_come<G: Game>(character: &Character<'_, G>) -> f32 {
    let thrown = |speed: f32| {
        max(speed, 0.0) * speed / max(2.0 * character.state().gravity().length(), 1e-6)
    };
    match character.state().moves.air.path {
        Path::Jump { clock, lift } => {
            let (curve, time) = (&character.tuning().jump.curve, clock.time(character.rules()));
            curve.value(curve.peak_after(time)) - curve.value(time) + thrown(lift)
        }
        _ => thrown(character.velocity().dot(character.up())),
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
