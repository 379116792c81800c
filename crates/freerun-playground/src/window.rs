//! Opens the window, or says why there can be none.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use bevy::asset::io::AssetSourceBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::PresentMode;

use crate::args::Args;
use crate::figure::Cast;
use crate::setup::Outcome;

/// Bevy's words when it finds no display or no adapter, and ours.
const LACKS: [(&str, &str); 3] = [
    ("Failed to build event loop", "no display"),
    ("Unable to find a GPU", "no graphics adapter"),
    ("Failed to create wgpu surface", "no graphics adapter"),
];

/// These crates warn of things that a player can do nothing about. An asset that fails to load is
/// reported by whatever asked for it.
const QUIET: &str = "wgpu=error,naga=error,winit=error,bevy_egui=error,bevy_asset::server=off";

/// Adds Bevy's own plugins. They read only the folder `assets`, and the figure's.
pub fn open(app: &mut App, args: &Args, assets: &Path) -> Outcome<()> {
    let shooting = !args.pictures.is_empty();
    let mut window = Window { title: "Freerun".into(), resolution: args.size.into(), ..default() };
    if shooting {
        window.resolution.set_scale_factor_override(Some(1.0));
        (window.resizable, window.present_mode) = (false, PresentMode::AutoNoVsync);
    }
    if let Some(figure) = &args.figure {
        let folder = Cast::folder_of(figure);
        app.register_asset_source(
            Cast::SOURCE,
            AssetSourceBuilder::platform_default(&folder.to_string_lossy(), None),
        );
    }
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { file_path: assets.to_string_lossy().into(), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: shooting, ..default() })
        .set(LogPlugin { level: Level::WARN, filter: QUIET.into(), ..default() });

    // Bevy reports either lack only by a panic. Any other panic stays one.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if info.payload_as_str().and_then(lack).is_none() {
            usual_hook(info);
        }
    }));
    let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)))
    else {
        return Ok(());
    };
    let Some(lack) = payload.downcast_ref::<String>().and_then(|message| lack(message)) else {
        panic::resume_unwind(payload);
    };
    Err(format!("the playground found {lack}\n`freerun demo` (here, `cargo run -- demo`) runs the course without one").into())
}

fn lack(panic_message: &str) -> Option<&'static str> {
    LACKS.iter().find(|(words, _)| panic_message.contains(words)).map(|&(_, lack)| lack)
}
