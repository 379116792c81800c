//! Curves, input, rays and the camera's boom, against arithmetic and parry3d.

use crate::golden::Dice;
use crate::rig::*;
use freerun::*;
use parry3d::math::Vector;
use parry3d::query::RayCast;

#[test]
fn a_smooth_curve_has_pchip_slopes_and_holds_its_ends() {
    let curve = Curve::new([[0.0, 0.0], [1.0, 20.0], [3.5, 48.0]]).unwrap();
    // The chords are 20 and 11.2, over widths of 1 and 2.5.
    assert_near(curve.slope(0.0), (4.5 * 20.0 - 11.2) / 3.5, 1e-4);
    assert_near(curve.slope(1.0), 10.5 / (6.0 / 20.0 + 4.5 / 11.2), 1e-4);
    assert_near(curve.slope(3.5), (6.0 * 11.2 - 2.5 * 20.0) / 3.5, 1e-4);
    assert_eq!([-1.0, 1.0, 9.0].map(|x| curve.value(x)), [0.0, 20.0, 48.0]);
}

#[test]
fn a_smooth_curve_never_overshoots() {
    let mut dice = Dice(2);
    for _ in 0..300 {
        let keys: Vec<_> = (0..2 + dice.below(5))
            .map(|key| [key as f32 + dice.between(0.0, 0.95), dice.between(-3.0, 3.0).round()])
            .collect();
        let curve = Curve::new(keys.clone()).unwrap();
        for (pair, share) in
            keys.windows(2).flat_map(|pair| (0..20).map(move |step| (pair, step as f32 / 20.0)))
        {
            let value = curve.value(pair[0][0] + (pair[1][0] - pair[0][0]) * share);
            assert!(
                (pair[0][1].min(pair[1][1]) - 1e-5..=pair[0][1].max(pair[1][1]) + 1e-5)
                    .contains(&value),
                "{keys:?}"
            );
        }
    }
}

#[test]
fn linear_curves_and_given_slopes_are_obeyed() {
    let linear =
        Curve::with_interpolation([[0.0, 0.0], [1.0, 2.0], [3.0, 0.0]], Interpolation::Linear)
            .unwrap();
    assert_eq!([0.25, 2.5].map(|x| linear.value(x)), [0.5, 0.5]);
    let drawn = Curve::new([
        CurveKey::new(0.0, 0.0).with_slopes(0.0, 4.0),
        CurveKey::new(1.0, 0.0).with_slopes(-4.0, 0.0),
    ])
    .unwrap();
    assert_eq!(drawn.value(0.5), 1.0);
}

#[test]
fn input_is_quantised_once_and_oversized_values_gain_nothing() {
    let mut dice = Dice(1);
    for _ in 0..2000 {
        let (yaw, pitch) = (dice.between(-179.0, 179.0), dice.between(-90.0, 90.0));
        let input = Input::<()>::default().with_look(yaw + 720.0, pitch);
        assert!((input.yaw() - yaw).abs() < 0.003 && (input.pitch() - pitch).abs() < 0.002);
        assert_eq!(input.with_look(input.yaw(), input.pitch()), input);
    }
    let mut cheat =
        Input::<()>::default().with_move(f32::NAN, f32::INFINITY).with_look(f32::NAN, f32::NAN);
    assert_eq!(cheat, Input::default());
    (cheat.raw.stick, cheat.raw.pitch) = ([127, -128], i16::MIN);
    assert_near(cheat.movement()[0].hypot(cheat.movement()[1]), 1.0, 1e-6);
    assert_eq!(cheat.pitch(), -90.0);
}

#[test]
fn rays_agree_with_parry() {
    let (mut dice, mut hits) = (Dice(6), 0);
    for case in 0..3000 {
        let (a, b) = (dice.between(0.2, 2.0), dice.between(0.2, 3.0));
        let (shape, twin): (_, Box<dyn RayCast>) = match case % 3 {
            0 => (Shape::sphere(a), Box::new(parry3d::shape::Ball::new(a))),
            1 => (Shape::capsule(a, b), Box::new(parry3d::shape::Capsule::new_y(b / 2.0, a))),
            _ => (
                Shape::cuboid([a, b, 1.0]),
                Box::new(parry3d::shape::Cuboid::new(Vector::new(a, b, 1.0) / 2.0)),
            ),
        };
        let pose = Pose::new(
            dice.vector(4000.0).as_dvec3(),
            Quat::from_axis_degrees(dice.vector(1.0), dice.between(0.0, 360.0)),
        );
        let mut world = World::new();
        world.insert(1, Body::new(shape.unwrap()).at(pose)).unwrap();
        let origin = dice.vector(1.0).normalize_or_zero() * 6.0;
        let direction = (dice.vector(1.5) - origin).normalize_or_zero();
        let ours = Ray::new(
            pose.to_world(origin.as_dvec3()),
            pose.rotation * direction,
            20.0,
            Moment::new(0, 60),
        )
        .cast(&world);
        let theirs = twin.cast_local_ray(
            &parry3d::query::Ray::new(origin.to_array().into(), direction.to_array().into()),
            20.0,
            true,
        );
        assert_eq!(ours.is_some(), theirs.is_some(), "case {case}");
        if let Some((ours, theirs)) = ours.zip(theirs) {
            assert_near(ours.distance, theirs.into(), 0.02);
            hits += 1;
        }
    }
    assert!((500..2500).contains(&hits));
}

#[test]
fn no_ray_slips_through_a_shared_edge_or_corner() {
    let mut world = World::new();
    world.insert(1, Body::new(Shape::height_field(&[0.0; 81], 9, [1.0, 1.0]).unwrap())).unwrap();
    for at in 0..13 * 13 {
        let origin = [f64::from(at % 13) * 0.5 + 1.0, 3.0, f64::from(at / 13) * 0.5 + 1.0];
        assert_eq!(
            Ray::new(origin, -Vec3::Y, 9.0, Moment::new(0, 60))
                .cast(&world)
                .map(|hit| hit.distance),
            Some(3.0)
        );
    }
}

#[test]
fn the_boom_stops_short_of_a_wall() {
    let mut run = platformer().among([floor(), wall(&[[-2.0, -9.0], [-2.0, 9.0]])]);
    let boom =
        |run: &Run| run.now().cues.clear_boom(&run.world, run.rules.moment(0), Layers::ALL, 0.2);
    assert_near(boom(run.ticks(1)), 1.8, 1e-3);
    assert_near(boom(run.look(180.0, 0.0).ticks(1)), 4.0, 0.0);
}

#[test]
fn a_mesh_of_identical_triangles_is_built_and_hit() {
    let shape =
        Shape::mesh(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]], vec![[0, 1, 2]; 40_000]);
    let mut world = World::new();
    world.insert(1, Body::new(shape.unwrap())).unwrap();
    let hit = Ray::new([0.2, 1.0, 0.2], -Vec3::Y, 9.0, Moment::new(0, 60)).cast(&world).unwrap();
    assert_eq!((hit.distance, hit.id.index), (1.0, 0));
}
