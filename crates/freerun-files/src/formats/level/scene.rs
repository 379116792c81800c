//! Gathers what a reader finds, and makes parts of it.
//!
//! A reader hands over meshes in the level's own coordinates, as f64. Each becomes a part with f32
//! vertices about an f64 origin near its middle, so it is as exact far away as at the centre.

use std::collections::{BTreeMap, HashMap};

use freerun::{BodyKey, DVec3, Gravity, Line, Volume};
use xxhash_rust::xxh64::Xxh64;

use super::bounds::Bounds;
use super::hulls::Hulls;
use super::labels::SpawnHint;
use super::mesh::{Mesh, Renumbering};
use super::node::Node;
use super::options::check_position;
use super::{Entity, LevelOptions, Part, Place, Purpose, limits};

/// Origins lie on a grid of this many metres, so that neighbouring parts round their common
/// vertices alike, and a level around the origin keeps the very numbers of its file.
const ORIGIN_GRID: f64 = 64.0;
/// A mesh wider than twice this many metres is cut into cells, each with an origin of its own.
const CELL: f64 = 1024.0;
/// A mesh that is named as a spawn point is only a marker if it is at most this many metres across.
/// A larger one is part of the level, such as a room.
const MARKER_SIZE: f64 = 3.0;
const MOST_WARNINGS: usize = 20;
/// A direction is vertical if its horizontal part, squared, is under this share of the whole, squared.
const VERTICAL: f64 = 1e-8;

/// Which reader's rules apply.
///
/// A replay knows its level by a hash, so a fix that changes what a file's triangles are would shut
/// out the replays made before it. Each such fix is therefore left out of the earlier edition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edition {
    /// As version 0.1.0 read files, faults and all.
    First,
    Current,
}

/// What has been read so far.
pub(super) struct Scene {
    options: LevelOptions,
    pub edition: Edition,
    hulls: Hulls,
    pub parts: Vec<Part>,
    pub spawns: Vec<Place>,
    pub entities: Vec<Entity>,
    pub warnings: Vec<String>,
}

impl Scene {
    pub fn new(options: LevelOptions, edition: Edition) -> Self {
        Self {
            options,
            edition,
            hulls: Hulls::default(),
            parts: Vec::new(),
            spawns: Vec::new(),
            entities: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn root(&self) -> Node {
        Node::root(self.options.transform(), self.edition)
    }

    pub fn options(&self) -> &LevelOptions {
        &self.options
    }

    pub fn warn(&mut self, warning: String) {
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(warning),
            MOST_WARNINGS => self.warnings.push("further warnings were left out".into()),
            _ => {}
        }
    }

    /// Adds a spawn point that faces the way `node` does.
    pub fn add_spawn(&mut self, node: &Node, feet: DVec3) -> Result<(), String> {
        check_position(feet, &node.describe())?;
        let facing = node.transform.vector(self.options.forward());
        let level = facing.x * facing.x + facing.z * facing.z;
        // Pointing straight up or down, it has no heading but rounding error.
        let yaw = if level > VERTICAL * facing.dot(facing) {
            libm::atan2(0.0 - facing.x, 0.0 - facing.z).to_degrees()
        } else {
            0.0
        };
        self.spawns.push(Place::new(&node.path, feet, yaw as f32));
        Ok(())
    }

    /// Adds a zipline or a rail through `points`.
    pub fn add_line(
        &mut self,
        node: &Node,
        line: Line,
        mut points: Vec<DVec3>,
    ) -> Result<(), String> {
        points.iter().try_for_each(|&point| check_position(point, &node.describe()))?;
        points.dedup();
        let mut volume = Volume::default();
        let name = node.path.rsplit('/').next().filter(|name| !name.is_empty());
        (volume.name, volume.line) = (name.unwrap_or("line").into(), Some(line));
        let mut part = part(node, Mesh { vertices: points, triangles: Vec::new() });
        (part.solid, part.volume) = (false, Some(volume));
        self.parts.push(part);
        Ok(())
    }

    /// Gives the parts that were made of it.
    pub fn add_mesh(&mut self, node: &Node, mesh: Mesh) -> Result<&mut [Part], String> {
        if mesh.triangles.is_empty() {
            return Ok(&mut []);
        }
        let what = node.describe();
        for &vertex in &mesh.vertices {
            check_position(vertex, &what)?;
        }
        let bounds = Bounds::of(mesh.vertices.iter().copied());
        let is_marker = match node.spawn {
            SpawnHint::Declared | SpawnHint::Name => bounds.longest_side() <= MARKER_SIZE,
            SpawnHint::Prefix | SpawnHint::None => false,
        };
        if is_marker || node.spawn == SpawnHint::Declared {
            let centre = bounds.centre();
            let height = if is_marker { bounds.min.y } else { bounds.max.y };
            self.add_spawn(node, DVec3::new(centre.x, height, centre.z))?;
        }
        if self.edition == Edition::Current && bounds.longest_side() > limits::TRIANGLE_EXTENT {
            check_extents(&mesh, &what)?;
        }
        let first = self.parts.len();
        // A volume must stay closed.
        let is_wide = bounds.longest_side() > 2.0 * CELL && node.labels.own_volume().is_none();
        let pieces = if is_wide { cut_into_cells(mesh) } else { vec![mesh] };
        for piece in pieces {
            let mut part = part(node, piece);
            part.solid &= !is_marker;
            part.visible &= !is_marker;
            self.parts.push(part);
        }
        self.hulls.note(node, first..self.parts.len());
        Ok(&mut self.parts[first..])
    }

    /// Gives each part its key, and puts parts in an order of their own.
    ///
    /// Parts that share a path are told apart by a hash of all that they are, so that moving nodes
    /// about in the file changes nothing.
    pub fn settle(&mut self) {
        if self.edition == Edition::Current {
            self.hulls.replaced().for_each(|index| self.parts[index].solid = false);
        }
        let mut sharers = HashMap::<BodyKey, usize>::new();
        for part in &self.parts {
            *sharers.entry(part.key).or_default() += 1;
        }
        let mut twins = HashMap::<u64, usize>::new();
        for part in &mut self.parts {
            if sharers[&part.key] > 1 {
                let content = content_hash(part);
                let twin = twins.entry(content).or_default();
                part.key = BodyKey::named(&format!("{}\0{content:016x}\0{twin}", part.name));
                *twin += 1;
            }
        }
        self.parts.sort_by(|a, b| (&a.name, a.key.0).cmp(&(&b.name, b.key.0)));
        for part in self.parts.iter().filter(|part| part.has_body()) {
            if let Some(entity) = part.entity {
                self.entities[entity].bodies.push(part.key);
            }
        }
    }
}

fn check_extents(mesh: &Mesh, what: &str) -> Result<(), String> {
    let extent = |t: &[u32; 3]| Bounds::of(t.map(|i| mesh.vertices[i as usize])).longest_side();
    let widest = mesh.triangles.iter().map(extent).fold(0.0, f64::max);
    if widest <= limits::TRIANGLE_EXTENT {
        return Ok(());
    }
    let [widest, limit] = [widest, limits::TRIANGLE_EXTENT].map(|metres| metres / 1000.0);
    Err(format!("{what} has a triangle {widest:.1} km wide, beyond the limit of {limit} km"))
}

fn part(node: &Node, mesh: Mesh) -> Part {
    let bounds = Bounds::of(mesh.vertices.iter().copied());
    let on_grid = |c: f64| (c / ORIGIN_GRID).round() * ORIGIN_GRID + 0.0;
    let origin = DVec3::from(bounds.centre().to_array().map(on_grid));
    let mut part = Part::new(&node.path, origin, mesh);
    part.solid = node.labels.is_solid();
    part.visible = node.labels.is_visible();
    part.volume = node.labels.own_volume();
    match &mut part.volume {
        None => part.surface = node.labels.surface,
        Some(volume) => {
            if let Some(Gravity::Toward { point, .. }) = &mut volume.gravity {
                *point = origin.to(node.labels.centre.unwrap_or(bounds.centre()));
            }
            part.purpose = if volume.water { Purpose::Water } else { Purpose::Plain };
        }
    }
    part
}

fn cut_into_cells(mesh: Mesh) -> Vec<Mesh> {
    let mut cells = BTreeMap::<[i32; 3], Vec<[u32; 3]>>::new();
    for triangle in mesh.triangles {
        let middle = Bounds::of(triangle.map(|i| mesh.vertices[i as usize])).centre();
        let cell = middle.to_array().map(|c| (c / CELL).round() as i32);
        cells.entry(cell).or_default().push(triangle);
    }
    let mut renumbering = Renumbering::default();
    let piece = |triangles| {
        let mut piece = Mesh::default();
        renumbering.append(&mut piece, triangles, |i| mesh.vertices[i]);
        piece
    };
    cells.into_values().map(piece).collect()
}

fn content_hash(part: &Part) -> u64 {
    let mut hash = Xxh64::new(part.key.0);
    for coordinate in part.origin.to_array() {
        hash.update(&coordinate.to_le_bytes());
    }
    let velocities = [part.surface.conveyor, part.surface.launch].map(|v| v.to_array());
    for coordinate in
        [part.vertices.as_slice(), &velocities].map(<[_]>::as_flattened).into_iter().flatten()
    {
        hash.update(&coordinate.to_le_bytes());
    }
    for number in part.triangles.as_flattened().iter().chain([&part.surface.tag]) {
        hash.update(&number.to_le_bytes());
    }
    let surface = part.surface;
    let flags =
        [part.solid, part.visible, surface.no_wall_run, surface.no_grapple, surface.no_mantle];
    hash.update(&flags.map(u8::from));
    if surface.ladder {
        hash.update(b"ladder");
    }
    if let Some(volume) = part.volume {
        let effects = [volume.force, volume.current, volume.launch.unwrap_or_default()];
        effects.iter().flat_map(|v| v.to_array()).for_each(|c| hash.update(&c.to_le_bytes()));
        hash.update(volume.name.as_str().as_bytes());
    }
    hash.digest()
}
