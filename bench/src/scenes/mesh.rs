//! Triangles, and the files that hold them.

use std::f32::consts::TAU;
use std::fmt::Write;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Adds `cells` by `cells` squares, each of two triangles, over the corners that `place` gives.
    pub fn sheet(&mut self, cells: u32, place: impl Fn(f32, f32) -> [f32; 3]) {
        let (first, row) = (self.vertices.len() as u32, cells + 1);
        let share = |i: u32| i as f32 / cells as f32;
        for i in 0..row * row {
            self.vertices.push(place(share(i / row), share(i % row)));
            if i / row < cells && i % row < cells {
                let a = first + i;
                self.triangles.extend([[a, a + 1, a + row], [a + 1, a + row + 1, a + row]]);
            }
        }
    }

    /// Adds a box between two corners.
    pub fn block(&mut self, low: [f32; 3], high: [f32; 3]) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 0.0), (axis, 1.0)]) {
            self.sheet(1, |u, v| {
                let mut shares = if side == 0.0 { [side, u, v] } else { [side, v, u] };
                shares.rotate_right(axis);
                std::array::from_fn(|at| low[at] + (high[at] - low[at]) * shares[at])
            });
        }
    }

    /// Adds an upright shape as a lathe would turn it, from its radius at each share of its height.
    pub fn turned(&mut self, foot: [f32; 3], height: f32, cells: u32, radius: impl Fn(f32) -> f32) {
        self.sheet(cells, |round, along| {
            // The first and last rings close the ends.
            let ring = (along * cells as f32).round();
            let up = ((ring - 1.0) / (cells - 2) as f32).clamp(0.0, 1.0);
            let radius = if ring == 0.0 || ring == cells as f32 { 0.0 } else { radius(up) };
            let (sin, cos) = (TAU * round).sin_cos();
            [foot[0] + radius * sin, foot[1] + height * up, foot[2] + radius * cos]
        });
    }

    pub fn obj(&self) -> Vec<u8> {
        let mut text = String::new();
        for [x, y, z] in &self.vertices {
            _ = writeln!(text, "v {x:.6} {y:.6} {z:.6}");
        }
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|i| i + 1);
            _ = writeln!(text, "f {a} {b} {c}");
        }
        text.into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        let positions = self.vertices.as_flattened().iter().map(|c| c.to_le_bytes());
        let indices = self.triangles.as_flattened().iter().map(|i| i.to_le_bytes());
        let buffer: Vec<u8> = positions.chain(indices).flatten().collect();
        let (vertices, corners) = (self.vertices.len(), 3 * self.triangles.len());
        let (split, length) = (12 * vertices, buffer.len());
        let mut json = format!(
            r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
            "buffers": [{{"byteLength": {length}}}],
            "bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
            "accessors": [
                {{"bufferView": 0, "componentType": 5126, "count": {vertices}, "type": "VEC3"}},
                {{"bufferView": 0, "componentType": 5125, "count": {corners}, "type": "SCALAR",
                  "byteOffset": {split}}}]}}"#
        )
        .into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |n: usize| (n as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + length), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(length), b"BIN\0", &buffer].concat()
    }
}
