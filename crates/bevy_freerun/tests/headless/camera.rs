//! Camera rigs.

use bevy::prelude::*;
use bevy_freerun::prelude::*;

use crate::rig::{Rig, assert_near};

fn watching(camera: CameraRig) -> (Rig, Entity) {
    let mut rig = Rig::new().floored();
    rig.spawn(Player);
    let camera = rig.spawn(camera);
    rig.ticks(30);
    (rig, camera)
}

fn position(rig: &Rig, camera: Entity) -> Vec3 {
    rig.get::<GlobalTransform>(camera).translation()
}

#[test]
fn a_rig_is_at_the_eyes_or_a_boom_behind_them() {
    let (mut rig, camera) = watching(CameraRig::first_person());
    assert!(position(&rig, camera).abs_diff_eq(Vec3::new(0.0, 1.65, 0.0), 0.02));
    rig.edit::<CameraRig>(camera).perspective = Perspective::ThirdPerson;
    rig.update();
    assert!(position(&rig, camera).abs_diff_eq(Vec3::new(0.0, 1.65, 4.0), 0.02));
}

#[test]
fn a_rig_follows_its_target_even_as_that_targets_child() {
    let (mut rig, _) = watching(CameraRig::first_person());
    let other = rig.character([9.0, 0.0, 0.0]);
    let camera = rig.spawn((CameraRig::first_person().following(other), ChildOf(other)));
    rig.ticks(30);
    assert!(position(&rig, camera).abs_diff_eq(Vec3::new(9.0, 1.65, 0.0), 0.02));
}

#[test]
fn the_boom_shortens_at_once_and_grows_back_gently() {
    let (mut rig, camera) = watching(CameraRig::third_person());
    let wall = rig.block([0.0, 2.0, 2.05], [10.0, 4.0, 0.1]);
    rig.update();
    assert_near(position(&rig, camera).z, 2.0 - 0.2, 0.01);
    rig.world_mut().despawn(wall);
    rig.ticks(3);
    assert!((1.9..3.0).contains(&position(&rig, camera).z));
    rig.ticks(90);
    assert_near(position(&rig, camera).z, 4.0, 0.01);
}

#[test]
fn the_offset_stops_short_of_a_wall_too() {
    let (mut rig, camera) = watching(CameraRig::third_person());
    rig.edit::<CameraRig>(camera).offset = Vec3::X * 2.0;
    rig.update();
    assert_near(position(&rig, camera).x, 2.0, 1e-3);
    rig.block([1.05, 2.0, 0.0], [0.1, 4.0, 20.0]);
    rig.ticks(60);
    assert_near(position(&rig, camera).x, 1.0 - 0.2, 0.03);
    assert_near(position(&rig, camera).z, 4.0, 0.02);
}
