//! Checks on the names that scripts give, and errors that list the right ones.

use freerun::{Error, Name};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

/// The most names that [`keep`] leaks, so that a script which makes up a new reason in every tick
/// cannot fill the memory.
const MOST_KEPT: usize = 4096;

/// The text as a name, or an error if it is empty or too long.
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

/// A `'static` copy of a name, as moves need for their names and reasons. Each is leaked once.
pub(crate) fn keep(name: Name) -> Option<&'static str> {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !kept.contains(name.as_str()) && kept.len() < MOST_KEPT {
        kept.insert(name.to_string().leak());
    }
    kept.get(name.as_str()).copied()
}
