//! Short messages at the top of the screen.

use std::fmt::Display;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Ui};

use super::theme;

/// The latest message. Each replaces the one before.
#[derive(Resource, Default)]
pub struct Notices {
    text: String,
    colour: Color32,
    seconds_left: f32,
}

impl Notices {
    pub fn tell(&mut self, text: impl Display) {
        *self = Self { text: text.to_string(), colour: theme::TEXT, seconds_left: 4.0 };
    }

    /// A warning stays longer, and also goes to standard error.
    pub fn warn(&mut self, text: impl Display) {
        let text = text.to_string();
        if text != self.text || !self.is_showing() {
            eprintln!("warning: {text}");
        }
        *self = Self { text, colour: theme::WARNING, seconds_left: 9.0 };
    }

    #[cfg(test)]
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_showing(&self) -> bool {
        self.seconds_left > 0.0
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        ui.colored_label(self.colour, &self.text);
    }
}

/// The start of an error of Bevy's, which may list every accessor of a file and then a backtrace.
pub fn brief(error: &impl Display) -> String {
    const LENGTH: usize = 240;
    error.to_string().chars().take_while(|&letter| letter != '\n').take(LENGTH).collect()
}

pub(super) fn age(mut notices: ResMut<Notices>, time: Res<Time>) {
    notices.seconds_left -= time.delta_secs();
}
