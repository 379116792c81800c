//! A jointed figure for every character, posed by its cues.

mod poses;
mod rigged;
mod rope;
mod skeleton;
mod stance;
mod trail;
mod wardrobe;

use std::f32::consts::{PI, TAU};

use bevy::camera::visibility::{RenderLayers, VisibilitySystems};
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Appearance, Cues};

pub use self::rigged::{Cast, Casting, cast};
use self::skeleton::{Bone, FOREARM, Reach, Skeleton};
use self::stance::{Gait, Stance};
use self::wardrobe::{Cloth, Wardrobe};
use crate::look::{Finish, Paint, SHADOW_ONLY, palette};
use crate::play::Hero;

/// The height that the figure is built to.
const HEIGHT: f32 = 1.8;
/// A camera nearer to the eyes than this is inside the figure.
const INSIDE: f32 = 0.6;

pub fn plugin(app: &mut App) {
    app.init_resource::<Wardrobe>()
        .init_resource::<rope::Tackle>()
        .add_observer(squash)
        .add_systems(
            Update,
            ((dress, rigged::choose_animations, rigged::dress).chain(), hide_near_ghosts),
        )
        .add_systems(
            PostUpdate,
            (animate, rigged::follow, pose, rope::draw, trail::draw)
                .chain()
                .after(FreerunSystems::Camera)
                .before(FreerunSystems::Animation)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate),
        );
}

/// Makes a character's figure see-through.
#[derive(Component)]
pub struct Ghost;

#[derive(Component, Default)]
#[require(Visibility, trail::Trail)]
struct Figure {
    gait: Gait,
    /// Radians from where the character looks to where the figure faces.
    heading: f32,
    aim: f32,
    /// The hook or the rope's nearest bend, or where that last was.
    hook: Vec3,
    skeleton: Skeleton,
    /// From the skeleton to the character.
    root: Transform,
    /// Whether it is seen from inside, where only the arm with the hook shows.
    inside: bool,
}

type Undressed = (With<CharacterCues>, Without<Figure>);

fn dress(
    mut commands: Commands,
    characters: Query<(Entity, Option<&RemotePlayer>, Has<Ghost>), Undressed>,
    (wardrobe, tackle): (Res<Wardrobe>, Res<rope::Tackle>),
    mut paints: ResMut<Assets<Paint>>,
) {
    for (entity, remote, is_ghost) in &characters {
        let others = &palette::SUITS[1..];
        let suit =
            remote.map_or(palette::SUITS[0], |remote| others[remote.id.0 as usize % others.len()]);
        let [suit, dark, light] =
            [suit, palette::INK.lighter(0.03), palette::CHALK].map(|colour| {
                let ghostly = Paint::new(Finish::Ghost, palette::GHOST.with_alpha(0.8));
                paints.add(if is_ghost { ghostly } else { Paint::new(Finish::Smooth, colour) })
            });
        commands.entity(entity).insert(Figure::default());
        for (bone, cloth, mesh) in &wardrobe.0 {
            let paint = match cloth {
                Cloth::Suit => suit.clone(),
                Cloth::Dark => dark.clone(),
                Cloth::Light => light.clone(),
            };
            let piece =
                (*bone, Mesh3d(mesh.clone()), MeshMaterial3d(paint), RenderLayers::default());
            commands.spawn((piece, ChildOf(entity))).insert_if(NotShadowCaster, || is_ghost);
        }
        tackle.spawn(&mut commands, entity, dark, suit);
    }
}

/// A ghost in the very place of the hero would only flicker on its surface.
fn hide_near_ghosts(
    hero: Single<&Transform, With<Hero>>,
    mut ghosts: Query<(&Transform, &mut Visibility), With<Ghost>>,
) {
    for (ghost, mut visibility) in &mut ghosts {
        let apart = ghost.translation.distance(hero.translation) > 0.1;
        visibility.set_if_neq(if apart { Visibility::Inherited } else { Visibility::Hidden });
    }
}

fn squash(happened: On<CharacterEvent>, mut figures: Query<&mut Figure>) {
    if let freerun::Event::Landed { speed, .. } = happened.event
        && let Ok(mut figure) = figures.get_mut(happened.entity)
    {
        figure.gait.squash = (speed / 14.0).min(1.0);
    }
}

fn animate(
    mut figures: Query<(&mut Figure, &CharacterAppearance, &CharacterCues)>,
    camera: Single<&Transform, With<CameraRig>>,
    rules: Res<MovementRules>,
    time: Res<Time>,
) {
    for (mut figure, appearance, cues) in &mut figures {
        figure.root.scale =
            Vec3::splat(rules.for_profile(appearance.profile).tuning().body.height / HEIGHT);
        figure.inside = camera.translation.distance(cues.eye.position.to_bevy()) < INSIDE;
        figure.follow(appearance, cues, time.delta_secs());
    }
}

impl Figure {
    fn follow(&mut self, appearance: &Appearance, cues: &Cues, dt: f32) {
        let (body, weights) = (cues.body.to_bevy(), &cues.weights);
        let velocity =
            body.rotation.inverse() * (appearance.velocity - appearance.base_velocity).to_bevy();
        self.gait.advance(velocity, dt);
        self.aim.smooth_nudge(&f32::from(cues.rope.is_some()), 25.0, dt);
        self.hook =
            cues.rope.map_or(self.hook, |rope| rope.points().nth(1).unwrap_or(rope.hook).to_bevy());

        // The legs run the way the character goes, unless the body has a facing of its own. A flyer,
        // a climber and a swinger face the look.
        let free = appearance.facing.is_none()
            && appearance.clip == ""
            && weights.fly.max(weights.mantle).max(weights.swing) < 0.01
            && velocity.xz().length() > 1.0;
        let wanted = if free { f32::atan2(-velocity.x, -velocity.z) } else { 0.0 };
        self.heading =
            shortest(self.heading + shortest(wanted - self.heading) * (1.0 - (-12.0 * dt).exp()));
        let slope = f32::atan2(velocity.y, velocity.xz().length()) * weights.slide;
        self.root.rotation = Quat::from_rotation_y(self.heading) * Quat::from_rotation_x(slope);

        let mut stance = Stance::blended(weights, &self.gait).in_modes(cues, &self.gait);
        stance.head.x += 0.5 * appearance.pitch * (1.0 - weights.fly);
        stance.head.y -= 50.0 * self.heading.sin();
        let hook = (body * self.root).compute_affine().inverse().transform_point3(self.hook);
        let reach =
            Reach { hook, aim: self.aim, hang: weights.swing, wings: stance::spread(weights.fly) };
        self.skeleton = Skeleton::posed(&stance, &reach);
    }

    /// A bone, relative to the character.
    fn bone(&self, bone: Bone, cues: &Cues) -> Transform {
        if !(self.inside && self.shows(bone)) {
            return self.root * self.skeleton.bone(bone);
        }
        // Seen from inside, the arm rises into the corner of the view.
        let eye = cues.eye.to_bevy();
        let elbow = eye * Vec3::new(0.24, -0.6 + 0.3 * self.aim, -0.3);
        let way = (self.hook - elbow).normalize_or_zero() + *eye.forward() * 0.8;
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Y, way.normalize_or(*eye.forward()));
        GlobalTransform::from(Transform { translation: elbow, rotation, scale: Vec3::splat(0.75) })
            .reparented_to(&cues.body.to_bevy().into())
    }

    fn shows(&self, bone: Bone) -> bool {
        !self.inside || matches!(bone, Bone::Forearm(1)) && self.aim > 0.05
    }

    /// A hand, in the world.
    fn hand(&self, side: usize, cues: &Cues) -> Vec3 {
        cues.body.to_bevy() * self.bone(Bone::Forearm(side), cues) * (Vec3::NEG_Y * FOREARM)
    }
}

fn shortest(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

fn pose(
    figures: Query<(&Figure, &CharacterCues, Has<AnimatedFigure>)>,
    mut pieces: Query<(&Bone, &ChildOf, &mut Transform, &mut RenderLayers)>,
) {
    for (&bone, owner, mut transform, mut layers) in &mut pieces {
        if let Ok((figure, cues, is_rigged)) = figures.get(owner.parent()) {
            *transform = figure.bone(bone, cues);
            layers.set_if_neq(if is_rigged && !figure.inside {
                RenderLayers::none()
            } else if figure.shows(bone) {
                default()
            } else {
                RenderLayers::layer(SHADOW_ONLY)
            });
        }
    }
}
