//! A level's triangles, judged with parry3d's arithmetic and none of Freerun's.
//!
//! The peer benchmark includes this file, so it uses nothing else of this crate.

use freerun::{Body, BodyKey, Capsule, DVec3, Moment, Pose, Vec3};
use freerun_files::{Level, Part};
use parry3d::bounding_volume::Aabb;
use parry3d::math::{self, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::details::closest_points_segment_segment_with_locations;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::{Segment, Triangle};

/// The depth in metres from which a capsule counts as inside.
pub const INSIDE: f32 = 0.01;
/// For how many seconds platforms are followed to see where they go, and how often a second.
const SURVEYED: u32 = 640;
const SURVEY_RATE: u32 = 5;

/// The solid parts of a level.
pub struct Oracle<'a> {
    /// All that stands still, and then each part that moves.
    groups: Vec<Group<'a>>,
}

/// The oracle at one tick.
#[derive(Clone, Copy)]
pub struct Scene<'s, 'a> {
    /// The level's, and those of any props.
    groups: [&'s [Group<'a>]; 2],
    has_platforms: bool,
    pub moment: Moment,
}

/// Triangles that keep their places relative to each other, in a space of their own.
struct Group<'a> {
    triangles: Vec<([DVec3; 3], &'a Part)>,
    tree: Bvh,
    /// What the tree's boxes are relative to, since they have single precision.
    origin: DVec3,
    mover: Option<(BodyKey, &'a Body)>,
    /// A box that it stays in during the first `SURVEYED` seconds, if that has been looked for.
    territory: Option<[DVec3; 2]>,
}

impl<'a> Oracle<'a> {
    pub fn new(level: &'a Level) -> Self {
        let mut oracle = Self::of_props(level);
        oracle.groups.iter_mut().for_each(Group::survey);
        oracle
    }

    /// The same, quicker to make and slower to ask.
    pub fn of_props(level: &'a Level) -> Self {
        let solid = || level.parts().iter().filter(|part| part.is_solid());
        let at_rest = |part: &'a Part| faces(part).map(move |corners| (corners, part));
        let still: Vec<_> = solid().filter(|part| !part.moves()).flat_map(at_rest).collect();
        let moving = solid().filter(|part| part.moves()).map(|part| {
            let local = |corners: [DVec3; 3]| corners.map(|corner| part.pose().to_local(corner));
            let triangles = faces(part).map(|corners| (local(corners), part)).collect();
            Group::new(
                triangles,
                DVec3::ZERO,
                level.world().body(part.key(), 0).map(|body| (part.key(), body)),
            )
        });
        let origin = still.first().map_or(DVec3::ZERO, |(corners, _)| corners[0]);
        let still = Group::new(still, origin, None);
        Self { groups: [still].into_iter().chain(moving).collect() }
    }

    pub fn at(&self, moment: Moment) -> Scene<'_, 'a> {
        Scene { groups: [&self.groups, &[]], has_platforms: true, moment }
    }
}

impl<'s, 'a> Scene<'s, 'a> {
    pub fn with(self, props: &'s Oracle<'a>) -> Self {
        Self { groups: [self.groups[0], &props.groups], ..self }
    }

    pub fn without_platforms(self) -> Self {
        Self { has_platforms: false, ..self }
    }

    /// The groups that may be within `reach` of a point.
    fn around(self, point: DVec3, reach: f32) -> impl Iterator<Item = &'s Group<'a>> {
        let surveyed = self.moment.tick < u64::from(SURVEYED * self.moment.tick_rate);
        self.groups.into_iter().flatten().filter(move |group| {
            let is_far =
                |[min, max]: [DVec3; 2]| point.distance(point.max(min).min(max)) > reach.into();
            !group.triangles.is_empty()
                && (self.has_platforms || group.mover.is_none())
                && !(surveyed && group.territory.is_some_and(is_far))
        })
    }

    fn before(self) -> Moment {
        Moment::new(self.moment.tick.saturating_sub(1), self.moment.tick_rate)
    }

    /// The farthest that a platform which touches a capsule, or nearly, has moved there in this tick.
    pub fn platform_travel(self, capsule: &Capsule, gap: f32, except: Option<BodyKey>) -> f32 {
        let (centre, reach) = (capsule.centre(), 0.5 * capsule.height + gap);
        let platforms = self
            .around(centre, reach)
            .filter(|group| group.mover.is_some_and(|(key, _)| Some(key) != except));
        let travels = platforms.filter_map(|group| {
            let local = group.pose(self.moment).to_local(centre);
            let travel = group.pose(self.before()).to_world(local).distance(centre) as f32;
            group.near(local, local, reach + travel).next().map(|_| travel)
        });
        travels.fold(0.0, f32::max)
    }

    /// The platform with this key, if it is closed round a point.
    pub fn shutting_in(self, body: BodyKey, point: DVec3) -> Option<&'a Part> {
        let group =
            self.around(point, 0.0).find(|it| it.mover.is_some_and(|(key, _)| key == body))?;
        group.enclosing(group.pose(self.moment).to_local(point))
    }

    /// Whether a point is inside a prop.
    pub fn is_in_prop(self, point: DVec3) -> bool {
        self.groups[1]
            .iter()
            .any(|group| group.enclosing(group.pose(self.moment).to_local(point)).is_some())
    }

    /// How far a capsule is inside the part that it is deepest in, if it overlaps any.
    pub fn overlap(self, capsule: &Capsule) -> Option<(f32, &'a Part)> {
        let mut deepest = None;
        for group in self.around(capsule.centre(), capsule.height) {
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
        self.around(capsule.centre(), capsule.height + gap).any(|group| {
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
        let before = self.before();
        self.around(to, from.distance(to) as f32).find_map(|group| {
            let (from, to) =
                (group.pose(before).to_local(from), group.pose(self.moment).to_local(to));
            group.blocker(from, to).filter(|_| !group.has_detour(from, to))
        })
    }
}

impl<'a> Group<'a> {
    fn new(
        triangles: Vec<([DVec3; 3], &'a Part)>,
        origin: DVec3,
        mover: Option<(BodyKey, &'a Body)>,
    ) -> Self {
        let boxes = triangles.iter().map(|&(corners, _)| triangle(corners, origin).local_aabb());
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.collect::<Vec<_>>());
        Self { triangles, tree, origin, mover, territory: None }
    }

    /// Finds where a platform goes, so that it need not be asked for its pose from far away.
    fn survey(&mut self) {
        let Some((_, body)) = self.mover else { return };
        let corners = self.triangles.iter().flat_map(|(corners, _)| corners);
        let size = corners.map(|corner| corner.length()).fold(0.0, f64::max);
        let place = |tick: u32| body.pose(Moment::new(tick.into(), SURVEY_RATE)).position;
        let (mut min, mut max, mut last, mut stride) = (place(0), place(0), place(0), 0.0_f64);
        for place in (1..=SURVEYED * SURVEY_RATE).map(place) {
            (min, max, stride) = (min.min(place), max.max(place), stride.max(place.distance(last)));
            last = place;
        }
        let pad = DVec3::splat(size + 2.0 * stride + 1.0);
        self.territory = Some([min - pad, max + pad]);
    }

    /// The part whose back faces a point looks at, both up and down, more often than its fronts.
    fn enclosing(&self, point: DVec3) -> Option<&'a Part> {
        // An odd direction, so that the ray runs along no edge that anyone would model.
        let way = DVec3::new(13.7, 999.0, 28.3);
        let [above, below] = [way, -way].map(|way| {
            let path = Segment::new(Vector::ZERO, narrow(way));
            let met = self.near(point, point + way, 0.0).filter(|(it, _)| crosses(&path, it));
            met.fold((0, None), |(winding, _), (triangle, part)| {
                (winding + triangle.scaled_normal().dot(path.b).signum() as i32, Some(part))
            })
        });
        above.1.filter(|_| above.0 > 0 && below.0 > 0)
    }

    fn pose(&self, moment: Moment) -> Pose {
        self.mover.map_or(Pose::IDENTITY, |(_, body)| body.pose(moment))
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
        // Bends are tried at these shares of the length: to the side of the straight way, and along it.
        let mut bends = [0.1, 0.25, 0.5].into_iter().flat_map(|aside| {
            [0.5, 0.2, 0.8].into_iter().flat_map(move |along| {
                directions().map(move |way| from.lerp(to, along).offset(way * (aside * length)))
            })
        });
        bends.any(|bend| self.blocker(from, bend).or_else(|| self.blocker(bend, to)).is_none())
    }
}

/// The triangles of a part that have an area beyond the rounding of their corners. No other blocks anything.
fn faces(part: &Part) -> impl Iterator<Item = [DVec3; 3]> {
    part.corners().filter(|&[a, b, c]| {
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let farthest = [a, b, c].map(|corner| corner.distance(part.pose().position));
        let rounding = f64::from(f32::EPSILON) * farthest.into_iter().fold(0.0, f64::max);
        (b - a).cross(c - a).length() > longest * rounding.min(1e-4)
    })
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
    let [a, b] = [segment.a, segment.b].map(|end| triangle.scaled_normal().dot(end - triangle.a));
    // For a ray that lies in a triangle's plane, the test is all rounding, and can find a hit far from it.
    let is_on_it = || triangle.distance_to_local_point(ray.point_at(a / (a - b)), true) < 1e-3;
    a * b <= 0.0 && has_area(triangle) && triangle.intersects_local_ray(&ray, 1.0) && is_on_it()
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
