//! Profiles: what differs for one kind of character, such as a class in a shooter.

use super::{Tuning, Value};
use crate::limits::MAX_PROFILES;
use crate::{Error, Game, Name};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What differs from the rest of a [`Tuning`] for one kind of character.
///
/// Keys that it does not name follow the tuning, also when that changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Profile<G: Game = ()> {
    /// Values under their dotted names, such as `walk.speed`.
    pub keys: BTreeMap<String, Value>,
    /// The game's own tuning, if that differs.
    pub game: Option<G::Tuning>,
}

impl<G: Game> Profile<G> {
    pub(super) fn for_game<H: Game>(self) -> Profile<H> {
        Profile { keys: self.keys, game: None }
    }
}

/// The profile and the key in a name such as `profile.heavy.walk.speed`.
pub(super) fn split(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("profile.")?.split_once('.')
}

fn checked_name(name: &str) -> Result<Name, Error> {
    let cause = format_args!("\"{name}\" must have no dot in its name");
    Error::unless(!name.contains('.'), "profile", cause)?;
    Name::checked("profile", name)
}

/// The same error, about that key of a profile.
fn within(profile: &str, error: &Error) -> Error {
    Error::new(format!("profile.{profile}.{}", error.subject()), error.cause())
}

impl<G: Game> Tuning<G> {
    /// Adds a profile, or replaces the one of this name. It holds whatever `change` changes.
    ///
    /// ```
    /// let mut tuning: freerun::Tuning = freerun::Tuning::default();
    /// tuning.add_profile("heavy", |heavy| (heavy.walk.speed, heavy.body.radius) = (4.0, 0.5))?;
    /// assert_eq!(tuning.profile("heavy")?.walk.speed, 4.0);
    /// # Ok::<(), freerun::Error>(())
    /// ```
    pub fn add_profile(&mut self, name: &str, change: impl FnOnce(&mut Self)) -> Result<(), Error> {
        let mut changed = self.without_profiles();
        change(&mut changed);
        changed.validate().map_err(|error| within(name, &error))?;
        let keys = self.keys().filter_map(|key| {
            let value = changed.get(key.name)?;
            (self.get(key.name)? != value).then(|| (key.name.into(), value))
        });
        let profile = Profile {
            keys: keys.collect(),
            game: (changed.game != self.game).then_some(changed.game),
        };
        self.profiles.insert(checked_name(name)?, profile);
        Ok(())
    }

    /// The whole tuning of a character with this profile. The empty name is that of no profile.
    pub fn profile(&self, name: &str) -> Result<Self, Error> {
        let mut tuning = self.without_profiles();
        if name.is_empty() {
            return Ok(tuning);
        }
        let profile = self.find_profile(name)?;
        for (key, value) in &profile.keys {
            tuning.set(key, value.clone()).map_err(|error| within(name, &error))?;
        }
        tuning.game = profile.game.clone().unwrap_or(tuning.game);
        Ok(tuning)
    }

    pub(crate) fn find_profile(&self, name: &str) -> Result<&Profile<G>, Error> {
        let found = self.profiles.get(&name.into()).filter(|_| name.len() <= Name::MAX_LEN);
        found.ok_or_else(|| Error::unknown("profile", name, self.profiles.keys()))
    }

    pub(super) fn get_in_profile(&self, profile: &str, key: &str) -> Option<Value> {
        let own = self.find_profile(profile).ok()?.keys.get(key).cloned();
        own.or_else(|| self.get_own(key))
    }

    pub(super) fn set_in_profile(
        &mut self,
        profile: &str,
        key: &str,
        value: Value,
    ) -> Result<(), Error> {
        let name = checked_name(profile)?;
        self.check(key, &value).map_err(|error| within(profile, &error))?;
        self.profiles.entry(name).or_default().keys.insert(key.into(), value);
        Ok(())
    }

    pub(super) fn validate_profiles(&self) -> Result<(), Error> {
        let cause = format_args!("must be at most {MAX_PROFILES}, not {}", self.profiles.len());
        Error::unless(self.profiles.len() <= MAX_PROFILES, "profiles", cause)?;
        self.profiles.iter().try_for_each(|(name, profile)| {
            let name = checked_name(name.as_str())?;
            let in_profile = |error: Error| within(name.as_str(), &error);
            for (key, value) in &profile.keys {
                self.check(key, value).map_err(in_profile)?;
            }
            self.profile(name.as_str())?.validate().map_err(in_profile)
        })
    }
}
