//! What a run looked like: frame by frame, as a trace, as a summary and as a plot.

mod frame;
#[cfg(feature = "plot")]
mod plot;
mod summary;
mod trace;

pub use self::frame::Frame;
pub(crate) use self::frame::Observer;
#[cfg(feature = "plot")]
pub use self::plot::{CurvePlot, Plot};
pub use self::summary::Summary;
pub use self::trace::Trace;
