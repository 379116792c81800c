//! What each release stored and hashed. The samples and the hashes were made by that release.

use crate::golden;
use crate::rig::*;
use freerun::*;

const JSON: &str = include_str!("../samples/states-1.jsonl");
/// The same states and then a string, as a game's own save would hold them.
const SAVE: &[u8] = include_bytes!("../samples/states-1.postcard");
const FIRST: &[u8] = include_bytes!("../samples/state-1.postcard");

fn states() -> Vec<State> {
    JSON.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn states_saved_as_json_open_whole_and_keep_their_hashes() {
    let states = states();
    for (state, line) in states.iter().zip(JSON.lines()) {
        assert_eq!(serde_json::to_string(state).unwrap(), line);
    }
    assert_eq!([states[0].hash(), states[10].hash()], [0xeac11fdd84f2f029, 0x8245ad3a94482d6f]);
}

#[test]
fn states_saved_with_postcard_open_whole_alone_or_inside_a_larger_save() {
    let (saved, rest): (Vec<State>, String) = postcard::from_bytes(SAVE).unwrap();
    assert_eq!((saved, rest.as_str()), (states(), "the rest of the save"));
    assert_eq!(State::from_bytes(FIRST).unwrap(), states()[0]);
}

/// Between them, these have the memory of the later moves and features.
#[test]
fn states_with_later_entries_open_whole() {
    let lines = include_str!("../samples/states-2.jsonl").lines();
    let saved = include_bytes!("../samples/states-2.postcard");
    let states: Vec<State> = postcard::from_bytes(saved).unwrap();
    assert_eq!(postcard::to_stdvec(&states).unwrap(), saved);
    assert_eq!(states.len(), lines.clone().count());
    for (state, line) in states.iter().zip(lines) {
        assert_eq!(serde_json::from_str::<State>(line).unwrap(), *state);
        assert_eq!(serde_json::to_string(state).unwrap(), line);
    }
}

#[test]
fn versioned_bytes_come_back_and_damaged_ones_are_refused() {
    for state in states() {
        let mut bytes = state.to_bytes().unwrap();
        assert_eq!(State::from_bytes(&bytes).unwrap(), state);
        assert!((0..bytes.len()).all(|end| State::<()>::from_bytes(&bytes[..end]).is_err()));
        bytes[5] = 9;
        assert!(State::<()>::from_bytes(&bytes).unwrap_err().cause().contains("version 9"));
    }
}

#[test]
fn a_level_keeps_its_hash_until_it_uses_a_new_flag() {
    let mut yard = World::new();
    golden::yard().unwrap().into_iter().for_each(|(key, body)| yard.insert(key, body).unwrap());
    assert_eq!(yard.fingerprint(), 0x5039d8efe9360106);

    let hash = |ladder: bool| {
        let mut surface = Surface::default().with_tag(7);
        (surface.no_mantle, surface.no_grapple, surface.ladder) = (true, true, ladder);
        let bytes = postcard::to_stdvec(&surface).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok(surface));
        let floor = Body::new(Shape::cuboid([9.0, 1.0, 9.0]).unwrap()).at([0.0, -0.5, 0.0]);
        platformer().in_space().with("floor", floor.with_surface(surface)).world.fingerprint()
    };
    assert_eq!(hash(false), 0xb219e68db3c3bb86);
    assert_ne!(hash(true), hash(false));
}
