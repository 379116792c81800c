//! Draws the route as a line, and paints what can be reached on the floor.

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun_nav::{Access, Tile};

use super::{Shown, Survey};
use crate::look::palette;

pub(super) const LEGEND: &str =
    "Green: on foot. Yellow: by moves. Orange: with an ability. Pink: no way back. Dark: not found";

/// How far above the floor a route and a tile are drawn, and how tall an exit's mark is, in metres.
const ROUTE_HEIGHT: f32 = 0.25;
const TILE_HEIGHT: f32 = 0.06;
const EXIT_HEIGHT: f32 = 8.0;
/// The share of a tile's width that is painted, so that its size can be seen.
const PAINTED: f32 = 0.9;
const OPACITY: f32 = 0.6;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (draw_lines, paint_tiles.run_if(resource_changed::<Survey>)));
}

#[derive(Component)]
struct Tiles;

fn draw_lines(shown: Res<Shown>, survey: Res<Survey>, mut gizmos: Gizmos) {
    let points = shown.route.as_ref().map_or(&[][..], |route| route.points());
    let raised = |point: &freerun::DVec3| point.to_bevy() + Vec3::Y * ROUTE_HEIGHT;
    gizmos.linestrip(points.iter().map(raised), palette::LAUNCH);
    if let Some(goal) = points.last() {
        gizmos.sphere(raised(goal), ROUTE_HEIGHT, palette::LAUNCH);
    }
    for escape in survey.0.iter().flat_map(|reach| reach.escapes()) {
        let foot = escape.position.to_bevy();
        gizmos.arrow(foot + Vec3::Y * EXIT_HEIGHT, foot, palette::LAUNCH);
    }
}

fn colour_of(tile: &Tile) -> Color {
    match tile.access {
        _ if tile.is_pit => palette::LAUNCH,
        Access::Walking => palette::MOVING,
        Access::Moves => palette::LEDGE,
        Access::Abilities => palette::HOOK,
        _ => palette::INK,
    }
}

fn paint_tiles(
    mut commands: Commands,
    survey: Res<Survey>,
    earlier: Query<Entity, With<Tiles>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    earlier.iter().for_each(|tiles| commands.entity(tiles).despawn());
    let Some(reach) = &survey.0 else { return };
    let corners = reach.tiles().iter().flat_map(|tile| {
        let colour = colour_of(tile).with_alpha(OPACITY).to_linear().to_f32_array();
        let corners = tile.corners.map(|corner| corner.to_bevy());
        let middle = corners[0].midpoint(corners[2]);
        [0, 1, 2, 0, 2, 3]
            .map(|at| (middle.lerp(corners[at], PAINTED) + Vec3::Y * TILE_HEIGHT, colour))
    });
    let (positions, colours): (Vec<Vec3>, Vec<[f32; 4]>) = corners.unzip();
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals();
    let material = StandardMaterial {
        unlit: true,
        alpha_mode: AlphaMode::Blend,
        cull_mode: None,
        ..default()
    };
    commands.spawn((
        Tiles,
        Mesh3d(meshes.add(mesh)),
        MeshMaterial3d(materials.add(material)),
        NotShadowCaster,
    ));
}
