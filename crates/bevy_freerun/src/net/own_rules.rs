//! Serves [`CharacterRules`] as profiles, which is how characters differ online.

use std::collections::BTreeMap;

use bevy::prelude::*;
use freerun::{Effect, Game, Name, Rules};
use freerun_net::{Error, PlayerId, Server};

use crate::CharacterRules;

/// Begins the name of each such profile. The player's id follows.
const PREFIX: char = '#';

/// The rules that a server was last given.
pub(super) struct Served<G: Game> {
    pub shared: Rules<G>,
    own: BTreeMap<PlayerId, Rules<G>>,
    /// The tick from which they hold.
    since: u64,
    /// The tick at which each player's latest change of profile comes.
    changing: BTreeMap<PlayerId, u64>,
}

fn profile_of(player: PlayerId) -> Name {
    format!("{PREFIX}{:x}", player.0).as_str().into()
}

fn same<G: Game>(a: &Rules<G>, b: &Rules<G>) -> bool {
    std::ptr::eq(a.tuning(), b.tuning()) || a.tuning() == b.tuning()
}

impl<G: Game> Served<G> {
    pub fn new(shared: Rules<G>) -> Self {
        Self { shared, own: BTreeMap::new(), since: 0, changing: BTreeMap::new() }
    }

    /// Gives the server a new tuning, if the shared rules or anyone's own have changed.
    pub fn retune<'a>(
        &mut self,
        server: &mut Server<G>,
        shared: &Rules<G>,
        own: impl Iterator<Item = (PlayerId, &'a CharacterRules<G>)>,
    ) -> Result<(), Error> {
        if shared.tick_rate() != self.shared.tick_rate() {
            return Err(freerun::Error::new("the tick rate", "cannot change while hosting").into());
        }
        let own: BTreeMap<_, _> = own.map(|(player, rules)| (player, rules.0.clone())).collect();
        let is_served = |(player, rules)| self.own.get(player).is_some_and(|old| same(old, rules));
        if same(shared, &self.shared) && own.len() == self.own.len() && own.iter().all(is_served) {
            return Ok(());
        }
        // Kept even if they are refused, so that they are not tried again on every tick.
        self.own = own;
        let mut tuning = shared.tuning().clone();
        for (&player, rules) in &self.own {
            let whole = rules.tuning().profile("")?;
            for (&name, clip) in &whole.clips {
                tuning.clips.entry(name).or_insert_with(|| clip.clone());
            }
            tuning.add_profile(profile_of(player).as_str(), |profile| *profile = whole)?;
        }
        self.since = server.set_tuning(tuning)?;
        self.shared = shared.clone();
        Ok(())
    }

    /// Puts a player on the profile of its own rules, or takes it off, at a tick that it can predict.
    pub fn assign(&mut self, server: &mut Server<G>, player: PlayerId) -> Result<(), Error> {
        self.changing.retain(|_, &mut tick| tick > server.tick());
        let Some(profile) = server.player(player).map(|player| player.state().profile()) else {
            return Ok(());
        };
        let wanted = match self.own.contains_key(&player) {
            true => profile_of(player),
            false if profile.as_str().starts_with(PREFIX) && profile == profile_of(player) => {
                Name::default()
            }
            false => profile,
        };
        if wanted != profile && !self.changing.contains_key(&player) {
            let tick = self.since.max(server.earliest_shared_tick());
            server.apply_at(player, tick, Effect::profile(wanted.as_str()))?;
            self.changing.insert(player, tick);
        }
        Ok(())
    }
}
