//! Turns a level's bare triangles into a mesh that [`Paint`](super::Paint) can rule and trim.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Faces whose normals have a smaller cosine than this meet in a crease.
const CREASE: f32 = 0.77;
/// The distance given for an edge that is no crease.
const FAR: f32 = 100.0;

/// A flat-shaded mesh. Its UVs are metres across each face, and its red, green and blue are the
/// metres to each edge of the triangle that is a crease.
pub fn mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Mesh {
    let faces: Vec<Face> = triangles
        .iter()
        .filter_map(|triangle| Face::new(triangle.map(|i| vertices[i as usize].into())))
        .collect();
    let creases = creases(&faces);
    let corners = || faces.iter().flat_map(|face| [0, 1, 2].map(|corner| (face, corner)));
    let positions: Vec<Vec3> = corners().map(|(face, i)| face.corners[i]).collect();
    let normals: Vec<Vec3> = corners().map(|(face, _)| face.normal).collect();
    let across: Vec<Vec2> = corners().map(|(face, i)| face.across(i)).collect();
    let to_creases: Vec<[f32; 4]> =
        corners().map(|(face, i)| face.to_creases(i, &creases)).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, across)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, to_creases)
}

/// An edge by its ends in millimetres, since files often repeat a vertex for each face.
type Edge = [[i32; 3]; 2];

fn creases(faces: &[Face]) -> HashMap<Edge, bool> {
    let mut first_normals = HashMap::new();
    let mut creases = HashMap::new();
    for face in faces {
        for edge in [0, 1, 2].map(|corner| face.edge_opposite(corner)) {
            let first = *first_normals.entry(edge).or_insert(face.normal);
            *creases.entry(edge).or_default() |= first.dot(face.normal) < CREASE;
        }
    }
    creases
}

struct Face {
    corners: [Vec3; 3],
    normal: Vec3,
}

impl Face {
    fn new(corners: [Vec3; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        Some(Self { corners, normal: (b - a).cross(c - a).try_normalize()? })
    }

    fn ends_opposite(&self, corner: usize) -> [Vec3; 2] {
        [1, 2].map(|step| self.corners[(corner + step) % 3])
    }

    fn edge_opposite(&self, corner: usize) -> Edge {
        let [a, b] =
            self.ends_opposite(corner).map(|end| (end * 1000.0).round().as_ivec3().to_array());
        [a.min(b), a.max(b)]
    }

    /// A corner, seen along the axis that the face is most nearly square to.
    fn across(&self, corner: usize) -> Vec2 {
        let point = self.corners[corner];
        [point.zy(), point.xz(), point.xy()][self.normal.abs().max_position()]
    }

    fn to_creases(&self, corner: usize, creases: &HashMap<Edge, bool>) -> [f32; 4] {
        let [red, green, blue] = [0, 1, 2].map(|edge| {
            let [a, b] = self.ends_opposite(edge);
            let distance = (self.corners[corner] - a).reject_from(b - a).length();
            if creases[&self.edge_opposite(edge)] { distance } else { FAR }
        });
        [red, green, blue, 1.0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crease_count(far_corner: [f32; 3]) -> usize {
        let [a, b, c] = [Vec3::ZERO, Vec3::Z, Vec3::X];
        let faces =
            [[a, b, c], [c, b, far_corner.into()]].map(|corners| Face::new(corners).unwrap());
        creases(&faces).values().filter(|&&crease| crease).count()
    }

    #[test]
    fn a_fold_is_a_crease_and_a_diagonal_is_not() {
        assert_eq!(crease_count([1.0, 0.0, 1.0]), 0);
        assert_eq!(crease_count([0.5, -1.0, 0.5]), 1);
    }
}
