//! What the networked commands share: their options, their server, and their report.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use freerun::{DVec3, Rules, World};
use freerun_files::{Level, TuningFile};
use freerun_net::{MAX_PLAYERS, ServerConfig, Tally};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::Output;

/// The address that `serve` listens on unless told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7777";
/// The largest key or token file, which holds a token for every player.
const MAX_SECRET_FILE: u64 = 16 << 20;
/// How long `--late-inputs` waits.
const LATE_INPUTS: Duration = Duration::from_secs(1);
/// How many metres a player may stray beside or above the level, and below it, before it respawns.
const STRAY: f64 = 200.0;
const STRAY_BELOW: f64 = 10.0;

/// What a server decides for its clients.
#[derive(clap::Args)]
pub struct RulesArgs {
    /// A preset's name or a tuning file
    #[arg(long, value_name = "TUNING", default_value = "default")]
    pub tuning: PathBuf,
    /// Ticks per second
    #[arg(long, value_name = "HZ", default_value_t = 60, value_parser = clap::value_parser!(u32).range(20..=240))]
    pub tick_rate: u32,
    /// Snapshots per second
    #[arg(long, value_name = "HZ", default_value_t = 30, value_parser = clap::value_parser!(u32).range(5..=240))]
    snapshot_rate: u32,
    /// Send whoever strays this many metres from the spawn points back to one, to keep players together
    #[arg(long, value_name = "M", value_parser = within(0.1, 1e6))]
    radius: Option<f64>,
    /// Have a character wait up to a second for late inputs and then catch up, so that a burst of loss costs no correction
    #[arg(long)]
    pub late_inputs: bool,
    /// How many threads step characters and write snapshots. It changes no result
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

impl RulesArgs {
    pub fn rules(&self) -> Outcome<Rules> {
        Ok(Rules::new(TuningFile::load(&self.tuning)?.into_tuning(), self.tick_rate)?)
    }

    pub fn config(&self, level: &Level) -> ServerConfig {
        server_config(level, self.radius)
            .with_snapshot_rate(self.snapshot_rate)
            .with_threads(self.threads.into())
            .with_late_inputs(if self.late_inputs { LATE_INPUTS } else { Duration::ZERO })
    }
}

/// Players start at the level's spawn points, and go back to one if they fall out of it.
pub fn server_config(level: &Level, radius: Option<f64>) -> ServerConfig {
    let (mut min, mut max) = (level.spawn().position, level.spawn().position);
    let mut config = ServerConfig::new(level.hash()).with_predicted_contact(true);
    for spawn in level.spawns() {
        (min, max) = (min.min(spawn.position), max.max(spawn.position));
        config = config.with_spawn(spawn.position, spawn.facing());
    }
    let (low, high) = level.bounds();
    match radius.map(DVec3::splat) {
        Some(reach) => config.with_bounds(min - reach, max + reach),
        None => config.with_bounds(
            min.min(low) - DVec3::new(STRAY, STRAY_BELOW, STRAY),
            max.max(high) + DVec3::splat(STRAY),
        ),
    }
}

/// Parses a number within a range.
pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone + Send + Sync {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

/// Looks a name up as the sockets do, with IPv4 first.
pub fn resolve(address: &str) -> Outcome<SocketAddr> {
    let unusable = |cause: String| Failure::Input(format!("cannot use {address}: {cause}"));
    let found = address.to_socket_addrs().map_err(|error| unusable(error.to_string()))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| unusable("it has no address".into()))
}

pub fn player_count() -> clap::builder::RangedU64ValueParser<u64> {
    clap::value_parser!(u64).range(1..=MAX_PLAYERS as u64)
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// Reads a file of keys or tokens, one on each line. There is at least one.
pub fn read_secrets<T: FromStr<Err = freerun_net::Error>>(path: &Path) -> Outcome<Vec<T>> {
    let fail =
        |cause: &dyn std::fmt::Display| Failure::Input(format!("{}: {cause}", path.display()));
    let read = |file| std::io::read_to_string(std::io::Read::take(file, MAX_SECRET_FILE));
    let text = std::fs::File::open(path).and_then(read).map_err(|error| fail(&error))?;
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let secrets: Vec<T> =
        lines.map(str::parse).collect::<Result<_, _>>().map_err(|error| fail(&error))?;
    if secrets.is_empty() { Err(fail(&"the file is empty")) } else { Ok(secrets) }
}

pub fn read_key(path: &Path) -> Outcome<freerun_net::udp::Key> {
    Ok(read_secrets(path)?.swap_remove(0))
}

/// The keys that `netsim` and `bots` both give with `--json`.
pub fn tally_json(tally: &Tally, players: u64, connected: usize) -> Value {
    json!({
        "players": players,
        "connected": connected,
        "corrections": tally.corrections(),
        "corrections_per_minute": tally.corrections_per_minute(),
        "median_correction": tally.correction_distance(0.5),
        "largest_correction": tally.correction_distance(1.0),
        "up_bytes_per_second": tally.up_bytes_per_second(),
        "down_bytes_per_second": tally.down_bytes_per_second(),
        "bytes_per_update": tally.bytes_per_update(),
        "round_trip_ms": milliseconds(tally.round_trip()),
        "input_delay_ms": milliseconds(tally.input_delay()),
        "longest_update_gap_ms": milliseconds(tally.longest_update_gap()),
        "moves": Value::from_iter(tally.moves().map(|(name, count)| (name.to_string(), count))),
    })
}

pub fn print_tally(out: &mut Output, tally: &Tally, players: u64, connected: usize) -> Outcome {
    let (count, rate) = (tally.corrections(), tally.corrections_per_minute());
    let [up, down] =
        [tally.up_bytes_per_second(), tally.down_bytes_per_second()].map(|bytes| bytes / 1000.0);
    let moves: Vec<String> = tally.moves().map(|(name, count)| format!("{name} {count}")).collect();
    out.row("connected", format_args!("{connected} of {players}"))?;
    out.row("round trip", format_args!("{:.0} ms", milliseconds(tally.round_trip())))?;
    out.row(
        "input delay",
        format_args!("{:.0} ms in the server's buffer", milliseconds(tally.input_delay())),
    )?;
    out.row("corrections", format_args!("{rate:.2} per player-minute, {count} in all"))?;
    if count > 0 {
        let [median, high, largest] =
            [0.5, 0.95, 1.0].map(|share| tally.correction_distance(share));
        out.row(
            "their size",
            format_args!("median {median:.3} m, 95% within {high:.3} m, largest {largest:.3} m"),
        )?;
    }
    out.row("on the wire", format_args!("{up:.2} kB/s up and {down:.2} kB/s down per player"))?;
    if !tally.longest_update_gap().is_zero() {
        out.row(
            "others",
            format_args!(
                "each updated at least every {:.0} ms, in {:.1} bytes on average",
                milliseconds(tally.longest_update_gap()),
                tally.bytes_per_update()
            ),
        )?;
    }
    Ok(out.row("moves", moves.join(", "))?)
}

/// Fails unless every client is still playing, and says what became of the first that is not.
pub fn require_all<'a>(clients: impl Iterator<Item = &'a freerun_net::Client>) -> Outcome {
    let absent: Vec<_> = clients.filter(|client| !is_playing(client)).collect();
    let Some(first) = absent.first() else { return Ok(()) };
    let why = first.disconnected().map_or("no answer from the server".into(), ToString::to_string);
    Err(Failure::Input(format!("{} of the players did not stay connected: {why}", absent.len())))
}

pub fn is_playing(client: &freerun_net::Client) -> bool {
    client.state().is_some() && client.disconnected().is_none()
}

pub fn is_joining(client: &freerun_net::Client) -> bool {
    client.state().is_none() && client.disconnected().is_none()
}

/// Whether any volume sets a body off, so that each end needs a world of its own.
pub fn has_doors(world: &World) -> bool {
    world.volumes(0).any(|(_, body)| body.volume().is_some_and(|volume| volume.triggers.is_some()))
}
