//! Walking, sprinting and crouching.

use crate::math::scalar::{max, min};
use crate::tuning::table;
use crate::{Button, Character, Game, Move, Reason, Vec3};

pub(crate) const NAME: &str = "walk";

table! {
    /// The `walk` table. Speeds are level, and the same on slopes and stairs.
    WalkTuning in "walk" {
        /// The speed with the stick fully pushed.
        speed: f32 = 6.0, "m/s", 0.0..=300.0;
        /// The speed while sprint is held.
        sprint_speed: f32 = 9.0, "m/s", 0.0..=300.0;
        /// The speed while crouched.
        crouch_speed: f32 = 3.0, "m/s", 0.0..=300.0;
        /// How fast it gains speed and turns. Low values feel like ice.
        acceleration: f32 = 60.0, "m/s²", 0.0..=100_000.0;
        /// How fast it loses speed that the stick does not ask for.
        braking: f32 = 60.0, "m/s²", 0.0..=100_000.0;
        /// How much a steady force moves a character on the ground: its drift is the force times this.
        force_response: f32 = 0.25, "s", 0.0..=10.0;
    }
}

pub(super) struct Walk;

impl<G: Game> Move<G> for Walk {
    fn name(&self) -> &'static str {
        NAME
    }

    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.is_grounded().then_some("grounded")
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        leaves_ground(character)
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (displacement, velocity) = plan(character);
        follow(character, displacement, velocity);
        (!character.is_grounded()).then_some("ledge")
    }
}

/// Jumps, or is lifted by a force, if it should. Returns why the character is off the ground, if it is.
#[inline]
pub(super) fn leaves_ground<G: Game>(character: &mut Character<'_, G>) -> Option<Reason> {
    if !character.is_grounded() {
        return Some("airborne");
    }
    if character.force() != Vec3::ZERO
        && (character.force() + character.state().gravity()).dot(character.up()) > 0.0
    {
        character.launch(character.velocity());
        return Some("lifted");
    }
    character.try_jump().then_some("jump")
}

/// The upright speed that the sprint button asks for.
#[inline]
pub(super) fn top_speed<G: Game>(character: &Character<'_, G>) -> f32 {
    let walk = &character.tuning().walk;
    character.speed_scale()
        * if character.held(Button::Sprint) { walk.sprint_speed } else { walk.speed }
}

/// Takes up the stance that is asked for, and gives this tick's level displacement and final velocity.
#[inline]
pub(super) fn plan<G: Game>(character: &mut Character<'_, G>) -> (Vec3, Vec3) {
    character.crouch(character.held(Button::Crouch));
    let (walk, dt) = (&character.tuning().walk, character.dt());
    let (velocity, force) =
        (character.level(character.velocity()), character.level(character.force()));
    if character.is_staggered() {
        return ((velocity + force * (0.5 * dt)) * dt, velocity + force * dt);
    }
    let crouched = character.held(Button::Crouch)
        || character.state().height() < character.tuning().body.height;
    let speed =
        if crouched { walk.crouch_speed * character.speed_scale() } else { top_speed(character) };
    let wish = character.wish();
    let target = wish * speed + force * walk.force_response;
    let change = target - velocity;
    if change.length_squared() < 1e-10 {
        return (target * dt, target);
    }
    let distance = change.length();
    let slowing = wish == Vec3::ZERO || velocity.dot(target) > 1.001 * target.length_squared();
    let rate = if slowing { walk.braking } else { walk.acceleration };
    // The target may be reached part of the way through the tick, and is then held.
    let changing = min(dt, distance / max(rate, 1e-9));
    let reached = if changing < dt { target } else { velocity + change * (rate * dt / distance) };
    ((velocity + reached) * (0.5 * changing) + reached * (dt - changing), reached)
}

#[inline]
pub(super) fn follow<G: Game>(
    character: &mut Character<'_, G>,
    displacement: Vec3,
    velocity: Vec3,
) {
    let sinking = min(character.along_ground(velocity).dot(character.up()), 0.0);
    // Off the top of a ramp a walker drops; it is not thrown. Off its foot, it keeps sinking.
    character.set_velocity(velocity + character.up() * sinking);
    character.stride(displacement);
}
