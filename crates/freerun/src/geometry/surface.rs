//! What identifies a primitive, and what it is like to touch.

use crate::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Nobody can run along it.
    pub no_wall_run: bool,
    /// Hooks do not stick in it.
    pub no_grapple: bool,
    /// Nobody can mantle onto it.
    pub no_mantle: bool,
    /// Pushing at it climbs it, where the `ladder` move is enabled.
    pub ladder: bool,
    /// The game's own, such as a material for footsteps.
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

/// A surface in a format that names its fields.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Surface", rename = "Surface", default = "Surface::default")]
struct Named {
    no_wall_run: bool,
    no_grapple: bool,
    no_mantle: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ladder: bool,
    tag: u32,
    conveyor: Vec3,
    launch: Vec3,
}

/// A surface in a binary format, which is what levels and states are hashed in.
///
/// New flags share the byte of `no_mantle`, so a surface that sets none keeps its bytes and its hash.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Surface")]
struct Packed {
    no_wall_run: bool,
    no_grapple: bool,
    flags: u8,
    tag: u32,
    conveyor: Vec3,
    launch: Vec3,
}

impl Serialize for Surface {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Named::serialize(self, serializer);
        }
        let Self { no_wall_run, no_grapple, no_mantle, ladder, tag, conveyor, launch } = *self;
        let flags = u8::from(no_mantle) | u8::from(ladder) << 1;
        Packed { no_wall_run, no_grapple, flags, tag, conveyor, launch }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Surface {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Named::deserialize(deserializer);
        }
        let Packed { no_wall_run, no_grapple, flags, tag, conveyor, launch } =
            Packed::deserialize(deserializer)?;
        let [no_mantle, ladder] = [0, 1].map(|bit| flags >> bit & 1 != 0);
        Ok(Self { no_wall_run, no_grapple, no_mantle, ladder, tag, conveyor, launch })
    }
}
