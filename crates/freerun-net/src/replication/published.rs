//! Named values that only the server decides, such as health and the score. Both ends keep the same table.

use crate::PlayerId;
use crate::protocol::bits::from_bytes;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

/// What an entry costs beside its name and its value.
const ENTRY_COST: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Published {
    values: BTreeMap<Option<PlayerId>, BTreeMap<String, Vec<u8>>>,
    size: usize,
}

impl Published {
    pub fn bytes(&self, about: Option<PlayerId>, name: &str) -> Option<&[u8]> {
        self.values.get(&about)?.get(name).map(Vec::as_slice)
    }

    pub fn get<T: DeserializeOwned>(&self, about: Option<PlayerId>, name: &str) -> Option<T> {
        from_bytes(self.bytes(about, name)?)
    }

    /// The bytes that the whole table would take if this value were set or removed.
    pub fn size_with(&self, about: Option<PlayerId>, name: &str, value: Option<&[u8]>) -> usize {
        let cost = |value: Option<&[u8]>| value.map_or(0, |it| ENTRY_COST + name.len() + it.len());
        self.size + cost(value) - cost(self.bytes(about, name))
    }

    pub fn set(&mut self, about: Option<PlayerId>, name: &str, value: Option<Vec<u8>>) {
        self.size = self.size_with(about, name, value.as_deref());
        let values = self.values.entry(about).or_default();
        match value {
            Some(value) => values.insert(name.into(), value),
            None => values.remove(name),
        };
        if values.is_empty() {
            self.values.remove(&about);
        }
    }

    pub fn names(&self, about: Option<PlayerId>) -> Vec<String> {
        self.values.get(&about).into_iter().flat_map(BTreeMap::keys).cloned().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Option<PlayerId>, &String, &Vec<u8>)> {
        self.values.iter().flat_map(|(&about, values)| {
            values.iter().map(move |(name, value)| (about, name, value))
        })
    }
}
