//! How a command ends when it does not succeed.

#![allow(dead_code)]

use std::error::Error;
use std::io;
use std::process::ExitCode;

use crate::output::note;

/// What a command returns. `?` turns any error into a [`Failure`].
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command stopped, which decides the exit status.
#[derive(Debug)]
pub enum Failure {
    /// Bad input, with its cause. Status 1.
    Input(String),
    /// A check failed, and the command has already said how. Status 1.
    Check,
    /// Arguments that make no sense together. Status 2.
    Usage(String),
    /// Whoever read our output has gone, as `head` does. Quiet, status 0.
    ClosedPipe,
}

impl Failure {
    /// Prints the cause, if there is one to print, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (status, cause) = match self {
            Self::ClosedPipe => (0, None),
            Self::Check => (1, None),
            Self::Input(cause) => (1, Some(cause)),
            Self::Usage(cause) => (2, Some(cause)),
        };
        if let Some(cause) = cause {
            note(format_args!("error: {cause}"));
        }
        ExitCode::from(status)
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let first: &(dyn Error + 'static) = &error;
        let closed_pipe = std::iter::successors(Some(first), |&error| error.source())
            .filter_map(|error| error.downcast_ref::<io::Error>())
            .any(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if closed_pipe { Self::ClosedPipe } else { Self::Input(error.to_string()) }
    }
}
