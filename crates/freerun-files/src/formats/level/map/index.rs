//! Finds boxes near a box, and keeps count of the work, so that no file takes for ever.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::formats::level::bounds::Bounds;

pub struct Index(RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>);

impl Index {
    pub fn of(boxes: impl Iterator<Item = Bounds>) -> Self {
        let item = |(index, Bounds { min, max })| {
            GeomWithData::new(Rectangle::from_corners(min.to_array(), max.to_array()), index)
        };
        Self(RTree::bulk_load(boxes.enumerate().map(item).collect()))
    }

    /// The indices of the boxes that meet `bounds`, rising, so that the tree's shape decides nothing.
    pub fn near(&self, bounds: Bounds, budget: &mut Budget) -> Result<Vec<usize>, String> {
        let envelope = AABB::from_corners(bounds.min.to_array(), bounds.max.to_array());
        let found = self.0.locate_in_envelope_intersecting(envelope);
        let mut found: Vec<usize> = found.map(|item| item.data).collect();
        found.sort_unstable();
        budget.spend(found.len()).map(|()| found)
    }
}

/// How many more comparisons of two pieces of geometry a map may ask for.
///
/// Most of the allowance is added as each face is begun. A map that costs too much for each face
/// therefore runs out early, instead of after spending the allowance of all its faces.
pub struct Budget(usize);

impl Budget {
    /// Given to every map, so that a small one is never refused.
    const FOR_ANY_MAP: usize = 10_000_000;
    /// Given at the start, since the very first face may be a floor that every other brush cuts.
    const AHEAD_FOR_EACH_FACE: usize = 100;
    /// Added as each face is begun.
    const EARNED_BY_EACH_FACE: usize = 2000;

    pub fn for_faces(count: usize) -> Self {
        Self(Self::FOR_ANY_MAP + Self::AHEAD_FOR_EACH_FACE * count)
    }

    pub fn begin_face(&mut self) {
        self.0 = self.0.saturating_add(Self::EARNED_BY_EACH_FACE);
    }

    pub fn spend(&mut self, work: usize) -> Result<(), String> {
        let cause = "has too many brushes that overlap each other; look for stacked copies";
        self.0 = self.0.checked_sub(work).ok_or(cause)?;
        Ok(())
    }
}
