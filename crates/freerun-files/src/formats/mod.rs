//! The files that Freerun reads and writes: levels, tunings, scenarios and replays.
//!
//! `source` and `sink` are the only ways to the disk, and `document` is the TOML that tunings and
//! scenarios share.

mod change;
pub(crate) mod check;
pub(crate) mod document;
pub(crate) mod frame;
pub(crate) mod guard;
pub(crate) mod level;
pub(crate) mod replay;
pub(crate) mod scenario;
mod schema;
pub(crate) mod sink;
pub(crate) mod source;
pub(crate) mod stage;
pub(crate) mod tuning;
