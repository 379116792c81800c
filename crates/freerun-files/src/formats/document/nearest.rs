//! Finds the name that a misspelt one was meant to be.

use super::excerpt;

/// Below this Jaro-Winkler similarity, a guess would mislead.
const SIMILAR: f64 = 0.72;

/// The most similar name, if any is similar. A dotted name is compared by its last part, so that a
/// key in the wrong table is found too. The earliest of equals wins.
pub(crate) fn nearest<'n>(
    wrong: &str,
    names: impl IntoIterator<Item = &'n str>,
) -> Option<&'n str> {
    let wrong = excerpt(wrong).to_lowercase();
    let mut best = (SIMILAR, None);
    for name in names {
        let last = name.rsplit('.').next().unwrap_or(name);
        let similarity = strsim::jaro_winkler(&wrong, last).max(strsim::jaro_winkler(&wrong, name));
        if similarity > best.0 {
            best = (similarity, Some(name));
        }
    }
    best.1
}

/// The end of an error about a wrong name: the nearest right one, or else all of them.
pub(crate) fn suggest(wrong: &str, names: &[&str]) -> String {
    match nearest(wrong, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "none is expected here".into(),
        None => format!("expected one of `{}`", names.join("`, `")),
    }
}
