//! Reads glTF 2.0 and GLB: the default scene, in its rest pose.
//!
//! A first pass walks the nodes and counts what they ask for, so that a file past a limit is
//! refused before any of it is built. A second bakes each node's transform into its mesh.

mod accessor;
mod buffers;
mod container;
mod primitive;
mod schema;

use std::path::Path;

use self::accessor::{Accessor, Data};
use self::buffers::Fetch;
use self::container::Container;
use self::schema::{Document, InstanceAttributes, Whole};
use super::affine::Affine;
use super::labels::SpawnHint;
use super::limits;
use super::scene::{Mesh, Node, Renumbering, Scene};
use crate::{Error, Result};

/// Adds the file's meshes and spawn points to `scene`.
pub(super) fn read(path: &Path, bytes: &[u8], fetch: Fetch, scene: &mut Scene) -> Result<()> {
    let container = Container::open(path, bytes)?;
    let document = container.document(path)?;
    let placements = Walk::run(&document, scene).map_err(|cause| Error::new(path, cause))?;
    let buffers = buffers::load(&document, container.binary, fetch);
    let data = Data { document: &document, buffers: &buffers };
    let mut renumbering = Renumbering::default();
    for placement in placements {
        let mesh = placement.bake(data, &mut renumbering).map_err(|cause| {
            Error::new(path, format!("{cause} (in {})", placement.node.describe()))
        })?;
        (scene.add_mesh(&placement.node, mesh)).map_err(|cause| Error::new(path, cause))?;
    }
    Ok(())
}

/// The files that [`read`] will fetch.
pub(super) fn buffer_paths(path: &Path, bytes: &[u8]) -> Result<Vec<String>> {
    let container = Container::open(path, bytes)?;
    Ok(buffers::paths(&container.document(path)?))
}

/// A node with a mesh.
struct Placement<'d> {
    node: Node,
    mesh: &'d schema::Mesh,
    instances: Option<&'d InstanceAttributes>,
    copies: usize,
}

impl Placement<'_> {
    fn bake(&self, data: Data, renumbering: &mut Renumbering) -> Result<Mesh, String> {
        let transforms = match self.instances {
            None => vec![self.node.transform],
            Some(instances) => {
                let translations = Attribute::open(data, instances.translation, [0.0; 3])?;
                let rotations = Attribute::open(data, instances.rotation, [0.0; 4])?;
                let scales = Attribute::open(data, instances.scale, [1.0; 3])?;
                let place =
                    |i| Affine::from_parts(translations.get(i), rotations.get(i), scales.get(i));
                (0..self.copies).map(|i| self.node.transform.after(&place(i))).collect()
            }
        };
        let mut mesh = Mesh::default();
        for transform in &transforms {
            for primitive in &self.mesh.primitives {
                primitive::append(data, primitive, transform, renumbering, &mut mesh)?;
            }
        }
        Ok(mesh)
    }
}

/// One of the lists that place instances, and what stands in for it when it is absent.
struct Attribute<'a, const N: usize>(Option<Accessor<'a, N>>, [f64; N]);

impl<'a, const N: usize> Attribute<'a, N> {
    fn open(data: Data<'a>, index: Option<Whole>, absent: [f64; N]) -> Result<Self, String> {
        Ok(Self(index.map(|i| data.accessor(i)).transpose()?, absent))
    }

    fn get(&self, instance: usize) -> [f64; N] {
        self.0.as_ref().map_or(self.1, |list| list.get(instance))
    }
}

/// The first pass.
struct Walk<'d, 's> {
    document: &'d Document<'d>,
    scene: &'s mut Scene,
    visited: Vec<bool>,
    placements: Vec<Placement<'d>>,
    primitives: usize,
    triangles: usize,
}

impl<'d> Walk<'d, '_> {
    fn run(document: &'d Document<'d>, scene: &mut Scene) -> Result<Vec<Placement<'d>>, String> {
        let root = Node::root(scene.options());
        let mut walk = Walk {
            document,
            scene,
            visited: vec![false; document.nodes.len()],
            placements: Vec::new(),
            primitives: 0,
            triangles: 0,
        };
        for index in roots(document)? {
            walk.visit(index, &root, 1)?;
        }
        Ok(walk.placements)
    }

    fn visit(&mut self, index: Whole, parent: &Node, depth: usize) -> Result<(), String> {
        limits::check(depth, limits::NODE_DEPTH, "nested nodes")?;
        let document = self.document;
        let source = index.pick(&document.nodes, "node")?;
        if std::mem::replace(&mut self.visited[index.0], true) {
            return Err(format!("node {} has two parents, or is inside itself", index.0));
        }
        let mesh = source.mesh.map(|i| i.pick(&document.meshes, "mesh"));
        let mesh = mesh.transpose()?;
        let node = self.node(source, mesh, parent);
        match (mesh, node.spawn) {
            (Some(mesh), _) => self.place(node.clone(), source, mesh)?,
            (None, SpawnHint::None) => {}
            // With children it is a group, such as `spawn_room`.
            (None, SpawnHint::Prefix) if !source.children.is_empty() => {}
            (None, _) => self.scene.add_spawn(&node, node.transform.origin)?,
        }
        let mut children = source.children.iter();
        children.try_for_each(|&child| self.visit(child, &node, depth + 1))
    }

    fn node(&mut self, source: &schema::Node, mesh: Option<&schema::Mesh>, parent: &Node) -> Node {
        let name = source.name.as_deref().filter(|name| !name.is_empty());
        let name = Node::clip(name.or_else(|| mesh?.name.as_deref()).unwrap_or_default());
        let mut node = parent.child(name);
        let mut labels = node.labels;
        for extras in mesh.map(|mesh| &mesh.extras).into_iter().chain([&source.extras]) {
            labels.read_extras(extras, |key, expected| {
                let node = node.describe();
                (self.scene).warn(format!("`{key}` of {node} is not {expected}, and was ignored"));
            });
        }
        node.labels = labels;
        node.spawn = SpawnHint::of(name, &source.extras);
        node.transform = parent.transform.after(&match &source.matrix {
            Some(matrix) => Affine::from_matrix(matrix),
            None => {
                let scale = source.scale.unwrap_or([1.0; 3]);
                Affine::from_parts(source.translation, source.rotation, scale)
            }
        });
        node
    }

    fn place(
        &mut self,
        node: Node,
        source: &'d schema::Node,
        mesh: &'d schema::Mesh,
    ) -> Result<(), String> {
        let instances = source.extensions.instancing.as_ref().map(|i| &i.attributes);
        let mut copies = None;
        for list in
            instances.into_iter().flat_map(|i| [i.translation, i.rotation, i.scale]).flatten()
        {
            let count = list.pick(&self.document.accessors, "accessor")?.count.0;
            if copies.replace(count).is_some_and(|other| other != count) {
                return Err(format!("the instance lists of {} differ in length", node.describe()));
            }
        }
        let copies = copies.unwrap_or(1);
        let add = |total: usize, each: usize| total.saturating_add(each.saturating_mul(copies));

        self.primitives = add(self.primitives, mesh.primitives.len().max(1));
        limits::check(self.primitives, limits::PLACEMENTS, "placed meshes")?;
        if copies == 0 {
            return Ok(());
        }
        for primitive in &mesh.primitives {
            self.triangles =
                add(self.triangles, primitive::triangle_count(self.document, primitive)?);
        }
        limits::check(self.triangles, limits::TRIANGLES, "triangles, counting each instance")?;
        self.placements.push(Placement { node, mesh, instances, copies });
        Ok(())
    }
}

/// The top nodes of the default scene, or of the first, or of a file that has no scenes.
fn roots(document: &Document) -> Result<Vec<Whole>, String> {
    if !document.scenes.is_empty() {
        let scene = document.scene.unwrap_or_default();
        return Ok(scene.pick(&document.scenes, "scene")?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for child in document.nodes.iter().flat_map(|node| &node.children) {
        if let Some(is_root) = is_root.get_mut(child.0) {
            *is_root = false;
        }
    }
    Ok((0..is_root.len()).filter(|&i| is_root[i]).map(Whole).collect())
}
