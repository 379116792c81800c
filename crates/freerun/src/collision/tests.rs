//! The SIMD kernels and the plane solver against brute force, and against parry3d.

use super::planes::{self, Plane};
use super::*;
use crate::math::scalar::clamp;
use crate::{Geometry, Layers, Moment, Random, Region, Revision, Sink};

struct Dice(Random);

impl Dice {
    fn number(&mut self, size: f32) -> f32 {
        self.0.between(-size, size)
    }

    fn vector(&mut self, size: f32) -> Vec3 {
        [(); 3].map(|()| self.number(size)).into()
    }

    /// Triangles near the origin: ordinary, huge, upright, needle-thin and with no area.
    fn soup(&mut self, up: Vec3) -> Vec<[Vec3; 3]> {
        let triangle = |kind: u32| {
            let (a, b, c) = (self.vector(1.2), self.vector(1.2), self.vector(1.2));
            match kind % 6 {
                0 => [a + (b - c) * 40.0, a + (c - b) * 40.0, a + b * 40.0],
                1 => [a, a + up * 2.0, c],
                2 => [a, b, a.lerp(b, 0.3) + c * 1e-4],
                3 => [a, b, if kind == 3 { b } else { a.lerp(b, 2.0) }],
                _ => [a, b, c],
            }
        };
        (0..11).map(triangle).collect()
    }
}

/// Reports every triangle. A mesh would leave out those with no area, which a game's own geometry need not.
struct Soup<'a>(&'a [[Vec3; 3]]);

impl Geometry for Soup<'_> {
    fn revision(&self, _tick: u64) -> Revision {
        Revision::default()
    }

    fn gather(&self, _region: &Region, sink: &mut Sink<'_>) {
        (0..).zip(self.0).for_each(|(index, &corners)| sink.triangle(index, corners));
    }
}

fn with_space<T>(triangles: &[[Vec3; 3]], query: impl FnOnce(&mut Space<'_>) -> T) -> T {
    let mut cache = Cache::default();
    let mut space = Space {
        cache: &mut cache,
        geometry: &Soup(triangles),
        moment: Moment::new(0, 60),
        layers: Layers::ALL,
        velocity: Vec3::ZERO,
        feet: DVec3::ZERO,
        to_head: Vec3::Y,
        anything_moves: true,
        examined: 0,
    };
    space.centre_on(DVec3::ZERO);
    query(&mut space)
}

/// The distance from a point to a triangle, one feature at a time.
fn point_distance(point: DVec3, corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a).normalize_or_zero());
    if normal != DVec3::ZERO
        && edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0)
    {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let share = (point - from).dot(to - from) / max((to - from).length_squared(), 1e-30);
        point.distance(from.lerp(to, clamp(share, 0.0, 1.0)))
    };
    edges.into_iter().map(to_edge).fold(f64::MAX, min)
}

/// Where along a line the distance to a triangle is least. It is convex, so thirds can be discarded.
fn nearest_along(
    start: Vec3,
    up: Vec3,
    (mut low, mut high): (f64, f64),
    corners: [Vec3; 3],
) -> (f64, f64) {
    let distance = |along: f64| point_distance(start.as_dvec3() + up.as_dvec3() * along, corners);
    for _ in 0..50 {
        let third = (high - low) / 3.0;
        if distance(low + third) < distance(high - third) { high -= third } else { low += third }
    }
    (low, distance(low))
}

#[test]
fn gaps_agree_with_brute_force_and_with_parry() {
    let (mut dice, mut compared) = (Dice(Random::new(1)), 0);
    for case in 0..600 {
        let up = if case % 2 == 0 { Vec3::Y } else { dice.vector(1.0).normalize_or_zero() };
        let (triangles, start) = (dice.soup(up), dice.vector(1.0));
        let touches = with_space(&triangles, |space| {
            space.touches(&LocalCapsule { start, up, length: 1.1, radius: 0.35 }, 0.3).to_vec()
        });
        for (index, &corners) in (0..).zip(&triangles) {
            let expected = nearest_along(start, up, (0.0, 1.1), corners).1 as f32 - 0.35;
            let Some(touch) = touches.iter().find(|touch| touch.id.index == index) else {
                assert!(
                    expected > 0.3 - 1e-3,
                    "case {case} missed triangle {index}, at {expected}"
                );
                continue;
            };
            if expected < -0.349 {
                assert!(touch.amount < -0.348, "the axis crosses it");
                continue;
            }
            assert!(
                (touch.amount - expected).abs() < 1e-4,
                "case {case}: {touch:?}, not {expected}"
            );
            let pushed =
                nearest_along(start + touch.normal * 0.1, up, (0.0, 1.1), corners).1 as f32 - 0.35;
            assert!(
                (pushed - expected - 0.1).abs() < 1e-3,
                "case {case}: the normal of {touch:?} is not the way out"
            );
            if index % 6 >= 4 {
                let [a, b, c] = corners.map(|corner| corner.to_array().into());
                let capsule = parry3d::shape::Capsule::new(
                    start.to_array().into(),
                    (start + up * 1.1).to_array().into(),
                    0.35,
                );
                let origin = parry3d::math::Pose::IDENTITY;
                let contact = parry3d::query::contact(
                    &origin,
                    &capsule.segment,
                    &origin,
                    &parry3d::shape::Triangle::new(a, b, c),
                    1.0,
                );
                assert!(
                    (contact.unwrap().unwrap().dist - 0.35 - touch.amount).abs() < 2e-3,
                    "case {case}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 300);
}

#[test]
fn rests_agree_with_lowering_a_sphere() {
    let (mut dice, dimensions, mut compared) =
        (Dice(Random::new(2)), Dimensions::new(&BodyTuning::default()), 0);
    for case in 0..600 {
        let up = if case % 2 == 0 { Vec3::Y } else { dice.vector(1.0).normalize_or_zero() };
        let feet = dice.vector(0.7);
        for corners in dice.soup(up).into_iter().skip(1).take(5) {
            let centre = feet + up * 0.35;
            let (mut touching, least) = nearest_along(centre, up, (-9.0, 9.0), corners);
            let footing = with_space(&[corners], |space| {
                space.footing(feet, up, &dimensions, Band::new(-9.0, 9.0))
            });
            let rest = footing.floor.or(footing.perch);
            if least > 0.349 {
                assert!(least < 0.351 || rest.is_none(), "case {case}: {rest:?} is out of reach");
                continue;
            }
            let mut clear = 9.0;
            for _ in 0..40 {
                let middle = (touching + clear) / 2.0;
                let distance = point_distance(centre.as_dvec3() + up.as_dvec3() * middle, corners);
                *(if distance < 0.35 { &mut touching } else { &mut clear }) = middle;
            }
            assert!(
                (rest.unwrap().amount - clear as f32).abs() < 1e-3,
                "case {case}: {rest:?}, not {clear}"
            );
            compared += 1;
        }
    }
    assert!(compared > 500);
}

#[test]
fn the_plane_solver_finds_what_slow_projection_converges_to() {
    let mut dice = Dice(Random::new(3));
    for case in 0..500 {
        // Every plane allows the origin, so there is always an answer.
        let planes: Vec<Plane> = (0..1 + case % 7)
            .map(|_| Plane {
                normal: dice.vector(1.0).normalize_or_zero(),
                offset: -dice.number(0.2).abs(),
            })
            .collect();
        let target = dice.vector(1.0);
        let (mut point, mut pushes) = (target.as_dvec3(), vec![0.0; planes.len()]);
        for _ in 0..3000 {
            for (plane, push) in planes.iter().zip(&mut pushes) {
                let normal = plane.normal.as_dvec3();
                let more = max(f64::from(plane.offset) - normal.dot(point), -*push);
                (*push, point) = (*push + more, point + normal * more);
            }
        }
        assert!(
            planes::nearest(target, planes).unwrap().distance(point.as_vec3()) < 1e-3,
            "case {case}"
        );
    }
    let opposed = [Vec3::X, -Vec3::X].map(|normal| Plane { normal, offset: 0.1 });
    assert_eq!(planes::nearest(Vec3::ZERO, opposed), None);
}
