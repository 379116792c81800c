//! TOML for tuning and scenario files: reading in which every error has its line, and writing in
//! which every number keeps its bits.

pub(crate) mod curve;
mod field;
pub(crate) mod game;
pub(crate) mod keys;
pub(crate) mod literal;
mod nearest;
mod split;

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) use self::field::{Entry, Field, Table};
pub(crate) use self::nearest::{nearest, suggest};
pub(crate) use self::split::Split;
use crate::{Error, Result};

/// The newest version of tuning and scenario files, which is the one that is written.
pub(crate) const VERSION: u64 = 1;

/// The most tables in a file, and the most that are parsed at once. The parser uses a kilobyte of
/// memory for each, and two bytes of text are enough to make one.
const TABLES: usize = 500_000;
const PIECE_TABLES: usize = 100_000;

/// A parsed file, or one entry of one.
pub(crate) struct Document<'a> {
    path: &'a Path,
    /// The whole file.
    text: &'a str,
    /// Where the parsed text starts in it, which all spans count from.
    start: usize,
    root: Spanned<DeValue<'a>>,
    /// The entries that are not in `root`, and are parsed when they are read.
    split: Option<&'a Split>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        check_tables(path, text, TABLES, "")?;
        Self::parse_piece(path, text, 0, text, parse_table)
    }

    /// Parses what is left of a file without its long lists, whose entries [`Table::each`] gives.
    pub(crate) fn parse_split(path: &'a Path, text: &'a str, split: &'a Split) -> Result<Self> {
        check_tables(path, text, TABLES, "")?;
        let document = Self::parse_piece(path, text, 0, &split.rest, parse_table)?;
        Ok(Self { split: Some(split), ..document })
    }

    /// Parses one entry that was split off.
    fn parse_entry(&self, piece: Range<usize>) -> Result<Self> {
        let Self { path, text, .. } = *self;
        if text[piece.clone()].starts_with('[') {
            return Self::parse_piece(path, text, piece.start, &text[piece], parse_headed_entry);
        }
        let start = piece.start + split::table_start(&text[piece.clone()]);
        Self::parse_piece(path, text, start, &text[start..piece.end], DeValue::parse)
    }

    fn parse_piece(
        path: &'a Path,
        text: &'a str,
        start: usize,
        piece: &'a str,
        parse: fn(&'a str) -> Parsed<'a>,
    ) -> Result<Self> {
        let refuse = |offset: usize, cause: &dyn Display| {
            let line = line_at(text, start + offset);
            let quoted = excerpt(text.lines().nth(line - 1).unwrap_or_default().trim());
            Error::new(path, format_args!("{cause}, in `{quoted}`")).at_line(line)
        };
        check_tables(path, piece, PIECE_TABLES, " outside its lists, or in one entry")?;
        if let Some(offset) = split::overflow(piece) {
            let limit = split::PIECE_TOKENS;
            let cause =
                format!("has more than the limit of {limit} values and separators in one place");
            return Err(refuse(offset, &cause));
        }
        let root = parse(piece).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            refuse(offset, &format_args!("is not valid TOML: {}", error.message()))
        })?;
        Ok(Self { path, text, start, root, split: None })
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

type Parsed<'a> = std::result::Result<Spanned<DeValue<'a>>, toml::de::Error>;

fn parse_table(text: &str) -> Parsed<'_> {
    DeTable::parse(text).map(|table| Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

/// The one table of a text that starts with `[[name]]`.
fn parse_headed_entry(text: &str) -> Parsed<'_> {
    let lists = DeTable::parse(text)?.into_inner().into_iter();
    let mut entries = lists.filter_map(|(_, list)| match list.into_inner() {
        DeValue::Array(entries) => entries.into_iter().next(),
        _ => None,
    });
    entries.next().map_or_else(|| parse_table(""), Ok)
}

fn check_tables(path: &Path, text: &str, limit: usize, place: &str) -> Result<()> {
    // A table takes at least a byte, so a text shorter than the limit need not be counted.
    if text.len() > limit && count_tables(text) > limit {
        return Err(Error::new(path, format!("has more than the limit of {limit} tables{place}")));
    }
    Ok(())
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
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
