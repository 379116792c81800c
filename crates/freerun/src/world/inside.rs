//! Shapes as volumes: whether a point or a capsule is inside one, and how far it is to the way out.

use super::Shape;
use super::shape::Kind;
use crate::Vec3;
use crate::geometry::{distance, ray};
use crate::math::scalar::{max, min};

impl Shape {
    /// Whether a volume of this shape could be entered.
    pub(crate) fn has_size(&self) -> bool {
        let [low, high] = self.bounds();
        match self.0 {
            Kind::Cuboid { half } => half.x > 0.0 && half.y > 0.0 && half.z > 0.0,
            Kind::Round { radius, .. } => radius > 0.0,
            Kind::Mesh(_) | Kind::Path(_) => low != high,
        }
    }

    /// Whether anything within `radius` of the box round some points could touch it.
    pub(crate) fn may_touch(&self, points: &[Vec3], radius: f32) -> bool {
        let [min, max] = self.bounds();
        let low = points.iter().copied().fold(Vec3::splat(f32::MAX), Vec3::min);
        let high = points.iter().copied().fold(Vec3::splat(f32::MIN), Vec3::max);
        (low - Vec3::splat(radius)).at_most(max) && min.at_most(high + Vec3::splat(radius))
    }

    /// Whether any part of a capsule is inside it.
    pub(crate) fn touches(&self, axis: [Vec3; 2], radius: f32) -> bool {
        if !self.may_touch(&axis, radius) {
            return false;
        }
        if self.exit(axis[0], Vec3::Y).is_some() {
            return true;
        }
        let reach = Vec3::splat(radius);
        let (low, high) = (axis[0].min(axis[1]) - reach, axis[0].max(axis[1]) + reach);
        let mut touches = false;
        self.for_each_near(low, high, |_, corners, thickness| {
            touches = touches || distance::segment_to_triangle(axis, corners) < radius + thickness;
        });
        touches
    }

    /// How far a ray from a point inside goes before it meets the surface. `None` from outside.
    pub(crate) fn exit(&self, point: Vec3, direction: Vec3) -> Option<f32> {
        match self.0 {
            _ if !self.may_touch(&[point], 0.0) => None,
            Kind::Mesh(ref mesh) => mesh.exit_from_within(point, direction),
            Kind::Cuboid { half } => {
                let to_side = |axis: Vec3| {
                    let along = direction.dot(axis);
                    let room = half.dot(axis) - point.dot(axis) * along.signum();
                    (along != 0.0).then(|| room / along.abs())
                };
                [Vec3::X, Vec3::Y, Vec3::Z].into_iter().filter_map(to_side).reduce(min)
            }
            Kind::Round { half_length, radius } => {
                let past_end = max(point.y.abs() - half_length, 0.0);
                if Vec3::new(point.x, past_end, point.z).length() > radius {
                    return None;
                }
                // Rays only enter a capsule, so this one comes back from beyond it.
                let beyond = 4.0 * (half_length + radius);
                let ends = [-half_length, half_length].map(|y| (Vec3::Y * y).as_dvec3());
                let from = (point + direction * beyond).as_dvec3();
                let (back, _) = ray::capsule(from, -direction.as_dvec3(), ends, radius.into())?;
                Some(max(beyond - back as f32, 0.0))
            }
            Kind::Path(_) => None,
        }
    }
}
