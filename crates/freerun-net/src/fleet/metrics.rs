//! A server's figures, served over HTTP in Prometheus's text format.

use crate::udp::ServerSocket;
use crate::{Error, Server};
use freerun::Game;
use std::fmt::{self, Display};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tiny_http::{Header, Response};

/// The upper bounds of the histogram of tick times, in seconds.
const BUCKETS: [f64; 10] = [0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 1.0];
const CONTENT_TYPE: &str = "Content-Type: text/plain; version=0.0.4; charset=utf-8";

/// Serves a server's tick time, players, corrections and bytes at `/metrics`, until it is dropped.
///
/// Whoever can reach its address can read them, so keep that inside the cluster.
pub struct Metrics {
    http: Arc<tiny_http::Server>,
    address: SocketAddr,
    figures: Arc<Mutex<Figures>>,
}

#[derive(Clone, Debug, Default)]
struct Figures {
    /// How many ticks took no longer than each bucket's bound.
    within: [u64; BUCKETS.len()],
    ticks: u64,
    seconds: f64,
    players: u64,
    corrections: u64,
    bytes_received: u64,
    bytes_sent: u64,
}

impl Metrics {
    /// Listens on a TCP address. With port 0, the system picks one.
    pub fn bind(address: impl ToSocketAddrs + Display) -> Result<Self, Error> {
        let failure = |cause| Error::Socket { address: address.to_string(), cause };
        let listener = TcpListener::bind(&address).map_err(failure)?;
        let local = listener.local_addr().map_err(failure)?;
        let http = tiny_http::Server::from_listener(listener, None);
        let http = Arc::new(http.map_err(|error| failure(std::io::Error::other(error)))?);
        let figures = Arc::<Mutex<Figures>>::default();
        let shared = (Arc::clone(&http), Arc::clone(&figures));
        std::thread::spawn(move || answer(&shared.0, &shared.1));
        Ok(Self { http, address: local, figures })
    }

    /// The address that it listens on.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Takes how long a tick's work took, and the server's figures after it.
    pub fn tick<G: Game>(&self, work: Duration, server: &Server<G>) {
        let mut figures = self.figures.lock().unwrap_or_else(PoisonError::into_inner);
        for (count, bound) in figures.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(work.as_secs_f64() <= bound);
        }
        figures.ticks += 1;
        figures.seconds += work.as_secs_f64();
        (figures.players, figures.corrections) =
            (server.clients().count() as u64, server.corrections());
    }

    /// Takes a socket's counts of bytes.
    pub fn count_bytes(&self, socket: &ServerSocket) {
        let mut figures = self.figures.lock().unwrap_or_else(PoisonError::into_inner);
        (figures.bytes_received, figures.bytes_sent) =
            (socket.bytes_received(), socket.bytes_sent());
    }
}

fn answer(http: &tiny_http::Server, figures: &Mutex<Figures>) {
    for request in http.incoming_requests() {
        let figures = figures.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut response = match request.url().split('?').next() {
            Some("/metrics") => Response::from_string(figures.to_string()),
            _ => Response::from_string("see /metrics\n").with_status_code(404),
        };
        CONTENT_TYPE.parse::<Header>().into_iter().for_each(|header| response.add_header(header));
        if let Err(error) = request.respond(response) {
            tracing::debug!(%error, "a scrape was not answered");
        }
    }
}

impl Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = "freerun_tick_seconds";
        writeln!(out, "# HELP {name} The work of one tick, with its receiving and sending.")?;
        writeln!(out, "# TYPE {name} histogram")?;
        for (count, bound) in self.within.iter().zip(BUCKETS) {
            writeln!(out, "{name}_bucket{{le=\"{bound}\"}} {count}")?;
        }
        writeln!(out, "{name}_bucket{{le=\"+Inf\"}} {}", self.ticks)?;
        writeln!(out, "{name}_sum {}\n{name}_count {}", self.seconds, self.ticks)?;
        for (name, kind, help, value) in [
            ("players", "gauge", "Connected clients.", self.players),
            (
                "corrections_total",
                "counter",
                "Times that a client needed the exact state.",
                self.corrections,
            ),
            (
                "received_bytes_total",
                "counter",
                "Bytes from players, as on the wire.",
                self.bytes_received,
            ),
            ("sent_bytes_total", "counter", "Bytes to players, as on the wire.", self.bytes_sent),
        ] {
            writeln!(out, "# HELP freerun_{name} {help}\n# TYPE freerun_{name} {kind}")?;
            writeln!(out, "freerun_{name} {value}")?;
        }
        Ok(())
    }
}

impl Drop for Metrics {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

impl fmt::Debug for Metrics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Metrics").field("address", &self.address).finish_non_exhaustive()
    }
}
