//! Makes a scene's parts out of brushes.

use std::collections::BTreeMap;

use freerun::{BodyKey, Motion, Volume};

use super::brush::Brush;
use super::carve::{self, Piece};
use super::contents::Look;
use super::index::Budget;
use super::stitch::stitch;
use crate::formats::level::Purpose;
use crate::formats::level::mesh::{Mesh, Renumbering};
use crate::formats::level::node::Node;
use crate::formats::level::scene::Scene;

/// What a heap of brushes is.
#[derive(Clone, Copy)]
pub enum Matter<'m> {
    Fixed,
    Moving(&'m Motion),
    Illusion,
    /// The surface of a liquid.
    Liquid,
}

/// What the faces of one part have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Finish {
    owner: usize,
    look: Look,
    is_solid: bool,
    is_ladder: bool,
}

pub struct Builder<'s> {
    pub scene: &'s mut Scene,
    /// For each entity, its name and what its keys say.
    pub nodes: Vec<Node>,
    pub budget: Budget,
}

impl Builder<'_> {
    /// Adds the outside of some brushes, and gives the keys of the solid parts.
    pub fn add_outside(
        &mut self,
        brushes: &[Brush],
        matter: Matter,
    ) -> Result<Vec<BodyKey>, String> {
        let pieces = carve::outside(brushes, &mut self.budget)?;
        let stitched = stitch(pieces.iter().map(|piece| &piece.polygon), &mut self.budget)?;
        let mut finishes = BTreeMap::<Finish, Vec<[u32; 3]>>::new();
        for (piece, triangles) in pieces.iter().zip(stitched.triangles) {
            if let Some(finish) = Finish::of(piece, matter) {
                finishes.entry(finish).or_default().extend(triangles);
            }
        }
        let (first, mut renumbering) = (self.scene.parts.len(), Renumbering::default());
        for (finish, triangles) in finishes {
            let mut mesh = Mesh::default();
            renumbering.append(&mut mesh, triangles, |i| stitched.vertices[i]);
            let node = finish.node(&self.nodes[finish.owner], matter);
            for part in self.scene.add_mesh(&node, mesh)? {
                part.entity = Some(finish.owner);
                match matter {
                    Matter::Moving(motion) => part.motion = Some(motion.clone()),
                    Matter::Liquid => part.purpose = Purpose::Water,
                    Matter::Fixed | Matter::Illusion => {}
                }
            }
        }
        let solid = self.scene.parts[first..].iter().filter(|part| part.solid);
        Ok(solid.map(|part| part.key).collect())
    }

    /// Adds a volume that is not drawn, under the name of `node`.
    pub fn add_volume(
        &mut self,
        mut node: Node,
        entity: Option<usize>,
        volume: Volume,
        mesh: Mesh,
    ) -> Result<(), String> {
        node.labels.volume = Some(volume);
        node.labels.set_collision_only(true);
        self.scene.add_mesh(&node, mesh)?.iter_mut().for_each(|part| part.entity = entity);
        Ok(())
    }
}

/// Every face of some brushes. Each is closed, which is all that a volume needs.
pub fn whole(brushes: &[Brush]) -> Mesh {
    let mut mesh = Mesh::default();
    for face in brushes.iter().flat_map(|brush| &brush.faces) {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(&face.polygon);
        let others = first + 2..mesh.vertices.len() as u32;
        mesh.triangles.extend(others.map(|corner| [first, corner - 1, corner]));
    }
    mesh
}

impl Finish {
    /// `None` if the piece is neither drawn nor solid.
    fn of(piece: &Piece, matter: Matter) -> Option<Self> {
        let is_solid = match matter {
            Matter::Fixed => !piece.is_covered,
            // Only a body can move, so every visible piece of a mover must be a body.
            Matter::Moving(_) => true,
            Matter::Illusion | Matter::Liquid => false,
        };
        let (owner, is_ladder) = (piece.brush.owner, piece.brush.is_ladder && is_solid);
        (is_solid || piece.look == Look::Drawn).then_some(Self {
            owner,
            look: piece.look,
            is_solid,
            is_ladder,
        })
    }

    fn node(self, entity: &Node, matter: Matter) -> Node {
        let look = match (self.look, matter) {
            (_, Matter::Liquid) => "surface",
            (Look::Drawn, Matter::Fixed) if !self.is_solid => "behind clip",
            (Look::Drawn, _) => "",
            (Look::Skip, _) => "skip",
            (Look::Clip, _) => "clip",
            (Look::Sky, _) => "sky",
        };
        let mut node = entity.member(look).member(if self.is_ladder { "ladder" } else { "" });
        let labels = &mut node.labels;
        if !self.is_solid {
            labels.set_visual_only(true);
        } else if self.look != Look::Drawn {
            labels.set_collision_only(true);
        }
        // An invisible wall cannot be hooked. The sky cannot be mantled or run along either.
        labels.surface.no_grapple |= matches!(self.look, Look::Clip | Look::Sky);
        labels.surface.no_wall_run |= self.look == Look::Sky;
        labels.surface.no_mantle |= self.look == Look::Sky;
        labels.surface.ladder |= self.is_ladder;
        node
    }
}
