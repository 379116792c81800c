//! Turns a primitive's list, strip or fan into triangles.

use super::accessor::{Accessor, Data};
use super::container::check_compression;
use super::schema::{Document, Primitive, Whole};
use crate::formats::level::affine::Affine;
use crate::formats::level::scene::{Mesh, Renumbering};

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    fn triangle_count(self, corners: usize) -> usize {
        match self {
            Self::List => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }

    fn corners(self, triangle: usize) -> [usize; 3] {
        let (i, odd) = (triangle, triangle % 2);
        match self {
            Self::List => [3 * i, 3 * i + 1, 3 * i + 2],
            Self::Strip => [i, i + 1 + odd, i + 2 - odd],
            Self::Fan => [i + 1, i + 2, 0],
        }
    }
}

/// A primitive's topology and positions, unless it is points or lines, or has no positions.
fn surface(primitive: &Primitive) -> Result<Option<(Topology, Whole)>, String> {
    let topology = match primitive.mode.map_or(4, |mode| mode.0) {
        0..4 => return Ok(None),
        4 => Topology::List,
        5 => Topology::Strip,
        6 => Topology::Fan,
        other => return Err(format!("{other} is not a primitive mode")),
    };
    Ok(primitive.attributes.position.map(|at| (topology, at)))
}

/// How many triangles a primitive has, found without reading a buffer.
pub fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize, String> {
    let Some((topology, positions)) = surface(primitive)? else {
        return Ok(0);
    };
    let corners = primitive.indices.unwrap_or(positions);
    let corners = corners.pick(&document.accessors, "accessor")?;
    Ok(topology.triangle_count(corners.count.0))
}

/// Adds a primitive's triangles to `mesh`, placed by `transform` and still facing outward.
pub fn append(
    data: Data,
    primitive: &Primitive,
    transform: &Affine,
    renumbering: &mut Renumbering,
    mesh: &mut Mesh,
) -> Result<(), String> {
    let Some((topology, positions)) = surface(primitive)? else {
        return Ok(());
    };
    let positions: Accessor<3> = data.accessor(positions)?;
    if positions.is_all_zero() {
        // Compressed, with no plain copy to fall back on.
        let mut extensions = primitive.extensions.keys();
        extensions.try_for_each(|name| check_compression(name))?;
    }
    let indices: Option<Accessor<1>> = primitive.indices.map(|i| data.accessor(i)).transpose()?;
    let vertex = |corner: usize| match indices.as_ref().map(|list| list.get(corner)[0]) {
        None => Ok(corner as u32),
        Some(index) if (0.0..positions.count as f64).contains(&index) => Ok(index as u32),
        Some(index) => {
            Err(format!("a triangle uses vertex {index}, but there are {}", positions.count))
        }
    };

    let corners = indices.as_ref().map_or(positions.count, |list| list.count);
    let count = topology.triangle_count(corners);
    let mirrored = transform.mirrors();
    let mut triangles = Vec::with_capacity(count);
    for triangle in 0..count {
        let [a, b, c] = topology.corners(triangle);
        let (b, c) = if mirrored { (c, b) } else { (b, c) };
        triangles.push([vertex(a)?, vertex(b)?, vertex(c)?]);
    }
    renumbering.append(mesh, triangles, |i| transform.point(positions.get(i).into()));
    Ok(())
}
