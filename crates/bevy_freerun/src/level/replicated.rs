//! The marker for bodies that a server moves.

use bevy::prelude::*;
use freerun::BodyKey;

/// Marks a [`Solid`](crate::Solid) or an Avian rigid body that a host moves for everyone.
///
/// Spawn it on the host and on each client, with the same key and shapes. On a client the plugin
/// writes its `Transform`, and makes a rigid body kinematic. It can be ridden, and shots see it
/// where their shooter did. Offline, the marker changes nothing but the keys of its bodies.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct ReplicatedBody(pub(super) BodyKey);

impl ReplicatedBody {
    /// The key is a number or a name that no other replicated body has.
    pub fn new(key: impl Into<BodyKey>) -> Self {
        Self(key.into())
    }
}
