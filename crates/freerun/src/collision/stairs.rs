//! Telling a step from a wall.
//!
//! A capsule meets the edge of a step just as it meets a steep slope or the foot of a wall. It is a
//! step if, a little further on and within the step height, there is a top with room to stand.

use super::planes::{self, Obstacle, Plane};
use super::{Band, Response, SLOP, Solver, Touch};
use crate::Vec3;
use crate::math::scalar::{max, min};

/// Lets a step that was modelled at exactly the limit be climbed.
pub(super) const STAIR_ALLOWANCE: f32 = 1e-3;
/// How far a flyer clears the top of a ledge that it steps over.
const SKIMMING_CLEARANCE: f32 = 0.1;
/// How far a capsule may brush through things on its way up or down a stair, as a share of the radius.
const BRUSH_SHARE: f32 = 0.1;
/// Ground beyond an edge is looked for this many radii out, where the capsule is just clear of the edge.
const PAST_EDGE: f32 = 1.05;

impl Solver<'_, '_> {
    /// The ledge to rest on instead, if one blocked the latest substep in the air.
    pub(super) fn climb_stair(&mut self, substep: Vec3, response: Response) -> Option<Touch> {
        let (up, step_height) = (self.body.up, self.dimensions.step_height + STAIR_ALLOWANCE);
        let (feet, horizontal, skimming) =
            (self.feet() + substep, substep.reject(up), response == Response::Skimming);
        let is_ledge = |obstacle: &Obstacle| {
            let Touch { point, normal, on_face, .. } = obstacle.touch;
            let blocks = !obstacle.is_floor || skimming && !on_face;
            blocks
                && (point - feet).dot(up) <= step_height
                && (normal.dot(horizontal) < 0.0 || !on_face)
        };
        if !self.space.cache.obstacles.iter().any(is_ledge) {
            return None;
        }
        let footing = self.footing(substep, Band::new(-step_height, step_height));
        let ledge = footing.perch.or(footing.floor).filter(|ledge| ledge.amount > 0.0)?;
        let (height, ahead) = ((ledge.point - feet).dot(up), ledge.normal.dot(horizontal) < 0.0);
        let clear = height + SKIMMING_CLEARANCE;
        if skimming && ahead && self.can_perch(substep, &ledge, step_height) {
            let clears = self.fits(substep + up * clear, self.body.height);
            return Some(Touch { amount: if clears { clear } else { ledge.amount }, ..ledge });
        }
        // Met from above, an edge looks steeper the further a substep has overshot it.
        let overshoot =
            max(-substep.dot(up), 0.0) + horizontal.length() * self.dimensions.max_grade + SLOP;
        // A seam in a flat wall can be rested on too, by a capsule that overlaps that wall within the slop.
        let upward = ledge.normal.dot(up);
        let juts_out = 0.5 * upward * upward * self.dimensions.radius > 1.5 * SLOP;
        if self.is_walkable(ledge.normal) && juts_out && ledge.amount <= overshoot && !skimming {
            return self.fits(substep + up * ledge.amount, self.body.height).then_some(ledge);
        }
        // Otherwise, only what could have been walked up: a jump must not gain a step at its top.
        let beneath = Band::new(height - step_height, height - 10.0 * SLOP);
        let floor = ahead.then(|| self.footing(substep, beneath).floor).flatten()?;
        self.can_perch(substep, &ledge, (floor.point - feet).dot(up) + step_height).then_some(ledge)
    }

    /// The greatest change of height over which the capsule, before and after, covers all that it passes.
    #[inline]
    pub(super) fn safe_rise(&self) -> f32 {
        self.body.height - 2.0 * (self.dimensions.radius - self.dimensions.longest_substep)
    }

    /// Whether nothing lies between here and a free place up or down a stair, as a thin roof might.
    #[inline]
    pub(super) fn is_way_open(&mut self, offset: Vec3) -> bool {
        let rise = offset.dot(self.body.up);
        rise.abs() <= self.safe_rise()
            || self.in_column(if rise > 0.0 { Vec3::ZERO } else { offset }, rise.abs()).is_empty()
    }

    /// Lowers the height of the highest stair, so that the top of a roof overhead is not taken for one.
    #[inline]
    pub(super) fn under_roof(&mut self, highest: f32) -> f32 {
        let safe = self.safe_rise();
        if highest <= safe {
            return highest;
        }
        let (up, head) = (self.body.up, self.feet() + self.body.up * self.body.height);
        let roofs = self.in_column(Vec3::ZERO, highest).iter();
        max(roofs.map(|roof| (roof.point - head).dot(up)).fold(highest, min), safe)
    }

    /// What the capsule would pass through if it rose from an offset.
    #[cold]
    fn in_column(&mut self, offset: Vec3, rise: f32) -> &[Touch] {
        let column = self.capsule(offset, self.body.height + rise);
        self.space.touches(&column, -BRUSH_SHARE * self.dimensions.radius)
    }

    /// Whether the ground goes on past an edge: as a slope, over a crack, or as a stair below it.
    pub(super) fn has_ground_beyond(&mut self, edge: &Touch, highest: f32) -> bool {
        let (up, to_edge) = (self.body.up, edge.point - self.feet());
        let (outward, out) =
            (edge.normal.reject(up).normalize_or_zero(), PAST_EDGE * self.dimensions.radius);
        let stair = self.dimensions.step_height + STAIR_ALLOWANCE;
        // A slope is met lower down than a stair. Looked for first, it could hide the stair above it.
        [stair, stair + out * self.dimensions.max_grade].into_iter().any(|depth| {
            let band = Band::new(to_edge.dot(up) - depth, highest);
            self.footing(to_edge.reject(up) + outward * out, band);
            self.space.cache.rests.iter().any(|rest| {
                let below = edge.point - rest.point;
                // On narrow treads the capsule meets only their edges, and those steeply.
                self.is_walkable(rest.face)
                    && below.dot(rest.face) <= stair * rest.face.dot(up)
                    && (self.is_walkable(rest.normal) || -below.dot(outward) <= out)
            })
        })
    }

    /// Whether a steep rest is on the way onto, or off, a top that can be stood on.
    ///
    /// `limit` is the greatest height of that top above feet at `at`.
    pub(super) fn can_perch(&mut self, at: Vec3, perch: &Touch, limit: f32) -> bool {
        let (up, to_point) = (self.body.up, perch.point - (self.feet() + at));
        let tops = Band::new(to_point.dot(up) - 10.0 * SLOP, limit);
        // Wherever a fall would end standing, a walker can stand too.
        let has_top = self.is_walkable(perch.normal)
            || self.thresholds(at, perch, limit).any(|threshold| self.is_top(at, threshold, tops));
        has_top && self.fits(at + up * perch.amount, self.body.height)
    }

    /// Whether something low has a wall so close behind it that [`Self::can_perch`] need not be asked.
    pub(super) fn is_skirting(&mut self, at: Vec3, touch: &Touch, limit: f32) -> bool {
        let height = self.body.height - limit;
        let possible = !self.is_walkable(touch.normal) && height >= 2.0 * self.dimensions.radius;
        possible
            && self.thresholds(at, touch, limit).next().is_some_and(|threshold| {
                // However high the top is, a capsule standing on it contains this one.
                let upper_body =
                    self.capsule(threshold.nearest_to(at) + self.body.up * limit, height);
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
            to_point.reject(up).length() - self.dimensions.inset,
        );
        // Behind a bevel, the top may begin further in: as far as that slope runs within the limit.
        let run_per_rise = touch.normal.dot(up) / touch.normal.reject(up).length();
        let bevel = min((limit - to_point.dot(up)) * run_per_rise, 2.0 * self.dimensions.radius);
        let runs = [(!touch.on_face).then_some(0.0), (bevel > 0.01).then_some(bevel)];
        runs.into_iter().flatten().map(move |run| Plane::pushing(at, inward, advance + run))
    }

    /// Whether the capsule can stand just past a threshold, giving way sideways to a wall if it must.
    fn is_top(&mut self, at: Vec3, threshold: Plane, band: Band) -> bool {
        let (up, mut spot) = (self.body.up, threshold.nearest_to(at));
        for _ in 0..2 {
            let Some(top) = self.foothold(spot, band) else { return false };
            let Some(wall) = self.deepest(spot + up * top.amount, -SLOP) else {
                return true;
            };
            match self
                .plane_along(up, spot, &wall)
                .and_then(|wall| planes::nearest(spot, [threshold, wall]))
            {
                Some(aside) if aside.distance(spot) < self.dimensions.radius => spot = aside,
                _ => return false,
            }
        }
        false
    }
}
