//! From devices to ticks.

use bevy::input::ButtonState;
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
use bevy_freerun::prelude::*;
use freerun::Button;

use crate::rig::{Rig, assert_near, at, is_blink, is_jump};

fn playing(frame_rate: u64) -> (Rig, Entity) {
    let mut rig = Rig::new().floored().at_frame_rate(frame_rate);
    rig.listen::<CharacterEvent>();
    let player = rig.spawn(Player);
    rig.ticks(6);
    (rig, player)
}

fn move_mouse(rig: &mut Rig, right: f32, down: f32) {
    let delta = Vec2::new(right, down);
    rig.world_mut().write_message(MouseMotion { delta });
    rig.update();
}

#[test]
fn one_frame_of_jump_at_240_fires_once_on_the_next_tick() {
    for frames_into_the_tick in 0..4 {
        let (mut rig, player) = playing(240);
        (0..frames_into_the_tick).for_each(|_| rig.update());
        let next = rig.tick() + 1;
        rig.key(KeyCode::Space, true);
        rig.update();
        rig.key(KeyCode::Space, false);
        rig.ticks(90);
        assert_eq!(rig.when(player, is_jump), [next]);
    }
}

#[test]
fn a_blink_within_one_frame_at_20_fires_once_on_the_next_tick() {
    for released_in_the_same_frame in [false, true] {
        let (mut rig, player) = playing(20);
        rig.key(KeyCode::KeyW, true);
        rig.ticks(30);
        let next = rig.tick() + 1;
        rig.key(KeyCode::KeyE, true);
        if !released_in_the_same_frame {
            rig.update();
        }
        rig.key(KeyCode::KeyE, false);
        rig.ticks(60);
        assert_eq!(rig.when(player, is_blink), [next]);
    }
}

#[test]
fn a_tap_of_a_movement_key_within_one_frame_moves() {
    let (mut rig, player) = playing(20);
    rig.key(KeyCode::KeyW, true);
    rig.key(KeyCode::KeyW, false);
    rig.ticks(30);
    // 0.05 s of speeding up at 60 m/s², and as long braking.
    assert_near(rig.feet(player).z, -0.15, 0.01);
}

#[test]
fn ticks_see_as_many_presses_as_frames_made() {
    // Every way to hold a button over 12 frames, at 4 frames a tick and at 3 ticks a frame.
    for (frames_per_tick, ticks_per_frame) in [(4, 1), (1, 1), (1, 3)] {
        for pattern in 0..1u32 << 12 {
            let made = (pattern & !(pattern << 1)).count_ones();
            let (mut latch, mut ticks) = (Latch::default(), vec![false]);
            for frame in 0..48 {
                latch.set(frame < 12 && pattern >> frame & 1 == 1);
                if frame % frames_per_tick == 0 {
                    ticks.extend((0..ticks_per_frame).map(|_| latch.take()));
                }
            }
            let seen = ticks.windows(2).filter(|pair| *pair == [false, true]).count() as u32;
            // Only three presses can wait, which takes mashing faster than ticks can carry.
            assert!(
                seen == made || frames_per_tick > 1 && (3..made).contains(&seen),
                "{pattern:b}"
            );
        }
    }
}

#[test]
fn the_camera_turns_on_a_frame_that_has_no_tick() {
    let (mut rig, _) = playing(240);
    let camera = rig.spawn(CameraRig::first_person());
    let tick = rig.tick();
    move_mouse(&mut rig, 900.0, 0.0);
    assert_eq!(rig.tick(), tick);
    assert_near(rig.get::<GlobalTransform>(camera).forward().x, 1.0, 1e-5);
}

#[test]
fn bindings_can_be_changed_and_switched_off() {
    let (mut rig, player) = playing(60);
    rig.insert(player, Bindings::default().with(Button::Jump, [KeyCode::KeyJ]));
    rig.key(KeyCode::Space, true);
    rig.ticks(5);
    assert!(rig.when(player, is_jump).is_empty());
    rig.key(KeyCode::KeyJ, true);
    rig.key(KeyCode::KeyW, true);
    rig.ticks(5);
    assert_eq!(rig.when(player, is_jump).len(), 1);

    rig.edit::<Bindings>(player).enabled = false;
    move_mouse(&mut rig, 100.0, 100.0);
    assert_eq!(**rig.get::<CharacterInput>(player), freerun::Input::default());
}

#[test]
fn a_second_key_for_a_held_button_does_not_let_it_go() {
    let (mut rig, player) = playing(60);
    for key in [KeyCode::KeyC, KeyCode::ControlLeft] {
        rig.key(key, true);
        rig.update();
        assert!(rig.get::<CharacterInput>(player).held(Button::Crouch));
    }
}

#[test]
fn each_player_has_their_own_gamepad() {
    let (mut rig, first) = playing(60);
    let mut pad = Gamepad::default();
    pad.analog_mut().set(GamepadAxis::LeftStickY, 0.5);
    pad.analog_mut().set(GamepadAxis::RightStickX, -1.0);
    pad.digital_mut().press(GamepadButton::East);
    let pads = [rig.spawn(Gamepad::default()), rig.spawn(pad)];
    let second = rig.spawn(Player);
    rig.edit::<Bindings>(first).gamepad = Some(pads[0]);
    rig.edit::<Bindings>(second).gamepad = Some(pads[1]);
    rig.ticks(30);
    let input = rig.get::<CharacterInput>(second);
    assert_eq!((input.movement(), input.held(Button::Crouch)), ([0.0, 0.5], true));
    assert_near(input.yaw(), 100.0, 0.01);
    assert_eq!(**rig.get::<CharacterInput>(first), freerun::Input::default());
}

#[test]
fn flight_pitch_is_inverted_only_in_flight() {
    let mut rig = Rig::new();
    let player = rig.spawn((Player, at([0.0, 500.0, 0.0])));
    rig.edit::<Bindings>(player).invert_flight_pitch = true;
    rig.ticks(30);
    move_mouse(&mut rig, 0.0, 100.0);
    assert_near(rig.get::<Controls>(player).pitch, -10.0, 1e-4);
    rig.key(KeyCode::KeyF, true);
    rig.ticks(5);
    move_mouse(&mut rig, 0.0, 300.0);
    assert_near(rig.get::<Controls>(player).pitch, 20.0, 1e-4);
}

#[test]
fn the_mouse_looks_only_between_a_click_and_escape() {
    let (mut rig, player) = playing(60);
    let window = rig.spawn((Window::default(), PrimaryWindow));
    move_mouse(&mut rig, 1.0, 0.0);
    let (button, state) = (MouseButton::Left, ButtonState::Pressed);
    rig.world_mut().write_message(MouseButtonInput { button, state, window });
    rig.update();
    assert_eq!(rig.get::<CursorOptions>(window).grab_mode, CursorGrabMode::Locked);
    move_mouse(&mut rig, 20.0, 0.0);
    rig.key(KeyCode::Escape, true);
    rig.update();
    assert!(rig.get::<CursorOptions>(window).visible);
    move_mouse(&mut rig, 400.0, 0.0);
    assert_near(rig.get::<Controls>(player).yaw, -2.0, 1e-5);
}

#[test]
fn a_stick_at_rest_does_nothing_and_a_push_grows_from_the_dead_zone() {
    let (mut rig, player) = playing(60);
    let pads = [(); 5].map(|()| rig.spawn(Gamepad::default()));
    let lean = |rig: &mut Rig, pad, push| {
        for axis in [GamepadAxis::LeftStickY, GamepadAxis::RightStickX] {
            rig.edit::<Gamepad>(pad).analog_mut().set(axis, push);
        }
    };
    pads.into_iter().for_each(|pad| lean(&mut rig, pad, 0.04));
    let start = rig.feet(player).xz();
    rig.ticks(60);
    assert_eq!((rig.feet(player).xz(), rig.get::<Controls>(player).yaw), (start, 0.0));
    for (push, counted) in [(0.15, 0.0), (0.2, 0.1), (0.3, 0.3), (1.0, 1.0)] {
        lean(&mut rig, pads[0], push);
        rig.ticks(1);
        assert_near(rig.get::<Controls>(player).movement.y, counted, 1e-6);
    }
}
