//! What a game does to a character, as data that survives a replay.

use crate::limits::{self, MAX_ACCELERATION, MAX_SPEED};
use crate::{DVec3, Error, Layers, Loadout, Name, Vec3};
use serde::{Deserialize, Serialize};

/// A change to a character from outside its moves. A step applies its effects in order, first of all.
///
/// Durations are seconds. A timed effect replaces any other of the same name, and
/// [`Effect::cancel`] ends it early. A step ignores an effect that fails [`Rules::check`](crate::Rules::check), and
/// raises [`Event::Refused`](crate::Event::Refused).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's fields are described by its constructor")]
pub enum Effect {
    /// See [`Effect::impulse`] and [`Effect::knockback`].
    #[non_exhaustive]
    Impulse { velocity: Vec3, stagger: f32 },
    /// See [`Effect::set_velocity`].
    #[non_exhaustive]
    SetVelocity { velocity: Vec3 },
    /// See [`Effect::force`].
    #[non_exhaustive]
    Force { name: Name, acceleration: Vec3, duration: f32 },
    /// See [`Effect::speed`].
    #[non_exhaustive]
    Speed { name: Name, factor: f32, duration: f32 },
    /// See [`Effect::added_motion`] and [`Effect::overriding_motion`].
    #[non_exhaustive]
    RootMotion { name: Name, velocity: Vec3, duration: f32, overriding: bool },
    /// See [`Effect::cancel`].
    #[non_exhaustive]
    Cancel { name: Name },
    /// See [`Effect::teleport`] and [`Effect::teleport_facing`].
    #[non_exhaustive]
    Teleport { position: DVec3, facing: Option<Vec3> },
    /// See [`Effect::freeze`].
    #[non_exhaustive]
    Freeze { duration: f32 },
    /// See [`Effect::gravity`].
    #[non_exhaustive]
    Gravity { gravity: Vec3 },
    /// See [`Effect::loadout`].
    #[non_exhaustive]
    Loadout { loadout: Loadout },
    /// See [`Effect::layers`].
    #[non_exhaustive]
    Layers { member_of: Layers, collides_with: Layers },
    /// See [`Effect::profile`].
    #[non_exhaustive]
    Profile { name: Name },
    /// See [`Effect::withhold`] and [`Effect::allow`].
    #[non_exhaustive]
    Withhold { name: Name, withheld: bool },
    /// See [`Effect::clip`] and [`Effect::clip_to`].
    #[non_exhaustive]
    Clip { name: Name, target: Option<DVec3> },
}

impl Effect {
    /// Adds to the velocity. If it points away from the ground, it lifts the character off.
    pub fn impulse(velocity: impl Into<Vec3>) -> Self {
        Self::knockback(velocity, 0.0)
    }

    /// An impulse after which the feet neither brake nor drive for `stagger` seconds.
    pub fn knockback(velocity: impl Into<Vec3>, stagger: f32) -> Self {
        Self::Impulse { velocity: velocity.into(), stagger }
    }

    /// The impulse that results in this velocity.
    pub fn set_velocity(velocity: impl Into<Vec3>) -> Self {
        Self::SetVelocity { velocity: velocity.into() }
    }

    /// A steady acceleration, such as wind.
    pub fn force(name: &str, acceleration: impl Into<Vec3>, duration: f32) -> Self {
        Self::Force { name: name.into(), acceleration: acceleration.into(), duration }
    }

    /// Multiplies walking, sprinting and crouching speeds.
    pub fn speed(name: &str, factor: f32, duration: f32) -> Self {
        Self::Speed { name: name.into(), factor, duration }
    }

    /// Root motion on top of whatever the mode does. None of it remains afterwards.
    pub fn added_motion(name: &str, velocity: impl Into<Vec3>, duration: f32) -> Self {
        Self::RootMotion {
            name: name.into(),
            velocity: velocity.into(),
            duration,
            overriding: false,
        }
    }

    /// Root motion in place of whatever the mode does, which then resumes with that velocity.
    pub fn overriding_motion(name: &str, velocity: impl Into<Vec3>, duration: f32) -> Self {
        Self::RootMotion {
            name: name.into(),
            velocity: velocity.into(),
            duration,
            overriding: true,
        }
    }

    /// Ends the force, speed change, root motion or clip of this name.
    pub fn cancel(name: &str) -> Self {
        Self::Cancel { name: name.into() }
    }

    /// Puts the feet elsewhere, at rest, and ends the mode.
    pub fn teleport(position: impl Into<DVec3>) -> Self {
        Self::Teleport { position: position.into(), facing: None }
    }

    /// A teleport that also turns the frame, so that the player looks along `facing`.
    pub fn teleport_facing(position: impl Into<DVec3>, facing: impl Into<Vec3>) -> Self {
        Self::Teleport { position: position.into(), facing: Some(facing.into()) }
    }

    /// Suspends moves and their timers, which then resume as they were. A duration of 0 thaws.
    pub fn freeze(duration: f32) -> Self {
        Self::Freeze { duration }
    }

    /// Sets gravity, and with it which way is up. Zero leaves up as it is.
    pub fn gravity(gravity: impl Into<Vec3>) -> Self {
        Self::Gravity { gravity: gravity.into() }
    }

    /// Sets the abilities that the character may use.
    pub fn loadout(loadout: Loadout) -> Self {
        Self::Loadout { loadout }
    }

    /// Sets the layers that the character is on, and those that it collides with.
    pub fn layers(member_of: Layers, collides_with: Layers) -> Self {
        Self::Layers { member_of, collides_with }
    }

    /// Gives the character a [profile](crate::tuning::Profile), or none for the empty name.
    ///
    /// Its keys hold at once. A larger capsule takes effect as soon as there is room for it.
    pub fn profile(name: &str) -> Self {
        Self::Profile { name: name.into() }
    }

    /// Takes any move away from the character, until [`Effect::allow`] gives it back.
    pub fn withhold(name: &str) -> Self {
        Self::Withhold { name: name.into(), withheld: true }
    }

    /// Gives back a move that was withheld.
    pub fn allow(name: &str) -> Self {
        Self::Withhold { name: name.into(), withheld: false }
    }

    /// Plays one of the tuning's [clips](crate::Clip), in place of whatever the mode does.
    pub fn clip(name: &str) -> Self {
        Self::Clip { name: name.into(), target: None }
    }

    /// Plays a clip, warped so that the feet end at `target` if nothing is in the way.
    pub fn clip_to(name: &str, target: impl Into<DVec3>) -> Self {
        Self::Clip { name: name.into(), target: Some(target.into()) }
    }

    /// Checks that every number is finite and within the [limits].
    pub fn validate(&self) -> Result<(), Error> {
        let at_most = |subject: &str, vector: Vec3, limit: f32| {
            let cause = format_args!("must be finite and at most {limit} in size");
            Error::unless(vector.length() <= limit, subject, cause)
        };
        let not_negative = |subject: &str, number: f32| {
            Error::unless(
                number >= 0.0 && number.is_finite(),
                subject,
                "must be finite and not negative",
            )
        };
        match *self {
            Self::Impulse { velocity, stagger } => {
                at_most("velocity", velocity, MAX_SPEED).and(not_negative("stagger", stagger))
            }
            Self::SetVelocity { velocity } => at_most("velocity", velocity, MAX_SPEED),
            Self::Force { acceleration, duration, .. } => {
                at_most("acceleration", acceleration, MAX_ACCELERATION)
                    .and(not_negative("duration", duration))
            }
            Self::Speed { factor, duration, .. } => {
                not_negative("factor", factor).and(not_negative("duration", duration))
            }
            Self::RootMotion { velocity, duration, .. } => {
                at_most("velocity", velocity, MAX_SPEED).and(not_negative("duration", duration))
            }
            Self::Teleport { position, facing } => limits::check_position("position", position)
                .and(Error::unless(facing.is_none_or(Vec3::is_finite), "facing", "must be finite")),
            Self::Freeze { duration } => not_negative("duration", duration),
            Self::Gravity { gravity } => at_most("gravity", gravity, MAX_ACCELERATION),
            Self::Clip { target, .. } => {
                limits::check_position("target", target.unwrap_or_default())
            }
            Self::Cancel { .. }
            | Self::Loadout { .. }
            | Self::Layers { .. }
            | Self::Profile { .. }
            | Self::Withhold { .. } => Ok(()),
        }
    }
}
