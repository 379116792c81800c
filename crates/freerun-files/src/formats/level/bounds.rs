//! Boxes along the axes.

use freerun::DVec3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let (mut min, mut max) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for point in points {
            for (axis, coordinate) in point.to_array().into_iter().enumerate() {
                min[axis] = min[axis].min(coordinate);
                max[axis] = max[axis].max(coordinate);
            }
        }
        Self { min: min.into(), max: max.into() }
    }

    pub fn centred(size: DVec3) -> Self {
        Self::of([size * -0.5, size * 0.5])
    }

    pub fn meets(&self, other: &Self) -> bool {
        let overlap = self.max.min(other.max) - self.min.max(other.min);
        overlap.x >= 0.0 && overlap.y >= 0.0 && overlap.z >= 0.0
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - DVec3::splat(margin), max: self.max + DVec3::splat(margin) }
    }

    pub fn meets_segment(&self, from: DVec3, to: DVec3) -> bool {
        let [min, max, way] = [self.min, self.max, to].map(|point| (point - from).to_array());
        let (mut enters, mut leaves) = (0.0, 1.0);
        for axis in 0..3 {
            // Where the segment is square to an axis, the infinities have the right signs.
            let (a, b) = (min[axis] / way[axis], max[axis] / way[axis]);
            (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
        }
        enters <= leaves
    }

    pub fn longest_side(&self) -> f64 {
        let size = self.max - self.min;
        size.x.max(size.y).max(size.z)
    }
}
