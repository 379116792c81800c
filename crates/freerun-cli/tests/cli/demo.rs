use crate::run::Folder;

#[test]
fn it_tells_of_every_move_in_order_of_time() {
    let folder = Folder::with(&[]);
    let (text, story) = (folder.run("demo").success(), folder.json("demo"));
    for name in ["mantle", "slide jump", "stim", "wall run", "blink", "grapple", "wingsuit"] {
        assert!(text.contains(name), "no {name} in {text}");
    }
    assert_eq!(story["finished"], true);
    let timeline = story["timeline"].as_array().unwrap();
    assert!(timeline.is_sorted_by_key(|entry| entry["tick"].as_u64().unwrap()));
}

#[test]
fn it_plots_and_traces_the_run() {
    let folder = Folder::with(&[]);
    let trace = folder.run("demo --plot line.svg --trace -").success();
    let plot = std::fs::read_to_string(folder.path("line.svg")).unwrap();
    assert!(plot.contains("<svg") && plot.contains("wingsuit"));
    for (tick, line) in trace.lines().enumerate() {
        assert_eq!(serde_json::from_str::<serde_json::Value>(line).unwrap()["tick"], tick);
    }
    assert!(trace.contains(r#""mode":"wall_run""#));
}

#[test]
fn it_runs_the_harbour_offline_and_online_with_no_correction() {
    let story = Folder::with(&[]).json("demo harbour");
    assert_eq!([&story["finished"], &story["online"]["finished"]], [true, true]);
    assert_eq!(story["online"]["corrections"], 0);
    for name in ["vault", "wall_climb", "ledge", "ladder", "zipline", "rail", "swim"] {
        assert!(story["moves"].as_array().unwrap().contains(&name.into()), "no {name}");
    }
}
