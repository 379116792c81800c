//! Where a body is, and conversion between its space and the world's.

use super::{DVec3, Quat};
use serde::{Deserialize, Serialize};

/// The position and rotation of a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the body's origin is.
    pub position: DVec3,
    /// How it is turned about that origin.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: Quat::IDENTITY };

    /// A pose from its parts.
    pub fn new(position: impl Into<DVec3>, rotation: impl Into<Quat>) -> Self {
        Self { position: position.into(), rotation: rotation.into() }
    }

    /// Where a point of the body is in the world.
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        Transform::from(*self).to_world(local)
    }

    /// Where a point of the world is in the body's space.
    pub fn to_local(&self, world: DVec3) -> DVec3 {
        Transform::from(*self).to_local(world)
    }

    /// The pose that is `share` of the way to `other`, and exactly `other` from 1 on.
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return *other;
        }
        Self {
            position: self.position.lerp(other.position, share.into()),
            rotation: self.rotation.lerp(other.rotation, share),
        }
    }

    /// Whether no component is infinite or NaN.
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }
}

impl From<DVec3> for Pose {
    fn from(position: DVec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }
}

impl From<[f64; 3]> for Pose {
    fn from(position: [f64; 3]) -> Self {
        Self::new(position, Quat::IDENTITY)
    }
}

/// A pose made ready for many points. In double precision, a rider does not creep across a turntable.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Transform {
    pub origin: DVec3,
    /// Where the body's axes point, unless it is unturned.
    axes: Option<[DVec3; 3]>,
}

impl From<Pose> for Transform {
    #[inline]
    fn from(pose: Pose) -> Self {
        let [x, y, z, w] = pose.rotation.to_array().map(f64::from);
        let axis = DVec3::new(x, y, z);
        let axes = (axis != DVec3::ZERO).then(|| {
            let scale = 2.0 / (axis.length_squared() + w * w);
            [DVec3::X, DVec3::Y, DVec3::Z].map(|unit| {
                let swing = axis.cross(unit) * scale;
                unit + swing * w + axis.cross(swing)
            })
        });
        Self { origin: pose.position, axes }
    }
}

impl Transform {
    #[inline]
    pub fn turn(&self, local: DVec3) -> DVec3 {
        self.axes.as_ref().map_or(local, |[x, y, z]| *x * local.x + *y * local.y + *z * local.z)
    }

    #[inline]
    pub fn turn_back(&self, world: DVec3) -> DVec3 {
        self.axes
            .as_ref()
            .map_or(world, |[x, y, z]| DVec3::new(x.dot(world), y.dot(world), z.dot(world)))
    }

    #[inline]
    pub fn to_world(self, local: DVec3) -> DVec3 {
        self.origin + self.turn(local)
    }

    #[inline]
    pub fn to_local(self, world: DVec3) -> DVec3 {
        self.turn_back(world - self.origin)
    }

    /// The half-size of a world-aligned box around a body-aligned one.
    pub fn extent_in_world(&self, half: DVec3) -> DVec3 {
        self.unsigned().turn(half)
    }

    /// The half-size of a body-aligned box around a world-aligned one.
    #[inline]
    pub fn extent_in_body(&self, half: DVec3) -> DVec3 {
        self.unsigned().turn_back(half)
    }

    #[inline]
    fn unsigned(&self) -> Self {
        Self { axes: self.axes.map(|axes| axes.map(|axis| axis.map(f64::abs))), ..*self }
    }
}
