//! A host's bots, which tour the level's stations by the quickest routes.

use freerun::{DVec3, Input, Random, Rules, State, World};
use freerun_nav::{Follower, Graph, Status};
use freerun_net::Bot;

use crate::venue::Venue;

/// Seconds of random play at the end of each trip, or when no route was found.
const BREAK: f32 = 2.0;

pub struct Tourist {
    follower: Follower,
    /// Plays until there is a graph, and between trips.
    wanderer: Bot,
    random: Random,
    /// The tick at which the next trip begins.
    leaves_at: u64,
}

impl Tourist {
    pub fn new(seed: u64) -> Self {
        let (wanderer, random) = (Bot::new(seed), Random::new(seed));
        Self { follower: Follower::default(), wanderer, random, leaves_at: 0 }
    }

    pub fn input(
        &mut self,
        state: &State,
        rules: &Rules,
        (venue, world, graph): (&Venue, &World, Option<&Graph>),
    ) -> Input {
        if matches!(self.follower.status(), Status::Arrived | Status::Lost(_)) {
            self.follower = Follower::default();
            self.leaves_at = state.tick() + u64::from(rules.ticks(BREAK));
        }
        let Some(graph) = graph.filter(|_| state.tick() >= self.leaves_at) else {
            return self.wanderer.input(state, rules, world);
        };
        if self.follower.target().is_none() {
            self.follower = Follower::to(self.any_place(venue));
        }
        self.follower.input(graph, state, rules, world)
    }

    fn any_place(&mut self, venue: &Venue) -> DVec3 {
        let places = venue.places();
        places[(self.random.bits() % places.len() as u64) as usize].position
    }
}
