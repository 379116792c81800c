//! The `freerun` command. It parses arguments and prints; the work is done by the libraries.

mod commands;
mod failure;
mod level_args;
mod online;
mod output;
mod report_args;
mod routes;
mod soak;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;
use crate::output::Output;

/// Character movement for Rust games: simulate it, check it, measure it and serve it.
#[derive(Parser)]
#[command(name = "freerun", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut out = Output::new(cli.json);
    match cli.command.run(&mut out) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => Failure::report(failure),
    }
}
