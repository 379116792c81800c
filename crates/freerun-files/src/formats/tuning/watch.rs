//! Reloads a tuning file while a game runs.
//!
//! It looks at the files' sizes and times instead of asking the system for notices. That needs no
//! thread, and works alike for editors that save by renaming, for links and for network drives.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use freerun::Game;

use super::TuningFile;
use crate::{Error, Result};

/// The time between looks. A change must stand for this long, so that a save is seen whole.
const INTERVAL: Duration = Duration::from_millis(100);

/// A file's size and time of change, if it is there.
type Stamp = Option<(u64, Option<SystemTime>)>;

/// Follows a tuning file, and the files of its presets, as they are edited.
///
/// A broken, missing or emptied file gives an error, and leaves the last good tuning in force.
///
/// ```no_run
/// use freerun::Rules;
/// use freerun_files::TuningWatcher;
///
/// let mut watcher: TuningWatcher = TuningWatcher::new("feel.toml")?;
/// let mut rules = Rules::new(watcher.file().tuning().clone(), 60)?;
/// loop {
///     match watcher.poll() {
///         Some(Ok(file)) => rules = Rules::new(file.tuning().clone(), rules.tick_rate())?,
///         Some(Err(error)) => eprintln!("{error}"),
///         None => {}
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct TuningWatcher<G: Game = ()> {
    path: PathBuf,
    file: TuningFile<G>,
    error: Option<Error>,
    /// Each file behind the tuning, as it was when it was last read.
    read: Vec<(PathBuf, Stamp)>,
    /// The same files at the latest look.
    seen: Vec<Stamp>,
    looked: Instant,
}

impl<G: Game> TuningWatcher<G> {
    /// Loads a file as [`TuningFile::load`] does, and starts to follow it.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let (file, read) = load(&path);
        Ok(Self { file: file?, path, error: None, read, seen: Vec::new(), looked: Instant::now() })
    }

    /// What a change to the files has brought, once for each change and about 0.2 s after it.
    ///
    /// Call it on every frame or tick: between looks it only reads the clock.
    pub fn poll(&mut self) -> Option<Result<&TuningFile<G>>> {
        if self.looked.elapsed() < INTERVAL {
            return None;
        }
        self.looked = Instant::now();
        self.look()
    }

    /// The last good file.
    pub fn file(&self) -> &TuningFile<G> {
        &self.file
    }

    /// What is wrong with the file as it stands, if anything.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    fn look(&mut self) -> Option<Result<&TuningFile<G>>> {
        let now: Vec<Stamp> = self.read.iter().map(|(path, _)| stamp(path)).collect();
        let settled = std::mem::replace(&mut self.seen, now) == self.seen;
        if !settled || self.read.iter().map(|(_, stamp)| stamp).eq(&self.seen) {
            return None;
        }
        let file;
        (file, self.read) = load(&self.path);
        // An empty file is valid, but while editing it means a save that has not finished.
        let emptied = self.read.iter().find(|(_, stamp)| matches!(stamp, Some((0, _))));
        let file = emptied.map_or(file, |(path, _)| Err(Error::new(path, "is empty")));
        self.error = file.as_ref().err().cloned();
        Some(file.map(|file| {
            self.file = file;
            &self.file
        }))
    }
}

/// Loads, and stamps each file before reading it, so that a save during the load is seen later.
fn load<G: Game>(path: &Path) -> (Result<TuningFile<G>>, Vec<(PathBuf, Stamp)>) {
    let mut read = vec![(path.to_owned(), stamp(path))];
    let file =
        TuningFile::load_noting(path, |preset| read.push((preset.to_owned(), stamp(preset))));
    (file, read)
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The walking speed, or the error, that two looks bring: the first must wait for the second.
    fn settle(watcher: &mut TuningWatcher) -> Result<f32> {
        assert!(watcher.look().is_none(), "a change that may be half-written is not read");
        let speed =
            watcher.look().expect("a settled change is read").map(|file| file.tuning().walk.speed);
        assert!(watcher.look().is_none(), "a change is reported once");
        speed
    }

    #[test]
    fn follows_edits_and_keeps_the_last_good_tuning() {
        let folder = tempfile::tempdir().unwrap();
        let (path, base) = (folder.path().join("feel.toml"), folder.path().join("base.toml"));
        fs::write(&path, "walk.speed = 7").unwrap();
        let mut watcher = TuningWatcher::new(&path).unwrap();
        assert!(watcher.look().is_none() && watcher.look().is_none());

        fs::write(&path, "walk.speed = 7.5").unwrap();
        assert_eq!(settle(&mut watcher), Ok(7.5));
        for (broken, cause) in
            [("walk.speed =", "not valid TOML"), ("", "is empty"), ("preset = 'base.toml'", "read")]
        {
            fs::write(&path, broken).unwrap();
            assert!(settle(&mut watcher).unwrap_err().cause().contains(cause));
            assert_eq!(watcher.file().tuning().walk.speed, 7.5);
            assert!(watcher.error().is_some());
        }

        fs::write(&base, "walk.speed = 8").unwrap();
        assert_eq!(settle(&mut watcher), Ok(8.0));
        assert_eq!(watcher.error(), None);
        fs::remove_file(&path).unwrap();
        assert!(settle(&mut watcher).is_err());
        fs::write(&path, "walk.speed = 9").unwrap();
        assert_eq!(settle(&mut watcher), Ok(9.0));
    }
}
