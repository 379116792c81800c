//! Hands the golden hashes to JavaScript.

use std::ffi::{CString, c_char};

#[allow(dead_code, reason = "its `main` is for the other targets")]
#[path = "../../../crates/freerun/examples/golden.rs"]
mod golden;

/// One `name hex` line for each run, ended by a zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn report() -> *const c_char {
    let line = |(name, hash)| format!("{name} {hash:016x}\n");
    let text: String = golden::hashes().into_iter().map(line).collect();
    CString::new(text).unwrap_or_default().into_raw()
}
