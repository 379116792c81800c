//! The nearest point that satisfies several half-spaces at once.
//!
//! Planes are taken in turn. If the point so far violates the next one, the answer lies on that
//! plane, and is found there against the earlier ones: on a line for two, at a point for three.
//! So corners, creases and wedges need no cases of their own, and there is no iteration to tune.

use super::Touch;
use crate::Vec3;
use crate::math::scalar::{clamp, max, min};

/// The most obstacles in one substep. One that needs more is retried shorter, never let through.
pub(super) const MAX_OBSTACLES: usize = 10;
/// A violation this small is rounding.
const TOLERANCE: f32 = 2e-6;
/// Planes at a smaller angle than this, in radians, are parallel.
const PARALLEL: f32 = 1e-3;

/// Allows the points `x` for which `normal · x >= offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    /// The plane that asks a point to move `depth` along `normal`.
    #[inline]
    pub fn pushing(point: Vec3, normal: Vec3, depth: f32) -> Self {
        Self { normal, offset: normal.dot(point) + depth }
    }

    /// The same plane as a limit on velocity.
    #[inline]
    pub fn through_zero(self) -> Self {
        Self { offset: 0.0, ..self }
    }

    /// The point of the plane itself that is nearest another.
    #[inline]
    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        point + self.normal * self.violation(point)
    }

    /// How far a point is on the forbidden side.
    #[inline]
    pub fn violation(&self, point: Vec3) -> f32 {
        self.offset - self.normal.dot(point)
    }
}

/// A plane, and the primitive that it stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub plane: Plane,
    pub touch: Touch,
    /// Whether it is ground, which only lifts.
    pub is_floor: bool,
}

/// The allowed point nearest to `target`, if there is one.
pub(super) fn nearest(target: Vec3, planes: impl IntoIterator<Item = Plane>) -> Option<Vec3> {
    let mut earlier = [Plane::default(); MAX_OBSTACLES + 1];
    let tolerance = TOLERANCE * max(target.length(), 1.0);
    let mut point = target;
    for (count, plane) in (0..earlier.len()).zip(planes) {
        if plane.violation(point) > tolerance {
            point = on_plane(target, plane, &earlier[..count], tolerance)?;
        }
        earlier[count] = plane;
    }
    Some(point)
}

fn on_plane(target: Vec3, plane: Plane, earlier: &[Plane], tolerance: f32) -> Option<Vec3> {
    let projected = plane.nearest_to(target);
    let mut point = projected;
    for (count, other) in earlier.iter().enumerate() {
        if other.violation(point) <= tolerance {
            continue;
        }
        let across = other.normal.reject(plane.normal);
        if across.length_squared() < PARALLEL * PARALLEL {
            // Facing the same way, the later plane is the one that was measured nearer the answer.
            if other.normal.dot(plane.normal) > 0.0 {
                continue;
            }
            return None;
        }
        let on_both = projected + across * (other.violation(projected) / across.length_squared());
        point = on_line(
            on_both,
            plane.normal.cross(across).normalize_or_zero(),
            &earlier[..count],
            tolerance,
        )?;
    }
    Some(point)
}

fn on_line(point: Vec3, direction: Vec3, earlier: &[Plane], tolerance: f32) -> Option<Vec3> {
    let (mut low, mut high) = (f32::MIN, f32::MAX);
    for plane in earlier {
        let (rate, violation) = (plane.normal.dot(direction), plane.violation(point) - tolerance);
        if rate > PARALLEL {
            low = max(low, violation / rate);
        } else if rate < -PARALLEL {
            high = min(high, violation / rate);
        } else if violation > 10.0 * tolerance {
            return None;
        }
    }
    (low <= high).then(|| point + direction * clamp(0.0, low, high))
}
