//! Checks on the names that scripts give, and errors that list the right ones.

use freerun::{Error, Name};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

/// A script that makes up a new reason in every tick must not fill the memory.
const MOST_KEPT: usize = 4096;

/// The name for a text that fits whole.
pub(crate) fn checked(subject: &str, text: &str) -> Result<Name, Error> {
    if (1..=Name::MAX_LEN).contains(&text.len()) {
        return Ok(text.into());
    }
    Err(Error::new(subject, format!("\"{text}\" must have a name of 1 to {} bytes", Name::MAX_LEN)))
}

pub(crate) fn unknown(
    subject: &str,
    name: &str,
    known: impl IntoIterator<Item = impl Display>,
) -> Error {
    let known: Vec<String> = known.into_iter().map(|name| format!("\"{name}\"")).collect();
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    Error::new(subject, format!("\"{name}\" is unknown: there are {known}"))
}

/// The same text for as long as the program runs, which the names and reasons of moves must be.
pub(crate) fn keep(name: Name) -> Option<&'static str> {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !kept.contains(name.as_str()) && kept.len() < MOST_KEPT {
        kept.insert(name.to_string().leak());
    }
    kept.get(name.as_str()).copied()
}
