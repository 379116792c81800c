//! The squares that floors are cut into, seen from above.
//!
//! They form a quadtree: one spacing wide near anything of interest, and twice as wide at each
//! size above that, so that open ground costs next to nothing.

use freerun::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The size of the largest squares, which are 4,096 spacings wide.
pub(crate) const LARGEST: u8 = 12;
/// The steps to the eight squares round one, in turn.
pub(crate) const AROUND: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// A square that is `1 << size` spacings wide, and its column and row among those of its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Square {
    pub size: u8,
    pub x: i32,
    pub z: i32,
}

impl Square {
    /// The smallest square that holds a point of the lattice's space.
    pub fn at(point: DVec3) -> Self {
        Self { size: 0, x: point.x.floor() as i32, z: point.z.floor() as i32 }
    }

    /// The square of a size, no less than its own, that holds it.
    pub fn within(self, size: u8) -> Self {
        Self { size, x: self.x >> (size - self.size), z: self.z >> (size - self.size) }
    }

    pub fn contains(self, other: Self) -> bool {
        other.size <= self.size && other.within(self.size) == self
    }

    pub fn beside(self, [x, z]: [i32; 2]) -> Self {
        Self { x: self.x.saturating_add(x), z: self.z.saturating_add(z), ..self }
    }

    pub fn quarters(self) -> [Self; 4] {
        let first = Self { size: self.size - 1, x: 2 * self.x, z: 2 * self.z };
        [[0, 0], [0, 1], [1, 0], [1, 1]].map(|step| first.beside(step))
    }

    pub fn width(self) -> f64 {
        f64::from(1u32 << self.size)
    }

    /// Its middle in the lattice's space, at a height of 0.
    pub fn centre(self) -> DVec3 {
        DVec3::new(f64::from(self.x) + 0.5, 0.0, f64::from(self.z) + 0.5) * self.width()
    }

    /// How many spacings a point of the lattice's space is outside it, seen from above.
    pub fn distance(self, point: DVec3) -> f64 {
        let from_centre = point - self.centre();
        let [x, z] =
            [from_centre.x, from_centre.z].map(|d| (d.abs() - 0.5 * self.width()).max(0.0));
        (x * x + z * z).sqrt()
    }
}

/// The space of the squares. Its Y is against gravity, and its unit is the spacing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lattice {
    axes: [DVec3; 3],
    pub spacing: f32,
}

impl Lattice {
    pub fn new(up: Vec3, spacing: f32) -> Self {
        let turn = Quat::from_arc(Vec3::Y, up);
        let x = (turn * Vec3::X).as_dvec3().normalize_or_zero();
        let y = up.as_dvec3().reject(x).normalize_or_zero();
        Self { axes: [x, y, x.cross(y)], spacing }
    }

    pub fn up(&self) -> Vec3 {
        self.axes[1].as_vec3()
    }

    /// How far up a point of the world is, in metres.
    pub fn height(&self, point: DVec3) -> f64 {
        point.dot(self.axes[1])
    }

    pub fn local(&self, point: DVec3) -> DVec3 {
        DVec3::from(self.axes.map(|axis| point.dot(axis))) / f64::from(self.spacing)
    }

    pub fn world(&self, local: DVec3) -> DVec3 {
        let [x, y, z] = self.axes;
        (x * local.x + y * local.y + z * local.z) * f64::from(self.spacing)
    }

    /// The direction in the world of one of the steps [`AROUND`].
    pub fn direction(&self, [x, z]: [i32; 2]) -> Vec3 {
        self.world(DVec3::new(x.into(), 0.0, z.into())).as_vec3().normalize_or_zero()
    }

    /// The horizontal part of the way between two points of the world.
    pub fn across(&self, from: DVec3, to: DVec3) -> Vec3 {
        from.to(to).reject(self.up())
    }

    /// How much higher `to` is than `from`.
    pub fn rise(&self, from: DVec3, to: DVec3) -> f32 {
        from.to(to).dot(self.up())
    }
}
