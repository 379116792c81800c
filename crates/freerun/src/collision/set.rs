//! Gathered primitives, laid out four to a block for the kernels.

use super::Touch;
use super::kernel::Found;
use super::lanes::{F4, Quad, V4};
use crate::geometry::{PlacedVolume, Primitive, Receiver, Source};
use crate::math::Transform;
use crate::math::scalar::max;
use crate::{BodyKey, DVec3, PrimitiveId, Surface, Vec3};

/// A box, in the coordinates of the space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Extent {
    /// A box that contains nothing.
    fn default() -> Self {
        Self { min: Vec3::splat(f32::MAX), max: Vec3::splat(f32::MIN) }
    }
}

impl Extent {
    #[inline]
    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The box that this one sweeps out along an offset.
    pub fn swept(self, by: Vec3) -> Self {
        Self { min: self.min + by.min(Vec3::ZERO), max: self.max + by.max(Vec3::ZERO) }
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.min.at_most(other.min) & other.max.at_most(self.max)
    }
}

/// Four primitives. One with no face, such as a segment or a sliver, has a zero normal.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Block {
    pub corners: [[Quad; 3]; 3],
    pub normal: [Quad; 3],
    /// The face's distance from the origin, along its normal.
    pub offset: Quad,
    pub radius: Quad,
    /// For each edge, the unit vector in the face that points out over it, and the edge's distance along that.
    pub rims: [(V4, F4); 3],
    index: [u32; 4],
    owner: [u32; 4],
}

/// The boxes of a block's primitives. They are kept apart, since most blocks get no further.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Boxes {
    min: [Quad; 3],
    max: [Quad; 3],
}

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
    pub blocks: Vec<Block>,
    pub volumes: Vec<PlacedVolume>,
    boxes: Vec<Boxes>,
    owners: Vec<Owner>,
    len: usize,
    /// Takes the current body's coordinates to the space's.
    placement: Transform,
    anchor: DVec3,
}

impl Set {
    /// Makes room for most levels at once, so that steady ticks do not allocate.
    pub fn with_capacity(primitives: usize) -> Self {
        Self {
            blocks: Vec::with_capacity(primitives / 4),
            boxes: Vec::with_capacity(primitives / 4),
            owners: Vec::with_capacity(primitives / 8),
            ..Self::default()
        }
    }

    #[inline]
    pub fn clear(&mut self, anchor: DVec3) {
        self.blocks.clear();
        self.boxes.clear();
        self.owners.clear();
        (self.len, self.anchor) = (0, anchor);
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
    #[inline]
    pub fn seal(&mut self) {
        self.blocks.iter_mut().for_each(Block::find_rims);
    }

    /// Visits each block that has primitives in a box, with a bit for each of them.
    #[inline(always)]
    pub fn near(&self, extent: &Extent, mut visit: impl FnMut(usize, &Block, u32)) {
        let (min, max) = (V4::splat(extent.min), V4::splat(extent.max));
        for (at, (boxes, block)) in self.boxes.iter().zip(&self.blocks).enumerate() {
            let lanes = (V4::load(&boxes.min).at_most(max) & min.at_most(V4::load(&boxes.max)))
                .to_bitmask();
            if lanes != 0 {
                visit(at, block, lanes);
            }
        }
    }

    /// The lanes of a block whose boxes are within `reach` of a box. It rounds off the corners that `near` leaves.
    #[inline(always)]
    pub fn within(&self, at: usize, core: &Extent, reach: f32) -> u32 {
        let (low, high) = (V4::load(&self.boxes[at].min), V4::load(&self.boxes[at].max));
        let apart =
            (low - V4::splat(core.max)).max(V4::splat(core.min) - high).max(V4::splat(Vec3::ZERO));
        apart.dot(apart).simd_le(F4::splat(reach * reach)).to_bitmask()
    }

    /// One lane of what a kernel found in a block.
    #[inline]
    pub fn touch(&self, block: &Block, found: &Found, lane: usize) -> Touch {
        let owner = &self.owners[block.owner[lane] as usize];
        let (radius, mut normal, mut face) =
            (block.radius[lane], found.normal.lane(lane), found.face.lane(lane));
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
            id: PrimitiveId { body: owner.key, index: block.index[lane] },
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
        let placed = |corner: usize| self.placement.to_world(primitive.corners[corner].as_dvec3());
        let (a, b, c) = (placed(0), placed(1), placed(2));
        let corners = [a.as_vec3(), b.as_vec3(), c.as_vec3()];
        let radius = max(0.0, primitive.radius);
        if !(corners[0] + corners[1] + corners[2] + Vec3::splat(radius)).is_finite() {
            return;
        }
        if self.owners.is_empty() {
            self.body(&Source::default());
            return self.primitive(primitive);
        }
        let lane = self.len % 4;
        if lane == 0 {
            self.blocks.push(Block::default());
            self.boxes.push(Boxes { min: [[f32::MAX; 4]; 3], max: [[f32::MIN; 4]; 3] });
        }
        let (block, boxes) = (&mut self.blocks[self.len / 4], &mut self.boxes[self.len / 4]);
        self.len += 1;

        let store = |quads: &mut [Quad; 3], vector: Vec3| {
            (quads[0][lane], quads[1][lane], quads[2][lane]) = (vector.x, vector.y, vector.z);
        };
        for (quads, corner) in block.corners.iter_mut().zip(corners) {
            store(quads, corner);
        }
        // In double precision, the plane is exact near the character even when the corners are far away.
        let normal = face_normal(a, b, c);
        store(&mut block.normal, normal.as_vec3());
        block.offset[lane] = normal.dot(a) as f32;
        block.radius[lane] = radius;
        block.index[lane] = primitive.index;
        block.owner[lane] = self.owners.len() as u32 - 1;
        store(&mut boxes.min, corners[0].min(corners[1]).min(corners[2]) - Vec3::splat(radius));
        store(&mut boxes.max, corners[0].max(corners[1]).max(corners[2]) + Vec3::splat(radius));
    }
}

/// The unit normal, or zero for a triangle so thin that its edges stand in for it.
#[inline]
fn face_normal(a: DVec3, b: DVec3, c: DVec3) -> DVec3 {
    let (first, second) = (b - a, c - a);
    let (normal, longest) =
        (first.cross(second), max(first.length_squared(), second.length_squared()));
    let least_width_squared = max(1e-6, 1e-10 * longest);
    let squared = normal.length_squared();
    if squared > least_width_squared * longest {
        normal * (1.0 / squared.sqrt())
    } else {
        DVec3::ZERO
    }
}
