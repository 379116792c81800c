//! `freerun level`: describes a level.

use crate::failure::Outcome;
use crate::level_args::LevelArgs;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    Ok(out.row("level", args.level.level.display())?)
}
