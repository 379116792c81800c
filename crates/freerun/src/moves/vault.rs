//! Vaulting: running over a low obstacle with no press.
//!
//! The whole way over is measured before it starts, so it never begins what it cannot finish. The
//! horizontal speed stays as it is, and only the height is eased.

use super::{mantle, wingsuit};
use crate::math::scalar::{self, max, min, parts, smoothstep};
use crate::tuning::table;
use crate::{
    BodyKey, Button, Character, Contact, Game, Move, Name, Reason, Response, Tuning, Vec3,
};
use serde::{Deserialize, Serialize};

const NAME: &str = "vault";
/// How long before it would meet the obstacle the rise begins, and the least that the rise takes.
const LEAD_TIME: f32 = 0.16;
const LEAST_RISE_TIME: f32 = 0.12;
/// No obstacle is looked for further away than this, in metres, however fast the run.
const MAX_LEAD: f32 = 4.0;
/// The feet clear the top by this much.
const CLEARANCE: f32 = 0.02;
/// Sizes and speeds at exactly a limit count, however they were rounded.
const ALLOWANCE: f32 = 2e-3;
/// A vault that is this many seconds behind its plan has run into something.
const OVERDUE: f32 = 0.15;

table! {
    /// The `vault` table.
    VaultTuning in "vault" {
        /// Whether running at a low obstacle passes over it.
        enabled: bool = false;
        /// The least speed at which it starts.
        min_speed: f32 = 7.0, "m/s", 0.1..=1000.0;
        /// The tallest obstacle.
        max_height: f32 = 1.3, "m", 0.0..=10.0;
        /// The greatest distance from its front to its back.
        max_depth: f32 = 1.5, "m", 0.0..=10.0;
        /// How far from square to the obstacle the run may be.
        max_angle: f32 = 45.0, "°", 0.0..=75.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    plan: Option<Plan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Plan {
    obstacle: BodyKey,
    speed: f32,
    /// The direction of the run, in the character's frame, so that it turns with a turning deck.
    yaw: f32,
    height: f32,
    rise_time: f32,
    crouched: bool,
    /// The whole way to the far side, and what is left of it.
    length: f32,
    left: f32,
    ticks: u32,
}

pub(super) struct Vault;

impl<G: Game> Move<G> for Vault {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.vault.enabled
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let velocity = character.level(character.velocity());
        let least = character.tuning().vault.min_speed - ALLOWANCE;
        let running = character.is_grounded() && velocity.length_squared() >= least * least;
        // A slide goes under things, not over them.
        if !running || character.held(Button::Crouch) || character.wish().dot(velocity) <= 0.0 {
            return None;
        }
        let obstacle = find_obstacle(character, velocity)?;
        character.later().vault.plan = Some(plan(character, &obstacle, velocity)?);
        Some("obstacle")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let Some(mut plan) = character.later().vault.plan else { return Some("finished") };
        let (rules, up, dt) = (character.rules(), character.up(), character.dt());
        let ahead = character.state().frame() * Vec3::from_yaw(plan.yaw);
        let height_after =
            |ticks: u32| plan.height * smoothstep(0.0, plan.rise_time, rules.seconds(ticks));
        let rise = height_after(plan.ticks.saturating_add(1)) - height_after(plan.ticks);
        character.ride(plan.obstacle);
        character.crouch(plan.crouched);
        character.lock_facing(ahead);
        // Up first, so that a long tick does not cut the corner.
        character.travel(up * rise, Response::Climbing);
        let moved = character.travel(ahead * (plan.speed * dt), Response::Climbing).moved;
        (plan.left, plan.ticks) = (plan.left - moved.dot(ahead), plan.ticks.saturating_add(1));
        character.later().vault.plan = Some(plan);
        if rules.seconds(plan.ticks) > plan.rise_time + plan.length / plan.speed + OVERDUE {
            character.set_velocity((moved / dt).clamp_length(plan.speed));
            return Some("blocked");
        }
        let done = plan.left <= 0.0;
        character
            .set_velocity(ahead * plan.speed + if done { Vec3::ZERO } else { up * (rise / dt) });
        done.then_some("finished")
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.later().vault = Memory::default();
    }

    fn pushed(&self, _character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        Some("pushed")
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME && other != wingsuit::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}

/// The nearest wall that the run is about to meet, squarely enough.
fn find_obstacle<G: Game>(character: &mut Character<'_, G>, velocity: Vec3) -> Option<Contact> {
    let (Tuning { body, vault, .. }, up) = (character.tuning(), character.up());
    let lead = min(velocity.length() * (LEAD_TIME + character.dt()), MAX_LEAD);
    let ahead = velocity.normalize_or_zero();
    // Nearly always the way is open, which a few capsules, lifted over any step, are enough to tell.
    let (count, lift) = (parts(lead, 1.9 * body.radius), up * body.step_height);
    let height = max(vault.max_height - body.step_height, 2.0 * body.radius);
    let spacing = character.along_ground(ahead) * (lead / count as f32);
    let mut places = (1..=count).map(|at| spacing * at as f32);
    let blocked = places.find(|&place| !character.is_clear(lift + place, lift + place, height))?;
    let reach = min(blocked.length() + body.radius, lead);

    let (feet, square) = (character.state().position(), scalar::cos(vault.max_angle) - ALLOWANCE);
    let walls = character.nearby(reach).iter().filter(|wall| {
        let to_wall = feet.to(wall.point);
        !(wall.is_character || wall.surface.no_mantle)
            && to_wall.dot(up) >= min(body.radius, body.step_height) - ALLOWANCE
            && ahead.dot(to_wall.reject(up).normalize_or_zero()) >= square
            && wall.face_normal.dot(up) < scalar::cos(body.max_slope)
    });
    walls.reduce(|best, wall| if wall.gap < best.gap - 1e-5 { wall } else { best }).copied()
}

/// The way over, if the obstacle is the right size and there is room above and beyond it.
fn plan<G: Game>(character: &mut Character<'_, G>, wall: &Contact, velocity: Vec3) -> Option<Plan> {
    let (Tuning { body, vault, .. }, up) = (character.tuning(), character.up());
    let (feet, ahead) = (character.state().position(), velocity.normalize_or_zero());
    let to_wall = character.level(feet.to(wall.point));
    let (inward, to_front) = (to_wall.try_normalize()?, to_wall.length());
    // Distances into the obstacle are this much longer along the run.
    let slant = 1.0 / ahead.dot(inward);
    let run_up = max(to_front - body.radius, 0.0) * slant;
    let foot = character.floor_at(
        ahead * max(run_up - CLEARANCE, 0.0),
        -body.step_height,
        body.step_height,
    );
    let base = feet.to(foot?.point).dot(up);

    let (lowest, highest) =
        (base + body.step_height + ALLOWANCE, base + vault.max_height + ALLOWANCE);
    let (mut height, mut depth) = (None, 0.0);
    for probe in 0..parts(vault.max_depth + 2.0 * body.radius, 0.5 * body.radius) {
        let into = 0.5 * body.radius * probe as f32;
        let Some(top) = character.floor_at(ahead * ((to_front + into) * slant), lowest, highest)
        else {
            break;
        };
        height = Some(max(height.unwrap_or(0.0), -top.gap));
        depth = feet.to(top.point).dot(inward) - to_front;
        if depth > vault.max_depth + ALLOWANCE || top.surface.no_mantle || top.is_character {
            return None;
        }
    }
    let (height, length) =
        (height? + CLEARANCE, (to_front + depth + body.radius + CLEARANCE) * slant);
    let (above, beyond) = (up * height, ahead * length);
    let stance = [body.height, body.crouch_height].into_iter().find(|&stance| {
        character.is_clear(above + beyond, up * lowest + beyond, stance)
            && character.is_clear(above, above + beyond, stance)
            && character.is_clear(Vec3::ZERO, above, stance)
    })?;
    let speed = (velocity - character.velocity_of(wall.id.body)).dot(ahead);
    (speed >= vault.min_speed - ALLOWANCE).then(|| Plan {
        obstacle: wall.id.body,
        speed,
        yaw: character.state().angles_toward(ahead).0 + 0.0,
        height,
        rise_time: max(run_up / speed, LEAST_RISE_TIME),
        crouched: stance < body.height,
        length,
        left: length,
        ticks: 0,
    })
}
