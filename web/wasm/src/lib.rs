//! The WebAssembly half of the npm package. Only the TypeScript in `../src` calls it.
//!
//! What happens once, such as building a body, crosses as JSON. What happens in every frame crosses
//! as numbers in the [`exchange`], so that JavaScript allocates nothing.

mod acting;
mod body;
mod client;
mod exchange;
mod figure;
mod report;
mod script;
mod simulation;
mod tuning;
mod world;

use freerun_wasm_shared::{Fields, Result};
