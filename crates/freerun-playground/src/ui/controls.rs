//! The card that lists the keys.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Grid, RichText, Ui, vec2};
use bevy_freerun::prelude::*;
use freerun::{Button, Tuning};

use super::shortcuts::KEYS;
use super::{Screen, Shortcut, theme};

pub(super) fn show(
    mut contexts: EguiContexts,
    screen: Res<Screen>,
    rules: Res<MovementRules>,
    bindings: Single<&Bindings>,
) -> Result {
    if !screen.help || screen.menu || screen.panel {
        return Ok(());
    }
    theme::card(contexts.ctx_mut()?, "controls", Align2::LEFT_TOP, false, |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        Grid::new("keys").spacing(vec2(10.0, 3.0)).show(ui, |ui| {
            theme::heading(ui, "Freerun");
            ui.end_row();
            let ways = [&bindings.forward, &bindings.left, &bindings.back, &bindings.right];
            line(ui, "Move", ways.iter().filter_map(|keys| Some(keys.first()?.to_string())));
            for (button, name) in moves(rules.tuning()) {
                line(ui, name, keys_of(&bindings, button));
            }
            ui.allocate_space(vec2(0.0, 2.0));
            ui.end_row();
            let has_clips = !rules.tuning().clips.is_empty();
            for (name, keys) in
                KEYS.iter().filter(|(_, keys)| has_clips || keys[0].2 != Shortcut::Clip)
            {
                line(ui, name, keys.iter().map(|(_, cap, _)| cap.to_string()));
            }
        });
    });
    Ok(())
}

/// The buttons that do something under this tuning.
fn moves(tuning: &Tuning) -> impl Iterator<Item = (Button, &'static str)> {
    let crouch = if tuning.slide.enabled { "Crouch, slide" } else { "Crouch" };
    [
        (Button::Jump, "Jump", true),
        (Button::Sprint, "Sprint", true),
        (Button::Crouch, crouch, true),
        (Button::Glide, "Glide", tuning.wingsuit.enabled),
        (Button::Grapple, "Hook", tuning.grapple.enabled),
        (Button::Reel, "Reel in", tuning.grapple.enabled),
        (Button::Blink, "Blink", tuning.blink.enabled),
        (Button::Stim, "Stim", tuning.stim.enabled),
    ]
    .into_iter()
    .filter_map(|(button, name, enabled)| enabled.then_some((button, name)))
}

fn keys_of(bindings: &Bindings, button: Button) -> impl Iterator<Item = String> {
    let at_the_desk = bindings.of(button).filter(|binding| !matches!(binding, Binding::Gamepad(_)));
    at_the_desk.map(|binding| binding.to_string())
}

fn line(ui: &mut Ui, name: &str, keys: impl Iterator<Item = String>) {
    ui.label(RichText::new(name).size(12.0));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        keys.for_each(|key| theme::key_cap(ui, &key));
    });
    ui.end_row();
}
