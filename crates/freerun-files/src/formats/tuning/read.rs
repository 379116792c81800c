//! Applies the keys of a TOML table to a tuning.

use freerun::tuning::{Key, KeyKind, Value};
use freerun::{Game, Tuning};

use crate::formats::document::{Field, Table, curve, game, literal, nearest};
use crate::{Error, Result};

/// `tuning` with every key of `table` set, but for those that the caller has `handled`.
pub(crate) fn apply<G: Game>(
    tuning: Tuning<G>,
    table: &Table,
    handled: &[&str],
) -> Result<Tuning<G>> {
    let mut reader = Reader { keys: tuning.keys().collect(), tuning, handled, set: Vec::new() };
    for field in table.fields().iter().filter(|field| !handled.contains(&field.key())) {
        reader.read("", field)?;
    }
    reader
        .tuning
        .validate()
        .map_err(|error| reader.blame(&error).unwrap_or(table.whole()).locate(error))?;
    Ok(reader.tuning)
}

/// The keys and tables at the top of a tuning.
pub(crate) fn top_level_keys() -> Vec<&'static str> {
    let mut keys = children(&Tuning::<()>::default().keys().collect::<Vec<_>>(), "");
    keys.push("game");
    keys
}

/// The keys and tables directly under `prefix`, which is empty or ends in a dot.
fn children(keys: &[&'static Key], prefix: &str) -> Vec<&'static str> {
    let below = keys.iter().filter_map(|key| key.name.strip_prefix(prefix)?.split('.').next());
    let mut names: Vec<_> = below.collect();
    names.dedup();
    names
}

struct Reader<'a, 'h, G: Game> {
    tuning: Tuning<G>,
    keys: Vec<&'static Key>,
    handled: &'h [&'h str],
    set: Vec<(String, Field<'a>)>,
}

impl<'a, G: Game> Reader<'a, '_, G> {
    fn read(&mut self, prefix: &str, field: &Field<'a>) -> Result<()> {
        let name = format!("{prefix}{}", field.key());
        if name == "game" {
            self.tuning.game = game::read(&self.tuning.game, field)?;
            let inner = field.table().map(|table| table.fields().to_vec()).unwrap_or_default();
            self.set
                .extend(inner.into_iter().map(|field| (format!("game.{}", field.key()), field)));
        } else if let Some(key) = self.keys.iter().find(|key| key.name == name) {
            let value = read_value(key, field)?;
            self.tuning.set(&name, value).map_err(|error| field.error(error.cause()))?;
            self.set.push((name, field.clone()));
        } else {
            let inner = format!("{name}.");
            if children(&self.keys, &inner).is_empty() {
                return Err(self.unknown(prefix, field));
            }
            field.table()?.fields().iter().try_for_each(|field| self.read(&inner, field))?;
        }
        Ok(())
    }

    fn unknown(&self, prefix: &str, field: &Field) -> Error {
        let mut near = children(&self.keys, prefix);
        if prefix.is_empty() {
            near.extend(self.handled.iter().chain(&["game"]));
        } else if field.key() == "gravity" || self.handled.contains(&field.key()) {
            return field
                .error(format_args!("is misplaced: `{}` goes above the first table", field.key()));
        }
        if nearest(field.key(), near.iter().copied()).is_none() {
            let same_name = |name: &&str| name.rsplit('.').next() == Some(field.key());
            if let Some(elsewhere) = self.keys.iter().map(|key| key.name).find(same_name) {
                return field.unknown(&[elsewhere]);
            }
        }
        field.unknown(&near)
    }

    /// The field behind an error about keys that disagree: its subject, a key that it mentions, or
    /// one of the same table.
    fn blame(&self, error: &freerun::Error) -> Option<&Field<'a>> {
        let subject = error.subject();
        let find = |test: &dyn Fn(&str) -> bool| self.set.iter().find(|(name, _)| test(name));
        find(&|name| name == subject || name.strip_prefix("game.") == Some(subject))
            .or_else(|| find(&|name| error.cause().contains(name)))
            .or_else(|| find(&|name| name.split('.').next() == subject.split('.').next()))
            .map(|(_, field)| field)
    }
}

fn read_value(key: &Key, field: &Field) -> Result<Value> {
    Ok(match key.kind {
        KeyKind::NumberOrNever if field.as_text() == Some(literal::NEVER) => Value::Never,
        KeyKind::NumberOrNever => Value::Number(
            field.number().map_err(|_| field.expected("a finite number or \"never\""))?,
        ),
        KeyKind::Flag => Value::Flag(field.flag()?),
        KeyKind::Choice(names) => {
            Value::Choice(field.choice("choice", names, |name| name)?.to_owned())
        }
        KeyKind::Curve => Value::Curve(curve::read(field)?),
        KeyKind::Vector => Value::Vector(field.vector()?),
        _ => Value::Number(field.number()?),
    })
}
