//! The most that a level file may ask for. Each is far above what a game's level holds, and is
//! checked before the work or the memory that it guards is spent.

/// Bytes in a level file, and in all of a glTF's buffers together.
pub(super) const FILE_BYTES: u64 = 1 << 30;
/// Triangles, counting each copy of an instanced mesh.
pub(super) const TRIANGLES: usize = 20_000_000;
/// Vertices in one accessor or one OBJ file.
pub(super) const VERTICES: usize = 3 * TRIANGLES;
/// Placed meshes: OBJ groups, or glTF primitives times the nodes and instances that use them.
pub(super) const PLACEMENTS: usize = 1_000_000;
/// Nodes above and including any one node.
pub(super) const NODE_DEPTH: usize = 256;
/// Corners of one OBJ face.
pub(super) const FACE_CORNERS: usize = 10_000;
/// Faces of one brush, and of all the brushes of a `.map`.
pub(super) const BRUSH_FACES: usize = 1024;
pub(super) const MAP_FACES: usize = 5_000_000;
/// Metres from the origin along any axis, after scaling.
pub(super) const COORDINATE: f64 = freerun::limits::MAX_COORDINATE;
/// Metres across one triangle: what a shape can hold, less the cell that its middle may be anywhere in.
pub(super) const TRIANGLE_EXTENT: f64 = 2.0 * freerun::limits::MAX_SHAPE_SIZE as f64 - 2000.0;
/// Morph targets in use, times the triangles that they move.
pub(super) const MORPHED_TRIANGLES: usize = 5 * TRIANGLES;

/// Refuses a `count` of `what` that is over its `limit`.
pub(super) fn check(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count <= limit { Ok(()) } else { Err(format!("has more than the limit of {limit} {what}")) }
}
