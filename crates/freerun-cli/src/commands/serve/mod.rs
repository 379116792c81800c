//! `freerun serve`: a dedicated server.

mod fleet;
mod log;
mod recording;
mod times;
mod web;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use freerun::World;
use freerun_files::{FileGuard, Stage, TuningWatcher};
use freerun_net::udp::{Access, Metronome, ServerSocket};
use freerun_net::{MAX_PLAYERS, Server};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Failure, Outcome};
use crate::level_args::LevelArgs;
use crate::online::{self, DEFAULT_ADDRESS, RulesArgs, within};
use crate::output::{Output, warn};
use crate::report_args::claim_outputs;
use fleet::{Fleet, FleetArgs};
use log::Log;
use recording::Recording;
use web::WebArgs;

const INSECURE: &str =
    "anyone can join under any id, and whoever sees the traffic can read and forge it";

#[derive(clap::Args)]
#[command(
    after_help = "A tuning file is read again whenever it changes, and reaches all clients on one tick."
)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Where to listen. Anything but loopback needs --key or --insecure
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// Admit only holders of tokens that were made with this key
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The address that tokens name [default: the one that Agones gives, or else the one listened on]
    #[arg(long, value_name = "ADDRESS", requires = "key")]
    public_address: Option<SocketAddr>,
    /// Refuse tokens that were made before the server started, so that none is taken twice. The issuer's clock must not be slow
    #[arg(long, requires = "key")]
    refuse_earlier_tokens: bool,
    /// Run without a key on any address: anyone can join under any id, and whoever sees the traffic can read and forge it
    #[arg(long, conflicts_with = "key")]
    insecure: bool,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    web: WebArgs,
    #[command(flatten)]
    fleet: FleetArgs,
    /// The most players
    #[arg(long, value_name = "N", default_value_t = MAX_PLAYERS as u64, value_parser = online::player_count())]
    max_players: u64,
    /// Record a replay of every player. If the file exists or fills up, in FILE-2, and so on
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Log tick time, players and bytes this often
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = within(0.1, 86_400.0))]
    log_every: f64,
    /// Stop after this long [default: on SIGINT or SIGTERM]
    #[arg(long, value_name = "S", value_parser = within(0.0, 1e9))]
    seconds: Option<f64>,
}

impl Args {
    /// With `has_sidecar`, the public address may be replaced later.
    fn access(&self, listen: SocketAddr, has_sidecar: bool) -> Outcome<Access> {
        if let Some(path) = &self.key {
            let public = self.public_address.unwrap_or(listen);
            if public.ip().is_unspecified() && !has_sidecar {
                return Err(Failure::Usage(format!(
                    "tokens cannot name {public}: give --public-address"
                )));
            }
            Ok(Access::key(online::read_key(path)?, public))
        } else if self.insecure {
            warn(format_args!("running without a key: {INSECURE}"));
            Ok(Access::Insecure)
        } else if listen.ip().is_loopback() {
            Ok(Access::Loopback)
        } else {
            Err(Failure::Usage(format!(
                "{listen} can be reached from other machines. Give --key FILE (see `freerun token`), or --insecure, with which {INSECURE}"
            )))
        }
    }
}

struct Host {
    server: Server,
    socket: ServerSocket,
    watcher: Option<TuningWatcher>,
    recording: Option<Recording>,
    /// Why the recording stopped early. The game goes on without it.
    recording_error: Option<freerun_files::Error>,
    log: Log,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let listen = online::resolve(&args.listen)?;
    let mut log = Log::new(Duration::from_secs_f64(args.log_every));
    let mut fleet = Fleet::start(&args.fleet, &log)?;
    let mut access = args.access(listen, fleet.has_sidecar())?;
    let mut guard = FileGuard::default();
    args.key.iter().for_each(|key| guard.protect(key));
    let web = args.web.prepare(&access, &mut guard)?;
    let level = guard.reading(|| args.level.load())?;
    let rules = guard.reading(|| args.rules.rules())?;
    claim_outputs(guard, args.record.as_deref())?;
    let watcher =
        args.rules.tuning.is_file().then(|| TuningWatcher::new(&args.rules.tuning)).transpose()?;
    let config = args.rules.config(&level).with_max_players(args.max_players as usize);
    let name = args.level.level.file_name().unwrap_or_default().to_string_lossy();
    let server = Server::new(rules, config.with_level_name(name))?;
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    let goes_on = |log: &Log| {
        !stop.load(Ordering::Relaxed) && args.seconds.is_none_or(|seconds| log.seconds() < seconds)
    };
    if let Access::Key { public_address, .. } = &mut access
        && fleet.has_sidecar()
        && args.public_address.is_none()
    {
        *public_address = fleet.public_address(&log, || goes_on(&log)).ok_or_else(|| {
            Failure::Input("stopped before Agones's sidecar gave the public address".into())
        })?;
    }
    log.restart_clock();
    let mut socket = ServerSocket::bind(listen, access)?;
    if args.refuse_earlier_tokens {
        socket.refuse_earlier_tokens();
    }
    let web_url = web.map(|web| web.open(&mut socket)).transpose()?;
    let stage = Stage::level(&args.level.level, args.level.options());
    let recording =
        args.record.map(|name| Recording::start(name, stage, level.hash(), &server)).transpose()?;
    log.say(format_args!(
        "serving {}, listening on {}",
        args.level.level.display(),
        socket.local_addr()
    ));
    if let Some(url) = web_url {
        log.say(format_args!("browsers join at {url}"));
    }
    if let Some(recording) = &recording {
        log.say(format_args!("recording to {}", recording.path().display()));
    }

    let mut host = Host { server, socket, watcher, recording, recording_error: None, log };
    let mut metronome = Metronome::new(args.rules.tick_rate);
    let mut world = level.world().clone();
    while goes_on(&host.log) && !fleet.is_over() {
        let mut work = Duration::ZERO;
        metronome.wait_with(|| work += timed(|| host.socket.receive(&mut host.server)));
        work += timed(|| host.tick(&mut world));
        host.log.tick(work, &host.socket);
        fleet.tick(work, &host.server, &host.socket, &host.log);
    }
    host.stop(fleet, out)
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

impl Host {
    fn tick(&mut self, world: &mut World) {
        self.take_events();
        self.follow_tuning();
        self.server.step_in(world);
        self.socket.send(&mut self.server);
        self.record();
    }

    fn take_events(&mut self) {
        for event in self.server.events() {
            self.log.event(&event, &self.socket);
            self.recording.iter_mut().for_each(|recording| recording.event(&event, &self.server));
        }
    }

    fn follow_tuning(&mut self) {
        let Some(change) = self.watcher.as_mut().and_then(TuningWatcher::poll) else { return };
        let change = change.map_err(|error| error.to_string());
        match change.and_then(|file| {
            self.server.set_tuning(file.tuning().clone()).map_err(|error| error.to_string())
        }) {
            Ok(tick) => self.log.say(format_args!("new tuning from tick {tick}")),
            Err(error) => self.log.say(format_args!("keeping the last good tuning: {error}")),
        }
    }

    fn record(&mut self) {
        let Some(recording) = &mut self.recording else { return };
        match recording.tick(&self.server) {
            Ok(false) => {}
            Ok(true) => self.log.say(format_args!("recording to {}", recording.path().display())),
            Err(error) => {
                self.log.say(format_args!("the recording has stopped: {error}"));
                (self.recording, self.recording_error) = (None, Some(error));
            }
        }
    }

    fn stop(mut self, fleet: Fleet, out: &mut Output) -> Outcome {
        self.take_events();
        self.log.say("stopping");
        self.server.shut_down();
        self.socket.send(&mut self.server);
        let recording = self
            .recording_error
            .map_or_else(|| self.recording.map(Recording::finish).transpose(), Err);
        self.log.sum_up(&self.socket, out)?;
        fleet.stop(&self.log);
        recording?;
        Ok(())
    }
}
