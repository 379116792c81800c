//! The transforms that files place their meshes with. Unlike a pose, they may scale and mirror.

use freerun::DVec3;

/// A linear map and then a translation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    pub axes: [DVec3; 3],
    pub origin: DVec3,
}

impl Affine {
    pub const IDENTITY: Self = Self { axes: [DVec3::X, DVec3::Y, DVec3::Z], origin: DVec3::ZERO };

    /// Scales, turns by the quaternion `[x, y, z, w]`, and then moves. The quaternion may have any
    /// length, and one of no length does not turn.
    pub fn from_parts(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Self {
        let [x, y, z, w] = rotation;
        let length_squared = x * x + y * y + z * z + w * w;
        let k = if length_squared > 0.0 { 2.0 / length_squared } else { 0.0 };
        let axes = [
            [1.0 - k * (y * y + z * z), k * (x * y + w * z), k * (x * z - w * y)],
            [k * (x * y - w * z), 1.0 - k * (x * x + z * z), k * (y * z + w * x)],
            [k * (x * z + w * y), k * (y * z - w * x), 1.0 - k * (x * x + y * y)],
        ];
        Self {
            axes: [0, 1, 2].map(|i| DVec3::from(axes[i]) * scale[i]),
            origin: translation.into(),
        }
    }

    /// From a 4 by 4 matrix, stored column after column.
    pub fn from_matrix(matrix: &[f64; 16]) -> Self {
        let column = |i: usize| DVec3::new(matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]);
        Self { axes: [0, 1, 2].map(column), origin: column(3) }
    }

    pub fn to_matrix(self) -> [f32; 16] {
        let columns = [self.axes[0], self.axes[1], self.axes[2], self.origin].map(DVec3::to_array);
        let last_row = [0.0, 0.0, 0.0, 1.0];
        std::array::from_fn(|i| *columns[i / 4].get(i % 4).unwrap_or(&last_row[i / 4]) as f32)
    }

    pub fn vector(&self, v: DVec3) -> DVec3 {
        self.axes[0] * v.x + self.axes[1] * v.y + self.axes[2] * v.z
    }

    pub fn point(&self, p: DVec3) -> DVec3 {
        self.vector(p) + self.origin
    }

    /// The transform that applies `inner` first, and then this one.
    pub fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.vector(axis)), origin: self.point(inner.origin) }
    }

    /// Whether it turns meshes inside out.
    pub fn mirrors(&self) -> bool {
        self.axes[0].cross(self.axes[1]).dot(self.axes[2]) < 0.0
    }
}
