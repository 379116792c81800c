//! The one error of this crate.

use crate::Name;
use std::fmt;

/// A value that was refused before any step could use it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    subject: String,
    cause: String,
}

impl Error {
    /// An error about `subject`, with a `cause` that continues the sentence: "must be positive".
    pub fn new(subject: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { subject: subject.into(), cause: cause.into() }
    }

    /// What was refused. For tuning it is the key, such as `body.radius`.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// Why it was refused.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The error for a name that is not among those known.
    pub(crate) fn unknown<'a>(
        subject: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a Name>,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().map(Name::as_str).collect();
        let choice = match known.is_empty() {
            true => "there are none".into(),
            false => format!("there are \"{}\"", known.join("\", \"")),
        };
        Self::new(subject, format!("\"{name}\" is unknown: {choice}"))
    }

    /// Fails unless the condition holds.
    pub(crate) fn unless(holds: bool, subject: &str, cause: impl fmt::Display) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(subject, cause.to_string())) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.subject, self.cause)
    }
}

impl std::error::Error for Error {}
