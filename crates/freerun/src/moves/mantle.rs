//! Mantling: climbing onto a ledge that a jump would not clear.

use super::{air, count_down};
use crate::math::scalar::{self, smoothstep};
use crate::tuning::table;
use crate::{Anchor, Character, Contact, Game, Move, Reason, Response, Tuning, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = "mantle";
/// The shares of the climb at which the rise ends and the move forward begins.
const RISE_ENDS: f32 = 0.65;
const ADVANCE_BEGINS: f32 = 0.5;
/// Its greatest speed over its mean one. The path itself needs up to 3.
const MAX_PACE: f32 = 4.0;
/// The path clears the top by this much.
const CLEARANCE: f32 = 0.01;
/// After a climb fails, no other starts for this long, or a push could never knock anyone off.
const RETRY_DELAY: f32 = 0.3;

table! {
    /// The `mantle` table.
    MantleTuning in "mantle" {
        /// Whether pushing at a ledge in the air climbs it.
        enabled: bool = true;
        /// How near the capsule the ledge must be.
        reach: f32 = 0.35, "m", 0.0..=10.0;
        /// How long the climb takes.
        duration: f32 = 0.4, "s", 0.01..=10.0;
        /// The greatest height of the top above the feet.
        max_height: f32 = 2.0, "m", 0.0..=50.0;
        /// How far from square to the ledge the stick may point.
        max_angle: f32 = 45.0, "°", 0.0..=90.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    climb: Option<Climb>,
    /// Ticks until another may start.
    delay: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Climb {
    /// The point of the top that the capsule will rest on, and the offset from there to its feet.
    top: Anchor,
    stance: Vec3,
    /// From where the feet started to where they end.
    path: Vec3,
    /// The level velocity to go on with.
    exit: Vec3,
    crouched: bool,
    ticks: u32,
}

pub(super) struct Mantle;

impl<G: Game> Move<G> for Mantle {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.mantle.enabled
    }

    fn prepare(&self, character: &mut Character<'_, G>) {
        count_down(&mut character.moves().mantle.delay);
    }

    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        if character.is_grounded() || character.moves().mantle.delay > 0 {
            return None;
        }
        let wall = faced_wall(character)?;
        character.moves().mantle.climb = Some(find_climb(character, &wall)?);
        Some("ledge")
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let ticks = character.rules().ticks(character.tuning().mantle.duration);
        character
            .moves()
            .mantle
            .climb
            .is_none_or(|climb| climb.ticks >= ticks)
            .then_some("finished")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let mut climb = character.moves().mantle.climb?;
        let Some(top) = character.locate(&climb.top) else { return Some("ledge_gone") };
        climb.ticks += 1;
        character.moves().mantle.climb = Some(climb);
        character.ride(climb.top.id().body);
        character.crouch(climb.crouched);

        let (up, ticks) =
            (character.up(), character.rules().ticks(character.tuning().mantle.duration));
        let share = climb.ticks as f32 / ticks as f32;
        let below =
            up * (climb.path.dot(up) * (1.0 - smoothstep(0.0, RISE_ENDS, share)) - CLEARANCE);
        let before = character.level(climb.path) * (1.0 - smoothstep(ADVANCE_BEGINS, 1.0, share));
        let wanted = character.state().position().to(top) + climb.stance - below - before;
        // Knocked off its path, as by a turn of gravity, it goes back no faster than a climb can be.
        let asked = wanted.clamp_length(MAX_PACE * climb.path.length() / ticks as f32);
        character.set_velocity(asked / character.dt());
        let moved = character.travel(asked, Response::Climbing).moved;
        if moved.distance(wanted) > 2.0 * character.tuning().body.radius {
            character.set_velocity(Vec3::ZERO);
            return Some("blocked");
        }
        if climb.ticks >= ticks {
            character.set_velocity(character.level(climb.exit) - up * CLEARANCE);
            character.travel(up * (-2.0 * CLEARANCE), Response::Upright);
        }
        None
    }

    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {
        let delay = if reason == "finished" { 0 } else { character.rules().ticks(RETRY_DELAY) };
        character.moves().mantle = Memory { climb: None, delay };
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }
}

/// The nearest thing within reach that the stick pushes squarely enough at.
fn faced_wall<G: Game>(character: &mut Character<'_, G>) -> Option<Contact> {
    let (mantle, up, wish) =
        (&character.tuning().mantle, character.up(), character.wish().try_normalize()?);
    let min_floor_up = character.rules().build.min_floor_up;
    let nearby = character.nearby(mantle.reach);
    let faced = nearby.iter().filter(|wall| {
        let out = wall.normal.reject(up);
        let usable = !wall.is_character
            && !wall.surface.no_mantle
            && wall.normal.dot(up) < min_floor_up
            && out.length() > 0.2;
        usable && -wish.dot(out) >= scalar::cos(mantle.max_angle + 0.1) * out.length()
    });
    faced
        .reduce(|nearest, wall| if wall.gap < nearest.gap - 1e-5 { wall } else { nearest })
        .copied()
}

fn find_climb<G: Game>(character: &mut Character<'_, G>, wall: &Contact) -> Option<Climb> {
    let (body, mantle) = (&character.tuning().body, &character.tuning().mantle);
    let (up, feet) = (character.up(), character.state().position());
    let (to_wall, inward) =
        (character.level(feet.to(wall.point)), -character.level(wall.normal).normalize_or_zero());
    let lowest = scalar::max(body.step_height, air::rise_to_come(character));
    if lowest >= mantle.max_height {
        return None;
    }
    // Well onto the top if there is room, and otherwise just past its edge.
    for depth in [body.radius, 0.1 * body.radius] {
        let (across, mut highest) = (to_wall + inward * depth, mantle.max_height);
        // A top that cannot be reached may have another beneath it, as a window has a sill.
        for _ in 0..3 {
            let Some(top) = character.floor_at(across, lowest, highest) else { break };
            let (lift, path) = (up * (CLEARANCE - top.gap), across - up * top.gap);
            let usable = !top.surface.no_mantle && !top.is_character;
            let mut reaches = |height: f32| {
                character.is_clear(lift, lift + across, height)
                    && character.is_clear(Vec3::ZERO, lift, height)
            };
            if let Some(height) =
                [body.height, body.crouched()].into_iter().find(|&height| usable && reaches(height))
            {
                return Some(Climb {
                    top: character.anchor(top.id, top.point),
                    stance: top.point.to(feet.offset(path)).canonical(),
                    path: path.canonical(),
                    exit: character
                        .level(character.velocity() - character.velocity_of(top.id.body))
                        .canonical(),
                    crouched: height < body.height,
                    ticks: 0,
                });
            }
            highest = feet.to(top.point).dot(up) - body.radius;
        }
    }
    None
}
