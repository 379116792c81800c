//! What a game can do to its players.

use super::{Connection, Player, Server};
use crate::protocol::Notice;
use crate::protocol::bits::to_bytes;
use crate::protocol::channel::Kind;
use crate::{Error, PlayerId};
use freerun::{Effect, Game, Input, Rules, Tuning};

impl<G: Game> Server<G> {
    /// Sets the input of a [local](Server::add_local) player, which holds until it is set again.
    pub fn drive(&mut self, player: PlayerId, input: Input<G>) -> Result<(), Error> {
        if self.is_connected(player) {
            return Err(Error::invalid(&format!("player {player}"), "is driven by its client"));
        }
        self.player_mut(player)?.input = input;
        Ok(())
    }

    /// Applies an effect in the next step. The client is past that tick, so it is corrected once.
    pub fn apply(&mut self, player: PlayerId, effect: Effect) -> Result<(), Error> {
        self.apply_at(player, self.tick + 1, effect)
    }

    /// Applies an effect at the earliest tick that the client can predict, and returns that tick.
    ///
    /// That is about a round trip away, and causes no correction.
    pub fn announce(&mut self, player: PlayerId, effect: Effect) -> Result<u64, Error> {
        let connection = self.connections[self.slot(player)?].as_ref();
        let tick = self.tick + connection.map_or(1, |connection| connection.notice(self.rules()));
        self.apply_at(player, tick, effect).map(|()| tick)
    }

    /// Applies an effect in the step that leads to `tick`, which must be in the future.
    pub fn apply_at(&mut self, player: PlayerId, tick: u64, effect: Effect) -> Result<(), Error> {
        effect.validate()?;
        self.rules.at(tick).check(&effect)?;
        if tick <= self.tick {
            return Err(Error::invalid(
                "tick",
                format_args!("must be after {}, not {tick}", self.tick),
            ));
        }
        self.player_mut(player)?.schedule.add(tick, effect);
        let is_next = tick == self.tick + 1;
        if let Ok(connection) = self.connection_mut(player) {
            connection.notify(&Notice::Effect(tick, effect));
            if is_next {
                connection.agreement.break_at(tick);
            }
        }
        Ok(())
    }

    /// A player's share of the game's own state, to change. If it does change, the client is corrected once.
    pub fn game_state_mut(&mut self, player: PlayerId) -> Option<&mut G::State> {
        let player = self.player_mut(player).ok()?;
        player.unedited.get_or_insert_with(|| player.state.game.clone());
        Some(&mut player.state.game)
    }

    /// The earliest tick that every client with a character can hear of in time, for changes to the game's
    /// own world.
    pub fn earliest_shared_tick(&self) -> u64 {
        let playing = self.connections.iter().zip(&self.players).filter(|(_, it)| it.is_some());
        let notices =
            playing.filter_map(|(connection, _)| Some(connection.as_ref()?.notice(self.rules())));
        self.tick + notices.max().unwrap_or(1)
    }

    /// Changes the tuning for everyone at the [earliest shared tick](Server::earliest_shared_tick),
    /// and returns that tick. The step that leads to it is the first under the new tuning.
    pub fn set_tuning(&mut self, tuning: Tuning<G>) -> Result<u64, Error> {
        let rules = Rules::new(tuning.clone(), self.rules().tick_rate())?;
        // Never before a change that clients already expect.
        let tick = self.earliest_shared_tick().max(self.rules.start_of(u64::MAX) + 1);
        self.rules.add(tick, rules);
        self.notify_all(&Notice::Tuning(tick, Box::new(tuning)));
        Ok(tick)
    }

    /// Chooses whether `viewer`'s client is told anything about `other`. At first it is.
    pub fn set_visible(
        &mut self,
        viewer: PlayerId,
        other: PlayerId,
        visible: bool,
    ) -> Result<(), Error> {
        let slot = self.slot(other)?;
        let interest = &mut self.connection_mut(viewer)?.interest;
        if viewer != other {
            interest.set_hidden(slot, !visible);
        }
        Ok(())
    }

    /// Teleports whoever is out of bounds to a spawn, with enough notice to be predicted.
    pub(super) fn return_strays(&mut self) {
        for slot in 0..self.players.len() {
            let strayed = |player: &&Player<G>| {
                player.returns_at < player.state.tick().max(1)
                    && !self.config.contains(player.state.position())
            };
            let Some(player) = self.players[slot].as_ref().filter(strayed).map(Player::id) else {
                continue;
            };
            let Some((position, facing)) = self.next_spawn() else { return };
            let tick = self.announce(player, Effect::teleport_facing(position, facing));
            if let (Ok(tick), Some(player)) = (tick, &mut self.players[slot]) {
                player.returns_at = tick;
            }
        }
    }

    pub(super) fn notify_all(&mut self, notice: &Notice<G>) {
        let bytes = to_bytes(notice);
        for connection in self.connections.iter_mut().flatten() {
            connection.channel.send_reliably(Kind::Notice, &bytes);
        }
    }

    pub(super) fn slot(&self, player: PlayerId) -> Result<usize, Error> {
        self.slots.get(&player).copied().ok_or(Error::NoPlayer(player))
    }

    fn player_mut(&mut self, player: PlayerId) -> Result<&mut Player<G>, Error> {
        let slot = self.slot(player)?;
        self.players[slot].as_mut().ok_or(Error::NoPlayer(player))
    }

    pub(super) fn connection_mut(&mut self, player: PlayerId) -> Result<&mut Connection<G>, Error> {
        let slot = self.slot(player)?;
        self.connections[slot].as_mut().ok_or(Error::NoPlayer(player))
    }
}
