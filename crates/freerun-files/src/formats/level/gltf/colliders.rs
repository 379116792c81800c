//! The part of the first pass that gives a node a shape other than its mesh.

use freerun::DVec3;

use super::limits;
use super::physics::{Geometry, Physics};
use super::schema::{self, Whole};
use super::walk::{Piece, Placement, Use, Walk};
use crate::formats::level::affine::Affine;
use crate::formats::level::bounds::Bounds;
use crate::formats::level::extras;
use crate::formats::level::mesh::Mesh;
use crate::formats::level::node::Node;
use crate::formats::level::scene::Edition;

/// The side of a volume that has no mesh: that of Blender's cube, whose corners are at ±1.
const EMPTY_SIZE: f64 = 2.0;

/// What `source` has of `KHR_physics_rigid_bodies`.
pub fn physics(source: &schema::Node, edition: Edition) -> Result<Option<&Physics>, String> {
    match edition {
        Edition::First => Ok(None),
        Edition::Current => source.extensions.physics.get("KHR_physics_rigid_bodies"),
    }
}

impl<'d> Walk<'d, '_> {
    /// Adds a node's collider and trigger. The meshes of the node and below it are then only drawn.
    pub fn add_physics(&mut self, index: Whole, node: &mut Node) -> Result<(), String> {
        let source = &self.document.nodes[index.0];
        let Some(body) = physics(source, node.edition)? else {
            return Ok(());
        };
        let mut is_shaped = false;
        if let Some(geometry) = body.collider.as_ref().and_then(|collider| collider.geometry()) {
            let mut collider = node.clone();
            (collider.labels.is_only_looks, collider.labels.line) = (false, None);
            collider.labels.volume = collider.labels.volume.filter(|_| body.trigger.is_none());
            collider.labels.set_collision_only(true);
            is_shaped |= self.add_geometry(index, geometry, collider)?;
        }
        if let Some(trigger) = &body.trigger {
            let own_mesh =
                source.mesh.map(|mesh| Geometry { mesh: Some(mesh), ..Geometry::default() });
            let mut volume = node.clone();
            (volume.labels.is_only_looks, volume.labels.line) = (false, None);
            volume.labels.set_collision_only(true);
            // One with no geometry gathers the triggers below it.
            is_shaped |= match trigger.geometry().or(own_mesh) {
                Some(geometry) => self.add_geometry(index, geometry, volume)?,
                None => true,
            };
        }
        for child in source.children.iter().filter(|_| body.motion.is_some()) {
            let child = physics(child.pick(&self.document.nodes, "node")?, node.edition)?;
            is_shaped |= child.is_some_and(|child| child.collider.is_some());
        }
        node.labels.is_only_looks |= is_shaped;
        Ok(())
    }

    /// Gives a volume that has nothing else a box.
    pub fn add_empty_volume(&mut self, source: &schema::Node, node: &Node) -> Result<(), String> {
        let size = extras::get(&source.extras, "size").and_then(extras::point);
        self.add_shape(
            Mesh::cuboid(Bounds::centred(size.unwrap_or(DVec3::splat(EMPTY_SIZE)))),
            node,
        )
    }

    /// Whether it could be read.
    fn add_geometry(
        &mut self,
        index: Whole,
        geometry: Geometry,
        node: Node,
    ) -> Result<bool, String> {
        let document = self.document;
        let mut pieces = Vec::new();
        if let Some(shape) = geometry.shape {
            let extensions = document.extensions.get("KHR_implicit_shapes")?;
            let shapes =
                extensions.and_then(|all| all.shapes.as_ref()).map_or(&[][..], |list| &list.shapes);
            let shape = shape.pick(shapes, "physics shape")?;
            if let Some(mesh) = shape.mesh() {
                return self.add_shape(mesh, &node).map(|()| true);
            }
        } else if let Some(mesh) = geometry.mesh {
            pieces.push(self.piece(
                index,
                mesh.pick(&document.meshes, "mesh")?,
                node.transform,
                &node,
            )?);
        } else if let Some(top) = geometry.node {
            self.gather(top, node.transform, &node, 1, &mut pieces)?;
        }
        if pieces.is_empty() {
            self.scene.warn(format!(
                "the physics shape of {} is of no known kind, and was ignored",
                node.describe()
            ));
            return Ok(false);
        }
        let purpose = if geometry.convex_hull { Use::Hull } else { Use::Shape };
        self.placements.push(Placement { node, pieces, purpose });
        Ok(true)
    }

    /// Lists the meshes of a node and of those below it, as if it stood at `transform`.
    fn gather(
        &mut self,
        index: Whole,
        transform: Affine,
        owner: &Node,
        depth: usize,
        pieces: &mut Vec<Piece<'d>>,
    ) -> Result<(), String> {
        limits::check(depth, limits::NODE_DEPTH, "nested nodes")?;
        self.count(1, 0)?;
        let document = self.document;
        let source = index.pick(&document.nodes, "node")?;
        if let Some(mesh) = source.mesh {
            pieces.push(self.piece(
                index,
                mesh.pick(&document.meshes, "mesh")?,
                transform,
                owner,
            )?);
        }
        source.children.iter().try_for_each(|&child| {
            let transform = transform.after(&child.pick(&document.nodes, "node")?.transform());
            self.gather(child, transform, owner, depth + 1, pieces)
        })
    }

    fn add_shape(&mut self, mut mesh: Mesh, node: &Node) -> Result<(), String> {
        self.count(1, mesh.triangles.len())?;
        mesh.vertices.iter_mut().for_each(|vertex| *vertex = node.transform.point(*vertex));
        if node.transform.mirrors() {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.scene.add_mesh(node, mesh).map(drop)
    }
}
