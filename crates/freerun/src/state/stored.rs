//! How a state is saved, sent and hashed.
//!
//! Games embed states in their own saves, often in a format such as postcard, which has no field
//! names and no end marker. So the first release's fields keep their layout for good, and a spare
//! bit of the loadout says whether [`Later`](super::Later) follows them.

use super::State;
use crate::{Error, Game, Loadout};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// What [`State::to_bytes`] starts with. Read as a tick, which bare postcard bytes start with, the
/// first two are a zero written at needless length, as postcard never writes it.
const MAGIC: &[u8] = b"\x80\0FRS";
const VERSION: u8 = 1;

impl<G: Game> State<G> {
    /// The state as bytes that every later release can read with [`State::from_bytes`].
    ///
    /// It fails only if the game's own state cannot be serialised.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        postcard::to_extend(self, [MAGIC, &[VERSION]].concat())
            .map_err(|error| Error::new("state", format!("cannot be written: {error}")))
    }

    /// Reads and [validates](State::validate) what [`State::to_bytes`] or postcard wrote, in any release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let body = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, body @ ..]) => body,
            Some([version, ..]) => {
                let cause = format!("has version {version}, and this release reads only {VERSION}");
                return Err(Error::new("state", cause));
            }
            Some([]) | None => bytes,
        };
        let (state, rest): (Self, &[u8]) = postcard::take_from_bytes(body)
            .map_err(|error| Error::new("state", format!("is damaged or cut off: {error}")))?;
        Error::unless(rest.is_empty(), "state", "has bytes left over, so it is another game's")?;
        state.validate().map(|()| state)
    }
}

struct StateVisitor<G>(PhantomData<G>);

macro_rules! stored {
    ($($before:ident)*; $loadout:ident; $($after:ident)*) => {
        stored!(@read $loadout: $($before)* $loadout $($after)*);

        impl<G: Game> Serialize for State<G> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let more = self.later.entries_in_use() > 0;
                let marked = more && !serializer.is_human_readable();
                let mut out =
                    serializer.serialize_struct("State", FIELDS.len() - usize::from(!more))?;
                $(out.serialize_field(stringify!($before), &self.$before)?;)*
                out.serialize_field("loadout", &self.loadout.with_mark(marked))?;
                $(out.serialize_field(stringify!($after), &self.$after)?;)*
                if more {
                    out.serialize_field("later", &self.later)?;
                }
                out.end()
            }
        }
    };
    (@read $loadout:ident: $($field:ident)*) => {
        const FIELDS: &[&str] = &[$(stringify!($field),)* "later"];

        #[derive(Deserialize)]
        #[serde(field_identifier)]
        #[allow(non_camel_case_types, reason = "the variants are the names of the fields")]
        enum Field {
            $($field,)*
            later,
            #[serde(other)]
            Unknown,
        }

        impl<'de, G: Game> Visitor<'de> for StateVisitor<G> {
            type Value = State<G>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a character's state")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<State<G>, A::Error> {
                $(let $field = required(seq.next_element()?, stringify!($field))?;)*
                let later = if Loadout::is_marked($loadout) { seq.next_element()? } else { None };
                let $loadout = $loadout.with_mark(false);
                Ok(State { $($field,)* later: later.unwrap_or_default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<State<G>, A::Error> {
                $(let mut $field = None;)*
                let mut later = Default::default();
                while let Some(field) = map.next_key()? {
                    match field {
                        $(Field::$field => $field = Some(map.next_value()?),)*
                        Field::later => later = map.next_value()?,
                        Field::Unknown => drop(map.next_value::<IgnoredAny>()?),
                    }
                }
                let $loadout = $loadout.map(|loadout: Loadout| loadout.with_mark(false));
                Ok(State { $($field: named($field, stringify!($field))?,)* later })
            }
        }
    };
}

stored!(
    tick key member_of collides_with;
    loadout;
    mode placement velocity base gravity frame input teleports influences moves game
);

fn required<T, E: de::Error>(value: Option<T>, field: &'static str) -> Result<T, E> {
    value.ok_or_else(|| E::missing_field(field))
}

/// A field of a format with names. Some of those, such as TOML, leave out a `None`.
fn named<'de, T: Deserialize<'de>, E: de::Error>(
    value: Option<T>,
    field: &'static str,
) -> Result<T, E> {
    let absent = || T::deserialize(de::value::UnitDeserializer::<E>::new()).ok();
    required(value.or_else(absent), field)
}

impl<'de, G: Game> Deserialize<'de> for State<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("State", FIELDS, StateVisitor(PhantomData))
    }
}
