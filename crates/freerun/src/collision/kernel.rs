//! A capsule against four triangles, in closed form.
//!
//! The nearest point of a triangle is on its face or on one of its edges, and so is the point that
//! a lowered sphere meets first. Each kernel tries the face's plane, which rules most triangles
//! out, and only then the edges.

use super::block::Block;
use super::extent::Boxes;
use super::lanes::{F4, V4, clamp_up_to, max, min};
use crate::Vec3;

/// An axis whose ends are this nearly as far from a plane as its middle is parallel to it.
const PARALLEL: f32 = 2.5e-5;
/// A face whose normal has less than this along up cannot be rested on.
pub(super) const UPRIGHT: f32 = 1e-3;

/// What a kernel found, in the lanes that are set.
pub(super) struct Found {
    pub lanes: u32,
    pub amount: F4,
    /// On the triangle itself, before its radius is added.
    pub point: V4,
    pub normal: V4,
    /// The face's normal on the capsule's side.
    pub face: V4,
}

/// A capsule whose axis runs `length` from `start` along `up`.
pub(super) struct Probe {
    start: V4,
    middle: V4,
    up: V4,
    length: F4,
    radius: F4,
}

/// Only the sign of each lane, which `^` then gives to another number.
#[inline(always)]
fn sign(value: F4) -> F4 {
    value & F4::splat(-0.0)
}

impl Probe {
    #[inline]
    pub fn new(start: Vec3, up: Vec3, length: f32, radius: f32) -> Self {
        Self {
            start: V4::splat(start),
            middle: V4::splat(start + up * (0.5 * length)),
            up: V4::splat(up),
            length: F4::splat(length),
            radius: F4::splat(radius),
        }
    }

    /// How far the middle of the axis is from each plane, how much further its end is, and the normal on its side.
    #[inline(always)]
    fn beside(&self, block: &Block) -> (F4, F4, V4) {
        let normal = V4::load(&block.normal);
        let middle = normal.dot(self.middle) - F4::from_array(block.offset);
        let (lean, side) = (normal.dot(self.up) * (self.length * F4::HALF), sign(middle));
        (middle.abs(), lean ^ side, normal.signed(side))
    }

    /// The gap to each triangle's plane. No part of the triangle is nearer.
    #[inline(always)]
    pub fn gap_to_plane(&self, block: &Block) -> F4 {
        let (middle, lean, _) = self.beside(block);
        middle - lean.abs() - (self.radius + F4::from_array(block.radius))
    }

    /// Finds those of the lanes whose nearest point is on their face, and the others in which an edge may be within `margin`.
    #[inline(always)]
    pub fn touch_face(&self, block: &Block, lanes: u32, margin: F4) -> (Option<Found>, u32) {
        let (middle, lean, face) = self.beside(block);
        let (nearest, radii) =
            (self.nearest_to_plane(middle, lean), self.radius + F4::from_array(block.radius));
        let outside = block.outside(nearest);
        let over = lanes & outside.simd_le(F4::ZERO).to_bitmask();
        // The capsule reaches 1 + tan times its radius along a slope, and cos + sin is at most √2.
        let beyond = (outside * self.flatness(block)).simd_gt((radii + margin) * F4::SQRT_2);
        let found = (over != 0).then(|| {
            let to_plane = middle - lean.abs();
            let point = nearest - face * max(to_plane, F4::ZERO);
            Found { lanes: over, amount: to_plane - radii, point, normal: face, face }
        });
        (found, lanes & !over & !beyond.to_bitmask())
    }

    /// The point of the axis that is nearest each plane: an end, or where it crosses.
    #[inline(always)]
    fn nearest_to_plane(&self, middle: F4, lean: F4) -> V4 {
        let share = min(middle / lean.abs(), F4::ONE) ^ sign(lean);
        // Along an upright wall every point of the axis is as near, and the middle is the one to name.
        let back = (share * (self.length * F4::HALF)) & lean.abs().simd_ge(F4::splat(PARALLEL));
        self.middle - self.up * back
    }

    /// The lanes whose boxes are within `margin` of the box round the axis, grown by the radius.
    #[inline(always)]
    pub fn may_touch_boxes(&self, boxes: &Boxes, margin: F4) -> u32 {
        let end = self.start + self.up * self.length;
        boxes.within(self.start.min(end), self.start.max(end), self.radius + margin)
    }

    /// The lanes that may be within `margin`, by tests that are far cheaper than the edges.
    #[inline(always)]
    pub fn may_touch(&self, block: &Block, margin: F4) -> u32 {
        let (middle, lean, _) = self.beside(block);
        let (nearest, clearance) =
            (self.nearest_to_plane(middle, lean), max(middle - lean.abs(), F4::ZERO));
        // Only so much of the axis is within reach of the plane, and only so much of the plane within reach of that.
        let reach = self.radius + F4::from_array(block.radius) + margin;
        let stretch = self.length * min(F4::ONE, (reach - clearance) * F4::HALF / lean.abs());
        let past = |(outward, limit): (V4, F4)| {
            outward.dot(nearest) - limit - stretch * outward.dot(self.up).abs()
        };
        let least = block.rims.map(past).into_iter().fold(F4::ZERO, max);
        (least * least).simd_le(reach * reach - clearance * clearance).to_bitmask()
    }

    /// Finds the gap to the nearest edge of each triangle.
    #[inline(always)]
    pub fn touch_edge(&self, block: &Block, lanes: u32) -> Found {
        let ((point, offset), (.., face)) = (self.nearest_edge(block), self.beside(block));
        let distance = offset.dot(offset).sqrt();
        let pierced = V4::select(face.dot(face).simd_gt(F4::ZERO), face, self.up);
        let normal =
            V4::select(distance.simd_gt(F4::splat(1e-6)), offset * (F4::ONE / distance), pierced);
        // The plane is the more exact of the two, and no edge can be nearer than it.
        let gap = distance - (self.radius + F4::from_array(block.radius));
        Found { lanes, amount: max(gap, self.gap_to_plane(block)), point, normal, face }
    }

    /// The point of any edge that is nearest the axis, and the offset from it to the axis.
    #[inline(always)]
    fn nearest_edge(&self, block: &Block) -> (V4, V4) {
        let nearest = |(start, span): (V4, V4)| {
            let from = self.start - start;
            let (squared, rise) = (span.dot(span), span.dot(self.up));
            let (ahead, above) = (from.dot(span), from.dot(self.up));
            let guess = clamp_up_to((ahead - above * rise) / (squared - rise * rise), F4::ONE);
            let along = clamp_up_to(guess * rise - above, self.length);
            let share = clamp_up_to((ahead + along * rise) / squared, F4::ONE);
            // Once more, since a nearly parallel edge leaves the first guess to rounding.
            let along = clamp_up_to(share * rise - above, self.length);
            let offset = from + self.up * along - span * share;
            (offset.dot(offset), along, offset)
        };
        let nearer = |a: (F4, F4, V4), b: (F4, F4, V4)| {
            let second = b.0.simd_lt(a.0);
            (second.select(b.0, a.0), second.select(b.1, a.1), V4::select(second, b.2, a.2))
        };
        let [first, second, third] = block.edges();
        let (_, along, offset) = nearer(nearer(nearest(first), nearest(second)), nearest(third));
        (self.start + self.up * along - offset, offset)
    }

    /// The lanes whose face has a normal with at least this much of it along up, on either side.
    #[inline(always)]
    pub fn is_flatter_than(&self, block: &Block, least_up: f32) -> F4 {
        self.flatness(block).simd_ge(F4::splat(least_up))
    }

    /// The cosine of each face's slope.
    #[inline(always)]
    fn flatness(&self, block: &Block) -> F4 {
        V4::load(&block.normal).dot(self.up).abs()
    }

    /// Finds how far the lower sphere must rise to rest on each face.
    ///
    /// In the lanes where it would miss the face, the amount is a bound on resting on an edge.
    #[inline(always)]
    pub fn rest_on_face(&self, block: &Block, lanes: u32) -> Found {
        let normal = V4::load(&block.normal);
        let upward = normal.dot(self.up);
        let (side, radii) = (sign(upward), self.radius + F4::from_array(block.radius));
        let (face, upward) = (normal.signed(side), upward.abs());
        let sloped = upward.simd_gt(F4::splat(UPRIGHT));
        let rise =
            (radii - ((normal.dot(self.start) - F4::from_array(block.offset)) ^ side)) / upward;
        let centre = self.start + self.up * rise;
        let (lanes, point) = (
            lanes & (block.outside(centre).simd_le(F4::ZERO) & sloped).to_bitmask(),
            centre - face * radii,
        );
        Found { lanes, amount: sloped.select(rise, F4::splat(f32::MAX)), point, normal: face, face }
    }

    /// Finds how far the lower sphere must rise to rest on the edges of each triangle.
    #[inline(always)]
    pub fn rest_on_edge(&self, block: &Block, lanes: u32) -> Found {
        let radii = self.radius + F4::from_array(block.radius);
        let (reach_squared, missed) = (radii * radii, F4::splat(f32::MIN));
        let rest = |(start, span): (V4, V4)| {
            let from = start - self.start;
            let (rise, height) = (span.dot(self.up), from.dot(self.up));
            let (run, beside) = (span - self.up * rise, from - self.up * height);
            // In the upright plane through the edge, the sphere is a circle resting on a line.
            let run_squared = run.dot(run);
            let under = -beside.dot(run) / run_squared;
            let lateral = beside + run * under;
            let circle_squared = max(reach_squared - lateral.dot(lateral), F4::ZERO);
            let uphill =
                rise * (circle_squared / (run_squared * (run_squared + rise * rise))).sqrt();
            let upper_end = F4::ONE & rise.simd_gt(F4::ZERO);
            let share = run_squared
                .simd_gt(F4::splat(1e-10))
                .select(clamp_up_to(under + uphill, F4::ONE), upper_end);
            let aside = beside + run * share;
            let (room, height) = (reach_squared - aside.dot(aside), height + rise * share);
            (room.simd_gt(F4::ZERO).select(height + room.sqrt(), missed), aside + self.up * height)
        };
        let higher = |a: (F4, V4), b: (F4, V4)| {
            let second = b.0.simd_gt(a.0);
            (second.select(b.0, a.0), V4::select(second, b.1, a.1))
        };
        let [first, second, third] = block.edges();
        let (amount, offset) = higher(higher(rest(first), rest(second)), rest(third));
        let (normal, plane) =
            ((self.up * amount - offset) * (F4::ONE / radii), V4::load(&block.normal));
        Found {
            lanes: lanes & amount.simd_gt(missed).to_bitmask(),
            amount,
            point: self.start + offset,
            normal,
            face: plane.signed(sign(plane.dot(self.up))),
        }
    }
}
