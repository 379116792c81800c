//! Keeps a program from writing over the files that it reads.
//!
//! One file leads to others: a scenario to its preset and its level, and a level to its buffers. So
//! the caller does not list them. `source::read`, which all readers use, tells the guard of each.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The most symbolic links that are followed, as in Linux.
const LINKS: usize = 40;

thread_local! {
    /// The files read on this thread, while a guard listens.
    static HEARD: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Refuses an output that is one of a program's inputs, or another of its outputs, under any name
/// or link.
///
/// ```no_run
/// use freerun_files::{FileGuard, Scenario, Trace};
///
/// let mut guard = FileGuard::default();
/// let scenario: Scenario = guard.reading(|| Scenario::load("run.toml"))?;
/// let level = guard.reading(|| scenario.stage().load())?;
/// guard.claim("run.csv")?;
/// let trace = Trace::create("run.csv")?;
/// # Ok::<(), freerun_files::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FileGuard {
    taken: Vec<PathBuf>,
}

impl FileGuard {
    /// Runs `read`, and protects every file that this crate opens on this thread meanwhile.
    pub fn reading<T>(&mut self, read: impl FnOnce() -> T) -> T {
        let outer = HEARD.replace(Some(Vec::new()));
        let result = read();
        for path in HEARD.replace(outer).unwrap_or_default() {
            note_read(&path);
            self.protect(path);
        }
        result
    }

    /// Protects a file that is read in some other way.
    pub fn protect(&mut self, input: impl AsRef<Path>) {
        self.taken.push(input.as_ref().to_owned());
    }

    /// Reserves a file that is about to be written, unless it is protected or reserved already.
    pub fn claim(&mut self, output: impl AsRef<Path>) -> Result<()> {
        let output = output.as_ref();
        // A device such as /dev/null can take any number of outputs.
        if output.exists() && !output.is_file() {
            return Ok(());
        }
        if self.taken.iter().any(|taken| is_same_file(taken, output)) {
            let cause = "is already read or written by this command; choose another name";
            return Err(Error::new(output, cause));
        }
        self.protect(output);
        Ok(())
    }
}

/// Tells the guard that is listening, if one is.
pub(super) fn note_read(path: &Path) {
    HEARD.with_borrow_mut(|heard| heard.iter_mut().for_each(|paths| paths.push(path.to_owned())));
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    // Comparing opens both, and opening a pipe would wait for ever.
    let are_linked = a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false);
    are_linked || destination(a) == destination(b)
}

/// Where writing to `path` would lead, whether or not a file is there yet.
fn destination(path: &Path) -> PathBuf {
    let follow =
        |link: &PathBuf| fs::read_link(link).ok().map(|to| link.with_file_name("").join(to));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(LINKS).last();
    let path = last.and_then(|last| std::path::absolute(last).ok()).unwrap_or_default();
    match (path.parent().map(Path::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}
