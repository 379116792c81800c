//! A server's place in a fleet: Agones and metrics, each if it was asked for.

use std::net::SocketAddr;
use std::time::Duration;

use freerun_net::Server;
use freerun_net::fleet::{Agones, Metrics};
use freerun_net::udp::ServerSocket;

use super::log::Log;
use crate::failure::Outcome;

/// How often the sidecar's answer is looked for while the server waits for it.
const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct FleetArgs {
    /// Run under Agones: report to its sidecar, take the public address from it, and end when the match has emptied
    #[arg(long)]
    agones: bool,
    /// Serve Prometheus metrics at http://ADDRESS/metrics
    #[arg(long, value_name = "ADDRESS")]
    metrics: Option<String>,
}

pub struct Fleet {
    agones: Option<Agones>,
    metrics: Option<Metrics>,
    /// Whether the log last said that the sidecar cannot be reached.
    is_cut_off: bool,
}

impl Fleet {
    pub fn start(args: &FleetArgs, log: &Log) -> Outcome<Self> {
        let metrics = args.metrics.as_ref().map(Metrics::bind).transpose()?;
        if let Some(metrics) = &metrics {
            log.say(format_args!("metrics at http://{}/metrics", metrics.local_addr()));
        }
        Ok(Self {
            agones: args.agones.then(Agones::start).transpose()?,
            metrics,
            is_cut_off: false,
        })
    }

    pub fn has_sidecar(&self) -> bool {
        self.agones.is_some()
    }

    /// Waits for the sidecar to give the public address, for as long as the server `goes_on`.
    pub fn public_address(&mut self, log: &Log, goes_on: impl Fn() -> bool) -> Option<SocketAddr> {
        while goes_on() {
            if let Some(address) = self.agones.as_ref()?.address() {
                log.say(format_args!("the public address is {address}"));
                return Some(address);
            }
            self.follow_sidecar(log);
            std::thread::sleep(POLL);
        }
        None
    }

    pub fn tick(&mut self, work: Duration, server: &Server, socket: &ServerSocket, log: &Log) {
        if let Some(metrics) = &self.metrics {
            metrics.tick(work, server);
            metrics.count_bytes(socket);
        }
        if let Some(agones) = &mut self.agones {
            agones.tick(server.clients().count());
        }
        self.follow_sidecar(log);
    }

    pub fn is_over(&self) -> bool {
        self.agones.as_ref().is_some_and(Agones::is_over)
    }

    pub fn stop(self, log: &Log) {
        if self.agones.is_some_and(|agones| !agones.shut_down()) {
            log.say("Agones could not be told that this server has stopped");
        }
    }

    fn follow_sidecar(&mut self, log: &Log) {
        let trouble = self.agones.as_ref().and_then(Agones::trouble);
        match (std::mem::replace(&mut self.is_cut_off, trouble.is_some()), trouble) {
            (false, Some(cause)) => log.say(format_args!("still trying Agones's sidecar: {cause}")),
            (true, None) => log.say("Agones's sidecar answers"),
            _ => {}
        }
    }
}
