//! Reads the devices through the bindings. Each device is optional, so a server needs none.

use bevy::ecs::system::SystemParam;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
use freerun::{Button, Game};

use crate::{Binding, Bindings, CharacterAppearance, CharacterCues, Controls};

/// What a binding did during a frame.
#[derive(Clone, Copy, Default)]
struct Reading {
    just_pressed: bool,
    pressed: bool,
}

impl Reading {
    fn of<T: Copy + Eq + std::hash::Hash + Send + Sync>(
        device: &ButtonInput<T>,
        button: T,
    ) -> Self {
        Self { just_pressed: device.just_pressed(button), pressed: device.pressed(button) }
    }

    /// Two bindings as one button: pressing the second while the first is down is no new press.
    fn merge(readings: impl Iterator<Item = Self>) -> Self {
        let (mut merged, mut held_throughout) = (Self::default(), false);
        for reading in readings {
            held_throughout |= reading.pressed && !reading.just_pressed;
            merged.just_pressed |= reading.just_pressed;
            merged.pressed |= reading.pressed;
        }
        merged.just_pressed &= !held_throughout;
        merged
    }
}

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    mouse: Option<Res<'w, ButtonInput<MouseButton>>>,
    motion: Option<Res<'w, AccumulatedMouseMotion>>,
    gamepads: Query<'w, 's, (Entity, &'static Gamepad)>,
    cursor: Query<'w, 's, &'static CursorOptions, With<PrimaryWindow>>,
}

impl Devices<'_, '_> {
    fn gamepads(&self, bindings: &Bindings) -> impl Iterator<Item = &Gamepad> {
        let counts = |entity| bindings.enabled && bindings.gamepad.is_none_or(|own| own == entity);
        let gamepads = self.gamepads.iter();
        gamepads.filter_map(move |(entity, gamepad)| counts(entity).then_some(gamepad))
    }

    fn stick(&self, bindings: &Bindings, which: fn(&Gamepad) -> Vec2) -> Vec2 {
        let pushes = self.gamepads(bindings).map(which);
        pushes.map(|push| without_drift(push, bindings.stick_dead_zone)).sum()
    }

    fn mouse_counts(&self, bindings: &Bindings) -> bool {
        let free = |cursor: &CursorOptions| cursor.grab_mode == CursorGrabMode::None;
        uses_desk(bindings) && !(bindings.grab_cursor && self.cursor.iter().any(free))
    }

    fn read(&self, bindings: &Bindings, bound: impl IntoIterator<Item = Binding>) -> Reading {
        let keys = self.keys.as_deref().filter(|_| uses_desk(bindings));
        let mouse = self.mouse.as_deref().filter(|_| self.mouse_counts(bindings));
        Reading::merge(bound.into_iter().filter_map(|binding| match binding {
            Binding::Key(key) => Some(Reading::of(keys?, key)),
            Binding::Mouse(button) => Some(Reading::of(mouse?, button)),
            Binding::Gamepad(button) => {
                let gamepads = self.gamepads(bindings);
                Some(Reading::merge(gamepads.map(|pad| Reading::of(pad.digital(), button))))
            }
        }))
    }

    fn movement(&self, bindings: &Bindings) -> Vec2 {
        // A tap that began and ended within a long frame still moves for that frame.
        let push = |bound: &[Binding]| {
            let reading = self.read(bindings, bound.iter().copied());
            f32::from(reading.pressed || reading.just_pressed)
        };
        let right = push(&bindings.right) - push(&bindings.left);
        let forward = push(&bindings.forward) - push(&bindings.back);
        Vec2::new(right, forward) + self.stick(bindings, Gamepad::left_stick)
    }

    /// Degrees to the left and upward during a frame of `seconds`.
    fn turn(&self, bindings: &Bindings, seconds: f32) -> Vec2 {
        let motion = self.motion.as_deref().filter(|_| self.mouse_counts(bindings));
        let mouse = motion.map_or(Vec2::ZERO, |motion| -motion.delta);
        let stick = self.stick(bindings, Gamepad::right_stick);
        // Squaring the push leaves room for fine aim near the centre.
        let stick = Vec2::new(-stick.x, stick.y) * stick.length().min(1.0);
        mouse * bindings.mouse_sensitivity + stick * bindings.stick_sensitivity * seconds
    }
}

/// The dead zone is round, so that it bends no direction, and the push grows from its edge with no
/// jump.
fn without_drift(push: Vec2, dead_zone: f32) -> Vec2 {
    push.clamp_length_max((2.0 * (push.length() - dead_zone)).max(0.0))
}

fn uses_desk(bindings: &Bindings) -> bool {
    bindings.enabled && bindings.keyboard_and_mouse
}

pub(crate) fn read_devices<G: Game>(
    devices: Devices,
    time: Res<Time<Real>>,
    mut players: Query<(Entity, &Bindings, &mut Controls)>,
    shown: Query<(&CharacterAppearance<G>, &CharacterCues)>,
) {
    for (entity, bindings, mut controls) in &mut players {
        let inverted_in_flight = shown.get(entity).is_ok_and(|(appearance, cues)| {
            cues.invert_pitch || bindings.invert_flight_pitch && appearance.mode == "wingsuit"
        });
        let Vec2 { x: left, y: up } = devices.turn(bindings, time.delta_secs());
        let inverted = bindings.invert_pitch != inverted_in_flight;
        controls.turn(left, if inverted { -up } else { up });
        controls.movement = devices.movement(bindings);
        for &button in Button::ALL {
            if bindings.of(button).next().is_some() {
                let reading = devices.read(bindings, bindings.of(button));
                controls.latch(button).follow(reading.just_pressed, reading.pressed);
            }
        }
    }
}

/// Captures the cursor on a click, and frees it on Escape or when the bindings are switched off.
pub(crate) fn grab_cursor(
    players: Query<&Bindings>,
    keys: If<Res<ButtonInput<KeyCode>>>,
    mouse: If<Res<ButtonInput<MouseButton>>>,
    window: Single<(&Window, &mut CursorOptions), With<PrimaryWindow>>,
    mut grabbed_here: Local<bool>,
) {
    let (window, mut cursor) = window.into_inner();
    let wanted = players.iter().any(|bindings| bindings.grab_cursor && uses_desk(bindings));
    if wanted && mouse.just_pressed(MouseButton::Left) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
        *grabbed_here = true;
    } else if *grabbed_here && (!wanted || !window.focused || keys.just_pressed(KeyCode::Escape)) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
        *grabbed_here = false;
    }
}
