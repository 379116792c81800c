//! A server and its clients, through the public API.

mod games;
mod harness;
mod joining;
mod links;
mod messages;
mod others;
mod prediction;
#[cfg(feature = "udp")]
mod udp;
