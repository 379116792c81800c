//! Reads Quake's `.map` files, as TrenchBroom and Radiant save them.
//!
//! A map is a list of entities, some of which hold brushes: convex solids, given by their planes.
//! `parse` reads them and `brush` finds their faces. `carve` cuts away what is buried, and `stitch`
//! makes triangles of the rest. The world's brushes are carved together. Every other entity is
//! carved alone, so that it leaves no hole when it moves or when a game removes it.

mod brush;
mod carve;
mod classes;
mod contents;
mod index;
mod keys;
mod movers;
mod openers;
mod parse;
mod parts;
mod reader;
mod stitch;

use std::collections::BTreeMap;
use std::path::Path;

use self::parse::{Fault, Written};
use self::reader::Reader;
use super::scene::Scene;
use crate::{Error, Result};

/// The metres in one of Quake's units, at which its player is 1.75 m tall.
pub(super) const UNIT: f64 = 1.0 / 32.0;

/// Adds the file's brushes, spawn points and entities to `scene`.
pub(super) fn read(path: &Path, text: &str, scene: &mut Scene) -> Result<()> {
    let at_line = |(line, cause): Fault| Error::new(path, cause).at_line(line);
    let mut written = parse::entities(text).map_err(at_line)?;
    classes::drop_omitted(&mut written);
    warn_of_others(&written, scene);
    let (mut entities, brushes): (Vec<_>, Vec<_>) =
        written.into_iter().map(|written| (written.entity, written.brushes)).unzip();
    let to_level = scene.options().transform();
    for entity in &mut entities {
        entity.locate(&to_level);
        scene.options().map_class(entity);
        entity.locate(&to_level);
    }
    let faces = brushes.iter().flatten().map(|brush| brush.sides.len()).sum();
    let mut reader = Reader::new(&entities, faces, scene);
    for (entity, brushes) in entities.iter().zip(&brushes) {
        reader.add(entity, brushes).map_err(|cause| at_line((entity.line, cause)))?;
    }
    reader.finish(&entities).map_err(|cause| Error::new(path, cause))?;
    scene.spawns.sort_by_key(|place| !place.name.starts_with("info_player_start"));
    scene.entities = entities;
    Ok(())
}

fn warn_of_others(written: &[Written], scene: &mut Scene) {
    let mut kinds = BTreeMap::new();
    for &(line, keyword) in written.iter().flat_map(|written| &written.others) {
        kinds.entry(keyword).or_insert((line, 0)).1 += 1;
    }
    for (keyword, (line, count)) in kinds {
        let what = if keyword.starts_with("patch") { "curved patches" } else { "such blocks" };
        scene.warn(format!(
            "line {line}: {what} are not read, and `{keyword}` was left out, {count} in all; \
             put clip brushes in their place"
        ));
    }
}
