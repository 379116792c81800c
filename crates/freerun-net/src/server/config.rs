//! A server's settings.

use crate::common::{DEFAULT_PACKET_SIZE, DEFAULT_TIMEOUT, check_connection};
use crate::{Error, MAX_PLAYERS};
use freerun::{DVec3, Effect, Game, Loadout, Rules, Vec3};
use std::time::Duration;

/// The default bytes per second, which are enough for this many players, and what each further one adds.
const BANDWIDTH: usize = 15_000;
const BANDWIDTH_PLAYERS: usize = 300;
const BANDWIDTH_PER_PLAYER: usize = 30;
/// Fewer players than this are not worth a thread.
const MIN_SHARE: usize = 16;

/// How a [`Server`](crate::Server) runs. [`Server::new`](crate::Server::new) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServerConfig {
    pub(super) level: u64,
    pub(super) level_name: String,
    pub(super) spawns: Vec<(DVec3, Vec3)>,
    pub(super) bounds: Option<(DVec3, DVec3)>,
    pub(super) loadout: Loadout,
    pub(super) max_players: usize,
    pub(super) snapshot_rate: u32,
    bandwidth: Option<usize>,
    pub(super) threads: usize,
    pub(super) packet_size: usize,
    pub(super) timeout: Duration,
    pub(super) max_rewind: Duration,
    pub(super) first_tick: u64,
    pub(super) load_timeout: Duration,
    pub(super) predicted_contact: bool,
    late_inputs: Duration,
}

impl ServerConfig {
    /// The defaults, for the level that `level` identifies. A client that gives another number is refused.
    pub fn new(level: u64) -> Self {
        Self {
            level,
            level_name: String::new(),
            spawns: Vec::new(),
            bounds: None,
            loadout: Loadout::ALL,
            max_players: MAX_PLAYERS,
            snapshot_rate: 30,
            bandwidth: None,
            threads: 1,
            packet_size: DEFAULT_PACKET_SIZE,
            timeout: DEFAULT_TIMEOUT,
            max_rewind: Duration::from_millis(600),
            first_tick: 0,
            load_timeout: Duration::from_secs(60),
            predicted_contact: false,
            late_inputs: Duration::ZERO,
        }
    }

    /// Adds a place where players start. They take these in turn.
    ///
    /// With none, a player who has joined waits for [`Server::spawn`](crate::Server::spawn).
    pub fn with_spawn(mut self, position: impl Into<DVec3>, facing: impl Into<Vec3>) -> Self {
        self.spawns.push((position.into(), facing.into()));
        self
    }

    /// Sends whoever leaves this box back to a spawn.
    pub fn with_bounds(self, min: impl Into<DVec3>, max: impl Into<DVec3>) -> Self {
        Self { bounds: Some((min.into(), max.into())), ..self }
    }

    /// Sets the abilities that a client is given if it asks for them. By default, all.
    pub fn with_loadout(self, loadout: Loadout) -> Self {
        Self { loadout, ..self }
    }

    /// Sets the most players. By default, [`MAX_PLAYERS`].
    pub fn with_max_players(self, max_players: usize) -> Self {
        Self { max_players, ..self }
    }

    /// Sets the snapshots per second, which is rounded to one in a whole number of ticks. By default, 30.
    pub fn with_snapshot_rate(self, snapshot_rate: u32) -> Self {
        Self { snapshot_rate, ..self }
    }

    /// Sets the bytes per second, on the wire, that each client's snapshots may take.
    ///
    /// By default it is 15,000, and 30 more for each player past the 300th.
    pub fn with_bandwidth(self, bandwidth: usize) -> Self {
        Self { bandwidth: Some(bandwidth), ..self }
    }

    /// Sets how many threads write snapshots and, in [`step_in`](crate::Server::step_in), step characters.
    /// It changes no result. By default, 1.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the most bytes in a packet, at least 128. The default is under 1,200 once encrypted.
    pub fn with_packet_size(self, packet_size: usize) -> Self {
        Self { packet_size, ..self }
    }

    /// Sets how long a client may be silent. By default, 10 s.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets how far back a shot may be judged, at most 1 s. By default, 0.6 s.
    pub fn with_max_rewind(self, max_rewind: Duration) -> Self {
        Self { max_rewind, ..self }
    }

    /// Sets the tick to start from, for a game whose world is already running. By default, 0.
    pub fn with_first_tick(self, first_tick: u64) -> Self {
        Self { first_tick, ..self }
    }

    /// Names the level, for a client that is [told to load it](crate::ClientEvent::LoadLevel).
    pub fn with_level_name(self, name: impl Into<String>) -> Self {
        Self { level_name: name.into(), ..self }
    }

    /// Sets how long a round waits for those who are loading its level, and how long they may be silent
    /// meanwhile. By default, 60 s.
    pub fn with_load_timeout(self, load_timeout: Duration) -> Self {
        Self { load_timeout, ..self }
    }

    /// Has each player meet the others where its client expected them, so that pushing needs no correction.
    ///
    /// It is off by default, since a recording then needs each player's [obstacles](crate::Player::obstacles).
    pub fn with_predicted_contact(self, predicted_contact: bool) -> Self {
        Self { predicted_contact, ..self }
    }

    /// Has a character wait this long, at most 1 s, for an input that is late, and then catch up.
    ///
    /// A burst of loss then costs its player no correction. A character may be behind
    /// [the server's tick](crate::Server::tick), and take no step or several in one. By default, it never waits.
    pub fn with_late_inputs(self, window: Duration) -> Self {
        Self { late_inputs: window, ..self }
    }

    /// These settings, with another config's level.
    pub(super) fn with_level_of(&self, other: Self) -> Result<Self, Error> {
        let Self { level, level_name, spawns, bounds, .. } = other;
        let config = Self { level, level_name, spawns, bounds, ..self.clone() };
        config.validate().map(|()| config)
    }

    pub(super) fn bandwidth(&self, players: usize) -> usize {
        let more = BANDWIDTH_PER_PLAYER * players.saturating_sub(BANDWIDTH_PLAYERS);
        self.bandwidth.unwrap_or(BANDWIDTH + more)
    }

    /// How many of some slots each thread takes.
    pub(super) fn share_of(&self, slots: usize) -> usize {
        slots.div_ceil(self.threads).max(MIN_SHARE)
    }

    pub(super) fn rewind_ticks<G: Game>(&self, rules: &Rules<G>) -> f64 {
        self.max_rewind.as_secs_f64() * f64::from(rules.tick_rate())
    }

    pub(super) fn late_ticks<G: Game>(&self, rules: &Rules<G>) -> u64 {
        (self.late_inputs.as_secs_f64() * f64::from(rules.tick_rate())).round() as u64
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_connection(self.packet_size, self.timeout)?;
        Error::check_range("max_players", self.max_players, 1..=MAX_PLAYERS)?;
        Error::check_range("snapshot_rate", self.snapshot_rate, 5..=1000)?;
        Error::check_range("bandwidth", self.bandwidth(0), 1000..=10_000_000)?;
        Error::check_range("threads", self.threads, 1..=256)?;
        Error::check_range("max_rewind", self.max_rewind, Duration::ZERO..=Duration::from_secs(1))?;
        Error::check_range("first_tick", self.first_tick, 0..=crate::protocol::MAX_TICK / 2)?;
        Error::check_range(
            "late_inputs",
            self.late_inputs,
            Duration::ZERO..=Duration::from_secs(1),
        )?;
        Error::check_range(
            "load_timeout",
            self.load_timeout,
            Duration::ZERO..=Duration::from_secs(3600),
        )?;
        Error::check_range("the length of a level's name", self.level_name.len(), 0..=4096)?;
        for &(position, facing) in &self.spawns {
            Effect::teleport_facing(position, facing).validate()?;
            if !self.contains(position) {
                return Err(Error::invalid("a spawn", "must be within the bounds"));
            }
        }
        Ok(())
    }

    pub(super) fn contains(&self, position: DVec3) -> bool {
        self.bounds.is_none_or(|(min, max)| position.max(min).min(max) == position)
    }
}
