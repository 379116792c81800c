//! The numbers that drive animation and a HUD, by name.

use freerun::{Cues, Status};

/// A number's name, and how to read it.
pub type Reading<T> = (&'static str, fn(&T) -> f32);

/// Every cue that is one number.
pub const CUES: &[Reading<Cues>] = &[
    ("airborne", |cues| cues.weights.airborne),
    ("crouch", |cues| cues.weights.crouch),
    ("slide", |cues| cues.weights.slide),
    ("wall_left", |cues| cues.weights.wall_left),
    ("wall_right", |cues| cues.weights.wall_right),
    ("swing", |cues| cues.weights.swing),
    ("fly", |cues| cues.weights.fly),
    ("mantle", |cues| cues.weights.mantle),
    ("blink", |cues| cues.weights.blink),
    ("eye_height", |cues| cues.eye_height),
    ("roll", |cues| cues.roll),
    ("boom", |cues| cues.boom),
    ("stick_right", |cues| cues.stick[0]),
    ("stick_forward", |cues| cues.stick[1]),
    ("mode_time", |cues| cues.mode_time),
    ("clip_time", |cues| cues.clip_time),
];

/// The charges and timers of the built-in abilities.
pub const STATUS: &[Reading<Status>] = &[
    ("blink_charges", |status| status.blink_charges as f32),
    ("blink_recharge", |status| status.blink_recharge),
    ("stim_remaining", |status| status.stim_remaining),
    ("stim_cooldown", |status| status.stim_cooldown),
    ("slide_jump_cooldown", |status| status.slide_jump_cooldown),
];

/// One of [`CUES`], or else the [weight](Cues::weight) of the mode or the clip of that name.
pub fn cue(cues: &Cues, name: &str) -> f32 {
    let found = CUES.iter().find(|(known, _)| *known == name);
    found.map_or_else(|| cues.weight(name), |(_, read)| read(cues))
}
