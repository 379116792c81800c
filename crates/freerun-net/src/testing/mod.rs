//! What a game tests its multiplayer with: seeded links, a whole match in one process, and bots.

mod bot;
mod link;
mod simulation;
mod tally;

pub use bot::Bot;
pub use link::{Conditions, Link};
pub use simulation::Simulation;
pub use tally::Tally;
