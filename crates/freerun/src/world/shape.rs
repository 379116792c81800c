//! The shapes of the built-in world.

use super::bvh::Bounds;
use super::mesh::{Inside, Mesh};
use super::polyline::Polyline;
use crate::geometry::{Primitive, Receiver};
use crate::limits::MAX_SHAPE_SIZE;
use crate::{DVec3, Error, Sink, Vec3};
use std::sync::Arc;

/// Collision geometry in a body's own space. Clones share their data, so instancing is cheap.
#[derive(Clone, Debug)]
pub struct Shape(pub(super) Kind);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Mesh(Arc<Mesh>),
    Cuboid {
        half: Vec3,
    },
    /// A capsule along Y, or a sphere when the ends meet.
    Round {
        half_length: f32,
        radius: f32,
    },
    Path(Arc<Polyline>),
}

fn check_size(subject: &str, size: f32) -> Result<(), Error> {
    let cause = format_args!("must be from 0 to {MAX_SHAPE_SIZE} m, not {size}");
    Error::unless((0.0..=MAX_SHAPE_SIZE).contains(&size), subject, cause)
}

struct Visitor<F>(F);

impl<F: FnMut(u32, [Vec3; 3], f32)> Receiver for Visitor<F> {
    fn primitive(&mut self, primitive: &Primitive) {
        self.0(primitive.index, primitive.corners, primitive.radius);
    }
}

impl Shape {
    /// Any triangles: open, closed or overlapping. A primitive's index is its triangle's.
    ///
    /// A triangle with no area draws nothing, so it is not felt either.
    pub fn mesh(vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        Mesh::new(vertices, triangles, Inside::BetweenBackFaces)
            .map(|mesh| Self(Kind::Mesh(Arc::new(mesh))))
    }

    /// A box of this whole size, centred on the origin.
    pub fn cuboid(size: impl Into<Vec3>) -> Result<Self, Error> {
        let size = size.into();
        size.to_array().into_iter().try_for_each(|side| check_size("box size", side))?;
        Ok(Self(Kind::Cuboid { half: size * 0.5 }))
    }

    /// A sphere centred on the origin.
    pub fn sphere(radius: f32) -> Result<Self, Error> {
        Self::capsule(radius, 0.0)
    }

    /// A capsule along Y, centred on the origin, with `length` between the centres of its ends.
    pub fn capsule(radius: f32, length: f32) -> Result<Self, Error> {
        check_size("radius", radius)?;
        check_size("capsule length", length)?;
        Ok(Self(Kind::Round { half_length: length * 0.5, radius }))
    }

    /// Terrain that is solid beneath. `heights` holds rows of `columns` samples: the first is at the
    /// origin, a row runs along X, rows follow along Z, and `spacing` is their distance in X and Z.
    pub fn height_field(heights: &[f32], columns: usize, spacing: [f32; 2]) -> Result<Self, Error> {
        let rows = heights.len().checked_div(columns).unwrap_or(0);
        let whole = columns >= 2 && rows >= 2 && rows * columns == heights.len();
        Error::unless(
            whole,
            "height field",
            "needs two or more whole rows of two or more heights",
        )?;
        Error::unless(heights.len() < 1 << 29, "height field", "has too many heights")?;
        spacing.into_iter().try_for_each(|step| check_size("height field spacing", step))?;
        let vertices = heights.iter().enumerate();
        let vertices = vertices.map(|(at, &height)| {
            [(at % columns) as f32 * spacing[0], height, (at / columns) as f32 * spacing[1]]
        });
        let cells = (0..heights.len() - columns).filter(|at| at % columns != columns - 1);
        let triangles = cells.flat_map(|at| {
            let [a, b, c, d] =
                [at, at + 1, at + columns, at + columns + 1].map(|corner| corner as u32);
            [[a, c, b], [b, c, d]]
        });
        Mesh::new(vertices.collect(), triangles.collect(), Inside::Beneath)
            .map(|mesh| Self(Kind::Mesh(Arc::new(mesh))))
    }

    /// Straight pieces through two or more points: the shape of a [zipline or a rail](crate::Volume::line).
    pub fn path(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self, Error> {
        let points = points.into_iter().map(Into::into).collect();
        Polyline::new(points).map(|path| Self(Kind::Path(Arc::new(path))))
    }

    /// Its points, if it is a path.
    pub fn points(&self) -> Option<&[Vec3]> {
        self.polyline().map(Polyline::points)
    }

    pub(crate) fn polyline(&self) -> Option<&Polyline> {
        if let Kind::Path(path) = &self.0 { Some(path) } else { None }
    }

    /// The lowest and highest corner of a box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        match self.0 {
            Kind::Mesh(ref mesh) => mesh.bounds(),
            Kind::Cuboid { half } => [-half, half],
            Kind::Path(ref path) => path.bounds(),
            Kind::Round { half_length, radius } => {
                let half = Vec3::new(radius, half_length + radius, radius);
                [-half, half]
            }
        }
    }

    /// Visits each primitive in no set order, with its index, its corners and its radius.
    ///
    /// A segment or a point repeats a corner. This is for drawing a shape, or checking it against an oracle.
    pub fn for_each_primitive(&self, visit: impl FnMut(u32, [Vec3; 3], f32)) {
        let [min, max] = self.bounds();
        self.for_each_near(min, max, visit);
    }

    pub(super) fn for_each_near(
        &self,
        min: Vec3,
        max: Vec3,
        visit: impl FnMut(u32, [Vec3; 3], f32),
    ) {
        self.gather(min, max, &mut Sink::new(&mut Visitor(visit)));
    }

    /// Reports the primitives that may reach into a box in the shape's own space.
    ///
    /// With it, a [`Geometry`](crate::Geometry) of your own can be made of these shapes.
    pub fn gather(&self, min: Vec3, max: Vec3, sink: &mut Sink<'_>) {
        match self.0 {
            Kind::Mesh(ref mesh) => mesh.gather(min, max, sink),
            Kind::Cuboid { half } => sink.cuboid(0, -half, half),
            Kind::Path(ref path) => {
                path.pieces().zip(0..).for_each(|(piece, index)| sink.segment(index, piece, 0.0));
            }
            Kind::Round { half_length, radius } => {
                sink.segment(0, [Vec3::Y * -half_length, Vec3::Y * half_length], radius)
            }
        }
    }

    pub(super) fn along_ray(&self, origin: DVec3, direction: DVec3, sink: &mut Sink<'_>) {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.along_ray(origin, direction, sink),
            _ => self.gather(Vec3::ZERO, Vec3::ZERO, sink),
        }
    }

    pub(super) fn local_bounds(&self) -> Bounds {
        let [min, max] = self.bounds().map(Vec3::as_dvec3);
        Bounds { min, max }
    }

    /// From a point inside to the surface. Round shapes need none: their primitives are solid.
    pub(super) fn way_out(&self, point: Vec3) -> Option<Vec3> {
        match self.0 {
            Kind::Mesh(ref mesh) => mesh.way_out(point),
            Kind::Cuboid { half } => {
                let exits = [Vec3::Y, Vec3::X, Vec3::Z].map(|axis| {
                    let along = point.dot(axis);
                    (half.dot(axis) - along.abs(), if along < 0.0 { -axis } else { axis })
                });
                let (depth, outward) = exits
                    .into_iter()
                    .reduce(|best, exit| if exit.0 < best.0 { exit } else { best })?;
                (depth > 0.0).then(|| outward * depth)
            }
            Kind::Round { .. } | Kind::Path(_) => None,
        }
    }

    pub(super) fn fingerprint(&self) -> u64 {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.fingerprint(),
            Kind::Cuboid { half } => crate::hash::hash_of(half),
            Kind::Path(path) => crate::hash::hash_of(&("path", path.points())),
            Kind::Round { half_length, radius } => crate::hash::hash_of(&(half_length, radius)),
        }
    }
}
