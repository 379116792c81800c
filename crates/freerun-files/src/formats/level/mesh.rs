//! Triangles on their way from a file to a part.

use freerun::DVec3;

/// Triangles in the level's coordinates.
#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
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
