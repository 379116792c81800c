//! Runs wasm-bindgen as a library, so that nobody has to install the matching version of its command.

use std::error::Error;
use walrus::{ModuleConfig, RawCustomSection};
use wasm_bindgen_cli_support::Bindgen;

/// The section that lists the features of WebAssembly that a module may use, and a list of one.
const FEATURES: &str = "target_features";
const REFERENCE_TYPES_ONLY: &[u8] = b"\x01+\x0freference-types";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder, name] = &arguments[..] else {
        return Err("usage: bindgen WASM FOLDER NAME".into());
    };
    let mut config = ModuleConfig::new();
    config.generate_name_section(false).generate_producers_section(false);
    let mut module = config.parse_file(wasm)?;
    // Where the features allow it, wasm-bindgen has a function return several values at once, for
    // which JavaScript makes an array on every call.
    module.customs.remove_raw(FEATURES);
    module
        .customs
        .add(RawCustomSection { name: FEATURES.into(), data: REFERENCE_TYPES_ONLY.into() });

    let mut bindgen = Bindgen::new();
    bindgen.input_module(name, module).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}
