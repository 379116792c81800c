//! What is on the screen, and who has the mouse and the keyboard.

mod controls;
mod crosshair;
mod hud;
mod menu;
mod notices;
mod shortcuts;
pub mod theme;

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::input::EguiWantsInput;
use bevy_egui::{EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass};
use bevy_freerun::prelude::*;

pub use self::notices::{Notices, brief};
pub use self::shortcuts::{Shortcut, on};

/// The parts of the screen, from the back to the front.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Hud,
    Windows,
}

/// What is open.
#[derive(Resource, Default)]
pub struct Screen {
    pub hud: bool,
    pub help: bool,
    pub menu: bool,
    pub panel: bool,
    /// Whether the mouse turns the look, rather than points.
    pub captured: bool,
}

pub fn plugin(app: &mut App) {
    let hud = (crosshair::show, hud::gauges, hud::banner, controls::show).chain();
    app.add_plugins(EguiPlugin::default())
        // The crosshair is placed by this frame's camera.
        .configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.after(TransformSystems::Propagate))
        .configure_sets(
            EguiPrimaryContextPass,
            (Layer::Hud.run_if(|screen: Res<Screen>| screen.hud), Layer::Windows).chain(),
        )
        .add_systems(
            PreUpdate,
            (shortcuts::read, open_and_close, share_devices).chain().after(InputSystems),
        )
        .add_systems(Update, (style, notices::age))
        .add_systems(
            EguiPrimaryContextPass,
            ((hud, crate::online::figures).in_set(Layer::Hud), menu::show.in_set(Layer::Windows)),
        );
}

/// The screen is laid out for a window 720 points high, and follows another size part of the way.
fn style(mut context: Single<&mut EguiContext>, window: Single<&Window>) {
    if context.is_added() {
        theme::apply(context.get_mut());
    }
    context.get_mut().set_zoom_factor((window.height() / 720.0).sqrt().clamp(0.75, 1.5));
}

fn open_and_close(
    mut shortcuts: MessageReader<Shortcut>,
    mut screen: ResMut<Screen>,
    mut cursor: Single<&mut CursorOptions>,
) {
    for shortcut in shortcuts.read() {
        match shortcut {
            // With the panel open, Escape first hands the mouse back to it.
            Shortcut::Menu if screen.panel && screen.captured => {}
            Shortcut::Menu => screen.menu = !screen.menu,
            Shortcut::Panel => (screen.panel, screen.menu) = (!screen.panel, false),
            Shortcut::Help => screen.help = !screen.help,
            _ => continue,
        }
        if *shortcut != Shortcut::Help {
            (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
        }
    }
    screen.captured = cursor.grab_mode != CursorGrabMode::None;
}

/// Keeps clicks and typing that are meant for a panel from the character, and the other way round.
fn share_devices(
    egui: Res<EguiWantsInput>,
    mut screen: ResMut<Screen>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
    mut players: Query<&mut Bindings>,
) {
    if egui.wants_any_pointer_input() && !screen.captured {
        mouse.reset_all();
    } else if mouse.just_pressed(MouseButton::Left) {
        screen.menu = false;
    }
    for mut bindings in &mut players {
        bindings.enabled = !screen.menu && !egui.wants_keyboard_input();
    }
}
