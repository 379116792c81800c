//! A sign at each station, with its name and what to try there.

use bevy::prelude::*;
use bevy_egui::egui::{ColorImage, pos2};
use bevy_freerun::prelude::*;
use freerun::{Moment, Ray};
use freerun_files::Place;

use super::lettering::{self, Line, Typesetter};
use super::palette::{self, on_screen};
use super::{Finish, Paint};
use crate::ui::theme;
use crate::venue::{Scenery, Venue};

const BOARD: Vec2 = Vec2::new(2.6, 1.3);
/// The middle of the board, from a station's feet: to the left and ahead, clear of the way.
const OFFSET: Vec3 = Vec3::new(-3.0, 2.1, -3.0);

pub(super) fn spawn(
    mut commands: Commands,
    venue: Res<Venue>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<Paint>>,
    mut images: ResMut<Assets<Image>>,
) {
    let mut typesetter = Typesetter::new();
    let face = meshes.add(Rectangle::from_size(BOARD));
    let frame = meshes.add(Cuboid::from_size((BOARD + 0.08).extend(0.08)));
    let post = meshes.add(Cylinder::new(0.05, OFFSET.y));
    let metal = MeshMaterial3d(paints.add(Paint::new(Finish::Smooth, palette::SLATE)));
    for (number, station) in (1..).zip(venue.level.stations()) {
        let picture = images.add(lettering::texture(page(&mut typesetter, number, station)));
        let feet = Transform::from_translation(station.position.to_bevy())
            .looking_to(station.facing().to_bevy(), Vec3::Y);
        commands.spawn((
            feet * Transform::from_translation(offset(&feet, venue.level.world()))
                .with_rotation(Quat::from_rotation_y(0.45)),
            (Mesh3d(face.clone()), Scenery),
            MeshMaterial3d(paints.add(Paint::picture(picture))),
            children![
                (Mesh3d(frame.clone()), metal.clone(), Transform::from_xyz(0.0, 0.0, -0.05)),
                (
                    Mesh3d(post.clone()),
                    metal.clone(),
                    Transform::from_xyz(0.0, -0.5 * OFFSET.y - 0.1, -0.12)
                ),
            ],
        ));
    }
}

/// On a small platform the sign comes nearer, until its post has ground under it.
fn offset(feet: &Transform, world: &freerun::World) -> Vec3 {
    let stands = |offset: &Vec3| {
        let board = feet.transform_point(*offset).as_dvec3().to_freerun();
        Ray::new(board, -freerun::Vec3::Y, OFFSET.y + 0.2, Moment::new(0, crate::TICK_RATE))
            .cast(world)
            .is_some()
    };
    let nearer = [1.0, 0.8, 0.6].map(|share| OFFSET * Vec3::new(share, 1.0, share));
    nearer.into_iter().find(stands).unwrap_or(OFFSET)
}

fn page(typesetter: &mut Typesetter, number: usize, station: &Place) -> ColorImage {
    let mut page = ColorImage::filled([512, 256], on_screen(palette::INK));
    let stripe = 10 * page.width();
    page.pixels[..stripe].fill(theme::accent());
    let title = format!("{number}  {}", station.name);
    for (text, top, size, colour) in
        [(&title, 26.0, 56.0, theme::TEXT), (&station.hint, 106.0, 34.0, theme::DIM)]
    {
        typesetter.write(&mut page, &Line { text, corner: pos2(26.0, top), size, colour });
    }
    page
}
