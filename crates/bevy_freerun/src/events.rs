//! What characters report.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::{Event, Game};

use crate::character::JustStepped;
use crate::{CharacterScratch, CharacterState, CollisionWorld};

/// Something that happened to a character, whether it is local or another machine's.
///
/// Read it as a message, or observe it on the app or on the character.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent<G: Game = ()> {
    /// The character.
    pub entity: Entity,
    /// The tick that the step led to. On a client, the client's tick when it learnt of the event.
    pub tick: u64,
    /// What happened.
    pub event: Event<G>,
}

/// A character came into a volume or left it. It is sent beside the [`CharacterEvent`], in both ways.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VolumeEvent {
    /// The character.
    pub entity: Entity,
    /// The entity whose mesh, collider or level the volume is, if it has one and that is still there.
    pub volume: Option<Entity>,
    /// The volume's name.
    pub name: freerun::Name,
    /// True on entering, and false on leaving.
    pub entered: bool,
}

/// Sends each event both ways.
#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's, G: Game> {
    commands: Commands<'w, 's>,
    messages: MessageWriter<'w, CharacterEvent<G>>,
    crossings: MessageWriter<'w, VolumeEvent>,
    world: Res<'w, CollisionWorld>,
}

impl<G: Game> Reporter<'_, '_, G> {
    pub(crate) fn report(&mut self, entity: Entity, tick: u64, event: Event<G>) {
        if let Event::Entered { name, body, .. } | Event::Left { name, body, .. } = event {
            let entered = matches!(event, Event::Entered { .. });
            let crossing = VolumeEvent { entity, volume: self.world.entity(body), name, entered };
            self.crossings.write(crossing);
            self.commands.trigger(crossing);
        }
        let event = CharacterEvent { entity, tick, event };
        self.messages.write(event.clone());
        self.commands.trigger(event);
    }
}

pub(crate) fn report_events<G: Game>(
    characters: Query<(Entity, &CharacterState<G>, &CharacterScratch<G>), JustStepped<G>>,
    mut reporter: Reporter<G>,
) {
    for (entity, state, scratch) in &characters {
        for event in scratch.events() {
            reporter.report(entity, state.tick(), event.clone());
        }
    }
}
