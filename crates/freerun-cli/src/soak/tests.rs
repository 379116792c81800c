//! Plants each kind of fault, by letting the character play in another world than is judged.

use std::sync::atomic::AtomicU32;

use freerun::{Body, Effect, Input, Region, Revision, Shape, Sink, World};
use freerun_files::{LevelOptions, Run};

use super::fault::Kind;
use super::*;

const FLOOR: &str = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf -4 -3 -2 -1\n";

/// A floor, and the sheets that `x` and `z` give: each from one end to the other, this tall.
fn level(walls: &[[f32; 5]]) -> Level {
    let wall = |[x, z, to_x, to_z, top]: &[f32; 5]| {
        format!(
            "v {x} 0 {z}\nv {to_x} 0 {to_z}\nv {to_x} {top} {to_z}\nv {x} {top} {z}\nf -4 -3 -2 -1\n"
        )
    };
    let text = FLOOR.to_owned() + &walls.iter().map(wall).collect::<String>();
    let options = LevelOptions::default().with_spawn(DVec3::ZERO);
    Level::from_bytes("room.obj", text.as_bytes(), &options).unwrap()
}

const WALL_AHEAD: [f32; 5] = [-9.0, -2.0, 9.0, -2.0, 9.0];

/// Four walls that leave the default body 5 cm each way, under a roof.
fn cell() -> World {
    let mut world = level(&[]).into_world();
    let places = [[0.9, 0.0], [-0.9, 0.0], [0.0, 0.9], [0.0, -0.9]].map(|[x, z]| [x, 1.0, z]);
    for (key, place) in (1u64..).zip(places.into_iter().chain([[0.0, 2.9, 0.0]])) {
        world.insert(key, Body::new(Shape::cuboid([1.0, 2.0, 1.0]).unwrap()).at(place)).unwrap();
    }
    world
}

/// Holds forward for three seconds, after one effect in the second step.
fn first_fault(
    judged: &Level,
    played: &(dyn Geometry + Sync),
    tuning: Tuning,
    feet: [f64; 3],
    effect: Option<Effect>,
) -> Option<Kind> {
    let soak = Soak { geometry: played, ..Soak::new(judged, &[]).unwrap() };
    let rules = Rules::new(tuning, 60).unwrap();
    let mut judge = Judge::new(soak.terms(&rules), &State::new(feet, &rules));
    let forward = Input::default().with_move(0.0, 1.0);
    let mut verdicts = (0..180).map(|n| judge.step(&forward, effect.filter(|_| n == 1).as_slice()));
    verdicts.find_map(Result::err).map(|finding| finding.kind)
}

fn walking(judged: &Level, played: &(dyn Geometry + Sync), effect: Option<Effect>) -> Option<Kind> {
    first_fault(judged, played, Preset::Platformer.tuning(), [0.0; 3], effect)
}

#[test]
fn a_wall_that_does_not_stop_the_character_is_found() {
    let (walled, open) = (level(&[WALL_AHEAD]), level(&[]));
    let dash = Some(Effect::set_velocity([0.0, 1.0, -150.0]));
    assert_eq!(walking(&walled, open.world(), None), Some(Kind::Inside));
    assert_eq!(walking(&walled, open.world(), dash), Some(Kind::Through));
    assert_eq!(walking(&walled, walled.world(), None), None);
    assert_eq!(walking(&walled, walled.world(), dash), None);
}

#[test]
fn a_path_round_the_end_of_a_wall_is_not_through_it() {
    let level = level(&[[-9.0, -2.0, 0.0, -2.0, 9.0]]);
    let (oracle, moment) = (Oracle::new(&level), freerun::Moment::new(1, 20));
    let crosses = |x: f64| oracle.at(moment).crossed([x, 1.0, -1.0].into(), [x, 1.0, -3.0].into());
    assert!(crosses(-0.2).is_none() && crosses(-2.0).is_some());
}

#[test]
fn standing_on_nothing_is_found() {
    let (floor, mut raised) = (level(&[]), World::new());
    let slab = Body::new(Shape::cuboid([9.0, 1.0, 9.0]).unwrap()).at([0.0, -0.48, 0.0]);
    raised.insert("slab", slab).unwrap();
    assert_eq!(walking(&floor, &raised, None), Some(Kind::Unsupported));
}

#[test]
fn hanging_in_the_air_is_found_unless_an_effect_does_it() {
    let (floor, high, mut tuning) = (level(&[]), [0.0, 500.0, 0.0], Tuning::default());
    for effect in [Effect::freeze(2.5), Effect::force("fan", [0.0, 20.0, 0.0], 2.5)] {
        assert_eq!(first_fault(&floor, floor.world(), tuning.clone(), high, Some(effect)), None);
    }
    tuning.fall.terminal_speed = 0.0;
    assert_eq!(first_fault(&floor, floor.world(), tuning, high, None), Some(Kind::Hovering));
}

#[test]
fn wild_numbers_are_found() {
    let (floor, kick) = (level(&[]), Effect::impulse([0.0, 400.0, 0.0]));
    assert_eq!(walking(&floor, floor.world(), Some(kick)), Some(Kind::TooFast));
    let lost = first_fault(&floor, floor.world(), Tuning::default(), [f64::NAN; 3], None);
    assert_eq!(lost, Some(Kind::NotFinite));
}

#[test]
fn being_held_in_the_open_is_found_and_being_shut_in_is_not() {
    assert_eq!(walking(&level(&[]), &cell(), None), Some(Kind::Stuck));

    let stage = "duration = 1\n".to_owned()
        + &["0, -1, 0", "0.9, 1, 0", "-0.9, 1, 0", "0, 1, 0.9", "0, 1, -0.9", "0, 2.9, 0"]
            .map(|place| format!("[[box]]\nposition = [{place}]\nsize = [1, 2, 1]\n"))
            .concat();
    let shut =
        <Scenario>::from_bytes("cell.toml", stage.as_bytes()).unwrap().stage().load().unwrap();
    assert_eq!(walking(&shut, shut.world(), None), None);
}

#[test]
fn a_platform_may_crush_but_not_pass_through() {
    let stage = "duration = 1\n[[box]]\nposition = [0, -0.5, 0]\nsize = [90, 1, 90]\n\
                 [[platform]]\nposition = [0, 3, 0]\nsize = [90, 2, 90]\namplitude = [0, 1.5, 0]\nperiod = 2";
    let press =
        <Scenario>::from_bytes("press.toml", stage.as_bytes()).unwrap().stage().load().unwrap();
    assert_eq!(walking(&press, press.world(), None), None);
    assert_eq!(walking(&press, level(&[]).world(), None), Some(Kind::Inside));
}

/// A floor that is a little higher each time that it is asked for.
struct Restless(Revision, AtomicU32);

impl Geometry for Restless {
    fn revision(&self, _: u64) -> Revision {
        self.0
    }

    fn gather(&self, _: &Region, sink: &mut Sink<'_>) {
        let top = 1e-5 * self.1.fetch_add(1, Ordering::Relaxed) as f32;
        sink.cuboid(0, [-9.0, -1.0, -9.0].into(), [9.0, top, 9.0].into());
    }
}

#[test]
fn a_result_that_depends_on_the_cache_is_found() {
    let restless = Restless(Revision::new(), AtomicU32::new(0));
    assert_eq!(walking(&level(&[]), &restless, None), Some(Kind::Diverged));
}

#[test]
fn a_run_follows_from_its_seed_on_any_number_of_threads() {
    let level = level(&[WALL_AHEAD]);
    let soak = Soak::new(&level, &varied_tunings()).unwrap();
    let run = |seed, threads| soak.run(BATCH + 500, seed, threads, |_| {});
    let report = run(1, 1);
    assert_eq!(report.ticks, BATCH + 500);
    assert_eq!(report, run(1, 2));
    assert_ne!(report, run(2, 2));
}

#[test]
fn a_saved_scenario_ends_at_its_fault() {
    let (walled, open) = (level(&[WALL_AHEAD]), level(&[]));
    let soak = Soak { geometry: open.world(), ..Soak::new(&walled, &varied_tunings()).unwrap() };
    let (faults, folder) = (soak.run(10_000, 1, 1, |_| {}).faults, tempfile::tempdir().unwrap());
    assert!(faults.len() >= 3, "{faults:?}");
    for fault in &faults {
        let path = folder.path().join("fault.toml");
        soak.scenario(fault, Stage::default()).save(&path).unwrap();
        let mut run = <Run>::new(&Scenario::load(&path).unwrap(), &open).unwrap();
        while run.step(open.world()) {}
        assert_eq!(run.state().position(), fault.position);
    }
}
