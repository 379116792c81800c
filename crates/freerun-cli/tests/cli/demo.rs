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
