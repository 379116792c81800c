//! Level and tuning files as assets, read by `freerun-files` exactly as the command line reads them.

mod level;
mod level_asset;
mod scene;
mod tuning;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use freerun::Game;

pub use level::{LevelFile, SolidLevel};
pub use scene::LevelScene;
pub use tuning::{ActiveTuning, TuningAsset};

use crate::sets::Prepare;

pub(crate) fn build<G: Game>(app: &mut App, schedule: InternedScheduleLabel) {
    let levels = (level::load_levels, level::mirror_levels);
    let tuning = tuning::apply_tuning::<G>.in_set(Prepare::Geometry);
    app.add_systems(schedule, (levels.chain().in_set(Prepare::Geometry), tuning))
        .add_systems(PostUpdate, scene::match_scenes.before(TransformSystems::Propagate));
}

/// Runs once every plugin is in, so that ours may be added before Bevy's asset plugin.
pub(crate) fn finish<G: Game>(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<level_asset::LevelAsset>()
            .init_asset::<level_asset::ReloadSignal>()
            .init_asset::<TuningAsset<G>>()
            .register_asset_loader(level_asset::LevelLoader)
            .register_asset_loader(level_asset::SignalLoader)
            .register_asset_loader(tuning::TuningLoader::<G>::default())
            .add_systems(PreUpdate, level_asset::follow_reloads);
    }
}
