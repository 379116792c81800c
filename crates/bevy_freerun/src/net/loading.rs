//! Waits for a new level, on a host or on a client.

use crate::CollisionWorld;

/// How far a change of level has come.
///
/// Bodies are added from the tick at which they arrive, and the two ends are at different ticks. So
/// once all are there the world is built again, as if they had always been.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Loading {
    #[default]
    Done,
    Asked,
    Arrived,
    Rebuilt,
}

impl Loading {
    /// Call it on each tick before the world is brought up to date.
    pub fn rebuild(&mut self, world: &mut CollisionWorld) {
        if *self == Self::Arrived {
            world.restart();
            *self = Self::Rebuilt;
        }
    }

    /// Call it after that. It is true once, when the level can be played.
    pub fn finish(&mut self, world: &CollisionWorld) -> bool {
        let before = *self;
        *self = match before {
            _ if world.is_loading() => before,
            Self::Asked => Self::Arrived,
            Self::Rebuilt => Self::Done,
            other => other,
        };
        (before, *self) == (Self::Rebuilt, Self::Done)
    }
}
