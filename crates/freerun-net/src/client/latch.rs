//! Turns frames of input into ticks of input, so that no press is lost or doubled.

use freerun::{Button, Game, Input, Latch};

#[derive(Debug, Default)]
pub(super) struct InputLatch<G: Game> {
    latest: Input<G>,
    buttons: [Latch; Button::ALL.len()],
    /// The game's own input, if it was anything but the default since the last tick.
    game: Option<G::Input>,
}

impl<G: Game> InputLatch<G> {
    pub fn frame(&mut self, input: Input<G>) {
        for (latch, &button) in self.buttons.iter_mut().zip(Button::ALL) {
            latch.set(input.held(button));
        }
        if input.game != G::Input::default() && input.game != self.latest.game {
            self.game = Some(input.game);
        }
        self.latest = input;
    }

    pub fn tick(&mut self) -> Input<G> {
        let mut input = self.latest.with_game(self.game.take().unwrap_or(self.latest.game));
        for (latch, &button) in self.buttons.iter_mut().zip(Button::ALL) {
            input = input.with_button(button, latch.take());
        }
        input
    }
}
