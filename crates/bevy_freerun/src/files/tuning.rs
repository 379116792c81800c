//! Tuning files as assets.

use std::collections::BTreeMap;
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use freerun::{Game, Rules, Tuning};
use freerun_files::TuningFile;

use crate::reflection::type_path_over_game;
use crate::{CollisionWorld, MovementRules};

/// The tuning in a TOML tuning file, with its presets resolved.
#[derive(Asset, Clone, Debug, Deref, DerefMut)]
pub struct TuningAsset<G: Game = ()>(pub Tuning<G>);

/// The asset that the [`MovementRules`] follow, from when it loads and whenever it changes.
///
/// New characters wait for it. A broken file logs its error and leaves the last good tuning in force. Changes on disk are
/// noticed if Bevy's `file_watcher` feature is on. A client takes its server's tuning instead.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct ActiveTuning<G: Game = ()>(pub Handle<TuningAsset<G>>);

#[derive(Default)]
pub(super) struct TuningLoader<G: Game>(PhantomData<G>);

type_path_over_game!(TuningAsset, TuningLoader);

impl<G: Game> AssetLoader for TuningLoader<G> {
    type Asset = TuningAsset<G>;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset> {
        let path = context.path().clone();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        // The parser cannot wait, so each pass names the next preset file that it lacks.
        let mut presets = BTreeMap::<PathBuf, Vec<u8>>::new();
        loop {
            let mut lacking = None;
            let parsed = TuningFile::from_bytes_with(path.path(), &bytes, |preset: &Path| {
                presets.get(preset).cloned().ok_or_else(|| {
                    lacking = Some(preset.to_owned());
                    io::ErrorKind::NotFound.into()
                })
            });
            let Some(preset) = lacking else {
                return Ok(TuningAsset(parsed?.into_tuning()));
            };
            let asset = AssetPath::from(preset.clone()).with_source(path.source().clone_owned());
            match context.read_asset_bytes(asset).await {
                Ok(bytes) => presets.insert(preset, bytes),
                // The parser's error has the line, and the nearest name of a preset.
                Err(unread) => return Err(parsed.err().map_or(unread.into(), BevyError::from)),
            };
        }
    }

    fn extensions(&self) -> &[&str] {
        &["tuning.toml"]
    }
}

pub(super) fn apply_tuning<G: Game>(
    active: Option<Res<ActiveTuning<G>>>,
    assets: If<Res<Assets<TuningAsset<G>>>>,
    server: If<Res<AssetServer>>,
    mut world: ResMut<CollisionWorld>,
    mut rules: ResMut<MovementRules<G>>,
    mut applied: Local<Option<Tuning<G>>>,
) {
    world.awaits_tuning =
        active.as_ref().is_some_and(|active| server.load_state(active.id()).is_loading());
    let Some(active) = active else { return };
    if active.is_changed() {
        *applied = None;
    }
    let tuning = assets.get(active.id()).map(|asset| &asset.0);
    if let Some(tuning) = tuning.filter(|&tuning| applied.as_ref() != Some(tuning)) {
        match Rules::new(tuning.clone(), rules.tick_rate()) {
            Ok(new) => rules.0 = new,
            Err(error) => error!("the tuning asset was not applied: {error}"),
        }
        *applied = Some(tuning.clone());
    }
}
