//! From a file's bytes to its JSON document, whether plain or wrapped in a GLB.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use super::compression;
use super::schema::{Document, Header};
use crate::formats::level::scene::Edition;
use crate::formats::source;
use crate::{Error, Result};

/// A GLB starts with three words: its magic, its version and its length. Chunks follow.
const GLB_VERSION_AT: usize = 4;
const GLB_LENGTH_AT: usize = 8;
const GLB_HEADER_BYTES: usize = 12;
/// A chunk starts with two words: its length and its type.
const CHUNK_HEADER_BYTES: usize = 8;
const CHUNK_TYPE_AT: usize = 4;

/// A glTF file taken apart.
pub struct Container<'a> {
    json: Cow<'a, str>,
    is_glb: bool,
    /// A GLB's own buffer.
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    /// The content decides which kind it is, since files get renamed.
    pub fn open(path: &Path, bytes: &'a [u8]) -> Result<Self> {
        let is_glb = bytes.starts_with(b"glTF");
        let (json, binary) = if is_glb {
            glb_chunks(bytes).map_err(|cause| Error::new(path, cause))?
        } else {
            (bytes, None)
        };
        let json = source::text(json);
        if !json.trim_start().starts_with('{') {
            let cause = "is not glTF: it starts with neither a GLB header nor a JSON object";
            return Err(Error::new(path, cause));
        }
        Ok(Self { json, is_glb, binary })
    }

    pub fn document(&self, path: &Path, edition: Edition) -> Result<Document<'_>> {
        let Header { asset } = self.parse(path)?;
        let asset =
            asset.ok_or_else(|| Error::new(path, "is JSON, but not glTF: it has no `asset`"))?;
        let version = asset.version.to_string();
        let version = version.trim_matches('"');
        if version.split('.').next() != Some("2") {
            return Err(Error::new(path, wrong_version(version)));
        }
        let least = asset.min_version.to_string();
        let least = least.trim_matches('"');
        if edition == Edition::Current && least.parse().is_ok_and(|least: f64| least > 2.0) {
            let cause =
                format!("needs a reader of glTF {least} (its `minVersion`); export it as glTF 2.0");
            return Err(Error::new(path, cause));
        }
        let document: Document = self.parse(path)?;
        for extension in &document.extensions_required {
            check_extension(extension).map_err(|cause| Error::new(path, cause))?;
        }
        Ok(document)
    }

    pub fn parse<'s, T: Deserialize<'s>>(&'s self, path: &Path) -> Result<T> {
        // Some writers pad the JSON of a GLB with zeros instead of spaces.
        serde_json::from_str(self.json.trim_end_matches('\0')).map_err(|cause| {
            let error = Error::new(path, format!("is not valid glTF: {cause}"));
            if self.is_glb { error } else { error.at_line(cause.line()) }
        })
    }
}

fn wrong_version(version: impl std::fmt::Display) -> String {
    format!("is glTF version {version}; export it as glTF 2.0")
}

/// A GLB's JSON, and its buffer if it has one.
fn glb_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = || format!("is cut short: the GLB ends after {} bytes", bytes.len());
    let word = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(&word) => Ok(u32::from_le_bytes(word) as usize),
        None => Err(cut_short()),
    };
    match word(GLB_VERSION_AT)? {
        2 => {}
        version => return Err(wrong_version(version)),
    }
    let (mut json, mut binary) = (None, None);
    let mut at = GLB_HEADER_BYTES;
    while at < word(GLB_LENGTH_AT)? && binary.is_none() {
        let length = word(at)?;
        let data = bytes.get(at + CHUNK_HEADER_BYTES..).and_then(|rest| rest.get(..length));
        let data = data.ok_or_else(cut_short)?;
        match &bytes[at + CHUNK_TYPE_AT..at + CHUNK_HEADER_BYTES] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = Some(data),
            _ => {}
        }
        at += CHUNK_HEADER_BYTES + length;
    }
    Ok((json.ok_or("is a GLB without a JSON chunk")?, binary))
}

/// Refuses a required extension, unless we read it or it cannot change the geometry.
fn check_extension(extension: &str) -> Result<(), String> {
    const READ: [&str; 5] = [
        "KHR_physics_rigid_bodies",
        "KHR_implicit_shapes",
        "KHR_collision_shapes",
        "KHR_mesh_quantization",
        "EXT_mesh_gpu_instancing",
    ];
    const ONLY_LOOKS: [&str; 11] = [
        "texture",
        "material",
        "image",
        "light",
        "technique",
        "shader",
        "animation",
        "audio",
        "xmp",
        "visibility",
        "interactivity",
    ];
    if let Some(outcome) = compression::check(extension) {
        return outcome;
    }
    let lower = extension.to_ascii_lowercase();
    if READ.contains(&extension) || ONLY_LOOKS.iter().any(|topic| lower.contains(topic)) {
        return Ok(());
    }
    Err(format!(
        "requires the extension {extension}, which Freerun does not know and which may change \
         its geometry; export it without"
    ))
}
