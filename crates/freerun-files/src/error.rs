//! The one error of every reader and writer in this crate.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
///
/// It displays as `file:line: cause` on one line, with control characters escaped, so that a name
/// quoted from the file cannot steer a terminal or forge a line of a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// An error in `file` as a whole.
    pub fn new(file: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        Self { file: file.as_ref().to_owned(), line: None, cause: cause.to_string() }
    }

    /// The same error, at a line counted from 1.
    #[must_use]
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// An error at the same place, with another cause.
    pub(crate) fn because(&self, cause: impl fmt::Display) -> Self {
        Self { cause: cause.to_string(), ..self.clone() }
    }

    /// The file at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line at fault, counted from 1, where there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the file and line. It may quote the file unescaped.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", plain(&self.file.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", plain(&self.cause))
    }
}

impl std::error::Error for Error {}

/// Makes text from a file or a player safe to print on one line: control characters, line
/// separators and overrides of the writing direction become escapes such as `\n` and `\u{1b}`.
pub fn plain(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_one_plain_line() {
        let error = Error::new("tür.obj", "no node `a\n\u{1b}[2J`").at_line(3);
        assert_eq!(error.to_string(), r"tür.obj:3: no node `a\n\u{1b}[2J`");
    }
}
