//! Draws the level: with its own materials if it has any, and otherwise by what each part is for.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::BodyKey;
use freerun_files::{Part, Purpose};

use super::{Finish, Paint, facets, gltf, obj, palette};
use crate::venue::Venue;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, begin)
        .add_systems(Update, (gltf::finish.run_if(resource_exists::<gltf::Loading>), move_parts));
}

#[derive(Component)]
struct Moving(BodyKey);

fn begin(world: &mut World) {
    if !(gltf::begin(world) || obj::spawn(world)) {
        paint_parts(world, |_| true);
    }
}

/// Draws the chosen parts from their collision meshes.
pub(super) fn paint_parts(world: &mut World, chosen: impl Fn(&Part) -> bool) {
    world.resource_scope(|world, venue: Mut<Venue>| {
        for part in venue.level.parts().iter().filter(|part| part.is_visible() && chosen(part)) {
            let mesh = world.add_asset(facets::mesh(part.vertices(), part.triangles()));
            let paint: Handle<Paint> = world.add_asset(paint_for(part));
            let mut drawn =
                world.spawn((Mesh3d(mesh), MeshMaterial3d(paint), part.pose().to_bevy()));
            if part.moves() {
                drawn.insert(Moving(part.key()));
            }
        }
    });
}

fn paint_for(part: &Part) -> Paint {
    let surface = part.surface();
    let conveyor = surface.conveyor.to_bevy().xz();
    if conveyor != Vec2::ZERO {
        return Paint::new(Finish::Arrows, palette::MOVING).with_flow(conveyor);
    }
    if surface.launch != freerun::Vec3::ZERO {
        let corners = part.vertices().iter().map(|&corner| Vec3::from(corner).xz());
        let centre = corners.sum::<Vec2>() / part.vertices().len() as f32;
        return Paint::new(Finish::Rings, palette::LAUNCH).with_flow(centre);
    }
    let colour = match part.purpose() {
        Purpose::Rock => return Paint::new(Finish::Strata, palette::ROCK),
        Purpose::Ground => palette::SAND,
        Purpose::Structure => palette::SLATE,
        Purpose::Wall => palette::WALL,
        Purpose::Ledge => palette::LEDGE,
        Purpose::Roof | Purpose::Slope => palette::SLIDE,
        Purpose::Anchor => palette::HOOK,
        _ if part.moves() => palette::MOVING,
        _ => palette::CHALK,
    };
    Paint::new(Finish::Grid, colour)
}

fn move_parts(
    mut parts: Query<(&Moving, &mut Transform)>,
    (world, clock, rules): (Res<CollisionWorld>, Res<FreerunClock>, Res<MovementRules>),
) {
    for (moving, mut transform) in &mut parts {
        if let Some(pose) = world.shown_pose(moving.0, &clock, &rules) {
            *transform = pose.to_bevy();
        }
    }
}
