//! Tuning files: a preset, and what differs from it.

pub(crate) mod clip;
mod preset;
mod read;
mod save;
mod style;
mod watch;
mod write;

use std::io;
use std::path::Path;

use freerun::{Game, Tuning};

pub(crate) use self::preset::{Presets, no_files, preset_names};
pub(crate) use self::read::{apply, top_level_keys};
pub use self::style::JumpStyle;
pub use self::watch::TuningWatcher;
pub(crate) use self::write::{differences, literal_of, whole_file};
use crate::Result;
use crate::formats::source;

/// The largest tuning file, in bytes.
const FILE_BYTES: u64 = 1 << 20;
/// The largest file that a clip is read from.
const FIGURE_BYTES: u64 = 256 << 20;

/// A tuning file that has been read, resolved against its preset, and checked.
///
/// ```
/// use freerun_files::TuningFile;
///
/// let text = "preset = 'platformer'\n[walk]\nspeed = 7";
/// let file: TuningFile = TuningFile::from_bytes("quick.toml", text.as_bytes())?;
/// assert_eq!((file.tuning().walk.speed, file.base().walk.speed), (7.0, 6.0));
/// # Ok::<(), freerun_files::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TuningFile<G: Game = ()> {
    tuning: Tuning<G>,
    preset: String,
    base: Tuning<G>,
}

impl<G: Game> TuningFile<G> {
    /// Loads a file, or the [preset](freerun::Preset) or [jump style](JumpStyle) of that name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_noting(path.as_ref(), |_| {})
    }

    /// Reads a file that is in memory, and whose `preset` is not another file. `name` is for errors.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(name, bytes, no_files)
    }

    /// As [`TuningFile::from_bytes`], with `fetch` to give each file that a `preset` or a clip
    /// names. The paths that it is given start with the folder of `name`.
    pub fn from_bytes_with(
        name: impl AsRef<Path>,
        bytes: &[u8],
        mut fetch: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        Presets::new(&mut fetch).read(name.as_ref(), bytes)
    }

    /// Writes what differs between `tuning` and `preset`, which is a name or a file relative to
    /// `path`.
    ///
    /// A file that is there keeps its comments and its order, and is replaced in one step. One that
    /// would not then read back as `tuning`, such as a half-typed one, is left as it is.
    pub fn save(path: impl AsRef<Path>, preset: &str, tuning: &Tuning<G>) -> Result<()> {
        save::save(path.as_ref(), preset, tuning)
    }

    /// Every value: the file's own, and the preset's for the rest.
    pub fn tuning(&self) -> &Tuning<G> {
        &self.tuning
    }

    /// The tuning alone.
    pub fn into_tuning(self) -> Tuning<G> {
        self.tuning
    }

    /// The file's `preset` as it is written, or `default`.
    pub fn preset(&self) -> &str {
        &self.preset
    }

    /// The values of the preset.
    pub fn base(&self) -> &Tuning<G> {
        &self.base
    }

    /// Loads, and tells `note` of every other file just before reading it.
    fn load_noting(path: &Path, mut note: impl FnMut(&Path)) -> Result<Self> {
        let name = path.to_string_lossy();
        if let Some(tuning) = preset::named(&name) {
            return Ok(Self { base: tuning.clone(), tuning, preset: name.into_owned() });
        }
        if let Some(cause) = preset::misspelt(&name).filter(|_| !path.exists()) {
            return Err(crate::Error::new(path, cause));
        }
        Self::from_bytes_with(path, &source::read(path, FILE_BYTES)?, |preset| {
            note(preset);
            from_disk(preset)
        })
    }
}

/// Reads a file that a `preset` or a clip names.
pub(crate) fn from_disk(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let is_tuning = matches!(&*source::extension(path), "toml" | "");
    let limit = if is_tuning { FILE_BYTES } else { FIGURE_BYTES };
    source::read(path, limit).map_err(|error| io::Error::other(error.cause()))
}
