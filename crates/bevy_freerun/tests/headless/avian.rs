//! Avian's colliders as the world.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::Button;

use crate::rig::{Rig, assert_near, at, forward};

fn physics() -> Rig {
    Rig::with((FreerunPlugin::default(), PhysicsPlugins::default()))
}

fn physics_with_floor() -> Rig {
    let mut rig = physics();
    rig.spawn((RigidBody::Static, Collider::cuboid(100.0, 1.0, 100.0), at([0.0, -0.5, 0.0])));
    rig
}

fn hits(rig: &Rig, a: Entity, b: Entity) -> usize {
    let between =
        |hit: &&CollisionStart| [(a, b), (b, a)].contains(&(hit.collider1, hit.collider2));
    rig.heard::<CollisionStart>().iter().filter(between).count()
}

#[test]
fn a_character_stands_on_top_of_every_kind_of_shape() {
    let square =
        |y| [[-2.0, y, -2.0], [-2.0, y, 2.0], [2.0, y, 2.0], [2.0, y, -2.0]].map(Vec3::from);
    let [a, b, c, _] = square(1.0);
    let lying = Quat::from_rotation_z(FRAC_PI_2);
    let parts = vec![
        (Vec3::NEG_Y, Quat::IDENTITY, Collider::sphere(1.0)),
        (Vec3::Y * 0.5, lying, Collider::cuboid(1.0, 3.0, 3.0)),
    ];
    let shapes = [
        ("sphere", Collider::sphere(1.0)),
        ("cuboid", Collider::cuboid(2.0, 2.0, 2.0)),
        ("round cuboid", Collider::round_cuboid(1.6, 1.6, 1.6, 0.2)),
        (
            "capsule",
            Collider::capsule_endpoints(0.5, Vec3::new(-2.0, 0.5, 0.0), Vec3::new(2.0, 0.5, 0.0)),
        ),
        ("cylinder", Collider::cylinder(1.0, 2.0)),
        ("round cylinder", SharedShape::round_cylinder(0.8, 1.0, 0.2).into()),
        ("cone", Collider::cone(4.0, 2.0)),
        ("triangle", Collider::triangle(a, b + Vec3::Z, c + Vec3::NEG_Z * 2.0)),
        ("polyline", Collider::polyline(vec![b, a, c], None)),
        ("mesh", Collider::trimesh(square(1.0).into(), vec![[0, 1, 2], [0, 2, 3]])),
        ("hull", Collider::convex_hull([square(1.0), square(0.0)].concat()).unwrap()),
        ("height field", Collider::heightfield(vec![vec![0.5; 3]; 3], Vec3::new(4.0, 2.0, 4.0))),
        (
            "voxels",
            Collider::voxels(
                Vec3::ONE,
                &[IVec3::ZERO, IVec3::NEG_X, IVec3::NEG_Z, IVec3::new(-1, 0, -1)],
            ),
        ),
        ("compound", Collider::compound(parts)),
    ];
    let mut rig = physics();
    rig.listen::<UnusableShape>();
    rig.spawn((RigidBody::Static, Collider::half_space(Vec3::Y), at([0.0, -9.0, 0.0])));
    let mut fallers = vec![("half-space", rig.character([-50.0, -8.0, 0.0]), -9.0)];
    for ((name, shape), x) in shapes.into_iter().zip(0u8..) {
        let x = f32::from(x) * 16.0;
        rig.spawn((RigidBody::Static, shape, at([x, 0.0, 0.0])));
        fallers.push((name, rig.character([x, 2.0, 0.0]), 1.0));
    }
    rig.ticks(60);
    for (name, faller, top) in fallers {
        assert!((rig.feet(faller).y - top).abs() < 0.02, "{name}: {}", rig.feet(faller));
    }
    assert_eq!(rig.heard::<UnusableShape>(), []);
}

#[test]
fn a_child_collider_has_its_parents_pose_and_scale() {
    let mut rig = physics();
    let root = at([10.0, 0.0, 0.0])
        .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
        .with_scale(Vec3::splat(2.0));
    rig.spawn((
        RigidBody::Static,
        root,
        children![(Collider::cuboid(1.0, 1.0, 1.0), at([3.0, 1.0, 0.0]))],
    ));
    let faller = rig.character([10.0, 3.1, -6.0]);
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 3.0, 0.02);
}

#[test]
fn sensors_and_disabled_or_despawned_colliders_are_not_solid() {
    let mut rig = physics_with_floor();
    let shelf =
        |y: f32| (RigidBody::Static, Collider::cuboid(4.0, 0.2, 4.0), at([0.0, y - 0.1, 0.0]));
    rig.spawn((shelf(8.0), Sensor));
    rig.spawn((shelf(7.0), NotSolid));
    let (upper, lower) = (rig.spawn(shelf(6.0)), rig.spawn(shelf(3.0)));
    let faller = rig.character([0.0, 9.0, 0.0]);
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 6.0, 0.02);
    rig.insert(upper, ColliderDisabled);
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 3.0, 0.02);
    rig.world_mut().despawn(lower);
    rig.ticks(60);
    assert_near(rig.feet(faller).y, 0.0, 0.02);
}

#[test]
fn a_kinematic_body_carries_its_rider_with_no_lag() {
    let mut rig = physics();
    let raft =
        rig.spawn((RigidBody::Kinematic, Collider::cuboid(10.0, 1.0, 10.0), at([0.0, -0.5, 0.0])));
    rig.ticks(2);
    let rider = rig.character([0.0, 0.0, -3.0]);
    rig.ticks(10);
    rig.insert(
        raft,
        (LinearVelocity(Vec3::new(1.0, 3.0, 0.0)), AngularVelocity(Vec3::Y * FRAC_PI_4)),
    );
    for _ in 0..120 {
        rig.ticks(1);
        assert_near(rig.feet(rider).y - rig.get::<Position>(raft).y, 0.5, 0.02);
    }
    assert!(
        rig.feet(rider).abs_diff_eq(Vec3::new(2.0 - 3.0, 6.0, 0.0), 0.03),
        "{}",
        rig.feet(rider)
    );
}

/// How far a cube of this mass moves when walked into for three seconds.
fn pushed_distance(mass: f32) -> f32 {
    let mut rig = physics_with_floor();
    let body = (RigidBody::Dynamic, ColliderDensity(mass / 8.0), LockedAxes::ROTATION_LOCKED);
    let cube = rig.spawn((body, Collider::cuboid(2.0, 2.0, 2.0), at([0.0, 1.0, -3.0])));
    let pusher = rig.character([0.0; 3]);
    rig.hold(pusher, forward());
    rig.ticks(180);
    let distance = -3.0 - rig.get::<Position>(cube).z;
    assert_near(rig.feet(pusher).z, -3.0 - distance + 1.35, 0.2);
    assert!(rig.get::<LinearVelocity>(cube).length() < 6.5, "no faster than the walk");
    distance
}

#[test]
fn a_light_body_is_pushed_and_a_heavy_one_is_not() {
    // Friction of 0.5 holds 20 kg with 98 N and 1,000 kg with 4,905 N, against a push of 1,000 N.
    let (light, heavy) = (pushed_distance(20.0), pushed_distance(1000.0));
    assert!(light > 8.0 && heavy < 0.05, "{light} m and {heavy} m");
}

#[test]
fn ticks_among_moving_bodies_replay_to_the_same_bits() {
    let mut rig = physics_with_floor();
    let cube = (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0), ColliderDensity(30.0));
    let cube = rig.spawn((cube, at([0.2, 0.5, -2.0])));
    let pusher = rig.character([0.0; 3]);
    rig.hold(pusher, forward());
    rig.ticks(5);
    let saved = rig.state(pusher).clone();
    rig.ticks(60);
    let expected = rig.state(pusher).clone();
    assert!(rig.get::<Position>(cube).z < -2.3);

    rig.insert(pusher, CharacterState(saved));
    (0..60).for_each(|_| rig.world_mut().run_system_cached(step_characters::<()>).unwrap());
    assert_eq!(rig.state(pusher), &expected);
}

#[test]
fn a_sensor_notices_a_character() {
    let mut rig = physics_with_floor();
    rig.listen::<CollisionStart>();
    let zone = (RigidBody::Static, Sensor, CollisionEventsEnabled);
    let zone = rig.spawn((zone, Collider::cuboid(2.0, 2.0, 1.0), at([0.0, 1.0, -4.0])));
    let walker = rig.character([0.0; 3]);
    rig.hold(walker, forward());
    rig.ticks(90);
    let hitbox = rig.get::<Hitbox>(walker).entity();
    assert_eq!(hits(&rig, zone, hitbox), 1);
    rig.world_mut().despawn(walker);
    assert!(rig.world().get_entity(hitbox).is_err());
}

#[test]
fn a_bullet_hits_a_standing_character_and_misses_a_crouching_one() {
    for (crouching, expected) in [(false, 1), (true, 0)] {
        let mut rig = physics_with_floor();
        rig.listen::<CollisionStart>();
        let target = rig.character([0.0; 3]);
        rig.hold(target, freerun::Input::default().with_button(Button::Crouch, crouching));
        rig.ticks(20);
        let flight = (RigidBody::Dynamic, GravityScale(0.0), LinearVelocity(Vec3::Z * 20.0));
        let bullet = rig.spawn((
            flight,
            Collider::sphere(0.05),
            CollisionEventsEnabled,
            at([0.0, 1.4, -5.0]),
        ));
        rig.ticks(30);
        assert_eq!(hits(&rig, bullet, rig.get::<Hitbox>(target).entity()), expected);
        assert_near(rig.feet(target).z, 0.0, 0.02);
    }
}

#[test]
fn a_shape_that_cannot_be_used_is_reported_once_by_name() {
    let mut rig = physics();
    rig.listen::<UnusableShape>();
    rig.spawn((
        RigidBody::Static,
        Collider::from(SharedShape::new(custom::Blob::default())),
        Name::new("blob"),
    ));
    rig.ticks(10);
    let [report] = rig.heard::<UnusableShape>() else { panic!("not one report") };
    assert!(
        report.description.contains("blob") && report.description.contains("Custom"),
        "{report:?}"
    );
}

/// A ball that does not say that it is one.
mod custom {
    use avian3d::parry::bounding_volume::{Aabb, BoundingSphere};
    use avian3d::parry::mass_properties::MassProperties;
    use avian3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
    use avian3d::parry::shape::{Ball, FeatureId, Shape, ShapeType, TypedShape};
    use bevy::math::Vec3;

    const BALL: Ball = Ball { radius: 1.0 };

    #[derive(Default)]
    pub struct Blob {}

    impl PointQuery for Blob {
        fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
            BALL.project_local_point(point, solid)
        }
        fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
            BALL.project_local_point_and_get_feature(point)
        }
    }

    impl RayCast for Blob {
        fn cast_local_ray_and_get_normal(
            &self,
            ray: &Ray,
            reach: f32,
            solid: bool,
        ) -> Option<RayIntersection> {
            BALL.cast_local_ray_and_get_normal(ray, reach, solid)
        }
    }

    impl Shape for Blob {
        fn compute_local_aabb(&self) -> Aabb {
            BALL.compute_local_aabb()
        }
        fn compute_local_bounding_sphere(&self) -> BoundingSphere {
            BALL.compute_local_bounding_sphere()
        }
        fn clone_dyn(&self) -> Box<dyn Shape> {
            Box::new(Self {})
        }
        fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn Shape>> {
            None
        }
        fn mass_properties(&self, density: f32) -> MassProperties {
            BALL.mass_properties(density)
        }
        fn shape_type(&self) -> ShapeType {
            ShapeType::Custom
        }
        fn as_typed_shape(&self) -> TypedShape<'_> {
            TypedShape::Custom(self)
        }
        fn ccd_thickness(&self) -> f32 {
            1.0
        }
        fn ccd_angular_thickness(&self) -> f32 {
            1.0
        }
    }
}

#[test]
fn a_disabled_body_blocks_nothing_until_it_is_enabled() {
    let mut rig = physics_with_floor();
    let body = rig.spawn((RigidBody::Kinematic, at([0.0, 1.0, -3.0])));
    rig.spawn((Collider::cuboid(9.0, 4.0, 1.0), Transform::default(), ChildOf(body)));
    rig.ticks(3);
    rig.insert(body, RigidBodyDisabled);
    assert!(rig.walk_from_origin().z < -5.0);
    rig.world_mut().entity_mut(body).remove::<RigidBodyDisabled>();
    assert_near(rig.walk_from_origin().z, -2.15, 0.01);
}

#[test]
fn a_sensor_is_a_volume_only_if_it_is_marked_as_one() {
    let mut rig = physics_with_floor();
    rig.listen::<VolumeEvent>();
    let sensor = |z| (RigidBody::Static, Sensor, Collider::sphere(0.5), at([0.0, 1.0, z]));
    rig.spawn(sensor(-1.5));
    let pad = crate::volumes::volume("pad", |pad| pad.launch = Some([0.0, 20.0, 0.0].into()));
    // The mesh is only its look.
    let look = rig.mesh(Sphere::new(3.0));
    let pad = rig.spawn((sensor(-3.0), pad, look));
    assert!(rig.walk_from_origin().y > 5.0);
    assert_eq!(crate::volumes::crossings(&rig), [(Some(pad), true), (Some(pad), false)]);
}

#[test]
fn a_hitbox_has_the_size_of_its_characters_profile() {
    let mut rig = Rig::with((
        FreerunPlugin::default().with_rules(crate::profiles::classes()),
        PhysicsPlugins::default(),
    ));
    let heavy = rig.spawn(Character::default().with_profile("heavy"));
    rig.ticks(3);
    let collider = rig.get::<Collider>(rig.get::<Hitbox>(heavy).entity());
    assert_eq!(collider.shape().as_capsule().unwrap().radius, 0.5);
}
