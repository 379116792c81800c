//! The bounds within which a step is accurate and takes bounded time.

use crate::{DVec3, Error};
use std::ops::RangeInclusive;

/// The largest coordinate of a character or a body, in metres.
pub const MAX_COORDINATE: f64 = 1e7;
/// The largest coordinate of a vertex within its body, in metres.
pub const MAX_SHAPE_SIZE: f32 = 1e5;
/// The greatest speed of a character, in metres per second.
pub const MAX_SPEED: f32 = 1000.0;
/// The greatest gravity or steady force, in metres per second squared.
pub const MAX_ACCELERATION: f32 = 1000.0;
/// The most keys in a curve.
pub const MAX_CURVE_KEYS: usize = 256;
/// The most timed effects on one character. One more replaces the oldest.
pub const MAX_TIMED_EFFECTS: usize = 32;
/// The most profiles in a tuning.
pub const MAX_PROFILES: usize = 256;
/// The most moves that are withheld from one character. One more is not.
pub const MAX_WITHHELD: usize = 64;
/// The most volumes that one character is in. One more is not entered until another is left.
pub const MAX_VOLUMES: usize = 32;
/// The longest root-motion clip, in seconds.
pub const MAX_CLIP_DURATION: f32 = 60.0;
/// The most primitives that one tick at 60 Hz or more tests before it stops moving further. A longer tick
/// may test more. Only a very fast character among very many triangles comes near it.
pub const MAX_EXAMINED: u64 = 20_000;
/// The tick rates that are accepted. Moves are tested to agree from 20 to 240.
pub const TICK_RATES: RangeInclusive<u32> = 10..=1000;

pub(crate) fn check_position(subject: &str, position: DVec3) -> Result<(), Error> {
    Error::unless(
        position.map(f64::abs).at_most(DVec3::splat(MAX_COORDINATE)),
        subject,
        format_args!("must be within {MAX_COORDINATE} m of the origin on each axis"),
    )
}
