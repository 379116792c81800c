//! The direction that a character looks along, kept for as long as it does not turn.

use crate::{Game, Input, State, Vec3};

/// The bits of a frame and a yaw, and the direction that they give.
#[derive(Debug, Default)]
pub(crate) struct Heading {
    /// No frame is all zeros, so the default matches none.
    asked: ([u32; 4], u32),
    direction: Vec3,
}

impl Heading {
    #[inline]
    pub fn of<G: Game>(&mut self, state: &State<G>, input: &Input<G>) -> Vec3 {
        let asked = (state.frame().to_array().map(f32::to_bits), input.yaw().to_bits());
        if asked != self.asked {
            *self = Self { asked, direction: state.heading(input.yaw()) };
        }
        self.direction
    }
}
