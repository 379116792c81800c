//! Reads files through Godot, so that `res://` works in an exported game too.

use godot::classes::FileAccess;
use godot::prelude::*;
use std::io;

pub fn read(path: &str) -> io::Result<Vec<u8>> {
    // Rust's paths have backslashes on Windows, and may have lost a slash of the scheme.
    let path = path.replace('\\', "/");
    let path = match path.split_once(":/") {
        Some((scheme @ ("res" | "user"), rest)) => {
            format!("{scheme}://{}", rest.trim_start_matches('/'))
        }
        _ => path,
    };
    let path = GString::from(&path).simplify_path();
    if !FileAccess::file_exists(&path) {
        return Err(io::Error::new(io::ErrorKind::NotFound, format!("{path} does not exist")));
    }
    Ok(FileAccess::get_file_as_bytes(&path).to_vec())
}

/// The inspector stores a chosen file as `uid://...`, which hides its folder and its format.
pub fn resolve(path: &GString) -> String {
    let ids = godot::classes::ResourceUid::singleton();
    match path.begins_with("uid://").then(|| ids.text_to_id(path)) {
        Some(id) if ids.has_id(id) => ids.get_id_path(id).to_string(),
        _ => path.to_string(),
    }
}
