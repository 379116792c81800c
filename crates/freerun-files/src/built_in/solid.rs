//! The shapes that the built-in levels are made of. Each is a loft: a skin over a row of outlines.

use std::ops::Range;

use freerun::DVec3;
use xxhash_rust::xxh64::xxh64;

use crate::formats::level::{Mesh, Triangulator};

/// A closed mesh over `outlines` of equal length, capped at both ends and facing outward.
pub(super) fn loft(outlines: &[Vec<DVec3>]) -> Mesh {
    let vertices = outlines.concat();
    let (corners, count) = (outlines[0].len() as u32, vertices.len() as u32);
    let mut triangles = Vec::new();
    for here in 0..count - corners {
        let next = here - here % corners + (here + 1) % corners;
        triangles.push([here, next, next + corners]);
        triangles.push([here, next + corners, here + corners]);
    }
    let caps: [Vec<u32>; 2] = [(0..corners).rev().collect(), (count - corners..count).collect()];
    for cap in caps {
        Triangulator::default().cut(&cap, &vertices, &mut triangles);
    }
    let volume = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|i| vertices[i as usize]);
        a.cross(b).dot(c)
    };
    if triangles.iter().map(volume).sum::<f64>() < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    Mesh { vertices, triangles }
}

/// A box along the axes.
pub(super) fn block(x: Range<f64>, y: Range<f64>, z: Range<f64>) -> Mesh {
    along_x(x, &rectangle(z, y))
}

/// An outline of `[z, y]` corners, drawn out along X.
pub(super) fn along_x(x: Range<f64>, outline: &[[f64; 2]]) -> Mesh {
    let at = |x| outline.iter().map(|&[z, y]| DVec3::new(x, y, z)).collect();
    loft(&[at(x.start), at(x.end)])
}

/// An outline of `[x, y]` corners, drawn out along Z.
pub(super) fn along_z(z: Range<f64>, outline: &[[f64; 2]]) -> Mesh {
    let at = |z| outline.iter().map(|&[x, y]| DVec3::new(x, y, z)).collect();
    loft(&[at(z.start), at(z.end)])
}

/// An outline of `[x, z]` corners, drawn out along Y.
pub(super) fn along_y(y: Range<f64>, outline: &[[f64; 2]]) -> Mesh {
    loft(&[flat(outline, y.start), flat(outline, y.end)])
}

/// An outline of `[x, z]` corners, laid level at a height.
pub(super) fn flat(outline: &[[f64; 2]], y: f64) -> Vec<DVec3> {
    outline.iter().map(|&[x, z]| DVec3::new(x, y, z)).collect()
}

/// A square bar between two points, of which one is not straight above the other.
pub(super) fn strut(from: [f64; 3], to: [f64; 3], thickness: f64) -> Mesh {
    let (from, to) = (DVec3::from(from), DVec3::from(to));
    let half = |way: DVec3| way * (0.5 * thickness / way.length());
    let across = half((to - from).cross(DVec3::Y));
    let over = half((to - from).cross(across));
    let corners = [across + over, across - over, -across - over, over - across];
    loft(&[from, to].map(|end| corners.map(|corner| end + corner).to_vec()))
}

/// Several meshes as one.
pub(super) fn joined(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    let mut whole = Mesh::default();
    for mesh in meshes {
        let first = whole.vertices.len() as u32;
        whole.triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|i| first + i)));
        whole.vertices.extend(mesh.vertices);
    }
    whole
}

/// An upright column about `[x, z]`, with a radius at each of several heights: `[radius, y]`.
pub(super) fn column(centre: [f64; 2], sides: u32, levels: &[[f64; 2]]) -> Mesh {
    let outline = |&[radius, y]: &[f64; 2]| {
        let corner = |i| around(centre, radius, f64::from(i) * 360.0 / f64::from(sides), y);
        (0..sides).map(corner).collect()
    };
    loft(&levels.iter().map(outline).collect::<Vec<_>>())
}

/// An outline of `[radius, y]` corners, swung about `[x, z]` through a range of `degrees`.
///
/// `outline` is asked once for each of the `segments + 1` cuts.
pub(super) fn swung(
    centre: [f64; 2],
    degrees: Range<f64>,
    segments: u32,
    mut outline: impl FnMut(u32) -> Vec<[f64; 2]>,
) -> Mesh {
    let each = (degrees.end - degrees.start) / f64::from(segments);
    let cut = |i| {
        let angle = degrees.start + each * f64::from(i);
        let place = |[radius, y]: [f64; 2]| around(centre, radius, angle, y);
        outline(i).into_iter().map(place).collect()
    };
    loft(&(0..=segments).map(cut).collect::<Vec<_>>())
}

pub(super) fn rectangle(across: Range<f64>, y: Range<f64>) -> Vec<[f64; 2]> {
    vec![[across.start, y.start], [across.end, y.start], [across.end, y.end], [across.start, y.end]]
}

/// A point on a level circle about `[x, z]`. 0° is toward -Z, and 90° toward +X.
pub(super) fn around([x, z]: [f64; 2], radius: f64, degrees: f64, y: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec3::new(x + radius * sin, y, z - radius * cos)
}

/// A number from -1 to 1 that looks random and depends only on the arguments.
pub(super) fn rough(name: &str, at: [u32; 3]) -> f64 {
    let seed = xxh64(name.as_bytes(), 0);
    let bits = xxh64(at.map(u32::to_le_bytes).as_flattened(), seed);
    f64::from(bits as i16) / 32768.0
}
