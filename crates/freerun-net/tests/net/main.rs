//! A server and its clients, through the public API.

#[cfg(feature = "browsers")]
mod browsers;
mod contact;
mod crowds;
#[cfg(feature = "fleet")]
mod fleet;
mod games;
mod harness;
mod joining;
mod links;
mod messages;
mod others;
mod outages;
mod prediction;
mod rounds;
#[cfg(feature = "udp")]
mod table;
mod traversal;
#[cfg(feature = "udp")]
mod udp;
mod worlds;

#[allow(dead_code, reason = "its main is not run")]
#[path = "../../../freerun/examples/golden.rs"]
mod golden;
#[allow(dead_code, reason = "its main is not run")]
#[path = "../../../freerun/examples/jetpack.rs"]
mod jetpack;
#[allow(dead_code, reason = "its main is not run")]
#[path = "../../../freerun/examples/ladder.rs"]
mod ladder;
