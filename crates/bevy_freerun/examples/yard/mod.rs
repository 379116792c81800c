//! The level that the examples share: a floor, two walls to run on, a ledge, a beam and a lift.

use bevy::prelude::*;
use bevy_freerun::freerun::Motion;
use bevy_freerun::prelude::*;

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut block = |centre: [f32; 3], size: [f32; 3], hue: f32| {
        (
            Mesh3d(meshes.add(Cuboid::from_size(size.into()))),
            MeshMaterial3d(materials.add(Color::hsl(hue, 0.35, 0.55))),
            Transform::from_translation(centre.into()),
            Solid::default(),
        )
    };
    commands.spawn(block([0.0, -0.5, 0.0], [400.0, 1.0, 400.0], 110.0));
    commands.spawn(block([-5.0, 3.0, -25.0], [1.0, 6.0, 24.0], 210.0));
    commands.spawn(block([5.0, 3.0, -35.0], [1.0, 6.0, 24.0], 210.0));
    commands.spawn(block([0.0, 1.25, -55.0], [8.0, 2.5, 6.0], 40.0));
    commands.spawn(block([0.0, 18.0, -35.0], [20.0, 1.0, 1.0], 0.0));
    let lift = Platform::new(Motion::oscillate([0.0, 15.0, 0.0], 16.0).with_phase(-4.0));
    commands.spawn((block([8.0, 15.0, -12.0], [4.0, 0.5, 4.0], 280.0), lift));

    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.insert_resource(ClearColor(Color::hsl(205.0, 0.6, 0.75)));
}
