//! Godot's shapes as Freerun's.
//!
//! A body has only a pose, so any scale goes into its shape. Boxes, spheres and capsules stay exact
//! where their scale allows it, and the rest become triangles.

use super::pieces::Solid;
use super::source::is_same_scale;
use crate::convert::{point, vector};
use crate::driver;
use crate::errors::Outcome;
use freerun::{DVec3, Pose, Quat, Shape, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    HeightMapShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use std::collections::HashMap;

/// The sides of a cylinder, and the rings in half of a stretched sphere.
const SIDES: u8 = 32;
const RINGS: u8 = 8;
/// The box that stands for an endless plane, in metres.
const PLANE: [f32; 3] = [20_000.0, 1000.0, 20_000.0];
/// How thick a flat convex shape is made, in metres.
const SHEET: f64 = 1e-3;

/// The latest shape made of each resource, so that instances share their triangles.
#[derive(Default)]
pub struct Shapes {
    made: HashMap<InstanceId, (Basis, Shape, Pose)>,
    prune_at: usize,
}

impl Shapes {
    pub fn forget(&mut self, shape: InstanceId) {
        self.made.remove(&shape);
    }

    /// The shape at a scale, and where it lies relative to its node.
    pub fn get(&mut self, solid: &Solid, scale: Basis) -> Outcome<(Shape, Pose)> {
        let resource = match solid {
            Solid::Shape(resource) => resource,
            Solid::Path(points) => {
                let points = points.as_slice().iter().map(|point| vector(scale * *point));
                return Ok((Shape::path(points)?, Pose::IDENTITY));
            }
            Solid::Ready(body) => return Ok((body.0.shape().clone(), Pose::IDENTITY)),
        };
        let id = resource.instance_id();
        if let Some((_, shape, offset)) =
            self.made.get(&id).filter(|made| is_same_scale(made.0, scale))
        {
            return Ok((shape.clone(), *offset));
        }
        watch(resource.clone());
        let (shape, offset) = convert(resource.clone(), tidy(scale))?;
        if self.made.len() >= self.prune_at {
            self.made.retain(|id, _| id.lookup_validity());
            self.prune_at = 2 * self.made.len() + 1;
        }
        self.made.insert(id, (scale, shape.clone(), offset));
        Ok((shape, offset))
    }
}

fn watch(mut shape: Gd<Shape3D>) {
    let Some(driver) = driver::driver() else { return };
    let note = driver.callable("note_shape").bind(vslice![shape.instance_id().to_i64()]);
    if !shape.is_connected("changed", &note) {
        shape.connect("changed", &note);
    }
}

/// A turned node's scale is off by rounding, which would open seams between its neighbours.
fn tidy(scale: Basis) -> Basis {
    if is_same_scale(scale, Basis::IDENTITY) { Basis::IDENTITY } else { scale }
}

fn convert(resource: Gd<Shape3D>, scale: Basis) -> Outcome<(Shape, Pose)> {
    let axes = Vector3::new(scale.rows[0].x, scale.rows[1].y, scale.rows[2].z);
    let is_square = is_same_scale(scale, Basis::from_scale(axes));
    let is_uniform = is_square
        && is_same_scale(Basis::from_scale(axes.abs()), Basis::from_scale(Vector3::splat(axes.x)));
    let round = |radius: f32, length: f32| match is_uniform {
        true => Ok(Shape::capsule(radius * axes.x, length * axes.x)?),
        false => hull(capsule_points(radius, length), scale),
    };
    let mut offset = Pose::IDENTITY;
    let shape = match_class! { resource,
        cuboid @ BoxShape3D => match is_square {
            true => Shape::cuboid(vector(cuboid.get_size() * axes.abs()))?,
            false => hull(box_points(cuboid.get_size()), scale)?,
        },
        sphere @ SphereShape3D => round(sphere.get_radius(), 0.0)?,
        capsule @ CapsuleShape3D => {
            round(capsule.get_radius(), (capsule.get_height() - 2.0 * capsule.get_radius()).max(0.0))?
        },
        cylinder @ CylinderShape3D => {
            let end = |side: f32| ring(cylinder.get_radius(), cylinder.get_height() * side);
            hull(end(-0.5).chain(end(0.5)), scale)?
        },
        convex @ ConvexPolygonShape3D => hull(convex.get_points().to_vec(), scale)?,
        concave @ ConcavePolygonShape3D => triangles(concave.get_faces().as_slice(), scale)?,
        map @ HeightMapShape3D => {
            let (heights, columns) = (map.get_map_data(), map.get_map_width() as usize);
            let corner = Vector3::new(1.0 - columns as f32, 0.0, 1.0 - map.get_map_depth() as f32) * 0.5;
            offset.position = point(scale * corner);
            terrain(heights.as_slice(), columns, scale, is_square.then_some(axes))?
        },
        boundary @ WorldBoundaryShape3D => {
            let Plane { normal, d } = boundary.get_plane();
            let up = vector(scale.inverse().transposed() * normal).try_normalize().ok_or("it has no normal")?;
            let centre = point(scale * (normal * (d / normal.length_squared()))).offset(up * (-0.5 * PLANE[1]));
            offset = Pose::new(centre, Quat::from_arc(Vec3::Y, up));
            Shape::cuboid(PLANE)?
        },
        _ => return Err("Freerun has no such shape".into()),
    };
    Ok((shape, offset))
}

fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vector3> {
    // Freerun's own trigonometry gives a server and its clients the same corners.
    (0..SIDES).map(move |side| {
        let out = Vec3::from_yaw(360.0 * f32::from(side) / f32::from(SIDES)) * radius;
        Vector3::new(out.x, y, out.z)
    })
}

fn capsule_points(radius: f32, length: f32) -> impl Iterator<Item = Vector3> {
    (0..=RINGS).flat_map(move |step| {
        let along = Vec3::from_yaw(90.0 * f32::from(step) / f32::from(RINGS)) * -radius;
        [-1.0, 1.0].into_iter().flat_map(move |side| ring(along.z, side * (0.5 * length + along.x)))
    })
}

fn box_points(size: Vector3) -> impl Iterator<Item = Vector3> {
    (0..8u8).map(move |bits| {
        size * Vector3::from_array([0, 1, 2].map(|axis| f32::from(bits >> axis & 1) - 0.5))
    })
}

fn hull(points: impl IntoIterator<Item = Vector3>, scale: Basis) -> Outcome<Shape> {
    let points: Vec<DVec3> = points.into_iter().map(|corner| point(scale * corner)).collect();
    if points.len() < 3 || !points.iter().all(|point| point.is_finite()) {
        return Err("it needs three or more points, all finite".into());
    }
    let thickened = || {
        let shifts = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|axis| axis * -SHEET);
        freerun_files::convex_hull(
            &points.iter().flat_map(|point| shifts.map(|by| *point + by)).collect::<Vec<_>>(),
        )
    };
    let (corners, triangles) =
        freerun_files::convex_hull(&points).or_else(thickened).ok_or("it has too many points")?;
    Ok(Shape::mesh(corners.iter().map(|corner| corner.as_vec3().to_array()).collect(), triangles)?)
}

/// Godot's triangles are clockwise from outside, and Freerun's anticlockwise.
fn triangles(corners: &[Vector3], scale: Basis) -> Outcome<Shape> {
    if corners.is_empty() || !corners.len().is_multiple_of(3) {
        return Err(
            format!("it has {} corners, which do not make whole triangles", corners.len()).into()
        );
    }
    let mut indices = HashMap::new();
    let mut vertices = Vec::new();
    let mut index = |corner: Vector3| {
        *indices.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push((scale * corner).to_array());
            vertices.len() as u32 - 1
        })
    };
    let triangles =
        corners.chunks_exact(3).map(|face| [0, 2, 1].map(|at| index(face[at]))).collect();
    Ok(Shape::mesh(vertices, triangles)?)
}

/// A height that is not a number is a hole.
fn terrain(heights: &[f32], columns: usize, scale: Basis, axes: Option<Vector3>) -> Outcome<Shape> {
    if let Some(axes) =
        axes.filter(|axes| axes.z > 0.0 && heights.iter().all(|height| height.is_finite()))
    {
        let heights: Vec<f32> = heights.iter().map(|height| height * axes.y).collect();
        return Ok(Shape::height_field(&heights, columns, [axes.x, axes.z])?);
    }
    let corner =
        |at: usize| Vector3::new((at % columns) as f32, heights[at], (at / columns) as f32);
    let cells = (0..heights.len().saturating_sub(columns)).filter(|at| at % columns != columns - 1);
    let faces =
        cells.flat_map(|at| [[at, at + 1, at + columns], [at + 1, at + columns + 1, at + columns]]);
    let faces = faces
        .map(|face| face.map(corner))
        .filter(|face| face.iter().all(|corner| corner.is_finite()));
    triangles(&faces.flatten().collect::<Vec<_>>(), scale)
}
