//! The second half of `freerun demo`: the same line, predicted through a laggy link.

use std::fmt;
use std::time::Duration;

use freerun::Rules;
use freerun_files::{Level, Pilot};
use freerun_net::{Client, ClientConfig, Conditions, PlayerId, Server, Simulation, Tally};
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::online;

const ROUND_TRIP_MS: u64 = 150;
const JITTER_MS: u64 = 20;
const LOSS_PERCENT: u8 = 5;

pub struct OnlineRun {
    finished: bool,
    tally: Tally,
}

impl OnlineRun {
    pub fn play(mut pilot: Pilot, level: &Level, rules: &Rules) -> Outcome<Self> {
        let mut network =
            Simulation::new(Server::new(rules.clone(), online::server_config(level, None))?, 0);
        let conditions = Conditions::default()
            .with_round_trip(Duration::from_millis(ROUND_TRIP_MS))
            .with_jitter(Duration::from_millis(JITTER_MS))
            .with_loss(f32::from(LOSS_PERCENT) / 100.0);
        let client = Client::new(ClientConfig::new(level.hash()))?;
        network.connect_in(PlayerId(1), client, conditions, level.world().clone());

        let (mut world, mut tally) = (level.world().clone(), Tally::default());
        while !pilot.is_done() && network.server().tick() < rules.ticks(Pilot::TIME_LIMIT).into() {
            network.step_in(&mut world, |_, state, rules| pilot.input(state, rules));
            network
                .clients_mut()
                .for_each(|(_, client)| tally.add(client, Duration::from_secs_f32(rules.dt())));
        }
        Ok(Self { finished: pilot.is_done(), tally })
    }

    pub fn as_json(&self) -> Value {
        json!({
            "round_trip_ms": ROUND_TRIP_MS,
            "jitter_ms": JITTER_MS,
            "loss_percent": LOSS_PERCENT,
            "finished": self.finished,
            "corrections": self.tally.corrections(),
            "largest_correction": self.tally.correction_distance(1.0),
        })
    }
}

impl fmt::Display for OnlineRun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ending = if self.finished { "the same line" } else { "an unfinished line" };
        write!(
            formatter,
            "{ending} at a {ROUND_TRIP_MS} ms round trip, ±{JITTER_MS} ms and {LOSS_PERCENT}% loss: "
        )?;
        match (self.tally.corrections(), self.tally.correction_distance(1.0)) {
            (0, _) => write!(formatter, "0 corrections"),
            (1, distance) => write!(formatter, "1 correction, of {distance:.3} m"),
            (count, distance) => {
                write!(formatter, "{count} corrections, the largest {distance:.3} m")
            }
        }
    }
}
