//! The LEVEL argument and its options, shared by every command that takes a level.

use std::path::PathBuf;

use freerun::DVec3;
use freerun_files::{Level, LevelOptions, UpAxis};

use crate::failure::Outcome;
use crate::output::warn;

/// A level, and how to read it. Commands take it with `#[command(flatten)]`.
#[derive(clap::Args, Debug)]
pub struct LevelArgs {
    /// A .glb, .gltf, .obj or .map file, or a built-in level: `course` or `harbour`
    pub level: PathBuf,
    /// Metres in one unit of the file: 0.01 for centimetres [default: 1, or 1/32 for a .map]
    #[arg(long, value_name = "N", value_parser = scale, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// The axis that points up in the file [default: y, or z for a .map]
    #[arg(long, value_name = "y|z", value_parser = up)]
    up: Option<UpAxis>,
    /// A folder that holds the level, anywhere within which a glTF's buffers may be
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Where the feet start, in metres with Y up [default: the file's spawn points, or a floor]
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    spawn: Option<DVec3>,
}

impl LevelArgs {
    pub fn options(&self) -> LevelOptions {
        // A root that does not hold the level is reported by `load`.
        self.with_root().unwrap_or_else(|_| self.without_root())
    }

    fn without_root(&self) -> LevelOptions {
        let options = LevelOptions::default();
        let options = self.scale.map_or(options, |scale| options.with_scale(scale));
        let options = self.up.map_or(options, |up| options.with_up(up));
        self.spawn.map_or(options, |feet| options.with_spawn(feet))
    }

    fn with_root(&self) -> freerun_files::Result<LevelOptions> {
        let options = self.without_root();
        self.root.as_ref().map_or(Ok(options), |root| options.with_root(&self.level, root))
    }

    /// Loads the level, and prints its warnings.
    pub fn load(&self) -> Outcome<Level> {
        let level = Level::load(&self.level, &self.with_root()?)?;
        for warning in level.warnings() {
            warn(format_args!("{}: {warning}", self.level.display()));
        }
        Ok(level)
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|n: &f64| n.is_finite())
}

fn scale(text: &str) -> Result<f64, &'static str> {
    let scale = number(text).filter(|&scale| scale > 0.0);
    scale.ok_or("expected a number above 0")
}

fn up(text: &str) -> Result<UpAxis, &'static str> {
    match text {
        "y" | "Y" => Ok(UpAxis::Y),
        "z" | "Z" => Ok(UpAxis::Z),
        _ => Err("expected y or z"),
    }
}

pub fn position(text: &str) -> Result<DVec3, &'static str> {
    match text.split(',').map(number).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(DVec3::new(x, y, z)),
        _ => Err("expected three numbers, such as -8.1,3.5,10"),
    }
}
