//! Buttons by name: the built-in ones, and after them the script's.

use crate::script::installed;
use crate::{Scripted, names};
use freerun::{Button, Error, Input, Latch, Name};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const BUILT_IN: usize = Button::ALL.len();

/// Which of the script's buttons are held, which is the `game` of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held(u16);

impl Held {
    pub(crate) const CAPACITY: usize = u16::BITS as usize;
}

// A script without buttons adds no bytes to an input.
impl Serialize for Held {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match installed().buttons.is_empty() {
            true => serializer.serialize_unit(),
            false => serializer.serialize_u16(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Held {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match installed().buttons.is_empty() {
            true => <()>::deserialize(deserializer).map(|()| Self(0)),
            false => u16::deserialize(deserializer).map(Self),
        }
    }
}

/// The name of every button, in the order of the bits of [`Controls::set_buttons`].
pub fn button_names() -> Vec<Name> {
    let built_in = Button::ALL.iter().map(|button| button.name().into());
    built_in.chain(installed().buttons.iter().copied()).collect()
}

pub(crate) fn index(name: &str) -> Result<usize, Error> {
    let own = || Some(BUILT_IN + installed().buttons.iter().position(|own| *own == name)?);
    let built_in = Button::ALL.iter().position(|button| button.name() == name);
    built_in.or_else(own).ok_or_else(|| names::unknown("button", name, button_names()))
}

pub(crate) fn is_held(input: &Input<Scripted>, index: usize) -> bool {
    match Button::ALL.get(index) {
        Some(&button) => input.held(button),
        None => input.game.0 >> (index - BUILT_IN) & 1 != 0,
    }
}

/// What a player is asking for. Set it on any frame: each press reaches exactly one tick.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    /// The stick, as right and forward.
    pub movement: [f32; 2],
    /// Degrees to the left.
    pub yaw: f32,
    /// Degrees upward.
    pub pitch: f32,
    down: u32,
    latches: [Latch; BUILT_IN + Held::CAPACITY],
}

impl Controls {
    /// Holds a button or lets it go.
    pub fn set_button(&mut self, name: &str, held: bool) -> Result<(), Error> {
        let bit = 1 << index(name)?;
        self.set_buttons(if held { self.down | bit } else { self.down & !bit });
        Ok(())
    }

    /// Sets every button at once, with a bit for each of [`button_names`], lowest first.
    pub fn set_buttons(&mut self, mask: u32) {
        self.down = mask & ((1 << (BUILT_IN + installed().buttons.len())) - 1);
        for (index, latch) in self.latches.iter_mut().enumerate() {
            latch.set(self.down >> index & 1 != 0);
        }
    }

    /// The input for the next tick. Call it once a tick.
    pub fn take(&mut self) -> Input<Scripted> {
        let latches = self.latches.iter_mut().enumerate();
        let mask = latches.fold(0, |mask, (index, latch)| mask | u32::from(latch.take()) << index);
        self.input(mask)
    }

    /// The input as it is now, for a client, which keeps short presses by itself.
    pub fn peek(&self) -> Input<Scripted> {
        self.input(self.down)
    }

    fn input(&self, mask: u32) -> Input<Scripted> {
        let [right, forward] = self.movement;
        let mut input = Input::default().with_move(right, forward).with_look(self.yaw, self.pitch);
        input.raw.buttons = (mask & ((1 << BUILT_IN) - 1)) as u16;
        input.with_game(Held((mask >> BUILT_IN) as u16))
    }
}
