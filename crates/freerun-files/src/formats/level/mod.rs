//! Levels: read from glTF, GLB or OBJ, or made in code.
//!
//! A reader hands meshes and spawn points to a `Scene`, which makes parts of them. The solid parts
//! are the bodies of the level's world.

mod affine;
mod bounds;
mod disk;
mod floor;
mod gltf;
mod labels;
mod limits;
mod obj;
mod options;
mod part;
mod place;
mod polygon;
mod scene;

use std::path::Path;
use std::{fmt, io};

use freerun::{DVec3, World};

use self::bounds::Bounds;
pub use self::options::{LevelOptions, UpAxis};
pub use self::part::{Part, Purpose};
pub use self::place::{Checkpoint, Place};
pub(crate) use self::polygon::Triangulator;
pub(crate) use self::scene::Mesh;
use self::scene::Scene;
use crate::formats::source;
use crate::{Error, Result};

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
    pub(crate) stations: Vec<Place>,
    pub(crate) checkpoints: Vec<Checkpoint>,
    warnings: Vec<String>,
}

impl Level {
    /// The name that [`Level::load`] takes for the built-in [course](Self::course).
    pub const COURSE: &str = "course";

    /// Loads a `.glb`, `.gltf` or `.obj` file, or the built-in course if `path` is `course`.
    pub fn load(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Self> {
        let path = path.as_ref();
        options.check().map_err(|cause| Error::new(path, cause))?;
        if let Some(make) = crate::built_in::named(path) {
            if options.scale() != 1.0 || options.up() != UpAxis::Y {
                return Err(Error::new(path, "a built-in level cannot be scaled or turned"));
            }
            return Ok(make().with_spawn(options.spawn()));
        }
        let format = Format::of(path)?;
        // The file's bytes are freed before the world is built, which lowers the peak of memory.
        let scene =
            format.read(path, &source::read(path, limits::FILE_BYTES)?, options, |buffer| {
                disk::read_beside(path, buffer)
            })?;
        Self::from_scene(path, scene)
    }

    /// Reads a file that is in memory and needs no other. `name` gives the format, by its extension.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        options: &LevelOptions,
    ) -> Result<Self> {
        let alone = |_: &str| Err(io::Error::other("the level was given without its folder"));
        Self::from_bytes_with(name, bytes, options, alone)
    }

    /// As [`Level::from_bytes`], with `fetch` to give the files that [`Level::buffer_paths`] lists.
    pub fn from_bytes_with(
        name: impl AsRef<Path>,
        bytes: &[u8],
        options: &LevelOptions,
        fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let name = name.as_ref();
        options.check().map_err(|cause| Error::new(name, cause))?;
        Self::from_scene(name, Format::of(name)?.read(name, bytes, options, fetch)?)
    }

    /// The other files that a level file refers to for its geometry, for an engine to fetch ahead.
    ///
    /// Each is relative to the level's folder and within it, with `/` between its parts.
    pub fn buffer_paths(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Vec<String>> {
        match Format::of(name.as_ref())? {
            Format::Gltf => gltf::buffer_paths(name.as_ref(), bytes),
            Format::Obj => Ok(Vec::new()),
        }
    }

    /// What characters collide with: one body for each solid part.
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

    /// The first spawn point.
    pub fn spawn(&self) -> &Place {
        &self.spawns[0]
    }

    /// The spawn points. There is at least one: a level without any gets one on its floor.
    pub fn spawns(&self) -> &[Place] {
        &self.spawns
    }

    /// Places to try one move at, each with a hint. Only the course has any.
    pub fn stations(&self) -> &[Place] {
        &self.stations
    }

    /// The gates of a timed run in order, from start to finish. Only the course has any.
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
        &self.warnings
    }

    /// With no `spawns`, the caller must add one.
    pub(crate) fn from_parts(parts: Vec<Part>, spawns: Vec<Place>) -> Result<Self, String> {
        let mut world = World::new();
        for part in parts.iter().filter(|part| part.is_solid()) {
            let inserted = part.body().and_then(|body| world.insert(part.key(), body));
            inserted.map_err(|cause| format!("{cause} (in `{}`)", part.name()))?;
        }
        Ok(Self {
            hash: world.fingerprint(),
            world,
            bounds: Bounds::of(parts.iter().flat_map(Part::points)),
            parts,
            spawns,
            stations: Vec::new(),
            checkpoints: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// Empty space, with a spawn point at the origin.
    pub(crate) fn empty() -> Self {
        let origin = Place::new("origin", DVec3::ZERO, 0.0);
        let level = Self::from_parts(Vec::new(), vec![origin]).expect("no part can be at fault");
        Self { bounds: Bounds::of([DVec3::ZERO]), ..level }
    }

    /// The level with more solid parts.
    pub(crate) fn with_parts(mut self, parts: &[Part]) -> Result<Self, freerun::Error> {
        if parts.is_empty() {
            return Ok(self);
        }
        for part in parts {
            self.world.insert(part.key(), part.body()?)?;
        }
        self.parts.extend_from_slice(parts);
        self.bounds = Bounds::of(self.parts.iter().flat_map(Part::points));
        self.hash = self.world.fingerprint();
        Ok(self)
    }

    fn from_scene(path: &Path, mut scene: Scene) -> Result<Self> {
        if scene.parts.is_empty() {
            return Err(Error::new(path, "has no triangles"));
        }
        scene.settle();
        let spawn = scene.options().spawn();
        let level = Self::from_parts(scene.parts, scene.spawns);
        let mut level = level.map_err(|cause| Error::new(path, cause))?.with_spawn(spawn);
        level.warnings = scene.warnings;
        if level.spawns.is_empty() {
            level.spawn_on_floor();
        }
        Ok(level)
    }

    fn with_spawn(mut self, feet: Option<DVec3>) -> Self {
        if let Some(feet) = feet {
            self.spawns = vec![Place::new("given", feet, 0.0)];
        }
        self
    }

    fn spawn_on_floor(&mut self) {
        let place = floor::find(self).unwrap_or_else(|| {
            let warning = "it has no spawn point and no floor with room to stand, so characters \
                           start above it; check its scale and its up axis";
            self.warnings.push(warning.into());
            let centre = self.bounds.centre();
            Place::new("above", DVec3::new(centre.x, self.bounds.max.y, centre.z), 0.0)
        });
        self.spawns.push(place);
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

#[derive(Clone, Copy)]
enum Format {
    Gltf,
    Obj,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match source::extension(path).as_str() {
            "glb" | "gltf" => Ok(Self::Gltf),
            "obj" => Ok(Self::Obj),
            _ => Err(Error::new(
                path,
                "is not a level: expected a .glb, .gltf or .obj file, or `course`",
            )),
        }
    }

    fn read(
        self,
        path: &Path,
        bytes: &[u8],
        options: &LevelOptions,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Scene> {
        source::check_size(path, bytes.len() as u64, limits::FILE_BYTES)?;
        if bytes.starts_with(b"version https://git-lfs") {
            let cause = "is a Git LFS pointer, not the level itself; run `git lfs pull`";
            return Err(Error::new(path, cause));
        }
        let mut scene = Scene::new(*options);
        match self {
            Self::Gltf => gltf::read(path, bytes, &mut fetch, &mut scene)?,
            Self::Obj => obj::read(path, &source::text(bytes), &mut scene)?,
        }
        Ok(scene)
    }
}
