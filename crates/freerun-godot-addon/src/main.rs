//! `cargo addon`: builds `freerun-godot`, and lays it out as a Godot addon.
//!
//! It is a program and not a shell script, so that it is the same command on every system.

use clap::Parser;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const EXTENSION: &str = "res://addons/freerun/freerun.gdextension";
const TEXTS: [(&str, &str); 4] = [
    ("freerun.gdextension", include_str!("../../freerun-godot/addon/freerun.gdextension")),
    ("README.md", include_str!("../../freerun-godot/addon/README.md")),
    ("LICENSE-MIT", include_str!("../../../LICENSE-MIT")),
    ("LICENSE-APACHE", include_str!("../../../LICENSE-APACHE")),
];

/// Build Freerun's addon for Godot
#[derive(Parser)]
#[command(bin_name = "cargo addon")]
struct Args {
    /// Where to put addons/freerun: a Godot project, or any folder to copy it from
    #[arg(default_value = "target/godot")]
    folder: PathBuf,
    /// Build without optimising, which is quicker and runs far slower
    #[arg(long)]
    debug: bool,
    /// Build for another system, such as x86_64-pc-windows-gnu. Libraries for other systems are kept
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
}

fn main() -> ExitCode {
    match build(&Args::parse()) {
        Ok(addon) => {
            println!("The addon is in {}", addon.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build(args: &Args) -> Result<PathBuf, Box<dyn Error>> {
    let host = format!("{}-{}", env::consts::ARCH, env::consts::OS);
    let (system, library) = platform(args.target.as_deref().unwrap_or(&host))?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--package", "freerun-godot"]);
    cargo.args((!args.debug).then_some("--release"));
    cargo.args(args.target.iter().flat_map(|target| ["--target", target]));
    if !cargo.status()?.success() {
        return Err("the library did not build".into());
    }

    // This program is in the `debug` folder of wherever cargo builds.
    let mut built =
        env::current_exe()?.ancestors().nth(2).ok_or("cargo's folder is unknown")?.to_owned();
    built.extend(&args.target);
    built.extend([if args.debug { "debug" } else { "release" }, library]);
    let addon = args.folder.join("addons").join("freerun");
    let bytes = fs::read(&built).map_err(|error| format!("{}: {error}", built.display()))?;
    write(&addon.join("bin").join(system).join(library), &bytes)?;
    TEXTS.iter().try_for_each(|(name, text)| write(&addon.join(name), text.as_bytes()))?;

    // A project that the editor has not opened since loads only the extensions in this list.
    let list = args.folder.join(".godot").join("extension_list.cfg");
    let known = fs::read_to_string(&list).unwrap_or_default();
    if args.folder.join("project.godot").exists() && !known.contains(EXTENSION) {
        write(&list, format!("{EXTENSION}\n{known}").as_bytes())?;
    }
    Ok(addon)
}

/// The folder and the file of a target's library.
fn platform(target: &str) -> Result<(String, &'static str), String> {
    let unknown = || format!("{target} is not Linux, Windows or macOS, on x86_64 or aarch64");
    let processor = match target.split('-').next() {
        Some("x86_64") => "x86_64",
        Some("aarch64") => "arm64",
        _ => return Err(unknown()),
    };
    let has = |word| target.split('-').any(|part| part == word);
    let (system, library) = match () {
        () if has("linux") && !has("android") => ("linux", "libfreerun_godot.so"),
        () if has("windows") => ("windows", "freerun_godot.dll"),
        () if has("darwin") || has("macos") => ("macos", "libfreerun_godot.dylib"),
        () => return Err(unknown()),
    };
    Ok((format!("{system}-{processor}"), library))
}

/// Replaces a file in one step. Writing into a library that an open editor has loaded would crash it.
fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let draft = path.with_added_extension("part");
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, path))
        .map_err(|error| format!("{}: {error}", path.display()))
}

#[test]
fn each_library_goes_where_godot_looks_for_it() {
    for system in ["unknown-linux-gnu", "pc-windows-msvc", "apple-darwin"] {
        for processor in ["x86_64", "aarch64"] {
            let (folder, library) = platform(&format!("{processor}-{system}")).unwrap();
            let line = format!("{} = \"bin/{folder}/{library}\"", folder.replace('-', "."));
            assert!(TEXTS[0].1.contains(&line), "{line}");
        }
    }
    assert!(platform("aarch64-linux-android").is_err());
}
