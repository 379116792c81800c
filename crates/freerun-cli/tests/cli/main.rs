//! Runs the `freerun` binary as a user does.

mod demo;
mod level;
mod run;
mod sim;
