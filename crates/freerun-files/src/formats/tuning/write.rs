//! A tuning as TOML keys.

use freerun::tuning::{Profile, Value};
use freerun::{Game, Name, Tuning};

use super::clip;
use crate::formats::document::{VERSION, game, literal};

/// The parts of a key's dotted name, and its value as TOML.
pub(super) type Entry = (Vec<String>, String);

/// The value of the entry that says only that a profile exists.
pub(super) const EMPTY_TABLE: &str = "{}";

/// Every key but those of profiles and clips.
pub(super) fn entries<G: Game>(tuning: &Tuning<G>) -> Vec<Entry> {
    let built_in =
        tuning.keys().filter_map(|key| Some((parts(key.name), literal_of(&tuning.get(key.name)?))));
    built_in.chain(game::entries("game", &tuning.game)).collect()
}

/// What turns the profiles and clips of `base` into those of `tuning`.
pub(super) fn named_entries<G: Game>(base: &Tuning<G>, tuning: &Tuning<G>) -> Vec<Entry> {
    let path = |table: &str, name: &Name| vec![table.to_owned(), name.to_string()];
    let mut entries = Vec::new();
    for (name, profile) in &tuning.profiles {
        let before = base.profiles.get(name);
        entries.extend(before.is_none().then(|| (path("profile", name), EMPTY_TABLE.to_owned())));
        let changes = profile_entries(base, before.unwrap_or(&Profile::default()), tuning, profile);
        let within = |(key, value): Entry| ([path("profile", name), key].concat(), value);
        entries.extend(changes.into_iter().map(within));
    }
    let clips = tuning.clips.iter().filter(|&(name, clip)| base.clips.get(name) != Some(clip));
    entries.extend(clips.map(|(name, one)| (path("clip", name), clip::inline(one))));
    let profiles_gone = base.profiles.keys().filter(|name| !tuning.profiles.contains_key(name));
    let clips_gone = base.clips.keys().filter(|name| !tuning.clips.contains_key(name));
    let gone = profiles_gone.map(|name| path("profile", name));
    let gone = gone.chain(clips_gone.map(|name| path("clip", name)));
    entries.extend(gone.map(|key| (key, literal::text(literal::NEVER))));
    entries
}

fn profile_entries<G: Game>(
    base: &Tuning<G>,
    before: &Profile<G>,
    tuning: &Tuning<G>,
    profile: &Profile<G>,
) -> Vec<Entry> {
    let changed = profile.keys.iter().filter(|&(key, value)| before.keys.get(key) != Some(value));
    let gone = before.keys.keys().filter(|&key| !profile.keys.contains_key(key));
    let built_in = changed
        .map(|(key, value)| (parts(key), literal_of(value)))
        .chain(gone.map(|key| (parts(key), literal::text(literal::INHERIT))));
    let inherited = before.game.as_ref().map(|own| game::rebase(own, &base.game, &tuning.game));
    let [inherited, own] = [&inherited, &profile.game]
        .map(|own| game::entries("game", own.as_ref().unwrap_or(&tuning.game)));
    built_in.chain(own.into_iter().filter(|entry| !inherited.contains(entry))).collect()
}

fn parts(dotted: &str) -> Vec<String> {
    dotted.split('.').map(String::from).collect()
}

pub(crate) fn literal_of(value: &Value) -> String {
    match value {
        Value::Number(number) => literal::number(number),
        Value::Flag(flag) => flag.to_string(),
        Value::Choice(name) => literal::text(name),
        Value::Curve(curve) => literal::curve(curve),
        Value::Vector(vector) => literal::numbers(vector.to_array()),
        _ => literal::text(literal::NEVER),
    }
}

/// One line for each key in which `tuning` differs from `base`.
pub(crate) fn differences<G: Game>(base: &Tuning<G>, tuning: &Tuning<G>) -> String {
    let inherited = entries(base);
    let own = entries(tuning).into_iter().filter(|entry| !inherited.contains(entry));
    lines(&own.chain(named_entries(base, tuning)).collect::<Vec<_>>())
}

/// A tuning file on the default preset. It does not name a later move that is left as it is.
pub(crate) fn whole_file<G: Game>(tuning: &Tuning<G>) -> String {
    // A game's own defaults may change, so all of its keys are named.
    let mut inherited = entries(&Tuning::<G>::default());
    inherited.retain(|(key, _)| key[0] != "game");
    let own = entries(tuning).into_iter().filter(|entry| !inherited.contains(entry));
    let all: Vec<Entry> = own.chain(named_entries(&Tuning::default(), tuning)).collect();
    literal::line("version", VERSION) + &lines(&all)
}

/// Dotted keys cannot add to an inline table, so an empty one stands only where none follow it.
fn lines(entries: &[Entry]) -> String {
    let is_implied = |at: usize| {
        let (key, value) = &entries[at];
        value == EMPTY_TABLE && entries.get(at + 1).is_some_and(|(next, _)| next.starts_with(key))
    };
    (0..entries.len()).filter(|&at| !is_implied(at)).map(|at| line(&entries[at])).collect()
}

fn line((path, value): &Entry) -> String {
    let parts: Vec<String> = path.iter().map(|part| literal::key(part)).collect();
    format!("{} = {value}\n", parts.join("."))
}
