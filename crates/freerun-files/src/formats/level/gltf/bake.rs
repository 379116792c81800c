//! The second pass: reads the buffers, and makes each placement's mesh in the level's coordinates.

use std::collections::BTreeMap;

use freerun::DVec3;

use super::accessor::{Accessor, Data};
use super::hierarchy::Hierarchy;
use super::lines;
use super::primitive::Surface;
use super::schema::{Primitive, Whole};
use super::walk::{Piece, Placement, Use};
use crate::formats::level::affine::Affine;
use crate::formats::level::convex;
use crate::formats::level::mesh::{Mesh, Renumbering};
use crate::formats::level::scene::Scene;

pub struct Baker<'a> {
    data: &'a Data<'a>,
    hierarchy: Hierarchy<'a>,
    /// From the file's coordinates to the level's.
    root: Affine,
    /// The joints of each skin that has been needed.
    skins: BTreeMap<usize, Vec<Affine>>,
    renumbering: Renumbering,
}

impl<'a> Baker<'a> {
    pub fn new(data: &'a Data<'a>, root: Affine) -> Self {
        let hierarchy = Hierarchy::of(data.document);
        Self { data, hierarchy, root, skins: BTreeMap::new(), renumbering: Renumbering::default() }
    }

    pub fn add(&mut self, placement: &Placement, scene: &mut Scene) -> Result<(), String> {
        let Placement { node, pieces, purpose } = placement;
        let locate = |cause| format!("{cause} (in {})", node.describe());
        let (mut mesh, mut instances) = (Mesh::default(), Vec::new());
        for piece in pieces.iter().filter(|piece| piece.copies > 0) {
            instances = self.instances(piece).map_err(locate)?;
            self.append(piece, &instances, &mut mesh).map_err(locate)?;
        }
        if *purpose != Use::Mesh {
            let hull = (*purpose == Use::Hull).then(|| convex::hull(&mesh.vertices));
            if let Some(None) = hull {
                let node = node.describe();
                scene.warn(format!(
                    "{node} is too flat or too detailed for a convex hull, so its mesh is used"
                ));
            }
            return scene.add_mesh(node, hull.flatten().unwrap_or(mesh)).map(drop);
        }
        let mut primitives = pieces.iter().flat_map(|piece| &piece.mesh.primitives);
        let colour = primitives.find_map(|primitive| self.colour(primitive));
        for part in scene.add_mesh(node, mesh)? {
            (part.node, part.colour) = (pieces.first().map(|piece| piece.index.0), colour);
            part.instances = instances.drain(..).map(Affine::to_matrix).collect();
        }
        let Some(line) = node.labels.line else {
            return Ok(());
        };
        let paths = self.paths(pieces).map_err(locate)?;
        if paths.is_empty() {
            scene.warn(lines::pathless(node));
        }
        paths.into_iter().try_for_each(|points| scene.add_line(node, line, points))
    }

    fn paths(&self, pieces: &[Piece]) -> Result<Vec<Vec<DVec3>>, String> {
        let mut edges = Vec::new();
        for piece in pieces.iter().filter(|piece| piece.copies > 0) {
            for primitive in &piece.mesh.primitives {
                let own = lines::edges(self.data, primitive)?.into_iter();
                edges.extend(own.map(|edge| edge.map(|end| piece.transform.point(end))));
            }
        }
        Ok(lines::chain(&edges))
    }

    fn append(
        &mut self,
        piece: &Piece,
        instances: &[Affine],
        mesh: &mut Mesh,
    ) -> Result<(), String> {
        if let Some(skin) = piece.skin.filter(|skin| !self.skins.contains_key(&skin.0)) {
            self.skins.insert(skin.0, self.joints(skin)?);
        }
        let joints = piece.skin.map_or(&[][..], |skin| &self.skins[&skin.0]);
        let open = |primitive| Surface::open(self.data, primitive, piece.weights, joints);
        let surfaces = piece.mesh.primitives.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let copies = instances.iter().map(|instance| piece.transform.after(instance));
        for transform in copies.chain(instances.is_empty().then_some(piece.transform)) {
            for surface in surfaces.iter().flatten() {
                surface.append(&transform, &mut self.renumbering, mesh);
            }
        }
        Ok(())
    }

    /// Where each copy is within its node. There are none if the node is not instanced.
    fn instances(&self, piece: &Piece) -> Result<Vec<Affine>, String> {
        let Some(instancing) = &piece.source.extensions.instancing else {
            return Ok(Vec::new());
        };
        let lists = &instancing.attributes;
        let translations = Attribute::open(self.data, lists.translation, [0.0; 3])?;
        let rotations = Attribute::open(self.data, lists.rotation, [0.0; 4])?;
        let scales = Attribute::open(self.data, lists.scale, [1.0; 3])?;
        let place = |i| Affine::from_parts(translations.get(i), rotations.get(i), scales.get(i));
        Ok((0..piece.copies).map(place).collect())
    }

    /// For each joint, the transform from the mesh as it was bound to the level's coordinates.
    fn joints(&self, skin: Whole) -> Result<Vec<Affine>, String> {
        let skin = skin.pick(self.data.document.skins.list("a skin")?, "skin")?;
        let identity = Affine::IDENTITY.to_matrix().map(f64::from);
        let binds = Attribute::open(self.data, skin.inverse_bind_matrices, identity)?;
        if binds.0.as_ref().is_some_and(|list| list.count < skin.joints.len()) {
            return Err("a skin has more joints than inverse bind matrices".into());
        }
        let joint = |(index, &node)| {
            let bind = Affine::from_matrix(&binds.get(index));
            Ok(self.root.after(&self.hierarchy.transform(node)?).after(&bind))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn colour(&self, primitive: &Primitive) -> Option<[f32; 4]> {
        let materials = self.data.document.materials.list("a material").ok()?;
        let material = materials.get(primitive.material.get("a material").ok()??.0)?;
        material.pbr_metallic_roughness.as_ref()?.base_color_factor
    }
}

/// A list that may be absent, and what stands in for its elements then.
struct Attribute<'a, const N: usize>(Option<Accessor<'a, N>>, [f64; N]);

impl<'a, const N: usize> Attribute<'a, N> {
    fn open(data: &'a Data, index: Option<Whole>, absent: [f64; N]) -> Result<Self, String> {
        Ok(Self(index.map(|i| data.accessor(i)).transpose()?, absent))
    }

    fn get(&self, index: usize) -> [f64; N] {
        self.0.as_ref().map_or(self.1, |list| list.get(index))
    }
}
