//! Freerun's files: levels, tuning, scenarios and replays, and the built-in course.
//!
//! Every reader answers bad input with one [`Error`], which names the file, the line where the
//! format has lines, and the cause.

mod error;
mod source;

pub use error::{Error, Result, plain};
