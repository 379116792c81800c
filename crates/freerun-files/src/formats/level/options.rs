//! What a level file cannot say for itself.

use freerun::DVec3;

use super::affine::Affine;
use super::limits;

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

/// How to read a level file. The default is metres, Y up, and the file's own spawn points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelOptions {
    scale: f64,
    up: UpAxis,
    spawn: Option<DVec3>,
}

impl Default for LevelOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: UpAxis::Y, spawn: None }
    }
}

impl LevelOptions {
    /// Sets the metres in one unit of the file: 0.01 for centimetres.
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Sets the axis that points up in the file.
    #[must_use]
    pub fn with_up(self, up: UpAxis) -> Self {
        Self { up, ..self }
    }

    /// Replaces the level's spawn points with this one, in the loaded level's metres with Y up.
    #[must_use]
    pub fn with_spawn(self, feet: DVec3) -> Self {
        Self { spawn: Some(feet), ..self }
    }

    /// The metres in one unit of the file.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The axis that points up in the file.
    pub fn up(&self) -> UpAxis {
        self.up
    }

    /// The spawn point that replaces the level's own, if any.
    pub fn spawn(&self) -> Option<DVec3> {
        self.spawn
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if !(self.scale > 0.0 && self.scale.is_finite()) {
            return Err(format!("the scale must be a number above 0, not {}", self.scale));
        }
        self.spawn.map_or(Ok(()), |feet| check_position(feet, "the spawn point"))
    }

    /// From the file's coordinates to the level's.
    pub(super) fn transform(&self) -> Affine {
        let axes = match self.up {
            UpAxis::Y => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            UpAxis::Z => [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]],
        };
        Affine { axes: axes.map(|axis| DVec3::from(axis) * self.scale), origin: DVec3::ZERO }
    }

    /// The way that an unturned node faces, in the file's coordinates.
    pub(super) fn forward(&self) -> DVec3 {
        match self.up {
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
