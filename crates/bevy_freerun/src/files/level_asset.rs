//! Reads level files through Bevy's asset sources.
//!
//! Bevy keeps one asset of a type for each path, and lets a `.meta` file choose its loader. A level
//! may be wanted at two scales, and its `.meta` is for Bevy's own glTF loader. So each request gets
//! an empty embedded file to be the asset, and the level's file is a dependency of that.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use bevy::asset::io::Reader;
use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use freerun::Revision;
use freerun_files::{Level, LevelOptions, UpAxis, plain};
use serde::{Deserialize, Serialize};

/// A file, and how to read it. What is `None` is as usual for the file's format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Request {
    pub path: AssetPath<'static>,
    pub scale: Option<f64>,
    pub up: Option<UpAxis>,
    pub parent_folders: u8,
}

impl Request {
    fn options(&self) -> LevelOptions {
        let options = LevelOptions::default().with_parent_folders(self.parent_folders);
        let options = self.scale.map_or(options, |scale| options.with_scale(scale));
        self.up.map_or(options, |up| options.with_up(up))
    }

    /// Joined as a path, not parsed, since a `#` in a file's name is no label.
    fn in_same_source(&self, path: PathBuf) -> AssetPath<'static> {
        AssetPath::from(path).with_source(self.path.source().clone_owned())
    }

    async fn read(
        &self,
        context: &mut LoadContext<'_>,
    ) -> Result<Level, Box<dyn std::error::Error + Send + Sync>> {
        let (path, options) = (self.path.path(), self.options());
        let bytes = context.read_asset_bytes(&self.path).await?;
        let mut buffers = BTreeMap::new();
        for buffer in Level::buffer_paths_with(path, &bytes, &options)? {
            let beside = self.in_same_source(path.with_file_name(&buffer));
            if beside.is_unapproved() && !self.path.is_unapproved() {
                return Err(format!(
                    "{}: its buffer {buffer} is outside the asset folder",
                    self.path
                )
                .into());
            }
            buffers.insert(buffer, context.read_asset_bytes(beside).await?);
        }
        let fetch =
            |buffer: &str| buffers.get(buffer).cloned().ok_or(io::ErrorKind::NotFound.into());
        let level = Level::from_bytes_with(path, &bytes, &options, fetch)?;
        for warning in level.warnings() {
            warn!("{}", plain(&format!("{}: {warning}", self.path)));
        }
        Ok(level)
    }

    async fn has_meta(&self, context: &mut LoadContext<'_>) -> bool {
        let meta = self.in_same_source(self.path.path().with_added_extension("meta"));
        context.read_asset_bytes(meta).await.is_ok()
    }
}

#[derive(Asset, TypePath)]
pub(super) struct LevelAsset {
    /// A broken file makes an asset too, or Bevy would not notice it being mended.
    pub level: Result<Level, String>,
    pub reading: Revision,
    signal: Option<Handle<ReloadSignal>>,
}

/// An empty asset at the level's own path. `AssetServer::reload` reaches only such a one, unlike the
/// file watcher, which follows dependencies.
#[derive(Asset, TypePath)]
pub(super) struct ReloadSignal;

#[derive(SystemParam)]
pub(super) struct LevelAssets<'w> {
    server: Res<'w, AssetServer>,
    embedded: Res<'w, EmbeddedAssetRegistry>,
    levels: Res<'w, Assets<LevelAsset>>,
}

impl LevelAssets<'_> {
    pub fn load(&self, request: &Request) -> Handle<LevelAsset> {
        // Whether a path outside the asset folder may be read is for Bevy to say.
        let path =
            if request.path.is_unapproved() { request.path.clone() } else { self.embed(request) };
        let settings =
            Settings { request: request.clone(), watched: self.server.watching_for_changes() };
        let loader = self.server.load_builder();
        loader.with_settings(move |given: &mut Settings| given.clone_from(&settings)).load(path)
    }

    pub fn get(&self, handle: &Handle<LevelAsset>) -> Option<&LevelAsset> {
        self.levels.get(handle)
    }

    fn embed(&self, request: &Request) -> AssetPath<'static> {
        let mut hasher = DefaultHasher::new();
        format!("{request:?}").hash(&mut hasher);
        let path = Path::new("bevy_freerun/levels").join(hasher.finish().to_string());
        self.embedded.insert_asset(PathBuf::new(), &path, Vec::new());
        AssetPath::from(path).with_source("embedded")
    }
}

pub(super) fn follow_reloads(
    mut signals: MessageReader<AssetEvent<ReloadSignal>>,
    assets: LevelAssets,
) {
    for signal in signals.read() {
        let asked =
            |level: &LevelAsset| level.signal.as_ref().is_some_and(|own| signal.is_modified(own));
        let levels = assets.levels.iter().filter(|(_, level)| asked(level));
        for path in levels.filter_map(|(id, _)| assets.server.get_path(id)) {
            assets.server.reload(path);
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    request: Request,
    /// Whether Bevy's file watcher is on.
    watched: bool,
}

/// Neither loader claims an extension, so that Bevy's own glTF loader keeps them.
#[derive(TypePath)]
pub(super) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = Settings;
    type Error = BevyError;

    async fn load(
        &self,
        _: &mut dyn Reader,
        Settings { request, watched }: &Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let level =
            request.read(context).await.map_err(|error| plain(&error.to_string()).to_string());
        let signals = (!watched || level.is_err())
            && !request.path.is_unapproved()
            && !request.has_meta(context).await;
        let signal = signals.then(|| context.load(&request.path));
        Ok(LevelAsset { level, reading: Revision::new(), signal })
    }
}

#[derive(TypePath)]
pub(super) struct SignalLoader;

impl AssetLoader for SignalLoader {
    type Asset = ReloadSignal;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<ReloadSignal> {
        Ok(ReloadSignal)
    }
}
