//! The levels that are made in code, and the pilots that run them.

pub(crate) mod course;

use std::path::Path;

use crate::Level;

type Make = fn() -> Level;

/// Each name stands for its level wherever a level's file is expected.
const LEVELS: &[(&str, Make)] = &[(Level::COURSE, Level::course)];

/// What makes the built-in level that `path` names, if it names one.
pub(crate) fn named(path: &Path) -> Option<Make> {
    LEVELS.iter().find(|(name, _)| path == Path::new(name)).map(|&(_, make)| make)
}
