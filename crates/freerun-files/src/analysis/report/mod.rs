//! What a run looked like: as a trace, as a summary and as a plot.

mod event;
#[cfg(feature = "plot")]
mod plot;
mod summary;
mod trace;

#[cfg(feature = "plot")]
pub use self::plot::{CurvePlot, Plot};
pub use self::summary::Summary;
pub use self::trace::Trace;
