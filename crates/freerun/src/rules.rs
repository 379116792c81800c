//! Tuning that has been checked and made ready for stepping.

use crate::collision::Dimensions;
use crate::limits::TICK_RATES;
use crate::moves::{Enabled, Lineup};
use crate::{Effect, Error, Game, Moment, Moves, Name, Reason, SIMULATION_REVISION, Tuning};
use std::fmt;
use std::sync::Arc;

/// A valid [`Tuning`], a tick rate, and the game's moves in order of priority.
///
/// Any number of characters share one. Cloning is cheap. To change tuning, make new rules: a
/// character may be stepped under different ones on any tick, as long as the tick rate stays.
#[derive(Clone)]
pub struct Rules<G: Game = ()> {
    tuning: Arc<Tuning<G>>,
    tick_rate: u32,
    dt: f32,
    fingerprint: u64,
    names: Arc<[Name]>,
    /// The rules of each profile, sorted by name.
    profiles: Arc<[(Name, Self)]>,
    pub(crate) dimensions: Dimensions,
    pub(crate) enabled: Arc<[Enabled<G>]>,
    pub(crate) lineup: Lineup<G>,
}

impl<G: Game> Rules<G> {
    /// Checks the tuning and the tick rate, in ticks per second.
    pub fn new(tuning: Tuning<G>, tick_rate: u32) -> Result<Self, Error> {
        let (slowest, fastest) = (TICK_RATES.start(), TICK_RATES.end());
        let cause = format_args!("must be from {slowest} to {fastest}, not {tick_rate}");
        Error::unless(TICK_RATES.contains(&tick_rate), "tick_rate", cause)?;
        tuning.validate()?;
        Self::of_valid(tuning, tick_rate)
    }

    fn of_valid(tuning: Tuning<G>, tick_rate: u32) -> Result<Self, Error> {
        let profiles = tuning
            .profiles
            .keys()
            .map(|&name| Ok((name, Self::of_valid(tuning.profile(name.as_str())?, tick_rate)?)));
        let profiles = profiles.collect::<Result<_, Error>>()?;
        let checked = Moves::<G>::of_game()?;
        let mut moves = checked.moves;
        let names: Vec<Name> = moves.iter().map(|named| named.name).collect();
        moves.retain(|named| named.entry.enabled(&tuning));
        Ok(Self {
            tick_rate,
            dt: 1.0 / tick_rate as f32,
            fingerprint: crate::hash::hash_of(&(SIMULATION_REVISION, &checked.signature)),
            names: names.into(),
            profiles,
            dimensions: Dimensions::new(&tuning.body),
            enabled: Enabled::all(&moves),
            lineup: Lineup::new(moves.iter()),
            tuning: Arc::new(tuning),
        })
    }

    /// The tuning.
    pub fn tuning(&self) -> &Tuning<G> {
        &self.tuning
    }

    /// The rules of characters with a profile, or these if there is no such profile.
    ///
    /// Use it to read their tuning. A [`step`](crate::step) and a [`State`](crate::State) choose by themselves.
    #[inline]
    pub fn for_profile(&self, name: Name) -> &Self {
        if self.profiles.is_empty() {
            return self;
        }
        let found = self.profiles.binary_search_by(|(known, _)| known.cmp(&name));
        found.map_or(self, |at| &self.profiles[at].1)
    }

    /// Checks an effect's [numbers](Effect::validate), and that any profile, move or clip that it names exists.
    pub fn check(&self, effect: &Effect) -> Result<(), Error> {
        effect.validate()?;
        match self.unknown_in(effect) {
            Some((name, "unknown_move")) => {
                Err(Error::unknown("move", name.as_str(), &*self.names))
            }
            Some((name, "unknown_clip")) => {
                Err(Error::unknown("clip", name.as_str(), self.tuning.clips.keys()))
            }
            Some((name, _)) => self.tuning.find_profile(name.as_str()).map(drop),
            None => Ok(()),
        }
    }

    /// The name in an effect that these rules do not know, and the reason to refuse it for.
    pub(crate) fn unknown_in(&self, effect: &Effect) -> Option<(Name, Reason)> {
        let Tuning { profiles, clips, .. } = &*self.tuning;
        match *effect {
            Effect::Profile { name } if name != "" && !profiles.contains_key(&name) => {
                Some((name, "unknown_profile"))
            }
            Effect::Withhold { name, .. } if !self.names.contains(&name) => {
                Some((name, "unknown_move"))
            }
            Effect::Clip { name, .. } if !clips.contains_key(&name) => Some((name, "unknown_clip")),
            _ => None,
        }
    }

    /// Ticks per second.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// Seconds per tick.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The whole number of ticks nearest to a duration, and at least one unless it is zero.
    pub fn ticks(&self, seconds: f32) -> u32 {
        ((seconds * self.tick_rate as f32 + 0.5) as u32).max(u32::from(seconds > 0.0))
    }

    /// The duration of a number of ticks.
    pub fn seconds(&self, ticks: u32) -> f32 {
        ticks as f32 / self.tick_rate as f32
    }

    /// A tick at this tick rate.
    pub fn moment(&self, tick: u64) -> Moment {
        Moment::new(tick, self.tick_rate)
    }

    /// The names of the game's moves in order of priority, whether or not the tuning enables them.
    pub fn move_names(&self) -> &[Name] {
        &self.names
    }

    /// A hash of [`SIMULATION_REVISION`] and of how the game has edited its moves. Peers need the same one.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl<G: Game> fmt::Debug for Rules<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Rules")
            .field("tick_rate", &self.tick_rate)
            .field("moves", &self.names)
            .finish_non_exhaustive()
    }
}
