//! Four primitives with their planes, as the kernels read them.

use super::lanes::{self, F4, Quad, V4};
use crate::math::scalar::max;
use crate::{DVec3, Vec3};

/// A gathered primitive, in the coordinates of the space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub corners: [DVec3; 3],
    pub radius: f32,
    pub index: u32,
    /// Which of the set's bodies it belongs to.
    pub owner: u32,
}

/// Four primitives. One with no face, such as a segment or a sliver, has a zero normal.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Block {
    pub corners: [[Quad; 3]; 3],
    pub normal: [Quad; 3],
    /// The face's distance from the origin, along its normal.
    pub offset: Quad,
    pub radius: Quad,
    /// For each edge, the unit vector in the face that points out over it, and the edge's distance along that.
    pub rims: [(V4, F4); 3],
}

impl Block {
    /// Lays out up to four primitives.
    #[inline]
    pub fn fill(&mut self, primitives: &[Placed]) {
        for (lane, &Placed { corners: [a, b, c], radius, .. }) in (0..4).zip(primitives) {
            for (quads, corner) in self.corners.iter_mut().zip([a, b, c]) {
                lanes::store(quads, lane, corner.as_vec3());
            }
            // In double precision, the plane is exact near the character even when the corners are far away.
            let normal = face_normal(a, b, c);
            lanes::store(&mut self.normal, lane, normal.as_vec3());
            (self.offset[lane], self.radius[lane]) = (normal.dot(a) as f32, radius);
        }
        self.find_rims();
    }

    #[inline(always)]
    fn find_rims(&mut self) {
        let normal = V4::load(&self.normal);
        let has_face = normal.dot(normal).simd_gt(F4::ZERO);
        for (rim, (start, span)) in (0..3).zip(self.edges()) {
            let outward = span.cross(normal) * (has_face & (F4::ONE / span.dot(span).sqrt()));
            // With no face, every point is outside, but by too little to rule the edges out.
            self.rims[rim] = (outward, has_face.select(outward.dot(start), F4::splat(-1e-12)));
        }
    }

    /// Each edge, as its start and its span.
    #[inline(always)]
    pub fn edges(&self) -> [(V4, V4); 3] {
        let (a, b, c) =
            (V4::load(&self.corners[0]), V4::load(&self.corners[1]), V4::load(&self.corners[2]));
        [(a, b - a), (b, c - b), (c, a - c)]
    }

    /// The lanes that may face any way, since they are rounded or have no face.
    #[inline(always)]
    pub fn is_round(&self) -> F4 {
        let normal = V4::load(&self.normal);
        normal.dot(normal).simd_le(F4::ZERO) | F4::from_array(self.radius).simd_gt(F4::ZERO)
    }

    /// The lanes that have no part in front of a plane.
    #[inline(always)]
    pub fn is_behind(&self, normal: Vec3, offset: f32) -> F4 {
        let (normal, offset) = (V4::splat(normal), F4::splat(offset));
        let along = |corner: usize| V4::load(&self.corners[corner]).dot(normal);
        let furthest = lanes::max(lanes::max(along(0), along(1)), along(2));
        (furthest + F4::from_array(self.radius)).simd_le(offset)
    }

    /// How far past an edge of each face a point is, if it is not over that face. If it is, this is not positive.
    #[inline(always)]
    pub fn outside(&self, point: V4) -> F4 {
        let past = |rim: usize| self.rims[rim].0.dot(point) - self.rims[rim].1;
        lanes::max(lanes::max(past(0), past(1)), past(2))
    }
}

/// The unit normal, or zero for a triangle so thin that its edges stand in for it.
#[inline]
fn face_normal(a: DVec3, b: DVec3, c: DVec3) -> DVec3 {
    let (first, second) = (b - a, c - a);
    let (normal, longest) =
        (first.cross(second), max(first.length_squared(), second.length_squared()));
    let least_width_squared = max(1e-6, 1e-10 * longest);
    let squared = normal.length_squared();
    if squared > least_width_squared * longest {
        normal * (1.0 / squared.sqrt())
    } else {
        DVec3::ZERO
    }
}
