//! A tree of boxes over the server's slots, to find who is in a region without looking at everyone.
//!
//! A grid would need one size of cell for a duel and for a continent, and for boxes that a teleport
//! stretches across the level. This halves the slots at the median instead. Players move little in a tick,
//! so the halves are chosen only now and then, and in between the boxes are just fitted round them again.

use freerun::DVec3;
use std::ops::Range;

/// The most slots in a node that is not halved.
const LEAF: usize = 8;
/// How many updates the halves are kept for.
const SORT_PERIOD: u32 = 16;

/// A box, by its lowest and highest corners.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    const EMPTY: Self = Self {
        min: DVec3::new(f64::MAX, f64::MAX, f64::MAX),
        max: DVec3::new(f64::MIN, f64::MIN, f64::MIN),
    };

    #[inline]
    pub fn around(centre: DVec3, reach: f32) -> Self {
        let reach = DVec3::splat(reach.into());
        Self { min: centre - reach, max: centre + reach }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        let at_most = |a: DVec3, b: DVec3| (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
        at_most(self.min, other.max) & at_most(other.min, self.max)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// By slot.
    boxes: Vec<Bounds>,
    /// The slots, with each node's together.
    order: Vec<u16>,
    /// Node 1 is the root, and the halves of node n are 2n and 2n + 1.
    nodes: Vec<Bounds>,
    updates: u32,
}

impl Tree {
    /// Takes every slot's box, if it has one.
    pub fn update(&mut self, boxes: impl Iterator<Item = Option<Bounds>>) {
        self.boxes.clear();
        self.boxes.extend(boxes.map(|bounds| bounds.unwrap_or(Bounds::EMPTY)));
        let count = self.boxes.len();
        self.updates = (self.updates + 1) % SORT_PERIOD;
        if self.order.len() != count {
            self.order = (0..count as u16).collect();
            self.nodes.resize(2 * count.div_ceil(LEAF).next_power_of_two(), Bounds::EMPTY);
            self.updates = 0;
        }
        if self.updates == 0 {
            self.sort(0..count);
        }
        if count > 0 {
            self.fit(1, 0..count);
        }
    }

    /// Reports each slot whose box overlaps a region.
    pub fn visit(&self, region: Bounds, mut report: impl FnMut(usize)) {
        if !self.order.is_empty() {
            self.descend(1, 0..self.order.len(), &region, &mut report);
        }
    }

    fn descend(
        &self,
        node: usize,
        range: Range<usize>,
        region: &Bounds,
        report: &mut impl FnMut(usize),
    ) {
        if !self.nodes[node].overlaps(region) {
            return;
        }
        if let Some([low, high]) = halves(&range) {
            self.descend(2 * node, low, region, report);
            return self.descend(2 * node + 1, high, region, report);
        }
        let slots = self.order[range].iter().map(|&slot| usize::from(slot));
        slots.filter(|&slot| self.boxes[slot].overlaps(region)).for_each(report);
    }

    /// Parts the slots along the axis on which they are furthest spread.
    fn sort(&mut self, range: Range<usize>) {
        let Some([low, high]) = halves(&range) else { return };
        let spread = self.bounds_of(range.clone());
        let size = (spread.max - spread.min).to_array();
        let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or_default();
        let place = |slot: &u16| self.boxes[usize::from(*slot)].min.to_array()[axis];
        self.order[range].select_nth_unstable_by(low.len(), |a, b| place(a).total_cmp(&place(b)));
        self.sort(low);
        self.sort(high);
    }

    fn fit(&mut self, node: usize, range: Range<usize>) -> Bounds {
        self.nodes[node] = match halves(&range) {
            Some([low, high]) => self.fit(2 * node, low).union(self.fit(2 * node + 1, high)),
            None => self.bounds_of(range),
        };
        self.nodes[node]
    }

    fn bounds_of(&self, range: Range<usize>) -> Bounds {
        let boxes = self.order[range].iter().map(|&slot| self.boxes[usize::from(slot)]);
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }
}

fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start + range.len() / 2;
    (range.len() > LEAF).then_some([range.start..middle, middle..range.end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use freerun::Random;

    #[test]
    fn it_finds_what_a_search_of_every_slot_finds() {
        let (mut random, mut tree, mut found_any) = (Random::new(1), Tree::default(), 0);
        let mut any_box = |chance| {
            let centre = [(); 3].map(|()| (random.bits() % 100) as f64).into();
            random.chance(chance).then(|| Bounds::around(centre, (random.bits() % 12) as f32))
        };
        // Each count is kept for long enough to be fitted, and then sorted again.
        for count in [0, 1, 8, 9, 17, 129, 1000].into_iter().flat_map(|count| [count; 20]) {
            let boxes: Vec<_> = (0..count).map(|_| any_box(0.8)).collect();
            tree.update(boxes.iter().copied());
            let (region, mut found) = (any_box(1.0).unwrap(), Vec::new());
            tree.visit(region, |slot| found.push(slot));
            found.sort_unstable();
            let overlaps = |&slot: &usize| boxes[slot].is_some_and(|it| it.overlaps(&region));
            assert_eq!(found, (0..count).filter(overlaps).collect::<Vec<_>>());
            found_any += found.len();
        }
        assert!(found_any > 100);
    }
}
