//! The hook, and the rope from the right hand to it.

use std::f32::consts::{PI, TAU};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::RopeCue;

use super::Figure;
use crate::look::Paint;

const LINKS: usize = 20;

#[derive(Resource)]
pub(super) struct Tackle {
    link: Handle<Mesh>,
    hook: Handle<Mesh>,
}

impl FromWorld for Tackle {
    fn from_world(world: &mut World) -> Self {
        let mut hook = Mesh::from(Cone::new(0.07, 0.34));
        for prong in 0..3 {
            let turn = Quat::from_rotation_y(prong as f32 * TAU / 3.0) * Quat::from_rotation_x(1.1);
            let claw =
                Mesh::from(Cone::new(0.04, 0.3)).translated_by(Vec3::Y * 0.15).rotated_by(turn);
            hook.merge(&claw.translated_by(Vec3::NEG_Y * 0.14))
                .expect("cones have the same attributes");
        }
        let link = Cylinder::new(1.0, 1.0).mesh().resolution(6).build();
        Self { link: world.add_asset(link), hook: world.add_asset(hook) }
    }
}

/// A link by its number from the hand, or after the last of them the hook.
#[derive(Component)]
pub(super) struct Piece(usize);

impl Tackle {
    pub fn spawn(
        &self,
        commands: &mut Commands,
        figure: Entity,
        rope: Handle<Paint>,
        hook: Handle<Paint>,
    ) {
        for index in 0..=LINKS {
            let (mesh, paint) =
                if index < LINKS { (&self.link, &rope) } else { (&self.hook, &hook) };
            let look = (Mesh3d(mesh.clone()), MeshMaterial3d(paint.clone()), NotShadowCaster);
            commands.spawn((Piece(index), look, Visibility::Hidden, ChildOf(figure)));
        }
    }
}

pub(super) fn draw(
    figures: Query<(&Figure, &CharacterCues)>,
    mut pieces: Query<(&Piece, &ChildOf, &mut Transform, &mut Visibility), Without<CameraRig>>,
    camera: Single<&Transform, With<CameraRig>>,
) {
    for (&Piece(index), owner, mut transform, mut visibility) in &mut pieces {
        let Ok((figure, cues)) = figures.get(owner.parent()) else { continue };
        visibility.set_if_neq(if cues.rope.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let Some(rope) = cues.rope else { continue };
        let body = cues.body.to_bevy();
        let hand = figure.hand(1, cues);
        let link = index.min(LINKS - 1);
        let [from, to] = [link, link + 1].map(|end| joint(&rope, hand, *body.down(), end));
        // Far pieces are drawn larger than life, or they would vanish between pixels.
        let distance = camera.translation.distance(from);
        let (translation, scale) = if index < LINKS {
            let radius = 0.004 + 0.0018 * distance;
            (from.midpoint(to), Vec3::new(radius, from.distance(to), radius))
        } else {
            (to, Vec3::splat(1.0 + 0.06 * distance))
        };
        let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        *transform = GlobalTransform::from(Transform { translation, rotation, scale })
            .reparented_to(&body.into());
    }
}

/// Where a link begins. Each bend of a wrapped rope takes a link from the hook's end, and the rest
/// hang between the hand and the nearest bend.
fn joint(rope: &RopeCue, hand: Vec3, down: Vec3, link: usize) -> Vec3 {
    let ahead = || rope.points().skip(1).map(ToBevy::to_bevy);
    let loose = (LINKS + 1).saturating_sub(ahead().count()).max(1);
    match link.checked_sub(loose) {
        Some(bend) => ahead().nth(bend).unwrap_or(hand),
        None => {
            along(rope, [hand, ahead().next().unwrap_or(hand)], down, link as f32 / loose as f32)
        }
    }
}

/// The point a `share` of the way from the hand to where the rope is held.
fn along(rope: &RopeCue, [hand, hook]: [Vec3; 2], down: Vec3, share: f32) -> Vec3 {
    let span = hand.distance(hook);
    let droop = if rope.attached {
        // A parabola that sags by s is longer than its span by 8s²/3 over the span.
        (0.375 * span * rope.slack).sqrt().min(0.15 * span) * 4.0 * share * (1.0 - share)
    } else {
        0.02 * span.min(15.0) * (PI * share).sin() * (2.5 * TAU * share - 0.5 * span).sin()
    };
    hand.lerp(hook, share) + down * droop
}
