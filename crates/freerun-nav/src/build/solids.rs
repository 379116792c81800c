//! Telling the outside of a solid from its inside.
//!
//! Every triangle has two sides, so the bottom of a box is a floor within it, and the ground goes
//! on under every rock. Nobody can get there. Winding cannot be trusted in general, so only a shell
//! that is closed, wound outward, and not round the whole level counts as a solid.

use std::collections::BTreeMap;

use freerun::{DVec3, PrimitiveId, World};

use super::bounds::Bounds;
use super::facets::each_primitive;
use crate::lattice::Lattice;

/// The faces of a world's solids.
pub(super) struct Solids {
    /// Sorted, each with whether it faces upward.
    faces: Vec<(PrimitiveId, bool)>,
}

impl Solids {
    pub fn of(world: &World, lattice: &Lattice) -> Self {
        let mut shells: Vec<Shell> = Vec::new();
        for (body, solid) in world.bodies(0) {
            let mut triangles = Vec::new();
            each_primitive(solid, lattice, |index, corners, _| {
                triangles.push((PrimitiveId { body, index }, corners))
            });
            shells.extend(Shell::all(&triangles));
        }
        let level =
            Bounds::around(shells.iter().flat_map(|shell| [shell.bounds.min, shell.bounds.max]));
        let is_room =
            |shell: &Shell| shell.bounds.min == level.min && shell.bounds.max == level.max;
        let solids = shells
            .into_iter()
            .filter(|shell| shell.is_closed && shell.volume > 0.0 && !is_room(shell));
        let mut faces: Vec<(PrimitiveId, bool)> = solids.flat_map(|shell| shell.faces).collect();
        faces.sort_unstable();
        Self { faces }
    }

    /// Whether a face is on top of a solid, or on its underside. For any other face, `None`.
    pub fn faces_up(&self, face: PrimitiveId) -> Option<bool> {
        self.faces.binary_search_by_key(&face, |(id, _)| *id).ok().map(|at| self.faces[at].1)
    }
}

/// Triangles that hang together by their corners.
struct Shell {
    faces: Vec<(PrimitiveId, bool)>,
    bounds: Bounds,
    is_closed: bool,
    /// Six times what it holds, and negative if it is wound inward.
    volume: f64,
}

impl Shell {
    fn all(triangles: &[(PrimitiveId, [DVec3; 3])]) -> Vec<Self> {
        let mut numbers: BTreeMap<[u64; 3], usize> = BTreeMap::new();
        let mut number = |corner: DVec3| {
            let next = numbers.len();
            *numbers.entry((corner + DVec3::ZERO).to_array().map(f64::to_bits)).or_insert(next)
        };
        let corners: Vec<[usize; 3]> =
            triangles.iter().map(|(_, corners)| corners.map(&mut number)).collect();
        let mut parents: Vec<usize> = (0..numbers.len()).collect();
        for &[a, b, c] in &corners {
            let [a, b, c] = [a, b, c].map(|corner| root(&mut parents, corner));
            (parents[b], parents[c]) = (a, a);
        }
        let mut order: Vec<(usize, usize)> = corners
            .iter()
            .zip(0..)
            .map(|(corners, at)| (root(&mut parents, corners[0]), at))
            .collect();
        order.sort_unstable();
        let shells = order.chunk_by(|a, b| a.0 == b.0).map(|members| {
            // In a closed shell each edge is gone along as often one way as the other.
            let sides = members.iter().flat_map(|&(_, at)| {
                [0, 1, 2].map(|side| (corners[at][side], corners[at][(side + 1) % 3]))
            });
            let (mut forth, mut back): (Vec<_>, Vec<_>) =
                sides.map(|(a, b)| ((a, b), (b, a))).unzip();
            forth.sort_unstable();
            back.sort_unstable();
            let faces = || members.iter().map(|&(_, at)| triangles[at]);
            let (origin, normal) =
                (triangles[members[0].1].1[0], |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a));
            Self {
                faces: faces().map(|(id, corners)| (id, normal(corners).y > 0.0)).collect(),
                bounds: Bounds::around(faces().flat_map(|(_, corners)| corners)),
                is_closed: forth == back,
                volume: faces()
                    .map(|(_, corners)| (corners[0] - origin).dot(normal(corners)))
                    .sum::<f64>()
                    - FLAT_VOLUME,
            }
        });
        shells.collect()
    }
}

/// A sheet with a face for each side is closed, and holds less than this.
const FLAT_VOLUME: f64 = 1e-3;

fn root(parents: &mut [usize], mut corner: usize) -> usize {
    while parents[corner] != corner {
        parents[corner] = parents[parents[corner]];
        corner = parents[corner];
    }
    corner
}
