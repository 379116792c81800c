//! What a level file cannot say for itself.

use std::path::{Path, PathBuf};

use freerun::DVec3;

use super::affine::Affine;
use super::{Entity, disk, limits};
use crate::{Error, Result};

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UpAxis {
    /// Y, as in glTF and in Freerun.
    #[default]
    Y,
    /// Z, as in Blender, 3ds Max and most CAD programs. The file's +Y becomes -Z, which is forward.
    Z,
}

/// How to read a level file.
///
/// The default is the format's own units and axes, and the file's own spawn points: metres with Y
/// up, or for a `.map` 32 units to the metre with Z up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelOptions {
    scale: Option<f64>,
    up: Option<UpAxis>,
    spawn: Option<DVec3>,
    parent_folders: u8,
    classes: Option<Classes>,
}

#[derive(Clone, Copy, Debug)]
struct Classes(fn(&mut Entity));

impl PartialEq for Classes {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0)
    }
}

impl LevelOptions {
    /// Sets the metres in one unit of the file: 0.01 for centimetres.
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets the axis that points up in the file.
    #[must_use]
    pub fn with_up(self, up: UpAxis) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Replaces the level's spawn points with this one, in the loaded level's metres with Y up.
    #[must_use]
    pub fn with_spawn(self, feet: DVec3) -> Self {
        Self { spawn: Some(feet), ..self }
    }

    /// Passes each [`Entity`] of a `.map` through `classes` before it is read, so that a game can
    /// give a class of its own one of ours, or our keys.
    ///
    /// A replay cannot store a function. Load its level with these options, and compare the hashes.
    #[must_use]
    pub fn with_classes(self, classes: fn(&mut Entity)) -> Self {
        Self { classes: Some(Classes(classes)), ..self }
    }

    /// Lets a glTF's buffers be anywhere within the folder that is `count` above the level's own.
    #[must_use]
    pub fn with_parent_folders(self, count: u8) -> Self {
        Self { parent_folders: count, ..self }
    }

    /// Lets the buffers of the file `level` be anywhere within `root`, a folder that holds it.
    pub fn with_root(self, level: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<Self> {
        let (level, root) = (level.as_ref(), root.as_ref());
        let count = disk::depth_within(level, root).map_err(|cause| {
            Error::new(level, format!("cannot have the root folder `{}`: {cause}", root.display()))
        })?;
        Ok(self.with_parent_folders(count))
    }

    /// The root folder of the file `level`, if it is not that file's own folder.
    pub fn root(&self, level: impl AsRef<Path>) -> Option<PathBuf> {
        let is_above = self.parent_folders > 0;
        is_above.then(|| disk::root(level.as_ref(), self.parent_folders).ok()).flatten()
    }

    /// The metres in one unit of the file, or 1 if that was not given.
    pub fn scale(&self) -> f64 {
        self.scale.unwrap_or(1.0)
    }

    /// The axis that points up in the file, or Y if that was not given.
    pub fn up(&self) -> UpAxis {
        self.up.unwrap_or_default()
    }

    /// The scale, unless it is left to the format.
    pub(crate) fn given_scale(&self) -> Option<f64> {
        self.scale
    }

    /// The up axis, unless it is left to the format.
    pub(crate) fn given_up(&self) -> Option<UpAxis> {
        self.up
    }

    /// The spawn point that replaces the level's own, if any.
    pub fn spawn(&self) -> Option<DVec3> {
        self.spawn
    }

    /// With a format's own scale and up axis, where none was given.
    pub(super) fn or_format(self, scale: f64, up: UpAxis) -> Self {
        Self { scale: self.scale.or(Some(scale)), up: self.up.or(Some(up)), ..self }
    }

    pub(super) fn map_class(&self, entity: &mut Entity) {
        self.classes.iter().for_each(|classes| classes.0(entity));
    }

    pub(super) fn parent_folders(&self) -> u8 {
        self.parent_folders
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if !(self.scale() > 0.0 && self.scale().is_finite()) {
            return Err(format!("the scale must be a number above 0, not {}", self.scale()));
        }
        self.spawn.map_or(Ok(()), |feet| check_position(feet, "the spawn point"))
    }

    /// From the file's coordinates to the level's.
    pub(super) fn transform(&self) -> Affine {
        let axes = match self.up() {
            UpAxis::Y => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            UpAxis::Z => [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]],
        };
        Affine { axes: axes.map(|axis| DVec3::from(axis) * self.scale()), origin: DVec3::ZERO }
    }

    /// The way that an unturned node faces, in the file's coordinates.
    pub(super) fn forward(&self) -> DVec3 {
        match self.up() {
            UpAxis::Y => DVec3::new(0.0, 0.0, -1.0),
            UpAxis::Z => DVec3::new(0.0, 1.0, 0.0),
        }
    }
}

/// Refuses a position, described as `what`, that is out of range or not a number.
pub(super) fn check_position(position: DVec3, what: &str) -> Result<(), String> {
    let coordinates = position.to_array();
    match coordinates.iter().find(|c| c.is_nan() || c.abs() > limits::COORDINATE) {
        None => Ok(()),
        Some(c) if c.is_finite() => Err(format!(
            "{what} has the coordinate {c:e}, beyond the limit of {} m",
            limits::COORDINATE
        )),
        Some(_) => Err(format!("{what} has a coordinate that is not a finite number")),
    }
}
