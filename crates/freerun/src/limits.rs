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
/// The tick rates that are accepted. Moves are tested to agree from 20 to 240.
pub const TICK_RATES: RangeInclusive<u32> = 10..=1000;

pub(crate) fn check_position(subject: &str, position: DVec3) -> Result<(), Error> {
    Error::unless(
        position.map(f64::abs).at_most(DVec3::splat(MAX_COORDINATE)),
        subject,
        format_args!("must be within {MAX_COORDINATE} m of the origin on each axis"),
    )
}
