//! Makes Bevy's scene of a level file show what the level has.
//!
//! Bevy's glTF loader draws every mesh once. It knows nothing of collision hulls and markers, which
//! are not to be seen, nor of `EXT_mesh_gpu_instancing`, whose copies are all solid.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use freerun_files::{Level, Part};

use super::{LevelFile, SolidLevel};
use crate::{Solid, ToBevy};

/// On the root of a scene: the level that was read from the same glTF file.
///
/// The scene's hulls, markers and volumes then lose their meshes, and its instanced meshes get their
/// copies. A scene of a [`LevelFile`]'s own asset needs no such component.
#[derive(Component, Clone, Debug, Deref, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
pub struct LevelScene(pub Level);

/// On a mesh that has been compared with its level, and on its copies.
#[derive(Component, Clone)]
pub(super) struct Matched;

/// A flat-shaded mesh, to be drawn at the part's pose. It is for files that Bevy cannot read itself.
impl ToBevy for &Part {
    type Output = Mesh;

    fn to_bevy(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.vertices().to_vec())
            .with_inserted_indices(Indices::U32(self.triangles().as_flattened().to_vec()))
            .with_duplicated_vertices()
            .with_computed_flat_normals()
    }
}

/// A level's parts, by what can be known of them from Bevy's entities: a name for every node.
struct Parts<'a> {
    by_path: HashMap<&'a str, &'a Part>,
    by_node: HashMap<usize, &'a Part>,
}

impl<'a> Parts<'a> {
    fn of(level: &'a Level) -> Self {
        // Of nodes that share a path, one that is seen comes last and so stands for all.
        let (seen, unseen) = level.parts().iter().partition::<Vec<_>, _>(|part| part.is_visible());
        let parts = || unseen.iter().chain(&seen).copied();
        Self {
            by_path: parts().map(|part| (part.name(), part)).collect(),
            by_node: parts().filter_map(|part| Some((part.node()?, part))).collect(),
        }
    }

    /// `names` go from a node up through its ancestors, which may be more than the file's.
    fn find(&self, names: &[&str]) -> Option<&'a Part> {
        if let Some(index) = index_of_unnamed(names.first()?) {
            return self.by_node.get(&index).copied();
        }
        let path: Vec<&str> =
            names.iter().rev().copied().filter(|name| index_of_unnamed(name).is_none()).collect();
        (0..path.len()).find_map(|top| self.by_path.get(path[top..].join("/").as_str()).copied())
    }
}

fn index_of_unnamed(name: &str) -> Option<usize> {
    name.strip_prefix("GltfNode")?.parse().ok()
}

pub(super) fn match_scenes(
    mut commands: Commands,
    meshes: Query<(Entity, Ref<Mesh3d>), Without<Matched>>,
    files: Query<(Entity, &LevelFile, Ref<SolidLevel>)>,
    scenes: Query<Ref<LevelScene>>,
    (parents, names, solids): (Query<&ChildOf>, Query<&Name>, Query<(), With<Solid>>),
) {
    if files.is_empty() && scenes.is_empty() {
        return;
    }
    let new_level = files.iter().any(|(.., level)| level.is_changed())
        || scenes.iter().any(|level| level.is_changed());
    let mut indexed = HashMap::new();
    for (entity, mesh) in meshes.iter().filter(|(_, mesh)| new_level || mesh.is_added()) {
        let ancestors = || parents.iter_ancestors(entity);
        let named = || {
            let path = mesh.0.path()?.without_label();
            let (owner, _, level) = files.iter().find(|(_, file, _)| file.request.path == path)?;
            Some((owner, &level.into_inner().0))
        };
        let given =
            ancestors().find_map(|root| Some((root, &scenes.get(root).ok()?.into_inner().0)));
        // The meshes below a `Solid` are its collision.
        let Some((owner, level)) =
            given.or_else(named).filter(|_| !ancestors().any(|node| solids.contains(node)))
        else {
            continue;
        };
        let parts = indexed.entry(owner).or_insert_with(|| Parts::of(level));
        let path: Vec<&str> =
            ancestors().map_while(|node| Some(names.get(node).ok()?.as_str())).collect();
        commands.entity(entity).insert(Matched);
        if let Some(part) = parts.find(&path) {
            show_as(part, commands.entity(entity));
        }
    }
}

fn show_as(part: &Part, mut mesh: EntityCommands) {
    let placed = |matrix| Transform::from_matrix(Mat4::from_cols_array(matrix));
    if !part.is_visible() {
        mesh.remove::<Mesh3d>();
    } else if let [first, others @ ..] = part.instances() {
        for other in others {
            mesh.clone_and_spawn().insert(placed(other));
        }
        mesh.insert(placed(first));
    }
}
