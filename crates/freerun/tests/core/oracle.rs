//! Distances by parry3d, which shares no code with the solver.

use freerun::{Capsule, DVec3, Moment, World};
use parry3d::math::{Pose, Vector};
use parry3d::query;
use parry3d::shape::{Segment, Triangle};

/// The distance from a segment to a triangle, which may have no area.
pub fn distance(axis: [DVec3; 2], corners: [DVec3; 3]) -> f64 {
    let local = |point: DVec3| Vector::from_array(axis[0].to(point).to_array());
    let (segment, [a, b, c]) = (Segment::new(local(axis[0]), local(axis[1])), corners.map(local));
    let to_edge = |from, to| {
        let (edge, origin) = (Segment::new(from, to), Pose::IDENTITY);
        let (on_axis, on_edge) =
            query::details::closest_points_segment_segment_with_locations(&origin, &segment, &edge);
        segment.point_at(&on_axis).distance(edge.point_at(&on_edge))
    };
    let mut least = to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a));
    let triangle = Triangle::new(a, b, c);
    if triangle.area() > 1e-6 {
        use query::{PointQuery, RayCast};
        let pierced =
            triangle.intersects_local_ray(&query::Ray::new(segment.a, segment.b - segment.a), 1.0);
        let ends = [segment.a, segment.b].map(|end| triangle.distance_to_local_point(end, true));
        least = if pierced { 0.0 } else { least.min(ends[0]).min(ends[1]) };
    }
    least.into()
}

/// The least gap between a capsule and the world, up to 1 m. It is negative for an overlap.
pub fn gap(world: &World, capsule: &Capsule, moment: Moment) -> f64 {
    let reach = f64::from(capsule.height) * 0.5 + 1.0;
    let mut least = 1.0_f64;
    for (_, body) in world.bodies(moment.tick) {
        let pose = body.pose(moment);
        let (centre, axis) =
            (pose.to_local(capsule.centre()), capsule.axis().map(|end| pose.to_local(end)));
        let is_near = |low: DVec3, high: DVec3, extra: f64| {
            centre.distance(centre.max(low).min(high)) < reach + extra
        };
        let [low, high] = body.shape().bounds().map(|corner| corner.as_dvec3());
        if !is_near(low, high, 0.0) {
            continue;
        }
        body.shape().for_each_primitive(|_, corners, radius| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            if is_near(a.min(b).min(c), a.max(b).max(c), radius.into()) {
                least = least.min(distance(axis, [a, b, c]) - f64::from(radius + capsule.radius));
            }
        });
    }
    least
}
