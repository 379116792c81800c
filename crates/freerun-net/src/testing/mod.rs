//! What a game tests its multiplayer with: seeded links, a whole match in one process, and bots.

mod bot;
mod link;
mod random;
mod simulation;
mod tally;

pub use bot::Bot;
pub use link::{Conditions, Link};
pub(crate) use random::Random;
pub use simulation::Simulation;
pub use tally::Tally;
