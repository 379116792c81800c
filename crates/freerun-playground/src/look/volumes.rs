//! Draws what is felt and not collided with: water, lines, ladders, pads and teleporters.

use bevy::prelude::*;
use freerun::{Line, Volume};
use freerun_files::Part;

use super::{Finish, Paint, facets, palette};

/// The radius of a zipline's cable, and of a rail.
const CABLE: f32 = 0.015;
const RAIL: f32 = 0.07;

/// A volume that only tells the game, or sets off a door, is not drawn.
pub(super) fn look_of(part: &Part, volume: &Volume) -> Option<(Mesh, Paint)> {
    if let Some(line) = volume.line {
        let (radius, colour) =
            if line == Line::Rail { (RAIL, palette::SLIDE) } else { (CABLE, palette::HOOK) };
        return Some((tube(part.vertices(), radius)?, Paint::new(Finish::Smooth, colour)));
    }
    let field = |colour: Color, alpha| Paint::new(Finish::Field, colour.with_alpha(alpha));
    let paint = if volume.water {
        let current = Vec2::new(volume.current.x, volume.current.z);
        Paint::new(Finish::Water, palette::WATER).with_flow(current)
    } else if volume.ladder {
        Paint::new(Finish::Rungs, palette::LEDGE.with_alpha(0.9))
    } else if volume.teleport.is_some() {
        field(palette::GHOST, 0.6)
    } else if volume.launch.is_some() {
        field(palette::LAUNCH, 0.5)
    } else if volume.force != freerun::Vec3::ZERO {
        field(palette::MOVING, 0.22)
    } else if volume.gravity.is_some() {
        field(palette::SLIDE, 0.22)
    } else {
        return None;
    };
    Some((facets::mesh(part.vertices(), part.triangles()), paint))
}

fn tube(points: &[[f32; 3]], radius: f32) -> Option<Mesh> {
    let pieces = points.array_windows().filter_map(|&[from, to]| {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let (along, length) = Dir3::new_and_length(to - from).ok()?;
        let piece = Cylinder::new(radius, length).mesh().resolution(8).build();
        Some(
            piece
                .rotated_by(Quat::from_rotation_arc(Vec3::Y, *along))
                .translated_by(from.midpoint(to)),
        )
    });
    pieces.reduce(|mut whole, piece| {
        whole.merge(&piece).expect("cylinders have the same attributes");
        whole
    })
}
