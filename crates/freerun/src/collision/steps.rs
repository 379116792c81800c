//! Telling a step from a wall.
//!
//! A capsule meets the edge of a step just as it meets a steep slope or the foot of a wall. It is a
//! step if, a little further on and within the step height, there is a top with room to stand.

use super::planes::{self, Plane};
use super::queries::Footing;
use super::{Band, SLOP, Solver, Touch};
use crate::Vec3;
use crate::math::scalar::min;

impl Solver<'_, '_> {
    /// Whether a steep rest is on the way onto, or off, a top that can be stood on.
    ///
    /// `limit` is the greatest height of that top above feet at `at`.
    pub(super) fn can_perch(&mut self, at: Vec3, perch: &Touch, limit: f32) -> bool {
        let (up, to_point) = (self.body.up, perch.point - (self.feet() + at));
        let tops = Band::new(to_point.dot(up) - 10.0 * SLOP, limit);
        let has_top = to_point.reject(up).length() <= self.build.inset
            || self.thresholds(at, perch, limit).any(|threshold| self.is_top(at, threshold, tops));
        has_top && self.fits(at + up * perch.amount, self.body.height)
    }

    /// Whether something low has a wall so close behind it that [`Self::can_perch`] need not be asked.
    pub(super) fn is_skirting(&mut self, at: Vec3, touch: &Touch, limit: f32) -> bool {
        let height = self.body.height - limit;
        let possible = !self.is_walkable(touch.normal) && height >= 2.0 * self.build.radius;
        possible
            && self.thresholds(at, touch, limit).next().is_some_and(|threshold| {
                // However high the top is, a capsule standing on it contains this one.
                let upper_body = self.rod(threshold.nearest_to(at) + self.body.up * limit, height);
                self.space
                    .deepest(&upper_body, -10.0 * SLOP)
                    .is_some_and(|wall| wall.normal.dot(threshold.normal) < -0.9)
            })
    }

    /// The planes past which the capsule would be standing on a top, nearest first.
    fn thresholds(
        &self,
        at: Vec3,
        touch: &Touch,
        limit: f32,
    ) -> impl Iterator<Item = Plane> + use<> {
        let (up, to_point) = (self.body.up, touch.point - (self.feet() + at));
        let (inward, advance) = (
            to_point.reject(up).normalize_or_zero(),
            to_point.reject(up).length() - self.build.inset,
        );
        // Behind a bevel, the top may begin further in: as far as that slope runs within the limit.
        let run_per_rise = touch.normal.dot(up) / touch.normal.reject(up).length();
        let bevel = min((limit - to_point.dot(up)) * run_per_rise, 2.0 * self.build.radius);
        let runs = [(!touch.on_face).then_some(0.0), (bevel > 0.01).then_some(bevel)];
        runs.into_iter().flatten().map(move |run| Plane::pushing(at, inward, advance + run))
    }

    /// Whether the capsule can stand just past a threshold, giving way sideways to a wall if it must.
    fn is_top(&mut self, at: Vec3, threshold: Plane, band: Band) -> bool {
        let (up, mut spot) = (self.body.up, threshold.nearest_to(at));
        for _ in 0..2 {
            let Footing { floor, perch } = self.footing(spot, band);
            let Some(top) = perch.filter(|perch| self.is_walkable(perch.normal)).or(floor) else {
                return false;
            };
            let Some(wall) = self.deepest(spot + up * top.amount, -SLOP) else {
                return true;
            };
            match self
                .plane_along(up, spot, &wall)
                .and_then(|wall| planes::nearest(spot, [threshold, wall]))
            {
                Some(aside) if aside.distance(spot) < self.build.radius => spot = aside,
                _ => return false,
            }
        }
        false
    }
}
