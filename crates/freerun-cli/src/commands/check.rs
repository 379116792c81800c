//! `freerun check`: validates tuning and scenario files.

use std::io::Write;
use std::path::PathBuf;

use freerun_files::plain;
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// Tuning and scenario files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let results: Vec<_> = args
        .files
        .iter()
        .map(|file| (file.to_string_lossy(), freerun_files::check::<()>(file)))
        .collect();
    let ok = results.iter().all(|(_, result)| result.is_ok());
    let mut printed = Ok(());
    for (file, result) in &results {
        match result {
            Ok(_) if out.wants_json() => {}
            Ok(kind) => printed = writeln!(out, "{}: valid {kind}", plain(file)),
            Err(error) => note(format_args!("error: {error}")),
        }
    }
    if out.wants_json() {
        let files = results.iter().map(|(file, result)| match result {
            Ok(kind) => json!({ "file": file, "ok": true, "kind": kind.to_string() }),
            Err(error) => {
                let error = json!({ "file": error.file().to_string_lossy(), "line": error.line(), "cause": error.cause() });
                json!({ "file": file, "ok": false, "error": error })
            }
        });
        printed = out.json(&json!({ "ok": ok, "files": files.collect::<Vec<_>>() }));
    }
    // A bad file outranks a closed pipe, which would end in success.
    if ok { Ok(printed?) } else { Err(Failure::Check) }
}
