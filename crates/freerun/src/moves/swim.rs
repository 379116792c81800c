//! Swimming, in volumes of water.
//!
//! The water draws the swimmer's velocity toward the one that the player asks for, with a drag that
//! is solved in closed form, so a dive stops in the same depth at any tick rate. Floating is a limit
//! on the speed toward the surface and not a spring, so there is no bob.

use super::{grapple, mantle};
use crate::math::scalar::{decay, max, min};
use crate::tuning::table;
use crate::{
    BodyKey, Button, Character, Climb, ClimbProgress, Effect, Game, Move, Name, Reason, Response,
    Tuning, Vec3,
};
use serde::{Deserialize, Serialize};

pub(super) const NAME: &str = "swim";
/// The share of its height to which a character floats, and the least that keeps its eyes dry.
const FLOATING_SHARE: f32 = 0.78;
const DRY_SHARE: f32 = 0.08;
/// The shares of that depth at which it starts to swim, and stops. The gap keeps the mode steady.
const CHEST: f32 = 0.9;
const WADING: f32 = 0.82;
/// How fast the last of the way to the surface is closed, in 1/s.
const SURFACING_RATE: f32 = 6.0;
/// Within this of floating, in metres, a swimmer whose look dips by less than this sine floats up as it goes.
const SURFACE_LAYER: f32 = 2.0;
const LEVEL_ENOUGH: f32 = 0.25;
/// The drag that grows with the square of the speed, in 1/m. It is what stops a dive.
const IMPACT_DRAG: f32 = 0.8;
/// The most that water lifts a character on a rope, in multiples of its weight.
const MAX_BUOYANCY: f32 = 1.15;
/// How near a bank must be, how far from square the stick may point, and how fast it is climbed.
const BANK_REACH: f32 = 0.15;
const BANK_ANGLE: f32 = 45.0;
const BANK_SPEED: f32 = 4.0;
/// How far past the side of the water a swimmer goes on swimming, as a share of the radius.
const CLEAR_SHARE: f32 = 0.5;

table! {
    /// The `swim` table. Speeds are through the water.
    SwimTuning in "swim" {
        /// Whether water can be swum in. If not, it is walked and fallen through.
        enabled: bool = false;
        /// The speed with the stick fully pushed.
        speed: f32 = 3.5, "m/s", 0.0..=100.0;
        /// How fast it gains and loses speed. Low values glide for a long way.
        drag: f32 = 4.0, "1/s", 0.1..=100.0;
        /// How fast a swimmer who is left alone floats up.
        float_speed: f32 = 1.5, "m/s", 0.0..=100.0;
        /// The highest bank above the surface that can be climbed out onto.
        bank_height: f32 = 0.8, "m", 0.0..=10.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    bank: Option<Climb>,
}

pub(super) struct Swim;

impl<G: Game> Move<G> for Swim {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.swim.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        // A rope goes on pulling in water, which must then hold the character up and back.
        if character.state().mode() == grapple::NAME
            && let Some(depth) = depth(character)
        {
            let slip = character.velocity() - current(character);
            let drag = character.tuning().swim.drag + IMPACT_DRAG * slip.length();
            let lift = min(depth / floating_depth(character), MAX_BUOYANCY);
            let force = -character.state().gravity() * lift
                - slip * ((1.0 - decay(drag, character.dt())) / character.dt());
            let force = force.clamp_length(0.999 * crate::limits::MAX_ACCELERATION);
            character.apply(Effect::force(NAME, force, character.dt()));
        }
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        (depth(character)? >= CHEST * floating_depth(character)).then_some("deep")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.restore_air_jumps();
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.take_jump();
        let before = depth(character).unwrap_or(WADING * floating_depth(character));
        if character.later().swim.bank.is_none() {
            character.later().swim.bank = find_bank(character, before);
        }
        if let Some(mut bank) = character.later().swim.bank.take() {
            let duration = bank.length() / BANK_SPEED;
            if character.follow_climb(&mut bank, duration) == ClimbProgress::Climbing {
                character.later().swim.bank = Some(bank);
                return None;
            }
            return depth(character).is_none().then_some("climbed_out");
        }
        stroke(character, before);
        has_left(character).then(|| stand_up(character))
    }

    fn end(&self, character: &mut Character<'_, G>, _reason: Reason) {
        character.later().swim = Memory::default();
    }

    fn pushed(&self, character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        character.later().swim.bank = None;
        None
    }

    fn yields_to(&self, other: Name) -> bool {
        other != mantle::NAME
    }

    fn keeps_drift(&self) -> bool {
        true
    }
}

/// How far below the surface the feet of a floating character are.
fn floating_depth<G: Game>(character: &Character<'_, G>) -> f32 {
    let body = &character.tuning().body;
    min(FLOATING_SHARE * body.height, body.eye_height(body.height) - DRY_SHARE * body.height)
}

/// How far below the surface the feet are, unless the water is shallow enough to wade.
fn depth<G: Game>(character: &mut Character<'_, G>) -> Option<f32> {
    depth_at(character, Vec3::ZERO)
}

/// Whether it is out of the water. Through a side it must be a little way out, or a current that
/// pushes it out and a stick that pushes it in would change the mode every few ticks.
fn has_left<G: Game>(character: &mut Character<'_, G>) -> bool {
    let heading = character.level(character.velocity()).normalize_or_zero();
    let behind = heading * (-CLEAR_SHARE * character.tuning().body.radius);
    depth(character).is_none() && depth_at(character, behind).is_none()
}

fn depth_at<G: Game>(character: &mut Character<'_, G>, offset: Vec3) -> Option<f32> {
    character.volumes().find(|(_, volume)| volume.water)?;
    let (floating, swim) = (floating_depth(character), &character.tuning().swim);
    let waist = character.state().position().offset(offset + character.up() * (WADING * floating));
    // Any deeper than this, the surface does not yet slow a swimmer who is rising.
    let limit = floating + SURFACE_LAYER + max(swim.speed, swim.float_speed) / SURFACING_RATE;
    character.depth_in(waist, limit, |volume| volume.water).map(|above| above + WADING * floating)
}

/// The water that the character is in. Of a river and the lake that it runs through, it is the river.
fn water<G: Game>(character: &Character<'_, G>) -> Option<(BodyKey, Vec3)> {
    let waters = character.volumes().filter(|(_, volume)| volume.water);
    let currents = waters.map(|(body, volume)| (body, volume.current));
    currents.max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
}

fn current<G: Game>(character: &Character<'_, G>) -> Vec3 {
    water(character).map_or(Vec3::ZERO, |(body, current)| current + character.velocity_of(body))
}

/// The velocity through the water that the player asks for.
fn wanted<G: Game>(character: &Character<'_, G>, to_surface: f32) -> Vec3 {
    let (swim, up) = (&character.tuning().swim, character.up());
    let [right, forward] = character.input().movement();
    let rise = f32::from(character.held(Button::Jump)) - f32::from(character.held(Button::Crouch));
    let wish = character.look() * forward + character.forward().cross(up) * right + up * rise;
    let stroke = wish.clamp_length(1.0) * (swim.speed * character.speed_scale());
    // Someone who has only fallen in, and swims on with a level look, means to swim on the surface.
    let skimming = to_surface < SURFACE_LAYER && wish.dot(up) >= -LEVEL_ENOUGH * wish.length();
    let floats = !character.held(Button::Crouch) && (wish == Vec3::ZERO || skimming);
    if floats { stroke + up * max(swim.float_speed - stroke.dot(up), 0.0) } else { stroke }
}

fn stroke<G: Game>(character: &mut Character<'_, G>, depth: f32) {
    if let Some((body, _)) = water(character) {
        character.ride(body);
    }
    character.crouch(character.held(Button::Crouch));
    let (swim, up, dt) = (&character.tuning().swim, character.up(), character.dt());
    let to_surface = depth - floating_depth(character);
    let mut target =
        wanted(character, to_surface) + current(character) + character.force() / swim.drag;
    let own_rise = max(target.dot(up), max(swim.speed, swim.float_speed));
    let surfacing = to_surface * (1.0 - decay(SURFACING_RATE, dt)) / dt;
    target -= up * max(target.dot(up) - surfacing, 0.0);

    // The exact solution of dv/dt = -(drag + IMPACT_DRAG |v|) v, for the velocity beyond the target.
    let (excess, fade) = (character.velocity() - target, decay(swim.drag, dt));
    let braking = IMPACT_DRAG * excess.length() * (1.0 - fade) / swim.drag;
    let mut velocity = target + excess * (fade / (1.0 + braking));
    let mut displacement =
        target * dt + excess.normalize_or_zero() * (libm::log1pf(braking) / IMPACT_DRAG);
    // Its own strokes never lift a swimmer out of the water. A launch or a blast can.
    if velocity.dot(up) <= own_rise {
        velocity -= up * max(velocity.dot(up) - max(surfacing, 0.0), 0.0);
        displacement -= up * max(displacement.dot(up) - max(surfacing, 0.0) * dt, 0.0);
    }
    character.set_velocity(velocity);
    character.travel(displacement, Response::Climbing);
}

/// A bank, or a step under water, that the stick pushes at.
fn find_bank<G: Game>(character: &mut Character<'_, G>, depth: f32) -> Option<Climb> {
    let tuning = character.tuning();
    if character.held(Button::Crouch) || depth > floating_depth(character) + tuning.body.radius {
        return None;
    }
    let wall = character.faced_wall(BANK_REACH, BANK_ANGLE, |_| true)?;
    character.find_climb(&wall, 0.5 * tuning.body.radius, depth + tuning.swim.bank_height)
}

/// Whether a swim would start again if the character dropped this far.
fn is_deep_at<G: Game>(character: &mut Character<'_, G>, drop: f32) -> bool {
    let height = CHEST * floating_depth(character) - drop;
    let chest = character.state().position().offset(character.up() * height);
    character.depth_in(chest, 0.0, |volume| volume.water).is_some()
}

/// Puts the feet on the bottom, if it is within a step. Returns why the swim is over.
fn stand_up<G: Game>(character: &mut Character<'_, G>) -> Reason {
    let body = &character.tuning().body;
    let thrown = character.velocity().dot(character.up()) > character.tuning().swim.speed;
    match character.floor_at(Vec3::ZERO, -body.step_height, body.radius) {
        Some(floor) if !thrown && !is_deep_at(character, floor.gap) => {
            character.set_velocity(character.level(character.velocity()));
            character.travel(character.up() * -(floor.gap + 0.01), Response::Upright);
            "shallows"
        }
        _ => "left_water",
    }
}
