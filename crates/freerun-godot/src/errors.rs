//! Turns Rust's errors into Godot's, which a script sees in the debugger and then goes on.

use godot::global::Error as Code;
use godot::prelude::*;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs something for a script. If it fails, that is reported, and the script gets an empty value.
pub fn attempt<T: Default>(action: impl FnOnce() -> Outcome<T>) -> T {
    action().unwrap_or_else(|error| {
        godot_error!("Freerun: {error}");
        T::default()
    })
}

/// As [`attempt`], for methods that return Godot's `Error`.
pub fn attempt_with_code(action: impl FnOnce() -> Outcome) -> Code {
    if attempt(|| action().map(|()| true)) { Code::OK } else { Code::FAILED }
}

/// The error for a node that was used from within a move, while its character was being stepped.
pub fn busy<E>(_: E) -> &'static str {
    "a node cannot be used from within a move: use the FreerunStep that the move is given"
}
