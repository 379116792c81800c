//! Joins polygons into triangles with no cracks between them.
//!
//! Corners that nearly meet become one vertex. A corner that lies on a neighbour's edge is added to
//! that edge, since rounding would otherwise open a gap there.

use std::collections::HashMap;

use freerun::DVec3;

use super::brush::{ON_PLANE, Polygon};
use super::index::{Budget, Index};
use crate::formats::level::bounds::Bounds;

/// Points this many metres apart are one. Cutting leaves them up to `ON_PLANE` off each plane.
const WELD: f64 = 3.0 * ON_PLANE;

pub struct Stitched {
    pub vertices: Vec<DVec3>,
    /// For each polygon, in order.
    pub triangles: Vec<Vec<[u32; 3]>>,
}

pub fn stitch<'p>(
    polygons: impl Iterator<Item = &'p Polygon>,
    budget: &mut Budget,
) -> Result<Stitched, String> {
    let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
    let mut number = |&point: &DVec3| {
        // Most duplicate corners differ only by rounding. Merging those by a fine grid first is
        // much quicker than searching for the neighbours of each.
        let cell = point.to_array().map(|c| (c / (WELD * 0.1)).round() as i64);
        *numbers.entry(cell).or_insert_with(|| {
            vertices.push(point);
            vertices.len() - 1
        })
    };
    let outlines: Vec<Vec<usize>> = polygons.map(|p| p.iter().map(&mut number).collect()).collect();
    let index = Index::of(vertices.iter().map(|&point| Bounds::of([point])));
    let mut welded: Vec<usize> = Vec::with_capacity(vertices.len());
    for (own, &point) in vertices.iter().enumerate() {
        let near = index.near(Bounds::of([point]).grown(WELD), budget)?;
        welded.push(near.first().filter(|&&first| first < own).map_or(own, |&first| welded[first]));
    }

    let mut triangles = Vec::with_capacity(outlines.len());
    for outline in outlines {
        let mut corners: Vec<usize> = outline.into_iter().map(|corner| welded[corner]).collect();
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        let mut edges = Vec::with_capacity(corners.len());
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let reach = Bounds::of([vertices[from], vertices[to]]).grown(WELD);
            let mut near = index.near(reach, budget)?;
            near.retain(|&point| welded[point] == point && point != from && point != to);
            edges.push(along_edge(&vertices, [from, to], near));
        }
        triangles.push(if edges.len() < 3 { Vec::new() } else { fan(&edges, &mut vertices) });
    }
    Ok(Stitched { vertices, triangles })
}

/// The start of an edge, and then those of `near` that lie on it, in order.
fn along_edge(vertices: &[DVec3], [from, to]: [usize; 2], mut near: Vec<usize>) -> Vec<usize> {
    let (start, way) = (vertices[from], vertices[to] - vertices[from]);
    let share = |point: usize| (vertices[point] - start).dot(way) / way.length_squared();
    near.retain(|&point| {
        let share = share(point);
        share > 0.0 && share < 1.0 && vertices[point].distance(start + way * share) <= WELD
    });
    near.sort_by(|&a, &b| share(a).total_cmp(&share(b)));
    near.insert(0, from);
    near
}

/// Fans out from a corner, unless a point on one of its edges would make a triangle with no area.
/// If that is so at every corner, it fans out from a new vertex in the middle.
fn fan(edges: &[Vec<usize>], vertices: &mut Vec<DVec3>) -> Vec<[u32; 3]> {
    let count = edges.len();
    let is_bare = |edge: usize| edges[edge % count].len() == 1;
    let corner = (0..count).find(|&corner| is_bare(corner) && is_bare(corner + count - 1));
    let from_corner = edges.iter().cycle().skip(corner.unwrap_or(0)).take(count);
    let mut rim: Vec<usize> = from_corner.flatten().copied().collect();
    let hub = if corner.is_some() {
        rim.remove(0)
    } else {
        let sum = edges.iter().fold(DVec3::ZERO, |sum, edge| sum + vertices[edge[0]]);
        vertices.push(sum * (1.0 / count as f64));
        rim.push(rim[0]);
        vertices.len() - 1
    };
    rim.windows(2).map(|pair| [hub, pair[0], pair[1]].map(|index| index as u32)).collect()
}
