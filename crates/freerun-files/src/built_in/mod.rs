//! The levels that are made in code, and the pilot that runs them.
//!
//! All arithmetic is exact or from `libm`, so each level has the same bits on every machine.

mod builder;
mod course;
mod harbour;
mod leg;
mod pilot;
mod solid;

use std::path::Path;

use freerun::Preset;

use self::leg::Leg;
pub use self::pilot::Pilot;
use crate::Level;

type Make = fn() -> Level;

/// A level, with the line that the pilot takes through it.
#[derive(Debug)]
struct BuiltIn {
    /// It stands for the level wherever a level's file is expected.
    name: &'static str,
    make: Make,
    line: &'static [Leg],
    preset: Preset,
}

const COURSE: BuiltIn = BuiltIn {
    name: Level::COURSE,
    make: Level::course,
    line: course::LINE,
    preset: Preset::Default,
};
const HARBOUR: BuiltIn = BuiltIn {
    name: Level::HARBOUR,
    make: Level::harbour,
    line: harbour::LINE,
    preset: Preset::Parkour,
};

impl BuiltIn {
    fn named(path: &Path) -> Option<&'static Self> {
        [&COURSE, &HARBOUR].into_iter().find(|level| path == Path::new(level.name))
    }
}

/// What makes the built-in level that `path` names, if it names one.
pub(crate) fn named(path: &Path) -> Option<Make> {
    BuiltIn::named(path).map(|level| level.make)
}
