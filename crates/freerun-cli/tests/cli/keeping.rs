//! No command loses a file: not one that it reads, and not an earlier recording.

use std::fs;

use crate::run::Folder;
use crate::stored::samples;

/// Every file of the folder, with its bytes.
fn contents(folder: &Folder) -> Vec<(std::ffi::OsString, Option<Vec<u8>>)> {
    let entries = fs::read_dir(folder.path("")).unwrap().map(Result::unwrap);
    let mut all: Vec<_> =
        entries.map(|entry| (entry.file_name(), fs::read(entry.path()).ok())).collect();
    all.sort();
    all
}

#[test]
fn no_output_replaces_what_an_input_leads_to() {
    let folder = samples();
    fs::write(folder.path("top.toml"), "preset = 'base'").unwrap();
    fs::write(folder.path("base"), "preset = 'feel.toml'").unwrap();
    fs::hard_link(folder.path("hall.toml"), folder.path("linked")).unwrap();
    let before = contents(&folder);
    let serve =
        "serve hall.gltf --listen 127.0.0.1:0 --seconds 0 --tuning top.toml --key server.key";
    let served = ["hall.gltf", "hall.bin", "top.toml", "feel.toml", "server.key"]
        .map(|input| format!("{serve} --record {input}"));
    let others = [
        "sim course.toml --trace feel.toml",
        "sim hall.toml --record hall.bin",
        "sim hall.toml --trace linked",
        "sim hall.toml --trace out --record ./out",
        "replay sim-hall.replay --scenario hall.bin",
        "replay sim-hall.replay --poses --trace hall.gltf",
        "replay sim-hall.replay --trace sim-hall.replay",
        "measure top.toml --plot base",
    ];
    for command in served.iter().map(String::as_str).chain(others) {
        folder.run(command).assert_fails(2, "choose another name");
    }
    assert!(contents(&folder) == before);
}

#[cfg(unix)]
#[test]
fn two_outputs_may_share_a_device_but_not_a_link_to_a_new_file() {
    let folder = samples();
    std::os::unix::fs::symlink("out", folder.path("link")).unwrap();
    folder.run("sim hall.toml --trace out --record link").assert_fails(2, "choose another name");
    folder.run("sim hall.toml --trace /dev/null --record /dev/null").success();
}

#[test]
fn a_restarted_server_records_beside_its_last_match() {
    let folder = samples();
    let earlier = fs::read(folder.path("serve-hall.replay")).unwrap();
    for name in ["serve-hall-2.replay", "serve-hall-3.replay"] {
        let run =
            folder.run("serve course --listen 127.0.0.1:0 --seconds 0 --record serve-hall.replay");
        assert!(run.stderr.contains(&format!("recording to {name}")), "{run:?}");
        assert_eq!(folder.json(&format!("replay {name}"))["ending"], "complete");
    }
    assert!(fs::read(folder.path("serve-hall.replay")).unwrap() == earlier);
}
