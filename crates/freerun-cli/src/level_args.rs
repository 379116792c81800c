//! The LEVEL argument and its options, shared by every command that takes a level.

use std::path::PathBuf;

/// A level, and how to read it. Commands take it with `#[command(flatten)]`.
#[derive(clap::Args, Debug)]
pub struct LevelArgs {
    /// A .glb, .gltf or .obj file, or `course` for the built-in one
    pub level: PathBuf,
}
