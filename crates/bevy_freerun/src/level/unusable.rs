//! Tells the game of shapes that cannot be used.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::Error;

/// Sent, and logged as an error, when characters cannot collide with an entity that should be solid.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnusableShape {
    /// The entity.
    pub entity: Entity,
    /// The entity's name, the kind of shape, and what is wrong.
    pub description: String,
}

#[derive(SystemParam)]
pub(crate) struct ShapeReporter<'w, 's> {
    names: Query<'w, 's, NameOrEntity>,
    messages: MessageWriter<'w, UnusableShape>,
}

impl ShapeReporter<'_, '_> {
    pub(crate) fn check(&mut self, entity: Entity, outcome: Result<(), Error>) {
        if let (Err(error), Ok(name)) = (outcome, self.names.get(entity)) {
            let name = name.to_string();
            let description = format!("characters pass through {name:?}: its {error}");
            error!("{description}");
            self.messages.write(UnusableShape { entity, description });
        }
    }
}
