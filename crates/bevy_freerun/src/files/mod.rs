//! Level and tuning files as assets, read by `freerun-files` exactly as the command line reads them.

mod level;
mod tuning;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use freerun::Game;

pub use level::{LevelFile, SolidLevel};
pub use tuning::{ActiveTuning, TuningAsset};

use crate::sets::Prepare;

pub(crate) fn build<G: Game>(app: &mut App, schedule: InternedScheduleLabel) {
    let levels = (level::load_levels, level::mirror_levels);
    let tuning = tuning::apply_tuning::<G>.in_set(Prepare::Geometry);
    app.add_systems(schedule, (levels.chain().in_set(Prepare::Geometry), tuning));
}

/// Runs once every plugin is in, so that ours may be added before Bevy's asset plugin.
pub(crate) fn finish<G: Game>(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<level::LevelAsset>()
            .init_asset::<TuningAsset<G>>()
            .register_asset_loader(level::LevelLoader)
            .register_asset_loader(tuning::TuningLoader::<G>::default());
    }
}
