//! One file for each command, with its `Args` and its `run`.

mod level;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Describe a level: its size, its parts and its spawn points
    Level(level::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Outcome {
        match self {
            Self::Level(args) => level::run(args, out),
        }
    }
}
