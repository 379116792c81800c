//! A level's triangles, judged with parry3d's arithmetic and none of Freerun's.
//!
//! The peer benchmark includes this file, so it uses nothing else of this crate.

use freerun::{Body, Capsule, DVec3, Moment, Pose, Vec3};
use freerun_files::{Level, Part};
use parry3d::bounding_volume::Aabb;
use parry3d::math::{self, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::details::closest_points_segment_segment_with_locations;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::{Segment, Triangle};

/// The depth in metres from which a capsule counts as inside.
pub const INSIDE: f32 = 0.01;

/// The solid parts of a level.
pub struct Oracle<'a> {
    /// All that stands still, and then each part that moves.
    groups: Vec<Group<'a>>,
}

/// The oracle at one tick.
#[derive(Clone, Copy)]
pub struct Scene<'s, 'a> {
    groups: &'s [Group<'a>],
    moment: Moment,
}

/// Triangles that keep their places relative to each other, in a space of their own.
struct Group<'a> {
    triangles: Vec<([DVec3; 3], &'a Part)>,
    tree: Bvh,
    /// What the tree's boxes are relative to, since they have single precision.
    origin: DVec3,
    mover: Option<&'a Body>,
}

impl<'a> Oracle<'a> {
    pub fn new(level: &'a Level) -> Self {
        let solid = || level.parts().iter().filter(|part| part.is_solid());
        let at_rest = |part: &'a Part| part.corners().map(move |corners| (corners, part));
        let still = solid().filter(|part| !part.moves()).flat_map(at_rest).collect();
        let moving = solid().filter(|part| part.moves()).map(|part| {
            let local = |corners: [DVec3; 3]| corners.map(|corner| part.pose().to_local(corner));
            let triangles = part.corners().map(|corners| (local(corners), part)).collect();
            Group::new(triangles, DVec3::ZERO, level.world().body(part.key(), 0))
        });
        let still = Group::new(still, level.spawn().position, None);
        Self { groups: [still].into_iter().chain(moving).collect() }
    }

    pub fn at(&self, moment: Moment) -> Scene<'_, 'a> {
        Scene { groups: &self.groups, moment }
    }
}

impl<'a> Scene<'_, 'a> {
    pub fn without_platforms(self) -> Self {
        Self { groups: &self.groups[..1], ..self }
    }

    /// How far a capsule is inside the part that it is deepest in, if it overlaps any.
    pub fn overlap(self, capsule: &Capsule) -> Option<(f32, &'a Part)> {
        let mut deepest = None;
        for group in self.groups {
            let pose = group.pose(self.moment);
            let [low, high] = capsule.axis().map(|end| pose.to_local(end));
            let axis = Segment::new(Vector::ZERO, narrow(high - low));
            for (triangle, part) in group.near(low, high, capsule.radius) {
                let limit = capsule.radius - deepest.map_or(0.0, |(depth, _)| depth);
                if let Some(distance) = distance_under(limit, &axis, &triangle) {
                    deepest = Some((capsule.radius - distance, part));
                }
            }
        }
        deepest
    }

    /// Whether anything is within `gap` of the rounded underside of a capsule.
    pub fn supports(self, capsule: &Capsule, gap: f32) -> bool {
        self.groups.iter().any(|group| {
            let (pose, reach) = (group.pose(self.moment), capsule.radius + gap);
            let centre = pose.to_local(capsule.axis()[0]);
            let down = narrow(pose.to_local(capsule.feet) - centre);
            group.near(centre, centre, reach).any(|(triangle, _)| {
                let nearest = nearest_to_origin(&triangle);
                nearest.length() <= reach && nearest.dot(down) > 0.0
            })
        })
    }

    /// The part that a point must have gone through, to get from `from` to `to` in this tick.
    pub fn crossed(self, from: DVec3, to: DVec3) -> Option<&'a Part> {
        let before = Moment::new(self.moment.tick.saturating_sub(1), self.moment.tick_rate);
        self.groups.iter().find_map(|group| {
            let (from, to) =
                (group.pose(before).to_local(from), group.pose(self.moment).to_local(to));
            group.blocker(from, to).filter(|_| !group.has_detour(from, to))
        })
    }
}

impl<'a> Group<'a> {
    fn new(triangles: Vec<([DVec3; 3], &'a Part)>, origin: DVec3, mover: Option<&'a Body>) -> Self {
        let boxes = triangles.iter().map(|&(corners, _)| triangle(corners, origin).local_aabb());
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.collect::<Vec<_>>());
        Self { triangles, tree, origin, mover }
    }

    fn pose(&self, moment: Moment) -> Pose {
        self.mover.map_or(Pose::IDENTITY, |body| body.pose(moment))
    }

    /// The triangles that may be within `reach` of a segment, relative to its start.
    fn near(
        &self,
        from: DVec3,
        to: DVec3,
        reach: f32,
    ) -> impl Iterator<Item = (Triangle, &'a Part)> {
        let [a, b] = [from, to].map(|end| narrow(end - self.origin));
        let reach = Vector::splat(reach + 1e-3 + 1e-6 * a.length());
        let around = Aabb::new(a.min(b) - reach, a.max(b) + reach);
        let meets = move |other: Aabb| {
            (other.mins.cmple(around.maxs) & around.mins.cmple(other.maxs)).all()
        };
        self.tree.leaves(move |node| meets(node.aabb())).map(move |index| {
            let (corners, part) = self.triangles[index as usize];
            (triangle(corners, from), part)
        })
    }

    fn blocker(&self, from: DVec3, to: DVec3) -> Option<&'a Part> {
        let path = Segment::new(Vector::ZERO, narrow(to - from));
        self.near(from, to, 0.0)
            .find(|(triangle, _)| crosses(&path, triangle))
            .map(|(_, part)| part)
    }

    /// Whether a path with one bend is open. A long tick that slides round a corner takes one.
    fn has_detour(&self, from: DVec3, to: DVec3) -> bool {
        let length = from.distance(to) as f32;
        let mut bends = [0.1, 0.25, 0.5].into_iter().flat_map(|aside| {
            [0.5, 0.2, 0.8].into_iter().flat_map(move |along| {
                directions().map(move |way| from.lerp(to, along).offset(way * (aside * length)))
            })
        });
        bends.any(|bend| self.blocker(from, bend).or_else(|| self.blocker(bend, to)).is_none())
    }
}

/// From the middle of a cube to its faces, edges and corners.
fn directions() -> impl Iterator<Item = Vec3> {
    let corner = |n: i8| Vec3::from([n % 3, n / 3 % 3, n / 9].map(|digit| f32::from(digit - 1)));
    (0..27).filter_map(move |n| corner(n).try_normalize())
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
    triangle.intersects_local_ray(&ray, 1.0) && has_area(triangle)
}

fn nearest_to_origin(triangle: &Triangle) -> Vector {
    if has_area(triangle) {
        return triangle.project_local_point(Vector::ZERO, true).point;
    }
    let [a, b, c] = triangle.edges().map(|edge| edge.project_local_point(Vector::ZERO, true).point);
    [b, c].into_iter().fold(a, |best, next| if next.length() < best.length() { next } else { best })
}

/// The distance, if it is under `limit`. From closed forms, since GJK is not exact to a millimetre
/// on long, thin triangles.
fn distance_under(limit: f32, segment: &Segment, triangle: &Triangle) -> Option<f32> {
    let (ends, solid) = ([segment.a, segment.b], has_area(triangle));
    if solid {
        let normal = triangle.scaled_normal().normalize();
        let [a, b] = ends.map(|end| normal.dot(end - triangle.a));
        // The plane alone rules most triangles out.
        if a.min(b) >= limit || a.max(b) <= -limit {
            return None;
        }
        if crosses(segment, triangle) {
            return Some(0.0);
        }
    }
    let to_edges = triangle.edges().map(|edge| {
        let (here, there) =
            closest_points_segment_segment_with_locations(&math::Pose::IDENTITY, segment, &edge);
        segment.point_at(&here).distance(edge.point_at(&there))
    });
    let to_face = ends.into_iter().filter(|_| solid);
    let to_face = to_face.map(|end| triangle.distance_to_local_point(end, true));
    to_face.chain(to_edges).reduce(f32::min).filter(|&distance| distance < limit)
}
