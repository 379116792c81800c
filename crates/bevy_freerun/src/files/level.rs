//! Level files as collision.

use bevy::asset::AssetPath;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use freerun::{Pose, Revision};
use freerun_files::{Level, UpAxis};

use super::level_asset::{LevelAsset, LevelAssets, Request};
use crate::level::{LevelSpawns, Origin, ShapeReporter};
use crate::{CollisionWorld, UnusableShape};

/// A level whose bodies are part of the [`CollisionWorld`], with the keys and bits that every other
/// Freerun program gives them. No `Transform` applies to it.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
pub struct SolidLevel(pub Level);

/// Loads a `.glb`, `.gltf`, `.obj` or `.map` asset into a [`SolidLevel`], and again when the file changes.
///
/// It needs no renderer and draws nothing: spawn the same file as a scene to see it. New
/// characters wait for it. A broken file is logged and sent as an [`UnusableShape`], and leaves the
/// last good level in force.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
pub struct LevelFile {
    pub(super) request: Request,
    handle: Option<Handle<LevelAsset>>,
    /// Which reading of the file the entity has.
    reading: Option<Revision>,
    has_level: bool,
}

impl LevelFile {
    /// The file at this asset path, in metres with Y up. A `.map` is in Quake's units, with Z up.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        let request = Request { path: path.into(), ..default() };
        Self { request, handle: None, reading: None, has_level: false }
    }

    /// Sets the metres in one unit of the file: 0.01 for centimetres.
    #[must_use]
    pub fn with_scale(mut self, scale: f64) -> Self {
        self.request.scale = Some(scale);
        self
    }

    /// Sets the axis that points up in the file.
    #[must_use]
    pub fn with_up(mut self, up: UpAxis) -> Self {
        self.request.up = Some(up);
        self
    }

    /// Lets a glTF's buffers be anywhere within the folder that is `count` above the file's own.
    #[must_use]
    pub fn with_parent_folders(mut self, count: u8) -> Self {
        self.request.parent_folders = count;
        self
    }
}

pub(super) fn load_levels(
    mut commands: Commands,
    mut files: Query<(Entity, &mut LevelFile)>,
    mut world: ResMut<CollisionWorld>,
    assets: Option<LevelAssets>,
    mut unusable: MessageWriter<UnusableShape>,
    mut awaited: Local<Vec<Entity>>,
) {
    for entity in awaited.drain(..) {
        world.set_loading(Origin::Level(entity), false);
    }
    for (entity, mut file) in &mut files {
        let Some(assets) = &assets else {
            error_once!("a LevelFile needs Bevy's AssetPlugin");
            return;
        };
        if file.handle.is_none() {
            file.handle = Some(assets.load(&file.request));
        }
        let asset = file.handle.as_ref().and_then(|handle| assets.get(handle));
        if let Some(asset) = asset.filter(|asset| file.reading != Some(asset.reading)) {
            file.reading = Some(asset.reading);
            match &asset.level {
                Ok(level) => {
                    file.has_level = true;
                    commands.entity(entity).insert(SolidLevel(level.clone()));
                }
                Err(description) => {
                    error!("{description}");
                    unusable.write(UnusableShape { entity, description: description.clone() });
                }
            }
        }
        if !file.has_level {
            world.set_loading(Origin::Level(entity), true);
            awaited.push(entity);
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
    for (entity, level) in &levels {
        if !(mirrored.insert(entity) || all || level.is_changed()) {
            continue;
        }
        let origin = Origin::Level(entity);
        world.forget(origin);
        let spawns = level.spawns().iter().map(|place| (place.position, place.facing()));
        commands.entity(entity).insert(LevelSpawns(spawns.collect()));
        let mut bodies = level.world().bodies(0).chain(level.world().volumes(0));
        let add =
            |(key, body): (_, &freerun::Body)| world.add(origin, key, Pose::IDENTITY, body.clone());
        reporter.check(entity, bodies.try_for_each(add));
    }
}
