use serde_json::json;

use crate::run::Folder;

const YARD: &str = "o yard_nograpple\nv -4 1 -6\nv -4 1 6\nv 4 1 6\nv 4 1 -6\nf 1 2 3 4\nf 1 1 2\n";

fn yard() -> Folder {
    Folder::with(&[("yard.obj", YARD), ("bad.obj", "v 0 0 0\nf 1 2 3\n")])
}

#[test]
fn it_gives_the_count_and_the_bounds() {
    let level = yard().json("level yard.obj --parts");
    assert_eq!(level["triangles"], 3);
    assert_eq!(level["min"], json!([-4.0, 1.0, -6.0]));
    assert_eq!(level["max"], json!([4.0, 1.0, 6.0]));
    assert_eq!(level["parts"][0]["traits"], json!(["no_grapple"]));
    let text = yard().run("level yard.obj").success();
    assert!(text.contains("8.00 × 0.00 × 12.00 m") && text.contains("1 (1 no_grapple)"));
}

#[test]
fn it_takes_scale_up_and_a_negative_spawn() {
    let level = yard().json("level yard.obj --scale 0.5 --up z --spawn -8.1,-3.5,10");
    assert_eq!(level["max"], json!([2.0, 3.0, -0.5]));
    assert_eq!(level["spawns"][0]["position"], json!([-8.1, -3.5, 10.0]));
}

#[test]
fn the_course_needs_no_file() {
    let level = yard().json("level course");
    assert_eq!(level["spawns"].as_array().unwrap().len(), 8);
}

#[test]
fn bad_input_is_status_1_and_bad_usage_2() {
    let folder = yard();
    for (arguments, status, cause) in [
        ("bad.obj", 1, "bad.obj:2: a face uses vertex 3"),
        ("gone.glb", 1, "gone.glb: cannot be read"),
        ("course --scale 2", 1, "cannot be scaled"),
        ("yard.obj --scale -1", 2, "above 0"),
        ("yard.obj --up x", 2, "y or z"),
        ("yard.obj --spawn 1,2", 2, "three numbers"),
        ("yard.obj --spawn 1,nan,2", 2, "three numbers"),
        ("", 2, "<LEVEL>"),
    ] {
        let run = folder.run(&format!("level {arguments}"));
        run.assert_fails(status, cause);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn warnings_go_to_standard_error_and_names_stay_plain() {
    let wall = "o \u{1b}[2Jwall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let run = Folder::with(&[("wall.obj", wall)]).run("level wall.obj --parts");
    assert!(run.stderr.starts_with("warning: wall.obj:"), "{run:?}");
    assert!(run.success().contains(r"\u{1b}[2Jwall"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = yard().command("level course").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn bench_runs_the_whole_workload() {
    let result = yard().json("bench yard.obj --rounds 1");
    assert_eq!(result["ticks"], 16 * 60 * 60);
    assert!(result["ns_per_tick"].as_f64().unwrap() > 0.0);
    // The yard is small, so walkers fall off it and come back to walk again.
    assert!(result["respawns"].as_u64().unwrap() > 100, "{result}");
    assert!(result["grounded_share"].as_f64().unwrap() > 0.2, "{result}");
}

#[test]
fn a_map_is_in_quakes_units_unless_the_flags_say_otherwise() {
    let text = include_str!("../../../../examples/trenchbroom/yard.map");
    let folder = Folder::with(&[("yard.map", text)]);
    let level = folder.json("level yard.map --entities");
    assert_eq!(level["min"], json!([-17.0, -5.0, -17.0]));
    let light = level["entities"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&light["position"], &light["keys"]["light"]),
        (&json!([0.0, 8.0, 0.0]), &json!("300"))
    );
    assert_eq!(
        folder.json("level yard.map --scale 1 --up y")["min"],
        json!([-544.0, -544.0, -160.0])
    );
    folder.run("level yard.map --root gone").assert_fails(1, "cannot have the root folder `gone`");
}
