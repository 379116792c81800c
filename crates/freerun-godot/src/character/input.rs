//! Drives characters from the Input Map.
//!
//! Only changes are passed on, so a script can set the same controls without being overwritten.

use crate::moves;
use freerun::Name;
use freerun_script::{Controls, button_names};
use godot::classes::{
    Input, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey, InputMap,
};
use godot::global::{JoyAxis, JoyButton, Key};
use godot::prelude::*;

#[derive(Clone, Copy)]
enum Pad {
    Button(JoyButton),
    Axis(JoyAxis, f32),
}

/// What an action is bound to, in a project that does not define it.
const DEFAULTS: [(&str, Option<Key>, Pad); 16] = [
    ("move_left", Some(Key::A), Pad::Axis(JoyAxis::LEFT_X, -1.0)),
    ("move_right", Some(Key::D), Pad::Axis(JoyAxis::LEFT_X, 1.0)),
    ("move_back", Some(Key::S), Pad::Axis(JoyAxis::LEFT_Y, 1.0)),
    ("move_forward", Some(Key::W), Pad::Axis(JoyAxis::LEFT_Y, -1.0)),
    ("look_left", None, Pad::Axis(JoyAxis::RIGHT_X, -1.0)),
    ("look_right", None, Pad::Axis(JoyAxis::RIGHT_X, 1.0)),
    ("look_down", None, Pad::Axis(JoyAxis::RIGHT_Y, 1.0)),
    ("look_up", None, Pad::Axis(JoyAxis::RIGHT_Y, -1.0)),
    ("jump", Some(Key::SPACE), Pad::Button(JoyButton::A)),
    ("sprint", Some(Key::SHIFT), Pad::Button(JoyButton::LEFT_STICK)),
    ("crouch", Some(Key::C), Pad::Button(JoyButton::B)),
    ("glide", Some(Key::F), Pad::Button(JoyButton::Y)),
    ("grapple", Some(Key::Q), Pad::Axis(JoyAxis::TRIGGER_RIGHT, 1.0)),
    ("reel", Some(Key::R), Pad::Axis(JoyAxis::TRIGGER_LEFT, 1.0)),
    ("blink", Some(Key::E), Pad::Button(JoyButton::RIGHT_SHOULDER)),
    ("stim", Some(Key::X), Pad::Button(JoyButton::LEFT_SHOULDER)),
];

pub fn add_missing_actions() {
    let mut map = InputMap::singleton();
    for (action, key, pad) in DEFAULTS {
        if map.has_action(action) {
            continue;
        }
        map.add_action(action);
        if let Some(key) = key {
            let mut event = InputEventKey::new_gd();
            event.set_physical_keycode(key);
            map.action_add_event(action, &event);
        }
        let mut event: Gd<InputEvent> = match pad {
            Pad::Button(button) => {
                let mut event = InputEventJoypadButton::new_gd();
                event.set_button_index(button);
                event.upcast()
            }
            Pad::Axis(axis, value) => {
                let mut event = InputEventJoypadMotion::new_gd();
                event.set_axis(axis);
                event.set_axis_value(value);
                event.upcast()
            }
        };
        const ANY_DEVICE: i32 = -1;
        event.set_device(ANY_DEVICE);
        map.action_add_event(action, &event);
    }
}

/// What the Input Map says, with a bit for each button.
#[derive(Clone, Copy, Default)]
pub struct Mapped {
    stick: Vector2,
    held: u32,
    pressed: u32,
}

impl Mapped {
    pub fn release(self, controls: &mut Controls) {
        if self.stick != Vector2::ZERO {
            controls.movement = [0.0; 2];
        }
        if self.held != 0 {
            controls.set_buttons(0);
        }
    }
}

/// Reads the Input Map at most once a tick, however many characters follow it.
#[derive(Default)]
pub struct InputReader {
    /// The [`moves::generation`] whose buttons these are.
    script: Option<u64>,
    buttons: Vec<(Name, StringName)>,
    stick: [StringName; 4],
    now: Option<Mapped>,
}

impl InputReader {
    pub fn begin(&mut self) {
        self.now = None;
    }

    pub fn drive(&mut self, last: &mut Mapped, controls: &mut Controls) {
        let now = self.now.unwrap_or_else(|| self.read());
        self.now = Some(now);
        if now.stick != last.stick {
            controls.movement = now.stick.to_array();
        }
        for (bit, (name, _)) in self.buttons.iter().enumerate() {
            let has = |mask: u32| mask >> bit & 1 != 0;
            let mut set = |held| _ = controls.set_button(name.as_str(), held);
            if has(now.pressed) {
                set(false);
                set(true);
            }
            if has(now.pressed | (now.held ^ last.held)) {
                set(has(now.held));
            }
        }
        *last = now;
    }

    fn read(&mut self) -> Mapped {
        let script = Some(moves::generation());
        if std::mem::replace(&mut self.script, script) != script {
            add_missing_actions();
            let action = |name: Name| (name, name.as_str().into());
            self.buttons = button_names().into_iter().map(action).collect();
            self.stick = [0, 1, 2, 3].map(|index| DEFAULTS[index].0.into());
        }
        let (input, map, [left, right, back, forward]) =
            (Input::singleton(), InputMap::singleton(), &self.stick);
        let mut now =
            Mapped { stick: input.get_vector(left, right, back, forward), ..Mapped::default() };
        for (bit, (_, action)) in self.buttons.iter().enumerate() {
            if map.has_action(action) {
                now.held |= u32::from(input.is_action_pressed(action)) << bit;
                now.pressed |= u32::from(input.is_action_just_pressed(action)) << bit;
            }
        }
        now
    }
}
