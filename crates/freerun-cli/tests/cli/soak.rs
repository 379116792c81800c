//! `freerun soak`.

use serde_json::Value;

use crate::run::Folder;

#[test]
fn the_course_has_no_fault_and_every_mode_is_played() {
    let folder = Folder::with(&[]);
    let report = folder.json("soak course --ticks 100000 --seed 1");
    assert_eq!((&report["ticks"], &report["faults"]), (&100_000.into(), &0.into()));
    for mode in ["walk", "air", "wingsuit", "wall_run", "grapple", "slide", "blink", "mantle"] {
        assert!(report["ticks_by_mode"][mode].as_u64() > Some(0), "no {mode} in {report}");
    }
    assert!(!folder.path("soak-faults").exists());
}

#[test]
fn a_fault_fails_the_run_and_leaves_a_scenario_that_shows_it() {
    let floor = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";
    let folder = Folder::with(&[("yard.obj", floor), ("float.toml", "fall.terminal_speed = 0")]);
    let run =
        folder.run("soak yard.obj --scale 2 --tuning float.toml --ticks 5000 --keep 1 --json");
    assert_eq!(run.status, Some(1), "{run:?}");
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(report["faults_by_kind"]["hovering"].as_u64() > Some(1), "{report}");

    let example = &report["examples"][0];
    let end = folder.json(&format!("sim {}", example["scenario"].as_str().unwrap()));
    assert_eq!((&end["position"], &end["mode"]), (&example["position"], &example["mode"]));
}
