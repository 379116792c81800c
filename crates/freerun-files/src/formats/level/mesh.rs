//! Triangles on their way from a file to a part.

use freerun::DVec3;

use super::bounds::Bounds;

/// Triangles in the level's coordinates.
#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub(super) fn cuboid(Bounds { min, max }: Bounds) -> Self {
        /// Corner `i` is at the high end of axis `a` if bit `a` of `i` is set.
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let ends = [min.to_array(), max.to_array()];
        let corner = |bits: usize| [0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]).into();
        let triangles = FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Self { vertices: (0..8).map(corner).collect(), triangles: triangles.collect() }
    }
}

/// Copies triangles into a mesh along with only the vertices that they use.
#[derive(Default)]
pub(super) struct Renumbering {
    /// For each source vertex, one more than its index in the mesh; 0 between calls.
    slots: Vec<u32>,
    used: Vec<u32>,
}

impl Renumbering {
    pub fn append(
        &mut self,
        mesh: &mut Mesh,
        mut triangles: Vec<[u32; 3]>,
        vertex: impl Fn(usize) -> DVec3,
    ) {
        for index in triangles.as_flattened_mut() {
            let source = *index as usize;
            if source >= self.slots.len() {
                self.slots.resize(source + 1, 0);
            }
            if self.slots[source] == 0 {
                self.used.push(*index);
                self.slots[source] = (mesh.vertices.len() + self.used.len()) as u32;
            }
            *index = self.slots[source] - 1;
        }
        mesh.vertices.extend(self.used.drain(..).map(|source| {
            self.slots[source as usize] = 0;
            vertex(source as usize)
        }));
        if mesh.triangles.is_empty() {
            mesh.triangles = triangles;
        } else {
            mesh.triangles.append(&mut triangles);
        }
    }
}
