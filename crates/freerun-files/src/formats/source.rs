//! Gets a file's bytes and text, the same way for every reader.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// Gives a file that another names, from the disk or from an engine.
pub(crate) type Fetch<'f> = dyn FnMut(&Path) -> std::io::Result<Vec<u8>> + 'f;

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    super::guard::note_read(path);
    let unreadable = |cause| Error::new(path, format!("cannot be read: {cause}"));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(path, size, limit)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe or a device has no size until it has been read.
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(path, bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Refuses a file of more than `limit` bytes.
pub(crate) fn check_size(path: &Path, size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let limit = match limit >> 20 {
        0 => format!("{limit} bytes"),
        mebibytes => format!("{mebibytes} MiB"),
    };
    let cause = format!("is larger than the limit of {limit}");
    Err(Error::new(path, cause))
}

/// Decodes text as editors save it: UTF-8 with or without a byte-order mark, or UTF-16 with one.
///
/// Bytes of any other encoding become U+FFFD, since they are nearly always in a comment or a name.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&b| unit(b)).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            // Checking first is several times faster than the lossy decoder on clean text.
            str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed)
        }
    }
}

/// A path's extension in lower case; empty if it has none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}

/// The file that `file` names by `reference`, which is relative to its folder and may have been
/// typed with Windows' separators.
pub(crate) fn beside(file: &Path, reference: &str) -> std::path::PathBuf {
    file.with_file_name("").join(reference.replace('\\', "/"))
}
