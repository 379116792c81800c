//! What several moves need, as public methods of [`Character`](crate::Character).
//!
//! A move never edits another's memory. It goes through these, as a game's own move does.

pub(crate) mod air_motion;
pub(crate) mod air_path;
pub(crate) mod ground_motion;
pub(crate) mod ledges;
mod lines;
mod strafing;

pub use air_motion::AirPlan;
pub use ground_motion::WalkPlan;
pub use ledges::{Climb, ClimbProgress};
pub use lines::LineGrip;
