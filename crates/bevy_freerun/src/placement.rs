//! Where entities are in the world between two runs of transform propagation.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::ToBevy;

/// An entity's transform in the world, from those of its ancestors as they are now.
pub(crate) fn in_world(
    entity: Entity,
    nodes: &Query<(&Transform, Option<&ChildOf>)>,
) -> GlobalTransform {
    match nodes.get(entity) {
        Ok((local, Some(child))) => in_world(child.parent(), nodes) * *local,
        Ok((local, None)) => (*local).into(),
        Err(_) => GlobalTransform::IDENTITY,
    }
}

/// Puts entities at poses given in the world, whether or not they have a parent.
#[derive(SystemParam)]
pub(crate) struct Placer<'w, 's> {
    nodes: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>)>,
}

impl Placer<'_, '_> {
    /// Moves and turns an entity, and leaves its scale alone.
    pub(crate) fn place(&mut self, entity: Entity, pose: freerun::Pose) {
        let mut placed = pose.to_bevy();
        if let Ok((_, Some(child))) = self.nodes.get(entity) {
            let parent = in_world(child.parent(), &self.nodes.as_readonly());
            let local = parent.affine().inverse();
            placed.translation = local.transform_point3(placed.translation);
            placed.rotation = parent.rotation().inverse() * placed.rotation;
        }
        if let Ok((mut transform, _)) = self.nodes.get_mut(entity) {
            let scale = transform.scale;
            transform.set_if_neq(placed.with_scale(scale));
        }
    }
}
