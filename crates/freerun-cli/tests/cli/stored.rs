//! What the first release wrote, opened by the commands that a user would give.

use std::fs;

use freerun_net::PlayerId;
use freerun_net::udp::{Key, Token};

use crate::run::Folder;
use crate::sim::lines;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../freerun-files/tests/samples/0.1.0");

/// A folder with a copy of every sample.
pub fn samples() -> Folder {
    let folder = Folder::with(&[]);
    for entry in fs::read_dir(SAMPLES).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn every_replay_plays_traces_and_exports_on_its_own_level() {
    let folder = samples();
    // The ticks of the lowest id, and where the release's trace of them ends.
    for (name, ticks, end) in [
        ("sim-course", 240, [2.0, 0.1, 3.0]),
        ("sim-yard", 30, [0.0, 0.25, -5.7]),
        ("sim-hall", 120, [1.167, 3.501, -11.7]),
        ("sim-gate", 60, [0.0, 0.0, -5.7]),
        ("serve-course", 62, [2.008, 0.1, -0.433]),
        ("serve-yard", 63, [-0.966, 0.25, -4.35]),
        ("serve-hall", 184, [12.144, 0.0, -16.807]),
    ] {
        let verdict = folder.json(&format!(
            "replay {name}.replay --trace out.jsonl --plot out.svg --scenario out.toml"
        ));
        assert!(
            verdict["ending"] == "complete" && verdict["same_level"] == true,
            "{name}: {verdict}"
        );
        assert_eq!(verdict["verified"], freerun::SIMULATION_REVISION == 1, "{name}");
        let trace = lines(&fs::read_to_string(folder.path("out.jsonl")).unwrap());
        let last = trace.last().unwrap();
        assert!(
            (ticks..=ticks + 1).contains(&trace.len()),
            "{name}: a first player has a start line"
        );
        for (axis, expected) in end.into_iter().enumerate() {
            let traced = last["position"][axis].as_f64().unwrap();
            assert!((traced - expected).abs() < 0.002, "{name}: {last}");
        }
        assert_eq!(folder.json("sim out.toml")["ticks"], ticks, "{name}");
    }
}

#[test]
fn an_old_replay_notices_that_its_level_has_changed() {
    let folder = samples();
    let yard = fs::read_to_string(folder.path("yard.obj")).unwrap();
    fs::write(folder.path("yard.obj"), yard.replace(" 25", " 26")).unwrap();
    let run = folder.run("replay sim-yard.replay --json");
    assert!(run.stderr.contains("its level has changed"), "{run:?}");
    assert_eq!(lines(&run.stdout)[0]["same_level"], false);
}

#[test]
fn tunings_and_scenarios_are_valid() {
    samples()
        .run("check feel.toml course.toml yard.toml hall.toml gate.toml exported.toml")
        .success();
}

/// The key is the bytes 0 to 31, and guards nothing.
#[test]
fn a_key_and_its_tokens_read_back_and_the_key_still_serves() {
    let folder = samples();
    let text = |name| fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!(text("server.key").parse::<Key>().unwrap().to_string(), text("server.key").trim());
    for (line, player) in text("tokens.txt").lines().zip([41, 42]) {
        let token: Token = line.parse().unwrap();
        assert_eq!((token.player(), token.server().port()), (PlayerId(player), 7777));
        assert_eq!(token.to_string(), line);
    }
    assert_eq!(folder.run("token --key server.key --count 2").success().lines().count(), 2);
    folder.run("serve course --listen 127.0.0.1:0 --seconds 0 --key server.key").success();
}
