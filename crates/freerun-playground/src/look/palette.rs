//! The colours of the world and of the screen. A colour means the same in both.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

const fn hex(rgb: u32) -> Color {
    Color::srgb_u8((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const HAZE: Color = hex(0xe9dfd8);
pub const SAND: Color = hex(0xd2b48e);
pub const ROCK: Color = hex(0xc0805c);
pub const CHALK: Color = hex(0xdcdad6);
pub const SLATE: Color = hex(0x76839a);
pub const INK: Color = hex(0x171d2b);

pub const WALL: Color = hex(0x2cb5c4);
pub const LEDGE: Color = hex(0xf6c445);
pub const SLIDE: Color = hex(0x9b7bea);
pub const HOOK: Color = hex(0xff6a3d);
pub const MOVING: Color = hex(0x62c66b);
pub const LAUNCH: Color = hex(0xf0569b);
pub const WATER: Color = Color::srgba(0.09, 0.5, 0.66, 0.62);
pub const GHOST: Color = hex(0x5fd0ff);

/// The suits of players, the local one's first.
pub const SUITS: [Color; 6] = [HOOK, hex(0x3d7bff), MOVING, LAUNCH, SLIDE, LEDGE];

pub fn on_screen(colour: Color) -> Color32 {
    let [red, green, blue, alpha] = colour.to_srgba().to_u8_array();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
