//! What a step reports.

use crate::{BodyKey, Game, Name, Vec3};
use serde::{Deserialize, Serialize};

/// Something that happened during a step, for sound, animation and game rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event<G: Game = ()> {
    /// A mode or a modifier began.
    #[non_exhaustive]
    Started {
        /// The move.
        name: Name,
        /// Why.
        reason: Name,
    },
    /// A mode or a modifier ended.
    #[non_exhaustive]
    Ended {
        /// The move.
        name: Name,
        /// Why, or the name of the mode that took over.
        reason: Name,
    },
    /// A move was asked for and did not happen, or an effect was invalid.
    #[non_exhaustive]
    Refused {
        /// The move, `effect`, or the unknown name in an effect.
        name: Name,
        /// Why.
        reason: Name,
    },
    /// The character jumped or was launched.
    #[non_exhaustive]
    TakeOff {
        /// `jump`, `air_jump`, `wall_jump`, `slide_jump`, `launch_pad`, or a game's own.
        reason: Name,
    },
    /// The character stopped rising.
    Apex,
    /// The character reached the ground.
    #[non_exhaustive]
    Landed {
        /// Its speed into the ground, in metres per second.
        speed: f32,
    },
    /// The character flew into something.
    #[non_exhaustive]
    Impact {
        /// Whether it could land there.
        walkable: bool,
        /// Its speed into the surface, in metres per second.
        speed: f32,
        /// The direction out of the surface.
        normal: Vec3,
    },
    /// A moving body left the character no room. It repeats on every tick that this lasts.
    #[non_exhaustive]
    Crushed {
        /// The moving body.
        body: BodyKey,
    },
    /// An effect moved the character elsewhere.
    Teleported,
    /// An event of the game's own.
    Game(G::Event),
    /// The capsule came into a [`Volume`](crate::Volume), even if only for part of the tick.
    #[non_exhaustive]
    Entered {
        /// The volume's name.
        name: Name,
        /// Its body.
        body: BodyKey,
    },
    /// The capsule is no longer in a volume, or the volume is gone.
    #[non_exhaustive]
    Left {
        /// The volume's name.
        name: Name,
        /// Its body.
        body: BodyKey,
    },
    /// The character set off a door or a lift. Pass it on to [`World::trigger`](crate::World::trigger).
    #[non_exhaustive]
    Triggered {
        /// The door or the lift.
        body: BodyKey,
    },
}

impl<G: Game> Event<G> {
    /// The variant's name in `snake_case`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Started { .. } => "started",
            Self::Ended { .. } => "ended",
            Self::Refused { .. } => "refused",
            Self::TakeOff { .. } => "take_off",
            Self::Apex => "apex",
            Self::Landed { .. } => "landed",
            Self::Impact { .. } => "impact",
            Self::Crushed { .. } => "crushed",
            Self::Teleported => "teleported",
            Self::Game(_) => "game",
            Self::Entered { .. } => "entered",
            Self::Left { .. } => "left",
            Self::Triggered { .. } => "triggered",
        }
    }

    /// The event for the start of a modifier. The step raises those of modes.
    pub fn started(name: &str, reason: &str) -> Self {
        Self::Started { name: name.into(), reason: reason.into() }
    }

    /// The event for the end of a modifier. The step raises those of modes.
    pub fn ended(name: &str, reason: &str) -> Self {
        Self::Ended { name: name.into(), reason: reason.into() }
    }

    /// The event for a move that was asked for and did not happen.
    pub fn refused(name: &str, reason: &str) -> Self {
        Self::Refused { name: name.into(), reason: reason.into() }
    }

    /// The event for a jump.
    pub fn take_off(reason: &str) -> Self {
        Self::TakeOff { reason: reason.into() }
    }
}
