//! Converts the shapes of Avian's colliders.

use avian3d::parry::math::Pose as ShapePose;
use avian3d::parry::shape::{Ball, Shape as AvianShape, TypedShape};
use avian3d::parry::transformation::try_convex_hull;
use bevy::prelude::*;
use freerun::{Error, Pose, Shape};

use crate::ToFreerun;
use crate::level::Piece;

/// The sides of a cylinder or a cone. They lie within 0.5% of the radius.
const SIDES: u32 = 32;
/// The width and the depth of the slab that stands for a half-space, in metres.
const HALF_SPACE: Vec3 = Vec3::new(20_000.0, 200.0, 20_000.0);

type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

/// The pieces that make up a shape.
pub(super) fn pieces_of(shape: &dyn AvianShape) -> Result<Vec<Piece>, Error> {
    let mut pieces = Vec::new();
    collect(shape, Transform::IDENTITY, &mut pieces)?;
    Ok(pieces)
}

fn collect(shape: &dyn AvianShape, at: Transform, pieces: &mut Vec<Piece>) -> Result<(), Error> {
    let mut add = |(shape, within): (Shape, Transform)| {
        let offset: Pose = (at * within).to_freerun();
        pieces.push(Piece { shape, offset });
    };
    let centred = |shape| (shape, Transform::IDENTITY);
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => add(centred(Shape::sphere(ball.radius)?)),
        TypedShape::Cuboid(cuboid) => {
            add(centred(Shape::cuboid((cuboid.half_extents * 2.0).to_freerun())?))
        }
        TypedShape::Capsule(capsule) => {
            add(rod(capsule.segment.a, capsule.segment.b, capsule.radius)?)
        }
        TypedShape::Segment(segment) => add(rod(segment.a, segment.b, 0.0)?),
        TypedShape::Polyline(line) => {
            for segment in line.segments() {
                add(rod(segment.a, segment.b, 0.0)?);
            }
        }
        TypedShape::HalfSpace(half) => {
            let slab = Transform::from_translation(half.normal * HALF_SPACE.y * -0.5)
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, half.normal));
            add((Shape::cuboid(HALF_SPACE.to_freerun())?, slab));
        }
        TypedShape::Compound(compound) => {
            for (ShapePose { translation, rotation, .. }, part) in compound.shapes() {
                let within = Transform::from_translation(*translation).with_rotation(*rotation);
                collect(&**part, at * within, pieces)?;
            }
        }
        _ => {
            let (vertices, triangles) = triangles_of(shape)?;
            let vertices = vertices.iter().map(Vec3::to_array).collect();
            add(centred(Shape::mesh(vertices, triangles)?));
        }
    }
    Ok(())
}

/// A capsule between two points.
fn rod(from: Vec3, to: Vec3, radius: f32) -> Result<(Shape, Transform), Error> {
    let along = (to - from).normalize_or(Vec3::Y);
    let at = Transform::from_translation(from.midpoint(to))
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, along));
    Ok((Shape::capsule(radius, from.distance(to))?, at))
}

fn triangles_of(shape: &dyn AvianShape) -> Result<Triangles, Error> {
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => Ok((mesh.vertices().to_vec(), mesh.indices().to_vec())),
        TypedShape::HeightField(field) => Ok(field.to_trimesh()),
        TypedShape::Voxels(voxels) => Ok(voxels.to_trimesh()),
        TypedShape::ConvexPolyhedron(hull) => Ok(hull.to_trimesh()),
        TypedShape::Cuboid(cuboid) => Ok(cuboid.to_trimesh()),
        TypedShape::Cylinder(cylinder) => Ok(cylinder.to_trimesh(SIDES)),
        TypedShape::Cone(cone) => Ok(cone.to_trimesh(SIDES)),
        TypedShape::Triangle(triangle) => Ok((triangle.vertices().to_vec(), vec![[0, 1, 2]])),
        TypedShape::RoundCuboid(round) => rounded(&round.inner_shape, round.border_radius),
        TypedShape::RoundTriangle(round) => rounded(&round.inner_shape, round.border_radius),
        TypedShape::RoundCylinder(round) => rounded(&round.inner_shape, round.border_radius),
        TypedShape::RoundCone(round) => rounded(&round.inner_shape, round.border_radius),
        TypedShape::RoundConvexPolyhedron(round) => {
            rounded(&round.inner_shape, round.border_radius)
        }
        _ => Err(unusable(shape, "is not a shape that Freerun can use")),
    }
}

/// The hull of a small ball at each corner of a convex shape.
fn rounded(inner: &dyn AvianShape, radius: f32) -> Result<Triangles, Error> {
    let ((corners, _), (ball, _)) = (triangles_of(inner)?, Ball::new(radius).to_trimesh(12, 6));
    let around = |corner: Vec3| ball.iter().map(move |&offset| corner + offset);
    let points: Vec<Vec3> = corners.into_iter().flat_map(around).collect();
    try_convex_hull(&points)
        .map_err(|error| unusable(inner, &format!("cannot be rounded: {error}")))
}

fn unusable(shape: &dyn AvianShape, cause: &str) -> Error {
    Error::new(format!("{:?} collider", shape.shape_type()), cause)
}
