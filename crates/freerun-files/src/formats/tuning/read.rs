//! Applies the keys of a TOML table to a tuning.

use freerun::tuning::{Key, KeyKind, Value};
use freerun::{Game, Name, Tuning};

use super::clip;
use crate::formats::document::{Field, Table, curve, game, literal, nearest};
use crate::formats::source::Fetch;
use crate::{Error, Result};

/// `tuning` with every key of `table` set, but for those that the caller has `handled`.
pub(crate) fn apply<G: Game>(
    tuning: Tuning<G>,
    table: &Table,
    handled: &[&str],
    fetch: &mut Fetch,
) -> Result<Tuning<G>> {
    let keys = tuning.keys().collect();
    let mut reader = Reader { keys, tuning, handled, profile: None, set: Vec::new() };
    // Profiles come last, since their own `game` starts from the one that is read before them.
    let (profiles, others): (Vec<_>, Vec<_>) =
        table.fields().iter().partition(|field| field.key() == "profile");
    for field in others.into_iter().chain(profiles) {
        match field.key() {
            key if handled.contains(&key) => {}
            "profile" => field.table()?.fields().iter().try_for_each(|one| reader.profile(one))?,
            "clip" => field.table()?.fields().iter().try_for_each(|one| reader.clip(one, fetch))?,
            _ => reader.read("", field)?,
        }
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
    keys.extend(["game", "profile", "clip"]);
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
    /// The profile whose table is being read.
    profile: Option<Name>,
    /// What has been set, with the profile that it is in and its name within that.
    set: Vec<(Option<Name>, String, Field<'a>)>,
}

impl<'a, G: Game> Reader<'a, '_, G> {
    fn profile(&mut self, field: &Field<'a>) -> Result<()> {
        let name = name_of(field)?;
        if field.as_text() == Some(literal::NEVER) {
            self.tuning.profiles.remove(&name);
            return Ok(());
        }
        self.tuning.profiles.entry(name).or_default();
        self.profile = Some(name);
        self.set.push((self.profile, String::new(), field.clone()));
        field.table()?.fields().iter().try_for_each(|field| self.read("", field))
    }

    fn clip(&mut self, field: &Field<'a>, fetch: &mut Fetch) -> Result<()> {
        let name = name_of(field)?;
        if field.as_text() == Some(literal::NEVER) {
            self.tuning.clips.remove(&name);
            return Ok(());
        }
        self.tuning.clips.insert(name, clip::read(field, fetch)?);
        self.set.push((None, format!("clip.{name}"), field.clone()));
        Ok(())
    }

    fn read(&mut self, prefix: &str, field: &Field<'a>) -> Result<()> {
        let name = format!("{prefix}{}", field.key());
        if name == "game" {
            self.game(field)?;
            let inner = field.table().map(|table| table.fields().to_vec()).unwrap_or_default();
            let named = |field: Field<'a>| (self.profile, format!("game.{}", field.key()), field);
            self.set.extend(inner.into_iter().map(named));
        } else if let Some(&key) = self.keys.iter().find(|key| key.name == name) {
            self.key(key, field)?;
            self.set.push((self.profile, name, field.clone()));
        } else {
            let inner = format!("{name}.");
            if children(&self.keys, &inner).is_empty() {
                return Err(self.unknown(prefix, field));
            }
            field.table()?.fields().iter().try_for_each(|field| self.read(&inner, field))?;
        }
        Ok(())
    }

    fn key(&mut self, key: &Key, field: &Field) -> Result<()> {
        let name = match self.profile {
            Some(profile) if field.as_text() == Some(literal::INHERIT) => {
                self.tuning.profiles.entry(profile).or_default().keys.remove(key.name);
                return Ok(());
            }
            Some(profile) => format!("profile.{profile}.{}", key.name),
            None => key.name.to_owned(),
        };
        self.tuning.set(&name, read_value(key, field)?).map_err(|error| field.error(error.cause()))
    }

    fn game(&mut self, field: &Field) -> Result<()> {
        let Tuning { game: shared, profiles, .. } = &mut self.tuning;
        if let Some(name) = self.profile {
            let own = &mut profiles.entry(name).or_default().game;
            *own = Some(game::read(own.as_ref().unwrap_or(shared), field)?);
            return Ok(());
        }
        let changed = game::read(shared, field)?;
        // A profile holds the whole of a game's tuning, but should only differ where it says so.
        for own in profiles.values_mut().filter_map(|profile| profile.game.as_mut()) {
            *own = game::rebase(own, shared, &changed);
        }
        *shared = changed;
        Ok(())
    }

    fn unknown(&self, prefix: &str, field: &Field) -> Error {
        let mut near = children(&self.keys, prefix);
        if prefix.is_empty() && self.profile.is_some() {
            near.push("game");
        } else if prefix.is_empty() {
            near.extend(self.handled.iter().chain(&["game", "profile", "clip"]));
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
        let within = error.subject().strip_prefix("profile.").and_then(|rest| rest.split_once('.'));
        let (profile, subject) =
            within.map_or((None, error.subject()), |(name, key)| (Some(name.into()), key));
        let find = |test: &dyn Fn(&str) -> bool| {
            self.set.iter().find(|(its_profile, name, _)| *its_profile == profile && test(name))
        };
        find(&|name| name == subject || name.strip_prefix("game.") == Some(subject))
            .or_else(|| find(&|name| !name.is_empty() && error.cause().contains(name)))
            .or_else(|| find(&|name| name.split('.').next() == subject.split('.').next()))
            .or_else(|| find(&str::is_empty))
            .map(|(_, _, field)| field)
    }
}

/// The key of a profile's or a clip's table.
fn name_of(field: &Field) -> Result<Name> {
    let name = field.key();
    if name.is_empty() || name.len() > Name::MAX_LEN || name.contains(['.', '\0']) {
        let limit = Name::MAX_LEN;
        return Err(field.error(format_args!("needs a name of 1 to {limit} bytes, with no dot")));
    }
    Ok(name.into())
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
