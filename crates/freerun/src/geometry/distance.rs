//! Distances between segments and triangles, one at a time, for shapes that are felt and not collided with.

use super::ray;
use crate::Vec3;
use crate::math::scalar::{clamp, min};

/// The share of the way along a segment at which it is nearest to a point.
pub(crate) fn share_nearest([start, end]: [Vec3; 2], point: Vec3) -> f32 {
    let along = end - start;
    let squared = along.length_squared();
    if squared > 0.0 { clamp((point - start).dot(along) / squared, 0.0, 1.0) } else { 0.0 }
}

/// The shares of the way along two segments at which they are nearest to each other.
pub(crate) fn shares_nearest(first: [Vec3; 2], second: [Vec3; 2]) -> [f32; 2] {
    let at = |[start, end]: [Vec3; 2], share: f32| start.lerp(end, share);
    // Seen along the second's line, that line is a point. Each clamp may then move the other's answer.
    let axis = (second[1] - second[0]).normalize_or_zero();
    let guess = share_nearest(first.map(|end| (end - second[0]).reject(axis)), Vec3::ZERO);
    let on_second = share_nearest(second, at(first, guess));
    [share_nearest(first, at(second, on_second)), on_second]
}

fn between_segments(first: [Vec3; 2], second: [Vec3; 2]) -> f32 {
    let [own, other] = shares_nearest(first, second);
    first[0].lerp(first[1], own).distance(second[0].lerp(second[1], other))
}

/// The distance from a segment to a triangle, which may have no area.
pub(crate) fn segment_to_triangle(segment: [Vec3; 2], [a, b, c]: [Vec3; 3]) -> f32 {
    let corners = [a, b, c].map(Vec3::as_dvec3);
    let hit = |from: Vec3, along: Vec3| {
        ray::triangle(from.as_dvec3(), along.as_dvec3(), corners).map(|(share, _)| share as f32)
    };
    if hit(segment[0], segment[1] - segment[0]).is_some_and(|share| share <= 1.0) {
        return 0.0;
    }
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let to_face =
        segment.map(|end| hit(end, if (end - a).dot(normal) > 0.0 { -normal } else { normal }));
    let to_edges = [[a, b], [b, c], [c, a]].map(|edge| between_segments(segment, edge));
    to_face.into_iter().flatten().chain(to_edges).fold(f32::MAX, min)
}
