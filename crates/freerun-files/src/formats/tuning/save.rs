//! Edits a tuning file in place, so that what a designer wrote around the values stays.

use std::path::Path;

use freerun::{Game, Preset, Tuning};
use toml_edit::{
    Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, TomlError, Value,
};

use super::write::{EMPTY_TABLE, entries, named_entries};
use super::{FILE_BYTES, TuningFile, from_disk};
use crate::formats::document::{Document, VERSION, literal};
use crate::formats::{sink, source};
use crate::{Error, Result};

/// A placeholder for the value of a key that is being removed. `toml_edit` would remove the key's
/// comments along with it, so the key is marked instead, and its line is cut from the final text.
const GONE: &str = "'this key is gone, and its comments stay'";

pub(super) fn save<G: Game>(path: &Path, preset: &str, tuning: &Tuning<G>) -> Result<()> {
    let read = |text: &str| TuningFile::<G>::from_bytes_with(path, text.as_bytes(), from_disk);
    tuning.validate().map_err(|cause| Error::new(path, format!("was not saved: {cause}")))?;
    let preset_value = literal::text(preset);
    let base = read(&format!("preset = {preset_value}"))?.into_tuning();

    let bytes = if path.exists() { source::read(path, FILE_BYTES)? } else { Vec::new() };
    let old_text = source::text(&bytes);
    if old_text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::new(
            path,
            "was not saved: it is not UTF-8, so its comments would be damaged",
        ));
    }
    let mut draft = Draft::new(path, &old_text)?;
    let old_file = read(&old_text).ok();
    if old_file.as_ref().is_none_or(|file| file.preset != preset) {
        draft.set(&["preset".into()], (preset != Preset::Default.name()).then_some(&preset_value));
    }
    let all = |tuning: &Tuning<G>| [entries(tuning), named_entries(&base, tuning)].concat();
    let (inherited, wanted) = (entries(&base), all(tuning));
    let old = old_file.map(|file| all(&file.tuning)).unwrap_or_default();
    // First remove the keys that the tuning no longer has, such as those of an enum's other
    // variant.
    for (key, _) in old.iter().filter(|(key, _)| wanted.iter().all(|(kept, _)| kept != key)) {
        draft.set(key, None);
    }
    let (same, different): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|entry| inherited.contains(entry));
    for entry @ (key, value) in different {
        if value != EMPTY_TABLE && !(old.contains(entry) && draft.has(key)) {
            draft.set(key, Some(value));
        }
    }
    let tables = wanted.iter().filter(|entry| entry.1 == EMPTY_TABLE && !inherited.contains(entry));
    tables.for_each(|(key, _)| draft.make_table(key));
    // Removing comes last, so that a table which is still needed is never empty in between.
    same.into_iter().for_each(|(key, _)| draft.set(key, None));

    let text = draft.finish();
    if resolved(read(&text)?.tuning) != resolved(tuning.clone()) {
        return Err(Error::new(
            path,
            "was not saved: the game's own tuning does not read back as it was",
        ));
    }
    let text = if old_text.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
    sink::replace(path, text.as_bytes())
}

/// The same tuning, however its profiles say that their `game` does not differ.
fn resolved<G: Game>(mut tuning: Tuning<G>) -> Tuning<G> {
    for profile in tuning.profiles.values_mut() {
        profile.game.get_or_insert_with(|| tuning.game.clone());
    }
    tuning
}

/// A file that is being edited.
struct Draft {
    /// The comments that open the file, which stay above any key that is added.
    heading: String,
    document: DocumentMut,
}

impl Draft {
    fn new(path: &Path, text: &str) -> Result<Self> {
        Document::parse(path, text)?;
        let text = match text.trim() {
            "" => format!("version = {VERSION}\n"),
            _ => text.lines().flat_map(|line| [line, "\n"]).collect(),
        };
        let is_remark = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let remarks: usize = text.split_inclusive('\n').take_while(is_remark).map(str::len).sum();
        let end = if remarks == text.len() {
            remarks
        } else {
            text[..remarks].rfind("\n\n").map_or(0, |at| at + 2)
        };
        // The blank line parts the first table from any key that is added above it.
        let document = format!("\n{}", &text[end..])
            .parse()
            .map_err(|cause: TomlError| Error::new(path, cause.message()))?;
        Ok(Self { heading: text[..end].to_owned(), document })
    }

    fn has(&self, key: &[String]) -> bool {
        key.iter().try_fold(self.document.as_item(), |item, part| item.get(part)).is_some()
    }

    /// Gives a key a value written as TOML, or removes it.
    fn set(&mut self, key: &[String], value: Option<&String>) {
        if value.is_some() || self.has(key) {
            set_below(self.document.as_item_mut(), key, value.map(String::as_str));
        }
    }

    /// Makes sure that a table is there, even with no key in it.
    fn make_table(&mut self, key: &[String]) {
        let table = key.iter().fold(self.document.as_item_mut(), |parent, name| {
            make_table_in(parent, name);
            &mut parent[name]
        });
        let has_keys = table.as_table_like().is_some_and(|table| !is_hollow(table));
        if let Some(table) = table.as_table_mut().filter(|_| !has_keys) {
            table.set_implicit(false);
            table.set_dotted(false);
        }
    }

    fn finish(self) -> String {
        let text = self.document.to_string();
        let lines = text.split_inclusive('\n').filter_map(|line| match line.split_once(GONE) {
            Some((_, remark)) => remark.contains('#').then(|| remark.trim_start()),
            None => Some(line),
        });
        self.heading + lines.collect::<String>().trim_start_matches('\n')
    }
}

/// Whether nothing is left in a table but keys that have gone.
fn is_hollow(table: &dyn TableLike) -> bool {
    table.iter().all(|(_, item)| match item.as_table_like() {
        Some(inner) => is_hollow(inner),
        None => item.as_str() == Some(GONE.trim_matches('\'')),
    })
}

fn make_table_in(parent: &mut Item, name: &str) {
    let inline = parent.is_inline_table();
    if let Some(table) = parent.as_table_like_mut()
        && !table.get(name).is_some_and(Item::is_table_like)
    {
        let mut headed = Table::new();
        headed.set_implicit(true);
        table.insert(name, if inline { InlineTable::new().into() } else { headed.into() });
    }
}

fn set_below(parent: &mut Item, key: &[String], value: Option<&str>) {
    let inline = parent.is_inline_table();
    if let [name, _, ..] = key {
        make_table_in(parent, name);
    }
    let (Some(table), [name, rest @ ..]) = (parent.as_table_like_mut(), key) else {
        return;
    };
    if !rest.is_empty() {
        let Some(inner) = table.get_mut(name) else { return };
        set_below(inner, rest, value);
        if inner.as_table_like().is_some_and(|inner| inner.is_empty())
            && remarks_within(inner).is_empty()
        {
            // An inline table's own comments are around its key, so it goes as a value does.
            set_below(parent, &key[..1], None);
        }
        return;
    }

    let mut key = table.key(name).cloned().unwrap_or_else(|| Key::new(name));
    let old = table.get(name).unwrap_or(&Item::None);
    let (mut above, inside) = (raw(key.leaf_decor().prefix()).to_owned(), remarks_within(old));
    let decor = old.as_value().map(Value::decor).cloned().unwrap_or_default();
    let commented = above.contains('#') || !inside.is_empty() || raw(decor.suffix()).contains('#');
    let Some(Ok(mut value)) =
        value.or((commented && !inline).then_some(GONE)).map(str::parse::<Value>)
    else {
        table.remove(name);
        return;
    };
    *value.decor_mut() = decor;
    if !old.is_value() {
        key.leaf_decor_mut().clear();
    }
    if !inside.is_empty() {
        above.push_str(&inside);
        key.leaf_decor_mut().set_prefix(above);
    }
    *table.entry_format(&key).or_insert(Item::None) = value.into();
    if let Some(mut kept) = table.key_mut(name) {
        *kept.leaf_decor_mut() = key.leaf_decor().clone();
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// The comments that replacing an item would lose, such as those on a curve's keys, one to a line.
fn remarks_within(item: &Item) -> String {
    let text = match item {
        Item::Value(value) => value.clone().decorated("", "").to_string(),
        Item::Table(table) => {
            let decor: &Decor = table.decor();
            format!("{}{}\n{table}", raw(decor.prefix()), raw(decor.suffix()))
        }
        _ => String::new(),
    };
    let remark = |line: &str| {
        let unquoted = |at: &usize| line[..*at].matches(['"', '\'']).count().is_multiple_of(2);
        line.match_indices('#')
            .map(|(at, _)| at)
            .find(unquoted)
            .map(|at| format!("{}\n", &line[at..]))
    };
    text.lines().filter_map(remark).collect()
}
