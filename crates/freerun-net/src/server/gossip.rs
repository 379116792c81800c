//! Players' events, as other players are told them.

use crate::wire::bits::to_bytes;
use crate::wire::snapshot::Word;
use freerun::{Event, Game};
use std::collections::VecDeque;

const MAX_GLOSSARY: usize = 256;
/// The most events that are kept for one player.
const MAX_RECENT: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Gossip<G: Game> {
    /// Events that hold only names come again and again, so they are sent by number.
    glossary: Vec<Event<G>>,
    /// Each slot's latest events, oldest first.
    recent: Vec<VecDeque<(u64, Word)>>,
}

impl<G: Game> Gossip<G> {
    pub fn glossary(&self) -> &[Event<G>] {
        &self.glossary
    }

    pub fn note(&mut self, slot: usize, tick: u64, event: &Event<G>) {
        let word = self.number_of(event).map_or_else(|| Word::Spelt(to_bytes(event)), Word::Listed);
        if self.recent.len() <= slot {
            self.recent.resize(slot + 1, VecDeque::new());
        }
        let recent = &mut self.recent[slot];
        if recent.len() == MAX_RECENT {
            recent.pop_front();
        }
        recent.push_back((tick, word));
    }

    pub fn since(&self, slot: usize, tick: u64) -> impl Iterator<Item = &(u64, Word)> {
        self.recent.get(slot).into_iter().flatten().skip_while(move |&&(at, _)| at <= tick)
    }

    fn number_of(&mut self, event: &Event<G>) -> Option<usize> {
        if matches!(event, Event::Landed { .. } | Event::Impact { .. } | Event::Game(_)) {
            return None;
        }
        self.glossary.iter().position(|listed| listed == event).or_else(|| {
            (self.glossary.len() < MAX_GLOSSARY).then(|| {
                self.glossary.push(event.clone());
                self.glossary.len() - 1
            })
        })
    }
}
