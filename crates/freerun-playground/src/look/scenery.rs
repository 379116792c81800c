//! Draws the level: with its own materials if it has any, and otherwise by what each part is for.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::BodyKey;
use freerun_files::{Part, Purpose};

use super::{Finish, Paint, facets, gltf, obj, palette, volumes};
use crate::venue::{Furnish, Scenery, Venue};

pub fn plugin(app: &mut App) {
    let finish = gltf::finish.run_if(resource_exists::<gltf::Loading>);
    app.add_systems(Update, (begin.in_set(Furnish), finish, move_parts).chain());
}

#[derive(Component)]
struct Moving(BodyKey);

fn begin(world: &mut World) {
    if !(gltf::begin(world) || obj::spawn(world)) {
        paint_parts(world, |_| true);
    }
}

/// Draws the chosen parts from their collision meshes, and the volumes that have no look of their own.
pub(super) fn paint_parts(world: &mut World, chosen: impl Fn(&Part) -> bool) {
    let parts = world.resource::<Venue>().level.parts();
    // A map has its water twice: as brushes to swim in, and as a surface to see.
    let is_surface = |part: &Part| part.purpose() == Purpose::Water && part.volume().is_none();
    let has_surfaces = parts.iter().any(is_surface);
    let look_of = |part: &Part| match part.volume() {
        Some(volume) if volume.water && has_surfaces && !part.is_visible() => None,
        Some(volume) => volumes::look_of(part, volume),
        None => part
            .is_visible()
            .then(|| (facets::mesh(part.vertices(), part.triangles()), paint_for(part))),
    };
    // Gathered first, since `resource_scope` would mark the venue as changed.
    let drawn: Vec<_> = (parts.iter().filter(|part| chosen(part) || !part.is_visible()))
        .filter_map(|part| {
            Some((look_of(part)?, part.pose(), part.moves().then_some(Moving(part.key()))))
        })
        .collect();
    for ((mesh, paint), pose, moving) in drawn {
        let is_clear = paint.alpha_mode() != AlphaMode::Opaque;
        let look = (Mesh3d(world.add_asset(mesh)), MeshMaterial3d::<Paint>(world.add_asset(paint)));
        let mut entity = world.spawn((look, pose.to_bevy(), Scenery));
        if is_clear {
            entity.insert(NotShadowCaster);
        }
        if let Some(moving) = moving {
            entity.insert(moving);
        }
    }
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
    if surface.ladder {
        return Paint::new(Finish::Rungs, palette::LEDGE);
    }
    let colour = match part.purpose() {
        Purpose::Rock => return Paint::new(Finish::Strata, palette::ROCK),
        Purpose::Water => return Paint::new(Finish::Water, palette::WATER),
        Purpose::Ground => palette::SAND,
        Purpose::Structure => palette::SLATE,
        Purpose::Wall => palette::WALL,
        Purpose::Ledge => palette::LEDGE,
        Purpose::Roof | Purpose::Slope => palette::SLIDE,
        Purpose::Anchor => palette::HOOK,
        _ if part.moves() && part.colour().is_none() => palette::MOVING,
        _ => part.colour().map_or(palette::CHALK, |[r, g, b, _]| Color::linear_rgb(r, g, b)),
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
