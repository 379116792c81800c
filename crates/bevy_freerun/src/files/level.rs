//! Level files as collision.

use std::collections::BTreeMap;
use std::io;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use freerun::{Pose, Revision};
use freerun_files::{Level, LevelOptions, UpAxis, plain};
use serde::{Deserialize, Serialize};

use crate::CollisionWorld;
use crate::level::{LevelSpawns, Origin, ShapeReporter};

/// A level whose bodies are part of the [`CollisionWorld`], with the keys and bits that every other
/// Freerun program gives them. No `Transform` applies to it.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
pub struct SolidLevel(pub Level);

/// Loads a `.glb`, `.gltf` or `.obj` asset into a [`SolidLevel`], and again when the file changes.
///
/// It needs no renderer and draws nothing: spawn the same file as a scene to see it. New
/// characters wait for it.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
pub struct LevelFile {
    path: AssetPath<'static>,
    settings: Settings,
    handle: Option<Handle<LevelAsset>>,
    /// Which reading of the file the entity has.
    reading: Option<Revision>,
}

impl LevelFile {
    /// The file at this asset path, in metres with Y up.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        Self { path: path.into(), settings: Settings::default(), handle: None, reading: None }
    }

    /// Sets the metres in one unit of the file: 0.01 for centimetres.
    #[must_use]
    pub fn with_scale(mut self, scale: f64) -> Self {
        self.settings.scale = scale;
        self
    }

    /// Sets the axis that points up in the file.
    #[must_use]
    pub fn with_up(mut self, up: UpAxis) -> Self {
        self.settings.up = up;
        self
    }
}

#[derive(Asset, TypePath)]
pub(super) struct LevelAsset {
    level: Level,
    reading: Revision,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    scale: f64,
    up: UpAxis,
}

impl Default for Settings {
    fn default() -> Self {
        let options = LevelOptions::default();
        Self { scale: options.scale(), up: options.up() }
    }
}

/// It claims no extension, so that Bevy's own glTF loader keeps them.
#[derive(TypePath)]
pub(super) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = Settings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let path = context.path().clone();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut buffers = BTreeMap::new();
        for buffer in Level::buffer_paths(path.path(), &bytes)? {
            // Joined as a path, not parsed, since a `#` in a file's name is no label.
            let beside = AssetPath::from(path.path().with_file_name(&buffer));
            let beside = beside.with_source(path.source().clone_owned());
            buffers.insert(buffer, context.read_asset_bytes(beside).await?);
        }
        let fetch =
            |buffer: &str| buffers.get(buffer).cloned().ok_or(io::ErrorKind::NotFound.into());
        let options = LevelOptions::default().with_scale(settings.scale).with_up(settings.up);
        let level = Level::from_bytes_with(path.path(), &bytes, &options, fetch)?;
        for warning in level.warnings() {
            warn!("{}", plain(&format!("{path}: {warning}")));
        }
        let reading = Revision::new();
        Ok(LevelAsset { level, reading })
    }
}

pub(super) fn load_levels(
    mut commands: Commands,
    mut files: Query<(Entity, &mut LevelFile)>,
    mut world: ResMut<CollisionWorld>,
    server: Option<Res<AssetServer>>,
    assets: Option<Res<Assets<LevelAsset>>>,
    mut awaited: Local<Vec<Entity>>,
) {
    for entity in awaited.drain(..) {
        world.set_loading(Origin::Level(entity), false);
    }
    for (entity, mut file) in &mut files {
        let (Some(server), Some(assets)) = (&server, &assets) else {
            error_once!("a LevelFile needs Bevy's AssetPlugin");
            return;
        };
        if file.handle.is_none() {
            let settings = file.settings;
            let request = server.load_builder().with_settings(move |given| *given = settings);
            file.handle = Some(request.load(file.path.clone()));
        }
        let asset = file.handle.as_ref().and_then(|handle| assets.get(handle));
        if asset.is_none() {
            world.set_loading(Origin::Level(entity), true);
            awaited.push(entity);
        }
        if let Some(asset) = asset.filter(|asset| file.reading != Some(asset.reading)) {
            file.reading = Some(asset.reading);
            commands.entity(entity).insert(SolidLevel(asset.level.clone()));
        }
    }
}

pub(super) fn mirror_levels(
    mut commands: Commands,
    levels: Query<(Entity, Ref<SolidLevel>)>,
    mut world: ResMut<CollisionWorld>,
    mut reporter: ShapeReporter,
    mut generation: Local<Option<Revision>>,
    mut mirrored: Local<EntityHashSet>,
) {
    for entity in mirrored.extract_if(|&entity| !levels.contains(entity)) {
        world.forget(Origin::Level(entity));
        commands.entity(entity).try_remove::<LevelSpawns>();
    }
    let all = world.is_new_to(&mut generation);
    for (entity, level) in levels.iter().filter(|(_, level)| all || level.is_changed()) {
        let origin = Origin::Level(entity);
        world.forget(origin);
        mirrored.insert(entity);
        let spawns = level.spawns().iter().map(|place| (place.position, place.facing()));
        commands.entity(entity).insert(LevelSpawns(spawns.collect()));
        let mut bodies = level.world().bodies(0);
        let add =
            |(key, body): (_, &freerun::Body)| world.add(origin, key, Pose::IDENTITY, body.clone());
        reporter.check(entity, bodies.try_for_each(add));
    }
}
