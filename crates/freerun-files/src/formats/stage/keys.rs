//! The keys of what a scenario adds to its level.

use crate::formats::document::keys::Holds::*;
use crate::formats::document::keys::{Key, VECTOR};

pub(crate) const BOX: &[Key] = &[
    ("min", VECTOR, "The least corner."),
    ("max", VECTOR, "The greatest corner."),
    ("position", VECTOR, "The centre, with `size` and in place of the corners."),
    ("size", VECTOR, "The length of each side."),
    (
        "rises",
        Choice(&["+x", "-x", "+z", "-z"]),
        "Makes it a ramp that rises this way, from its bottom to its top.",
    ),
    ("rotation", VECTOR, "Degrees about X, Y and Z through its centre: Z first, then X, then Y."),
    ("no_wall_run", Flag, "Nobody can run along it."),
    ("no_grapple", Flag, "Hooks do not stick in it."),
    ("no_mantle", Flag, "Nobody can mantle onto it."),
    ("conveyor", VECTOR, "The velocity at which it carries whoever stands on it."),
    ("launch", VECTOR, "The velocity at which it throws whoever stands on it."),
];

pub(crate) const PLATFORM: &[Key] = &[
    ("amplitude", VECTOR, "To and fro: an offset of amplitude × sin(2π t / period)."),
    ("period", Number, "Seconds for one swing to and fro."),
    ("velocity", VECTOR, "A steady velocity."),
    (
        "path",
        Rows(4),
        "Straight lines between offsets, each [time, x, y, z], starting again after the last.",
    ),
    ("spin", VECTOR, "Degrees per second about an axis through its centre: [0, 30, 0] turns left."),
    ("phase", Number, "Seconds by which its motion is ahead."),
];
