//! Reads the files beside a level, and none outside its root folder.

use std::io;
use std::path::{Path, PathBuf};

use super::limits;
use crate::formats::source;

/// The folder that is `parents` above the level's own, with links followed.
pub(super) fn root(level: &Path, parents: u8) -> io::Result<PathBuf> {
    let folder = level.parent().filter(|folder| *folder != Path::new(""));
    let mut root = folder.unwrap_or(Path::new(".")).canonicalize()?;
    for _ in 0..parents {
        root.pop();
    }
    Ok(root)
}

/// How many folders `outer` is above the level's own.
pub(super) fn depth_within(level: &Path, outer: &Path) -> io::Result<u8> {
    let folder = root(level, 0)?;
    let below = folder.strip_prefix(outer.canonicalize()?);
    let below = below.map_err(|_| io::Error::other("the level is not within it"))?;
    u8::try_from(below.components().count()).map_err(io::Error::other)
}

/// Reads `relative` from the folder of `level`, unless a link leads out of the root.
pub(super) fn read_beside(
    level: &Path,
    parents: u8,
    relative: &str,
) -> io::Result<(PathBuf, Vec<u8>)> {
    let path = root(level, 0)?.join(relative).canonicalize()?;
    if !path.starts_with(root(level, parents)?) {
        let folder = if parents == 0 { "own" } else { "root" };
        return Err(io::Error::other(format!("it links to a file outside its {folder} folder")));
    }
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let bytes = source::read(&path, limits::FILE_BYTES);
    Ok((path, bytes.map_err(|error| io::Error::other(error.cause()))?))
}
