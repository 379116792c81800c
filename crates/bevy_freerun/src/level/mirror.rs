//! Keeps the meshes of solids and volumes in the collision world.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use freerun::{Error, Pose, Revision, Shape};

use super::recipe::{Recipe, Recipes, Role, Wanted};
use super::{Origin, Piece, ShapeReporter, mesh};
use crate::{CollisionWorld, MovementVolume, Platform, ReplicatedBody, Solid};

/// How many seconds characters wait for a solid's meshes before the log says why.
const PATIENCE: f32 = 5.0;

/// Entities to look at again, with their descendants.
#[derive(Resource, Default)]
pub(crate) struct StaleSolids(EntityHashSet);

type Altered = Or<(
    Changed<Transform>,
    Changed<ChildOf>,
    Changed<Mesh3d>,
    Changed<Solid>,
    Changed<MovementVolume>,
    Changed<Platform>,
    Changed<ReplicatedBody>,
)>;

pub(crate) fn mark_stale(altered: Query<Entity, Altered>, mut stale: ResMut<StaleSolids>) {
    stale.0.extend(&altered);
}

/// An observer, since a list of removals may not last until the next tick.
pub(crate) fn mark_removed(
    removal: On<
        Remove,
        (Solid, MovementVolume, Platform, ReplicatedBody, Mesh3d, ChildOf, Disabled),
    >,
    mut stale: ResMut<StaleSolids>,
) {
    stale.0.insert(removal.entity);
}

pub(crate) fn mark_disabled(addition: On<Add, Disabled>, mut stale: ResMut<StaleSolids>) {
    stale.0.insert(addition.entity);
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

impl Mirrored {
    /// Brings one entity's body up to date. Returns whether it must wait.
    fn update(
        &mut self,
        entity: Entity,
        (recipes, assets): (&Recipes, Option<&Assets<Mesh>>),
        world: &mut CollisionWorld,
    ) -> Result<bool, Error> {
        let origin = Origin::Mesh(entity);
        let (recipe, pose) = match recipes.wanted(entity, world) {
            Ok(Wanted::Body(recipe, pose)) => (*recipe, pose),
            other => {
                if self.recipes.remove(&entity).is_some() {
                    world.forget(origin);
                }
                return other.map(|wanted| matches!(wanted, Wanted::Later));
            }
        };
        if self.recipes.get(&entity) == Some(&recipe) && !recipes.edited(entity, &recipe) {
            return world.follow(origin, pose).map(|()| false);
        }
        let Some(mesh) = assets.and_then(|assets| assets.get(recipe.mesh)) else {
            self.recipes.remove(&entity);
            return Ok(true);
        };
        self.recipes.insert(entity, recipe);
        let shape = self.shape(mesh, &recipe).inspect_err(|_| world.forget(origin))?;
        let pieces = shape.map(|shape| Piece { shape, offset: Pose::IDENTITY });
        let dress = |body| recipes.dress(&recipe, body);
        let identity = recipes.identity(entity, &recipe);
        world.mirror(origin, identity, pose, pieces.into_iter().collect(), dress).map(|()| false)
    }

    fn shape(&mut self, mesh: &Mesh, recipe: &Recipe) -> Result<Option<Shape>, Error> {
        if matches!(recipe.role, Role::Volume(volume) if volume.line.is_some()) {
            return mesh::path_of(mesh, recipe.bake).map(Some);
        }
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
                "new characters are waiting for {entity}, which is a solid or a volume with no loaded mesh yet"
            );
        }
        *waited += seconds;
    }
}

pub(crate) fn mirror_meshes(
    (recipes, assets): (Recipes, Option<Res<Assets<Mesh>>>),
    mut stale: ResMut<StaleSolids>,
    mut world: ResMut<CollisionWorld>,
    mut mirrored: Local<Mirrored>,
    mut reporter: ShapeReporter,
    time: Res<Time>,
) {
    if world.is_new_to(&mut mirrored.generation) {
        mirrored.recipes.clear();
        stale.0.extend(recipes.marked.iter().map(|(entity, ..)| entity));
    }
    if recipes.marked.is_empty() && mirrored.recipes.is_empty() {
        stale.0.clear();
    }
    let roots = stale.0.drain().chain(mirrored.waiting.keys().copied());
    let entities: EntityHashSet = roots.flat_map(|root| recipes.nodes.downward(root)).collect();
    // Volumes come last, since they may need the key of a door.
    let (volumes, others): (Vec<Entity>, Vec<Entity>) =
        entities.iter().partition(|&&entity| recipes.is_volume(entity));
    for entity in others.into_iter().chain(volumes) {
        let outcome = mirrored.update(entity, (&recipes, assets.as_deref()), &mut world);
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
