//! Triangle soup under a tree of boxes.

use super::bvh::{Bvh, Corners, Line, Probe};
use crate::geometry::ray;
use crate::limits::MAX_SHAPE_SIZE;
use crate::math::scalar::{max, min};
use crate::{DVec3, Error, Sink, Vec3};

/// How far the inside of an unmarked mesh is looked for. A larger hollow is taken to be a room.
const MAX_THICKNESS: f64 = 1.2;
/// A point this near the back of a face is inside, however thick the solid is.
const SHALLOW: f64 = 0.3;
/// A triangle that is wider than this has an area, however far from its origin it is.
const WIDEST_LINE: f64 = 1e-4;

/// What counts as the inside of a mesh.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) enum Inside {
    /// Where the backs of triangles are met in opposite directions. Winding may be wrong, so this is cautious.
    BetweenBackFaces,
    /// Everything below it.
    Beneath,
}

#[derive(Clone, Copy, Debug)]
struct Triangle {
    vertices: [u32; 3],
    /// Its place in the mesh as it was given.
    index: u32,
}

#[derive(Debug)]
pub(super) struct Mesh {
    vertices: Vec<[f32; 3]>,
    /// In the order of the tree's items. Those with no area come last, and are not in the tree.
    triangles: Vec<Triangle>,
    tree: Bvh,
    inside: Inside,
    fingerprint: u64,
}

fn bounds_of([a, b, c]: [Vec3; 3]) -> Corners {
    [a.min(b).min(c), a.max(b).max(c)]
}

/// Whether it is wider than the rounding of its corners could make a line.
fn has_area(corners: [Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let longest = max(a.distance(b), max(b.distance(c), c.distance(a)));
    let farthest = max(a.length(), max(b.length(), c.length()));
    let rounding = min(farthest * f64::from(f32::EPSILON), WIDEST_LINE);
    (b - a).cross(c - a).length() > longest * rounding
}

impl Mesh {
    pub fn new(
        vertices: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        inside: Inside,
    ) -> Result<Self, Error> {
        Error::unless(triangles.len() < 1 << 30, "mesh", "has too many triangles")?;
        let mut hasher = xxhash_rust::xxh64::Xxh64::new(0);
        for (index, triangle) in triangles.iter().enumerate() {
            let mut bytes = [0; 36];
            for (&vertex, bytes) in triangle.iter().zip(bytes.chunks_exact_mut(12)) {
                let count = vertices.len();
                let missing = || {
                    Error::new("mesh", format!("triangle {index} uses vertex {vertex} of {count}"))
                };
                for (part, bytes) in vertices
                    .get(vertex as usize)
                    .ok_or_else(missing)?
                    .iter()
                    .zip(bytes.chunks_exact_mut(4))
                {
                    let cause = format_args!(
                        "vertex {vertex} must be finite and within {MAX_SHAPE_SIZE} m of its body's origin"
                    );
                    Error::unless(part.abs() <= MAX_SHAPE_SIZE, "mesh", cause)?;
                    bytes.copy_from_slice(&(part + 0.0).to_le_bytes());
                }
            }
            hasher.update(&bytes);
        }
        let corners = |index: u32| triangles[index as usize].map(|at| vertices[at as usize].into());
        let (felt, unfelt): (Vec<u32>, Vec<u32>) =
            (0..triangles.len() as u32).partition(|&index| has_area(corners(index)));
        let (tree, order) = Bvh::new(felt.iter().map(|&index| bounds_of(corners(index))), 4);
        let indices = order.into_iter().map(|item| felt[item as usize]).chain(unfelt);
        let triangles =
            indices.map(|index| Triangle { vertices: triangles[index as usize], index }).collect();
        Ok(Self { vertices, triangles, tree, inside, fingerprint: hasher.digest() })
    }

    /// The arguments that it was made from.
    pub fn as_given(&self) -> (Vec<[f32; 3]>, Vec<[u32; 3]>, Inside) {
        let mut triangles = self.triangles.clone();
        triangles.sort_unstable_by_key(|triangle| triangle.index);
        let triangles = triangles.into_iter().map(|triangle| triangle.vertices).collect();
        (self.vertices.clone(), triangles, self.inside)
    }

    pub fn bounds(&self) -> Corners {
        let [min, max] = self.tree.corners();
        match self.inside {
            Inside::BetweenBackFaces => [min, max],
            // Low enough to catch a character that was put a little way under the lowest point.
            Inside::Beneath => [min - Vec3::Y * 2.0, max],
        }
    }

    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    #[inline]
    fn visit(&self, probe: &impl Probe, mut visit: impl FnMut(u32, [Vec3; 3])) {
        self.tree.visit(probe, |item| {
            let Triangle { vertices: [a, b, c], index } = self.triangles[item];
            let vertex = |at: u32| Vec3::from(self.vertices[at as usize]);
            visit(index, [vertex(a), vertex(b), vertex(c)]);
        });
    }

    pub fn gather(&self, min: Vec3, max: Vec3, sink: &mut Sink<'_>) {
        let wanted = [min, max];
        self.visit(&wanted, |index, corners| {
            if wanted.meets(&bounds_of(corners)) {
                sink.triangle(index, corners);
            }
        });
    }

    pub fn along_ray(&self, origin: DVec3, direction: DVec3, sink: &mut Sink<'_>) {
        let line = Line::new(origin, direction, sink.reach());
        self.visit(&line, |index, corners| {
            sink.triangle(index, corners);
            line.shorten(sink.reach());
        });
    }

    pub fn way_out(&self, point: Vec3) -> Option<Vec3> {
        if let Inside::Beneath = self.inside {
            return self.exit(point, Vec3::Y, f32::MAX).map(|depth| Vec3::Y * depth as f32);
        }
        // Short rays are enough to tell that a point is in the open, as nearly every point is.
        let axes = [Vec3::Y, Vec3::X, Vec3::Z];
        let is_near =
            |direction: Vec3| self.exit(point, direction, MAX_THICKNESS as f32 * 0.5).is_some();
        if !axes.into_iter().any(|axis| is_near(axis) || is_near(-axis)) {
            return None;
        }
        let mut enclosed_axes = 0;
        let mut shortest: Option<(f64, Vec3)> = None;
        for axis in axes {
            let Some((ahead, behind)) =
                self.exit(point, axis, f32::MAX).zip(self.exit(point, -axis, f32::MAX))
            else {
                continue;
            };
            enclosed_axes += 1;
            let way = if ahead <= behind { (ahead, axis) } else { (behind, -axis) };
            if (ahead + behind <= MAX_THICKNESS || way.0 < SHALLOW)
                && shortest.is_none_or(|best| way.0 < best.0)
            {
                shortest = Some(way);
            }
        }
        shortest.filter(|_| enclosed_axes >= 2).map(|(depth, outward)| outward * depth as f32)
    }

    /// How far a ray goes to the next triangle, if it starts inside a closed mesh or several that overlap.
    ///
    /// It counts the faces that the ray leaves and enters by, so either winding will do.
    pub fn exit_from_within(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        /// Keeps the ray off any edge that someone would model, where it would count two faces.
        const ASKEW: Vec3 = Vec3::new(1.37e-4, 0.71e-4, 2.83e-4);
        let (mut winding, mut nearest) = (0, f64::MAX);
        self.crossings(origin, direction + ASKEW, f32::MAX, |distance, from_behind| {
            winding += if from_behind { 1 } else { -1 };
            nearest = min(nearest, distance);
        });
        (winding != 0).then_some(nearest as f32)
    }

    /// Visits each triangle that a ray meets, with the distance and whether it meets its back.
    fn crossings(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        mut visit: impl FnMut(f64, bool),
    ) {
        let (origin, direction) = (origin.as_dvec3(), direction.as_dvec3());
        self.visit(&Line::new(origin, direction, reach), |_, corners| {
            let [a, b, c] = corners.map(Vec3::as_dvec3);
            if let Some((distance, _)) = ray::triangle(origin, direction, [a, b, c]) {
                visit(distance, (b - a).cross(c - a).dot(direction) > 0.0);
            }
        });
    }

    /// How far a ray goes, if the first thing it meets is the back of a triangle.
    fn exit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<f64> {
        // Of two faces in one place, the front wins: a two-sided sheet has no inside.
        let rank = |(distance, from_behind): (f64, bool)| {
            (distance + if from_behind { 1e-5 } else { 0.0 }, from_behind)
        };
        let mut nearest: Option<(f64, bool)> = None;
        self.crossings(origin, direction, reach, |distance, from_behind| {
            let hit = (distance, from_behind);
            nearest = nearest.filter(|&best| rank(best) < rank(hit)).or(Some(hit));
        });
        nearest.and_then(|(distance, from_behind)| {
            (from_behind && distance <= reach.into()).then_some(distance)
        })
    }
}
