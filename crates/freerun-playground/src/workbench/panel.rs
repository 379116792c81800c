//! The tuning panel: one page for each table of the file.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Button, KeyboardShortcut, Modifiers, ScrollArea, Ui};
use bevy_freerun::prelude::*;
use freerun::Tuning;

use super::Workbench;
use super::fields::Field;
use crate::play::{Activity, Hero};
use crate::ui::{Notices, Screen, theme};

const WIDTH: f32 = 330.0;

/// The table that is shown.
#[derive(Deref, DerefMut)]
pub struct Page(&'static str);

impl Default for Page {
    fn default() -> Self {
        Self("jump")
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (screen, activity): (Res<Screen>, Res<State<Activity>>),
    rules: Res<MovementRules>,
    hero: Query<&CharacterState, With<Hero>>,
    mut bench: ResMut<Workbench>,
    mut notices: ResMut<Notices>,
    mut page: Local<Page>,
) -> Result {
    if !screen.panel || screen.menu {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let height = context.content_rect().height() - 2.0 * theme::MARGIN - 24.0;
    let marker = |key: &str| hero.single().ok()?.curve_position(key, &rules);
    theme::card(context, "tuning", Align2::RIGHT_TOP, !screen.captured, |ui| {
        ui.set_width(WIDTH);
        ui.set_height(height);
        if activity.follows_workbench() {
            toolbar(ui, &mut bench, &mut notices);
        } else {
            theme::note(
                ui,
                "This tuning is the server's or the recording's, and can only be read.",
            );
        }
        let draft = bench.draft().clone();
        let shown = if activity.follows_workbench() { &draft.tuning } else { rules.tuning() };
        tabs(ui, shown, &mut page);
        ui.separator();
        ScrollArea::vertical().id_salt(**page).auto_shrink(false).show(ui, |ui| {
            if !activity.follows_workbench() {
                ui.disable();
            }
            for key in shown.keys().filter(|key| table_of(key.name) == **page) {
                let (Some(value), Some(original)) = (shown.get(key.name), draft.base.get(key.name))
                else {
                    continue;
                };
                let field = Field { key, value, original, marker: marker(key.name) };
                if let Some(edited) = ui.push_id(key.name, |ui| field.show(ui)).inner
                    && let Err(error) = edited.and_then(|value| bench.set(key.name, value))
                {
                    notices.warn(error);
                }
                ui.add_space(6.0);
            }
        });
    });
    Ok(())
}

/// Gravity has no table, and shares the body's page.
fn table_of(key: &'static str) -> &'static str {
    key.split_once('.').map_or("body", |(table, _)| table)
}

fn tabs(ui: &mut Ui, tuning: &Tuning, page: &mut Page) {
    let mut tables: Vec<_> = tuning.keys().map(|key| table_of(key.name)).collect();
    tables.dedup();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 2.0);
        for table in tables {
            ui.selectable_value(&mut page.0, table, table);
        }
    });
}

fn toolbar(ui: &mut Ui, bench: &mut Workbench, notices: &mut Notices) {
    // Ctrl crouches and S walks back, so the shortcuts count only with the pointer on the panel.
    let listening = ui.is_enabled() && ui.rect_contains_pointer(ui.max_rect());
    let button = |ui: &mut Ui, label: &str, enabled: bool, key: egui::Key| {
        let shortcut = KeyboardShortcut::new(Modifiers::COMMAND, key);
        let button = ui.add_enabled(enabled, Button::new(label));
        let clicked = button.on_hover_text(ui.ctx().format_shortcut(&shortcut)).clicked();
        clicked || enabled && listening && ui.input_mut(|input| input.consume_shortcut(&shortcut))
    };
    ui.horizontal(|ui| {
        if button(ui, "Undo", bench.can_undo(), egui::Key::Z) {
            bench.undo();
        }
        if button(ui, "Redo", bench.can_redo(), egui::Key::Y) {
            bench.redo();
        }
        if button(ui, "Save", !bench.is_saved(), egui::Key::S) {
            match bench.save() {
                Ok(()) => notices.tell(format!("Saved {}", bench.path().display())),
                Err(error) => notices.warn(error),
            }
        }
        let name = bench.path().file_name().unwrap_or_default().to_string_lossy();
        ui.add(egui::Label::new(format!("{name} over {}", bench.draft().preset)).truncate());
    });
    if let Some(error) = bench.file_error() {
        ui.colored_label(theme::WARNING, error.to_string());
    }
}
