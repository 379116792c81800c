//! Turns frames of input into ticks of input, so that no press is lost or doubled.

use freerun::{Game, Input};

/// The most presses and releases of one button that may wait for a tick.
const MAX_EDGES: u8 = 3;

#[derive(Debug, Default)]
pub(super) struct Latch<G: Game> {
    latest: Input<G>,
    /// How often each button has changed without a tick having seen it.
    edges: [u8; u16::BITS as usize],
    /// The game's own input, if it was anything but the default since the last tick.
    game: Option<G::Input>,
}

impl<G: Game> Latch<G> {
    pub fn frame(&mut self, input: Input<G>) {
        let changed = input.raw.buttons ^ self.latest.raw.buttons;
        for (bit, edges) in self.edges.iter_mut().enumerate() {
            *edges += (changed >> bit & 1) as u8;
            if *edges > MAX_EDGES {
                *edges -= 2;
            }
        }
        if input.game != G::Input::default() && input.game != self.latest.game {
            self.game = Some(input.game);
        }
        self.latest = input;
    }

    pub fn tick(&mut self) -> Input<G> {
        let mut input = self.latest;
        for (bit, edges) in self.edges.iter_mut().enumerate() {
            *edges = edges.saturating_sub(1);
            input.raw.buttons ^= u16::from(*edges & 1) << bit;
        }
        input.game = self.game.take().unwrap_or(input.game);
        input
    }
}
