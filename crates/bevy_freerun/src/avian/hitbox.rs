//! A character's own collider.

use avian3d::prelude::*;
use bevy::prelude::*;
use freerun::Game;

use crate::{Character, CharacterAppearance, CharacterRules, MovementRules, ToBevy};

/// On a character: the entity of its kinematic capsule, which sensors, rays and bullets meet.
///
/// It is an entity of its own because it is at the latest tick, while the character's `Transform`
/// is between ticks. Add `CollisionLayers` or `CollisionEventsEnabled` to it as you need.
#[derive(Component, Debug, Reflect)]
#[reflect(Component, Debug)]
#[relationship_target(relationship = HitboxOf, linked_spawn)]
pub struct Hitbox(Entity);

impl Hitbox {
    /// The capsule's entity.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// On a capsule: the character that it belongs to.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[relationship(relationship_target = Hitbox)]
pub struct HitboxOf(pub Entity);

/// Figures that a game drives, such as ghosts, have no body.
#[cfg(feature = "net")]
type Bodily = Or<(With<Character>, With<crate::RemotePlayer>)>;
#[cfg(not(feature = "net"))]
type Bodily = With<Character>;

type Shown<'a, G> =
    (Entity, &'a CharacterAppearance<G>, Option<&'a CharacterRules<G>>, Option<&'a Hitbox>);

pub(super) fn place_hitboxes<G: Game>(
    mut commands: Commands,
    characters: Query<Shown<G>, Bodily>,
    mut hitboxes: Query<(&mut Position, &mut Rotation, &mut Collider), With<HitboxOf>>,
    rules: Res<MovementRules<G>>,
) {
    for (entity, appearance, own_rules, hitbox) in &characters {
        let capsule = appearance.latest().capsule(rules.unless(own_rules));
        let (radius, length) = (capsule.radius, (capsule.height - 2.0 * capsule.radius).max(0.0));
        let (centre, turn) = (capsule.centre().to_bevy(), appearance.latest().frame.to_bevy());
        let Some(hitbox) = hitbox else {
            let at = Transform::from_translation(centre).with_rotation(turn);
            commands.spawn((
                HitboxOf(entity),
                RigidBody::Kinematic,
                Collider::capsule(radius, length),
                at,
            ));
            continue;
        };
        if let Ok((mut position, mut rotation, mut collider)) = hitboxes.get_mut(hitbox.0) {
            position.set_if_neq(Position(centre));
            rotation.set_if_neq(Rotation(turn));
            let size = collider.shape().as_capsule().map(|was| Vec2::new(was.radius, was.height()));
            if size.is_some_and(|size| !size.abs_diff_eq(Vec2::new(radius, length), 1e-4)) {
                *collider = Collider::capsule(radius, length);
            }
        }
    }
}
