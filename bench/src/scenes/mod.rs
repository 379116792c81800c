//! Levels made for one measurement each. All have a spawn point at the origin.

use std::f32::consts::TAU;
use std::fmt::Write;

use freerun::DVec3;
use freerun_files::{Level, LevelOptions};

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Adds `cells` by `cells` squares, each of two triangles, over the corners that `place` gives.
    fn sheet(&mut self, cells: u32, place: impl Fn(f32, f32) -> [f32; 3]) {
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

pub fn level(mesh: &Mesh) -> Level {
    let options = LevelOptions::default().with_spawn(DVec3::new(0.0, 0.05, 0.0));
    Level::from_bytes("scene.glb", &mesh.glb(), &options).expect("a made scene is valid")
}

/// A walled square that reaches `half` metres from the origin, with floor tiles of about 8 m.
pub fn room(half: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let across = |share: f32| half * (2.0 * share - 1.0);
    mesh.sheet((half / 4.0).ceil() as u32, |u, v| [across(u), 0.0, across(v)]);
    for side in [-half, half] {
        mesh.sheet(1, |u, v| [side, 6.0 * v, across(u)]);
        mesh.sheet(1, |u, v| [across(u), 6.0 * v, side]);
    }
    mesh
}

/// Rolling hills of at least this many triangles, on a 1 m grid. Larger ones only reach further.
pub fn hills(triangles: u32) -> Mesh {
    let cells = (f64::from(triangles / 2).sqrt().ceil() as u32).next_multiple_of(2);
    let mut mesh = Mesh::default();
    mesh.sheet(cells, |u, v| {
        let [x, z] = [u, v].map(|share| ((share - 0.5) * cells as f32).round());
        let y = 1.5 * (0.21 * x).sin() * (0.17 * z).sin() + 0.1 * (1.3 * x + 0.9 * z).sin();
        [x, y, z]
    });
    mesh
}

/// A walled room 12 m square, strewn with balls of 72 triangles each that overlap the floor and one
/// another. A character has about 500 triangles within a metre.
pub fn cluttered_room() -> Mesh {
    let mut mesh = room(6.0);
    for ball in 1..=320 {
        // Multiples of irrational numbers scatter evenly.
        let [x, z, size] = [0.754_877_7, 0.569_840_3, 0.618_034].map(|k| (k * ball as f32).fract());
        let (x, z, radius) = (12.0 * x - 6.0, 12.0 * z - 6.0, 0.08 + 0.25 * size * size);
        if x.hypot(z) > 0.8 {
            mesh.sheet(6, |u, v| {
                let ((sin, cos), (ring, down)) = ((TAU * u).sin_cos(), (TAU / 2.0 * v).sin_cos());
                [x + radius * ring * sin, radius * (0.5 - down), z + radius * ring * cos]
            });
        }
    }
    mesh
}
