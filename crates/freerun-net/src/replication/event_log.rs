//! Players' events, as other players are told them.

use crate::protocol::bits::to_bytes;
use crate::protocol::snapshot::CodedEvent;
use freerun::{Event, Game};
use std::collections::VecDeque;

/// The most events that get a number. Any others are sent whole.
const MAX_COMMON: usize = 256;
/// The most events that are kept for one player.
const MAX_RECENT: usize = 12;

#[derive(Debug, Default)]
pub(crate) struct EventLog<G: Game> {
    /// Events that hold only names come again and again, so they are sent by number.
    common_events: Vec<Event<G>>,
    /// Each slot's latest events, oldest first.
    recent: Vec<VecDeque<(u64, CodedEvent)>>,
}

impl<G: Game> EventLog<G> {
    pub fn common_events(&self) -> &[Event<G>] {
        &self.common_events
    }

    pub fn note(&mut self, slot: usize, tick: u64, event: &Event<G>) {
        let coded = self
            .number_of(event)
            .map_or_else(|| CodedEvent::Bytes(to_bytes(event)), CodedEvent::Common);
        if self.recent.len() <= slot {
            self.recent.resize(slot + 1, VecDeque::new());
        }
        let recent = &mut self.recent[slot];
        if recent.len() == MAX_RECENT {
            recent.pop_front();
        }
        recent.push_back((tick, coded));
    }

    pub fn since(&self, slot: usize, tick: u64) -> impl Iterator<Item = &(u64, CodedEvent)> {
        // From the newest, since most entries need none.
        self.recent.get(slot).into_iter().flat_map(move |recent| {
            let count = recent.iter().rev().take_while(|&&(at, _)| at > tick).count();
            recent.range(recent.len() - count..)
        })
    }

    fn number_of(&mut self, event: &Event<G>) -> Option<usize> {
        if matches!(event, Event::Landed { .. } | Event::Impact { .. } | Event::Game(_)) {
            return None;
        }
        self.common_events.iter().position(|listed| listed == event).or_else(|| {
            (self.common_events.len() < MAX_COMMON).then(|| {
                self.common_events.push(event.clone());
                self.common_events.len() - 1
            })
        })
    }
}
