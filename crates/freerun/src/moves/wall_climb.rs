//! Running straight up a wall, once between landings.

use super::wingsuit;
use crate::math::scalar::{max, min};
use crate::tuning::table;
use crate::{Button, Character, Contact, Event, Game, Move, Name, Reason, Response, Tuning, Vec3};
use serde::{Deserialize, Serialize};

const NAME: &str = "wall_climb";
/// How fast the character closes the gap to the wall.
const HUG_SPEED: f32 = 3.0;
/// The share of the character's height at which there must be wall, so that a kerb starts nothing.
const HANDHOLD: f32 = 0.75;
/// A face that looks further up or down than this is no wall.
const MAX_LEAN: f32 = 0.5;

table! {
    /// The `wall_climb` table.
    WallClimbTuning in "wall_climb" {
        /// Whether pushing into a wall with jump held runs up it.
        enabled: bool = false;
        /// How far up it goes.
        height: f32 = 2.5, "m", 0.0..=100.0;
        /// How long that takes. It starts fast, and slows to a stop.
        duration: f32 = 0.6, "s", 0.05..=10.0;
        /// How near the capsule the wall must be.
        reach: f32 = 0.2, "m", 0.0..=10.0;
        /// How far from square to the wall the stick may point.
        max_angle: f32 = 30.0, "°", 0.0..=89.0;
        /// The fastest fall out of which it can start.
        max_fall_speed: f32 = 10.0, "m/s", 0.0..=1000.0;
        /// The speed away from the wall of a kick.
        jump_out: f32 = 5.0, "m/s", 0.0..=300.0;
        /// The upward speed of a kick.
        jump_up: f32 = 6.0, "m/s", 0.0..=300.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// Whether there has been one since the last landing.
    spent: bool,
    /// The horizontal direction out of the wall.
    out: Vec3,
    ticks: u32,
}

pub(super) struct WallClimb;

impl<G: Game> Move<G> for WallClimb {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.wall_climb.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        character.later().wall_climb.spent &= !character.is_grounded();
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (climb, up) = (&character.tuning().wall_climb, character.up());
        if character.is_grounded()
            || !character.held(Button::Jump)
            || character.later().wall_climb.spent
        {
            return None;
        }
        let wall = character.faced_wall(climb.reach, climb.max_angle, |wall| is_wall(wall, up))?;
        let hands =
            character.state().position().offset(up * (HANDHOLD * character.state().height()));
        let reach = character.tuning().body.radius + max(wall.gap, 0.0) + climb.reach;
        let falling = -(character.velocity() - character.velocity_of(wall.id.body)).dot(up);
        let holds = character
            .near_point(hands, reach)
            .iter()
            .any(|hold| is_wall(hold, up) && hold.normal.dot(wall.face_normal) > 0.95);
        // A jump is left to itself until it has slowed, so that a tap beside a wall is only a jump.
        let fresh_jump = -falling > climb.height / climb.duration;
        if !holds || fresh_jump || falling > climb.max_fall_speed {
            return None;
        }
        let out = character.level(wall.normal).try_normalize()?.canonical();
        character.later().wall_climb = Memory { spent: true, out, ticks: 0 };
        Some("held")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.take_jump();
        character.crouch(false);
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (climb, Memory { out, ticks, .. }) =
            (&character.tuning().wall_climb, character.later().wall_climb.clone());
        if character.take_jump() {
            character.launch(out * climb.jump_out + character.up() * climb.jump_up);
            character.raise(Event::take_off("wall_kick"));
            return Some("jump");
        }
        let finished = ticks >= character.rules().ticks(climb.duration);
        finished.then_some("finished").or((character.wish().dot(out) > 0.0).then_some("released"))
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (climb, up, dt) = (&character.tuning().wall_climb, character.up(), character.dt());
        let Memory { out, ticks, .. } = character.later().wall_climb;
        let nearby = character.nearby(climb.reach).iter();
        let walls = nearby.filter(|wall| is_wall(wall, up) && wall.normal.dot(out) > MAX_LEAN);
        let wall =
            walls.reduce(|best, wall| if wall.gap < best.gap { wall } else { best }).copied();

        // The height follows a parabola that is flat at the top.
        let total = character.rules().ticks(climb.duration);
        let [before, after] = [0, 1]
            .map(|later| total.saturating_sub(ticks.saturating_add(later)) as f32 / total as f32);
        let rise = climb.height * (before * before - after * after);
        let hug = wall.map_or(0.0, |wall| min(max(wall.gap, 0.0), HUG_SPEED * dt));
        if let Some(wall) = wall {
            character.ride(wall.id.body);
        }
        character.lock_facing(-out);
        character.later().wall_climb.ticks = ticks.saturating_add(1);
        character
            .set_velocity(up * (2.0 * climb.height * after / character.rules().seconds(total)));
        let moved = character.travel(up * rise - out * hug, Response::Climbing).moved;
        (wall.is_none().then_some("wall_ended"))
            .or((moved.dot(up) < 0.5 * rise).then_some("blocked"))
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.later().wall_climb = Memory { spent: true, ..Memory::default() };
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }

    fn yields_to(&self, other: Name) -> bool {
        other != wingsuit::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}

fn is_wall(contact: &Contact, up: Vec3) -> bool {
    contact.face_normal.dot(up).abs() < MAX_LEAN
        && !(contact.is_character || contact.surface.no_wall_run)
}
