//! Levels: read from glTF, GLB, OBJ or `.map`, or made in code.
//!
//! A reader hands meshes and spawn points to a `Scene`, which makes parts of them. The solid parts
//! are the bodies of the level's world.

mod affine;
mod bounds;
mod convex;
mod disk;
mod entity;
mod extras;
mod floor;
mod gltf;
mod hulls;
mod labels;
mod limits;
mod load;
mod map;
mod mesh;
mod node;
mod obj;
mod options;
mod part;
mod place;
mod polygon;
mod scene;
mod volumes;

use std::fmt;
use std::path::PathBuf;

use freerun::{DVec3, World};

use self::bounds::Bounds;
pub use self::convex::convex_hull;
pub use self::entity::Entity;
use self::floor::Search;
pub use self::gltf::{clip_from_bytes, load_clip};
pub(crate) use self::mesh::Mesh;
pub use self::options::{LevelOptions, UpAxis};
pub use self::part::{Part, Purpose};
pub use self::place::{Checkpoint, Place};
pub(crate) use self::polygon::Triangulator;

/// A place to move in: its collision world, the meshes that it was made of, and where to start.
///
/// One file gives the same bits on every machine, whether it is loaded from a path or from bytes.
///
/// ```
/// use freerun_files::{Level, LevelOptions};
///
/// let floor = b"v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4";
/// let level = Level::from_bytes("floor.obj", floor, &LevelOptions::default())?;
/// assert_eq!(level.triangle_count(), 2);
/// assert!(level.spawn().position.y < 0.02);
/// # Ok::<(), freerun_files::Error>(())
/// ```
#[derive(Clone)]
pub struct Level {
    world: World,
    parts: Vec<Part>,
    bounds: Bounds,
    hash: u64,
    spawns: Vec<Place>,
    /// Stands in for `spawns` if the file has none.
    search: Option<Search>,
    pub(crate) stations: Vec<Place>,
    pub(crate) checkpoints: Vec<Checkpoint>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    entities: Vec<Entity>,
}

impl Level {
    /// The name that [`Level::load`] takes for the built-in [course](Self::course).
    pub const COURSE: &str = "course";

    /// What characters collide with: one body for each solid part, and its volumes.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world alone, to add bodies to.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Every mesh, solid or not.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Every entity of a `.map` file, in the order of the file. Other levels have none.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// The first spawn point.
    pub fn spawn(&self) -> &Place {
        &self.spawns()[0]
    }

    /// The spawn points. There is at least one: a level without any gets one on its floor, which
    /// is searched for when it is first asked for.
    pub fn spawns(&self) -> &[Place] {
        self.search.as_ref().map_or(&self.spawns, |search| &search.outcome(self).spawns)
    }

    /// Places to try one move at, each with a hint. Only built-in levels have any.
    pub fn stations(&self) -> &[Place] {
        &self.stations
    }

    /// The gates of a timed run in order, from start to finish. Only built-in levels have any.
    pub fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    /// The triangles of all parts as they were read, those without area included.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles().len()).sum()
    }

    /// The least and the greatest corner of the box around all parts.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        (self.bounds.min, self.bounds.max)
    }

    /// The level's identity: the [fingerprint](World::fingerprint) of its world.
    ///
    /// Spawn points, looks, and the order of nodes in the file do not change it.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// What was odd about the file but did not stop it from loading. Print each with
    /// [`plain`](crate::plain), since it may quote the file.
    pub fn warnings(&self) -> &[String] {
        self.search.as_ref().map_or(&self.warnings, |search| &search.outcome(self).warnings)
    }

    /// As [`Level::warnings`], without starting the search for a floor to learn whether it fails.
    #[doc(hidden)]
    pub fn warnings_so_far(&self) -> &[String] {
        let outcome = self.search.as_ref().and_then(Search::finished);
        outcome.map_or(&self.warnings, |outcome| &outcome.warnings)
    }

    /// The files that [`Level::load`] read it from: the level's own, and then its buffers.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// With no `spawns`, the caller must add one.
    pub(crate) fn from_parts(parts: Vec<Part>, spawns: Vec<Place>) -> Result<Self, String> {
        let mut world = World::new();
        for part in parts.iter().filter(|part| part.has_body()) {
            let inserted = part.body().and_then(|body| world.insert(part.key(), body));
            inserted.map_err(|cause| format!("{cause} (in {})", node::describe(part.name())))?;
        }
        Ok(Self {
            hash: world.fingerprint(),
            world,
            bounds: Bounds::of(parts.iter().flat_map(Part::points)),
            parts,
            spawns,
            search: None,
            stations: Vec::new(),
            checkpoints: Vec::new(),
            warnings: Vec::new(),
            files: Vec::new(),
            entities: Vec::new(),
        })
    }

    /// Empty space, with a spawn point at the origin.
    pub(crate) fn empty() -> Self {
        let origin = Place::new("origin", DVec3::ZERO, 0.0);
        let level = Self::from_parts(Vec::new(), vec![origin]).expect("no part can be at fault");
        Self { bounds: Bounds::of([DVec3::ZERO]), ..level }
    }

    /// The level with more solid parts or volumes.
    pub(crate) fn with_parts(mut self, parts: &[Part]) -> Result<Self, freerun::Error> {
        if parts.is_empty() {
            return Ok(self);
        }
        if let Some(search) = &mut self.search {
            search.confine(&self.world, self.parts.len());
        }
        for part in parts {
            self.world.insert(part.key(), part.body()?)?;
        }
        self.parts.extend_from_slice(parts);
        self.bounds = Bounds::of(self.parts.iter().flat_map(Part::points));
        self.hash = self.world.fingerprint();
        Ok(self)
    }

    fn with_spawn(mut self, feet: Option<DVec3>) -> Self {
        if let Some(feet) = feet {
            (self.spawns, self.search) = (vec![Place::new("given", feet, 0.0)], None);
        }
        self
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("hash", &format_args!("{:016x}", self.hash))
            .field("parts", &self.parts.len())
            .field("triangles", &self.triangle_count())
            .finish_non_exhaustive()
    }
}
