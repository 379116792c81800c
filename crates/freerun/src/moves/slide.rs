//! Sliding: a block on a slope, which can be steered.

use super::{count_down, substeps};
use crate::math::scalar::{clamp, max};
use crate::tuning::table;
use crate::{Button, Character, Game, Move, Quat, Reason, Tuning, Vec3};

pub(crate) const NAME: &str = "slide";
/// The seconds after a slide that was too slow in which only a landing starts another. Astride the
/// edge of a fast belt, a character is fast and slow in turn.
const RESTART_DELAY: f32 = 0.4;

table! {
    /// The `slide` table. Speeds are along the floor.
    SlideTuning in "slide" {
        /// Whether crouching at speed slides.
        enabled: bool = true;
        /// The least speed at which it starts.
        min_speed: f32 = 7.0, "m/s", 0.0..=1000.0;
        /// The speed below which it ends.
        exit_speed: f32 = 2.0, "m/s", 0.0..=1000.0;
        /// The speed that a slope cannot take it past.
        max_speed: f32 = 25.0, "m/s", 0.0..=1000.0;
        /// The share of the weight on the floor that slows it. A slope with this grade just sustains it.
        friction: f32 = 0.3, "", 0.0..=100.0;
        /// How fast the stick bends its path.
        turn_rate: f32 = 70.0, "°/s", 0.0..=3600.0;
    }
}

pub(super) struct Slide;

/// The velocity along the floor. On landing, the part of the fall that is along it counts too.
fn along_floor<G: Game>(character: &Character<'_, G>) -> Option<Vec3> {
    let normal = character.state().ground()?.normal;
    Some(
        character
            .landing_velocity()
            .map_or(character.velocity(), |velocity| velocity.reject(normal)),
    )
}

impl<G: Game> Move<G> for Slide {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.slide.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        count_down(&mut character.later().slide_delay);
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let slide = &character.tuning().slide;
        let least = max(slide.min_speed - 1e-3, slide.exit_speed);
        let starts = character.held(Button::Crouch) && along_floor(character)?.length() >= least;
        if starts && character.landing_velocity().is_some() {
            return Some("landed");
        }
        (starts && character.later().slide_delay == 0).then_some("crouched")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        character.set_velocity(along_floor(character).unwrap_or(character.velocity()));
        character.crouch(true);
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        character.leaves_ground().or((!character.held(Button::Crouch)).then_some("released"))
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (count, dt) = substeps(character, 60.0);
        for _ in 0..count {
            match character.state().ground() {
                Some(ground) => glide(character, ground.normal, dt),
                None => drop(character.travel(character.velocity() * dt, crate::Response::Upright)),
            }
        }
        if !character.is_grounded() {
            return Some("airborne");
        }
        (character.velocity().length() < max(character.tuning().slide.exit_speed, 1e-3))
            .then_some("too_slow")
    }

    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {
        if reason == "too_slow" {
            character.later().slide_delay = character.rules().ticks(RESTART_DELAY);
        }
    }
}

fn glide<G: Game>(character: &mut Character<'_, G>, normal: Vec3, dt: f32) {
    let (slide, up) = (&character.tuning().slide, character.up());
    let (gravity, before) = (character.state().gravity(), steer(character, normal, dt));
    let load = gravity + character.force();
    let pulled = before + load.reject(normal) * dt;
    let slowed = max(pulled.length() - slide.friction * max(-load.dot(normal), 0.0) * dt, 0.0);
    let after =
        (pulled.normalize_or_zero() * slowed).clamp_length(max(slide.max_speed, before.length()));

    let displacement = (before + after) * (0.5 * dt);
    character.set_velocity(after);
    let moved = character.stride(displacement).moved;
    let Some(new_normal) = character.state().ground().map(|ground| ground.normal) else { return };

    // A change of slope turns the velocity and keeps the speed; a step up or down trades it for height.
    let kept = (character.level(character.velocity()).length_squared()
        / max(character.level(after).length_squared(), 1e-9))
    .sqrt();
    let level = character.level(moved);
    let expected = -level.dot(normal) / normal.dot(up);
    let stepped = if new_normal.dot(normal) > 0.9999 { moved.dot(up) - expected } else { 0.0 };
    let speed = after.length() * clamp(kept, 0.0, 1.0);
    let speed_squared = if stepped.abs() > 1e-3 {
        speed * speed + 2.0 * gravity.dot(up) * stepped
    } else {
        speed * speed
    };
    let speed =
        clamp(speed_squared, 0.0, max(speed * speed, slide.max_speed * slide.max_speed)).sqrt();
    character.set_velocity(character.velocity().normalize_or_zero() * speed);
}

/// The velocity turned toward the stick, no faster than before.
fn steer<G: Game>(character: &Character<'_, G>, normal: Vec3, dt: f32) -> Vec3 {
    let (velocity, wish) = (character.velocity().reject(normal), character.wish());
    if wish == Vec3::ZERO {
        return velocity;
    }
    let angle = velocity.angle_about(normal, character.along_ground(wish));
    // Pulling straight back names no side to turn to.
    let sideways = if angle.abs() > 90.0 { (180.0 - angle.abs()) / 90.0 } else { 1.0 };
    let limit = character.tuning().slide.turn_rate * wish.length() * sideways * dt;
    Quat::from_axis_degrees(normal, clamp(angle, -limit, limit)) * velocity
}
