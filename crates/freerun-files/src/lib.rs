//! Freerun's files: levels, tuning, scenarios and replays, and the built-in course.
//!
//! Every reader answers bad input with one [`Error`], which names the file, the line where the
//! format has lines, and the cause.

mod check;
mod course;
mod document;
mod error;
mod level;
mod measure;
mod replay;
mod report;
mod scenario;
mod schema;
mod sink;
mod source;
mod stage;
mod tuning;
#[doc(hidden)]
pub mod walkers;

pub use check::{FileKind, check};
pub use course::Pilot;
pub use error::{Error, Result, plain};
pub use level::{Checkpoint, Level, LevelOptions, Part, Place, Purpose, UpAxis};
pub use measure::{Measurements, jump_arc};
pub use replay::{Difference, Ending, Playback, Recorder, Replay};
#[cfg(feature = "plot")]
pub use report::{CurvePlot, Plot};
pub use report::{Frame, Summary, Trace};
pub use scenario::{Run, Scenario};
pub use stage::Stage;
pub use tuning::{JumpStyle, TuningFile, TuningWatcher};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
struct LevelsPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tuning.md")]
struct TuningPage;
