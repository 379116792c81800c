//! One file for each command, with its `Args` and its `run`.

mod bench;
mod demo;
mod level;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the built-in course with every move, and tell what happened
    Demo(demo::Args),
    /// Describe a level: its size, its parts and its spawn points
    Level(level::Args),
    /// Time the walker workload on a level, on one thread
    Bench(bench::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Outcome {
        match self {
            Self::Demo(args) => demo::run(args, out),
            Self::Level(args) => level::run(args, out),
            Self::Bench(args) => bench::run(args, out),
        }
    }
}
