//! Gathered primitives, four to a block, under two layers of boxes.
//!
//! Most of what is gathered is never touched, so a block's planes are worked out only when a query
//! first meets one of its boxes.

use super::Touch;
use super::block::{Block, Placed};
use super::extent::{Boxes, Extent};
use super::kernel::Found;
use super::lanes::{self, V4};
use crate::geometry::{PlacedVolume, Primitive, Receiver, Source};
use crate::math::Transform;
use crate::math::scalar::max;
use crate::{BodyKey, DVec3, PrimitiveId, Surface, Vec3};

#[derive(Clone, Copy, Debug)]
struct Owner {
    key: BodyKey,
    surface: Surface,
    is_character: bool,
}

#[derive(Debug, Default)]
pub(super) struct Set {
    /// Every primitive that reaches into this box is here.
    pub covers: Extent,
    /// The same for the volumes.
    pub covers_volumes: Extent,
    pub volumes: Vec<PlacedVolume>,
    primitives: Vec<Placed>,
    /// For each block, the boxes of its primitives, and whether it has been filled.
    boxes: Vec<(Boxes, bool)>,
    /// For each four blocks, a box around each. A world reports neighbours together, so these are small.
    groups: Vec<Boxes>,
    /// Never shortened, so it may hold old blocks. No lane of those is read before it is filled anew.
    blocks: Vec<Block>,
    owners: Vec<Owner>,
    /// Takes the current body's coordinates to the space's.
    placement: Transform,
    anchor: DVec3,
}

impl Set {
    /// Makes room for most levels at once, so that steady ticks do not allocate.
    pub fn with_capacity(primitives: usize) -> Self {
        Self {
            primitives: Vec::with_capacity(primitives),
            boxes: Vec::with_capacity(primitives / 4),
            groups: Vec::with_capacity(primitives / 16),
            blocks: Vec::with_capacity(primitives / 4),
            owners: Vec::with_capacity(primitives / 8),
            ..Self::default()
        }
    }

    #[inline]
    pub fn clear(&mut self, anchor: DVec3) {
        self.primitives.clear();
        self.boxes.clear();
        self.groups.clear();
        self.owners.clear();
        self.anchor = anchor;
    }

    pub fn begin(&mut self, source: &Source, is_character: bool) {
        self.placement = source.end.into();
        self.placement.origin -= self.anchor;
        self.owners.push(Owner {
            key: source.key,
            surface: source.surface_in_world(),
            is_character,
        });
    }

    #[inline]
    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.owners.iter().map(|owner| &owner.surface)
    }

    /// Makes the set ready for queries, once all its primitives are in.
    pub fn seal(&mut self) {
        self.groups.resize(self.boxes.len().div_ceil(4), Boxes::NONE);
        for (at, (boxes, _)) in self.boxes.iter().enumerate() {
            self.groups[at / 4].set(at % 4, boxes.union());
        }
        if self.blocks.len() < self.boxes.len() {
            self.blocks.resize(self.boxes.len(), Block::default());
        }
    }

    /// Visits each block that has primitives in a box, with a bit for each of them, and counts those.
    #[inline(always)]
    pub fn near(&mut self, extent: &Extent, mut visit: impl FnMut(&Self, usize, u32)) -> u64 {
        let (min, max, mut met) = (V4::splat(extent.min()), V4::splat(extent.max()), 0);
        for group in 0..self.groups.len() {
            for lane in lanes::each(self.groups[group].meeting(min, max)) {
                let at = 4 * group + lane;
                let (boxes, is_filled) = &self.boxes[at];
                let lanes = boxes.meeting(min, max);
                if lanes != 0 {
                    if !is_filled {
                        self.fill(at);
                    }
                    met += lanes::count(lanes);
                    visit(self, at, lanes);
                }
            }
        }
        met
    }

    #[cold]
    fn fill(&mut self, at: usize) {
        self.blocks[at].fill(&self.primitives[4 * at..]);
        self.boxes[at].1 = true;
    }

    /// A block that a query has visited.
    #[inline(always)]
    pub fn block(&self, at: usize) -> &Block {
        &self.blocks[at]
    }

    /// The lanes of a block whose boxes are within `reach` of a box.
    #[inline(always)]
    pub fn within(&self, at: usize, core: &Extent, reach: f32) -> u32 {
        self.boxes[at].0.within(core, reach)
    }

    /// One lane of what a kernel found in a block.
    #[inline]
    pub fn touch(&self, at: usize, found: &Found, lane: usize) -> Touch {
        let Placed { radius, index, owner, .. } = self.primitives[4 * at + lane];
        let owner = &self.owners[owner as usize];
        let (mut normal, mut face) = (found.normal.lane(lane), found.face.lane(lane));
        // An edge that is met along its face's normal is as good as the face.
        let on_face = normal.dot(face) > 0.99999;
        if on_face {
            normal = face;
        } else if radius > 0.0 || face == Vec3::ZERO {
            face = normal;
        }
        Touch {
            amount: found.amount.as_array()[lane],
            point: found.point.lane(lane) + normal * radius,
            normal,
            face,
            on_face: on_face || radius > 0.0,
            is_character: owner.is_character,
            id: PrimitiveId { body: owner.key, index },
            surface: owner.surface,
        }
    }
}

impl Receiver for Set {
    fn body(&mut self, source: &Source) {
        self.begin(source, false);
    }

    fn volume(&mut self, placed: PlacedVolume) {
        self.volumes.push(placed);
    }

    fn primitive(&mut self, primitive: &Primitive) {
        if self.owners.is_empty() {
            self.body(&Source::default());
        }
        let placed = |corner: usize| self.placement.to_world(primitive.corners[corner].as_dvec3());
        let corners = [placed(0), placed(1), placed(2)];
        let (a, b, c) = (corners[0].as_vec3(), corners[1].as_vec3(), corners[2].as_vec3());
        let radius = max(0.0, primitive.radius);
        if !(a + b + c + Vec3::splat(radius)).is_finite() {
            return;
        }
        let (at, owner) = (self.primitives.len(), self.owners.len() as u32 - 1);
        self.primitives.push(Placed { corners, radius, index: primitive.index, owner });
        if at % 4 == 0 {
            self.boxes.push((Boxes::NONE, false));
        }
        let bounds = Extent::spanning(a, b).union(&Extent::spanning(c, c));
        self.boxes[at / 4].0.set(at % 4, bounds.grown(Vec3::splat(radius)));
    }
}
