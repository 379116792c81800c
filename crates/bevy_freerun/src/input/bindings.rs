//! Which keys, mouse buttons and gamepad buttons do what.

use std::fmt;

use bevy::prelude::*;
use freerun::Button;

use crate::Controls;

/// A key or a button on a device. It displays as a short name for on-screen help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[non_exhaustive]
pub enum Binding {
    /// A key, by its place on the keyboard.
    Key(KeyCode),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad button.
    Gamepad(GamepadButton),
}

impl From<KeyCode> for Binding {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Binding {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<GamepadButton> for Binding {
    fn from(button: GamepadButton) -> Self {
        Self::Gamepad(button)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(KeyCode::ShiftLeft) => f.write_str("Shift"),
            Self::Key(KeyCode::ControlLeft) => f.write_str("Ctrl"),
            Self::Key(key) => {
                let name = format!("{key:?}");
                f.write_str(name.trim_start_matches("Key").trim_start_matches("Digit"))
            }
            Self::Mouse(button) => write!(f, "{button:?} mouse"),
            Self::Gamepad(button) => write!(f, "Pad {button:?}"),
        }
    }
}

/// Fills a character's [`Controls`] from the keyboard, the mouse and a gamepad.
///
/// The left stick moves and the right stick looks.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Controls)]
#[non_exhaustive]
pub struct Bindings {
    /// If false, as while a menu is open, nothing is held and the look stays as it is.
    pub enabled: bool,
    /// Whether the keyboard and the mouse count. Turn it off for a second player.
    pub keyboard_and_mouse: bool,
    /// The gamepad that counts. With `None`, all do.
    pub gamepad: Option<Entity>,
    /// Whether a click captures the cursor and Escape frees it. The mouse then counts only while
    /// captured. If false, the cursor is the game's to manage and the mouse always counts.
    pub grab_cursor: bool,
    /// Degrees of turn for each count of the mouse.
    pub mouse_sensitivity: f32,
    /// Degrees of turn a second at a full push of the right stick.
    pub stick_sensitivity: f32,
    /// The share of a stick's travel that counts as none, since a stick seldom rests at its centre.
    /// From twice this on, a push counts in full.
    pub stick_dead_zone: f32,
    /// Swaps looking up and down.
    pub invert_pitch: bool,
    /// Swaps looking up and down in flight, for this player, whatever the tuning says.
    pub invert_flight_pitch: bool,
    /// What moves forward.
    pub forward: Vec<Binding>,
    /// What moves back.
    pub back: Vec<Binding>,
    /// What moves left.
    pub left: Vec<Binding>,
    /// What moves right.
    pub right: Vec<Binding>,
    /// What holds each button. A button may have any number of bindings. Reflection leaves it out.
    #[reflect(ignore, default = "default_buttons")]
    pub buttons: Vec<(Button, Binding)>,
}

impl Bindings {
    /// Replaces a button's bindings. With none, the game is free to set it on [`Controls`].
    #[must_use]
    pub fn with(
        mut self,
        button: Button,
        bindings: impl IntoIterator<Item: Into<Binding>>,
    ) -> Self {
        self.buttons.retain(|&(bound, _)| bound != button);
        let bindings = bindings.into_iter();
        self.buttons.extend(bindings.map(|binding| (button, binding.into())));
        self
    }

    /// What holds a button.
    pub fn of(&self, button: Button) -> impl Iterator<Item = Binding> + Clone {
        let buttons = self.buttons.iter();
        buttons.filter_map(move |&(bound, binding)| (bound == button).then_some(binding))
    }
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            enabled: true,
            keyboard_and_mouse: true,
            gamepad: None,
            grab_cursor: true,
            mouse_sensitivity: 0.1,
            stick_sensitivity: 200.0,
            stick_dead_zone: 0.15,
            invert_pitch: false,
            invert_flight_pitch: false,
            forward: vec![KeyCode::KeyW.into(), KeyCode::ArrowUp.into()],
            back: vec![KeyCode::KeyS.into(), KeyCode::ArrowDown.into()],
            left: vec![KeyCode::KeyA.into(), KeyCode::ArrowLeft.into()],
            right: vec![KeyCode::KeyD.into(), KeyCode::ArrowRight.into()],
            buttons: default_buttons(),
        }
    }
}

fn default_buttons() -> Vec<(Button, Binding)> {
    use Binding::{Gamepad, Key, Mouse};
    vec![
        (Button::Jump, Key(KeyCode::Space)),
        (Button::Jump, Gamepad(GamepadButton::South)),
        (Button::Sprint, Key(KeyCode::ShiftLeft)),
        (Button::Sprint, Gamepad(GamepadButton::LeftThumb)),
        (Button::Crouch, Key(KeyCode::ControlLeft)),
        (Button::Crouch, Key(KeyCode::KeyC)),
        (Button::Crouch, Gamepad(GamepadButton::East)),
        (Button::Glide, Key(KeyCode::KeyF)),
        (Button::Glide, Gamepad(GamepadButton::LeftTrigger2)),
        (Button::Grapple, Mouse(MouseButton::Right)),
        (Button::Grapple, Key(KeyCode::KeyQ)),
        (Button::Grapple, Gamepad(GamepadButton::RightTrigger2)),
        (Button::Reel, Key(KeyCode::KeyR)),
        (Button::Reel, Gamepad(GamepadButton::RightTrigger)),
        (Button::Blink, Key(KeyCode::KeyE)),
        (Button::Blink, Gamepad(GamepadButton::LeftTrigger)),
        (Button::Stim, Key(KeyCode::KeyX)),
        (Button::Stim, Gamepad(GamepadButton::North)),
    ]
}
