//! Speed, mode, charges and cooldowns below, and the clock and notices above.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align, Align2, Color32, Layout, RichText, TextWrapMode, Ui};
use bevy_freerun::prelude::*;
use freerun::{Ability, Appearance, Rules};

use super::{Notices, Screen, theme};
use crate::look::palette::{self, on_screen};
use crate::play::Hero;
use crate::race::{self, Race};
use crate::replay::{Recording, Theatre};

/// The speed that fills the bar.
const FULL_SPEED: f32 = 40.0;
const GAUGE_WIDTH: f32 = 62.0;

pub(super) fn gauges(
    mut contexts: EguiContexts,
    hero: Single<(&CharacterAppearance, Option<&CharacterState>), With<Hero>>,
    rules: Res<MovementRules>,
    screen: Res<Screen>,
) -> Result {
    let (appearance, state) = *hero;
    let place = if screen.panel { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
    theme::card(contexts.ctx_mut()?, "gauges", place, false, |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            for gauge in state.iter().flat_map(|state| Gauge::all(state, &rules)) {
                ui.vertical(|ui| gauge.show(ui));
            }
            ui.vertical(|ui| speed(ui, appearance));
        });
    });
    Ok(())
}

fn speed(ui: &mut Ui, appearance: &Appearance) {
    const WIDTH: f32 = 92.0;
    let speed = appearance.velocity.length();
    let colour = on_screen(match appearance.mode.as_str() {
        "wall_run" => palette::WALL,
        "slide" => palette::SLIDE,
        "grapple" => palette::HOOK,
        "mantle" => palette::LEDGE,
        "wingsuit" | "blink" => palette::GHOST,
        _ => palette::CHALK,
    });
    ui.set_width(WIDTH);
    ui.label(title(appearance.mode.as_str()).color(colour));
    ui.label(RichText::new(format!("{speed:.1} m/s")).size(20.0));
    theme::bar(ui, WIDTH, (speed / FULL_SPEED).sqrt(), colour);
}

fn title(name: &str) -> RichText {
    RichText::new(name.replace('_', " ").to_uppercase()).small().extra_letter_spacing(0.5)
}

/// An ability that runs out and comes back.
struct Gauge {
    ability: Ability,
    reading: String,
    /// How full each charge is.
    charges: Vec<f32>,
    colour: Color,
}

impl Gauge {
    fn all(state: &freerun::State, rules: &Rules) -> Vec<Self> {
        let (tuning, status) = (rules.for_profile(state.profile()).tuning(), state.status(rules));
        let mut stim = Self::cooling(Ability::Stim, status.stim_cooldown, tuning.stim.cooldown);
        if status.stim_remaining > 0.0 {
            stim.reading = "active".into();
            stim.charges = vec![status.stim_remaining / tuning.stim.duration];
            stim.colour = palette::MOVING;
        }
        let (left, cooldown) = (status.slide_jump_cooldown, tuning.slide_jump.cooldown);
        let held =
            status.blink_charges as f32 + recovered(status.blink_recharge, tuning.blink.recharge);
        let blink = Self {
            ability: Ability::Blink,
            reading: status.blink_charges.to_string(),
            charges: (0..tuning.blink.charges.min(8)).map(|charge| held - charge as f32).collect(),
            colour: palette::GHOST,
        };
        let gauges = [
            (Self::cooling(Ability::SlideJump, left, cooldown), tuning.slide_jump.enabled),
            (stim, tuning.stim.enabled),
            (blink, tuning.blink.enabled),
        ];
        let usable = |(gauge, enabled): (Self, bool)| {
            (enabled
                && state.loadout().allows(gauge.ability)
                && !state.is_withheld(gauge.ability.name()))
            .then_some(gauge)
        };
        gauges.into_iter().filter_map(usable).collect()
    }

    fn cooling(ability: Ability, left: f32, cooldown: f32) -> Self {
        let (reading, colour) = if left > 0.0 {
            (format!("{left:.1} s"), palette::SLATE)
        } else {
            ("ready".into(), palette::GHOST)
        };
        Self { ability, reading, charges: vec![recovered(left, cooldown)], colour }
    }

    fn show(&self, ui: &mut Ui) {
        const GAP: f32 = 3.0;
        ui.set_width(GAUGE_WIDTH);
        ui.label(title(self.ability.name()).color(theme::DIM));
        ui.label(RichText::new(&self.reading).size(20.0));
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let width = (GAUGE_WIDTH + GAP) / self.charges.len() as f32 - GAP;
            for &charge in &self.charges {
                theme::bar(ui, width, charge, on_screen(self.colour));
            }
        });
    }
}

fn recovered(left: f32, cooldown: f32) -> f32 {
    if left > 0.0 { 1.0 - left / cooldown } else { 1.0 }
}

/// One card for all that is to be said, so that nothing overlaps.
pub(super) fn banner(
    mut contexts: EguiContexts,
    (screen, notices): (Res<Screen>, Res<Notices>),
    (race, rules): (Res<Race>, Res<MovementRules>),
    (recording, theatre): (Option<Res<Recording>>, Option<Res<Theatre>>),
    players: Query<(), With<Bindings>>,
) -> Result {
    let idle = !(screen.captured || screen.menu || screen.panel || players.is_empty());
    let lines: Vec<(String, Color32)> = [
        race.progress(&rules).map(|text| (text, theme::DIM)),
        theatre.map(|theatre| (theatre.progress(), theme::TEXT)),
        recording.map(|_| ("Recording. O stops".into(), theme::accent())),
        idle.then(|| ("Click to look around".into(), theme::TEXT)),
    ]
    .into_iter()
    .flatten()
    .collect();
    if lines.is_empty() && !notices.is_showing() {
        return Ok(());
    }
    let place = match (screen.menu, screen.panel) {
        (true, _) => Align2::RIGHT_CENTER,
        (_, true) => Align2::LEFT_TOP,
        _ => Align2::CENTER_TOP,
    };
    theme::card(contexts.ctx_mut()?, "banner", place, false, |ui| {
        ui.set_width(if notices.is_showing() { 320.0 } else { 210.0 });
        ui.vertical_centered(|ui| {
            if let Some(ticks) = race.ticks() {
                ui.label(RichText::new(race::clock(ticks, &rules)).monospace().size(22.0));
            }
            for (text, colour) in lines {
                ui.colored_label(colour, text);
            }
            if notices.is_showing() {
                notices.show(ui);
            }
        });
    });
    Ok(())
}
