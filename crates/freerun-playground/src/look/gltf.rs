//! Shows a glTF level with its own materials. Collision never comes from here.

use bevy::asset::RecursiveDependencyLoadState as LoadState;
use bevy::gltf::GltfLoaderSettings;
use bevy::prelude::*;
use bevy_freerun::prelude::*;

use super::scenery::paint_parts;
use crate::ui::{Notices, brief};
use crate::venue::{Scenery, Venue};

/// There while the file is on its way.
#[derive(Resource)]
pub struct Loading(Handle<Gltf>);

/// Starts to load the level, if it is a glTF file.
pub(super) fn begin(world: &mut World) -> bool {
    world.remove_resource::<Loading>();
    let venue = world.resource::<Venue>();
    let Some(name) = venue.file(&["glb", "gltf"]).and_then(|file| file.file_name()) else {
        return false;
    };
    let loader = world.resource::<AssetServer>().load_builder();
    let loader = loader.with_settings(|settings: &mut GltfLoaderSettings| {
        (settings.load_cameras, settings.load_lights, settings.load_animations) =
            (false, false, false);
    });
    let file = loader.load(std::path::PathBuf::from(name));
    world.insert_resource(Loading(file));
    true
}

pub(super) fn finish(world: &mut World) {
    let handle = world.resource::<Loading>().0.clone();
    match world.resource::<AssetServer>().recursive_dependency_load_state(&handle) {
        LoadState::NotLoaded | LoadState::Loading => return,
        LoadState::Loaded => {}
        LoadState::Failed(error) => {
            world.resource_mut::<Notices>().warn(format!(
                "The level is drawn without its textures, since Bevy cannot read it: {}",
                brief(&error)
            ));
            world.remove_resource::<Loading>();
            return paint_parts(world, |_| true);
        }
    }
    world.remove_resource::<Loading>();
    let file =
        world.resource::<Assets<Gltf>>().get(&handle).filter(|file| !file.materials.is_empty());
    match file.and_then(|file| file.default_scene.as_ref().or(file.scenes.first())).cloned() {
        Some(scene) => {
            let venue = world.resource::<Venue>();
            world.spawn((
                WorldAssetRoot(scene),
                venue.placement(),
                LevelScene(venue.level.clone()),
                Scenery,
            ));
            paint_parts(world, Venue::is_added);
        }
        None => paint_parts(world, |_| true),
    }
}
