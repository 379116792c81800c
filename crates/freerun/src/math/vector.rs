//! Three-component vectors in single and double precision.

use super::scalar;
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident, $float:ty, $array:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(from = $array, into = $array)]
        pub struct $name {
            /// The first component.
            pub x: $float,
            /// The second component, which is up under the default gravity.
            pub y: $float,
            /// The third component.
            pub z: $float,
        }

        impl $name {
            /// All zeros.
            pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
            /// The unit vector along X.
            pub const X: Self = Self::new(1.0, 0.0, 0.0);
            /// The unit vector along Y.
            pub const Y: Self = Self::new(0.0, 1.0, 0.0);
            /// The unit vector along Z.
            pub const Z: Self = Self::new(0.0, 0.0, 1.0);

            /// A vector from its components.
            #[inline]
            pub const fn new(x: $float, y: $float, z: $float) -> Self {
                Self { x, y, z }
            }

            /// A vector with three equal components.
            #[inline]
            pub const fn splat(value: $float) -> Self {
                Self::new(value, value, value)
            }

            /// The components, in order.
            #[inline]
            pub const fn to_array(self) -> [$float; 3] {
                [self.x, self.y, self.z]
            }

            /// The dot product.
            #[inline]
            pub fn dot(self, other: Self) -> $float {
                self.x * other.x + self.y * other.y + self.z * other.z
            }

            /// The right-handed cross product.
            #[inline]
            pub fn cross(self, other: Self) -> Self {
                Self::new(
                    self.y * other.z - self.z * other.y,
                    self.z * other.x - self.x * other.z,
                    self.x * other.y - self.y * other.x,
                )
            }

            /// The square of the length.
            #[inline]
            pub fn length_squared(self) -> $float {
                self.dot(self)
            }

            /// The length.
            #[inline]
            pub fn length(self) -> $float {
                self.dot(self).sqrt()
            }

            /// The distance between two points.
            #[inline]
            pub fn distance(self, other: Self) -> $float {
                (self - other).length()
            }

            /// The direction as a unit vector, unless the vector is too short to have one.
            #[inline]
            pub fn try_normalize(self) -> Option<Self> {
                let length = self.length();
                (length > 1e-12 && length.is_finite()).then(|| self / length)
            }

            /// The direction as a unit vector, or zero.
            #[inline]
            pub fn normalize_or_zero(self) -> Self {
                self.try_normalize().unwrap_or(Self::ZERO)
            }

            /// What is left without the part along the unit vector `axis`.
            #[inline]
            pub fn reject(self, axis: Self) -> Self {
                self - axis * self.dot(axis)
            }

            /// The vector, shortened to `limit` if it is longer.
            #[inline]
            pub fn clamp_length(self, limit: $float) -> Self {
                let squared = self.length_squared();
                if squared > limit * limit { self * (limit / squared.sqrt()) } else { self }
            }

            /// The point that is `share` of the way to `other`.
            #[inline]
            pub fn lerp(self, other: Self, share: $float) -> Self {
                self + (other - self) * share
            }

            /// The smaller of each component.
            #[inline]
            pub fn min(self, other: Self) -> Self {
                self.zip(other, scalar::min)
            }

            /// The larger of each component.
            #[inline]
            pub fn max(self, other: Self) -> Self {
                self.zip(other, scalar::max)
            }

            /// Whether no component is infinite or NaN.
            #[inline]
            pub fn is_finite(self) -> bool {
                self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
            }

            /// Whether no component is greater than its counterpart.
            #[inline]
            pub(crate) fn at_most(self, other: Self) -> bool {
                (self.x <= other.x) & (self.y <= other.y) & (self.z <= other.z)
            }

            /// The same value with no negative zero, so that equal vectors hash equally.
            #[inline]
            pub(crate) fn canonical(self) -> Self {
                self + Self::ZERO
            }

            #[inline]
            pub(crate) fn map(self, f: impl Fn($float) -> $float) -> Self {
                Self::new(f(self.x), f(self.y), f(self.z))
            }

            #[inline]
            pub(crate) fn zip(self, other: Self, f: impl Fn($float, $float) -> $float) -> Self {
                Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
            }
        }

        impl Add for $name {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                self.zip(other, Add::add)
            }
        }

        impl Sub for $name {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                self.zip(other, Sub::sub)
            }
        }

        impl Mul<$float> for $name {
            type Output = Self;
            #[inline]
            fn mul(self, factor: $float) -> Self {
                self.map(|component| component * factor)
            }
        }

        impl Div<$float> for $name {
            type Output = Self;
            #[inline]
            fn div(self, divisor: $float) -> Self {
                self.map(|component| component / divisor)
            }
        }

        impl Neg for $name {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                self.map(Neg::neg)
            }
        }

        impl AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $name {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl From<[$float; 3]> for $name {
            #[inline]
            fn from([x, y, z]: [$float; 3]) -> Self {
                Self::new(x, y, z)
            }
        }

        impl From<$name> for [$float; 3] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.to_array()
            }
        }

        vector!(@mint $name, $float, Vector3);
        vector!(@mint $name, $float, Point3);
    };
    (@mint $name:ident, $float:ty, $mint:ident) => {
        impl From<mint::$mint<$float>> for $name {
            fn from(other: mint::$mint<$float>) -> Self {
                Self::new(other.x, other.y, other.z)
            }
        }

        impl From<$name> for mint::$mint<$float> {
            fn from(vector: $name) -> Self {
                vector.to_array().into()
            }
        }
    };
}

vector!(
    /// A direction, a velocity, an offset or a body-local vertex.
    Vec3, f32, "[f32; 3]"
);
vector!(
    /// A position in the world. Single precision would swallow a slow walk 5 km from the origin.
    DVec3, f64, "[f64; 3]"
);

impl Vec3 {
    /// Where a yaw in degrees looks when Y is up: 0 is -Z, and positive turns left.
    #[inline]
    pub fn from_yaw(degrees: f32) -> Self {
        let (sin, cos) = scalar::sin_cos(degrees);
        Self::new(-sin, 0.0, -cos).canonical()
    }

    /// The same vector in double precision.
    #[inline]
    pub fn as_dvec3(self) -> DVec3 {
        DVec3::new(self.x.into(), self.y.into(), self.z.into())
    }

    /// Some unit vector square to this one.
    pub(crate) fn any_perpendicular(self) -> Self {
        let other = if self.x.abs() < 0.7 { Self::X } else { Self::Z };
        other.reject(self).normalize_or_zero()
    }

    /// The angle in degrees about `axis` from this vector to `other`, both square to it.
    pub(crate) fn angle_about(self, axis: Self, other: Self) -> f32 {
        scalar::atan2(self.cross(other).dot(axis), self.dot(other))
    }
}

impl DVec3 {
    /// The nearest vector in single precision.
    #[inline]
    pub fn as_vec3(self) -> Vec3 {
        Vec3::new(self.x as f32, self.y as f32, self.z as f32)
    }

    /// This position moved by an offset.
    #[inline]
    pub fn offset(self, by: Vec3) -> Self {
        self + by.as_dvec3()
    }

    /// The offset from this position to `other`.
    #[inline]
    pub fn to(self, other: Self) -> Vec3 {
        (other - self).as_vec3()
    }
}
