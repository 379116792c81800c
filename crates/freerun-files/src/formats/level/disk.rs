//! Reads the files beside a level.

use std::io;
use std::path::Path;

use super::limits;
use crate::formats::source;

/// Reads `relative`, which has no `..`, from the folder of `level`, unless a link leads out of it.
pub(super) fn read_beside(level: &Path, relative: &str) -> io::Result<Vec<u8>> {
    let folder = level.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new(".")).canonicalize()?;
    let path = folder.join(relative).canonicalize()?;
    if !path.starts_with(&folder) {
        return Err(io::Error::other("it links to a file outside its own folder"));
    }
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    source::read(&path, limits::FILE_BYTES).map_err(|error| io::Error::other(error.cause()))
}
