//! The keys of a scenario file, declared once for the reader and the schema.

use crate::formats::document::keys::Holds::*;
use crate::formats::document::keys::{Key, VECTOR};
use crate::formats::stage::keys::{LINE, MOTION, SHAPE, SOLID, VOLUME};

const AT: Key = (
    "at",
    Number,
    "Seconds from the start, 0 if absent. It applies from the step that leaves the nearest tick.",
);

pub(crate) const TOP: &[Key] = &[
    ("version", Version, "The version of the format, 1 if absent."),
    (
        "level",
        Text,
        "A level file relative to this one, or a built-in level such as \"course\". Absent for empty space.",
    ),
    ("scale", Number, "Metres in one unit of the level file."),
    ("up", Choice(&["y", "z"]), "The axis that points up in the level file."),
    (
        "root",
        Text,
        "A folder above the level file, relative to this one, within which its buffers may be.",
    ),
    ("preset", Preset, "A preset, a jump style, or a tuning file relative to this one."),
    ("loadout", Abilities, "The abilities that the character may use. All, if absent."),
    ("tick_rate", Whole, "Ticks per second, 60 if absent."),
    ("duration", Number, "Seconds to run for. The only key that is required."),
    ("start", Table(&[START]), "Where and how the character starts."),
    ("tuning", Tuning, "What differs from the preset, key by key."),
    ("input", Tables(&[INPUT]), "Changes to the input. Each changes only what it names."),
    (
        "effect",
        Tables(&[ACTIONS, EFFECT]),
        "What the game does to the character. Each table has one action.",
    ),
    ("retune", Tables(&[RETUNE]), "Changes to the tuning during the run."),
    ("box", Tables(&[SHAPE, SOLID]), "Boxes and ramps that are added to the level."),
    ("platform", Tables(&[SHAPE, SOLID, MOTION]), "Boxes that move. Their motions add up."),
    (
        "volume",
        Tables(&[SHAPE, VOLUME, MOTION]),
        "Boxes that are felt and not collided with. They may move.",
    ),
    ("line", Tables(&[LINE, MOTION]), "Ziplines and rails. They may move."),
    (
        "change",
        Tables(&[CHANGE]),
        "What the game does to the world's bodies. Each table has one action.",
    ),
];

pub(crate) const START: &[Key] = &[
    ("position", VECTOR, "Where the feet are. If absent, the level's spawn point, facing its way."),
    (
        "place",
        Text,
        "The name of a spawn point or of a station of the course, in place of a position.",
    ),
    ("velocity", VECTOR, "Metres per second."),
    ("facing", VECTOR, "The direction that yaw 0 looks along. With a position, -Z if absent."),
    ("profile", Text, "The profile of the tuning that it starts with."),
    ("tick", Whole, "The first tick, which decides where platforms are."),
    (
        "state",
        Text,
        "A whole state as JSON, in place of the other keys. Tools write it, for one simulation revision.",
    ),
];

pub(crate) const INPUT: &[Key] = &[
    AT,
    ("move", Numbers(2), "The stick, as right and forward. A push longer than 1 counts as 1."),
    ("yaw", Number, "Degrees to the left."),
    ("pitch", Number, "Degrees upward, held within 90 of level."),
    ("hold", Buttons, "The buttons that are down. The others are up."),
    (
        "raw",
        Numbers(5),
        "Right, forward, yaw, pitch and buttons in stored units. Tools write it for what no device gives.",
    ),
    ("game", Anything, "The game's own input."),
];

/// The keys of which an effect has exactly one.
pub(crate) const ACTIONS: &[Key] = &[
    ("impulse", VECTOR, "Adds to the velocity. May have `stagger`."),
    ("velocity", VECTOR, "Sets the velocity."),
    ("gravity", VECTOR, "Sets gravity, and with it which way is up."),
    ("teleport", VECTOR, "Puts the feet here, at rest. May have `facing`."),
    ("freeze", Number, "Suspends moves and timers for this many seconds."),
    ("force", VECTOR, "A steady acceleration, such as wind. Timed."),
    ("speed", Number, "Multiplies walking speeds. Timed."),
    ("added_motion", VECTOR, "A velocity on top of whatever the mode does. Timed."),
    ("overriding_motion", VECTOR, "A velocity in place of whatever the mode does. Timed."),
    ("cancel", Text, "Ends the timed effect or the clip of this name."),
    ("profile", Text, "Gives it this profile of the tuning, or none for \"\"."),
    ("withhold", Text, "Keeps it from the move of this name, and ends that move."),
    ("allow", Text, "Gives back a move that was withheld."),
    (
        "clip",
        Text,
        "Plays this clip of the tuning, in place of whatever the mode does. May have `target`.",
    ),
    ("loadout", Abilities, "Sets the abilities that the character may use."),
    (
        "layers",
        Numbers(2),
        "Sets the layers that it is on and those that it collides with, each as a mask of bits.",
    ),
];

pub(crate) const EFFECT: &[Key] = &[
    AT,
    ("stagger", Number, "Seconds after an impulse in which the feet neither brake nor drive."),
    ("facing", VECTOR, "The direction to look along after a teleport."),
    (
        "target",
        VECTOR,
        "Where the feet are at the end of a clip, whose path is warped to get there.",
    ),
    ("duration", Number, "Seconds that a timed effect lasts."),
    (
        "name",
        Text,
        "A timed effect's name, that of its action if absent. It replaces another of the same name.",
    ),
];

pub(crate) const RETUNE: &[Key] =
    &[AT, ("tuning", Tuning, "What differs from the tuning until then.")];

pub(crate) const CHANGE: &[Key] = &[
    AT,
    ("body", Text, "The `name` of a box or a platform, or the path of a node in the level."),
    ("trigger", Flag, "Sets off a door or a lift."),
    ("remove", Flag, "Takes the body out of the world."),
    (
        "position",
        VECTOR,
        "Moves the body's origin here within one step, carrying and pushing. A box's origin is its centre.",
    ),
    (
        "quaternion",
        Numbers(4),
        "With `position`: how the body is turned from the way it was made, as [x, y, z, w].",
    ),
    ("insert", Text, "Adds a body that is given in Base64. Tools write it."),
    ("key", Text, "The body's key as a number in quotes, in place of `body`. Tools write it."),
    (
        "tick",
        Whole,
        "The tick that it holds from, if that does not follow from `at`. Tools write it.",
    ),
];
