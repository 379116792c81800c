//! Shows a glTF level with its own materials. Collision never comes from here.

use bevy::asset::RecursiveDependencyLoadState as LoadState;
use bevy::gltf::GltfLoaderSettings;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;

use super::scenery::paint_parts;
use crate::ui::Notices;
use crate::venue::Venue;

/// There while the file is on its way.
#[derive(Resource)]
pub struct Loading(Handle<Gltf>);

/// Starts to load the level, if it is a glTF file.
pub(super) fn begin(world: &mut World) -> bool {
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
            world
                .resource_mut::<Notices>()
                .warn(format!("The level's materials cannot be shown: {error}"));
            world.remove_resource::<Loading>();
            return paint_parts(world, |_| true);
        }
    }
    world.remove_resource::<Loading>();
    let file =
        world.resource::<Assets<Gltf>>().get(&handle).filter(|file| !file.materials.is_empty());
    match file.and_then(|file| file.default_scene.as_ref().or(file.scenes.first())).cloned() {
        Some(scene) => {
            let placement = world.resource::<Venue>().placement();
            world.spawn((WorldAssetRoot(scene), placement)).observe(hide_the_unseen);
            paint_parts(world, Venue::is_added);
        }
        None => paint_parts(world, |_| true),
    }
}

/// Hides collision hulls and spawn markers, which the level knows by the paths of their nodes.
fn hide_the_unseen(
    ready: On<WorldInstanceReady>,
    venue: Res<Venue>,
    children: Query<&Children>,
    mut meshes: Query<(&ChildOf, &mut Visibility), With<Mesh3d>>,
    names: Query<&Name>,
) {
    let leaf = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let hulls =
        venue.level.parts().iter().filter(|part| !part.is_visible()).map(|part| leaf(part.name()));
    let mut unseen: HashSet<String> =
        hulls.chain(venue.level.spawns().iter().map(|place| leaf(&place.name))).collect();
    for part in venue.level.parts().iter().filter(|part| part.is_visible()) {
        unseen.remove(&leaf(part.name()));
    }
    for entity in children.iter_descendants(ready.entity) {
        if let Ok((node, mut visibility)) = meshes.get_mut(entity)
            && names.get(node.parent()).is_ok_and(|name| unseen.contains(&leaf(name)))
        {
            *visibility = Visibility::Hidden;
        }
    }
}
