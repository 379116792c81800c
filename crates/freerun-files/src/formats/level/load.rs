//! From a path or from bytes to a level, by way of the reader for its format.

use std::io;
use std::path::Path;

use super::floor::Search;
use super::scene::{Edition, Scene};
use super::{Level, LevelOptions, Place, UpAxis, disk, gltf, limits, map, obj};
use crate::formats::source;
use crate::{Error, Result};

impl Level {
    /// The extensions of the files that are levels, in lower case.
    pub(crate) const EXTENSIONS: &[&str] = &["glb", "gltf", "obj", "map"];

    /// Loads a `.glb`, `.gltf`, `.obj` or `.map` file, or the built-in level that `path` names.
    pub fn load(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Self> {
        Self::load_edition(path.as_ref(), options, Edition::Current)
    }

    /// The level that version 0.1.0 made of a file, which is the one that its replays know.
    pub(crate) fn load_as_released(path: &Path, options: &LevelOptions) -> Result<Self> {
        Self::load_edition(path, options, Edition::First)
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
        let scene = Format::of(name)?.read(name, bytes, options, Edition::Current, fetch)?;
        Self::from_scene(name, scene)
    }

    /// The other files that a level file refers to for its geometry, for an engine to fetch ahead.
    ///
    /// Each is relative to the level's folder and within it, with `/` between its parts.
    pub fn buffer_paths(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Vec<String>> {
        Self::buffer_paths_with(name, bytes, &LevelOptions::default())
    }

    /// As [`Level::buffer_paths`]. A path may start with `../` as often as the options
    /// [allow](LevelOptions::with_parent_folders).
    pub fn buffer_paths_with(
        name: impl AsRef<Path>,
        bytes: &[u8],
        options: &LevelOptions,
    ) -> Result<Vec<String>> {
        match Format::of(name.as_ref())? {
            Format::Gltf => gltf::buffer_paths(name.as_ref(), bytes, options.parent_folders()),
            _ => Ok(Vec::new()),
        }
    }

    fn load_edition(path: &Path, options: &LevelOptions, edition: Edition) -> Result<Self> {
        options.check().map_err(|cause| Error::new(path, cause))?;
        if let Some(make) = crate::built_in::named(path) {
            if options.scale() != 1.0 || options.up() != UpAxis::Y {
                return Err(Error::new(path, "a built-in level cannot be scaled or turned"));
            }
            return Ok(make().with_spawn(options.spawn()));
        }
        let format = Format::of(path)?;
        let mut files = vec![path.to_owned()];
        let fetch = |buffer: &str| {
            let (file, bytes) = disk::read_beside(path, options.parent_folders(), buffer)?;
            files.push(file);
            Ok(bytes)
        };
        // The file's bytes are freed before the world is built, which lowers the peak of memory.
        let scene =
            format.read(path, &source::read(path, limits::FILE_BYTES)?, options, edition, fetch)?;
        Ok(Self { files, ..Self::from_scene(path, scene)? })
    }

    fn from_scene(path: &Path, mut scene: Scene) -> Result<Self> {
        if scene.parts.is_empty() {
            return Err(Error::new(path, "has no triangles"));
        }
        scene.settle();
        let spawn = scene.options().spawn();
        let search = scene.spawns.is_empty().then(Search::new);
        let level = Self::from_parts(scene.parts, scene.spawns);
        let level = level.map_err(|cause| Error::new(path, cause))?;
        Ok(Self { search, warnings: scene.warnings, entities: scene.entities, ..level }
            .with_spawn(spawn))
    }
}

#[derive(Clone, Copy)]
enum Format {
    Gltf,
    Obj,
    Map,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match source::extension(path).as_str() {
            "glb" | "gltf" => Ok(Self::Gltf),
            "obj" => Ok(Self::Obj),
            "map" => Ok(Self::Map),
            _ => Err(Error::new(
                path,
                "is not a level: expected a .glb, .gltf or .obj file, a .map, or `course`",
            )),
        }
    }

    fn read(
        self,
        path: &Path,
        bytes: &[u8],
        options: &LevelOptions,
        edition: Edition,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Scene> {
        source::check_size(path, bytes.len() as u64, limits::FILE_BYTES)?;
        if bytes.starts_with(b"version https://git-lfs") {
            let cause = "is a Git LFS pointer, not the level itself; run `git lfs pull`";
            return Err(Error::new(path, cause));
        }
        let options = match self {
            Self::Map => options.or_format(map::UNIT, UpAxis::Z),
            Self::Gltf | Self::Obj => *options,
        };
        let mut scene = Scene::new(options, edition);
        match self {
            Self::Gltf => gltf::read(path, bytes, &mut fetch, &mut scene)?,
            Self::Obj => obj::read(path, &source::text(bytes), &mut scene)?,
            // A map has its own order of spawn points.
            Self::Map => return map::read(path, &source::text(bytes), &mut scene).map(|()| scene),
        }
        scene.spawns.sort_by(Place::by_name);
        Ok(scene)
    }
}
