//! The core's latch, with Bevy's reflection.

use bevy::prelude::*;

/// One button, set on every frame and read on every tick.
///
/// The ticks see each press exactly once, however short it was and however many frames or ticks
/// pass between. [`Controls`](crate::Controls) has one for each built-in button; use it for a
/// game's own.
///
/// ```
/// # use bevy_freerun::Latch;
/// let mut fire = Latch::default();
/// fire.set(true);
/// fire.set(false);
/// assert_eq!([fire.take(), fire.take()], [true, false]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(opaque)]
#[reflect(Clone, Debug, Default, PartialEq)]
pub struct Latch(freerun::Latch);

impl Latch {
    /// Says whether the button is down now.
    pub fn set(&mut self, held: bool) {
        self.0.set(held);
    }

    /// Reads a frame of a Bevy button, which may have gone both down and up since the last frame.
    pub fn follow(&mut self, just_pressed: bool, pressed: bool) {
        self.0.follow(just_pressed, pressed);
    }

    /// Whether the button is held during the next tick. Call it once a tick.
    pub fn take(&mut self) -> bool {
        self.0.take()
    }
}
