//! The convex hull of some points, grown one point at a time.
//!
//! Which side of a face a point is on is decided in whole numbers, so it is exact, and the hull is
//! closed however many of the points share a plane.

use std::collections::BTreeSet;

use freerun::DVec3;

use super::bounds::Bounds;
use super::mesh::{Mesh, Renumbering};

/// Points are rounded to a grid with this many steps across their box.
const GRID: f64 = (1 << 20) as f64;
/// The most tests of a point against a face. A hull of 7,000 corners takes about this many.
const MOST_TESTS: usize = 50_000_000;

type Point = [i128; 3];

struct Face {
    corners: [u32; 3],
    normal: Point,
    distance: i128,
}

impl Face {
    fn new(corners: [u32; 3], points: &[Point]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let term =
            |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
        let normal = [term(1, 2), term(2, 0), term(0, 1)];
        Self { corners, normal, distance: dot(normal, a) }
    }

    fn height(&self, point: Point) -> i128 {
        dot(self.normal, point) - self.distance
    }
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The corners and the triangles of the hull, for engines whose convex shapes are only points. Not a stable API.
pub fn convex_hull(points: &[DVec3]) -> Option<(Vec<DVec3>, Vec<[u32; 3]>)> {
    hull(points).map(|mesh| (mesh.vertices, mesh.triangles))
}

/// `None` if the points are flat, or are too many.
pub(super) fn hull(vertices: &[DVec3]) -> Option<Mesh> {
    let bounds = Bounds::of(vertices.iter().copied());
    let on_grid = |vertex: &DVec3| (*vertex - bounds.centre()) * (GRID / bounds.longest_side());
    let rounded = |vertex| on_grid(vertex).to_array().map(|c| i128::from(c.round() as i32));
    let points: Vec<Point> = vertices.iter().map(rounded).collect();
    // With the farthest first, most of the others are found inside.
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    order.sort_by_key(|&i| (-dot(points[i as usize], points[i as usize]), points[i as usize]));
    order.dedup_by_key(|i| points[*i as usize]);

    let [a, b] = *order.first_chunk()?;
    let mut bases = order.iter().map(|&c| Face::new([a, b, c], &points));
    let base = bases.find(|face| face.normal != [0; 3])?;
    let apex = *order.iter().find(|&&i| base.height(points[i as usize]) != 0)?;
    let mut faces = vec![Face::new([b, a, base.corners[2]], &points), base];
    let mut tests = 0;
    for index in [apex].into_iter().chain(order) {
        tests += faces.len();
        if tests > MOST_TESTS {
            return None;
        }
        let facing = faces.extract_if(.., |face| face.height(points[index as usize]) > 0);
        let edges = facing.flat_map(|Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]);
        let edges: BTreeSet<(u32, u32)> = edges.collect();
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        faces.extend(horizon.map(|&(from, to)| Face::new([from, to, index], &points)));
    }
    let mut mesh = Mesh::default();
    let triangles = faces.iter().map(|face| face.corners).collect();
    Renumbering::default().append(&mut mesh, triangles, |i| vertices[i]);
    Some(mesh)
}
