//! From devices to ticks: [`Bindings`] write [`Controls`] on every frame, and each tick samples
//! those into a [`CharacterInput`](crate::CharacterInput). A game can step in at either layer.

mod bindings;
mod controls;
mod devices;
mod latch;
mod player;

pub use bindings::{Binding, Bindings};
pub use controls::Controls;
#[cfg(feature = "net")]
pub(crate) use controls::Predicted;
pub(crate) use controls::sample_controls;
pub(crate) use devices::{grab_cursor, read_devices};
pub use latch::Latch;
pub use player::Player;
