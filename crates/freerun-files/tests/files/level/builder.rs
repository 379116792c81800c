//! Writes small glTF files.

use base64::Engine;
use freerun_files::Level;
use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;
/// A unit square that faces +Z, in the order of a fan.
pub const CORNERS: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node with mesh 0: the square of [`CORNERS`], as accessors 0 and 1.
    pub fn square() -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            }),
            buffer: Vec::new(),
        };
        file.floats(&CORNERS);
        file.accessor(&[0, 1, 2, 0, 2, 3], 5121, 6, "SCALAR");
        file
    }

    /// The square's file with these nodes, of which those that are nobody's child are the scene.
    pub fn with_nodes(nodes: Value) -> Self {
        let mut file = Self::square();
        file.json["nodes"] = nodes;
        file.json["scenes"] = json!([]);
        file
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.buffer.len();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let view = json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()});
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, count: usize, shape: &str) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape});
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let numbers = elements.as_flattened().iter();
        let bytes: Vec<u8> = numbers.flat_map(|n| n.to_le_bytes()).collect();
        self.accessor(&bytes, FLOAT, elements.len(), &format!("VEC{N}"))
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// The JSON, with its buffer at `uri`.
    pub fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn embedded(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.text(Some(&format!("data:application/gltf-buffer;base64,{data}")))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.text(None).into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |n: usize| (n as u32).to_le_bytes();
        let length = word(28 + json.len() + self.buffer.len());
        let header = [*b"glTF", word(2), length, word(json.len()), *b"JSON"];
        let chunk = [word(self.buffer.len()), *b"BIN\0"];
        [header.as_flattened(), &json, chunk.as_flattened(), &self.buffer].concat()
    }

    pub fn read(&self) -> freerun_files::Result<Level> {
        super::read("test.glb", self.glb())
    }

    #[track_caller]
    pub fn level(&self) -> Level {
        self.read().unwrap()
    }
}
