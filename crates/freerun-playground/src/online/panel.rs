//! The online part of the menu, and the card with the connection's figures.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Grid, RichText, Slider, TextEdit, Ui};
use bevy_freerun::prelude::*;

use super::{DEFAULT_ADDRESS, Host, Lag};
use crate::args::MAX_BOTS;
use crate::play::Activity;
use crate::setup::Outcome;
use crate::ui::{Notices, Screen, theme};

/// What has been typed and ticked in the menu.
pub struct Form {
    address: String,
    insecure: bool,
}

impl Default for Form {
    fn default() -> Self {
        Self { address: DEFAULT_ADDRESS.into(), insecure: false }
    }
}

#[derive(SystemParam)]
pub struct OnlineMenu<'w, 's> {
    commands: Commands<'w, 's>,
    form: Local<'s, Form>,
    lag: ResMut<'w, Lag>,
    host: Option<ResMut<'w, Host>>,
    next: ResMut<'w, NextState<Activity>>,
}

impl OnlineMenu<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui, activity: Activity) {
        match activity {
            Activity::Alone => self.lobby(ui),
            Activity::Hosting | Activity::Joined => self.link(ui),
            Activity::Watching | Activity::Scripted => {
                if ui.button("Take over and play").clicked() {
                    self.next.set(Activity::Alone);
                }
            }
        }
    }

    fn lobby(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.form.address)
                    .desired_width(200.0)
                    .hint_text("Address or token file"),
            );
            let (address, insecure) = (self.form.address.trim().to_owned(), self.form.insecure);
            let (host, join) = (ui.button("Host").clicked(), ui.button("Join").clicked());
            if host {
                self.attempt(move |world| super::host(world, &address, insecure, 0));
            } else if join {
                self.attempt(move |world| super::join(world, &address, Activity::Joined));
            }
        });
        ui.checkbox(&mut self.form.insecure, "Host beyond this machine, with no key");
        theme::note(ui, "Anyone who can reach it can then join, and read or forge its packets.");
    }

    fn attempt(&mut self, action: impl FnOnce(&mut World) -> Outcome<()> + Send + 'static) {
        self.commands.queue(|world: &mut World| {
            if let Err(error) = action(world) {
                world.resource_mut::<Notices>().warn(error);
            }
        });
    }

    fn link(&mut self, ui: &mut Ui) {
        let mut lag = *self.lag;
        ui.add(Slider::new(&mut lag.round_trip, 0..=500).suffix(" ms").text("Added round trip"));
        ui.add(Slider::new(&mut lag.jitter, 0..=100).suffix(" ms").text("Jitter"));
        ui.add(Slider::new(&mut lag.loss, 0..=50).suffix(" %").text("Loss each way"));
        self.lag.set_if_neq(lag);
        if let Some(host) = &mut self.host {
            let mut bots = host.bots();
            if ui.add(Slider::new(&mut bots, 0..=MAX_BOTS).text("Bots")).changed() {
                host.set_bots(bots);
            }
        }
        ui.horizontal(|ui| {
            if ui.button("Leave").clicked() {
                self.next.set(Activity::Alone);
            }
            ui.checkbox(&mut self.lag.ghost, "Show where the server has me");
        });
    }
}

pub fn figures(
    mut contexts: EguiContexts,
    net: If<Res<NetClient>>,
    host: Option<Res<Host>>,
    others: Query<(), With<RemotePlayer>>,
    screen: Res<Screen>,
) -> Result {
    let Some(client) = net.client() else { return Ok(()) };
    let stats = client.stats();
    let title = match &host {
        _ if client.id().is_none() => "Connecting".to_owned(),
        Some(host) => format!("Hosting {}", host.address()),
        None => "Online".to_owned(),
    };
    let rows = [
        ("Players", format!("{}", others.iter().count() + usize::from(client.state().is_some()))),
        ("Round trip", format!("{} ms", stats.round_trip.as_millis())),
        ("Loss", format!("{:.0} %", 100.0 * stats.loss)),
        ("Up", format!("{:.1} kB/s", stats.up_bytes_per_second / 1000.0)),
        ("Down", format!("{:.1} kB/s", stats.down_bytes_per_second / 1000.0)),
        ("Corrections", format!("{}", stats.corrections)),
        ("Largest", format!("{:.2} m", stats.largest_correction)),
    ];
    let place = if screen.panel { Align2::LEFT_CENTER } else { Align2::RIGHT_TOP };
    theme::card(contexts.ctx_mut()?, "connection", place, false, |ui| {
        ui.style_mut().wrap_mode = Some(bevy_egui::egui::TextWrapMode::Extend);
        ui.spacing_mut().interact_size.y = 14.0;
        theme::heading(ui, &title);
        Grid::new("figures").min_col_width(72.0).show(ui, |ui| {
            for (name, figure) in rows {
                theme::note(ui, name);
                ui.label(RichText::new(figure).monospace().size(11.0));
                ui.end_row();
            }
        });
    });
    Ok(())
}
