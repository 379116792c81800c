//! Bevy meshes as collision shapes.

use bevy::asset::RenderAssetUsages;
use bevy::math::Affine3A;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use freerun::{Error, Shape};

/// The mesh's triangles with `bake` applied, or `None` for lines and points, which have no surface.
pub(super) fn shape_of(mesh: &Mesh, bake: Affine3A) -> Result<Option<Shape>, Error> {
    let (positions, indices) = read(mesh)?;
    let mut triangles = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => strip(&indices, positions.len()),
        _ => return Ok(None),
    };
    // A mirror turns triangles inside out, and the winding says where a solid's inside is.
    if bake.matrix3.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let vertices = positions.iter().map(|&vertex| bake.transform_point3(vertex.into()).to_array());
    (!triangles.is_empty()).then(|| Shape::mesh(vertices.collect(), triangles)).transpose()
}

/// The points of a mesh that is one unbroken line, with `bake` applied.
pub(super) fn path_of(mesh: &Mesh, bake: Affine3A) -> Result<Shape, Error> {
    let (positions, indices) = read(mesh)?;
    let points: Option<Vec<Vec3>> = indices
        .iter()
        .map(|&index| positions.get(index as usize).map(|&point| point.into()))
        .collect();
    let mut points = points.ok_or_else(|| unusable("has an index beyond its vertices"))?;
    let joined = || {
        points
            .iter()
            .skip(1)
            .step_by(2)
            .zip(points.iter().skip(2).step_by(2))
            .all(|(end, next)| end == next)
    };
    match mesh.primitive_topology() {
        PrimitiveTopology::LineStrip => {}
        PrimitiveTopology::LineList if joined() => points.dedup(),
        _ => return Err(unusable("must be one unbroken line, such as a Polyline3d")),
    }
    Shape::path(points.into_iter().map(|point| bake.transform_point3(point).to_array()))
}

fn read(mesh: &Mesh) -> Result<(&[[f32; 3]], Vec<u32>), Error> {
    if !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err(unusable("is kept only on the GPU; give it RenderAssetUsages::MAIN_WORLD"));
    }
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok();
    let positions = positions.and_then(|positions| positions.as_float3());
    let positions = positions.ok_or_else(|| unusable("has no positions of three floats"))?;
    let indices: Vec<u32> = match mesh.try_indices().ok() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    Ok((positions, indices))
}

fn unusable(cause: &str) -> Error {
    Error::new("mesh", cause)
}

/// An index beyond the vertices starts a new strip, as the largest one does on the GPU.
fn strip(indices: &[u32], vertices: usize) -> Vec<[u32; 3]> {
    let strips = indices.split(|&index| index as usize >= vertices);
    let windows = strips.flat_map(|strip| strip.array_windows().enumerate());
    windows.map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] }).collect()
}
