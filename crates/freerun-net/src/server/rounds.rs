//! Lives and levels: spawning, despawning, and changing the level with everyone still connected.

use super::world::WorldLog;
use super::{Player, Server, ServerConfig, ServerEvent};
use crate::protocol::{LevelChange, Notice};
use crate::{Disconnect, Error, PlayerId};
use freerun::{DVec3, Game, Input, State, Vec3};

impl<G: Game> Server<G> {
    /// Gives a player a character, or replaces the one it has. The server sets its tick and key.
    ///
    /// The player looks the way that the state faces, wherever it looked before, and a button that it
    /// still holds is not pressed again. It fails while the player's client is loading a level.
    pub fn spawn(&mut self, player: PlayerId, state: State<G>) -> Result<(), Error> {
        state.validate()?;
        let slot = self.slot(player)?;
        if self.connections[slot].as_ref().is_some_and(|connection| !connection.is_loaded) {
            return Err(Error::invalid(&format!("player {player}"), "is still loading the level"));
        }
        self.place(player, slot, state);
        Ok(())
    }

    /// Takes a player's character away, if it has one. The player watches until it is spawned again.
    pub fn despawn(&mut self, player: PlayerId) -> Result<(), Error> {
        let slot = self.slot(player)?;
        if let (Some(_), Some(connection)) =
            (self.players[slot].take(), &mut self.connections[slot])
        {
            connection.notify(&Notice::DropEffects);
        }
        Ok(())
    }

    /// Despawns everyone and has every client load another level. Step in the new world from now on.
    ///
    /// Only the level's number, name, spawns and bounds are taken from `next`. Each client that has
    /// loaded gives [`ServerEvent::Loaded`], and the last player [`ServerEvent::LevelReady`]. A client that
    /// loads a level with another number is dropped.
    pub fn change_level(&mut self, next: ServerConfig) -> Result<(), Error> {
        self.config = self.config.with_level_of(next)?;
        self.identity.level = self.config.level;
        for player in self.ids.clone().into_iter().flatten() {
            self.despawn(player)?;
        }
        (self.world, self.spawns_taken) = (WorldLog::default(), 0);
        self.round = self.round.wrapping_add(1);
        let patience = self.rules().ticks(self.config.load_timeout.as_secs_f32());
        self.waiting_until = Some(self.tick + u64::from(patience));
        (0..self.connections.len()).for_each(|slot| self.ask_to_load(slot));
        Ok(())
    }

    pub(super) fn ask_to_load(&mut self, slot: usize) {
        let Some(connection) = &mut self.connections[slot] else { return };
        connection.is_loaded = false;
        connection.notify(&Notice::Level(LevelChange {
            round: self.round,
            tick: self.tick,
            level: self.config.level,
            name: self.config.level_name.clone(),
        }));
    }

    /// Takes a client's word that it has loaded a level.
    pub(super) fn hear_loaded(&mut self, player: PlayerId, slot: usize, round: u32, level: u64) {
        let is_loading = self.connections[slot].as_ref().is_some_and(|client| !client.is_loaded);
        if !is_loading || round != self.round {
            return;
        } else if level != self.config.level {
            return self.dismiss(player, Disconnect::OtherLevel);
        }
        self.enter_level(player, slot);
        self.events.push(ServerEvent::Loaded { player });
    }

    /// Brings a client that has the level up to date, and spawns it unless the round has yet to start.
    pub(super) fn enter_level(&mut self, player: PlayerId, slot: usize) {
        let Some(connection) = &mut self.connections[slot] else { return };
        connection.is_loaded = true;
        self.world.summary().for_each(|change| connection.notify_of_world(change));
        if self.waiting_until.is_none() {
            self.spawn_by_config(player, slot);
        }
    }

    pub(super) fn start_round_if_ready(&mut self) {
        let Some(deadline) = self.waiting_until else { return };
        let mut clients = self.connections.iter().flatten();
        if self.tick < deadline && clients.any(|client| !client.is_loaded && !client.is_spectator) {
            return;
        }
        self.waiting_until = None;
        for (slot, player) in self.ids.clone().into_iter().enumerate() {
            if let Some(player) = player.filter(|_| self.players[slot].is_none()) {
                self.spawn_by_config(player, slot);
            }
        }
        self.events.push(ServerEvent::LevelReady);
    }

    pub(super) fn next_spawn(&mut self) -> Option<(DVec3, Vec3)> {
        let index = self.spawns_taken.checked_rem(self.config.spawns.len())?;
        self.spawns_taken = index + 1;
        Some(self.config.spawns[index])
    }

    fn spawn_by_config(&mut self, player: PlayerId, slot: usize) {
        let plays = self.connections[slot].as_ref().filter(|it| it.is_loaded && !it.is_spectator);
        if let Some(loadout) = plays.map(|connection| connection.loadout)
            && let Some((position, facing)) = self.next_spawn()
        {
            let state = State::new(position, self.rules());
            self.place(player, slot, state.with_facing(facing).with_loadout(loadout));
        }
    }

    fn place(&mut self, player: PlayerId, slot: usize, state: State<G>) {
        let mut state = state.with_tick(self.tick).with_key(player.key());
        let (existing, connection) = (&mut self.players[slot], &mut self.connections[slot]);
        let held = existing.as_ref().map(|existing| *existing.state.last_input());
        let history = &mut self.histories[slot];
        let waiting =
            connection.as_ref().filter(|_| history.lives > 0).map(|it| it.inputs.latest());
        if let Some(input) = held.or(waiting) {
            state = carry_input(state, input);
        }
        history.begin_life(self.tick, state.position());
        if let Some(connection) = connection {
            connection.begin_life(self.tick, existing.is_none().then(|| *state.last_input()));
        }
        match existing {
            Some(existing) => existing.state = state,
            None => *existing = Some(Player::new(player, state)),
        }
    }
}

/// Makes `input` a state's last one, and turns the state so that it still faces the same way.
fn carry_input<G: Game>(state: State<G>, input: Input<G>) -> State<G> {
    let before = *state.last_input();
    let heading = state.look(&before.with_look(before.yaw(), 0.0));
    let state = state.with_last_input(input);
    if before.raw.yaw == input.raw.yaw { state } else { state.with_facing(heading) }
}
