//! The first pass: what each node means, and whether the file stays within the limits.

use super::hierarchy::Hierarchy;
use super::schema::{self, Document, Whole};
use super::{colliders, limits, lines, primitive};
use crate::formats::level::affine::Affine;
use crate::formats::level::labels::SpawnHint;
use crate::formats::level::node::Node;
use crate::formats::level::scene::{Edition, Scene};
use crate::formats::level::{extras, volumes};

/// The meshes that make one part.
pub struct Placement<'d> {
    pub node: Node,
    pub pieces: Vec<Piece<'d>>,
    pub purpose: Use,
}

/// What a placement's meshes are to their node.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Mesh,
    /// Its collider or trigger.
    Shape,
    /// The same, by their convex hull.
    Hull,
}

/// A mesh as one node uses it.
pub struct Piece<'d> {
    /// The index of the node.
    pub index: Whole,
    pub source: &'d schema::Node,
    pub mesh: &'d schema::Mesh,
    /// From the mesh's coordinates to the level's.
    pub transform: Affine,
    pub copies: usize,
    pub skin: Option<Whole>,
    /// The weights of the morph targets.
    pub weights: &'d [f64],
}

/// Adds what needs no buffer to `scene`, and lists the rest.
pub fn run<'d>(document: &'d Document, scene: &mut Scene) -> Result<Vec<Placement<'d>>, String> {
    let root = scene.root();
    let mut walk = Walk {
        document,
        scene,
        visited: vec![false; document.nodes.len()],
        placements: Vec::new(),
        primitives: 0,
        triangles: 0,
        morphed: 0,
    };
    for index in Hierarchy::of(document).roots()? {
        walk.visit(index, &root, 1)?;
    }
    Ok(walk.placements)
}

pub struct Walk<'d, 's> {
    pub document: &'d Document<'d>,
    pub scene: &'s mut Scene,
    visited: Vec<bool>,
    pub placements: Vec<Placement<'d>>,
    primitives: usize,
    triangles: usize,
    morphed: usize,
}

impl<'d> Walk<'d, '_> {
    fn visit(&mut self, index: Whole, parent: &Node, depth: usize) -> Result<(), String> {
        limits::check(depth, limits::NODE_DEPTH, "nested nodes")?;
        let source = self.enter(index)?;
        let mesh = source.mesh.map(|i| i.pick(&self.document.meshes, "mesh")).transpose()?;
        let mut node = self.node(source, mesh, parent)?;
        self.add_physics(index, &mut node)?;
        self.add_listed_line(source, &mut node)?;
        if mesh.is_none()
            && source.children.is_empty()
            && node.labels.own_volume().is_some()
            && node.labels.volume != parent.labels.volume
        {
            self.add_empty_volume(source, &node)?;
        }
        if self.holds_its_marker(source, &node) {
            return self.place_marker(source, node);
        }
        match (mesh, node.spawn) {
            (Some(mesh), _) => {
                let pieces = vec![self.piece(index, mesh, node.transform, &node)?];
                self.placements.push(Placement { node: node.clone(), pieces, purpose: Use::Mesh });
            }
            (None, SpawnHint::None) => {}
            // With children it is a group, such as `spawn_room`.
            (None, SpawnHint::Prefix) if !source.children.is_empty() => {}
            (None, _) => self.scene.add_spawn(&node, node.transform.origin)?,
        }
        source.children.iter().try_for_each(|&child| self.visit(child, &node, depth + 1))
    }

    fn enter(&mut self, index: Whole) -> Result<&'d schema::Node, String> {
        let source = index.pick(&self.document.nodes, "node")?;
        if std::mem::replace(&mut self.visited[index.0], true) {
            return Err(format!("node {} has two parents, or is inside itself", index.0));
        }
        Ok(source)
    }

    fn node(
        &mut self,
        source: &schema::Node,
        mesh: Option<&schema::Mesh>,
        parent: &Node,
    ) -> Result<Node, String> {
        let name = source.own_name().or_else(|| mesh?.name.as_deref());
        let name = Node::clip(name.unwrap_or_default());
        let mut node = match source.own_name() {
            Some(_) => parent.child(name),
            None => parent.member(name),
        };
        node.spawn = SpawnHint::of(name, &source.extras);
        node.transform = parent.transform.after(&source.transform());
        if colliders::physics(source, node.edition)?.is_some_and(|body| body.trigger.is_some()) {
            volumes::mark(name, &mut node);
        }
        let is_named = |child: &Whole| {
            self.document.nodes.get(child.0).is_some_and(|c| c.own_name().is_some())
        };
        let is_group = source.children.iter().any(is_named);
        for extras in mesh.map(|mesh| &mesh.extras).into_iter().chain([&source.extras]) {
            extras::read(extras, &mut node, self.scene)?;
            volumes::read(name, extras, is_group, &mut node, self.scene);
        }
        Ok(node)
    }

    /// Adds a line whose points are not in a mesh.
    fn add_listed_line(&mut self, source: &schema::Node, node: &mut Node) -> Result<(), String> {
        let Some(line) = node.labels.line else {
            return Ok(());
        };
        if let Some(points) = lines::listed(self.document, source, node) {
            self.scene.add_line(node, line, points)?;
            (node.labels.line, node.labels.is_only_looks) = (None, true);
        } else if source.mesh.is_none() && source.children.is_empty() {
            self.scene.warn(lines::pathless(node));
        }
        Ok(())
    }

    /// Whether it is a spawn point whose mesh an optimiser has moved to nameless children.
    fn holds_its_marker(&self, source: &schema::Node, node: &Node) -> bool {
        let is_bare_mesh = |index: &Whole| {
            let child = self.document.nodes.get(index.0);
            child.is_some_and(|c| {
                c.own_name().is_none() && c.mesh.is_some() && c.children.is_empty()
            })
        };
        node.edition == Edition::Current
            && matches!(node.spawn, SpawnHint::Name | SpawnHint::Declared)
            && source.mesh.is_none()
            && !source.children.is_empty()
            && source.children.iter().all(is_bare_mesh)
    }

    fn place_marker(&mut self, source: &schema::Node, node: Node) -> Result<(), String> {
        let mut pieces = Vec::new();
        for &index in &source.children {
            let child = self.enter(index)?;
            let mesh = child.mesh.unwrap_or_default().pick(&self.document.meshes, "mesh")?;
            pieces.push(self.piece(
                index,
                mesh,
                node.transform.after(&child.transform()),
                &node,
            )?);
        }
        self.placements.push(Placement { node, pieces, purpose: Use::Mesh });
        Ok(())
    }

    /// Counts a use of a mesh toward the limits.
    pub fn piece(
        &mut self,
        index: Whole,
        mesh: &'d schema::Mesh,
        transform: Affine,
        node: &Node,
    ) -> Result<Piece<'d>, String> {
        let source = &self.document.nodes[index.0];
        let copies = self.copies(source, node)?;
        let mut piece = Piece { index, source, mesh, transform, copies, skin: None, weights: &[] };
        if node.edition == Edition::Current {
            piece.skin = source.skin.get("a node's skin")?.copied();
            let weights = source.weights.get("a morph weight")?;
            piece.weights = weights.map_or(mesh.weights.list("a morph weight")?, Vec::as_slice);
        }
        self.count(mesh.primitives.len().max(1).saturating_mul(copies), 0)?;
        for primitive in mesh.primitives.iter().filter(|_| copies > 0) {
            let triangles =
                primitive::triangle_count(self.document, primitive)?.saturating_mul(copies);
            self.count(0, triangles)?;
            if node.labels.line.is_some() {
                self.count(0, lines::corner_count(self.document, primitive)?)?;
            }
            let targets = primitive::morphs(primitive, piece.weights)?.len();
            self.morphed = self.morphed.saturating_add(triangles.saturating_mul(targets));
        }
        limits::check(self.morphed, limits::MORPHED_TRIANGLES, "triangles times morph targets")?;
        Ok(piece)
    }

    pub fn count(&mut self, primitives: usize, triangles: usize) -> Result<(), String> {
        self.primitives = self.primitives.saturating_add(primitives);
        self.triangles = self.triangles.saturating_add(triangles);
        limits::check(self.primitives, limits::PLACEMENTS, "placed meshes")?;
        limits::check(self.triangles, limits::TRIANGLES, "triangles, counting each instance")
    }

    fn copies(&self, source: &schema::Node, node: &Node) -> Result<usize, String> {
        let instances = source.extensions.instancing.iter().map(|i| &i.attributes);
        let mut copies = None;
        for list in instances.flat_map(|i| [i.translation, i.rotation, i.scale]).flatten() {
            let count = list.pick(&self.document.accessors, "accessor")?.count.0;
            if copies.replace(count).is_some_and(|other| other != count) {
                return Err(format!("the instance lists of {} differ in length", node.describe()));
            }
        }
        Ok(copies.unwrap_or(1))
    }
}
