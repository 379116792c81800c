//! Keeps the meshes of solid entities in the collision world.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use freerun::{Body, Error, Layers, Pose, Revision, Shape, Surface};
use serde::{Deserialize, Serialize};

use super::stance::Stance;
use super::{Origin, Piece, ShapeReporter, mesh};
use crate::{CollisionWorld, Platform};

/// How many seconds characters wait for a solid's meshes before the log says why.
const PATIENCE: f32 = 5.0;

/// Makes the meshes of an entity and of its descendants solid: one `Mesh3d`, or a whole scene.
///
/// New characters wait until it has a mesh and all its meshes have loaded. If its `Transform`
/// changes it carries and pushes them, so move it once a tick, before
/// [`FreerunSystems::Prepare`](crate::FreerunSystems::Prepare), or use a [`Platform`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[require(Transform)]
pub struct Solid {
    surface: Surface,
    layers: Layers,
}

impl Default for Solid {
    fn default() -> Self {
        Self { surface: Surface::default(), layers: Layers::DEFAULT }
    }
}

impl Solid {
    /// Sets the flags, the tag, and any conveyor or launch velocity.
    #[must_use]
    pub fn with_surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// Sets the layers that it is on. With none, this part of a solid scene is left out.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }
}

/// Entities to look at again, with their descendants.
#[derive(Resource, Default)]
pub(crate) struct StaleSolids(EntityHashSet);

type Altered =
    Or<(Changed<Transform>, Changed<ChildOf>, Changed<Mesh3d>, Changed<Solid>, Changed<Platform>)>;

pub(crate) fn mark_stale(altered: Query<Entity, Altered>, mut stale: ResMut<StaleSolids>) {
    stale.0.extend(&altered);
}

/// An observer, since a list of removals may not last until the next tick.
pub(crate) fn mark_removed(
    removal: On<Remove, (Solid, Platform, Mesh3d, ChildOf)>,
    mut stale: ResMut<StaleSolids>,
) {
    stale.0.insert(removal.entity);
}

/// The hierarchy of transforms.
#[derive(SystemParam)]
pub(crate) struct Nodes<'w, 's> {
    transforms: Query<'w, 's, &'static Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
}

impl Nodes<'_, '_> {
    /// An entity's stance in the world, or below an ancestor whose own is given.
    pub(super) fn stance(&self, entity: Entity, below: Option<(Entity, Stance)>) -> Stance {
        if let Some((_, stance)) = below.filter(|&(ancestor, _)| ancestor == entity) {
            return stance;
        }
        let parent = self.parents.get(entity).map(|child| self.stance(child.parent(), below));
        let local = self.transforms.get(entity).unwrap_or(&Transform::IDENTITY);
        parent.unwrap_or(Stance::IDENTITY).then(local)
    }

    fn upward(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    fn downward(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.children.iter_descendants(entity))
    }
}

/// All that a mesh's body is made from, but for its pose.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    mesh: AssetId<Mesh>,
    bake: Affine3A,
    solid: Solid,
    platform: Option<Entity>,
}

#[derive(Default)]
pub(crate) struct Mirrored {
    generation: Option<Revision>,
    recipes: EntityHashMap<Recipe>,
    /// Meshes that have not loaded and solids that have no mesh, with the seconds waited.
    waiting: EntityHashMap<f32>,
    /// The shapes made on this tick, which instances of a mesh share.
    shapes: HashMap<(AssetId<Mesh>, [u32; 12]), Option<Shape>>,
}

#[derive(SystemParam)]
pub(crate) struct Solids<'w, 's> {
    nodes: Nodes<'w, 's>,
    solids: Query<'w, 's, (Entity, Ref<'static, Solid>)>,
    platforms: Query<'w, 's, (Entity, Ref<'static, Platform>)>,
    meshes: Query<'w, 's, (Ref<'static, Mesh3d>, Option<&'static Name>)>,
    assets: Option<Res<'w, Assets<Mesh>>>,
}

impl Solids<'_, '_> {
    /// What an entity's body should be and where, if it is a solid mesh.
    fn recipe(&self, entity: Entity) -> Option<(Recipe, Pose)> {
        let mesh = self.meshes.get(entity).ok()?.0.id();
        let solid = *self.nodes.upward(entity).find_map(|node| self.solids.get(node).ok())?.1;
        let platform = self.nodes.upward(entity).find_map(|node| {
            let home = self.platforms.get(node).ok()?.1.home?;
            Some((node, home))
        });
        // All meshes of a platform have its pose, so that its motion turns them about one point.
        let stance = self.nodes.stance(entity, platform.map(|(node, home)| (node, home.unposed())));
        let (bake, pose) = match platform {
            Some((_, home)) => (stance.whole(), home.pose()),
            None => (stance.stretch(), stance.pose()),
        };
        let platform = platform.map(|(node, _)| node);
        Some((Recipe { mesh, bake, solid, platform }, pose))
    }

    /// Whether a mesh or a motion was edited in place, which its recipe does not show.
    fn edited(&self, entity: Entity, recipe: &Recipe) -> bool {
        let platform = recipe.platform.and_then(|node| self.platforms.get(node).ok());
        self.meshes.get(entity).is_ok_and(|(mesh, _)| mesh.is_changed())
            || platform.is_some_and(|(_, platform)| platform.is_changed())
    }

    fn is_empty_solid(&self, entity: Entity) -> bool {
        let is_mesh = |node| self.meshes.contains(node);
        self.solids.contains(entity) && !self.nodes.downward(entity).any(is_mesh)
    }

    fn dress(&self, recipe: &Recipe, body: Body) -> Body {
        let body = body.with_surface(recipe.solid.surface).with_layers(recipe.solid.layers);
        match recipe.platform.and_then(|node| self.platforms.get(node).ok()) {
            Some((_, platform)) => body.with_motion(platform.motion.clone()),
            None => body,
        }
    }
}

impl Mirrored {
    /// Brings one entity's body up to date. Returns whether it must wait for a mesh.
    fn update(
        &mut self,
        entity: Entity,
        solids: &Solids,
        world: &mut CollisionWorld,
    ) -> Result<bool, Error> {
        let origin = Origin::Mesh(entity);
        let Some((recipe, pose)) = solids.recipe(entity) else {
            if self.recipes.remove(&entity).is_some() {
                world.forget(origin);
            }
            return Ok(solids.is_empty_solid(entity));
        };
        if self.recipes.get(&entity) == Some(&recipe) && !solids.edited(entity, &recipe) {
            return world.follow(origin, pose).map(|()| false);
        }
        let Some(mesh) = solids.assets.as_ref().and_then(|assets| assets.get(recipe.mesh)) else {
            self.recipes.remove(&entity);
            return Ok(true);
        };
        self.recipes.insert(entity, recipe);
        let shape = self.shape(mesh, &recipe).inspect_err(|_| world.forget(origin))?;
        let pieces = shape.map(|shape| Piece { shape, offset: Pose::IDENTITY });
        let name = solids.meshes.get(entity).ok().and_then(|(_, name)| name);
        let dress = |body| solids.dress(&recipe, body);
        world.mirror(origin, name, pose, pieces.into_iter().collect(), dress).map(|()| false)
    }

    fn shape(&mut self, mesh: &Mesh, recipe: &Recipe) -> Result<Option<Shape>, Error> {
        let key = (recipe.mesh, recipe.bake.to_cols_array().map(f32::to_bits));
        if !self.shapes.contains_key(&key) {
            self.shapes.insert(key, mesh::shape_of(mesh, recipe.bake)?);
        }
        Ok(self.shapes[&key].clone())
    }

    fn wait(&mut self, entity: Entity, seconds: f32) {
        let waited = self.waiting.entry(entity).or_default();
        if *waited < PATIENCE && *waited + seconds >= PATIENCE {
            warn!(
                "new characters are waiting for the solid {entity}, which has no loaded mesh yet"
            );
        }
        *waited += seconds;
    }
}

pub(crate) fn mirror_solids(
    solids: Solids,
    mut stale: ResMut<StaleSolids>,
    mut world: ResMut<CollisionWorld>,
    mut mirrored: Local<Mirrored>,
    mut reporter: ShapeReporter,
    time: Res<Time>,
) {
    if world.is_new_to(&mut mirrored.generation) {
        mirrored.recipes.clear();
        stale.0.extend(solids.solids.iter().map(|(entity, _)| entity));
    }
    if solids.solids.is_empty() && mirrored.recipes.is_empty() {
        stale.0.clear();
    }
    let roots = stale.0.drain().chain(mirrored.waiting.keys().copied());
    let entities: EntityHashSet = roots.flat_map(|root| solids.nodes.downward(root)).collect();
    for entity in entities {
        let outcome = mirrored.update(entity, &solids, &mut world);
        if outcome == Ok(true) {
            mirrored.wait(entity, time.delta_secs());
            world.set_loading(Origin::Mesh(entity), true);
        } else if mirrored.waiting.remove(&entity).is_some() {
            world.set_loading(Origin::Mesh(entity), false);
        }
        reporter.check(entity, outcome.map(drop));
    }
    mirrored.shapes.clear();
}
