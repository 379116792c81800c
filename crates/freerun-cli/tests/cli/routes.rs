//! `route` and `reach`, with their scenarios played by `sim`.

use serde_json::Value;

use crate::run::Folder;

/// In a row along X, and 4 m wide: a floor, a gap of 5 m over a pit 5 m deep, a floor, and a shelf 3 m up.
fn yard() -> Folder {
    let slabs = [(-6.0, 0.0, 0.0), (0.0, 5.0, -5.0), (5.0, 9.0, 0.0), (9.0, 12.0, 3.0)];
    let mut level = String::new();
    for (from, to, top) in slabs {
        level += &format!(
            "v {from} {top} -2\nv {from} {top} 2\nv {to} {top} 2\nv {to} {top} -2\nf -4 -3 -2 -1\n"
        );
    }
    level += "v 9 0 -2\nv 9 0 2\nv 9 3 2\nv 9 3 -2\nf -4 -3 -2 -1\n";
    Folder::with(&[("yard.obj", &level)])
}

fn end_of(folder: &Folder, scenario: &str) -> [f64; 3] {
    let trace = folder.run(&format!("sim {scenario} --trace -")).success();
    let last: Value = serde_json::from_str(trace.lines().last().unwrap()).unwrap();
    serde_json::from_value(last["position"].clone()).unwrap()
}

#[test]
fn a_routes_scenario_ends_at_the_goal() {
    let folder = yard();
    let route = folder.json("route yard.obj --from -4,0,0 --to 11,3,1 --tuning third_person --scenario run.toml --plot run.svg");
    assert_eq!(route["found"], true);
    assert_eq!(
        route["moves"],
        serde_json::json!(["walk", "jump", "walk", "jump", "mantle", "walk"])
    );
    assert!((15.0 / 9.0..4.0).contains(&route["seconds"].as_f64().unwrap()), "{route}");
    let [x, y, z] = end_of(&folder, "run.toml");
    assert!((x - 11.0).hypot(z - 1.0) < 0.1 && (y - 3.0).abs() < 0.01);
    assert!(folder.path("run.svg").exists());
}

#[test]
fn no_route_and_no_floor_both_fail_and_say_which() {
    let folder = yard();
    let run = folder.run("route yard.obj --from -4,0,0 --to 11,3,0 --tuning platformer --json");
    assert_eq!(run.status, Some(1));
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["found"], false);
    let run = folder.run("route yard.obj --from -4,0,0 --to 7,40,0 --tuning platformer");
    run.assert_fails(1, "--to 7.00,40.00,0.00 is near no floor");
    folder.run("route yard.obj --to 7,0,0 --scenario yard.obj").assert_fails(2, "yard.obj");
}

#[test]
fn a_kept_graph_is_built_again_only_after_a_change_and_replaces_no_other_file() {
    let folder = yard();
    let route = |more: &str| folder.run(&format!("route yard.obj --from -4,0,0 --to 7,0,0 {more}"));
    let first = route("--tuning platformer --graph yard.graph");
    let second = route("--tuning platformer --graph yard.graph");
    assert_eq!(second.stderr, "");
    assert_eq!(first.success(), second.success());
    route("--tuning runner --graph yard.graph").assert_fails(0, "the tuning has changed");
    std::fs::write(folder.path("notes.txt"), "mine").unwrap();
    route("--graph notes.txt").assert_fails(1, "not a saved graph");
}

#[test]
fn reach_proves_the_pit_the_way_out_and_what_only_one_tuning_gets_to() {
    let folder = yard();
    let report =
        folder.json("reach yard.obj --spawn -4,0,0 --tuning platformer --tuning third_person");
    assert_eq!((&report["reached_area"], &report["not_found_area"]), (&60.0.into(), &12.0.into()));
    assert_eq!(
        (&report["only_first"]["area"], &report["only_second"]["area"]),
        (&0.0.into(), &12.0.into())
    );
    assert_eq!(report["pits"][0]["area"], 20.0);
    let height_after = |finding: &Value| end_of(&folder, finding["scenario"].as_str().unwrap())[1];
    assert!((height_after(&report["pits"][0]) + 5.0).abs() < 0.01);
    assert!(height_after(&report["escapes"][0]) < -10.0);
    assert!((height_after(&report["only_second"]["places"][0]) - 3.0).abs() < 0.01);
    assert!(report["note"].as_str().unwrap().contains("no proof") && report["resolution"] == 1.0);
    assert!(folder.path("reach/reach.svg").exists());
}
