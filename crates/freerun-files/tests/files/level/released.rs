//! Version 0.1.0 recorded the replays in `data/`, on files that are now read differently or refused.

use std::fs;
use std::path::Path;

use freerun_files::Replay;

use super::*;

#[test]
fn its_replays_open_with_their_files_and_with_no_others() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/level/data");
    for name in ["mended", "refused"] {
        let replay: Replay = Replay::load(data.join(name).with_extension("replay")).unwrap();
        assert_eq!(replay.load_level().unwrap().hash(), replay.level_hash(), "{name}");
        let text = fs::read_to_string(data.join(name).with_extension("gltf")).unwrap();
        let today = read("x.gltf", &text).map(|level| level.hash());
        assert_eq!(today.is_ok_and(|hash| hash != replay.level_hash()), name == "mended");

        let edited = tempfile::Builder::new().suffix(".gltf").tempfile().unwrap();
        fs::write(edited.path(), text.replace("[9, 1, 9]", "[9, 1, 8]")).unwrap();
        assert!(replay.with_level_path(edited.path()).load_level().is_err(), "{name}");
    }
}
