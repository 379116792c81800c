//! Freerun's files: levels, tuning, scenarios and replays, and the built-in levels.
//!
//! Every reader answers bad input with one [`Error`], which names the file, the line where the
//! format has lines, and the cause.
//!
//! ```
//! use freerun_files::{Run, Scenario};
//!
//! let text = "duration = 1\nstart.position = [0, 100, 0]";
//! let scenario: Scenario = Scenario::from_bytes("fall.toml", text.as_bytes())?;
//! let level = scenario.stage().load()?;
//! let mut run = Run::new(&scenario, &level)?;
//! while run.step(level.world()) {}
//! assert!((run.state().position().y - 90.0).abs() < 0.001, "a second's fall at 20 m/s²");
//! # Ok::<(), freerun_files::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Load a level, or a built-in one | [`Level`], [`LevelOptions`] |
//! | Load, save and watch a tuning | [`TuningFile`], [`TuningWatcher`], [`JumpStyle`] |
//! | Learn what a tuning lets a player do | [`Measurements`], [`jump_arc`] |
//! | Script a run | [`Scenario`], [`Run`] |
//! | Record, verify and play back | [`Recorder`], [`Replay`], [`Playback`] |
//! | Report on a run | [`Frame`], [`Summary`], [`Trace`], and `Plot` with the feature `plot` |
//! | Keep outputs from replacing inputs | [`FileGuard`] |
//! | Validate files with a game's own keys | [`check`](fn@check) |

mod analysis;
mod built_in;
mod error;
mod formats;

pub use analysis::measure::{Measurements, jump_arc};
#[cfg(feature = "plot")]
pub use analysis::report::{CurvePlot, Plot};
pub use analysis::report::{Summary, Trace};
#[doc(hidden)]
pub use analysis::walkers;
pub use built_in::Pilot;
#[doc(hidden)]
pub use error::plain;
pub use error::{Error, Result};
pub use formats::check::{FileKind, check};
pub use formats::frame::Frame;
pub use formats::guard::FileGuard;
#[doc(hidden)]
pub use formats::level::convex_hull;
pub use formats::level::{
    Checkpoint, Entity, Level, LevelOptions, Part, Place, Purpose, UpAxis, clip_from_bytes,
    load_clip,
};
pub use formats::replay::{Difference, Ending, Playback, Recorder, Replay};
pub use formats::scenario::{Run, Scenario};
pub use formats::stage::Stage;
pub use formats::tuning::{JumpStyle, TuningFile, TuningWatcher};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
struct LevelsPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/maps.md")]
struct MapsPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tuning.md")]
struct TuningPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/getting-started.md")]
struct GettingStartedPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/moves.md")]
struct MovesPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/extending.md")]
struct ExtendingPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/own-move.md")]
struct OwnMovePage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/making-a-level.md")]
struct MakingALevelPage;
