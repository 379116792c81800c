//! Runs the `freerun` binary as a user does.

mod demo;
mod keeping;
mod level;
mod online;
mod routes;
mod run;
mod sim;
mod soak;
mod stored;
