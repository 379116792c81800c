//! The marker for what characters collide with.

use bevy::prelude::*;
use freerun::{Layers, Surface};
use serde::{Deserialize, Serialize};

/// Makes the meshes of an entity and of its descendants solid: one `Mesh3d`, or a whole scene.
///
/// New characters wait until it has a mesh and all its meshes have loaded. If its `Transform`
/// changes it carries and pushes them, so move it once a tick, before
/// [`FreerunSystems::Prepare`](crate::FreerunSystems::Prepare), or use a [`Platform`](crate::Platform).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[require(Transform)]
pub struct Solid {
    pub(super) surface: Surface,
    pub(super) layers: Layers,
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
