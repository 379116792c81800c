//! Judges where the walkers have been, with parry3d's arithmetic and none of Freerun's.

use freerun::DVec3;
use freerun_files::Level;
use freerun_files::walkers::{self, Sample};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::details::closest_points_segment_segment_with_locations;
use rapier3d::parry::query::{PointQuery, Ray, RayCast};
use rapier3d::parry::shape::{Segment, Triangle};

use crate::peers::CAPSULE;

/// The depth in metres from which a capsule counts as inside.
const INSIDE: f32 = 0.01;

/// What was seen of one run of the workload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    pub ticks: u32,
    pub grounded: u32,
    /// Level metres walked.
    pub distance: f64,
    /// The deepest that a capsule was in a triangle, in metres.
    pub deepest: f32,
    /// Ticks that ended 1 cm or more inside.
    pub inside: u32,
    /// Ticks in which a capsule's centre crossed a triangle.
    pub through: u32,
    pub first_fault: Option<Sample>,
}

pub struct Audit {
    triangles: Vec<[DVec3; 3]>,
    tree: Bvh,
    spawn: DVec3,
}

pub fn solid_triangles(level: &Level) -> impl Iterator<Item = [DVec3; 3]> {
    let parts = level.parts().iter().filter(|part| part.is_solid());
    // The peers' worlds stand still, and so does the audit's.
    parts.filter(|part| !part.moves()).flat_map(|part| part.corners())
}

impl Audit {
    pub fn new(level: &Level) -> Self {
        let spawn = level.spawn().position;
        let triangles: Vec<_> = solid_triangles(level).collect();
        let bounds = |&corners: &[DVec3; 3]| triangle(corners, spawn).local_aabb();
        let boxes: Vec<_> = triangles.iter().map(bounds).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), triangles, spawn }
    }

    pub fn judge(&self, samples: &[Sample]) -> Findings {
        let mut findings = Findings::default();
        let mut last = [self.spawn; walkers::COUNT];
        for sample in samples {
            let back = narrow(last[sample.walker] - sample.feet);
            let (depth, crossed) = self.examine(sample.feet, back);
            last[sample.walker] = if sample.fell { self.spawn } else { sample.feet };

            findings.ticks += 1;
            findings.grounded += u32::from(sample.grounded);
            findings.distance += f64::from(back.with_y(0.0).length());
            findings.deepest = findings.deepest.max(depth);
            findings.inside += u32::from(depth >= INSIDE);
            findings.through += u32::from(crossed);
            if depth >= INSIDE || crossed {
                findings.first_fault.get_or_insert(*sample);
            }
        }
        findings
    }

    /// How deep a capsule at `feet` is, and whether it came through anything from `feet + back`.
    fn examine(&self, feet: DVec3, back: Vector) -> (f32, bool) {
        let (radius, height) = (CAPSULE.radius, CAPSULE.height);
        let axis = Segment::new(Vector::Y * radius, Vector::Y * (height - radius));
        let centre = Vector::Y * (height / 2.0);
        let path = Segment::new(centre, centre + back);
        let reach = Vector::splat(height / 2.0 + 0.1) + back.abs();
        let around = Aabb::from_half_extents(narrow(feet - self.spawn) + centre, reach);
        let (mut depth, mut crossed) = (0.0f32, false);
        for index in self.tree.intersect_aabb(&around) {
            let triangle = triangle(self.triangles[index as usize], feet);
            depth = depth.max(radius - distance(&axis, &triangle));
            crossed |= crosses(&path, &triangle);
        }
        (depth, crossed)
    }
}

fn narrow(vector: DVec3) -> Vector {
    vector.as_vec3().to_array().into()
}

fn triangle(corners: [DVec3; 3], origin: DVec3) -> Triangle {
    corners.map(|corner| narrow(corner - origin)).into()
}

fn has_area(triangle: &Triangle) -> bool {
    triangle.scaled_normal().length() > 1e-5 * triangle.perimeter()
}

fn crosses(segment: &Segment, triangle: &Triangle) -> bool {
    let ray = Ray::new(segment.a, segment.scaled_direction());
    has_area(triangle) && triangle.intersects_local_ray(&ray, 1.0)
}

/// From closed forms, since GJK is not exact to a millimetre on long, thin triangles.
fn distance(segment: &Segment, triangle: &Triangle) -> f32 {
    if crosses(segment, triangle) {
        return 0.0;
    }
    let to_edges = triangle.edges().map(|edge| {
        let (here, there) =
            closest_points_segment_segment_with_locations(&Pose::IDENTITY, segment, &edge);
        segment.point_at(&here).distance(edge.point_at(&there))
    });
    let ends = [segment.a, segment.b].into_iter().filter(|_| has_area(triangle));
    let to_face = ends.map(|end| triangle.distance_to_local_point(end, true));
    to_face.chain(to_edges).fold(f32::INFINITY, f32::min)
}

#[cfg(test)]
mod tests {
    use freerun_files::LevelOptions;

    use super::*;

    /// Judges one tick from the origin, on a floor with a one-sheet wall at x = 1.
    fn one_tick_to(feet: [f64; 3]) -> Findings {
        let text = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n\
                    v 1 0 -5\nv 1 0 5\nv 1 9 0\nf 5 6 7\n";
        let options = LevelOptions::default().with_spawn(DVec3::ZERO);
        let level = Level::from_bytes("room.obj", text.as_bytes(), &options).unwrap();
        Audit::new(&level).judge(&[Sample {
            walker: 0,
            feet: feet.into(),
            grounded: true,
            fell: false,
        }])
    }

    #[test]
    fn it_finds_each_kind_of_fault_and_no_other() {
        for (feet, depth, inside, through) in [
            ([0.65, 0.0, 0.0], 0.0, 0, 0),
            ([0.67, 0.0, 0.0], 0.02, 1, 0),
            ([0.0, -0.03, 0.0], 0.03, 1, 0),
            ([2.0, 0.0, 0.0], 0.0, 0, 1),
        ] {
            let found = one_tick_to(feet);
            assert!((found.deepest - depth).abs() < 1e-4, "{found:?}");
            assert_eq!((found.inside, found.through), (inside, through), "{feet:?}");
        }
    }
}
