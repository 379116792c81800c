//! Public levels, glTF samples and an animated figure, which are not ours to keep in the repository.
//!
//! `SAMPLES` names a folder with `figure/`, `levels/` and `gltf-samples/`. The last two have a
//! `SOURCES.md`, whose first table says what is expected.
//! `.ci/run real-files` runs these tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use freerun::{Effect, Input, Rules, Scratch, State, Tuning};

use super::*;

fn folder(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("SAMPLES").expect("SAMPLES names a folder")).join(name)
}

/// The rows of the first table in a folder's `SOURCES.md`, by the names of the columns.
fn table(folder: &Path) -> Vec<BTreeMap<String, String>> {
    let text = fs::read_to_string(folder.join("SOURCES.md")).unwrap();
    let lines = text.lines().skip_while(|line| !line.starts_with('|'));
    let cells = |line: &str| Vec::from_iter(line.split('|').map(|cell| cell.trim().to_owned()));
    let rows = Vec::from_iter(lines.take_while(|line| line.starts_with('|')).map(cells));
    assert!(rows.len() > 2, "{} lists no file", folder.display());
    rows[2..].iter().map(|row| rows[0].iter().cloned().zip(row.clone()).collect()).collect()
}

/// The levels whose paths match a pattern, in which `*` or `...` stands for any text.
fn files(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = folder.join(pattern.trim_end_matches(" *").replace("...", "*"));
    let name = pattern.file_name().unwrap().to_str().unwrap();
    let (start, end) = name.split_once('*').unwrap_or((name, ""));
    let entries = fs::read_dir(pattern.parent().unwrap()).unwrap().map(Result::unwrap);
    let matches = |name: &str| name.starts_with(start) && name.ends_with(end);
    let found = entries.filter(|entry| entry.file_name().to_str().is_some_and(matches));
    let found = Vec::from_iter(found.map(|entry| entry.path()));
    assert!(!found.is_empty(), "there is no {}", pattern.display());
    found
}

fn load(path: &Path) -> Level {
    Level::load(path, &LevelOptions::default()).unwrap()
}

fn numbers(cell: &str) -> [f64; 3] {
    let numbers = cell.trim_end_matches("(all)").split(',').map(|n| n.trim().parse().unwrap());
    Vec::from_iter(numbers.cycle().take(3)).try_into().unwrap()
}

#[test]
#[ignore = "needs the folder that SAMPLES names"]
fn samples_have_their_triangles_and_bounds() {
    let (folder, mut corners) = (folder("gltf-samples"), [[0.0; 3]; 2]);
    for row in table(&folder) {
        for (corner, cell) in corners.iter_mut().zip([&row["Min"], &row["Max"]]) {
            *corner = if cell == "same" { *corner } else { numbers(cell) };
        }
        let mut paths = files(&folder, &row["File"]);
        match row["File"].as_str() {
            "OrientationTest.glb" => paths.extend(files(&folder, "derived/OrientationTest*")),
            name if name.starts_with("Box With") => {
                paths.extend(files(&folder, "derived/Box*.gltf"))
            }
            _ => {}
        }
        for path in paths {
            let level = load(&path);
            let misses =
                [level.bounds().0 - corners[0].into(), level.bounds().1 - corners[1].into()];
            let fits = misses.iter().flat_map(|miss| miss.to_array()).all(|miss| miss.abs() < 1e-3);
            assert!(
                fits && level.triangle_count().to_string() == row["Triangles"],
                "{path:?}: {level:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the folder that SAMPLES names"]
fn levels_have_their_triangles_and_somewhere_to_stand() {
    let folder = folder("levels");
    for row in table(&folder) {
        let count = load(&folder.join(&row["File"])).triangle_count();
        assert_eq!(count.to_string(), row["Triangles"].replace(',', ""), "{}", row["File"]);
    }
    let rules: Rules = Rules::new(Tuning::default(), 60).unwrap();
    for path in ["*.obj", "*.glb", "*.map"].into_iter().flat_map(|kind| files(&folder, kind)) {
        let level = load(&path);
        assert_eq!(level.warnings(), [""; 0], "{path:?}");
        for spawn in level.spawns() {
            let (mut state, mut scratch) = (spawn.state(&rules), Scratch::default());
            for _ in 0..120 {
                freerun::step(
                    &mut state,
                    &Input::default(),
                    &[],
                    &rules,
                    level.world(),
                    &mut scratch,
                );
            }
            assert!(state.appearance(&rules).grounded, "{path:?}: {spawn:?}");
        }
    }
}

/// Quaternius's Universal Animation Library. The last key of this roll's root bone is at z = 4.9914.
#[test]
#[ignore = "needs the folder that SAMPLES names"]
fn a_character_follows_the_figures_roll() {
    let figure = &files(&folder("figure"), "*.gltf")[0];
    let mut tuning = Tuning::default();
    tuning.clips.insert("roll".into(), freerun_files::load_clip(figure, "Roll_RM").unwrap());
    let (rules, floor): (Rules, _) =
        (Rules::new(tuning, 60).unwrap(), obj("v -9 0 9\nv 9 0 9\nv 0 0 -30\nf 1 2 3"));
    let (mut state, mut scratch) = (State::new([0.0; 3], &rules), Scratch::default());
    for tick in 0..88 {
        let effects = Vec::from_iter((tick == 0).then(|| Effect::clip("roll")));
        freerun::step(&mut state, &Input::default(), &effects, &rules, floor.world(), &mut scratch);
    }
    assert!(
        state.position().distance([0.0, 0.0, -4.9914].into()) < 0.005,
        "{:?}",
        state.position()
    );
    assert!(freerun_files::load_clip(figure, "Roll").unwrap_err().cause().contains("in place"));
}
