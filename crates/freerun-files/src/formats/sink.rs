//! Puts files on the disk, the same way for every writer.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

/// The error for a file that could not be written.
pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::new(path, format!("cannot be written: {cause}"))
}

/// Writes a whole file in one step: a reader, or a crash, finds the old one or the new one.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    try_replace(path, bytes).map_err(|cause| unwritable(path, cause))
}

fn try_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and the file that it leads to changes.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    match &existing {
        // A device or a pipe must not be renamed over.
        Some(existing) if !existing.is_file() => return fs::write(path, bytes),
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let create = |path: &Path| fs::File::create_new(path);
    let mut draft =
        tempfile::Builder::new().prefix(".freerun").make_in(folder_of(&path), create)?;
    draft.write_all(bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Creates a file without replacing any: if `match.replay` is taken, `match-2.replay`, and so on.
pub(crate) fn create_new(path: &Path) -> Result<(fs::File, PathBuf)> {
    // Writing to a device, a pipe or an empty file replaces nothing, so its name can be used.
    if path.metadata().is_ok_and(|existing| !existing.is_file() || existing.len() == 0) {
        let file = fs::File::create(path).map_err(|cause| unwritable(path, cause))?;
        return Ok((file, path.to_owned()));
    }
    let (mut candidate, mut number) = (path.to_owned(), 1u64);
    loop {
        match fs::File::create_new(&candidate) {
            Ok(file) => return Ok((file, candidate)),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(unwritable(&candidate, cause)),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate =
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    }
}

/// The folder that holds a file.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way to `target` from the folder of `file`, with `/` between its parts, so that the two can
/// move together. It is absolute if they share no folder.
pub(crate) fn relative(target: &Path, file: &Path) -> String {
    let real = |folder: &Path| {
        folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default()
    };
    let from = real(folder_of(file));
    let to = real(folder_of(target)).join(target.file_name().unwrap_or_default());
    let shared: PathBuf =
        from.components().zip(to.components()).map_while(|(a, b)| (a == b).then_some(a)).collect();
    if shared.parent().is_none() {
        return to.to_string_lossy().into_owned();
    }
    let depth = shared.components().count();
    let up = from.components().skip(depth).map(|_| Component::ParentDir);
    let parts: Vec<_> = up
        .chain(to.components().skip(depth))
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}
