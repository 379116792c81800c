//! Checks a file that may be either a tuning or a scenario.

use std::fmt;
use std::path::Path;

use freerun::Game;

use crate::formats::document::keys::{lists, names};
use crate::formats::document::{Document, Split, nearest};
use crate::formats::scenario::{FILE_BYTES, keys};
use crate::formats::{source, tuning};
use crate::{Error, Level, Result, Scenario, TuningFile};

/// How many of a file's keys are looked at to tell its kind.
const VOTING_KEYS: usize = 100;

/// What a TOML file is. It displays as `tuning` or `scenario`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A [`TuningFile`].
    Tuning,
    /// A [`Scenario`].
    Scenario,
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["tuning", "scenario"][*self as usize])
    }
}

/// Tells by its keys whether a file is a tuning or a scenario, and loads it with all that it names.
pub fn check<G: Game>(path: impl AsRef<Path>) -> Result<FileKind> {
    let path = path.as_ref();
    // A path that does not exist may be a preset's name. If it is not, the loader reports that.
    if !path.exists() {
        return TuningFile::<G>::load(path).map(|_| FileKind::Tuning);
    }
    if let Some(kind) = other_kind(path) {
        let cause = format!("is a {kind}, not a tuning or a scenario; `freerun {kind}` checks it");
        return Err(Error::new(path, cause));
    }
    let bytes = source::read(path, FILE_BYTES)?;
    let kind = kind_of(path, &source::text(&bytes))?;
    if kind == FileKind::Scenario {
        let scenario = Scenario::<G>::read(path, &bytes)?;
        scenario.start(&scenario.stage().load()?)?;
    } else {
        TuningFile::<G>::from_bytes_with(path, &bytes, tuning::from_disk)?;
    }
    Ok(kind)
}

/// Which of Freerun's other files the name stands for, if any.
fn other_kind(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        other if Level::EXTENSIONS.contains(&other) => Some("level"),
        "replay" => Some("replay"),
        _ => None,
    }
}

/// A file with a `duration` is a scenario. Otherwise it is the kind that more of its keys belong
/// to, where a misspelt key counts as the one nearest to it.
fn kind_of(path: &Path, text: &str) -> Result<FileKind> {
    let split = Split::of(text, &lists(keys::TOP));
    let document = Document::parse_split(path, text, &split)?;
    let root = document.root()?;
    let of_tuning = tuning::top_level_keys();
    let of_either = [&of_tuning[..], &names(&[keys::TOP])].concat();
    let votes =
        root.fields().iter().map(|field| match nearest(field.key(), of_either.iter().copied()) {
            None | Some("version" | "preset") => 0,
            Some(key) if of_tuning.contains(&key) => -1,
            Some(_) => 1,
        });
    let is_scenario = root.get("duration").is_some() || votes.take(VOTING_KEYS).sum::<i32>() > 0;
    Ok(if is_scenario { FileKind::Scenario } else { FileKind::Tuning })
}
