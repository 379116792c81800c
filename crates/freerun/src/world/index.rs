//! Finding bodies by place: a tree over the boxes that they never leave.

use super::Entry;
use super::bvh::{Bounds, Bvh, Probe};
use std::sync::OnceLock;

/// How many new or moved bodies are searched one by one before the tree is built again.
const MAX_UNINDEXED: usize = 32;

/// Some of a world's entries, by their slots. The tree is built when it is first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    slots: Vec<usize>,
    tree: OnceLock<Tree>,
    /// Entries that the tree lacks or has in the wrong place, sorted.
    unindexed: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Tree {
    boxes: Bvh,
    /// The entry of each item.
    slots: Vec<usize>,
    /// The entries that may be anywhere.
    unbounded: Vec<usize>,
}

impl Index {
    pub fn slots(&self) -> &[usize] {
        &self.slots
    }

    pub fn insert(&mut self, slot: usize) {
        self.slots.push(slot);
        self.note_moved(slot);
    }

    /// Notes that an entry's territory has changed.
    pub fn note_moved(&mut self, slot: usize) {
        if self.tree.get().is_some()
            && let Err(place) = self.unindexed.binary_search(&slot)
        {
            self.unindexed.insert(place, slot);
        }
        if self.unindexed.len() > MAX_UNINDEXED {
            self.tree.take();
            self.unindexed.clear();
        }
    }

    /// Visits, once each, the entries that a probe may meet, and perhaps others.
    #[inline]
    pub fn visit(&self, entries: &[Entry], probe: &impl Probe, mut visit: impl FnMut(&Entry)) {
        let tree = self.tree.get_or_init(|| Tree::new(&self.slots, entries));
        let mut visit_indexed = |slot: usize| {
            if self.unindexed.binary_search(&slot).is_err() {
                visit(&entries[slot]);
            }
        };
        tree.boxes.visit(probe, |item| visit_indexed(tree.slots[item]));
        tree.unbounded.iter().copied().for_each(visit_indexed);
        self.unindexed.iter().for_each(|&slot| visit(&entries[slot]));
    }
}

impl Tree {
    fn new(slots: &[usize], entries: &[Entry]) -> Self {
        let territory = |slot: usize| entries[slot].territory;
        let (bounded, boxes): (Vec<usize>, Vec<Bounds>) =
            slots.iter().filter_map(|&slot| Some((slot, territory(slot)?))).unzip();
        let (tree, order) = Bvh::new(boxes.iter().map(Bounds::enclosing_f32), 1);
        Self {
            boxes: tree,
            slots: order.into_iter().map(|item| bounded[item as usize]).collect(),
            unbounded: slots.iter().copied().filter(|&slot| territory(slot).is_none()).collect(),
        }
    }
}
