//! All that the state has gained since the first release.
//!
//! An entry is stored and hashed under its name, and only while it differs from its default. So a
//! feature that is not in use changes no hash and no saved state. Once an entry is released, its
//! name and its layout are fixed: to remember more, add another.

use crate::character::{Drift, Occupied, Playing};
use crate::collision::Crush;
use crate::moves::wall_run::LowestRun;
use crate::moves::with_built_in_moves;
use crate::{Name, Vec3};
use serde::de::{self, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

macro_rules! entries {
    ($($module:ident::$move:ident $({ $tuning:ident, $memory:ident })?,)*) => {
        later! {
            profile: Name,
            /// The radius that the capsule keeps until there is room for its profile's.
            radius: Option<f32>,
            withheld: Vec<Name>,
            /// The body's yaw, unless it follows the look.
            facing: Option<f32>,
            clip: Option<Playing>,
            /// In the order that they were entered.
            volumes: Vec<Occupied>,
            /// The gravity to go back to, while a volume imposes its own.
            own_gravity: Option<Vec3>,
            drift: Option<Drift>,
            crush: Option<Crush>,
            /// The velocity that a hook in flight has from the deck that it was fired on.
            hook_drift: Vec3,
            /// Ticks until a slide may start again, after one that was too slow.
            slide_delay: u32,
            lowest_run: Option<LowestRun>,
            wrapping: crate::moves::grapple::Wrapping,
            /// How far the eyes are below where they would be at once, from stairs and from crouching.
            eye_lag: [f32; 2],
            /// Degrees that the view has yet to turn, to follow a wall.
            view_turn: f32,
            $($($module: crate::moves::$module::$memory,)?)*
        }
    };
}

macro_rules! later {
    ($($(#[$doc:meta])* $entry:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub(crate) struct Later {
            $($(#[$doc])* pub $entry: $type,)*
        }

        impl Later {
            pub(super) fn entries_in_use(&self) -> usize {
                0 $(+ usize::from(in_use(&self.$entry)))*
            }
        }

        impl Serialize for Later {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(Some(self.entries_in_use()))?;
                $(if in_use(&self.$entry) {
                    map.serialize_entry(stringify!($entry), &self.$entry)?;
                })*
                map.end()
            }
        }

        impl<'de> Visitor<'de> for Later {
            type Value = Self;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a map of a character's memories")
            }

            fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
                while let Some(name) = map.next_key::<Name>()? {
                    match name.as_str() {
                        $(stringify!($entry) => self.$entry = map.next_value()?,)*
                        name => return Err(de::Error::unknown_field(name, &[])),
                    }
                }
                Ok(self)
            }
        }
    };
}

with_built_in_moves!(entries);

fn in_use<T: Default + PartialEq>(entry: &T) -> bool {
    *entry != T::default()
}

impl<'de> Deserialize<'de> for Later {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}
