//! Meshes and scenes as the world.

use std::f32::consts::FRAC_PI_2;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::entity_disabling::Disabled;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Body, Layers, Motion, Shape, Surface};

use crate::rig::{Rig, assert_near, at, forward};

/// Where a character dropped from a point is after a second and a half.
fn drop_from(rig: &mut Rig, feet: [f32; 3]) -> f32 {
    let faller = rig.character(feet);
    rig.ticks(90);
    rig.feet(faller).y
}

#[test]
fn a_solids_descendants_count_with_every_transform_above_them() {
    let mut rig = Rig::new();
    let cube = rig.mesh(Cuboid::from_length(1.0));
    let root =
        rig.spawn((Solid::default(), at([20.0, 0.0, 0.0]).with_scale(Vec3::new(-2.0, 3.0, 2.0))));
    let node = rig.spawn((
        ChildOf(root),
        at([5.0, 1.0, 0.0]).with_rotation(Quat::from_rotation_z(FRAC_PI_2)),
    ));
    let mesh = rig.spawn((ChildOf(node), cube, Transform::from_scale(Vec3::new(2.0, 1.0, 1.0))));
    let faller = rig.character([10.0, 8.0, 0.0]);
    rig.ticks(60);
    // The cube's long side is turned upright and tripled, about a centre 3 m up.
    assert_near(rig.feet(faller).y, 6.0, 0.02);
    let ground = rig.state(faller).ground().unwrap().id.body;
    assert_eq!(rig.world().resource::<CollisionWorld>().entity(ground), Some(mesh));
}

#[test]
fn a_character_waits_for_a_scene_and_then_for_its_mesh() {
    let mut rig = Rig::new();
    let (scene, waiter) = (rig.spawn(Solid::default()), rig.character([0.0, 1.0, 0.0]));
    rig.ticks(60);
    let handle = rig.world().resource::<Assets<Mesh>>().reserve_handle();
    rig.spawn((ChildOf(scene), Mesh3d(handle.clone())));
    rig.ticks(60);
    assert!(rig.world().get::<CharacterState>(waiter).is_none());
    let floor = Plane3d::new(Vec3::Y, Vec2::splat(5.0)).into();
    rig.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, floor).unwrap();
    rig.ticks(60);
    assert_near(rig.feet(waiter).y, 0.0, 0.02);
}

#[test]
fn removing_or_editing_a_solid_shows_at_any_frame_rate() {
    let mut rig = Rig::new().floored().at_frame_rate(600);
    let (upper, lower) =
        (rig.block([0.0, 4.5, 0.0], [4.0, 1.0, 4.0]), rig.block([0.0, 1.5, 0.0], [4.0, 1.0, 4.0]));
    let stander = rig.character([0.0, 5.0, 0.0]);
    rig.ticks(5);
    rig.world_mut().entity_mut(upper).remove::<Solid>();
    rig.ticks(60);
    assert_near(rig.feet(stander).y, 2.0, 0.02);
    let mesh = rig.get::<Mesh3d>(lower).id();
    rig.world_mut()
        .resource_mut::<Assets<Mesh>>()
        .insert(mesh, Cuboid::new(4.0, 0.2, 4.0).into())
        .unwrap();
    rig.ticks(30);
    assert_near(rig.feet(stander).y, 1.6, 0.02);
    rig.world_mut().despawn(lower);
    rig.ticks(60);
    assert_near(rig.feet(stander).y, 0.0, 0.02);
}

#[test]
fn strips_and_meshes_without_indices_are_solid() {
    let mut rig = Rig::new();
    let corners = vec![[-2.0, 0.0, -2.0], [-2.0, 0.0, 2.0], [2.0, 0.0, -2.0], [2.0, 0.0, 2.0f32]];
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::default());
    let strip = rig.mesh(strip.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners));
    rig.spawn((strip, Solid::default()));
    assert_near(drop_from(&mut rig, [1.5, 1.0, 1.5]), 0.0, 0.02);
}

#[test]
fn a_mesh_that_cannot_be_used_is_reported_once_by_name() {
    let mut rig = Rig::new();
    rig.listen::<UnusableShape>();
    let mut mesh = Mesh::from(Cuboid::default());
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let mesh = rig.mesh(mesh);
    rig.spawn((mesh, Solid::default(), Name::new("statue")));
    assert!(drop_from(&mut rig, [0.0, 1.0, 0.0]) < -10.0);
    let [report] = rig.heard::<UnusableShape>() else { panic!("not one report") };
    assert!(report.description.contains("statue") && report.description.contains("MAIN_WORLD"));
}

#[test]
fn surfaces_and_layers_reach_the_simulation() {
    let mut rig = Rig::new();
    let (floor, veil) =
        (rig.block([0.0, -0.5, 0.0], [9.0, 1.0, 9.0]), rig.block([0.0, 2.0, 0.0], [9.0, 1.0, 9.0]));
    rig.insert(floor, Solid::default().with_surface(Surface::default().with_tag(7)));
    rig.insert(veil, Solid::default().with_layers(Layers(2)));
    let ghost = Character::default().with_layers(Layers::DEFAULT, Layers::DEFAULT);
    let ghost = rig.spawn((ghost, at([0.0, 4.0, 0.0])));
    assert_near(drop_from(&mut rig, [0.0, 4.0, 0.0]), 2.5, 0.02);
    assert_eq!(rig.state(ghost).ground().unwrap().surface.tag, 7);
}

#[test]
fn the_order_of_spawning_changes_no_bit() {
    let run = |order: [i16; 4]| {
        let mut rig = Rig::new();
        for z in order {
            rig.block([0.0, -0.5, f32::from(z) * -2.0], [2.0, 1.0, 2.0]);
        }
        let walker = rig.character([0.0; 3]);
        rig.hold(walker, forward());
        rig.ticks(60);
        assert!(rig.state(walker).is_grounded());
        (rig.state(walker).hash(), rig.world().resource::<CollisionWorld>().identity())
    };
    assert_eq!(run([0, 1, 2, 3]), run([3, 1, 0, 2]));
}

#[test]
fn solids_are_added_to_a_ready_made_world() {
    let mut rig = Rig::new().floored();
    rig.ticks(5);
    let mut world = freerun::World::new();
    world.insert("table", Body::new(Shape::cuboid([2.0, 2.0, 2.0]).unwrap())).unwrap();
    rig.insert_resource(CollisionWorld::new(world));
    assert_near(drop_from(&mut rig, [0.0, 3.0, 0.0]), 1.0, 0.02);
    assert_near(drop_from(&mut rig, [5.0, 3.0, 0.0]), 0.0, 0.02);
}

#[test]
fn a_rider_is_drawn_steady_on_a_lift_on_every_frame() {
    let mut rig = Rig::new().at_frame_rate(144);
    let deck = rig.mesh(Cuboid::new(4.0, 0.5, 4.0));
    let motion = Motion::oscillate([1.0, 2.0, 0.0], std::f64::consts::PI);
    let lift = rig.spawn((
        Platform::new(motion),
        at([0.0, 3.0, 0.0]),
        children![(deck, at([0.0, 0.25, 0.0]))],
    ));
    let rider = rig.character([0.0, 3.5, 0.0]);
    rig.ticks(60);
    let gap = |rig: &Rig| {
        let feet = rig.get::<CharacterAppearance>(rider).position.to_bevy();
        // The transform is smoothed over steps, which lets a few millimetres of the lift's swing in.
        assert!(rig.get::<Transform>(rider).translation.abs_diff_eq(feet, 0.01));
        feet - rig.get::<Transform>(lift).translation
    };
    let (first, mut highest) = (gap(&rig), 0.0f32);
    assert_near(first.y, 0.5, 0.02);
    // Longer than the world's history is kept.
    for _ in 0..144 * 8 {
        rig.update();
        assert!(gap(&rig).abs_diff_eq(first, 0.002), "{} against {first}", gap(&rig));
        highest = highest.max(rig.get::<Transform>(lift).translation.y);
    }
    assert_near(highest, 5.0, 0.01);
}

#[test]
fn a_solid_moved_by_its_transform_carries_and_turns_its_rider() {
    let mut rig = Rig::new();
    let raft = rig.block([0.0, -0.5, 0.0], [10.0, 1.0, 10.0]);
    let rider = rig.character([0.0, 0.0, -3.0]);
    // It stirs before it sets off, since a floor that has never moved leaves its rider behind.
    rig.ticks(5);
    rig.edit::<Transform>(raft).translation.y -= 0.001;
    rig.ticks(5);
    for _ in 0..60 {
        let mut raft = rig.edit::<Transform>(raft);
        raft.translation.y += 2.0 / 60.0;
        raft.rotate_y(FRAC_PI_2 / 60.0);
        rig.ticks(1);
    }
    assert!(rig.feet(rider).abs_diff_eq(Vec3::new(-3.0, 2.0, 0.0), 0.02), "{}", rig.feet(rider));
    assert_near(rig.get::<Transform>(rider).forward().x, -1.0, 0.01);
}

#[test]
fn a_disabled_solid_blocks_nothing_until_it_is_enabled() {
    for disables_parent in [false, true] {
        let mut rig = Rig::new().floored();
        let wall = rig.spawn((Solid::default(), at([0.0, 1.0, -3.0])));
        let mesh = rig.mesh(Cuboid::new(9.0, 4.0, 1.0));
        let mesh = rig.spawn((mesh, ChildOf(wall)));
        rig.ticks(2);
        let disabled = if disables_parent { wall } else { mesh };
        rig.insert(disabled, Disabled);
        assert!(rig.walk_from_origin().z < -5.0);
        rig.world_mut().entity_mut(disabled).remove::<Disabled>();
        assert_near(rig.walk_from_origin().z, -2.15, 0.01);
    }
}

#[test]
fn triangles_with_no_area_leave_a_doorway_open() {
    let mut rig = Rig::new().floored();
    // Two door posts in one strip, stitched together across the gap by repeated indices.
    let post = |x: f32| [[x, 0.0], [x, 2.0], [x + 1.0, 0.0], [x + 1.0, 2.0]];
    let corners: Vec<_> =
        [post(-3.0), post(2.0)].concat().iter().map(|&[x, y]| [x, y, -3.0]).collect();
    let posts = Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_indices(bevy::mesh::Indices::U32(vec![0, 1, 2, 3, 3, 4, 4, 5, 6, 7]));
    let posts = rig.mesh(posts);
    rig.spawn((posts, Solid::default()));
    let wire = rig.block([0.0, 1.0, -4.0], [9.0, 1.0, 1.0]);
    rig.edit::<Transform>(wire).scale = Vec3::X;
    let end = rig.walk_from_origin();
    assert!(end.z < -5.0 && end.x == 0.0, "{end}");
}
