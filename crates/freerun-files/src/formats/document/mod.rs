//! TOML for tuning and scenario files: reading in which every error has its line, and writing in
//! which every number keeps its bits.

pub(crate) mod curve;
mod field;
pub(crate) mod game;
pub(crate) mod keys;
pub(crate) mod literal;
mod nearest;

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) use self::field::{Field, Table};
pub(crate) use self::nearest::{nearest, suggest};
use crate::{Error, Result};

/// The newest version of tuning and scenario files, which is the one that is written.
pub(crate) const VERSION: u64 = 1;

/// The most tables in a file. The parser spends a kilobyte on each, and two bytes can ask for one.
const TABLES: usize = 500_000;

/// A parsed file.
pub(crate) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        if count_tables(text) > TABLES {
            return Err(Error::new(path, format!("has more than the limit of {TABLES} tables")));
        }
        match DeTable::parse(text) {
            Ok(table) => {
                let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
                Ok(Self { path, text, root })
            }
            Err(error) => {
                let offset = error.span().map_or(0, |span| span.start);
                let line = line_at(text, offset);
                let quoted = excerpt(text.lines().nth(line - 1).unwrap_or_default().trim());
                let cause = format!("is not valid TOML: {}, in `{quoted}`", error.message());
                Err(Error::new(path, cause).at_line(line))
            }
        }
    }

    /// The top-level table, if this release can read the file's version.
    pub(crate) fn root(&'a self) -> Result<Table<'a>> {
        let root = Field::root(self).table()?;
        if let Some(field) = root.get("version") {
            let version = field.whole(1..=u64::MAX)?;
            if version > VERSION {
                return Err(field.error(format_args!(
                    "is {version}, and this release of Freerun reads only up to {VERSION}"
                )));
            }
        }
        Ok(root)
    }
}

/// About how many tables a text has, without parsing it: headers, braces, and dots outside numbers.
fn count_tables(text: &str) -> usize {
    let headers = text.lines().filter(|line| line.trim_start().starts_with('[')).count();
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '.'));
    let dots = words.filter(|word| {
        word.parse::<f64>().is_err() || word.starts_with('.') || word.ends_with('.')
    });
    headers + text.matches('{').count() + dots.map(|word| word.matches('.').count()).sum::<usize>()
}

/// The line, counted from 1, that holds a byte.
fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// As much of the user's text as is worth quoting in an error.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
