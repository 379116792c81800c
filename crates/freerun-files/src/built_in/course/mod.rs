//! The built-in course.
//!
//! The main line is a loop. It leaves the plaza northward along a lane of obstacles, is thrown to
//! the top of the tower, runs east down the slide to the wall and the swing, and flies home through
//! the canyon. Around the plaza lies a park for practice.

mod canyon;
mod lane;
mod line;
mod park;
mod tower;

pub(super) use self::line::LINE;
use super::builder::Builder;
use crate::Level;

impl Level {
    /// The built-in course: a place for every move, with [stations](Self::stations) to start from
    /// and the [checkpoints](Self::checkpoints) of a timed run.
    pub fn course() -> Self {
        let mut course = Builder::default();
        park::plaza(&mut course);
        lane::build(&mut course);
        tower::build(&mut course);
        canyon::build(&mut course);
        park::build(&mut course);
        course.finish()
    }
}
