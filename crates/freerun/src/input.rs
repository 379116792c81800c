//! What a player asks for in one tick. It is quantised when built, so what is predicted is what is sent.

use crate::math::scalar::clamp;
use crate::{Game, State, Vec3};
use serde::{Deserialize, Serialize};

/// Stick units in a full push. Halves, thirds, quarters and tenths are exact.
const STICK_UNITS: f32 = 120.0;
const YAW_UNITS_PER_DEGREE: f64 = 65536.0 / 360.0;
/// Whole degrees are exact, and ±90 fills sixteen bits.
const PITCH_UNITS_PER_DEGREE: f32 = 364.0;

/// A built-in button. A game's own go in [`Game::Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Button {
    /// Jumps, leaves a wall or lets go of a rope.
    Jump,
    /// Walks faster.
    Sprint,
    /// Crouches, or slides at speed.
    Crouch,
    /// Opens the wingsuit.
    Glide,
    /// Fires and holds the hook.
    Grapple,
    /// Shortens the rope.
    Reel,
    /// Dashes the way the character is travelling.
    Blink,
    /// Raises walking speeds for a while.
    Stim,
}

impl Button {
    /// Every button.
    pub const ALL: &[Self] = &[
        Self::Jump,
        Self::Sprint,
        Self::Crouch,
        Self::Glide,
        Self::Grapple,
        Self::Reel,
        Self::Blink,
        Self::Stim,
    ];

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        ["jump", "sprint", "crouch", "glide", "grapple", "reel", "blink", "stim"][self as usize]
    }

    /// The button with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|button| button.name() == name)
    }

    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The built-in part of an [`Input`] as the whole numbers it is kept in, for codecs.
///
/// Every value is legal: an oversized stick or pitch is clamped when it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RawInput {
    /// Right and forward.
    pub stick: [i8; 2],
    /// A full turn to the left is 65,536.
    pub yaw: u16,
    /// Upward from level.
    pub pitch: i16,
    /// One bit for each of [`Button::ALL`], lowest first.
    pub buttons: u16,
}

/// One tick of input: a stick, a look and the buttons that are held.
///
/// The step finds presses by comparing with the tick before.
///
/// ```
/// use freerun::{Button, Input};
///
/// let input: Input = Input::default().with_move(0.0, 1.0).with_look(-90.0, 0.0).holding(Button::Sprint);
/// assert_eq!(input.yaw(), -90.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Input<G: Game = ()> {
    /// The built-in part.
    pub raw: RawInput,
    /// The game's own buttons and axes.
    pub game: G::Input,
}

impl<G: Game> Input<G> {
    /// Sets the stick. A push longer than 1 counts as 1, so diagonals are no faster.
    #[must_use]
    pub fn with_move(mut self, right: f32, forward: f32) -> Self {
        let stick = Vec3::new(right, forward, 0.0);
        let stick = if stick.is_finite() { stick.clamp_length(1.0) } else { Vec3::ZERO };
        self.raw.stick = [stick.x, stick.y].map(|axis| libm::roundf(axis * STICK_UNITS) as i8);
        self
    }

    /// Sets the look in degrees, within the character's frame. Positive is left and up.
    #[must_use]
    pub fn with_look(mut self, yaw: f32, pitch: f32) -> Self {
        self.raw.yaw = libm::round(f64::from(yaw) * YAW_UNITS_PER_DEGREE) as i64 as u16;
        self.raw.pitch = libm::roundf(clamp(pitch, -90.0, 90.0) * PITCH_UNITS_PER_DEGREE) as i16;
        self
    }

    /// Holds a button or lets it go.
    #[must_use]
    pub fn with_button(mut self, button: Button, held: bool) -> Self {
        self.raw.buttons = self.raw.buttons & !button.bit() | if held { button.bit() } else { 0 };
        self
    }

    /// Holds one more button.
    #[must_use]
    pub fn holding(self, button: Button) -> Self {
        self.with_button(button, true)
    }

    /// Sets the game's own part.
    #[must_use]
    pub fn with_game(self, game: G::Input) -> Self {
        Self { game, ..self }
    }

    /// The same look, with the stick centred and nothing held.
    #[must_use]
    pub fn neutral(self) -> Self {
        Self { raw: RawInput { stick: [0; 2], buttons: 0, ..self.raw }, game: G::Input::default() }
    }

    /// The stick as right and forward, at most 1 long.
    pub fn movement(&self) -> [f32; 2] {
        let [right, forward] = self.raw.stick.map(f32::from);
        let length = (right * right + forward * forward).sqrt();
        // Rounding may have shortened a full diagonal push.
        let full = if length > 0.994 * STICK_UNITS { length } else { STICK_UNITS };
        [right / full, forward / full]
    }

    /// Degrees to the left, from -180 up to 180.
    pub fn yaw(&self) -> f32 {
        f32::from(self.raw.yaw as i16) * (360.0 / 65536.0)
    }

    /// Degrees upward, from -90 to 90.
    pub fn pitch(&self) -> f32 {
        clamp(f32::from(self.raw.pitch) / PITCH_UNITS_PER_DEGREE, -90.0, 90.0)
    }

    /// Whether a button is held.
    pub fn held(&self, button: Button) -> bool {
        self.raw.buttons & button.bit() != 0
    }
}

impl<G: Game> State<G> {
    /// Sets the [last input](State::last_input), so that a button which is held through a respawn is not
    /// pressed again. Call [`with_facing`](State::with_facing) after it, since that goes by its yaw.
    #[must_use]
    pub fn with_last_input(self, input: Input<G>) -> Self {
        Self { input, ..self }
    }
}
