//! Follows `preset` from file to file until it reaches a name.

use std::io;
use std::path::{Path, PathBuf};

use freerun::{Game, Preset, Tuning};

use super::{FILE_BYTES, JumpStyle, TuningFile, apply};
use crate::Result;
use crate::formats::document::{Document, Field, Table, suggest};
use crate::formats::source::{self, Fetch};

/// The most files in a chain of presets.
const DEPTH: usize = 16;

/// Reads files and the presets that they name.
pub(crate) struct Presets<'f> {
    fetch: &'f mut Fetch<'f>,
    /// The files that are waiting for their preset, outermost first.
    open: Vec<PathBuf>,
}

impl<'f> Presets<'f> {
    pub(crate) fn new(fetch: &'f mut Fetch<'f>) -> Self {
        Self { fetch, open: Vec::new() }
    }

    pub(super) fn read<G: Game>(&mut self, path: &Path, bytes: &[u8]) -> Result<TuningFile<G>> {
        source::check_size(path, bytes.len() as u64, FILE_BYTES)?;
        let text = source::text(bytes);
        let document = Document::parse(path, &text)?;
        let root = document.root()?;
        if let Some(field) = root.get("duration") {
            return Err(field.error("makes this file a scenario, where a tuning is needed"));
        }
        let base = self.base(&root)?;
        let preset = root.read("preset", Field::text)?.unwrap_or(Preset::Default.name());
        let tuning = apply(base.clone(), &root, &["version", "preset"], self.fetch)?;
        Ok(TuningFile { tuning, preset: preset.to_owned(), base })
    }

    /// The tuning that a file's `preset` stands for.
    pub(crate) fn base<G: Game>(&mut self, root: &Table) -> Result<Tuning<G>> {
        let Some(field) = root.get("preset") else {
            return Ok(Tuning::default());
        };
        let name = field.text()?;
        if let Some(tuning) = named(name) {
            return Ok(tuning);
        }
        let path = source::beside(field.file(), name);
        self.open.push(identity(field.file()));
        if self.open.contains(&identity(&path)) {
            return Err(field.error(format_args!("`{name}` leads back to this file, in a cycle")));
        }
        if self.open.len() >= DEPTH {
            return Err(
                field.error(format_args!("makes a chain of more than {DEPTH} files, or a cycle"))
            );
        }
        let bytes = (self.fetch)(&path).map_err(|cause| match misspelt(name) {
            Some(cause) => field.error(format_args!("`{name}` {cause}")),
            None => field.error(format_args!("`{name}` cannot be read: {cause}")),
        })?;
        self.read(&path, &bytes).map(TuningFile::into_tuning)
    }
}

/// What makes two paths one file, as far as can be told.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The names that `preset` takes.
pub(crate) fn preset_names() -> Vec<&'static str> {
    let styles = JumpStyle::ALL.iter().map(|style| style.name());
    Preset::ALL.iter().map(|preset| preset.name()).chain(styles).collect()
}

pub(super) fn named<G: Game>(name: &str) -> Option<Tuning<G>> {
    if let Some(preset) = Preset::from_name(name) {
        return Some(preset.tuning());
    }
    let mut tuning = Tuning::default();
    JumpStyle::from_name(name)?.apply(&mut tuning);
    Some(tuning)
}

/// The cause to give when there is no file of this name, if it looks more like a preset's.
pub(super) fn misspelt(name: &str) -> Option<String> {
    let is_word = !name.contains(['.', '/', '\\']);
    is_word.then(|| format!("is neither a preset nor a file; {}", suggest(name, &preset_names())))
}

/// What fetches presets for a file that is only in memory.
pub(crate) fn no_files(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::Error::other("the file that names it was given without its folder"))
}
