//! Making the capsule wider, as when a character changes profile.

use super::{Dimensions, Solver};
use crate::Vec3;
use crate::math::scalar::{lerp, max, parts};

impl Solver<'_, '_> {
    /// Grows to a larger radius, giving way to what is near, or changes nothing if there is no room.
    ///
    /// It grows in substeps, for the reason that it moves in them: the axis must cross nothing.
    pub fn widen(&mut self, wanted: &Dimensions) -> bool {
        let (before, radius) = (self.body.clone(), self.dimensions.radius);
        let height = max(before.height, wanted.crouch_height);
        let count = parts(
            max(2.0 * (wanted.radius - radius), height - before.height),
            self.dimensions.longest_substep,
        );
        let fitted = (1..=count).all(|done| {
            let grown = |from: f32, to: f32| {
                if done == count { to } else { lerp(from, to, done as f32 / count as f32) }
            };
            let dimensions = Dimensions { radius: grown(radius, wanted.radius), ..*wanted };
            let mut solver = Solver { space: self.space, body: self.body, dimensions: &dimensions };
            solver.body.height = grown(before.height, height);
            let free = solver.resolve(Vec3::ZERO, None);
            let near = free.filter(|(offset, _)| offset.length() < 0.95 * radius);
            near.map(|(offset, _)| solver.shift(offset)).is_some()
        });
        if !fitted {
            *self.body = before;
        } else if self.body.ground.take().is_some() {
            let mut solver = Solver { space: self.space, body: self.body, dimensions: wanted };
            solver.find_ground(wanted.longest_substep, Vec3::ZERO);
        }
        fitted
    }
}
