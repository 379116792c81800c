//! The menu: level, preset, ability pick, mouse, stations and online play.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, ScrollArea, Slider, Ui};
use freerun::{Ability, Preset};

use super::{Screen, Shortcut, theme};
use crate::online::OnlineMenu;
use crate::play::{Activity, Preferences};
use crate::venue::{Atlas, Venue};
use crate::workbench::{Draft, Workbench};

const WIDTH: f32 = 400.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    (mut screen, activity, venue): (ResMut<Screen>, Res<State<Activity>>, Res<Venue>),
    (mut bench, mut preferences): (ResMut<Workbench>, ResMut<Preferences>),
    (mut shortcuts, mut exit): (MessageWriter<Shortcut>, MessageWriter<AppExit>),
    (mut online, atlas): (OnlineMenu, Res<Atlas>),
) -> Result {
    if !screen.menu {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let room = context.content_rect().height() - 4.0 * theme::MARGIN;
    theme::card(context, "menu", Align2::LEFT_TOP, true, |ui| {
        ui.set_width(WIDTH);
        ui.set_max_height(room);
        ScrollArea::vertical().show(ui, |ui| {
            ui.horizontal(|ui| {
                screen.menu &= !ui.button("Resume").clicked();
                if ui.button("Tuning").clicked() {
                    (screen.menu, screen.panel) = (false, true);
                }
                if ui.button("Quit").clicked() {
                    exit.write(AppExit::Success);
                }
            });
            let level = section(ui, "Level", |ui| {
                ui.add_enabled_ui(activity.follows_workbench(), |ui| levels(ui, &atlas, &venue))
            });
            if let Some(index) = level.inner {
                shortcuts.write(Shortcut::Level(index));
                screen.menu = false;
            }
            section(ui, "Preset", |ui| {
                ui.add_enabled_ui(activity.follows_workbench(), |ui| presets(ui, &mut bench))
            });
            let mut chosen = preferences.clone();
            section(ui, "Abilities", |ui| abilities(ui, &mut chosen.pick));
            section(ui, "Mouse", |ui| mouse(ui, &mut chosen));
            preferences.set_if_neq(chosen);
            if let Some(index) = section(ui, "Go to", |ui| places(ui, &venue)) {
                shortcuts.write(Shortcut::Station(index));
                screen.menu = false;
            }
            section(ui, "Online", |ui| online.show(ui, **activity));
        });
    });
    Ok(())
}

fn section<T>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(8.0);
    theme::heading(ui, title);
    contents(ui)
}

fn levels(ui: &mut Ui, atlas: &Atlas, venue: &Venue) -> Option<usize> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for (index, (name, is_played)) in atlas.names(venue).enumerate() {
            if ui.selectable_label(is_played, name).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}

fn presets(ui: &mut Ui, bench: &mut Workbench) {
    ui.horizontal_wrapped(|ui| {
        for &preset in Preset::ALL {
            if ui.selectable_label(bench.draft().preset == preset.name(), preset.name()).clicked() {
                bench.replace(Draft::of_preset(preset));
            }
        }
    });
}

fn abilities(ui: &mut Ui, pick: &mut Option<Ability>) {
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(pick, None, "all");
        for &ability in Ability::ALL {
            ui.selectable_value(pick, Some(ability), ability.name().replace('_', " "));
        }
    });
}

fn mouse(ui: &mut Ui, preferences: &mut Preferences) {
    let slider = Slider::new(&mut preferences.sensitivity, 0.01..=1.0).logarithmic(true);
    ui.add(slider.suffix("°").text("Sensitivity"));
    ui.checkbox(&mut preferences.invert_flight_pitch, "Invert pitch in flight");
}

fn places(ui: &mut Ui, venue: &Venue) -> Option<usize> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (index, place) in venue.places().iter().enumerate().take(40) {
            if ui.button(&place.name).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}
