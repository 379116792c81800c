//! The playground's own keys, as opposed to those that move the character.

use bevy::prelude::*;
use bevy_egui::input::EguiWantsInput;
use freerun_files::JumpStyle;

/// Something asked for by a key or from the menu.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub enum Shortcut {
    Menu,
    Panel,
    Help,
    Perspective,
    Gizmos,
    /// This many stations on, or back.
    StationBy(isize),
    Station(usize),
    /// One of the atlas's levels.
    Level(usize),
    Restart,
    Clip,
    /// With `None`, the tuning's own jump.
    JumpStyle(Option<JumpStyle>),
    Record,
    Watch,
    Route,
    SendBot,
    Reach,
}

/// A key, the text on its cap, and what it does.
type Bound = (KeyCode, &'static str, Shortcut);

/// Each line of the help, with its keys.
#[rustfmt::skip]
pub const KEYS: &[(&str, &[Bound])] = &[
    ("Stations", &[
        (KeyCode::KeyB, "B", Shortcut::StationBy(-1)),
        (KeyCode::KeyN, "N", Shortcut::StationBy(1)),
    ]),
    ("Restart", &[(KeyCode::Enter, "Enter", Shortcut::Restart)]),
    ("Play a clip", &[(KeyCode::KeyZ, "Z", Shortcut::Clip)]),
    ("View", &[(KeyCode::KeyV, "V", Shortcut::Perspective)]),
    ("Jump styles", &[
        (KeyCode::Digit1, "1", Shortcut::JumpStyle(None)),
        (KeyCode::Digit2, "2", Shortcut::JumpStyle(Some(JumpStyle::Snappy))),
        (KeyCode::Digit3, "3", Shortcut::JumpStyle(Some(JumpStyle::Floaty))),
        (KeyCode::Digit4, "4", Shortcut::JumpStyle(Some(JumpStyle::Heavy))),
    ]),
    ("Tuning", &[(KeyCode::KeyT, "T", Shortcut::Panel)]),
    ("Record, watch", &[(KeyCode::KeyO, "O", Shortcut::Record), (KeyCode::KeyP, "P", Shortcut::Watch)]),
    ("Route, send a bot", &[(KeyCode::KeyJ, "J", Shortcut::Route), (KeyCode::KeyK, "K", Shortcut::SendBot)]),
    ("What can be reached", &[(KeyCode::KeyL, "L", Shortcut::Reach)]),
    ("Gizmos", &[(KeyCode::KeyG, "G", Shortcut::Gizmos)]),
    ("Menu, online", &[(KeyCode::Escape, "Esc", Shortcut::Menu)]),
    ("Hide this", &[(KeyCode::KeyH, "H", Shortcut::Help)]),
];

pub(super) fn read(
    keys: Res<ButtonInput<KeyCode>>,
    egui: Res<EguiWantsInput>,
    mut shortcuts: MessageWriter<Shortcut>,
) {
    if !egui.wants_keyboard_input() {
        let bound = KEYS.iter().flat_map(|(_, keys)| *keys);
        shortcuts
            .write_batch(bound.filter(|(key, ..)| keys.just_pressed(*key)).map(|bound| bound.2));
    }
}

/// A run condition: whether this shortcut was used since the last frame.
pub fn on(shortcut: Shortcut) -> impl FnMut(MessageReader<Shortcut>) -> bool + Clone {
    move |mut shortcuts| shortcuts.read().filter(|&&used| used == shortcut).count() > 0
}
