//! A transform split into the rigid part, which is a body's pose, and the rest, which is baked
//! into its vertices.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use freerun::Pose;

use crate::ToFreerun;

/// Composed node by node, never by taking a matrix apart, so that `stretch` keeps its bits while
/// the pose changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stance {
    translation: Vec3,
    rotation: Quat,
    /// Scale, and the shear that a turn below an uneven scale causes.
    stretch: Mat3,
}

impl Stance {
    pub(super) const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, stretch: Mat3::IDENTITY };

    /// The stance of a child with this transform.
    pub(super) fn then(self, child: &Transform) -> Self {
        let even = self.stretch == Mat3::IDENTITY * self.stretch.x_axis.x;
        let turn = Mat3::from_quat(child.rotation);
        let stretch = if even { self.stretch } else { turn.transpose() * self.stretch * turn };
        Self {
            translation: self.translation + self.rotation * (self.stretch * child.translation),
            rotation: self.rotation * child.rotation,
            stretch: stretch * Mat3::from_diagonal(child.scale),
        }
    }

    /// The same stretch at the origin, unturned.
    pub(super) fn unposed(self) -> Self {
        Self { stretch: self.stretch, ..Self::IDENTITY }
    }

    pub(super) fn pose(self) -> Pose {
        let rigid = Transform::from_translation(self.translation).with_rotation(self.rotation);
        rigid.to_freerun()
    }

    pub(super) fn stretch(self) -> Affine3A {
        Affine3A::from_mat3(self.stretch)
    }

    pub(super) fn whole(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.translation) * self.stretch()
    }
}

/// The hierarchy of transforms.
#[derive(SystemParam)]
pub(crate) struct Nodes<'w, 's> {
    transforms: Query<'w, 's, &'static Transform, Allow<Disabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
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

    pub(super) fn upward(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    pub(super) fn downward(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.children.iter_descendants(entity))
    }
}
