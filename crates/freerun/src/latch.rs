//! Carries presses from frames to ticks.

/// Presses that wait while no tick runs. More would replay a pause's worth of mashing.
const MOST_WAITING: u8 = 3;

/// One button, set on every frame and read on every tick.
///
/// The ticks see each press exactly once, however short it was and however many frames or ticks
/// pass between.
///
/// ```
/// # use freerun::Latch;
/// let mut fire = Latch::default();
/// fire.set(true);
/// fire.set(false);
/// assert_eq!([fire.take(), fire.take()], [true, false]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Latch {
    held: bool,
    held_last_tick: bool,
    waiting: u8,
}

impl Latch {
    /// Says whether the button is down now.
    pub fn set(&mut self, held: bool) {
        if held && !self.held {
            self.waiting = MOST_WAITING.min(self.waiting + 1);
        }
        self.held = held;
    }

    /// Reads a frame of a button that may have gone both down and up since the last frame.
    pub fn follow(&mut self, just_pressed: bool, pressed: bool) {
        if just_pressed {
            self.set(false);
            self.set(true);
        }
        self.set(pressed);
    }

    /// Whether the button is held during the next tick. Call it once a tick.
    pub fn take(&mut self) -> bool {
        self.held_last_tick = match (self.waiting, self.held_last_tick) {
            (0, _) => self.held,
            // A step only sees a press after a tick without the button.
            (_, true) => false,
            (_, false) => {
                self.waiting -= 1;
                true
            }
        };
        self.held_last_tick
    }
}
