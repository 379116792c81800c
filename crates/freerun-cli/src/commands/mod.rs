//! One file for each command, with its `Args` and its `run`.

mod bench;
mod bots;
mod check;
mod demo;
mod demo_online;
mod level;
mod measure;
mod netsim;
mod reach;
mod replay;
mod route;
mod schema;
mod serve;
mod sim;
mod soak;
mod token;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a built-in level by inputs alone, and tell what happened
    Demo(demo::Args),
    /// Run a scenario and sum it up
    Sim(sim::Args),
    /// Validate tuning and scenario files
    Check(check::Args),
    /// Tell what a tuning lets a player do, or compare two
    Measure(measure::Args),
    /// Run a recording again and verify it, or export it
    Replay(replay::Args),
    /// Print a JSON Schema of tuning or scenario files, for editors
    Schema(schema::Args),
    /// Describe a level: its size, its parts and its spawn points
    Level(level::Args),
    /// Time the walker workload on a level, on one thread
    Bench(bench::Args),
    /// Play at random all over a level, with every move, and check every step
    Soak(soak::Args),
    /// Find the quickest way between two points with every move, and play it
    Route(route::Args),
    /// Show what can be reached from the spawn points, the pits, and the ways out of a level
    Reach(reach::Args),
    /// Run a server and bots on a simulated link, and report corrections and bytes
    Netsim(netsim::Args),
    /// Run a dedicated server
    Serve(serve::Args),
    /// Play on a server with predicting bots, over UDP
    Bots(bots::Args),
    /// Make keys and connect tokens
    Token(token::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Outcome {
        match self {
            Self::Demo(args) => demo::run(args, out),
            Self::Sim(args) => sim::run(args, out),
            Self::Check(args) => check::run(args, out),
            Self::Measure(args) => measure::run(args, out),
            Self::Replay(args) => replay::run(args, out),
            Self::Schema(args) => schema::run(args, out),
            Self::Level(args) => level::run(args, out),
            Self::Bench(args) => bench::run(args, out),
            Self::Soak(args) => soak::run(args, out),
            Self::Route(args) => route::run(args, out),
            Self::Reach(args) => reach::run(args, out),
            Self::Netsim(args) => netsim::run(args, out),
            Self::Serve(args) => serve::run(args, out),
            Self::Bots(args) => bots::run(args, out),
            Self::Token(args) => token::run(args, out),
        }
    }
}
