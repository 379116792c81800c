//! Swinging a taut line about one end, to find what it meets first: what a rope needs to wrap.
//!
//! The line sweeps a thin triangle. It can first meet a solid only at an edge, so each edge is tested
//! against that triangle, and nothing is too thin to be noticed.

use super::distance::shares_nearest;
use super::{Primitive, Receiver, Source};
use crate::math::Transform;
use crate::math::scalar::parts;
use crate::{DVec3, Geometry, PrimitiveId, Ray, Region, Sink, Vec3};

/// The triangle is gathered in pieces this long, so that a long diagonal line gets small boxes.
const PIECE: f32 = 6.0;
const MAX_PIECES: u32 = 64;
/// What is this near the pivot is what it is fixed to.
const AT_PIVOT: f32 = 5e-3;
/// How often the sweep is halved to find where it first touches something round.
const HALVINGS: u32 = 12;

/// Where a swinging line first meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snag {
    /// What it meets.
    pub id: PrimitiveId,
    /// The point on it.
    pub point: DVec3,
    /// The direction out of it: square to the line, and back the way that it came.
    pub normal: Vec3,
}

/// Swings a line from `ray` to the offset `to` from the ray's origin.
pub(crate) fn sweep(geometry: &dyn Geometry, ray: &Ray, to: Vec3) -> Option<Snag> {
    let from = ray.direction * ray.length;
    let plane = from.cross(to - from).try_normalize()?;
    let (source, space) = Default::default();
    let mut sweeper = Sweeper { pivot: ray.origin, from, to, plane, source, space, first: None };
    let pieces = parts(ray.length, PIECE).min(MAX_PIECES);
    for piece in 0..pieces {
        let [near, far] = [piece, piece + 1].map(|end| end as f32 / pieces as f32);
        let corners = [from * near, from * far, to * near, to * far];
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        let pad = Vec3::splat(AT_PIVOT);
        let region =
            Region::new(ray.origin.offset(min - pad), ray.origin.offset(max + pad), ray.moment);
        let region = Region { layers: ray.layers, ..region };
        geometry.gather(&region, &mut Sink::new(&mut sweeper));
        geometry.gather_moving(&region, &mut Sink::new(&mut sweeper));
    }
    sweeper.first.map(|(_, snag)| snag)
}

struct Sweeper {
    pivot: DVec3,
    from: Vec3,
    to: Vec3,
    /// The normal of the swept triangle.
    plane: Vec3,
    source: Source,
    space: Transform,
    /// With the share of the sweep at which it is met.
    first: Option<(f32, Snag)>,
}

impl Sweeper {
    /// The share of the sweep at which the line crosses an edge.
    fn crossing(&self, [start, end]: [Vec3; 2]) -> Option<f32> {
        let (above, below) = (start.dot(self.plane), end.dot(self.plane));
        if (above > 0.0) == (below > 0.0) {
            return None;
        }
        // The crossing, as so much of `from` and so much of `to`.
        let (point, area) = (
            start.lerp(end, above / (above - below)),
            self.from.cross(self.to - self.from).length(),
        );
        let of_to = self.from.cross(point).dot(self.plane) / area;
        let of_from = point.cross(self.to).dot(self.plane) / area;
        let reach = of_from + of_to;
        (of_from >= 0.0 && of_to >= 0.0 && reach <= 1.0 && point.length() > AT_PIVOT)
            .then(|| of_to / reach)
    }

    /// The nearest points of an edge and of the line, at a share of the sweep.
    fn nearest(&self, edge: [Vec3; 2], share: f32) -> [Vec3; 2] {
        let end = self.from.lerp(self.to, share);
        let [on_edge, on_line] = shares_nearest(edge, [Vec3::ZERO, end]);
        [edge[0].lerp(edge[1], on_edge), end * on_line]
    }

    /// When the line first meets an edge of this thickness, where, and the normal there.
    fn meet(&self, edge: [Vec3; 2], radius: f32) -> Option<(f32, Vec3, Vec3)> {
        let crossing = self.crossing(edge);
        if radius <= 0.0 {
            let share = crossing?;
            let back = self.from.lerp(self.to, share).cross(self.plane).try_normalize()?;
            return Some((share, self.nearest(edge, share)[0], back));
        }
        let touches = |share: f32| {
            let [on_edge, on_line] = self.nearest(edge, share);
            on_edge.distance(on_line) < radius && on_line.length() > AT_PIVOT
        };
        let (mut free, mut met) = (0.0, crossing.unwrap_or(1.0));
        if !touches(met) {
            return None;
        }
        for _ in 0..HALVINGS {
            let middle = 0.5 * (free + met);
            *(if touches(middle) { &mut met } else { &mut free }) = middle;
        }
        let [on_edge, on_line] = self.nearest(edge, free);
        let normal = (on_line - on_edge).try_normalize()?;
        Some((free, on_edge + normal * radius, normal))
    }
}

impl Receiver for Sweeper {
    fn body(&mut self, source: &Source) {
        (self.source, self.space) = (*source, source.end.into());
    }

    fn primitive(&mut self, primitive: &Primitive) {
        let [a, b, c] =
            primitive.corners.map(|corner| self.pivot.to(self.space.to_world(corner.as_dvec3())));
        let id = PrimitiveId { body: self.source.key, index: primitive.index };
        for edge in [[a, b], [b, c], [c, a]] {
            if let Some((share, point, normal)) = self.meet(edge, primitive.radius)
                && self.first.is_none_or(|(first, snag)| (share, id) < (first, snag.id))
            {
                self.first = Some((share, Snag { id, point: self.pivot.offset(point), normal }));
            }
        }
    }
}
