//! What a script's moves remember: numbers in the state, found by name.
//!
//! They are a fixed array, so copying a state allocates nothing. Only those in use are written,
//! with no count before them, so a script without memory adds no bytes to a state.

use crate::names;
use crate::script::installed;
use freerun::{Error, Name};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// The most numbers that a character remembers. Every state has room for all of them.
const MEMORY_SLOTS: usize = 32;
/// The most of those that other players see. They are sent in snapshots, so they are fewer.
const SHOWN_SLOTS: usize = 8;

/// One thing that is remembered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A finite number.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// Three finite numbers.
    Vector([f64; 3]),
}

impl Value {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Flag(_) => "true or false",
            Self::Vector(_) => "a vector",
        }
    }

    fn width(self) -> usize {
        if matches!(self, Self::Vector(_)) { 3 } else { 1 }
    }

    /// A value of the same type, from the start of `slots`.
    fn read(self, slots: &[f64]) -> Self {
        match self {
            Self::Number(_) => Self::Number(slots[0]),
            Self::Flag(_) => Self::Flag(slots[0] != 0.0),
            Self::Vector(_) => Self::Vector([slots[0], slots[1], slots[2]]),
        }
    }

    fn write(self, name: Name, slots: &mut [f64]) -> Result<(), Error> {
        let numbers = match self {
            Self::Number(number) => [number; 3],
            Self::Flag(flag) => [f64::from(u8::from(flag)); 3],
            Self::Vector(vector) => vector,
        };
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(Error::new("memory", format!("\"{name}\" must be finite")));
        }
        // Adding zero turns a negative zero, which would hash differently, into zero.
        let width = self.width();
        slots[..width].copy_from_slice(&numbers.map(|number| number + 0.0)[..width]);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub name: Name,
    pub first: Value,
    at: usize,
    pub shown_at: Option<usize>,
}

/// Where each name's numbers are.
#[derive(Default)]
pub(crate) struct Layout {
    pub entries: Vec<Entry>,
    first: [f64; MEMORY_SLOTS],
    used: usize,
    shown: usize,
}

impl Layout {
    pub fn add(&mut self, name: Name, first: Value, shown: bool) -> Result<(), Error> {
        let refuse = |cause: String| Err(Error::new("memory", format!("\"{name}\" {cause}")));
        let shown_width = if shown { first.width() } else { 0 };
        if self.entries.iter().any(|entry| entry.name == name) {
            return refuse("is declared twice".into());
        } else if self.used + first.width() > MEMORY_SLOTS {
            return refuse(format!("does not fit: there is room for {MEMORY_SLOTS} numbers"));
        } else if self.shown + shown_width > SHOWN_SLOTS {
            return refuse(format!("does not fit: at most {SHOWN_SLOTS} numbers can be shown"));
        }
        first.write(name, &mut self.first[self.used..])?;
        let shown_at = shown.then_some(self.shown);
        self.entries.push(Entry { name, first, at: self.used, shown_at });
        self.used += first.width();
        self.shown += shown_width;
        Ok(())
    }
}

fn find(name: &str) -> Result<Entry, Error> {
    let entries = &installed().layout.entries;
    let found = entries.iter().find(|entry| entry.name == name).copied();
    found.ok_or_else(|| names::unknown("memory", name, entries.iter().map(|entry| entry.name)))
}

/// One character's memory, which is the `game` of its state.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory([f64; MEMORY_SLOTS]);

impl Memory {
    /// What is remembered under a name.
    pub fn get(&self, name: &str) -> Result<Value, Error> {
        find(name).map(|entry| entry.first.read(&self.0[entry.at..]))
    }

    /// Changes it, to a value of the same type.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let entry = find(name)?;
        let (wanted, given) = (entry.first.describe(), value.describe());
        if wanted != given {
            return Err(Error::new("memory", format!("\"{name}\" must be {wanted}, not {given}")));
        }
        value.write(entry.name, &mut self.0[entry.at..])
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self(installed().layout.first)
    }
}

/// The part of a character's memory that other players see, which is the `game` of its appearance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown([f64; SHOWN_SLOTS]);

impl Shown {
    pub(crate) fn of(memory: &Memory) -> Self {
        let mut shown = Self::default();
        for entry in &installed().layout.entries {
            if let Some(at) = entry.shown_at {
                let width = entry.first.width();
                shown.0[at..][..width].copy_from_slice(&memory.0[entry.at..][..width]);
            }
        }
        shown
    }

    /// What is shown under a name.
    pub fn get(&self, name: &str) -> Result<Value, Error> {
        let entry = find(name)?;
        let hidden = || Error::new("memory", format!("\"{name}\" is not shown to other players"));
        Ok(entry.first.read(&self.0[entry.shown_at.ok_or_else(hidden)?..]))
    }
}

macro_rules! stored {
    ($type:ident, $count:ident) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                write(&self.0[..installed().layout.$count], serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match installed().layout.$count {
                    0 => <()>::deserialize(deserializer).map(|()| Self(Default::default())),
                    count => deserializer.deserialize_tuple(count, Slots(count)).map(Self),
                }
            }
        }
    };
}

stored!(Memory, used);
stored!(Shown, shown);

fn write<S: Serializer>(slots: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    if slots.is_empty() {
        return serializer.serialize_unit();
    }
    let mut tuple = serializer.serialize_tuple(slots.len())?;
    slots.iter().try_for_each(|slot| tuple.serialize_element(slot))?;
    tuple.end()
}

/// Reads this many numbers into the start of an array.
struct Slots<const N: usize>(usize);

impl<'de, const N: usize> Visitor<'de> for Slots<N> {
    type Value = [f64; N];

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} finite numbers", self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<[f64; N], A::Error> {
        let mut slots = [0.0; N];
        for (index, slot) in slots[..self.0].iter_mut().enumerate() {
            let number = numbers.next_element::<f64>()?.filter(|number| number.is_finite());
            *slot = number.ok_or_else(|| de::Error::invalid_length(index, &self))?;
        }
        Ok(slots)
    }
}
