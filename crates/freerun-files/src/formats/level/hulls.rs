//! Unreal's collision hulls: `UCX_Stairs_00` is solid in place of the mesh named `Stairs`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::node::Node;

/// For convex hulls, boxes, capsules and spheres.
const PREFIXES: [&str; 4] = ["UCX_", "UBX_", "UCP_", "USP_"];

pub(super) fn is_hull(name: &str) -> bool {
    after_prefix(name).is_some()
}

fn after_prefix(name: &str) -> Option<&str> {
    PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))
}

/// The hulls of a file, and the meshes that they may stand for.
#[derive(Default)]
pub(super) struct Hulls {
    /// The path of each one's parent, and its name without the prefix.
    hulls: BTreeSet<(String, String)>,
    /// The indices of parts, by name and then by path.
    meshes: BTreeMap<String, BTreeMap<String, Vec<usize>>>,
}

impl Hulls {
    pub fn note(&mut self, node: &Node, parts: Range<usize>) {
        for path in [&node.path, &node.object] {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
            if let Some(rest) = after_prefix(name).filter(|_| node.labels.is_solid()) {
                self.hulls.insert((parent.to_owned(), rest.to_owned()));
            } else if node.labels.is_visible() && !node.labels.is_declared {
                let paths = self.meshes.entry(name.to_owned()).or_default();
                paths.entry(path.clone()).or_default().extend(parts.clone());
            }
        }
    }

    /// The indices of the parts that have a hull.
    pub fn replaced(&self) -> impl Iterator<Item = usize> {
        let owners = self.hulls.iter().filter_map(|(parent, rest)| self.owner(parent, rest));
        owners.collect::<BTreeMap<_, _>>().into_values().flatten().copied()
    }

    /// A hull belongs to its parent or its sibling, or else to the only mesh with the name.
    fn owner(&self, parent: &str, rest: &str) -> Option<(&String, &Vec<usize>)> {
        owner_names(rest).iter().find_map(|name| {
            let paths = self.meshes.get(name)?;
            let sibling = format!("{parent}/{name}");
            let near = [parent, sibling.trim_start_matches('/')];
            let only = || paths.first_key_value().filter(|_| paths.len() == 1);
            near.iter().find_map(|&path| paths.get_key_value(path)).or_else(only)
        })
    }
}

/// What a hull's mesh may be called. Hulls are numbered `_00`, and Blender's copies `.001`.
fn owner_names(rest: &str) -> [String; 4] {
    let unnumbered = |name: &str, mark: char| match name.rsplit_once(mark) {
        Some((stem, number)) if number.bytes().all(|b| b.is_ascii_digit()) => stem.to_owned(),
        _ => name.to_owned(),
    };
    let original = unnumbered(rest, '.');
    let stem = unnumbered(&original, '_');
    [rest.to_owned(), unnumbered(rest, '_'), format!("{stem}{}", &rest[original.len()..]), stem]
}
