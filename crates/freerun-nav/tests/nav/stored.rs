//! Building gives the same bytes every time, and a saved graph knows what it was built from.

use std::sync::Mutex;

use freerun::*;
use freerun_nav::{Graph, LoadError};

use crate::rig::*;

fn level(gap: f64) -> World {
    world_of([deck(-4.0..0.0, 0.0), deck(gap..gap + 3.0, 0.0)])
}

fn rules(preset: Preset, rate: u32) -> Rules {
    Rules::new(preset.tuning(), rate).unwrap()
}

#[test]
fn any_number_of_threads_builds_the_same_graph_and_reports_progress() {
    let mut random = Random::new(3);
    let crates = (0..20).map(|_| {
        let [x, y, z] = [(-14.0, 12.0), (0.3, 5.0), (-14.0, 12.0)]
            .map(|(low, high)| f64::from(random.between(low, high)));
        block(x..x + 2.0, 0.0..y, z..z + 2.0)
    });
    let (world, rules) = (
        world_of(crates.chain([block(-15.0..15.0, -1.0..0.0, -15.0..15.0)])),
        rules(Preset::Parkour, 30),
    );
    let shares = Mutex::new(Vec::new());
    let alone = Graph::builder(&world, &rules)
        .with_threads(1)
        .with_progress(|share| shares.lock().unwrap().push(share))
        .build();
    let together = Graph::builder(&world, &rules).with_threads(3).build();
    assert!(alone.unwrap().to_bytes() == together.unwrap().to_bytes());
    let shares = shares.into_inner().unwrap();
    assert!(shares.len() > 10 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
}

#[test]
fn a_saved_graph_loads_only_for_what_it_was_built_from() {
    let (world, usual) = (level(4.0), rules(Preset::Platformer, 60));
    let builder = || Graph::builder(&world, &usual);
    let graph = builder().build().unwrap();
    let bytes = graph.to_bytes();
    let route =
        |graph: &Graph| graph.route([-2.0, 0.0, 0.0], [6.0, 0.0, 0.0], Loadout::ALL).unwrap();
    assert_eq!(route(&builder().load(&bytes).unwrap()), route(&graph));

    let refusal = |world: &World, rules: &Rules| Graph::builder(world, rules).load(&bytes).err();
    assert_eq!(refusal(&level(4.1), &usual), Some(LoadError::LevelChanged));
    assert_eq!(refusal(&world, &rules(Preset::Runner, 60)), Some(LoadError::TuningChanged));
    assert_eq!(refusal(&world, &rules(Preset::Platformer, 30)), Some(LoadError::TuningChanged));
    assert_eq!(builder().with_spacing(0.5).load(&bytes).err(), Some(LoadError::SettingsChanged));

    assert_eq!(builder().load(b"v 0 0 0").err(), Some(LoadError::NotAGraph));
    assert_eq!(builder().load(b"FREERNAV\x07\0\0\0").err(), Some(LoadError::Version(7)));
    for at in (12..bytes.len()).step_by(97) {
        let mut altered = bytes.clone();
        altered[at] ^= 1;
        assert_eq!(builder().load(&altered).err(), Some(LoadError::Damaged));
        assert_eq!(builder().load(&bytes[..at]).err(), Some(LoadError::Damaged));
    }
}

#[test]
fn a_graph_of_version_1_still_takes_a_bot_over_its_gap() {
    let (world, rules) = (level(4.0), rules(Preset::Platformer, 60));
    let bytes =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/gap-1.graph")).unwrap();
    let graph = Graph::builder(&world, &rules).load(&bytes).unwrap();
    Yard { world, rules, graph }.assert_crosses([-2.0, 0.0, 0.0], [6.0, 0.0, 0.0], "jump");
}
