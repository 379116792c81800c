//! `sim`, `check`, `measure` and `replay`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use freerun_files::{Recorder, Run, Scenario};
use serde_json::{Value, json};

use crate::run::Folder;

const FLOOR: &str = "v -50 0 -50\nv -50 0 50\nv 50 0 50\nv 50 0 -50\nf 1 2 3 4\n";
const JUMP: &str = "level = 'floor.obj'\nduration = 2\nstart.position = [0, 0, 0]
    [[input]]\nmove = [0, 1]\nyaw = -90\n[[input]]\nat = 1\nhold = ['jump']";

fn folder() -> Folder {
    Folder::with(&[("floor.obj", FLOOR), ("jump.toml", JUMP)])
}

pub fn lines(trace: &str) -> Vec<Value> {
    trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_trace_has_the_start_and_every_step() {
    let folder = Folder::with(&[("drop.toml", "duration = 0.5\nstart.position = [0, 10, 0]")]);
    let text = folder.run("sim drop.toml --trace -").success();
    let start = r#"{"tick":0,"time":0.0,"position":[0.0,10.0,0.0],"velocity":[0.0,0.0,0.0],"mode":"air","grounded":false,"height":1.8,"camera_roll":0.0,"events":[],"facing":0.0}"#;
    assert_eq!(text.lines().next(), Some(start));
    let trace = lines(&text);
    assert_eq!(
        (trace.len(), &trace[30]["tick"], &trace[30]["time"]),
        (31, &json!(30), &json!(0.5))
    );
    assert!((trace[30]["position"][1].as_f64().unwrap() - 7.5).abs() < 1e-4);
}

#[test]
fn the_trace_the_csv_and_the_summary_agree() {
    let folder = folder();
    let summary = folder.json("sim jump.toml --trace RUN.CSV");
    let trace = lines(&folder.run("sim jump.toml --trace -").success());
    assert!(
        trace[61]["events"]
            .as_array()
            .unwrap()
            .contains(&json!({ "kind": "take_off", "reason": "jump" }))
    );
    assert_eq!((&summary["ticks"], &summary["position"]), (&json!(120), &trace[120]["position"]));
    assert!((summary["highest"].as_f64().unwrap() - 1.2).abs() < 0.002);

    let csv = fs::read_to_string(folder.path("RUN.CSV")).unwrap();
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.splitn(13, ',').collect()).collect();
    assert_eq!((rows.len(), rows[0][2], rows[0][8]), (122, "position_x", "mode"));
    for (row, line) in rows[1..].iter().zip(&trace) {
        assert_eq!(
            (row[2].parse().ok(), Some(row[8])),
            (line["position"][0].as_f64(), line["mode"].as_str())
        );
    }
    assert!(folder.run("sim jump.toml").success().contains("take-off: jump"));
}

#[test]
fn the_trace_has_the_bodys_facing_and_the_volumes_that_are_passed() {
    let text = "duration = 1\nstart.position = [0, 9, 0]\ninput = [{ yaw = 30 }]
        volume = [{ name = 'gate', size = [9, 1, 9], teleport = [50, 0, 0], facing = [1, 0, 0] }]";
    let folder = Folder::with(&[("gate.toml", text)]);
    let trace = lines(&folder.run("sim gate.toml --trace -").success());
    let facings = [0, 1, 60].map(|tick| trace[tick]["facing"].as_f64().unwrap().round());
    assert_eq!(facings, [0.0, 30.0, -90.0]);
    let events = folder.json("sim gate.toml")["events"].take();
    let of_gate = events.as_array().unwrap().iter().filter(|event| event["name"] == "gate");
    assert_eq!(of_gate.map(|event| &event["kind"]).collect::<Vec<_>>(), ["entered", "left"]);
    assert!(folder.run("sim gate.toml").success().contains("gate entered"));
}

#[test]
fn a_name_stays_text_in_a_plot() {
    let folder =
        Folder::with(&[("floor.obj", FLOOR), ("a&b.toml", JUMP), ("still.toml", "duration = 0")]);
    folder.run("sim a&b.toml --plot run.svg").success();
    let svg = fs::read_to_string(folder.path("run.svg")).unwrap();
    assert!(
        ["a&amp;b.toml", "From above", "From the side", "Speed", "walk", "air"]
            .iter()
            .all(|text| svg.contains(text))
    );
    folder.run("sim still.toml --plot run.svg").success();
    folder.run("sim still.toml --plot run.png").assert_fails(2, "must end in .svg");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = folder();
    for flags in ["--trace jump.toml", "--record ./floor.obj", "--trace out --record out"] {
        folder.run(&format!("sim jump.toml {flags}")).assert_fails(2, "choose another name");
    }
    assert_eq!(fs::read_to_string(folder.path("jump.toml")).unwrap(), JUMP);
    folder
        .run("sim jump.toml --trace no/such.csv")
        .assert_fails(1, "no/such.csv: cannot be written");
}

#[test]
fn a_closed_pipe_ends_a_trace_quietly() {
    let folder = Folder::with(&[("long.toml", "duration = 86400")]);
    let mut command = folder.command("sim long.toml --trace -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .contains("\"tick\":0")
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn check_tells_the_kinds_apart_and_goes_on_after_a_bad_file() {
    let folder = Folder::with(&[
        ("floor.obj", FLOOR),
        ("jump.toml", JUMP),
        ("feel.toml", "walk.speed = 7"),
        ("typo.toml", "\n[walk]\nsped = 7"),
        ("short.toml", "[[input]]\nyaw = 1"),
        ("misspelt.toml", "duraton = 1"),
        ("lost.toml", "duration = 1\nlevel = 'gone.glb'"),
    ]);
    assert_eq!(
        folder.run("check jump.toml feel.toml").success(),
        "jump.toml: valid scenario\nfeel.toml: valid tuning\n"
    );
    folder.run("check floor.obj").assert_fails(1, "is a level");
    let run =
        folder.run("check typo.toml short.toml misspelt.toml lost.toml none.toml feel.toml --json");
    for cause in [
        "typo.toml:3: ",
        "`duration` is missing",
        "mean `duration`",
        "lost.toml:2: ",
        "none.toml: cannot be read",
    ] {
        run.assert_fails(1, cause);
    }
    let result = &lines(&run.stdout)[0];
    assert_eq!((&result["ok"], &result["files"][0]["error"]["line"]), (&json!(false), &json!(3)));
    assert_eq!(result["files"][5]["kind"], "tuning");
}

#[test]
fn measure_shows_two_tunings_side_by_side() {
    let folder = Folder::with(&[(
        "high.toml",
        "preset = 'platformer'\njump.curve = [[0, 0], [0.5, 2], [1, 0]]",
    )]);
    let both = folder.json("measure high.toml default --plot curves.svg");
    for (value, expected) in [
        (&both["jump_height"], 2.0),
        (&both["jump_gap"], 6.0),
        (&both["other"]["slide_distance"], 6.4),
    ] {
        assert!((value.as_f64().unwrap() - expected).abs() < 0.05, "{both}");
    }
    assert_eq!(folder.json("measure"), both["other"]);
    assert!(fs::read_to_string(folder.path("curves.svg")).unwrap().contains("jump.curve"));
    let table = folder.run("measure high.toml floaty").success();
    assert_eq!(
        table.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>()[3..],
        ["2.00", "1.90"]
    );
    folder.run("measure flaoty").assert_fails(1, "did you mean `floaty`?");
}

#[test]
fn measure_shows_a_profile_beside_its_tuning() {
    let folder = Folder::with(&[("classes.toml", "profile.heavy.walk.speed = 3")]);
    let both = folder.json("measure classes.toml classes.toml --profile heavy");
    let ratio = both["jump_gap"].as_f64().unwrap() / both["other"]["jump_gap"].as_f64().unwrap();
    assert!((ratio - 3.0 / 6.0).abs() < 0.01, "{both}");
    folder.run("measure classes.toml --profile light").assert_fails(1, "\"light\" is unknown");
}

#[test]
fn a_replay_verifies_and_exports_what_was_recorded() {
    let folder = folder();
    let trace = folder.run("sim jump.toml --record jump.replay --trace -").success();
    let verdict = folder.json("replay jump.replay --scenario again.toml");
    assert_eq!((&verdict["verified"], &verdict["ticks"]), (&json!(true), &json!(120)));
    assert_eq!(folder.run("replay jump.replay --trace -").success(), trace);
    assert_eq!(folder.run("sim again.toml --trace -").success(), trace);
    folder.run("replay jump.toml").assert_fails(1, "is not a Freerun replay");
    folder.run("replay jump.replay --player 9").assert_fails(1, "has no player 9");
}

#[test]
fn a_replay_says_what_has_changed_since() {
    let folder = folder();
    folder.run("sim jump.toml --record jump.replay").success();
    let mut bytes = fs::read(folder.path("jump.replay")).unwrap();
    fs::write(folder.path("cut.replay"), &bytes[..bytes.len() - 100]).unwrap();
    let cut = folder.json("replay cut.replay");
    assert!(
        cut["ending"] == "cut_off" && cut["verified"] == true && cut["ticks"].as_u64() > Some(60),
        "{cut}"
    );
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(folder.path("damaged.replay"), bytes).unwrap();
    folder.run("replay damaged.replay").assert_fails(1, "damaged after its first 120 ticks");

    fs::rename(folder.path("floor.obj"), folder.path("moved.obj")).unwrap();
    folder.run("replay jump.replay").assert_fails(1, "--level");
    assert_eq!(folder.json("replay jump.replay --level moved.obj")["verified"], true);
    assert_eq!(folder.json("replay jump.replay --poses")["from_poses"], true);
    fs::write(folder.path("floor.obj"), FLOOR.replace(" 0 ", " -1 ")).unwrap();
    let changed = folder.run("replay jump.replay");
    changed.assert_fails(1, "its level has changed");
    changed.assert_fails(1, "first differs at tick 1,");
}

#[test]
fn a_root_folder_goes_from_the_scenario_to_its_replay_and_back() {
    let folder = crate::stored::samples();
    let hall = fs::read_to_string(folder.path("hall.gltf")).unwrap();
    fs::create_dir(folder.path("maps")).unwrap();
    fs::write(folder.path("maps/hall.gltf"), hall.replace("hall.bin", "../hall.bin")).unwrap();
    let text = "duration = 1\nlevel = 'maps/hall.gltf'";
    fs::write(folder.path("run.toml"), text).unwrap();
    folder.run("sim run.toml").assert_fails(1, "hall.bin");
    fs::write(folder.path("run.toml"), format!("{text}\nroot = '.'")).unwrap();
    let hash = folder.json("sim run.toml --record run.replay")["hash"].take();
    assert_eq!(folder.json("replay run.replay --scenario maps/again.toml")["verified"], true);
    assert_eq!(folder.json("sim maps/again.toml")["hash"], hash);
}

#[test]
fn a_replay_of_two_rounds_is_verified_whole_and_traced_by_round() {
    let folder = folder();
    let scenarios: [Scenario; 2] = [
        Scenario::load(folder.path("jump.toml")).unwrap(),
        Scenario::from_bytes("stand.toml", b"duration = 0.5\nlevel = 'course'").unwrap(),
    ];
    let mut recorder = None::<Recorder>;
    for (scenario, id) in scenarios.iter().zip([4, 5]) {
        let (stage, level) = (scenario.stage(), scenario.stage().load().unwrap());
        recorder.iter_mut().for_each(|begun| begun.change_level(stage, level.hash()).unwrap());
        let create =
            || Recorder::create(folder.path("two.replay"), stage, level.hash(), scenario.rules(0));
        let recorder = recorder.get_or_insert_with(|| create().unwrap());
        let (mut run, mut world) = (Run::new(scenario, &level).unwrap(), level.into_world());
        recorder.join(id, run.state());
        while run.step_in(&mut world) {
            run.record(recorder, id).unwrap();
        }
    }
    recorder.unwrap().finish().unwrap();

    let verdict = folder.json("replay two.replay");
    let facts = ["verified", "rounds", "ticks", "players"].map(|key| verdict[key].clone());
    assert_eq!(facts, [json!(true), json!(2), json!(150), json!([4, 5])]);
    assert_eq!(folder.run("replay two.replay --round 2 --trace -").success().lines().count(), 31);
    folder.run("replay two.replay --round 3").assert_fails(1, "has no round after 2");
}
