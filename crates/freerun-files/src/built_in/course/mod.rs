//! The built-in course, and a pilot that runs it.
//!
//! The main line is a loop. It leaves the plaza northward along a lane of obstacles, is thrown to
//! the top of the tower, runs east down the slide to the wall and the swing, and flies home through
//! the canyon. Around the plaza lies a park for practice.
//!
//! All arithmetic is exact or from `libm`, so the course has the same bits on every machine.

mod builder;
mod canyon;
mod lane;
mod line;
mod park;
mod pilot;
mod solid;
mod tower;

use self::builder::Builder;
pub use self::pilot::Pilot;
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
        let mut level = Self::from_parts(course.parts, course.spawns)
            .expect("the course's parts are valid, and its tests build it");
        level.stations = course.stations;
        level.checkpoints = course.checkpoints;
        level
    }
}
