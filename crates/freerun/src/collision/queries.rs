//! The two queries on the nearby geometry: what a capsule touches, and what it would rest on.
//!
//! Both look at faces first. The best face then rules out nearly every edge, among them all that
//! lie in a flat surface, so seams cost nothing and are not felt.

use super::extent::Extent;
use super::kernel::{Probe, UPRIGHT};
use super::lanes::{self, F4};
use super::{Cache, Dimensions, SLOP, Space, Touch};
use crate::Vec3;
use crate::math::scalar::{max, min};
use std::cmp::Reverse;

/// How much better than a face an edge must be, to count instead of it.
const FACE_BIAS: f32 = 0.2 * SLOP;
/// How far from the axis a walkable face can be touched, over `inset`: a little above 1 / `FIRM_SHARE`.
const FLOOR_REACH: f32 = 1.12;

/// A capsule whose axis runs `length` from `start` along `up`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LocalCapsule {
    pub start: Vec3,
    pub up: Vec3,
    pub length: f32,
    pub radius: f32,
}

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
    fn holds(&self, rise: f32, height: f32, is_floor: bool) -> bool {
        (self.low..=self.high).contains(&height) || is_floor && rise.abs() < self.slope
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

/// The touch that matters most.
#[inline]
fn deepest<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<&'a Touch> {
    let rank =
        |touch: &Touch| (touch.amount + if touch.on_face { 0.0 } else { FACE_BIAS }, touch.id);
    touches.reduce(|best, touch| if rank(touch) < rank(best) { touch } else { best })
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
    /// The primitives nearer than `margin` to a capsule, in no set order.
    pub fn touches(&mut self, capsule: &LocalCapsule, margin: f32) -> &[Touch] {
        self.find_touches(capsule, margin, false);
        &self.cache.touches
    }

    /// The deepest of those.
    #[inline]
    pub fn deepest(&mut self, capsule: &LocalCapsule, margin: f32) -> Option<&Touch> {
        self.find_touches(capsule, margin, true);
        deepest(self.cache.touches.iter())
    }

    /// The deepest of those, leaving out the primitives of the latest rests.
    pub(super) fn deepest_above_rests(
        &mut self,
        capsule: &LocalCapsule,
        margin: f32,
    ) -> Option<&Touch> {
        self.find_touches(capsule, margin, false);
        let Cache { touches, rests, .. } = &*self.cache;
        deepest(touches.iter().filter(|touch| rests.iter().all(|rest| rest.id != touch.id)))
    }

    fn find_touches(
        &mut self,
        &LocalCapsule { start, up, length, radius }: &LocalCapsule,
        margin: f32,
        only_deepest: bool,
    ) {
        let axis = Extent::spanning(start, start + up * length);
        let extent = axis.grown(Vec3::splat(radius + margin));
        self.cover(&extent, up * -radius);
        let probe = Probe::new(start, up, length, radius);
        let Cache { fixed, moving, touches, edges, .. } = &mut *self.cache;
        touches.clear();
        edges.clear();
        for (which, set) in [&mut *fixed, &mut *moving].into_iter().enumerate() {
            self.examined += set.near(&extent, |set, at, lanes| {
                let block = set.block(at);
                let bound = probe.gap_to_plane(block);
                let lanes = lanes & bound.simd_lt(F4::splat(margin)).to_bitmask();
                let lanes =
                    if lanes == 0 { 0 } else { lanes & set.within(at, &axis, radius + margin) };
                if lanes != 0 {
                    let (found, edge_lanes) = probe.touch_face(block, lanes, margin);
                    lanes::each(found.lanes)
                        .for_each(|lane| touches.push(set.touch(at, &found, lane)));
                    if edge_lanes != 0 {
                        edges.push((which, at, edge_lanes, bound));
                    }
                }
            });
        }
        if edges.is_empty() {
            return;
        }
        let faces = touches.iter().filter(|_| only_deepest);
        let below =
            F4::splat(faces.fold(margin, |least, face| min(least, face.amount - FACE_BIAS)));
        for &(which, at, lanes, bound) in edges.iter() {
            let lanes = lanes & bound.simd_lt(below).to_bitmask();
            if lanes != 0 {
                let set = [&*fixed, &*moving][which];
                let found = probe.touch_edge(set.block(at), lanes);
                let nearer = lanes::each(lanes & found.amount.simd_lt(below).to_bitmask());
                nearer.for_each(|lane| touches.push(set.touch(at, &found, lane)));
            }
        }
    }

    /// The place among the rests of the highest walkable face. On open ground no edge can be higher.
    #[inline]
    pub fn floor_face(
        &mut self,
        feet: Vec3,
        up: Vec3,
        dimensions: &Dimensions,
        band: &Band,
    ) -> Option<usize> {
        self.rest_on_faces(feet, up, dimensions, band, true);
        let rests = &self.cache.rests;
        (0..rests.len())
            .reduce(|best, at| if is_higher(&rests[at], &rests[best]) { at } else { best })
    }

    /// Where a capsule with its feet above or below `feet` would rest.
    pub fn footing(
        &mut self,
        feet: Vec3,
        up: Vec3,
        dimensions: &Dimensions,
        band: Band,
    ) -> Footing {
        self.rest_on_faces(feet, up, dimensions, &band, false);
        let (radius, probe) = (
            dimensions.radius,
            Probe::new(feet + up * dimensions.radius, up, 0.0, dimensions.radius),
        );
        let is_floor =
            |rest: &Touch| min(rest.normal.dot(up), rest.face.dot(up)) >= dimensions.min_floor_up;
        let Cache { fixed, moving, rests, edges, .. } = &mut *self.cache;
        let floors = rests.iter().filter(|rest| is_floor(rest));
        let lowest = floors.fold(min(band.low - radius, -band.slope), |most, face| {
            max(most, face.amount + FACE_BIAS)
        });
        // An edge that could hold the sphere any higher is in its way as it comes down that far.
        let (bottom, length) =
            (feet + up * (lowest + radius), max(max(band.high, band.slope) - lowest, 0.0));
        let (descent, axis) = (
            Probe::new(bottom, up, length, radius),
            Extent::spanning(bottom, bottom + up * length),
        );
        let above = F4::splat(lowest);
        for &(which, at, lanes, bound) in edges.iter() {
            let set = [&*fixed, &*moving][which];
            let block = set.block(at);
            let lanes = lanes & bound.simd_gt(above).to_bitmask() & set.within(at, &axis, radius);
            let lanes = if lanes == 0 { 0 } else { descent.may_touch(block, lanes, -0.1 * SLOP) };
            if lanes == 0 {
                continue;
            }
            let found = probe.rest_on_edge(block, lanes);
            for lane in lanes::each(found.lanes & found.amount.simd_gt(above).to_bitmask()) {
                let (rise, upward) =
                    (found.amount.as_array()[lane], found.normal.lane(lane).dot(up));
                let height = rise + radius * (1.0 - upward);
                if band.holds(rise, height, true) {
                    let rest = set.touch(at, &found, lane);
                    rests.extend(band.holds(rise, height, is_floor(&rest)).then_some(rest));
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

    #[inline(always)]
    fn rest_on_faces(
        &mut self,
        feet: Vec3,
        up: Vec3,
        dimensions: &Dimensions,
        band: &Band,
        only_floors: bool,
    ) {
        let radius = dimensions.radius;
        let low = min(band.low, -band.slope);
        let high = max(band.high, band.slope + radius * (1.0 - dimensions.min_floor_up));
        // A face that is walkable is touched nearer the axis than the capsule's side.
        let reach = if only_floors { dimensions.inset * FLOOR_REACH } else { radius };
        let spread = up.map(|part| if part.abs() == 1.0 { 0.0 } else { reach });
        let extent = Extent::spanning(feet + up * low, feet + up * high)
            .grown(spread + Vec3::splat(10.0 * SLOP));
        self.cover(&extent, up * (dimensions.height - dimensions.step_height));

        let probe = Probe::new(feet + up * radius, up, 0.0, radius);

        let Cache { fixed, moving, rests, edges, .. } = &mut *self.cache;
        rests.clear();
        edges.clear();
        for (which, set) in [fixed, moving].into_iter().enumerate() {
            self.examined += set.near(&extent, |set, at, lanes| {
                let block = set.block(at);
                let least_up = if only_floors { dimensions.min_floor_up } else { UPRIGHT };
                let sloped = lanes & probe.is_flatter_than(block, least_up).to_bitmask();
                if sloped == 0 {
                    return edges.extend((!only_floors).then_some((
                        which,
                        at,
                        lanes,
                        F4::splat(f32::MAX),
                    )));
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
                        rests.push(set.touch(at, &found, lane));
                    }
                }
                if !only_floors {
                    edges.push((which, at, lanes & !found.lanes, found.amount));
                }
            });
        }
    }
}
