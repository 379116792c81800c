//! Four vectors at once. No lane ever depends on its neighbours.

use crate::Vec3;
use crate::math::scalar;
use std::ops::{Add, Mul, Sub};
pub(super) use wide::f32x4 as F4;

/// Four numbers, as they are stored.
pub(super) type Quad = [f32; 4];

/// Written lane by lane, a comparison becomes the processor's own instruction wherever that is exact.
#[inline(always)]
fn each_pair(a: F4, b: F4, pick: impl Fn(f32, f32) -> f32) -> F4 {
    let (a, b) = (a.to_array(), b.to_array());
    F4::from_array([pick(a[0], b[0]), pick(a[1], b[1]), pick(a[2], b[2]), pick(a[3], b[3])])
}

/// WebAssembly is often optimised for size, and then the compiler does not join lanes by itself.
const SELECTS: bool = cfg!(target_feature = "simd128");

#[inline(always)]
pub(super) fn min(a: F4, b: F4) -> F4 {
    if SELECTS { b.simd_lt(a).select(b, a) } else { each_pair(a, b, scalar::min) }
}

#[inline(always)]
pub(super) fn max(a: F4, b: F4) -> F4 {
    if SELECTS { b.simd_gt(a).select(b, a) } else { each_pair(a, b, scalar::max) }
}

/// Clamps to `0..=high`. NaN becomes 0, which is what a primitive with no length needs.
#[inline(always)]
pub(super) fn clamp_up_to(value: F4, high: F4) -> F4 {
    min(value & value.simd_gt(F4::ZERO), high)
}

/// Puts a vector in one lane.
#[inline(always)]
pub(super) fn store([x, y, z]: &mut [Quad; 3], lane: usize, vector: Vec3) {
    (x[lane], y[lane], z[lane]) = (vector.x, vector.y, vector.z);
}

/// How many lanes are set in a bit mask. Baseline x86-64 has no instruction for it.
#[inline(always)]
pub(super) fn count(mask: u32) -> u64 {
    /// The count for each mask, as one hexadecimal digit.
    const COUNTS: u64 = 0x4332_3221_3221_2110;
    COUNTS >> (4 * (mask & 15)) & 15
}

/// The lanes that are set in a bit mask.
#[inline(always)]
pub(super) fn each(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 3);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct V4 {
    pub x: F4,
    pub y: F4,
    pub z: F4,
}

impl V4 {
    #[inline(always)]
    pub fn splat(vector: Vec3) -> Self {
        Self { x: F4::splat(vector.x), y: F4::splat(vector.y), z: F4::splat(vector.z) }
    }

    #[inline(always)]
    pub fn load([x, y, z]: &[Quad; 3]) -> Self {
        Self { x: F4::from_array(*x), y: F4::from_array(*y), z: F4::from_array(*z) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: max(self.x, other.x), y: max(self.y, other.y), z: max(self.z, other.z) }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: min(self.x, other.x), y: min(self.y, other.y), z: min(self.z, other.z) }
    }

    /// Turns round the lanes in which `sign` is a negative zero. In the others it must be zero.
    #[inline(always)]
    pub fn signed(self, sign: F4) -> Self {
        Self { x: self.x ^ sign, y: self.y ^ sign, z: self.z ^ sign }
    }

    /// A mask of the lanes in which no component is greater than its counterpart.
    #[inline(always)]
    pub fn at_most(self, other: Self) -> F4 {
        self.x.simd_le(other.x) & self.y.simd_le(other.y) & self.z.simd_le(other.z)
    }

    #[inline(always)]
    pub fn select(mask: F4, set: Self, clear: Self) -> Self {
        Self {
            x: mask.select(set.x, clear.x),
            y: mask.select(set.y, clear.y),
            z: mask.select(set.z, clear.z),
        }
    }
}

impl Add for V4 {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for V4 {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<F4> for V4 {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: F4) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
