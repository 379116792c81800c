//! Meshes as volumes, and the doors that they set off.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Gravity, Line, Motion, Volume};

use crate::rig::{Rig, assert_near, at};

pub fn volume(name: &str, change: impl FnOnce(&mut Volume)) -> MovementVolume {
    let mut volume = Volume::new(name).unwrap();
    change(&mut volume);
    MovementVolume::new(volume)
}

/// Which volumes were entered (true) and left (false), in order.
pub fn crossings(rig: &Rig) -> Vec<(Option<Entity>, bool)> {
    rig.heard::<VolumeEvent>().iter().map(|event| (event.volume, event.entered)).collect()
}

#[test]
fn a_walker_passes_through_a_volume_even_within_a_solid_and_the_game_is_told() {
    let mut rig = Rig::new().floored();
    rig.listen::<VolumeEvent>();
    let scene = rig.block([30.0, 0.0, 0.0], [1.0; 3]);
    let curtain = rig.volume(volume("curtain", |_| ()), [-30.0, 1.0, -3.0], [4.0, 2.0, 0.01]);
    rig.insert(curtain, ChildOf(scene));
    assert!(rig.walk_from_origin().z < -5.0);
    assert_eq!(crossings(&rig), [(Some(curtain), true), (Some(curtain), false)]);
    assert_eq!(rig.heard::<VolumeEvent>()[0].name, "curtain");
}

#[test]
fn a_volume_follows_its_component_and_is_part_of_the_levels_identity() {
    let mut rig = Rig::new();
    let identity = |rig: &Rig| rig.world().resource::<CollisionWorld>().identity();
    let empty = identity(&rig);
    let room = rig.volume(volume("room", |_| ()), [0.0; 3], [500.0; 3]);
    let faller = rig.character([0.0; 3]);
    rig.ticks(2);
    let plain = identity(&rig);
    rig.edit::<MovementVolume>(room).gravity = Some(Gravity::Uniform([0.0, -2.0, 0.0].into()));
    rig.ticks(2);
    assert_eq!(rig.state(faller).gravity().y, -2.0);
    assert!(empty != plain && plain != identity(&rig));
    rig.world_mut().despawn(room);
    rig.ticks(2);
    assert_eq!((rig.state(faller).gravity().y, identity(&rig)), (-20.0, empty));
}

#[test]
fn a_volume_that_is_a_platform_comes_to_a_character_who_stands_still() {
    let mut rig = Rig::new().floored();
    let gate = volume("gate", |gate| gate.teleport = Some([50.0, 0.0, 0.0].into()));
    let gate = rig.volume(gate, [0.0, 1.0, -6.0], [2.0; 3]);
    rig.insert(gate, Platform::new(Motion::linear([0.0, 0.0, 4.0])));
    let stander = rig.character([0.0; 3]);
    // Its face meets the capsule after 4.65 m.
    rig.ticks(66);
    assert_eq!(rig.feet(stander).x, 0.0);
    rig.ticks(6);
    assert_eq!(rig.feet(stander).x, 50.0);
    assert_near(rig.get::<Transform>(gate).translation.z, -6.0 + 4.0 * 1.2, 0.1);
}

#[test]
fn a_polyline_is_a_line_where_it_is_drawn() {
    let mut rig = Rig::new();
    let wire = rig.mesh(Polyline3d::new([Vec3::ZERO, Vec3::X, Vec3::new(2.0, -1.0, 0.0)]));
    let place = at([0.0, 9.0, 0.0]).with_scale(Vec3::splat(3.0));
    let wire = rig.spawn((wire, volume("wire", |wire| wire.line = Some(Line::Zipline)), place));
    rig.ticks(1);
    let world = rig.world().resource::<CollisionWorld>();
    let body = world.body(world.keys_of(wire).next().unwrap(), 1).unwrap();
    let points: Vec<Vec3> =
        body.shape().points().unwrap().iter().map(|point| point.to_bevy()).collect();
    assert_eq!(points, [Vec3::ZERO, Vec3::X * 3.0, Vec3::new(6.0, -3.0, 0.0)]);
}

#[test]
fn a_door_waits_until_a_walker_sets_it_off_and_is_drawn_as_it_opens() {
    let mut rig = Rig::new().floored();
    let door = rig.door();
    rig.ticks(60);
    assert_eq!(rig.get::<Transform>(door).translation.y, 1.5);
    assert!(rig.walk_from_origin().z < -5.0);
    assert_near(rig.get::<Transform>(door).translation.y, 5.5, 1e-4);
}

#[test]
fn a_volume_that_cannot_work_is_named() {
    let mut rig = Rig::new();
    rig.listen::<UnusableShape>();
    let dot = rig.volume(volume("dot", |_| ()), [0.0; 3], [0.0; 3]);
    let not_a_door = rig.volume(volume("mat", |_| ()).triggering(dot), [0.0; 3], [1.0; 3]);
    rig.ticks(3);
    for (entity, name) in [(dot, "\"dot\""), (not_a_door, "\"mat\"")] {
        let heard = rig.heard::<UnusableShape>().iter().filter(|heard| heard.entity == entity);
        assert_eq!(heard.filter(|heard| heard.description.contains(name)).count(), 1, "{name}");
    }
    assert!(!rig.world().resource::<CollisionWorld>().is_loading());
}
