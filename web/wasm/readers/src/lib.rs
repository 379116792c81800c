//! Reads level and tuning files. What it makes of them crosses to the main module as bytes.

use freerun_files::{Level, LevelOptions, TuningFile, UpAxis};
use freerun_wasm_shared::{Fields, RawLevel, Result};
use std::io;
use std::path::Path;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A `Map` from paths to the bytes of the files that came along with one.
    #[wasm_bindgen(typescript_type = "Map<string, Uint8Array>")]
    pub type Files;

    #[wasm_bindgen(method)]
    fn get(files: &Files, path: &str) -> Option<Vec<u8>>;
}

fn fetch(files: &Files, path: &str) -> io::Result<Vec<u8>> {
    files.get(path).ok_or_else(|| io::Error::other("it was not given along with the file"))
}

#[wasm_bindgen]
pub fn read_level(name: &str, bytes: &[u8], files: &Files, options: &str) -> Result<RawLevel> {
    let options = read_options(options)?;
    Ok(RawLevel(Level::from_bytes_with(name, bytes, &options, |path| fetch(files, path))?))
}

#[wasm_bindgen]
pub fn buffer_paths(name: &str, bytes: &[u8]) -> Result<Vec<String>> {
    Ok(Level::buffer_paths(name, bytes)?)
}

#[wasm_bindgen]
pub fn read_tuning(name: &str, bytes: &[u8], files: &Files) -> Result<Vec<u8>> {
    let folder = Path::new(name).parent().unwrap_or(Path::new(""));
    let beside =
        |path: &Path| fetch(files, &path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
    let file: TuningFile = TuningFile::from_bytes_with(name, bytes, beside)?;
    Ok(postcard::to_stdvec(file.tuning())?)
}

fn read_options(json: &str) -> Result<LevelOptions> {
    let mut fields = Fields::parse(json)?;
    let mut options = LevelOptions::default();
    if let Some(scale) = fields.take("scale")? {
        options = options.with_scale(scale);
    }
    if let Some(feet) = fields.take::<[f64; 3]>("spawn")? {
        options = options.with_spawn(feet.into());
    }
    match fields.take::<String>("up")?.as_deref() {
        None => {}
        Some("y") => options = options.with_up(UpAxis::Y),
        Some("z") => options = options.with_up(UpAxis::Z),
        Some(_) => return Err(fields.error("up", "must be \"y\" or \"z\"")),
    }
    fields.finish().map(|()| options)
}
