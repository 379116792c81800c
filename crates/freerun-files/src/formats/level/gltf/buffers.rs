//! Finds the bytes of each buffer: in the GLB, in a data URI, or in a file beside the level.

use std::borrow::Cow;
use std::io;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::schema::Document;
use crate::formats::level::limits;

/// A buffer's bytes, or why they cannot be had. That only matters if the geometry needs them.
pub type Buffer<'a> = Result<Cow<'a, [u8]>, String>;

/// Gives the bytes of the file at a checked, relative path.
pub type Fetch<'f> = &'f mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// A file may be within the folder that is `parents` above the level's own.
pub fn load<'a>(
    document: &Document,
    binary: Option<&'a [u8]>,
    parents: u8,
    fetch: Fetch,
) -> Vec<Buffer<'a>> {
    let mut total = 0;
    let mut load = |index: usize, uri: Option<&str>| {
        let bytes = match uri {
            _ if total > limits::FILE_BYTES => Cow::default(),
            None => (binary.filter(|_| index == 0).map(Cow::Borrowed))
                .ok_or_else(|| format!("buffer {index} has no data"))?,
            Some(uri) if is_data(uri) => decode(uri)
                .map_err(|cause| format!("the data of buffer {index} is damaged: {cause}"))?
                .into(),
            Some(uri) => {
                let path = relative_path(uri, parents)?;
                fetch(&path)
                    .map_err(|cause| format!("its buffer `{path}` cannot be read: {cause}"))?
                    .into()
            }
        };
        total += bytes.len() as u64;
        if total > limits::FILE_BYTES {
            let mebibytes = limits::FILE_BYTES >> 20;
            return Err(format!("its buffers are larger than the limit of {mebibytes} MiB"));
        }
        Ok(bytes)
    };
    let uris = uris(document).enumerate();
    uris.map(|(index, uri)| load(index, uri)).collect()
}

/// The files that [`load`] will ask for.
pub fn paths(document: &Document, parents: u8) -> Vec<String> {
    let files = uris(document).flatten().filter(|uri| !is_data(uri));
    files.filter_map(|uri| relative_path(uri, parents).ok()).collect()
}

fn uris<'d>(document: &'d Document) -> impl Iterator<Item = Option<&'d str>> {
    let buffers = document.buffers.iter();
    buffers.map(|buffer| buffer.uri.as_ref().map(|uri| &*uri.0))
}

fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|s| s.eq_ignore_ascii_case("data:"))
}

fn decode(uri: &str) -> Result<Vec<u8>, String> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (media_type, data) = uri.split_once(',').ok_or("its URI has no comma")?;
    let data = Cow::from(percent_decode_str(data));
    if media_type.ends_with(";base64") {
        BASE64.decode(data).map_err(|cause| cause.to_string())
    } else {
        Ok(data.into_owned())
    }
}

/// The path that a URI names, with `/` between its parts and `..` only at its start, if it stays
/// within `parents` folders above the level.
fn relative_path(uri: &str, parents: u8) -> Result<String, String> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    let outside = || {
        let folder = if parents == 0 { "own" } else { "root" };
        format!(
            "its buffer `{decoded}` is outside its {folder} folder; put it beside the file, name a \
             root folder that holds both, or export a .glb"
        )
    };
    // A colon starts a URL or follows a drive letter.
    if decoded.starts_with(['/', '\\']) || decoded.contains(':') {
        return Err(outside());
    }
    let (mut parts, mut climbed) = (Vec::new(), 0);
    for part in decoded.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_some() => {}
            ".." if climbed < parents => climbed += 1,
            ".." => return Err(outside()),
            _ => parts.push(part),
        }
    }
    Ok("../".repeat(climbed.into()) + &parts.join("/"))
}
