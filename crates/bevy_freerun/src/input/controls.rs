//! What the player asks for at the frame rate, and its sampling into ticks.

use bevy::prelude::*;
use freerun::{Button, Game, Input};

use crate::{CharacterInput, Latch};

/// What a player asks for, written on every frame by [`Bindings`](crate::Bindings) or by the game.
///
/// Each tick takes its [`CharacterInput`] from here, leaving the game's own part alone. The look
/// also reaches the cues directly, so the camera turns on frames that have no tick.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct Controls {
    /// The stick, as right and forward.
    pub movement: Vec2,
    /// Degrees to the left, within the character's frame.
    pub yaw: f32,
    /// Degrees upward.
    pub pitch: f32,
    buttons: [Latch; Button::ALL.len()],
}

impl Controls {
    /// Says whether a button is down now. No press is lost, however short.
    pub fn set(&mut self, button: Button, held: bool) {
        self.latch(button).set(held);
    }

    /// Turns the look by degrees to the left and upward, stopping at straight up and down.
    pub fn turn(&mut self, left: f32, up: f32) {
        if left.is_finite() && up.is_finite() {
            // A yaw that grew without bound would lose the small turns.
            self.yaw = (self.yaw + left) % 360.0;
            self.pitch = (self.pitch + up).clamp(-90.0, 90.0);
        }
    }

    /// The next tick's input, with the game's own part taken from `input`.
    pub(crate) fn sample<G: Game>(&mut self, input: Input<G>) -> Input<G> {
        let Vec2 { x, y } = self.movement;
        let input = input.with_move(x, y).with_look(self.yaw, self.pitch);
        let press = |input: Input<G>, &button| input.with_button(button, self.latch(button).take());
        Button::ALL.iter().fold(input, press)
    }

    pub(crate) fn latch(&mut self, button: Button) -> &mut Latch {
        &mut self.buttons[button as usize]
    }
}

/// On a character whose ticks are a client's, which samples the controls itself.
#[derive(Component)]
pub(crate) struct Predicted;

/// Gives the next tick its input.
pub(crate) fn sample_controls<G: Game>(
    mut characters: Query<(&mut Controls, &mut CharacterInput<G>), Without<Predicted>>,
) {
    for (mut controls, mut input) in &mut characters {
        input.0 = controls.sample(input.0);
    }
}
