//! Reads Wavefront OBJ: vertices, faces, and the names of objects and groups.
//!
//! Texture coordinates, normals, materials, lines and points say nothing about collision and are
//! passed over, so a missing `.mtl` file is never noticed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use freerun::DVec3;
use serde_json::Value;

use super::affine::Affine;
use super::labels::SpawnHint;
use super::mesh::{Mesh, Renumbering};
use super::node::Node;
use super::options::check_position;
use super::polygon::Triangulator;
use super::scene::Scene;
use super::{limits, volumes};
use crate::{Error, Result};

/// Adds the file's meshes and spawn points to `scene`.
pub(super) fn read(path: &Path, text: &str, scene: &mut Scene) -> Result<()> {
    let mut reader = Reader {
        transform: scene.options().transform(),
        vertices: Vec::new(),
        groups: vec![Group::default()],
        current: 0,
        object: String::new(),
        groups_of_object: HashMap::new(),
        triangles: 0,
        highest: (0, 0),
        has_surfaces: false,
    };
    for (line, statement) in statements(text) {
        reader
            .statement(line, &statement)
            .map_err(|cause| Error::new(path, cause).at_line(line))?;
    }
    let (highest, line) = reader.highest;
    let count = reader.vertices.len();
    if highest > count {
        let cause = format!("a face uses vertex {highest}, but the file has {count}");
        return Err(Error::new(path, cause).at_line(line));
    }
    reader.finish(scene).map_err(|cause| Error::new(path, cause))
}

/// The lines of `text` with their numbers. A vertex or face that ends in `\` goes on in the next.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.split(line_end).map(str::trim_ascii));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut statement = Cow::Borrowed(first);
        while statement.ends_with('\\') && first.starts_with(['v', 'f']) {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.extend(lines.next().map(|(_, line)| line));
        }
        Some((number, statement))
    })
}

/// Faces are kept whole until the end, because one may use vertices that come after it.
#[derive(Default)]
struct Group {
    object: String,
    name: String,
    corners: Vec<u32>,
    face_sizes: Vec<u16>,
}

struct Reader {
    transform: Affine,
    vertices: Vec<DVec3>,
    groups: Vec<Group>,
    current: usize,
    object: String,
    /// Exporters go back to a group each time that its material comes round again.
    groups_of_object: HashMap<String, usize>,
    triangles: usize,
    /// The highest vertex number that a face uses, and that face's line.
    highest: (usize, usize),
    has_surfaces: bool,
}

impl Reader {
    fn statement(&mut self, line: usize, statement: &str) -> Result<(), String> {
        let mut words = statement.split_ascii_whitespace();
        let keyword = words.next().unwrap_or_default();
        let name = || Node::clip(statement[keyword.len()..].trim_ascii());
        let numbers = words.take_while(|word| !word.starts_with('#'));
        match keyword {
            "v" => self.vertex(numbers),
            "f" => self.face(line, numbers),
            "o" => {
                self.object = name().to_owned();
                self.groups_of_object.clear();
                self.enter_group("")
            }
            "g" => self.enter_group(name()),
            "surf" => {
                self.has_surfaces = true;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Whatever follows the third number is a weight or a colour.
    fn vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let mut position = [0.0; 3];
        for coordinate in &mut position {
            let word = words.next().ok_or("a vertex needs three coordinates")?;
            *coordinate = word.parse().map_err(|_| {
                let hint = if word.contains(',') {
                    "; OBJ has decimal points, and spaces between numbers"
                } else {
                    ""
                };
                format!("`{}` is not a number{hint}", Node::clip(word))
            })?;
        }
        let position = self.transform.point(position.into());
        check_position(position, "a vertex")?;
        self.vertices.push(position);
        limits::check(self.vertices.len(), limits::VERTICES, "vertices")
    }

    fn face<'a>(
        &mut self,
        line: usize,
        words: impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
        let group = &mut self.groups[self.current];
        let mut size = 0;
        for word in words {
            let number = vertex_number(word, self.vertices.len())?;
            if number > self.highest.0 {
                self.highest = (number, line);
            }
            group.corners.push(number as u32 - 1);
            size += 1;
            limits::check(size, limits::FACE_CORNERS, "corners in a face")?;
        }
        if size < 3 {
            // Some exporters write loose edges and points as faces.
            group.corners.truncate(group.corners.len() - size);
            return Ok(());
        }
        group.face_sizes.push(size as u16);
        self.triangles += size - 2;
        limits::check(self.triangles, limits::TRIANGLES, "triangles")
    }

    fn enter_group(&mut self, name: &str) -> Result<(), String> {
        let next = self.groups.len();
        self.current = *self.groups_of_object.entry(name.to_owned()).or_insert(next);
        if self.current == next {
            self.groups.push(Group {
                object: self.object.clone(),
                name: name.to_owned(),
                ..Group::default()
            });
        }
        limits::check(next, limits::PLACEMENTS, "objects and groups")
    }

    fn finish(self, scene: &mut Scene) -> Result<(), String> {
        if self.has_surfaces {
            scene.warn("free-form surfaces were left out; export them as polygons".into());
        }
        let mut triangulator = Triangulator::default();
        let mut renumbering = Renumbering::default();
        for group in self.groups {
            let mut triangles = Vec::with_capacity(group.face_sizes.len());
            let mut rest = group.corners.as_slice();
            for &size in &group.face_sizes {
                let (corners, later) = rest.split_at(size.into());
                triangulator.cut(corners, &self.vertices, &mut triangles);
                rest = later;
            }
            let mut mesh = Mesh::default();
            renumbering.append(&mut mesh, triangles, |i| self.vertices[i]);

            let mut node = scene.root();
            for name in [&group.object, &group.name] {
                if !name.is_empty() {
                    let inherited = node.spawn;
                    node = node.member(name);
                    volumes::read(name, &Value::Null, false, &mut node, scene);
                    // Its edges are not read, so its faces stay what they are.
                    node.labels.line = None;
                    node.spawn = match SpawnHint::of(name, &Value::Null) {
                        SpawnHint::None => inherited,
                        hint => hint,
                    };
                }
            }
            scene.add_mesh(&node, mesh)?;
        }
        Ok(())
    }
}

/// The vertex, counted from 1, of a corner such as `7`, `7/2/5` or `-1//3`.
fn vertex_number(corner: &str, vertices_so_far: usize) -> Result<usize, String> {
    let digits = corner.bytes().position(|b| b == b'/');
    let written: i32 = corner[..digits.unwrap_or(corner.len())]
        .parse()
        .map_err(|_| format!("`{}` is not a vertex number", Node::clip(corner)))?;
    let size = written.unsigned_abs() as usize;
    match written {
        0 => Err("a face uses vertex 0, but OBJ counts from 1".into()),
        1.. => Ok(size),
        _ if size <= vertices_so_far => Ok(vertices_so_far + 1 - size),
        _ => {
            Err(format!("a face uses vertex {written}, but only {vertices_so_far} come before it"))
        }
    }
}
