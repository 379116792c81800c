//! A capsule against four triangles, in closed form.
//!
//! The nearest point of a triangle is on its face or on one of its edges, and so is the point that
//! a lowered sphere meets first. Each kernel tries the face's plane, which rules most triangles
//! out, and only then the edges.

use super::lanes::{F4, V4, clamp_up_to, max, min};
use super::set::Block;
use crate::Vec3;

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
    up: V4,
    length: F4,
    radius: F4,
}

impl Block {
    /// Each edge, as its start and its span.
    #[inline(always)]
    fn edges(&self) -> [(V4, V4); 3] {
        let (a, b, c) =
            (V4::load(&self.corners[0]), V4::load(&self.corners[1]), V4::load(&self.corners[2]));
        [(a, b - a), (b, c - b), (c, a - c)]
    }

    /// The lanes in which a point is over the face.
    #[inline(always)]
    fn is_over(&self, point: V4) -> F4 {
        let (normal, [first, second, third]) = (V4::load(&self.normal), self.edges());
        let within =
            |(start, span): (V4, V4)| span.cross(point - start).dot(normal).simd_ge(F4::ZERO);
        within(first) & within(second) & within(third) & normal.dot(normal).simd_gt(F4::ZERO)
    }
}

/// 1, or -1 in the lanes that are negative.
#[inline(always)]
fn sign(value: F4) -> F4 {
    value.simd_lt(F4::ZERO).select(-F4::ONE, F4::ONE)
}

impl Probe {
    #[inline]
    pub fn new(start: Vec3, up: Vec3, length: f32, radius: f32) -> Self {
        Self {
            start: V4::splat(start),
            up: V4::splat(up),
            length: F4::splat(length),
            radius: F4::splat(radius),
        }
    }

    /// Finds the gaps that are less than `margin`. An axis that crosses a face belongs to the side with most of it.
    #[inline(always)]
    pub fn touch(&self, block: &Block, lanes: u32, margin: f32) -> Option<Found> {
        let normal = V4::load(&block.normal);
        let at_start = normal.dot(self.start) - F4::from_array(block.offset);
        let at_end = at_start + normal.dot(self.up) * self.length;
        let side = sign(at_start + at_end);
        let (at_start, at_end) = (at_start * side, at_end * side);
        let (radii, margin) = (self.radius + F4::from_array(block.radius), F4::splat(margin));
        let lanes = lanes & (min(at_start, at_end) - radii).simd_lt(margin).to_bitmask();
        if lanes == 0 {
            return None;
        }

        let (face, to_plane) = (normal * side, min(at_start, at_end));
        let nearer_end = self.length & at_end.simd_lt(at_start);
        let along = to_plane
            .simd_lt(F4::ZERO)
            .select(self.length * at_start / (at_start - at_end), nearer_end);
        let on_plane = self.start + self.up * along - face * max(to_plane, F4::ZERO);
        let over = block.is_over(on_plane);
        let mut found =
            Found { lanes, amount: to_plane - radii, point: on_plane, normal: face, face };
        if lanes & !over.to_bitmask() != 0 {
            let (point, offset) = self.nearest_edge(block);
            let distance = offset.dot(offset).sqrt();
            let pierced = V4::select(face.dot(face).simd_gt(F4::ZERO), face, self.up);
            let away = V4::select(
                distance.simd_gt(F4::splat(1e-6)),
                offset * (F4::ONE / distance),
                pierced,
            );
            // The plane is the more exact of the two, and no edge can be nearer than it.
            found.amount = over.select(to_plane, max(distance, to_plane)) - radii;
            found.point = V4::select(over, on_plane, point);
            found.normal = V4::select(over, face, away);
            found.lanes &= found.amount.simd_lt(margin).to_bitmask();
        }
        Some(found)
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

    /// Finds how far the lower sphere must rise to rest on each face.
    ///
    /// In the lanes where it would miss the face, the amount is a bound on resting on an edge.
    #[inline(always)]
    pub fn rest_on_face(&self, block: &Block, lanes: u32) -> Found {
        let normal = V4::load(&block.normal);
        let upward = normal.dot(self.up);
        let (side, radii) = (sign(upward), self.radius + F4::from_array(block.radius));
        let (face, upward) = (normal * side, upward * side);
        let sloped = upward.simd_gt(F4::splat(1e-3));
        let rise =
            (radii - (normal.dot(self.start) - F4::from_array(block.offset)) * side) / upward;
        let point = self.start + self.up * rise - face * radii;
        let lanes = lanes & (block.is_over(point) & sloped).to_bitmask();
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
            face: plane * sign(plane.dot(self.up)),
        }
    }
}
