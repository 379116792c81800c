//! Freerun's files: levels, tuning, scenarios and replays, and the built-in course.
//!
//! Every reader answers bad input with one [`Error`], which names the file, the line where the
//! format has lines, and the cause.

mod course;
mod error;
mod level;
mod source;
#[doc(hidden)]
pub mod walkers;

pub use course::Pilot;
pub use error::{Error, Result, plain};
pub use level::{Checkpoint, Level, LevelOptions, Part, Place, Purpose, UpAxis};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
struct LevelsPage;
