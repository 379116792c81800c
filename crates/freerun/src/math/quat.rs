//! Rotations.

use super::{Vec3, scalar};
use serde::{Deserialize, Serialize};
use std::ops::Mul;

/// A rotation, as a unit quaternion. It converts to and from `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
pub struct Quat {
    axis: Vec3,
    w: f32,
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self { axis: Vec3::ZERO, w: 1.0 };

    /// A right-handed turn about `axis`, which may have any length.
    pub fn from_axis_degrees(axis: impl Into<Vec3>, degrees: f32) -> Self {
        let (sin, cos) = scalar::sin_cos(degrees * 0.5);
        axis.into().try_normalize().map_or(Self::IDENTITY, |axis| Self { axis: axis * sin, w: cos })
    }

    /// The shortest turn from one unit vector to another.
    pub fn from_arc(from: Vec3, to: Vec3) -> Self {
        // Going by the half-way vector stays accurate when the two are nearly opposite.
        let between = from + to;
        if between.length_squared() < 1e-8 {
            return Self { axis: from.any_perpendicular(), w: 0.0 };
        }
        Self { axis: from.cross(between), w: between.length_squared() * 0.5 }.normalize()
    }

    /// The rotation of a look: `yaw` degrees left about Y, then `pitch` degrees up.
    pub fn from_look(yaw: f32, pitch: f32) -> Self {
        Self::from_axis_degrees(Vec3::Y, yaw) * Self::from_axis_degrees(Vec3::X, pitch)
    }

    /// The components as `[x, y, z, w]`.
    pub const fn to_array(self) -> [f32; 4] {
        [self.axis.x, self.axis.y, self.axis.z, self.w]
    }

    /// The rotation that undoes this one.
    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    /// The same rotation at unit length, or the identity if it has no length.
    pub fn normalize(self) -> Self {
        let length = self.length_squared().sqrt();
        if length > 1e-12 && length.is_finite() {
            Self { axis: (self.axis / length).canonical(), w: self.w / length + 0.0 }
        } else {
            Self::IDENTITY
        }
    }

    /// A rotation about `share` of the way to `other`, by the shorter way round.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let sign = if self.dot(other) < 0.0 { -1.0 } else { 1.0 };
        Self {
            axis: self.axis.lerp(other.axis * sign, share),
            w: scalar::lerp(self.w, other.w * sign, share),
        }
        .normalize()
    }

    /// Whether no component is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.axis.is_finite() && self.w.is_finite()
    }

    /// The part of this rotation that is about the unit vector `axis`.
    pub(crate) fn twist(self, axis: Vec3) -> Self {
        Self { axis: axis * self.axis.dot(axis), w: self.w }.normalize()
    }

    /// How far this rotation can move a point one metre from its axis.
    pub(crate) fn chord(self) -> f32 {
        2.0 * self.axis.length()
    }

    #[inline]
    pub(crate) fn length_squared(self) -> f32 {
        self.dot(self)
    }

    #[inline]
    fn dot(self, other: Self) -> f32 {
        self.axis.dot(other.axis) + self.w * other.w
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Quat {
    type Output = Self;

    /// The rotation that applies `first`, then `self`.
    fn mul(self, first: Self) -> Self {
        Self {
            axis: first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis),
            w: self.w * first.w - self.axis.dot(first.axis),
        }
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        let swing = self.axis.cross(vector) * 2.0;
        vector + swing * self.w + self.axis.cross(swing)
    }
}

impl From<[f32; 4]> for Quat {
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { axis: Vec3::new(x, y, z), w }
    }
}

impl From<Quat> for [f32; 4] {
    fn from(rotation: Quat) -> Self {
        rotation.to_array()
    }
}

impl From<mint::Quaternion<f32>> for Quat {
    fn from(other: mint::Quaternion<f32>) -> Self {
        Self { axis: other.v.into(), w: other.s }
    }
}

impl From<Quat> for mint::Quaternion<f32> {
    fn from(rotation: Quat) -> Self {
        Self { v: rotation.axis.into(), s: rotation.w }
    }
}
