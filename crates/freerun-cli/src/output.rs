//! Results go to standard output, and everything else to standard error.
//!
//! `println!` panics when the pipe has closed, so commands print through this module instead.

#![allow(dead_code)]

use std::fmt::Display;
use std::io::{self, Write};

use freerun_files::plain;

/// Standard output, to be written with `writeln!(out, ...)?`.
pub struct Output {
    stdout: io::Stdout,
    wants_json: bool,
}

impl Output {
    /// Standard output, for a run with or without `--json`.
    pub fn new(wants_json: bool) -> Self {
        Self { stdout: io::stdout(), wants_json }
    }

    /// Whether `--json` was given. If so, a command prints one [`Output::json`] and nothing else.
    pub fn wants_json(&self) -> bool {
        self.wants_json
    }

    /// Prints one object on one line.
    pub fn json(&mut self, object: &serde_json::Value) -> io::Result<()> {
        writeln!(self, "{object}")
    }

    /// Prints one row of a two-column summary.
    pub fn row(&mut self, label: &str, value: impl Display) -> io::Result<()> {
        writeln!(self, "{label:<14} {}", plain(&value.to_string()))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// A result as JSON. Going by way of text keeps an `f32` as short as it prints.
pub fn object(result: &impl serde::Serialize) -> serde_json::Result<serde_json::Value> {
    serde_json::from_str(&serde_json::to_string(result)?)
}

/// Prints one line of progress or diagnosis to standard error, as plain text.
pub fn note(message: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{}", plain(&message.to_string()));
}

/// Prints a warning to standard error.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}
