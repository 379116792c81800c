//! The same steps give the same bits, whatever the cache, the order of the world, or the machine.

use crate::golden::{self, Dice};
use crate::oracle;
use freerun::*;
use std::cell::RefCell;
use std::collections::BTreeSet;

fn yard(reversed: bool) -> World {
    let mut bodies = [golden::yard().unwrap(), golden::fixtures().unwrap()].concat();
    if reversed {
        bodies.reverse();
    }
    let mut world = World::new();
    bodies.into_iter().for_each(|(key, body)| world.insert(key, body).unwrap());
    world
}

/// Reports far more than it is asked for, in a new order each time, and answers rays by the default method.
struct Shuffled(World, RefCell<Dice>);

impl Shuffled {
    fn report(&self, region: &Region, moving: bool, sink: &mut Sink<'_>) {
        let (dice, mut primitives) = (&mut *self.1.borrow_mut(), Vec::new());
        let (centre, reach) = (
            region.min.lerp(region.max, 0.5),
            region.min.distance(region.max) + f64::from(dice.between(1.0, 3.0)),
        );
        for (key, body) in self.0.bodies(0).filter(|(_, body)| body.is_moving() == moving) {
            let local = body.pose(region.moment).to_local(centre);
            body.shape().for_each_primitive(|index, corners @ [a, b, c], radius| {
                let nearest = local.max(a.min(b).min(c).as_dvec3()).min(a.max(b).max(c).as_dvec3());
                if nearest.distance(local) < reach + f64::from(radius) {
                    primitives.push((dice.below(1 << 30), key, body, index, corners, radius));
                }
            });
        }
        for (key, body) in self.0.volumes(0).filter(|_| !moving) {
            let pose = body.pose(region.moment);
            sink.volume(key, pose, pose, body.volume().unwrap(), body.shape());
        }
        primitives.sort_by_key(|primitive| primitive.0);
        for (_, key, body, index, corners, radius) in primitives {
            sink.moving_body(
                key,
                body.pose(region.moment.previous()),
                body.pose(region.moment),
                body.surface(),
            );
            sink.rounded_triangle(index, corners, radius);
        }
    }
}

impl Geometry for Shuffled {
    fn revision(&self, tick: u64) -> Revision {
        self.0.revision(tick).with_epoch(u64::MAX)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.report(region, false, sink);
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        self.report(region, true, sink);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.0.pose(body, moment)
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        self.0.way_out(point, moment, layers)
    }
}

/// Random play in the yard: each state, with the effect that led to it.
fn history(rules: &Rules, seed: u64, ticks: u32) -> Vec<(State, Option<Effect>)> {
    let (world, mut dice, mut scratch) = (yard(false), Dice(seed), Scratch::default());
    let mut history = vec![(State::new([0.0, 3.0, 0.0], rules), None)];
    for _ in 0..ticks {
        let mut state = history.last().unwrap().0.clone();
        let effect = match dice.below(300) {
            0 => Some(Effect::impulse(dice.vector(10.0))),
            1 => Some(Effect::teleport(
                dice.vector(12.0).reject(Vec3::Y).as_dvec3() + DVec3::Y * 8.0,
            )),
            _ => None,
        };
        let input = dice.play(*state.last_input());
        step(&mut state, &input, effect.as_slice(), rules, &world, &mut scratch);
        history.push((state, effect));
    }
    history
}

#[test]
fn rolling_back_gives_the_same_bits_with_any_cache_and_any_order() {
    let rules = Rules::new(Preset::Parkour.tuning(), 60).unwrap();
    let (history, reversed, shuffled) =
        (history(&rules, 5, 5000), yard(true), Shuffled(yard(false), RefCell::new(Dice(9))));
    assert_eq!(reversed.fingerprint(), yard(false).fingerprint());
    let mut borrowed = Scratch::default();
    for (tick, window) in history.windows(9).enumerate() {
        let mut fresh = Scratch::default();
        let replays: [(&dyn Geometry, &mut Scratch); 2] = [
            (&reversed, &mut fresh),
            (if tick % 16 < 2 { &shuffled } else { &reversed }, &mut borrowed),
        ];
        for (geometry, scratch) in replays {
            let mut state = window[0].0.clone();
            for (expected, effect) in &window[1..] {
                step(
                    &mut state,
                    expected.last_input(),
                    effect.as_slice(),
                    &rules,
                    geometry,
                    scratch,
                );
                assert_eq!(&state, expected);
            }
            assert_eq!(state.hash(), window[8].0.hash());
        }
    }
}

#[test]
fn random_play_never_overlaps_the_world_and_a_state_survives_being_saved() {
    let world = yard(false);
    let parkour = Preset::Parkour;
    for (seed, rate, preset) in [(1, 20, parkour), (2, 60, Preset::Default), (3, 240, parkour)] {
        let rules = Rules::new(preset.tuning(), rate).unwrap();
        for (state, _) in &history(&rules, seed, 6000)[1..] {
            let text = serde_json::to_string(state).unwrap();
            assert!(
                !text.contains("-0.0,") && !text.contains("-0.0]") && !text.contains("-0.0}"),
                "{text}"
            );
            assert_eq!(serde_json::from_str::<State>(&text).unwrap().hash(), state.hash());
            let gap = oracle::gap(&world, &state.capsule(&rules), rules.moment(state.tick()));
            assert!(gap > -0.002 || text.contains("crushed"), "{gap}: {text}");
        }
    }
}

#[test]
fn the_golden_runs_use_every_mode_and_match_their_hashes() {
    let modes_of = |preset: Preset| {
        let mut modes = BTreeSet::new();
        golden::play(preset.tuning(), 60, |state, _| _ = modes.insert(state.mode())).unwrap();
        modes
    };
    assert_eq!(modes_of(Preset::Default).len(), 8);
    let rules: Rules = Rules::new(Preset::Parkour.tuning(), 60).unwrap();
    let (played, modifiers) = (modes_of(Preset::Parkour), ["jump", "slide_jump", "stim"]);
    let unplayed = rules.move_names().iter().filter(|name| !played.contains(name));
    assert_eq!(unplayed.copied().collect::<Vec<_>>(), modifiers);
    let lines = golden::hashes().into_iter().map(|(name, hash)| format!("{name} {hash:016x}"));
    assert!(
        lines.eq(include_str!("../golden.txt").lines()),
        "the simulation has changed: see CONTRIBUTING.md"
    );
}
