//! Culling by bounding boxes. `obvhs` builds the tree; it is then laid out for a walk with no stack.

use crate::math::scalar::{max, min};
use crate::{DVec3, Vec3};
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, leaf_collapser};
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use std::cell::Cell;

/// The lowest and highest corner of a box.
pub(super) type Corners = [Vec3; 2];

/// A box in double precision.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(centre: DVec3, half: DVec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    pub fn half(&self) -> DVec3 {
        (self.max - self.min) * 0.5
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.at_most(other.min) & other.max.at_most(self.max)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.at_most(other.max) & other.min.at_most(self.max)
    }

    /// The box in single precision, rounded outward.
    pub fn enclosing_f32(&self) -> Corners {
        let allowance = |corner: DVec3| corner.map(|part| part.abs() * 2e-7 + 1e-6);
        [(self.min - allowance(self.min)).as_vec3(), (self.max + allowance(self.max)).as_vec3()]
    }
}

/// Something that boxes are tested against.
pub(super) trait Probe {
    fn meets(&self, corners: &Corners) -> bool;
}

impl Probe for Corners {
    #[inline]
    fn meets(&self, [min, max]: &Corners) -> bool {
        self[0].at_most(*max) & min.at_most(self[1])
    }
}

/// A ray that can be shortened while a tree is being walked.
pub(super) struct Line {
    origin: DVec3,
    inverse: DVec3,
    reach: Cell<f64>,
}

impl Line {
    /// Boxes are grown by this much, so that a ray along a flat one still meets it.
    const PADDING: f64 = 1e-3;

    pub fn new(origin: DVec3, direction: DVec3, reach: f32) -> Self {
        let inverse = direction.map(|part| if part.abs() < 1e-30 { 1e30 } else { 1.0 / part });
        Self { origin, inverse, reach: Cell::new(reach.into()) }
    }

    pub fn shorten(&self, reach: f32) {
        self.reach.set(reach.into());
    }
}

impl Probe for Line {
    #[inline]
    fn meets(&self, [low, high]: &Corners) -> bool {
        let crossing = |corner: Vec3, padding: f64| {
            (corner.as_dvec3() + DVec3::splat(padding) - self.origin)
                .zip(self.inverse, |a, b| a * b)
        };
        let (a, b) = (crossing(*low, -Self::PADDING), crossing(*high, Self::PADDING));
        let (enter, leave) = (a.min(b), a.max(b));
        max(max(enter.x, enter.y), max(enter.z, 0.0))
            <= min(min(leave.x, leave.y), min(leave.z, self.reach.get()))
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    corners: Corners,
    /// For a leaf, its first item. Otherwise, the node after its last descendant.
    link: u32,
    /// How many items a leaf has, or 0.
    items: u32,
}

/// A tree of boxes, in depth-first order.
#[derive(Clone, Debug, Default)]
pub(super) struct Bvh {
    nodes: Vec<Node>,
}

/// A box with each side pushed out by its own small amount.
///
/// The builder merges pairs that prefer each other. Among equal boxes, or along an even row, only
/// one pair does so in each pass, which makes it quadratic.
fn roughened((index, &[low, high]): (usize, &Corners)) -> Aabb {
    let size = 0.05 * (high - low).length() + 1e-5 * low.length() + 1e-4;
    let noise = xxhash_rust::xxh64::xxh64(&(index as u64).to_le_bytes(), 0).to_le_bytes();
    let push = |bytes: [u8; 3]| Vec3::from(bytes.map(f32::from)) * (size / 255.0);
    let [a, b, c, d, e, f, ..] = noise;
    Aabb::new((low - push([a, b, c])).to_array().into(), (high + push([d, e, f])).to_array().into())
}

impl Bvh {
    /// Builds the tree. Item `i` of it is box `order[i]` of the input.
    pub fn new(boxes: impl Iterator<Item = Corners>, leaf_size: u32) -> (Self, Vec<u32>) {
        let exact: Vec<Corners> = boxes.collect();
        let boxes: Vec<Aabb> = exact.iter().enumerate().map(roughened).collect();
        if boxes.is_empty() {
            return Default::default();
        }
        // The library's one-call builder reads the clock, which the web does not have.
        let items = (0..boxes.len() as u32).collect();
        let mut tree = PlocBuilder::with_capacity(boxes.len()).build(
            PlocSearchDistance::Low,
            &boxes,
            items,
            SortPrecision::U64,
            0,
        );
        drop(boxes);
        if leaf_size > 1 {
            leaf_collapser::collapse(&mut tree, leaf_size, 3.0);
        }
        let (mut tree, order) = Self::flatten(&tree);
        tree.fit(|item| exact[order[item] as usize]);
        (tree, order)
    }

    /// Shrinks every node to the exact boxes of its items.
    fn fit(&mut self, item: impl Fn(usize) -> Corners) {
        let union = |a: Corners, b: Corners| [a[0].min(b[0]), a[1].max(b[1])];
        for at in (0..self.nodes.len()).rev() {
            let Node { link, items, .. } = self.nodes[at];
            let leaf = (link..link + items).map(|index| item(index as usize)).reduce(union);
            self.nodes[at].corners = leaf.unwrap_or_else(|| {
                let first = self.nodes[at + 1];
                let second = if first.items > 0 { at + 2 } else { first.link as usize };
                union(first.corners, self.nodes[second].corners)
            });
        }
    }

    fn flatten(tree: &Bvh2) -> (Self, Vec<u32>) {
        enum Task {
            Visit(u32),
            Close(usize),
        }
        let mut nodes: Vec<Node> = Vec::with_capacity(tree.nodes.len());
        let mut order: Vec<u32> = Vec::with_capacity(tree.primitive_indices.len());
        let mut tasks = vec![Task::Visit(0)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Close(parent) => nodes[parent].link = nodes.len() as u32,
                Task::Visit(index) => {
                    let node = &tree.nodes[index as usize];
                    let (first, items) = (node.first_index, node.prim_count);
                    let corners =
                        [node.aabb().min.to_array().into(), node.aabb().max.to_array().into()];
                    nodes.push(Node { corners, link: order.len() as u32, items });
                    if node.is_leaf() {
                        order.extend(&tree.primitive_indices[first as usize..][..items as usize]);
                    } else {
                        tasks.extend([
                            Task::Close(nodes.len() - 1),
                            Task::Visit(first + 1),
                            Task::Visit(first),
                        ]);
                    }
                }
            }
        }
        (Self { nodes }, order)
    }

    /// The box around everything.
    pub fn corners(&self) -> Corners {
        self.nodes.first().map_or([Vec3::ZERO; 2], |root| root.corners)
    }

    /// Visits the items of every leaf that the probe meets.
    #[inline]
    pub fn visit(&self, probe: &impl Probe, mut visit: impl FnMut(usize)) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            let met = probe.meets(&node.corners);
            at = if met || node.items > 0 { at + 1 } else { node.link as usize };
            if met {
                (node.link as usize..(node.link + node.items) as usize).for_each(&mut visit);
            }
        }
    }
}
