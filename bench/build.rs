//! Compiles the Jolt driver, if `JOLT_DIR` names an installed Jolt.

use std::path::{Path, PathBuf};

fn main() {
    println!("cargo::rustc-check-cfg=cfg(jolt)");
    println!("cargo::rerun-if-env-changed=JOLT_DIR");
    println!("cargo::rerun-if-changed=src/peers/jolt.cpp");
    if let Some(prefix) = std::env::var_os("JOLT_DIR") {
        build_driver(&PathBuf::from(prefix));
    }
}

fn build_driver(prefix: &Path) {
    let config = prefix.join("lib/cmake/Jolt/JoltConfig.cmake");
    let config = std::fs::read_to_string(&config)
        .unwrap_or_else(|cause| panic!("JOLT_DIR has no {}: {cause}", config.display()));

    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").warnings(false);
    // Jolt's classes change shape with its defines, so ours must be those it was built with.
    for define in property(&config, "INTERFACE_COMPILE_DEFINITIONS") {
        build.define(define, None);
    }
    for flag in property(&config, "INTERFACE_COMPILE_OPTIONS") {
        build.flag(flag);
    }
    build.define("NDEBUG", None).flag("-fno-rtti");
    build.include(prefix.join("include"));
    build.file("src/peers/jolt.cpp").compile("jolt_driver");

    let lib = prefix.join("lib");
    println!("cargo::rustc-link-search=native={}", lib.display());
    println!("cargo::rustc-link-lib=Jolt");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", lib.display());
    println!("cargo::rustc-cfg=jolt");
}

/// The items of a CMake property, without those for configurations other than Distribution.
fn property<'a>(config: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let line = config.lines().find_map(|l| l.trim().strip_prefix(name));
    let items = line.unwrap_or_default().trim().trim_matches('"').split(';');
    items.filter(|item| !item.is_empty() && !item.contains(['<', '>']))
}
