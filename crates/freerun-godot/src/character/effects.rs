//! What a game does to a character. Each takes effect in the next physics frame.

use super::FreerunCharacter3D;
use crate::convert::{memory_value, point};
use freerun_script::effect;
use godot::prelude::*;

impl FreerunCharacter3D {
    fn effect(&self, kind: &str, name: &GString, vectors: &[Vector3], numbers: &[f64]) {
        let parts = vectors.iter().flat_map(|vector| point(*vector).to_array());
        let numbers: Vec<f64> = parts.chain(numbers.iter().copied()).collect();
        self.change(|data| data.apply(effect(kind, &name.to_string(), &numbers)?));
    }

    fn unnamed(&self, kind: &str, vectors: &[Vector3], numbers: &[f64]) {
        self.effect(kind, &GString::new(), vectors, numbers);
    }
}

#[godot_api(secondary)]
impl FreerunCharacter3D {
    /// Adds to the velocity. For `stagger` seconds the feet then neither brake nor drive.
    #[func]
    fn apply_impulse(&self, velocity: Vector3, #[opt(default = 0.0)] stagger: f64) {
        self.unnamed("knockback", &[velocity], &[stagger]);
    }

    /// A steady acceleration, such as wind. It replaces any timed effect of the same name.
    #[func]
    fn apply_force(&self, effect: GString, acceleration: Vector3, seconds: f64) {
        self.effect("force", &effect, &[acceleration], &[seconds]);
    }

    /// Multiplies walking, sprinting and crouching speeds for a time.
    #[func]
    fn scale_speed(&self, effect: GString, factor: f64, seconds: f64) {
        self.effect("speed", &effect, &[], &[factor, seconds]);
    }

    /// Moves it at a velocity for a time, on top of whatever its mode does.
    #[func]
    fn add_motion(&self, effect: GString, velocity: Vector3, seconds: f64) {
        self.effect("added_motion", &effect, &[velocity], &[seconds]);
    }

    /// Moves it at a velocity for a time, in place of whatever its mode does.
    #[func]
    fn override_motion(&self, effect: GString, velocity: Vector3, seconds: f64) {
        self.effect("overriding_motion", &effect, &[velocity], &[seconds]);
    }

    /// Ends the timed effect or the clip of this name.
    #[func]
    fn cancel_effect(&self, effect: GString) {
        self.effect("cancel", &effect, &[], &[]);
    }

    /// Puts the feet elsewhere, at rest. Unless `facing` is zero, it then looks that way.
    #[func]
    fn teleport(&self, feet: Vector3, #[opt(default = Vector3::ZERO)] facing: Vector3) {
        match facing == Vector3::ZERO {
            true => self.unnamed("teleport", &[feet], &[]),
            false => self.unnamed("teleport_facing", &[feet, facing], &[]),
        }
    }

    /// Suspends its moves and their timers. 0 thaws it.
    #[func]
    fn freeze(&self, seconds: f64) {
        self.unnamed("freeze", &[], &[seconds]);
    }

    /// Sets its gravity, and with it which way is up.
    #[func]
    fn set_gravity(&self, gravity: Vector3) {
        self.unnamed("gravity", &[gravity], &[]);
    }

    /// Sets which of `stim`, `blink`, `slide_jump` and `grapple` it may use.
    #[func]
    fn set_loadout(&self, abilities: PackedStringArray) {
        self.effect("loadout", &GString::from(",").join(&abilities), &[], &[]);
    }

    /// Gives it one of the tuning's profiles, or none for the empty name.
    #[func]
    fn set_profile(&self, profile: GString) {
        self.effect("profile", &profile, &[], &[]);
    }

    /// Takes any move away from it, or gives it back.
    #[func]
    fn set_move_allowed(&self, move_name: GString, allowed: bool) {
        self.effect(if allowed { "allow" } else { "withhold" }, &move_name, &[], &[]);
    }

    /// Plays one of the tuning's root-motion clips.
    #[func]
    fn play_clip(&self, clip: GString) {
        self.effect("clip", &clip, &[], &[]);
    }

    /// Plays a clip, warped so that the feet end at `target`.
    #[func]
    fn play_clip_to(&self, clip: GString, target: Vector3) {
        self.effect("clip_to", &clip, &[target], &[]);
    }

    /// Changes what a `FreerunMove` remembers, such as fuel. Online, only the server can.
    #[func]
    fn set_memory(&self, key: GString, value: Variant) {
        self.change(|data| {
            let key = key.to_string();
            let value = memory_value(&key, &value)?;
            data.remember(key, value)
        });
    }
}
