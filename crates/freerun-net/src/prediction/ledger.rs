//! The events that the game has been given, so that it gets each once and learns of those undone.

use crate::ClientEvent;
use freerun::{Event, Game};

/// An event and the tick that its step led to.
pub(crate) type Dated<G> = (u64, Event<G>);

#[derive(Debug, Default)]
pub(crate) struct Ledger<G: Game> {
    given: Vec<Dated<G>>,
}

impl<G: Game> Ledger<G> {
    pub fn give(&mut self, tick: u64, events: &[Event<G>], out: &mut Vec<ClientEvent<G>>) {
        self.given.extend(events.iter().map(|event| (tick, event.clone())));
        out.extend(events.iter().cloned().map(ClientEvent::Own));
    }

    pub fn after(&self, tick: u64) -> &[Dated<G>] {
        &self.given[self.given.partition_point(|&(at, _)| at <= tick)..]
    }

    /// Replaces all that came after `since`. An event that only moved by up to `slack` ticks stands.
    pub fn revise(
        &mut self,
        since: u64,
        truth: Vec<Dated<G>>,
        slack: u32,
        out: &mut Vec<ClientEvent<G>>,
    ) {
        let mut doubted = self.given.split_off(self.given.len() - self.after(since).len());
        let mut news = Vec::new();
        for (tick, event) in truth.into_iter().filter(|&(tick, _)| tick > since) {
            let alike = |(at, given): &Dated<G>| {
                at.abs_diff(tick) <= slack.into() && is_alike(given, &event)
            };
            let event = match doubted.iter().position(alike) {
                Some(index) => doubted.remove(index).1,
                None => {
                    news.push(ClientEvent::Own(event.clone()));
                    event
                }
            };
            self.given.push((tick, event));
        }
        out.extend(
            doubted.into_iter().rev().map(|(_, event)| ClientEvent::Undone(event)).chain(news),
        );
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.given.drain(..self.given.partition_point(|&(at, _)| at < tick));
    }
}

/// A landing at a slightly different speed is the same landing.
fn is_alike<G: Game>(a: &Event<G>, b: &Event<G>) -> bool {
    match (a, b) {
        (Event::Landed { .. }, Event::Landed { .. }) => true,
        (Event::Impact { walkable: a, .. }, Event::Impact { walkable: b, .. }) => a == b,
        _ => a == b,
    }
}
