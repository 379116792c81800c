//! A game server's side of Agones, through the REST interface of the sidecar on this machine.
//!
//! The game only records its present state. A thread keeps sending that to the sidecar, so it does
//! not matter if the sidecar starts late, fails for a while or starts again.

use crate::Error;
use minreq::{Method, Request};
use serde_json::{Value, json};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
/// The sidecar's own default.
const DEFAULT_PORT: u16 = 9358;
/// The time between rounds of requests, and the seconds that one request may take.
const PERIOD: Duration = Duration::from_millis(500);
const REQUEST_SECONDS: u64 = 2;
/// How often the request to shut down is tried.
const SHUTDOWN_ATTEMPTS: usize = 6;
/// A match is over once it has been empty for this long.
const EMPTY_FOR: Duration = Duration::from_secs(5);
/// It is also over if nobody has come this long after it was allocated.
const UNUSED_FOR: Duration = Duration::from_secs(120);
/// The states from which a game server becomes ready. Saying so later would undo an allocation.
const NOT_YET_READY: [&str; 5] = ["", "PortAllocation", "Creating", "Starting", "Scheduled"];

/// Reports a server's readiness, health and players to Agones, and says when its match is over.
///
/// Call [`tick`](Self::tick) on every tick, and [`shut_down`](Self::shut_down) at the end.
#[derive(Debug)]
pub struct Agones {
    shared: Arc<Mutex<Shared>>,
    stop: mpsc::Sender<()>,
    thread: JoinHandle<bool>,
    occupied_at: Option<Instant>,
}

#[derive(Debug, Default)]
struct Shared {
    /// The game sets these two. `players` is None until its first tick.
    players: Option<usize>,
    has_ticked: bool,
    /// The thread that talks to the sidecar sets these three.
    address: Option<SocketAddr>,
    allocated_at: Option<Instant>,
    trouble: Option<String>,
}

impl Agones {
    /// Starts talking to the sidecar, on the port that `AGONES_SDK_HTTP_PORT` gives or else on 9358.
    pub fn start() -> Result<Self, Error> {
        let port = std::env::var(PORT_VARIABLE).map_or(Ok(DEFAULT_PORT), |text| {
            text.trim().parse().map_err(|_| {
                Error::invalid(PORT_VARIABLE, format_args!("must be a port, not `{text}`"))
            })
        })?;
        Ok(Self::start_on(port, PERIOD))
    }

    /// Starts talking to a sidecar on this port of the loopback address, once every `period`.
    pub(super) fn start_on(port: u16, period: Duration) -> Self {
        let (shared, (stop, stopped)) = (Arc::<Mutex<Shared>>::default(), mpsc::channel());
        let sidecar =
            Sidecar { port, period, shared: Arc::clone(&shared), is_ready: false, players: None };
        Self {
            shared,
            stop,
            thread: std::thread::spawn(move || sidecar.run(&stopped)),
            occupied_at: None,
        }
    }

    /// The address that players reach this server at, once the sidecar has told of it.
    ///
    /// Its port is the one named `default`, or else the first.
    pub fn address(&self) -> Option<SocketAddr> {
        lock(&self.shared).address
    }

    /// Why the sidecar could not be reached, if the latest attempt failed.
    pub fn trouble(&self) -> Option<String> {
        lock(&self.shared).trouble.clone()
    }

    /// Says that the server has run a tick with this many players. The first call makes it ready.
    ///
    /// After that it is reported healthy only while ticks go on, so one that hangs is replaced.
    pub fn tick(&mut self, players: usize) {
        let mut shared = lock(&self.shared);
        (shared.players, shared.has_ticked) = (Some(players), true);
        if players > 0 {
            self.occupied_at = Some(Instant::now());
        }
    }

    /// Whether the last player left 5 s ago, or nobody has come in the two minutes since it was allocated.
    pub fn is_over(&self) -> bool {
        match self.occupied_at {
            Some(occupied) => occupied.elapsed() > EMPTY_FOR,
            None => lock(&self.shared).allocated_at.is_some_and(|at| at.elapsed() > UNUSED_FOR),
        }
    }

    /// Has Agones delete this server. It tries for a few seconds, and returns whether it got through.
    pub fn shut_down(self) -> bool {
        self.stop.send(()).is_ok() && self.thread.join().unwrap_or(false)
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Sidecar {
    port: u16,
    period: Duration,
    shared: Arc<Mutex<Shared>>,
    /// What it has been told.
    is_ready: bool,
    players: Option<usize>,
}

impl Sidecar {
    /// Returns whether it was told to shut down.
    fn run(mut self, stopped: &mpsc::Receiver<()>) -> bool {
        loop {
            let trouble = self.report().err();
            if trouble.is_some() {
                self.players = None;
            }
            lock(&self.shared).trouble = trouble;
            match stopped.recv_timeout(self.period) {
                Ok(()) => break,
                Err(RecvTimeoutError::Disconnected) => return false,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        (0..SHUTDOWN_ATTEMPTS).any(|attempt| {
            std::thread::sleep(if attempt == 0 { Duration::ZERO } else { self.period });
            self.call(Method::Post, "shutdown", Some(json!({}))).is_ok()
        })
    }

    fn report(&mut self) -> Result<(), String> {
        let (players, has_ticked) = {
            let mut shared = lock(&self.shared);
            (shared.players, std::mem::take(&mut shared.has_ticked))
        };
        if has_ticked || players.is_none() {
            self.call(Method::Post, "health", Some(json!({})))?;
        }
        let server = self.call(Method::Get, "gameserver", None)?;
        let state = server["status"]["state"].as_str().unwrap_or_default();
        let address = lock(&self.shared).address;
        let address = address.or_else(|| public_address(&server["status"]));
        let mut shared = lock(&self.shared);
        shared.address = address;
        shared.allocated_at =
            (state == "Allocated").then(|| shared.allocated_at.unwrap_or_else(Instant::now));
        drop(shared);

        let Some(players) = players else { return Ok(()) };
        if NOT_YET_READY.contains(&state) || !self.is_ready && state == "Ready" {
            self.call(Method::Post, "ready", Some(json!({})))?;
            self.is_ready = true;
        }
        if self.players != Some(players) {
            // If the fleet declares no such counter, the number goes in an annotation instead.
            let count = players.to_string();
            self.call(Method::Patch, "v1beta1/counters/players", Some(json!({ "count": count })))
                .or_else(|_| {
                self.call(
                    Method::Put,
                    "metadata/annotation",
                    Some(json!({ "key": "players", "value": count })),
                )
            })?;
            self.players = Some(players);
        }
        Ok(())
    }

    fn call(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value, String> {
        let url = format!("http://127.0.0.1:{}/{path}", self.port);
        let mut request =
            Request::new(method, &url).with_timeout(REQUEST_SECONDS).with_follow_redirects(false);
        if let Some(body) = body {
            request =
                request.with_header("Content-Type", "application/json").with_body(body.to_string());
        }
        match request.send() {
            Ok(response) if response.status_code == 200 => {
                Ok(serde_json::from_slice(response.as_bytes()).unwrap_or_default())
            }
            Ok(response) => Err(format!("{url} answered {}", response.status_code)),
            Err(error) => Err(format!("{url}: {error}")),
        }
    }
}

fn public_address(status: &Value) -> Option<SocketAddr> {
    let ports = status["ports"].as_array()?;
    let port = ports.iter().find(|port| port["name"] == "default").or(ports.first())?;
    let port = u16::try_from(port["port"].as_u64()?).ok()?;
    (status["address"].as_str()?, port).to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6)
}
