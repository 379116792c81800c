//! Where a capsule would rest, if it were lowered.
//!
//! Faces are tested first. The highest floor then rules out nearly every edge.

use super::extent::Extent;
use super::kernel::{Probe, UPRIGHT};
use super::lanes::{self, F4};
use super::space::Suspect;
use super::{Cache, Dimensions, FACE_BIAS, SLOP, Space, Touch};
use crate::Vec3;
use crate::math::scalar::{max, min};
use std::cmp::Reverse;

/// The heights above the feet between which a rest counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    /// Bounds on the point that is touched.
    pub low: f32,
    pub high: f32,
    /// Walkable ground also counts if the feet rise or fall less than this.
    pub slope: f32,
}

impl Band {
    #[inline]
    fn holds(&self, rise: f32, height: f32, is_walkable: bool) -> bool {
        (self.low..=self.high).contains(&height) || is_walkable && rise.abs() < self.slope
    }

    pub fn new(low: f32, high: f32) -> Self {
        Self { low, high, slope: 0.0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footing {
    /// The highest rest that can be stood on.
    pub floor: Option<Touch>,
    /// The highest rest that is too steep, if it is above the floor: the edge of a step, or the foot of a wall.
    pub perch: Option<Touch>,
}

/// Of the faces that share an edge, the one that the capsule is most nearly on counts as higher.
#[inline]
fn is_higher(rest: &Touch, other: &Touch) -> bool {
    let rank = |rest: &Touch| (rest.amount + SLOP * rest.normal.dot(rest.face), Reverse(rest.id));
    rank(rest) > rank(other)
}

#[inline]
fn highest<'a>(rests: impl Iterator<Item = &'a Touch>) -> Option<&'a Touch> {
    rests.reduce(|best, rest| if is_higher(rest, best) { rest } else { best })
}

impl Space<'_> {
    /// Where a capsule with its feet above or below `feet` would rest.
    pub fn footing(
        &mut self,
        feet: Vec3,
        up: Vec3,
        dimensions: &Dimensions,
        band: Band,
    ) -> Footing {
        self.rest_on_faces(feet, up, dimensions, &band);
        let (radius, probe) = (
            dimensions.radius,
            Probe::new(feet + up * dimensions.radius, up, 0.0, dimensions.radius),
        );
        let is_floor =
            |rest: &Touch| min(rest.normal.dot(up), rest.face.dot(up)) >= dimensions.min_floor_up;
        let Cache { set, rests, suspects, .. } = &mut *self.cache;
        let floors = rests.iter().filter(|rest| is_floor(rest));
        let lowest = floors.fold(min(band.low - radius, -band.slope), |most, face| {
            max(most, face.amount + FACE_BIAS)
        });
        // An edge that could hold the sphere any higher is in its way as it comes down that far.
        let (bottom, length) =
            (feet + up * (lowest + radius), max(max(band.high, band.slope) - lowest, 0.0));
        let descent = Probe::new(bottom, up, length, radius);
        let above = F4::splat(lowest);
        for &Suspect { at, lanes, bound } in suspects.iter() {
            let block = set.block(at);
            let lanes =
                lanes & bound.simd_gt(above).to_bitmask() & set.within(at, &descent, F4::ZERO);
            let lanes = if lanes == 0 {
                0
            } else {
                lanes & descent.may_touch(block, F4::splat(-0.1 * SLOP))
            };
            if lanes == 0 {
                continue;
            }
            let found = probe.rest_on_edge(block, lanes);
            for lane in lanes::each(found.lanes & found.amount.simd_gt(above).to_bitmask()) {
                let (rise, upward) =
                    (found.amount.as_array()[lane], found.normal.lane(lane).dot(up));
                let height = rise + radius * (1.0 - upward);
                if band.holds(rise, height, upward >= dimensions.min_floor_up) {
                    rests.push(set.touch(at, &found, lane));
                }
            }
        }

        let floor = highest(rests.iter().filter(|rest| is_floor(rest)));

        // A perch must be truly in the way, not merely brushed.
        let in_the_way = |rest: &Touch| {
            let upward = rest.normal.dot(up);
            upward * upward * radius > SLOP
                && floor.is_none_or(|floor| (rest.amount - floor.amount) * upward > 0.5 * SLOP)
        };
        let perch = highest(rests.iter().filter(|rest| !is_floor(rest) && in_the_way(rest)));
        Footing { floor: floor.copied(), perch: perch.copied() }
    }

    /// The highest rest that can be stood on. A ridge or the top of a sheet can, though it has no walkable face.
    pub fn foothold(
        &mut self,
        feet: Vec3,
        up: Vec3,
        dimensions: &Dimensions,
        band: Band,
    ) -> Option<Touch> {
        let Footing { floor, perch } = self.footing(feet, up, dimensions, band);
        if perch.is_none() {
            return floor;
        }
        let rests = self.cache.rests.iter();
        highest(rests.filter(|rest| rest.normal.dot(up) >= dimensions.min_floor_up)).copied()
    }

    /// Finds the rests on faces, and leaves as suspects the primitives that may be rested on at an edge.
    #[inline(always)]
    fn rest_on_faces(&mut self, feet: Vec3, up: Vec3, dimensions: &Dimensions, band: &Band) {
        let radius = dimensions.radius;
        let low = min(band.low, -band.slope);
        let high = max(band.high, band.slope + radius * (1.0 - dimensions.min_floor_up));
        let extent = Extent::at(feet).capsules(up, low, high, 10.0 * SLOP).widened(up, radius);
        self.cover(&extent, || up * (dimensions.height - dimensions.step_height));
        let probe = Probe::new(feet + up * radius, up, 0.0, radius);
        let Cache { set, rests, suspects, .. } = &mut *self.cache;
        rests.clear();
        suspects.clear();
        self.examined += set.near(&extent, |set, at, lanes| {
            let block = set.block(at);
            let sloped = lanes & probe.is_flatter_than(block, UPRIGHT).to_bitmask();
            if sloped == 0 {
                return suspects.push(Suspect { at, lanes, bound: F4::splat(f32::MAX) });
            }
            let found = probe.rest_on_face(block, sloped);
            for lane in lanes::each(found.lanes) {
                let (rise, upward) =
                    (found.amount.as_array()[lane], found.normal.lane(lane).dot(up));
                if band.holds(
                    rise,
                    rise + radius * (1.0 - upward),
                    upward >= dimensions.min_floor_up,
                ) {
                    rests.push(set.face_touch(at, &found, lane));
                }
            }
            suspects.push(Suspect { at, lanes: lanes & !found.lanes, bound: found.amount });
        });
    }
}
