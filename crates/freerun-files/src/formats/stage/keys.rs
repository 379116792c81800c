//! The keys of what a scenario adds to its level.

use crate::formats::document::keys::Holds::*;
use crate::formats::document::keys::{Key, VECTOR};

pub(crate) const SHAPE: &[Key] = &[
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
];

pub(crate) const SOLID: &[Key] = &[
    ("name", Text, "What a volume's `triggers` and a change's `body` call it."),
    ("ladder", Flag, "Its sides can be climbed."),
    ("no_wall_run", Flag, "Nobody can run along it."),
    ("no_grapple", Flag, "Hooks do not stick in it."),
    ("no_mantle", Flag, "Nobody can mantle onto it."),
    ("conveyor", VECTOR, "The velocity at which it carries whoever stands on it."),
    ("launch", VECTOR, "The velocity at which it throws whoever stands on it."),
];

pub(crate) const MOTION: &[Key] = &[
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
    (
        "triggered",
        Number,
        "Makes it a door or a lift: it waits to be set off, and then runs for this many seconds. It can run again if it ends where it began.",
    ),
];

pub(crate) const VOLUME: &[Key] = &[
    (
        "name",
        Text,
        "The name in its `entered` and `left` events, `volume` if absent. Several may share one.",
    ),
    (
        "gravity",
        Either(&VECTOR, &Table(&[TOWARD])),
        "The character's gravity while it is inside: a vector, or `{ toward = [x, y, z], strength = 20 }`.",
    ),
    ("force", VECTOR, "A steady acceleration while inside."),
    ("launch", VECTOR, "Sets the velocity on entering."),
    ("teleport", VECTOR, "Puts the feet here on entering. May have `facing`."),
    ("facing", VECTOR, "The direction to look along after the teleport."),
    ("water", Flag, "It can be swum in. May have `current`."),
    ("current", VECTOR, "The velocity of the water."),
    ("ladder", Flag, "The walls in it can be climbed."),
    (
        "triggers",
        Text,
        "The name of the door or the lift that it sets off: on entering, and then once a second.",
    ),
    ("tag", Whole, "A number for the game."),
];

pub(crate) const TOWARD: &[Key] = &[
    (
        "toward",
        VECTOR,
        "The point that it pulls toward, which moves with the volume. Its centre, if absent.",
    ),
    ("strength", Number, "The acceleration. A negative one pushes away."),
];

pub(crate) const LINE: &[Key] = &[
    ("kind", Choice(&["zipline", "rail"]), "Whether the character hangs from it or stands on it."),
    ("points", Rows(3), "Two or more, joined by straight pieces. It spins about the first."),
    ("name", Text, "A name for the game, that of its kind if absent."),
];
