//! A value of a document, which knows its name and its line.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::str::FromStr;

use freerun::{DVec3, Vec3};
use toml::Spanned;
use toml::de::DeValue;

use super::keys::{self, Key};
use super::{Document, excerpt, line_at, literal, suggest};
use crate::{Error, Result};

/// A key with its value, or an element of an array.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    document: &'a Document<'a>,
    /// The dotted name, for errors.
    name: String,
    key: &'a str,
    offset: usize,
    value: &'a Spanned<DeValue<'a>>,
}

/// The fields of a table, in the order of the file.
pub(crate) struct Table<'a> {
    whole: Field<'a>,
    fields: Vec<Field<'a>>,
}

/// A table of a list, which may not have been parsed yet.
pub(crate) enum Entry<'a> {
    Parsed(Box<Field<'a>>),
    SplitOff { document: &'a Document<'a>, list: &'a str, piece: Range<usize> },
}

impl Entry<'_> {
    pub(crate) fn read<T>(&self, read: impl FnOnce(Table<'_>) -> Result<T>) -> Result<T> {
        match self {
            Self::Parsed(field) => read(field.table()?),
            Self::SplitOff { document, list, piece } => {
                let entry = document.parse_entry(piece.clone())?;
                read(Field { name: (*list).to_owned(), key: list, ..Field::root(&entry) }.table()?)
            }
        }
    }
}

impl<'a> Field<'a> {
    pub(super) fn root(document: &'a Document<'a>) -> Self {
        Self { document, name: String::new(), key: "", offset: 0, value: &document.root }
    }

    /// The last part of the name.
    pub(crate) fn key(&self) -> &'a str {
        self.key
    }

    pub(crate) fn file(&self) -> &'a Path {
        self.document.path
    }

    pub(super) fn value(&self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// The text of a value that is not a table.
    fn as_written(&self) -> &'a str {
        self.document.text[self.document.start..].get(self.value.span()).unwrap_or_default()
    }

    /// The text of any value, with a table on one line however it was written.
    pub(crate) fn inline(&self) -> String {
        let Some(Ok(table)) = self.is_table().then(|| self.table()) else {
            return self.as_written().to_owned();
        };
        let entry = |field: &Field| format!("{} = {}", literal::key(field.key), field.inline());
        format!("{{ {} }}", table.fields.iter().map(entry).collect::<Vec<_>>().join(", "))
    }

    /// Its offset in the file.
    fn place(&self) -> usize {
        self.document.start + self.offset
    }

    /// An error at this field's line, with a cause that is a whole sentence.
    pub(crate) fn locate(&self, cause: impl Display) -> Error {
        Error::new(self.file(), cause).at_line(line_at(self.document.text, self.place()))
    }

    /// An error about this field, with a cause that continues its name: "must be positive".
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        self.locate(format_args!("{} {cause}", self.name))
    }

    /// The error for a value that is not what was `wanted`.
    pub(crate) fn expected(&self, wanted: impl Display) -> Error {
        let found = match self.value() {
            DeValue::Table(_) => "a table".into(),
            DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
                "a list of tables".into()
            }
            _ => excerpt(self.as_written()),
        };
        self.error(format_args!("must be {wanted}, not {found}"))
    }

    /// The error for a key that does not exist.
    pub(crate) fn unknown(&self, keys: &[&str]) -> Error {
        self.locate(format_args!("unknown key `{}`; {}", self.name, suggest(self.key, keys)))
    }

    pub(crate) fn is_table(&self) -> bool {
        self.value().is_table()
    }

    pub(crate) fn as_text(&self) -> Option<&'a str> {
        self.value().as_str()
    }

    pub(crate) fn text(&self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        self.value().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn as_integer(&self) -> Option<i64> {
        let integer = self.value().as_integer()?;
        i64::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    /// A finite `f32` or `f64`, rounded once from its digits.
    pub(crate) fn number<T: FromStr + Into<f64> + Copy>(&self) -> Result<T> {
        let number: Option<T> = match self.value() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.as_integer().and_then(|integer| integer.to_string().parse().ok()),
        };
        match number {
            Some(number) if number.into().is_finite() => Ok(number),
            Some(_) => Err(self.expected("a finite number")),
            None if self.value().is_integer() => Err(self.expected("small enough for TOML")),
            None => Err(self.expected("a number")),
        }
    }

    pub(crate) fn within(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let (number, low, high) = (self.number()?, range.start(), range.end());
        let out_of_range = || self.expected(format_args!("from {low} to {high}"));
        range.contains(&number).then_some(number).ok_or_else(out_of_range)
    }

    /// A whole number, which may be written as `60.0`.
    pub(crate) fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let from_float =
            || self.number::<f64>().ok().filter(|n| n.fract() == 0.0).map(|n| n as i64);
        let whole = self.as_integer().or_else(from_float).and_then(|n| u64::try_from(n).ok());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| match range.into_inner() {
            (low, u64::MAX) => self.expected(format_args!("a whole number, {low} or more")),
            (low, high) => self.expected(format_args!("a whole number from {low} to {high}")),
        })
    }

    /// The one of `all` that this text names. `what` says what they are: "button".
    pub(crate) fn choice<T: Copy>(
        &self,
        what: &str,
        all: &[T],
        name: impl Fn(T) -> &'static str,
    ) -> Result<T> {
        let text = self.text()?;
        all.iter().copied().find(|&one| name(one) == text).ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|&one| name(one)).collect();
            let hint = suggest(text, &names);
            self.error(format_args!("has no {what} `{}`; {hint}", excerpt(text)))
        })
    }

    /// The elements of an array. `wanted` describes it, for the error.
    pub(crate) fn list(
        &self,
        wanted: &str,
    ) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let items = self.value().as_array().ok_or_else(|| self.expected(wanted))?;
        let list = self.clone();
        Ok(items.iter().map(move |value| Self {
            value,
            offset: value.span().start,
            ..list.clone()
        }))
    }

    /// An array of exactly `N` numbers.
    pub(crate) fn numbers<T, const N: usize>(&self, wanted: &str) -> Result<[T; N]>
    where
        T: FromStr + Into<f64> + Copy,
    {
        let numbers = self.list(wanted)?.map(|item| item.number()).collect::<Result<Vec<T>>>()?;
        numbers.try_into().map_err(|_| self.expected(wanted))
    }

    pub(crate) fn vector(&self) -> Result<Vec3> {
        self.numbers::<f32, 3>("[x, y, z]").map(Vec3::from)
    }

    pub(crate) fn position(&self) -> Result<DVec3> {
        self.numbers::<f64, 3>("[x, y, z]").map(DVec3::from)
    }

    pub(crate) fn table(&self) -> Result<Table<'a>> {
        let entries = self.value().as_table().ok_or_else(|| self.expected("a table"))?;
        let dot = if self.name.is_empty() { "" } else { "." };
        let mut fields: Vec<Self> = entries
            .iter()
            .map(|(key, value)| Self {
                document: self.document,
                name: format!("{}{dot}{}", self.name, excerpt(key.get_ref())),
                key: key.get_ref(),
                offset: key.span().start,
                value,
            })
            .collect();
        fields.sort_by_key(|field| field.offset);
        Ok(Table { whole: self.clone(), fields })
    }
}

impl<'a> Table<'a> {
    /// The table as a field, for errors about all of it.
    pub(crate) fn whole(&self) -> &Field<'a> {
        &self.whole
    }

    pub(crate) fn fields(&self) -> &[Field<'a>] {
        &self.fields
    }

    /// Refuses any key but these. A dotted one is only ever a hint at where a key belongs.
    pub(crate) fn only(self, keys: &[&str]) -> Result<Self> {
        let known = |field: &Field| keys.contains(&field.key) && !field.key.contains('.');
        match self.fields.iter().find(|field| !known(field)) {
            Some(stranger) => Err(stranger.unknown(keys)),
            None => Ok(self),
        }
    }

    /// Refuses any key that is not declared in one of the groups.
    pub(crate) fn declared(self, groups: &[&[Key]]) -> Result<Self> {
        self.only(&keys::names(groups))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub(crate) fn need(&self, key: &str) -> Result<&Field<'a>> {
        self.get(key).ok_or_else(|| match self.whole.name.as_str() {
            "" => self.whole.locate(format_args!("`{key}` is missing")),
            _ => self.whole.error(format_args!("needs `{key}`")),
        })
    }

    /// Reads a key if it is there.
    pub(crate) fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Field<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The `[[key]]` tables at the top of a file, of which there may be `limit`.
    pub(crate) fn each(&self, key: &str, limit: usize) -> Result<Vec<Entry<'a>>> {
        let Some(field) = self.get(key) else {
            return Ok(Vec::new());
        };
        let parsed = field.list(&format!("a list of tables, each headed [[{key}]]"))?;
        let (document, list) = (field.document, field.key);
        let pieces =
            document.split.and_then(|split| split.pieces.get(key)).map_or(&[][..], |all| all);
        let count = parsed.len() + pieces.len();
        if count > limit {
            return Err(field.error(format_args!("has {count} entries, and the limit is {limit}")));
        }
        let split_off =
            pieces.iter().cloned().map(|piece| Entry::SplitOff { document, list, piece });
        let mut entries: Vec<_> =
            parsed.map(Box::new).map(Entry::Parsed).chain(split_off).collect();
        entries.sort_by_key(|entry| match entry {
            Entry::Parsed(field) => field.place(),
            Entry::SplitOff { piece, .. } => piece.start,
        });
        Ok(entries)
    }
}
