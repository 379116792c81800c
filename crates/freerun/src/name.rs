//! Short names that live in the state and in events without allocating.

use crate::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;

/// The stable name of a move, a reason or a timed effect: up to [`Name::MAX_LEN`] bytes of text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    bytes: [u8; Self::MAX_LEN],
    len: u8,
}

impl Name {
    /// The longest name, in bytes.
    pub const MAX_LEN: usize = 23;

    /// The name for `text`, cut after the last whole character that fits.
    pub const fn new(text: &str) -> Self {
        let mut len = if text.len() < Self::MAX_LEN { text.len() } else { Self::MAX_LEN };
        while !text.is_char_boundary(len) {
            len -= 1;
        }
        let mut bytes = [0; Self::MAX_LEN];
        bytes.split_at_mut(len).0.copy_from_slice(text.as_bytes().split_at(len).0);
        Self { bytes, len: len as u8 }
    }

    /// The name for `text`, which must fit whole.
    pub(crate) fn checked(subject: &str, text: &str) -> Result<Self, Error> {
        let cause = format_args!("\"{text}\" must have a name of 1 to {} bytes", Self::MAX_LEN);
        Error::unless((1..=Self::MAX_LEN).contains(&text.len()), subject, cause)?;
        Ok(Self::new(text))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self.bytes()).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl PartialEq<&str> for Name {
    #[inline]
    fn eq(&self, text: &&str) -> bool {
        self.bytes() == text.as_bytes()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor)
    }
}

struct NameVisitor;

impl de::Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a name of at most {} bytes", Name::MAX_LEN)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Name, E> {
        if text.len() > Name::MAX_LEN {
            return Err(E::invalid_length(text.len(), &self));
        }
        Ok(Name::new(text))
    }
}
