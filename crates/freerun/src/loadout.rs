//! Which abilities a character may use.

use serde::{Deserialize, Serialize};

const MARK: u16 = 1 << 15;

/// A move that a [`Loadout`] can withhold. The other moves belong to everyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ability {
    /// The speed stim.
    Stim,
    /// The dash.
    Blink,
    /// The high jump out of a slide.
    SlideJump,
    /// The grappling hook.
    Grapple,
}

impl Ability {
    /// Every ability.
    pub const ALL: &[Self] = &[Self::Stim, Self::Blink, Self::SlideJump, Self::Grapple];

    /// Its name in files, which is also the name of its move.
    pub const fn name(self) -> &'static str {
        ["stim", "blink", "slide_jump", "grapple"][self as usize]
    }

    /// The ability with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|ability| ability.name() == name)
    }
}

/// The abilities that a character may use, if the tuning enables them. By default, all.
///
/// It collects from an iterator of [`Ability`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Loadout(u16);

impl Loadout {
    /// Every ability.
    pub const ALL: Self = Self((1 << Ability::ALL.len()) - 1);
    /// No ability.
    pub const NONE: Self = Self(0);

    /// This loadout with one more ability.
    #[must_use]
    pub const fn with(self, ability: Ability) -> Self {
        Self(self.0 | 1 << ability as u16)
    }

    /// Whether it includes an ability.
    pub const fn allows(self, ability: Ability) -> bool {
        self.0 & 1 << ability as u16 != 0
    }

    /// This loadout with or without the bit that a stored state borrows, to say that more follows.
    pub(crate) const fn with_mark(self, marked: bool) -> Self {
        Self(self.0 & !MARK | if marked { MARK } else { 0 })
    }

    pub(crate) const fn is_marked(self) -> bool {
        self.0 & MARK != 0
    }

    /// The abilities it includes.
    pub fn abilities(self) -> impl Iterator<Item = Ability> {
        Ability::ALL.iter().copied().filter(move |&ability| self.allows(ability))
    }
}

impl Default for Loadout {
    fn default() -> Self {
        Self::ALL
    }
}

impl FromIterator<Ability> for Loadout {
    fn from_iter<I: IntoIterator<Item = Ability>>(abilities: I) -> Self {
        abilities.into_iter().fold(Self::NONE, Self::with)
    }
}
