//! The saved graph.
//!
//! A file is the 8 bytes `FREERNAV`, a version of 4 bytes, the XXH64 of all that follows in 8 bytes,
//! and then the [`Origin`] and the [`Map`] in postcard's format. Numbers are little-endian.

use std::fmt;

use freerun::{Game, Rules, World};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::Graph;
use crate::lattice::LARGEST;
use crate::map::{Map, Way};

const MAGIC: &[u8; 8] = b"FREERNAV";
/// Raise this when the layout changes, or when a built-in manoeuvre reads its aim differently.
const VERSION: u32 = 1;

/// Why a saved graph was not loaded. Whatever the reason, building it again is the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start as a graph does.
    NotAGraph,
    /// It is in this version of the format, which this release does not read.
    Version(u32),
    /// It has been cut short or altered.
    Damaged,
    /// It was built for another level.
    LevelChanged,
    /// It was built for another tuning, tick rate, list of moves or simulation revision.
    TuningChanged,
    /// It was built with another spacing, or other manoeuvres.
    SettingsChanged,
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Version(version) => {
                return write!(
                    formatter,
                    "the graph is of version {version}, and this release reads {VERSION}"
                );
            }
            Self::NotAGraph => "the file is not a saved graph",
            Self::Damaged => "the graph is damaged",
            Self::LevelChanged => "the level has changed since the graph was built",
            Self::TuningChanged => "the tuning has changed since the graph was built",
            Self::SettingsChanged => {
                "the spacing or the manoeuvres have changed since the graph was built"
            }
        })
    }
}

impl std::error::Error for LoadError {}

/// Hashes of all that a graph was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    level: u64,
    tuning: u64,
    settings: u64,
}

impl Origin {
    pub fn of<G: Game>(
        world: &World,
        rules: &Rules<G>,
        spacing: f32,
        manoeuvres: impl Iterator<Item = &'static str>,
    ) -> Self {
        Self {
            level: world.fingerprint(),
            tuning: xxh64(&bytes_of(&(rules.fingerprint(), rules.tick_rate(), rules.tuning())), 0),
            settings: xxh64(&bytes_of(&(spacing, manoeuvres.collect::<Vec<_>>())), 0),
        }
    }
}

fn bytes_of(value: &impl Serialize) -> Vec<u8> {
    // Postcard fails only on the kinds of data that `freerun::Data` rules out.
    postcard::to_stdvec(value).unwrap_or_default()
}

impl<G: Game> Graph<G> {
    /// The graph as a file's contents, for [`Builder::load`](crate::Builder::load).
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = bytes_of(&(self.origin, &self.map));
        [&MAGIC[..], &VERSION.to_le_bytes(), &xxh64(&body, 0).to_le_bytes(), &body].concat()
    }
}

pub(crate) fn read(bytes: &[u8], expected: Origin, manoeuvres: usize) -> Result<Map, LoadError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(LoadError::NotAGraph)?;
    let (version, rest) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
    if u32::from_le_bytes(*version) != VERSION {
        return Err(LoadError::Version(u32::from_le_bytes(*version)));
    }
    let (sum, body) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
    let is_whole = u64::from_le_bytes(*sum) == xxh64(body, 0);
    let (origin, mut map): (Origin, Map) =
        is_whole.then(|| postcard::from_bytes(body).ok()).flatten().ok_or(LoadError::Damaged)?;
    let checks = [
        (origin.level == expected.level, LoadError::LevelChanged),
        (origin.tuning == expected.tuning, LoadError::TuningChanged),
        (origin.settings == expected.settings, LoadError::SettingsChanged),
        (is_sound(&map, manoeuvres), LoadError::Damaged),
    ];
    if let Some((_, error)) = checks.into_iter().find(|(holds, _)| !holds) {
        return Err(error);
    }
    map.index();
    Ok(map)
}

/// Whether every index in a map points at something, and its times and sizes can be searched by.
fn is_sound(map: &Map, manoeuvres: usize) -> bool {
    let is_place = |place: u32| (place as usize) < map.places.len();
    let mut crossings = map.crossings.iter().chain(map.exits.iter().map(|exit| &exit.crossing));
    map.lattice.spacing >= 0.1
        && map.places.is_sorted_by_key(|place| place.square)
        && map.places.iter().all(|place| place.square.size <= LARGEST && is_place(place.region))
        && map.exits.iter().all(|exit| is_place(exit.from))
        && crossings.all(|crossing| (crossing.manoeuvre as usize) < manoeuvres)
        && map.links.iter().all(|link| {
            let is_known =
                !matches!(link.way, Way::Crossing(at) if at as usize >= map.crossings.len());
            is_place(link.from) && is_place(link.to) && link.seconds > 0.0 && is_known
        })
}
