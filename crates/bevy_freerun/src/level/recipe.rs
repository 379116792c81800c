//! Reads from the hierarchy what body each mesh should be.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use freerun::{Body, Error, Gravity, Pose, Volume};

use super::Identity;
use super::stance::{Nodes, Stance};
use super::volume::Doors;
use crate::{CollisionWorld, MovementVolume, Platform, ReplicatedBody, Solid, ToBevy, ToFreerun};

/// All that a mesh's body is made from, but for its pose.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Recipe {
    pub mesh: AssetId<Mesh>,
    pub bake: Affine3A,
    pub role: Role,
    platform: Option<Entity>,
    replicated: Option<(Entity, ReplicatedBody)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Solid(Solid),
    Volume(Volume),
}

/// What an entity should be in the collision world.
pub(super) enum Wanted {
    Nothing,
    /// It cannot be known until something else has arrived.
    Later,
    Body(Box<Recipe>, Pose),
}

type Marked = (Or<(With<Solid>, With<MovementVolume>)>, Allow<Disabled>);

#[derive(SystemParam)]
pub(crate) struct Recipes<'w, 's> {
    pub(super) nodes: Nodes<'w, 's>,
    pub(super) marked:
        Query<'w, 's, (Entity, Option<&'static Solid>, Option<&'static MovementVolume>), Marked>,
    platforms: Query<'w, 's, Ref<'static, Platform>>,
    replicated: Query<'w, 's, &'static ReplicatedBody>,
    meshes: Query<'w, 's, (Ref<'static, Mesh3d>, Option<&'static Name>), Allow<Disabled>>,
    disabled: Query<'w, 's, (), With<Disabled>>,
    #[cfg(feature = "avian")]
    colliders: Query<'w, 's, (), With<avian3d::prelude::Collider>>,
    doors: Doors<'w, 's>,
}

impl Recipes<'_, '_> {
    pub(super) fn wanted(&self, entity: Entity, world: &CollisionWorld) -> Result<Wanted, Error> {
        let upward = || self.nodes.upward(entity);
        let nearest = upward().find_map(|node| self.marked.get(node).ok());
        let Some((marked, solid, volume)) = nearest else { return Ok(Wanted::Nothing) };
        if upward().any(|node| self.disabled.contains(node))
            || volume.is_some() && self.has_collider(marked)
        {
            return Ok(Wanted::Nothing);
        }
        let Ok((mesh, _)) = self.meshes.get(entity) else {
            let is_mesh = |node| self.meshes.contains(node);
            let is_empty = marked == entity && !self.nodes.downward(entity).any(is_mesh);
            return Ok(if is_empty { Wanted::Later } else { Wanted::Nothing });
        };
        let platform = upward().find_map(|node| Some((node, self.platforms.get(node).ok()?.home?)));
        // All meshes of a platform have its pose, so that its motion turns them about one point.
        let stance = self.nodes.stance(entity, platform.map(|(node, home)| (node, home.unposed())));
        let (bake, pose) = match platform {
            Some((_, home)) => (stance.whole(), home.pose()),
            None => (stance.stretch(), stance.pose()),
        };
        let role = match volume.map(|volume| self.doors.resolve(volume, world)).transpose()? {
            None => Role::Solid(solid.copied().unwrap_or_default()),
            Some(None) => return Ok(Wanted::Later),
            Some(Some(volume)) => Role::Volume(baked(volume, bake)),
        };
        let platform = platform.map(|(node, _)| node);
        let replicated = upward().find_map(|node| Some((node, *self.replicated.get(node).ok()?)));
        let replicated = replicated.filter(|_| platform.is_none());
        Ok(Wanted::Body(
            Box::new(Recipe { mesh: mesh.id(), bake, role, platform, replicated }),
            pose,
        ))
    }

    pub(super) fn identity(&self, entity: Entity, recipe: &Recipe) -> Identity<'_> {
        let Some((root, body)) = recipe.replicated else {
            return Identity::Named(self.meshes.get(entity).ok().and_then(|(_, name)| name));
        };
        let unposed: Stance = self.nodes.stance(root, None).unposed();
        Identity::Replicated {
            root,
            body,
            within: self.nodes.stance(entity, Some((root, unposed))).pose(),
        }
    }

    /// Whether a mesh or a motion was edited in place, which its recipe does not show.
    pub(super) fn edited(&self, entity: Entity, recipe: &Recipe) -> bool {
        self.meshes.get(entity).is_ok_and(|(mesh, _)| mesh.is_changed())
            || self.platform_of(recipe).is_some_and(|platform| platform.is_changed())
    }

    pub(super) fn dress(&self, recipe: &Recipe, body: Body) -> Body {
        let body = match recipe.role {
            Role::Solid(solid) => body.with_surface(solid.surface).with_layers(solid.layers),
            Role::Volume(volume) => body.into_volume(volume),
        };
        match self.platform_of(recipe) {
            Some(platform) => body.with_motion(platform.motion.clone()),
            None => body,
        }
    }

    /// Whether the entity is within a volume.
    pub(super) fn is_volume(&self, entity: Entity) -> bool {
        let nearest = self.nodes.upward(entity).find_map(|node| self.marked.get(node).ok());
        nearest.is_some_and(|(.., volume)| volume.is_some())
    }

    fn platform_of(&self, recipe: &Recipe) -> Option<Ref<'_, Platform>> {
        self.platforms.get(recipe.platform?).ok()
    }

    #[cfg(feature = "avian")]
    fn has_collider(&self, entity: Entity) -> bool {
        self.colliders.contains(entity)
    }

    #[cfg(not(feature = "avian"))]
    fn has_collider(&self, _: Entity) -> bool {
        false
    }
}

/// A centre of gravity is a point of the mesh, so it goes where the vertices go.
fn baked(mut volume: Volume, bake: Affine3A) -> Volume {
    if let Some(Gravity::Toward { point, .. }) = &mut volume.gravity {
        *point = bake.transform_point3(point.to_bevy()).to_freerun();
    }
    volume
}
