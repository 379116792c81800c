//! What both WebAssembly modules have: options that come from JavaScript, and levels that go to it.

mod fields;
mod level;

pub use fields::Fields;
pub use level::RawLevel;

/// A failure reaches JavaScript as a thrown `Error`, after the call has returned in good order.
pub type Result<T = ()> = std::result::Result<T, wasm_bindgen::JsError>;
