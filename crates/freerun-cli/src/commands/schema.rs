//! `freerun schema`: describes the keys of tuning and scenario files.

use std::io::Write;

use freerun_files::FileKind;

use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The kind of file
    kind: Kind,
    /// Print tables of the keys in Markdown instead
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Tuning,
    Scenario,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let kind = match args.kind {
        Kind::Tuning => FileKind::Tuning,
        Kind::Scenario => FileKind::Scenario,
    };
    let text = if args.markdown { kind.reference() } else { kind.schema() };
    Ok(out.write_all(text.as_bytes())?)
}
