//! How a format declares its keys, once for its reader, its schema and its reference.

/// A key, what it holds, and one line of help.
pub(crate) type Key = (&'static str, Holds, &'static str);

#[derive(Clone, Copy)]
pub(crate) enum Holds {
    Version,
    Preset,
    Number,
    Whole,
    Flag,
    Text,
    /// An array of this many numbers.
    Numbers(usize),
    /// An array of arrays of this many numbers.
    Rows(usize),
    Choice(&'static [&'static str]),
    Buttons,
    Abilities,
    Tuning,
    /// Whatever a game makes of it.
    Anything,
    Either(&'static Holds, &'static Holds),
    Table(&'static [&'static [Key]]),
    Tables(&'static [&'static [Key]]),
}

pub(crate) const VECTOR: Holds = Holds::Numbers(3);

pub(crate) fn names(groups: &[&[Key]]) -> Vec<&'static str> {
    groups.iter().flat_map(|group| group.iter().map(|key| key.0)).collect()
}

/// The names of those keys that hold lists of tables.
pub(crate) fn lists(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().filter(|key| matches!(key.1, Holds::Tables(_))).map(|key| key.0).collect()
}
