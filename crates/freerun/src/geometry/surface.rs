//! What identifies a primitive, and what it is like to touch.

use crate::Vec3;
use serde::{Deserialize, Serialize};

/// A body's identity, chosen by the game. It lives in the state, so all machines must agree on it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BodyKey(pub u64);

impl BodyKey {
    /// A key derived from a name or a path, by a fixed hash.
    pub fn named(name: &str) -> Self {
        Self(xxhash_rust::xxh64::xxh64(name.as_bytes(), 0))
    }
}

impl From<u64> for BodyKey {
    fn from(key: u64) -> Self {
        Self(key)
    }
}

impl From<&str> for BodyKey {
    fn from(name: &str) -> Self {
        Self::named(name)
    }
}

/// A primitive's identity. Ties between primitives go to the lowest.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PrimitiveId {
    /// The body it is part of.
    pub body: BodyKey,
    /// Its index within the body.
    pub index: u32,
}

/// A set of collision layers, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layers(pub u32);

impl Layers {
    /// The first layer, which bodies and characters are on unless told otherwise.
    pub const DEFAULT: Self = Self(1);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// Whether the two sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// What a primitive is like to touch. The default is plain, and allows every move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Surface {
    /// Nobody can run along it.
    pub no_wall_run: bool,
    /// Hooks do not stick in it.
    pub no_grapple: bool,
    /// Nobody can mantle onto it.
    pub no_mantle: bool,
    /// The game's own, such as a material for footsteps or a mark for ladders.
    pub tag: u32,
    /// The velocity at which it carries whoever stands on it. It turns with its body.
    pub conveyor: Vec3,
    /// The velocity at which it throws whoever stands on it. It turns with its body.
    pub launch: Vec3,
}

impl Surface {
    /// The surface with a tag.
    #[must_use]
    pub const fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }
}
