//! Where a world writes its primitives.

use super::PlacedVolume;
use crate::limits::MAX_SPEED;
use crate::{BodyKey, Capsule, Pose, Shape, Surface, Vec3, Volume};

/// The body that primitives are being reported for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    pub key: BodyKey,
    /// Its pose a tick before `end`.
    pub start: Pose,
    pub end: Pose,
    pub surface: Surface,
}

impl Source {
    /// The surface with its velocities turned into the world's space.
    pub fn surface_in_world(&self) -> Surface {
        let turned = |velocity: Vec3| {
            if velocity == Vec3::ZERO || !velocity.is_finite() {
                return Vec3::ZERO;
            }
            (self.end.rotation * velocity).clamp_length(MAX_SPEED).canonical()
        };
        Surface {
            conveyor: turned(self.surface.conveyor),
            launch: turned(self.surface.launch),
            ..self.surface
        }
    }
}

/// A triangle in its body's space, grown by a radius. A segment or a point repeats a corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub index: u32,
    pub corners: [Vec3; 3],
    pub radius: f32,
}

/// What is done with reported primitives.
pub(crate) trait Receiver {
    fn body(&mut self, _source: &Source) {}
    fn primitive(&mut self, _primitive: &Primitive) {}
    fn character(&mut self, _capsule: &Capsule) {}
    fn volume(&mut self, _placed: PlacedVolume) {}
    fn reach(&self) -> f32 {
        f32::INFINITY
    }
    fn wants_solids(&self) -> bool {
        true
    }
}

/// Takes a world's answer to a query: a body, then its primitives in that body's space, and so on.
///
/// Triangles are two-sided and may have no area. Each primitive's index must be unique within its body.
pub struct Sink<'a>(&'a mut dyn Receiver);

impl<'a> Sink<'a> {
    pub(crate) fn new(receiver: &'a mut dyn Receiver) -> Self {
        Self(receiver)
    }

    /// Begins a static body. To change surface within a body, begin it again.
    pub fn body(&mut self, key: BodyKey, pose: Pose, surface: Surface) {
        self.moving_body(key, pose, pose, surface);
    }

    /// Begins a body that is at `end` at the query's moment, and was at `start` a tick earlier.
    pub fn moving_body(&mut self, key: BodyKey, start: Pose, end: Pose, surface: Surface) {
        self.0.body(&Source { key, start, end, surface });
    }

    /// Adds a triangle.
    #[inline]
    pub fn triangle(&mut self, index: u32, corners: [Vec3; 3]) {
        self.rounded_triangle(index, corners, 0.0);
    }

    /// Adds everything within `radius` of a triangle.
    #[inline]
    pub fn rounded_triangle(&mut self, index: u32, corners: [Vec3; 3], radius: f32) {
        self.0.primitive(&Primitive { index, corners, radius });
    }

    /// Adds everything within `radius` of a segment: a capsule.
    pub fn segment(&mut self, index: u32, [start, end]: [Vec3; 2], radius: f32) {
        self.rounded_triangle(index, [start, end, end], radius);
    }

    /// Adds everything within `radius` of a point: a sphere.
    pub fn point(&mut self, index: u32, centre: Vec3, radius: f32) {
        self.rounded_triangle(index, [centre; 3], radius);
    }

    /// Adds the twelve triangles of a box, with indices from `first_index` on.
    pub fn cuboid(&mut self, first_index: u32, min: Vec3, max: Vec3) {
        for (corners, offset) in cuboid_triangles(min, max).zip(0..) {
            self.triangle(first_index.wrapping_add(offset), corners);
        }
    }

    /// Adds a volume that is at `end` at the query's moment, and was at `start` a tick earlier.
    ///
    /// Report each at most once for a query. One that fails [`Volume::validate`] may be left out.
    pub fn volume(&mut self, key: BodyKey, start: Pose, end: Pose, volume: &Volume, shape: &Shape) {
        if volume.check_numbers().is_ok() {
            let source = Source { key, start, end, surface: Surface::default() };
            self.0.volume(PlacedVolume { source, volume: *volume, shape: shape.clone() });
        }
    }

    /// Adds another character.
    pub fn character(&mut self, capsule: &Capsule) {
        self.0.character(capsule);
    }

    /// How far along the ray a primitive can still matter. It shrinks as hits are found.
    pub fn reach(&self) -> f32 {
        self.0.reach()
    }

    /// False if only volumes are being looked for.
    pub(crate) fn wants_solids(&self) -> bool {
        self.0.wants_solids()
    }
}

/// The triangles of a box, anticlockwise from outside.
fn cuboid_triangles(min: Vec3, max: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
    // Bits 0, 1 and 2 of a corner's number choose the high end of x, y and z.
    const FACES: [[u8; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = move |number: u8| {
        let end = |bit: u8| if number & bit == 0 { min } else { max };
        Vec3::new(end(1).x, end(2).y, end(4).z)
    };
    FACES.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
}
