//! The look of everything on the screen, and the pieces that it is built from.

use bevy_egui::egui::{
    Align2, Area, Color32, Context, CornerRadius, FontId, Frame, Id, Margin, Rect, RichText,
    Stroke, TextStyle, Theme, Ui, vec2,
};

use crate::look::palette::{self, on_screen};

pub const TEXT: Color32 = Color32::from_rgb(244, 245, 248);
pub const DIM: Color32 = Color32::from_rgb(172, 181, 198);
pub const WARNING: Color32 = Color32::from_rgb(255, 196, 92);
/// Points between a card and the edge of the window.
pub const MARGIN: f32 = 12.0;

pub fn accent() -> Color32 {
    on_screen(palette::HOOK)
}

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.spacing.slider_width = 170.0;
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        visuals.disabled_alpha = 0.7;
        visuals.slider_trailing_fill = true;
        visuals.extreme_bg_color = Color32::from_rgb(13, 17, 26);
        visuals.window_fill = on_screen(palette::INK);
        visuals.selection.bg_fill = Color32::from_rgb(204, 76, 38);
        visuals.selection.stroke.color = Color32::WHITE;
        let widgets = &mut visuals.widgets;
        for (widget, light) in [
            (&mut widgets.noninteractive, 0),
            (&mut widgets.inactive, 16),
            (&mut widgets.hovered, 36),
            (&mut widgets.active, 50),
        ] {
            widget.bg_fill = Color32::from_rgb(36 + light, 44 + light, 62 + light);
            widget.weak_bg_fill = widget.bg_fill;
            widget.fg_stroke.color = TEXT;
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

/// A dark card at an edge, a corner or the centre of the window.
pub fn card(
    context: &Context,
    name: &str,
    place: Align2,
    live: bool,
    contents: impl FnOnce(&mut Ui),
) {
    let area = Area::new(Id::new(name)).anchor(place, -place.to_sign() * MARGIN);
    area.interactable(live).fade_in(false).show(context, |ui| {
        let fill = on_screen(palette::INK).gamma_multiply(if live { 1.0 } else { 0.95 });
        Frame::new().fill(fill).corner_radius(8).inner_margin(12).show(ui, contents);
    });
}

/// Small, dim text.
pub fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().color(DIM));
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(1.5).color(accent()));
}

/// The name of a key, drawn as one.
pub fn key_cap(ui: &mut Ui, key: &str) {
    let cap = Frame::new().stroke(Stroke::new(1.0, DIM.gamma_multiply(0.6))).corner_radius(3);
    cap.inner_margin(Margin::symmetric(4, 0)).show(ui, |ui| ui.label(RichText::new(key).small()));
}

/// A thin bar, filled from the left.
pub fn bar(ui: &mut Ui, width: f32, share: f32, colour: Color32) {
    let (_, area) = ui.allocate_space(vec2(width, 4.0));
    ui.painter().rect_filled(area, 2.0, on_screen(palette::SLATE).gamma_multiply(0.6));
    let filled = Rect::from_min_size(area.min, vec2(width * share.clamp(0.0, 1.0), area.height()));
    ui.painter().rect_filled(filled, 2.0, colour);
}
