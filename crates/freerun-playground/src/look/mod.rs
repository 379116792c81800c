//! How the world looks: sky, sun, camera and the level itself.

mod facets;
mod gltf;
mod lettering;
mod obj;
mod paint;
pub mod palette;
pub mod scenery;
mod signs;
mod volumes;

use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{
    CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster, ShadowFilteringMethod,
};
use bevy::prelude::*;
use bevy_freerun::prelude::*;

pub use self::gltf::Loading as LoadingScenery;
pub use self::paint::{Finish, Paint};
use crate::play::Hero;
use crate::ui::{Shortcut, on};
use crate::venue::Furnish;

/// The render layer of what casts a shadow and is not seen.
pub const SHADOW_ONLY: usize = 1;
/// Degrees from the bottom of the view to the top, at rest and at great speed.
const FIELD_OF_VIEW: (f32, f32) = (68.0, 80.0);
/// A flyer is far from the camera, so in third person the view narrows to this.
const CHASING_FIELD_OF_VIEW: f32 = 52.0;
/// Where a third-person camera aims, from the head: on foot, in a slide and in flight.
const OFFSETS: [Vec3; 3] =
    [Vec3::new(0.55, 0.2, 0.0), Vec3::new(0.55, 0.7, 0.0), Vec3::new(0.0, 1.5, 0.0)];
const SKY_RADIUS: f32 = 20_000.0;

pub fn plugin(app: &mut App) {
    app.add_plugins((paint::plugin, scenery::plugin))
        .add_systems(Startup, spawn_daylight)
        .add_systems(Update, signs::spawn.in_set(Furnish))
        .add_systems(Update, (follow_hero, swap_perspective.run_if(on(Shortcut::Perspective))));
}

pub fn camera(perspective: Perspective) -> impl Bundle {
    let mut rig = CameraRig::default();
    rig.perspective = perspective;
    let fov = FIELD_OF_VIEW.0.to_radians();
    let fog = FogFalloff::Exponential { density: paint::HAZE_DENSITY };
    (
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov, near: 0.05, far: SKY_RADIUS, ..default() }),
        // The palette is chosen as it is to be seen.
        Tonemapping::None,
        DistanceFog { color: palette::HAZE, falloff: fog, ..default() },
        rig,
    )
}

/// Gives up smooth edges and far shadows, which take most of a software renderer's time.
pub fn economise(
    mut commands: Commands,
    camera: Single<Entity, With<Camera3d>>,
    sun: Single<Entity, With<DirectionalLight>>,
) {
    commands.entity(*camera).insert((Msaa::Off, ShadowFilteringMethod::Hardware2x2));
    let near = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 20.0, ..default() };
    commands.entity(*sun).insert(near.build());
    commands.insert_resource(DirectionalLightShadowMap { size: 1024 });
}

/// The strengths are for a level's own materials, and match the light that [`Paint`] gives itself.
fn spawn_daylight(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<Paint>>,
    mut gizmos: ResMut<GizmoConfigStore>,
) {
    let color = Color::srgb(1.0, 0.94, 0.82);
    commands.spawn((
        DirectionalLight { color, illuminance: 2400.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder {
            first_cascade_far_bound: 10.0,
            maximum_distance: 400.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-0.62, 0.68, 0.39).looking_at(Vec3::ZERO, Vec3::Y),
        RenderLayers::from_layers(&[0, SHADOW_ONLY]),
    ));
    let color = Color::srgb(0.88, 0.92, 1.0);
    commands.insert_resource(GlobalAmbientLight { color, brightness: 700.0, ..default() });
    commands.spawn((
        Mesh3d(meshes.add(Sphere::new(SKY_RADIUS))),
        MeshMaterial3d(paints.add(Paint::new(Finish::Sky, Color::WHITE))),
        NotShadowCaster,
        NoFrustumCulling,
    ));
    gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 2.5;
}

fn follow_hero(
    hero: Single<(Entity, &CharacterAppearance, &CharacterCues), With<Hero>>,
    camera: Single<(&mut CameraRig, &mut Projection)>,
    time: Res<Time>,
    mut rush: Local<f32>,
) {
    let (mut rig, mut projection) = camera.into_inner();
    let (entity, appearance, cues) = *hero;
    let [on_foot, sliding, flying] = OFFSETS;
    let flight = SmoothStepCurve.sample_clamped(cues.weights.fly);
    rig.target = Some(entity);
    rig.offset = on_foot.lerp(sliding, cues.weights.slide).lerp(flying, flight);
    if let Projection::Perspective(lens) = &mut *projection {
        let haste = f32::inverse_lerp(7.0, 35.0, appearance.velocity.length()).clamp(0.0, 1.0);
        rush.smooth_nudge(&haste, 5.0, time.delta_secs());
        let chase = if rig.perspective == Perspective::ThirdPerson { flight } else { 0.0 };
        lens.fov = FIELD_OF_VIEW
            .0
            .lerp(FIELD_OF_VIEW.1, *rush)
            .lerp(CHASING_FIELD_OF_VIEW, chase)
            .to_radians();
    }
}

fn swap_perspective(mut rig: Single<&mut CameraRig>) {
    rig.perspective = match rig.perspective {
        Perspective::FirstPerson => Perspective::ThirdPerson,
        _ => Perspective::FirstPerson,
    };
}
