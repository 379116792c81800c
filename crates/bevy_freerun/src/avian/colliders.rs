//! Keeps Avian's colliders in the collision world.

use std::sync::Arc;

use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::{Body, Error, Game, Layers, Pose, Revision, Surface, Volume};

use super::shapes::pieces_of;
use crate::level::{Doors, Identity, Origin, ShapeReporter};
use crate::{CollisionWorld, HitboxOf, MovementRules, MovementVolume, ReplicatedBody, ToFreerun};

/// The flags, tag, conveyor and launch velocity of an Avian collider.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct ColliderSurface(pub Surface);

/// Keeps an Avian collider, such as a bullet's, out of what characters walk on and are pushed by.
/// It still meets their [`Hitbox`](crate::Hitbox).
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct NotSolid;

#[derive(QueryData)]
struct SolidCollider {
    entity: Entity,
    collider: &'static Collider,
    position: &'static Position,
    rotation: &'static Rotation,
    layers: &'static CollisionLayers,
    attachment: Option<(&'static ColliderOf, &'static ColliderTransform)>,
    surface: Option<&'static ColliderSurface>,
    volume: Option<&'static MovementVolume>,
    name: Option<&'static Name>,
}

#[derive(QueryData)]
struct PhysicsBody {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    linear: &'static LinearVelocity,
    angular: &'static AngularVelocity,
    centre: &'static ComputedCenterOfMass,
}

impl PhysicsBodyItem<'_, '_> {
    /// Where a kinematic body will be after the physics step that follows this tick. A dynamic
    /// one may yet be stopped, so it counts as being where it is.
    fn after(&self, seconds: f32) -> Transform {
        let now = Transform::from_translation(self.position.0).with_rotation(self.rotation.0);
        if !self.kind.is_kinematic() {
            return now;
        }
        let rotation = Quat::from_scaled_axis(self.angular.0 * seconds) * now.rotation;
        let swing = now.rotation * self.centre.0 - rotation * self.centre.0;
        Transform::from_translation(now.translation + self.linear.0 * seconds + swing)
            .with_rotation(rotation)
    }
}

type Blocking = (Without<Sensor>, Without<NotSolid>, Without<HitboxOf>);
type Counted = (Or<(Blocking, With<MovementVolume>)>, Without<ColliderDisabled>);
type Unbuilt = Or<(With<ColliderConstructor>, With<ColliderConstructorHierarchy>)>;

#[derive(SystemParam)]
pub(super) struct Colliders<'w, 's> {
    solid: Query<'w, 's, SolidCollider, Counted>,
    bodies: Query<'w, 's, PhysicsBody>,
    disabled: Query<'w, 's, (), Or<(With<RigidBodyDisabled>, With<Disabled>)>>,
    replicated: Query<'w, 's, &'static ReplicatedBody>,
    doors: Doors<'w, 's>,
    unbuilt: Query<'w, 's, Entity, Unbuilt>,
}

impl Colliders<'_, '_> {
    fn counts(&self, collider: &SolidColliderItem) -> bool {
        !collider.attachment.is_some_and(|(of, _)| self.disabled.contains(of.body))
    }

    fn replicated(&self, collider: &SolidColliderItem) -> Option<(Entity, ReplicatedBody, Pose)> {
        let (of, at) = collider.attachment?;
        let within = Transform::from_translation(at.translation).with_rotation(at.rotation.0);
        Some((of.body, *self.replicated.get(of.body).ok()?, within.to_freerun()))
    }

    /// A collider's pose at the end of a tick of `seconds`, and whether it belongs to the level.
    fn pose(&self, collider: &SolidColliderItem, seconds: f32) -> (Pose, bool) {
        let attached =
            collider.attachment.and_then(|(of, at)| Some((self.bodies.get(of.body).ok()?, at)));
        let Some((body, at)) = attached else {
            let at =
                Transform::from_translation(collider.position.0).with_rotation(collider.rotation.0);
            return (at.to_freerun(), true);
        };
        let at = Transform::from_translation(at.translation).with_rotation(at.rotation.0);
        ((body.after(seconds) * at).to_freerun(), body.kind.is_static())
    }
}

/// All that a collider's bodies are made from, but for their pose.
struct Recipe {
    shape: SharedShape,
    surface: Surface,
    layers: Layers,
    volume: Option<Volume>,
    replicated: Option<ReplicatedBody>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape.0, &other.shape.0)
            && (self.surface, self.layers) == (other.surface, other.layers)
            && (self.volume, self.replicated) == (other.volume, other.replicated)
    }
}

#[derive(Default)]
pub(super) struct Mirrored {
    generation: Option<Revision>,
    /// `None` until Avian has had one step in which to work out the collider's pose and scale.
    recipes: EntityHashMap<Option<Recipe>>,
    loading: EntityHashSet,
}

impl Mirrored {
    fn update(
        &mut self,
        collider: &SolidColliderItem,
        (colliders, seconds): (&Colliders, f32),
        world: &mut CollisionWorld,
    ) -> Result<(), Error> {
        let origin = Origin::Collider(collider.entity);
        let (pose, is_static) = colliders.pose(collider, seconds);
        let Some(mirrored) = self.recipes.get_mut(&collider.entity) else {
            self.recipes.insert(collider.entity, None);
            self.loading.extend(is_static.then_some(collider.entity));
            return Ok(());
        };
        let volume = collider.volume.map(|volume| colliders.doors.resolve(volume, world));
        if volume == Some(Ok(None)) {
            self.loading.insert(collider.entity);
            return Ok(());
        }
        let replicated = colliders.replicated(collider);
        let recipe = Recipe {
            shape: collider.collider.shape_scaled().clone(),
            surface: collider.surface.copied().unwrap_or_default().0,
            layers: Layers(collider.layers.memberships.0),
            volume: volume.clone().and_then(|volume| volume.ok()?),
            replicated: replicated.map(|(_, body, _)| body),
        };
        if mirrored.as_ref() == Some(&recipe) {
            return world.follow(origin, pose);
        }
        let recipe = mirrored.insert(recipe);
        let pieces = volume.transpose().and_then(|_| pieces_of(&*recipe.shape));
        let pieces = pieces.inspect_err(|_| world.forget(origin))?;
        let dress = |body: Body| {
            let body = body.with_surface(recipe.surface).with_layers(recipe.layers);
            if let Some(volume) = recipe.volume { body.into_volume(volume) } else { body }
        };
        let identity = match replicated {
            Some((root, body, within)) => Identity::Replicated { root, body, within },
            None => Identity::Named(collider.name),
        };
        world.mirror(origin, identity, pose, pieces, dress)?;
        // A body that may move is ridden from the start, so that it never slips away underfoot.
        if is_static { Ok(()) } else { world.drive(origin, pose) }
    }
}

pub(super) fn mirror_colliders<G: Game>(
    colliders: Colliders,
    rules: Res<MovementRules<G>>,
    physics: Res<Time<Physics>>,
    mut world: ResMut<CollisionWorld>,
    mut mirrored: Local<Mirrored>,
    mut reporter: ShapeReporter,
) {
    if world.is_new_to(&mut mirrored.generation) {
        mirrored.recipes.values_mut().for_each(|recipe| *recipe = None);
    }
    for entity in mirrored.loading.drain() {
        world.set_loading(Origin::Collider(entity), false);
    }
    mirrored.recipes.retain(|&entity, _| {
        let solid = colliders.solid.get(entity).is_ok_and(|collider| colliders.counts(&collider));
        if !solid {
            world.forget(Origin::Collider(entity));
        }
        solid
    });
    let seconds = if physics.is_paused() { 0.0 } else { rules.dt() * physics.relative_speed() };
    for collider in colliders.solid.iter().filter(|collider| colliders.counts(collider)) {
        let outcome = mirrored.update(&collider, (&colliders, seconds), &mut world);
        reporter.check(collider.entity, outcome);
    }
    mirrored.loading.extend(&colliders.unbuilt);
    for &entity in &mirrored.loading {
        world.set_loading(Origin::Collider(entity), true);
    }
}
