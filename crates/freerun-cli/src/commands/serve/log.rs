//! What a server says while it runs, and when it stops.

use std::fmt::Display;
use std::time::{Duration, Instant};

use freerun_net::udp::ServerSocket;
use freerun_net::{Disconnect, ServerEvent};
use serde_json::json;

use super::times::TickTimes;
use crate::failure::Outcome;
use crate::output::{Output, note};

pub struct Log {
    started: Instant,
    every: Duration,
    /// When the present interval began, with the bytes received and sent by then.
    interval: (Instant, [u64; 2]),
    recent: TickTimes,
    all: TickTimes,
    players: u64,
    most_players: u64,
    joined: u64,
    refused: u64,
    dropped: u64,
}

impl Log {
    pub fn new(every: Duration) -> Self {
        let (started, (recent, all)) = (Instant::now(), Default::default());
        let interval = (started, [0; 2]);
        Self {
            started,
            every,
            interval,
            recent,
            all,
            players: 0,
            most_players: 0,
            joined: 0,
            refused: 0,
            dropped: 0,
        }
    }

    /// Counts time from now, so that loading is no part of the run.
    pub fn restart_clock(&mut self) {
        *self = Self::new(self.every);
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    pub fn say(&self, message: impl Display) {
        note(format_args!("{:8.1} s  {message}", self.seconds()));
    }

    pub fn event(&mut self, event: &ServerEvent, socket: &ServerSocket) {
        match event {
            ServerEvent::Joined { player, .. } => {
                (self.players, self.joined) = (self.players + 1, self.joined + 1);
                self.most_players = self.most_players.max(self.players);
                let from = socket
                    .address_of(*player)
                    .zip(socket.transport_of(*player))
                    .map(|(address, transport)| format!(" from {address} by {transport}"))
                    .unwrap_or_default();
                self.say(format_args!("player {player} joined{from}"));
            }
            ServerEvent::Left { player, reason, .. } => {
                self.players -= 1;
                self.dropped +=
                    u64::from(!matches!(reason, Disconnect::Left | Disconnect::Rejoined));
                self.say(format_args!("player {player} is gone: {reason}"));
            }
            ServerEvent::Refused { player, reason, .. } => {
                self.refused += 1;
                self.say(format_args!("player {player} was refused: {reason}"));
            }
            _ => {}
        }
    }

    pub fn tick(&mut self, work: Duration, socket: &ServerSocket) {
        self.recent.add(work);
        self.all.add(work);
        let (since, before) = self.interval;
        if since.elapsed() >= self.every {
            let bytes = [socket.bytes_received(), socket.bytes_sent()];
            let [up, down] = [0, 1].map(|way| {
                (bytes[way] - before[way]) as f64 / 1000.0 / since.elapsed().as_secs_f64()
            });
            let (players, times) = (self.players, std::mem::take(&mut self.recent));
            self.say(format_args!(
                "{players} players; tick {times}; {up:.1} kB/s in, {down:.1} kB/s out"
            ));
            self.interval = (Instant::now(), bytes);
        }
    }

    pub fn sum_up(&self, socket: &ServerSocket, out: &mut Output) -> Outcome {
        let Self { all, joined, refused, dropped, most_players, .. } = self;
        if out.wants_json() {
            return Ok(out.json(&json!({
                "ticks": all.count(),
                "joined": joined,
                "refused": refused,
                "dropped": dropped,
                "most_players": most_players,
                "median_tick_ms": all.percentile(0.5),
                "p99_tick_ms": all.percentile(0.99),
                "longest_tick_ms": all.percentile(1.0),
                "bytes_received": socket.bytes_received(),
                "bytes_sent": socket.bytes_sent(),
            }))?);
        }
        out.row("ran", format_args!("{} ticks in {:.1} s", all.count(), self.seconds()))?;
        out.row(
            "players",
            format_args!(
                "{joined} joined, {most_players} at once, {refused} refused, {dropped} dropped"
            ),
        )?;
        Ok(out.row("tick", all)?)
    }
}
