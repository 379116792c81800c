//! Which node is whose parent, for what refers to nodes by number: joints and animations.

use super::limits;
use super::schema::{Document, Whole};
use crate::formats::level::affine::Affine;

pub struct Hierarchy<'d> {
    document: &'d Document<'d>,
    parents: Vec<Option<Whole>>,
}

impl<'d> Hierarchy<'d> {
    pub fn of(document: &'d Document<'d>) -> Self {
        let mut parents = vec![None; document.nodes.len()];
        for (index, node) in document.nodes.iter().enumerate() {
            for child in &node.children {
                if let Some(parent) = parents.get_mut(child.0) {
                    *parent = Some(Whole(index));
                }
            }
        }
        Self { document, parents }
    }

    /// The top nodes of the default scene, or of the first, or of a file that has no scenes.
    pub fn roots(&self) -> Result<Vec<Whole>, String> {
        let Document { scene, scenes, .. } = self.document;
        if !scenes.is_empty() {
            return Ok(scene.unwrap_or_default().pick(scenes, "scene")?.nodes.clone());
        }
        Ok((0..self.parents.len()).filter(|&i| self.parents[i].is_none()).map(Whole).collect())
    }

    /// A node, its parent, and so on to the top.
    pub fn lineage(&self, node: Whole) -> Result<Vec<Whole>, String> {
        node.pick(&self.parents, "node")?;
        let lineage = std::iter::successors(Some(node), |node| self.parents[node.0]);
        let lineage: Vec<Whole> = lineage.take(limits::NODE_DEPTH + 1).collect();
        limits::check(lineage.len(), limits::NODE_DEPTH, "nested nodes")?;
        Ok(lineage)
    }

    /// From a node's coordinates to the file's.
    pub fn transform(&self, node: Whole) -> Result<Affine, String> {
        let locals = self.lineage(node)?.into_iter().map(|i| self.document.nodes[i.0].transform());
        Ok(locals.fold(Affine::IDENTITY, |inner, outer| outer.after(&inner)))
    }
}
