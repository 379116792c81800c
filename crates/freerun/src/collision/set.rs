//! Gathered primitives, four to a block, under two layers of boxes.
//!
//! The static ones come first and are kept. Those that move follow, and are replaced as they move.
//!
//! Most of what is gathered is never touched, so a block's planes are worked out only when a query
//! first meets one of its boxes.

use super::Touch;
use super::block::{Block, Placed};
use super::extent::{Boxes, Extent};
use super::kernel::{Found, Probe};
use super::lanes::{self, F4, V4};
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
    pub volumes: Vec<PlacedVolume>,
    primitives: Vec<Placed>,
    /// For each block, the boxes of its primitives, and whether it has been filled.
    boxes: Vec<(Boxes, bool)>,
    /// For each four blocks, a box around each. A world reports neighbours together, so these are small.
    groups: Vec<Boxes>,
    /// Never shortened, so it may hold old blocks. No lane of those is read before it is filled anew.
    blocks: Vec<Block>,
    owners: Vec<Owner>,
    /// How many of the primitives are static, and how many of the owners.
    fixed: (usize, usize),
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

    /// Replaces everything by the static primitives and the volumes that `gather` reports.
    #[inline]
    pub fn replace_fixed(&mut self, anchor: DVec3, gather: impl FnOnce(&mut Self)) {
        self.volumes.clear();
        self.primitives.clear();
        self.boxes.clear();
        self.owners.clear();
        (self.anchor, self.fixed) = (anchor, (0, 0));
        gather(self);
        self.seal();
        self.fixed = (self.primitives.len(), self.owners.len());
    }

    /// Replaces the moving primitives by those that `gather` reports.
    #[inline]
    pub fn replace_moving(&mut self, gather: impl FnOnce(&mut Self)) {
        let (count, owners) = self.fixed;
        let had_any = self.owners.len() > owners;
        if had_any {
            self.primitives.truncate(count);
            self.boxes.truncate(count.div_ceil(4));
            self.owners.truncate(owners);
            for at in count..count.next_multiple_of(4) {
                self.boxes[at / 4].0.set(at % 4, Extent::default());
            }
        }
        gather(self);
        if had_any || self.owners.len() > owners {
            self.seal();
        }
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

    /// Makes what has been added after the static primitives ready for queries.
    #[inline(never)]
    fn seal(&mut self) {
        self.groups.truncate(self.fixed.0 / 16);
        for four in self.boxes[4 * self.groups.len()..].chunks(4) {
            let mut group = Boxes::NONE;
            (0..4).zip(four).for_each(|(lane, (boxes, _))| group.set(lane, boxes.union()));
            self.groups.push(group);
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

    /// The lanes of a block whose boxes may be within `margin` of a capsule.
    #[inline(always)]
    pub fn within(&self, at: usize, probe: &Probe, margin: F4) -> u32 {
        probe.may_touch_boxes(&self.boxes[at].0, margin)
    }

    /// A touch on the face of one lane of a block.
    #[inline]
    fn on_face(&self, at: usize, lane: usize, amount: f32, point: Vec3, face: Vec3) -> Touch {
        let Placed { index, owner, .. } = self.primitives[4 * at + lane];
        let Owner { key, surface, is_character } = self.owners[owner as usize];
        let id = PrimitiveId { body: key, index };
        Touch { amount, point, normal: face, face, on_face: true, is_character, id, surface }
    }

    /// One lane of what a kernel found on the faces of a block.
    #[inline]
    pub fn face_touch(&self, at: usize, found: &Found, lane: usize) -> Touch {
        let face = found.face.lane(lane);
        let point = found.point.lane(lane) + face * self.blocks[at].radius[lane];
        self.on_face(at, lane, found.amount.as_array()[lane], point, face)
    }

    /// One lane of what a kernel found on the edges of a block.
    #[inline]
    pub fn touch(&self, at: usize, found: &Found, lane: usize) -> Touch {
        let radius = self.blocks[at].radius[lane];
        let (mut normal, mut face) = (found.normal.lane(lane), found.face.lane(lane));
        // An edge that is met along its face's normal is as good as the face.
        let on_face = normal.dot(face) > 0.99999;
        if on_face {
            normal = face;
        } else if radius > 0.0 || face == Vec3::ZERO {
            face = normal;
        }
        let (amount, point) =
            (found.amount.as_array()[lane], found.point.lane(lane) + normal * radius);
        Touch {
            normal,
            on_face: on_face || radius > 0.0,
            ..self.on_face(at, lane, amount, point, face)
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
        let (boxes, is_filled) = &mut self.boxes[at / 4];
        boxes.set(at % 4, bounds.grown(Vec3::splat(radius)));
        *is_filled = false;
    }
}
