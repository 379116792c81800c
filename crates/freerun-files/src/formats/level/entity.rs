//! The entities of a `.map` file, as a game sees them.

use freerun::{BodyKey, DVec3};

/// A thing in a `.map` file: a light, a pickup, a door, or the world itself.
///
/// [`Level::entities`](crate::Level::entities) lists them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub(super) keys: Vec<(String, String)>,
    pub(super) line: usize,
    pub(super) position: Option<DVec3>,
    pub(super) yaw: f32,
    pub(super) bodies: Vec<BodyKey>,
}

impl Entity {
    /// Its `classname`, or nothing if it has none.
    pub fn class(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    /// The value of a key, as it was written. Of a key that is written twice, the last counts.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Its keys and their values, in the order of the file.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Sets a key. In [`with_classes`](crate::LevelOptions::with_classes), that changes what it becomes.
    pub fn set(&mut self, key: &str, value: &str) {
        self.keys.retain(|(name, _)| name != key);
        self.keys.push((key.to_owned(), value.to_owned()));
    }

    /// The line of the file that it starts on.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Its `origin` in the level's metres with Y up, if it has one.
    pub fn position(&self) -> Option<DVec3> {
        self.position
    }

    /// The way that its `angle`, `angles` or `mangle` faces, in degrees as for a [`Place`](crate::Place).
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// The keys of the bodies and volumes that its brushes became. A door opens when all of them
    /// are [triggered](freerun::World::trigger).
    pub fn bodies(&self) -> &[BodyKey] {
        &self.bodies
    }
}
