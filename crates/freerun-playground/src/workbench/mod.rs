//! Tuning while playing. The [`Workbench`] holds the tuning; whoever runs the game follows it.

mod arc;
mod bench;
mod curve_edit;
mod curve_editor;
mod fields;
mod panel;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::input::EguiWantsInput;
use freerun_files::JumpStyle;

pub use self::bench::{Draft, Workbench, unused};
use crate::ui::{Layer, Notices, Shortcut};

pub fn plugin(app: &mut App) {
    app.add_plugins(arc::plugin)
        .add_systems(Update, (reload, swap_styles, settle).chain())
        .add_systems(EguiPrimaryContextPass, panel::show.in_set(Layer::Windows));
}

fn reload(mut bench: ResMut<Workbench>, mut notices: ResMut<Notices>) {
    match bench.reload() {
        Some(Ok(())) => {
            notices.tell(format!("Reloaded {}", bench.path().display()));
        }
        Some(Err(error)) => notices.warn(format!("{error}\nThe last good tuning stays in force")),
        None => {}
    }
}

/// A drag is one change, which ends when the button comes up.
fn settle(mut bench: ResMut<Workbench>, egui: Res<EguiWantsInput>) {
    if !bench.is_settled() && !egui.is_using_pointer() {
        bench.settle();
    }
}

fn swap_styles(
    mut shortcuts: MessageReader<Shortcut>,
    mut bench: ResMut<Workbench>,
    mut notices: ResMut<Notices>,
) {
    for shortcut in shortcuts.read() {
        if let &Shortcut::JumpStyle(style) = shortcut {
            bench.try_style(style);
            notices.tell(format!("Jump: {}", style.map_or("your own", JumpStyle::name)));
        }
    }
}
