//! Reads glTF 2.0 and GLB: the default scene, as a viewer draws it before any animation plays.
//!
//! A first pass (`walk`) visits the nodes and counts what they ask for, so that a file past a limit
//! is refused before any of it is built. A second (`bake`) puts each node's transform into its mesh.

mod accessor;
mod animation;
mod bake;
mod buffers;
mod clip;
mod colliders;
mod compression;
mod container;
mod hierarchy;
mod lines;
mod physics;
mod primitive;
mod schema;
mod walk;

use std::path::Path;

use self::accessor::Data;
use self::bake::Baker;
use self::buffers::Fetch;
pub use self::clip::{clip_from_bytes, load_clip};
use self::container::Container;
use super::limits;
use super::scene::{Edition, Scene};
use crate::{Error, Result};

/// Adds the file's meshes and spawn points to `scene`.
pub(super) fn read(path: &Path, bytes: &[u8], fetch: Fetch, scene: &mut Scene) -> Result<()> {
    let container = Container::open(path, bytes)?;
    let document = container.document(path, scene.edition)?;
    let placements = walk::run(&document, scene).map_err(|cause| Error::new(path, cause))?;
    let parents = scene.options().parent_folders();
    let data = Data::new(&document, buffers::load(&document, container.binary, parents, fetch));
    let mut baker = Baker::new(&data, scene.options().transform());
    let baked = placements.iter().try_for_each(|placement| baker.add(placement, scene));
    baked.map_err(|cause| Error::new(path, cause))
}

/// The files that [`read`] will fetch.
pub(super) fn buffer_paths(path: &Path, bytes: &[u8], parents: u8) -> Result<Vec<String>> {
    let container = Container::open(path, bytes)?;
    Ok(buffers::paths(&container.document(path, Edition::Current)?, parents))
}
