//! Turns a primitive's list, strip or fan into triangles, morphed and skinned as the file rests.

use freerun::DVec3;

use super::accessor::{Accessor, Data};
use super::compression::DracoMesh;
use super::schema::{Attributes, Document, Primitive, Whole};
use crate::formats::level::affine::Affine;
use crate::formats::level::mesh::{Mesh, Renumbering};

/// glTF's primitive modes. Those below these are points and lines.
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    fn triangle_count(self, corners: usize) -> usize {
        match self {
            Self::List => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }

    fn corners(self, triangle: usize) -> [usize; 3] {
        let (i, odd) = (triangle, triangle % 2);
        match self {
            Self::List => [3 * i, 3 * i + 1, 3 * i + 2],
            Self::Strip => [i, i + 1 + odd, i + 2 - odd],
            Self::Fan => [i + 1, i + 2, 0],
        }
    }
}

/// A primitive's topology and positions, unless it is points or lines, or has no positions.
fn surface(primitive: &Primitive) -> Result<Option<(Topology, Whole)>, String> {
    let topology = match primitive.mode.map_or(TRIANGLES, |mode| mode.0) {
        0..TRIANGLES => return Ok(None),
        TRIANGLES => Topology::List,
        TRIANGLE_STRIP => Topology::Strip,
        TRIANGLE_FAN => Topology::Fan,
        other => return Err(format!("{other} is not a primitive mode")),
    };
    Ok(primitive.attributes.position.map(|at| (topology, at)))
}

/// How many triangles a primitive has, found without reading a buffer.
pub fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize, String> {
    let Some((topology, positions)) = surface(primitive)? else {
        return Ok(0);
    };
    let corners = primitive.indices.unwrap_or(positions);
    let corners = corners.pick(&document.accessors, "accessor")?;
    Ok(topology.triangle_count(corners.count.0))
}

/// A primitive whose ranges have been checked, in the pose that a viewer draws.
pub struct Surface<'a> {
    triangles: Vec<[u32; 3]>,
    positions: Accessor<'a, 3>,
    /// The morph targets that have a weight.
    morphs: Vec<(f64, Accessor<'a, 3>)>,
    /// Sets of four joints for each vertex, and their weights.
    influences: Vec<[Accessor<'a, 4>; 2]>,
    joints: &'a [Affine],
}

impl<'a> Surface<'a> {
    /// `weights` are those of the morph targets. `joints` lead to the level's coordinates, and are
    /// empty if it has no skin.
    pub fn open(
        data: &'a Data,
        primitive: &Primitive,
        weights: &[f64],
        joints: &'a [Affine],
    ) -> Result<Option<Self>, String> {
        let Some((topology, positions)) = surface(primitive)? else {
            return Ok(None);
        };
        let mut positions: Accessor<3> = data.accessor(positions)?;
        let mut influences = Vec::new();
        if !joints.is_empty() {
            for [joints, weights] in influence_sets(&primitive.attributes)? {
                influences.push([data.accessor(joints)?, data.accessor(weights)?]);
            }
        }
        // A plain copy comes first, so that a file is the same level with or without the decoder.
        let packed = positions
            .is_all_zero()
            .then(|| primitive.extensions.draco.get("its Draco compression"));
        let triangles = if let Some(packed) = packed.transpose()?.flatten() {
            let most = triangle_count(data.document, primitive)?;
            let mesh = DracoMesh::decode(data.view(packed.buffer_view)?, most)?;
            positions = positions.with_numbers(&mesh.attribute(packed.attributes.position, 3)?);
            let sets = influences.into_iter().zip(influence_sets(&packed.attributes)?);
            let decode = |list: Accessor<'a, 4>, id| {
                mesh.attribute(Some(id), 4).map(|numbers| list.with_numbers(&numbers))
            };
            let sets = sets.map(|([a, b], ids)| Ok([decode(a, ids[0])?, decode(b, ids[1])?]));
            influences = sets.collect::<Result<_, String>>()?;
            mesh.triangles()
        } else {
            plain_triangles(data, primitive, topology, positions.count)?
        };
        if let Some(index) =
            triangles.as_flattened().iter().find(|&&i| i as usize >= positions.count)
        {
            return Err(format!(
                "a triangle uses vertex {index}, but there are {}",
                positions.count
            ));
        }
        let morphs = morphs(primitive, weights)?.into_iter();
        let morphs = morphs.map(|(weight, offsets)| Ok((weight, data.accessor(offsets)?)));
        let morphs: Vec<(f64, Accessor<3>)> = morphs.collect::<Result<_, String>>()?;
        let counts = morphs.iter().map(|(_, offsets)| offsets.count);
        if counts
            .chain(influences.iter().flatten().map(|list| list.count))
            .any(|n| n < positions.count)
        {
            return Err("a morph target or a list of joints is shorter than the positions".into());
        }
        Ok(Some(Self { triangles, positions, morphs, influences, joints }))
    }

    /// Adds its triangles to `mesh`, placed by `transform` or by its skin, and still facing outward.
    pub fn append(&self, transform: &Affine, renumbering: &mut Renumbering, mesh: &mut Mesh) {
        let mut triangles = self.triangles.clone();
        if self
            .joints
            .first()
            .filter(|_| !self.influences.is_empty())
            .unwrap_or(transform)
            .mirrors()
        {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        renumbering.append(mesh, triangles, |index| {
            let mut point = DVec3::from(self.positions.get(index));
            for (weight, offsets) in &self.morphs {
                point += DVec3::from(offsets.get(index)) * *weight;
            }
            self.skinned(index, point).unwrap_or_else(|| transform.point(point))
        });
    }

    /// Where the joints take a vertex, unless none of them holds it.
    fn skinned(&self, index: usize, point: DVec3) -> Option<DVec3> {
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        for [joints, weights] in &self.influences {
            for (joint, weight) in joints.get(index).into_iter().zip(weights.get(index)) {
                if let Some(joint) = self.joints.get(joint as usize).filter(|_| weight > 0.0) {
                    sum += joint.point(point) * weight;
                    total += weight;
                }
            }
        }
        (total > 0.0).then(|| sum * (1.0 / total))
    }
}

/// The weight and the offsets of each morph target that moves the primitive.
pub fn morphs(primitive: &Primitive, weights: &[f64]) -> Result<Vec<(f64, Whole)>, String> {
    if weights.is_empty() {
        return Ok(Vec::new());
    }
    let targets = weights.iter().zip(primitive.targets.list("a morph target")?);
    let used = targets.filter(|(weight, _)| **weight != 0.0);
    Ok(used.filter_map(|(&weight, target)| Some((weight, target.position?))).collect())
}

fn influence_sets(attributes: &Attributes) -> Result<Vec<[Whole; 2]>, String> {
    let Attributes { joints_0, weights_0, joints_1, weights_1, .. } = attributes;
    let mut sets = Vec::new();
    for (joints, weights) in [(joints_0, weights_0), (joints_1, weights_1)] {
        let set = joints.get("JOINTS")?.zip(weights.get("WEIGHTS")?);
        sets.extend(set.map(|(&joints, &weights)| [joints, weights]));
    }
    Ok(sets)
}

fn plain_triangles(
    data: &Data,
    primitive: &Primitive,
    topology: Topology,
    vertices: usize,
) -> Result<Vec<[u32; 3]>, String> {
    let indices: Option<Accessor<1>> = primitive.indices.map(|i| data.accessor(i)).transpose()?;
    let vertex = |corner: usize| match indices.as_ref().map(|list| list.get(corner)[0]) {
        None => Ok(corner as u32),
        Some(index) if index >= 0.0 => Ok(index as u32),
        Some(index) => Err(format!("a triangle uses vertex {index}")),
    };
    let count = topology.triangle_count(indices.as_ref().map_or(vertices, |list| list.count));
    let mut triangles = Vec::with_capacity(count);
    for triangle in 0..count {
        let [a, b, c] = topology.corners(triangle);
        triangles.push([vertex(a)?, vertex(b)?, vertex(c)?]);
    }
    Ok(triangles)
}
