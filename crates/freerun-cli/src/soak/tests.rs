//! Plants each kind of fault, by letting the character play in another world than is judged.

use std::sync::atomic::AtomicU32;

use freerun::{Body, Effect, Input, Preset, Region, Revision, Shape, Sink, Vec3, World};
use freerun_files::{LevelOptions, Run};

use super::fault::Kind;
use super::motion::{Sample, Watch};
use super::props::Props;
use super::*;

const PLAIN: Extras = Extras { props: false, odd_bodies: false };
const EXTRAS: Extras = Extras { props: true, odd_bodies: true };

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
    let (soak, no_props) =
        (Soak::new(judged, &[], PLAIN).unwrap(), Props::around(DVec3::ZERO, 0.0).load());
    let no_props = Oracle::of_props(&no_props);
    let rules = Rules::new(tuning, 60).unwrap();
    let mut judge =
        Judge::new(soak.terms(&rules, played, &no_props), &State::new(feet, &rules), true);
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
fn root_motion_that_freezes_have_put_off_is_no_jolt() {
    let floor = level(&[]);
    let (soak, no_props) =
        (Soak::new(&floor, &[], PLAIN).unwrap(), Props::around(DVec3::ZERO, 0.0).load());
    let (no_props, rules) =
        (Oracle::of_props(&no_props), Rules::new(Tuning::default(), 20).unwrap());
    let terms = soak.terms(&rules, floor.world(), &no_props);
    let mut judge = Judge::new(terms, &State::new([0.0; 3], &rules), false);
    for tick in 0..60 {
        let effect = match tick {
            1 | 14 => Some(Effect::freeze(0.5)),
            3 => Some(Effect::added_motion("shove", [8.0, 0.0, 0.0], 0.5)),
            _ => None,
        };
        assert!(judge.step(&Input::default(), effect.as_slice()).is_ok(), "tick {tick}");
    }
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
fn a_character_whose_every_step_climbs_a_ladder_is_not_stuck() {
    let stage = "duration = 1\n[[box]]\nposition = [0, -0.5, 0]\nsize = [90, 1, 90]\n\
                 [[volume]]\nposition = [0, 4, 0]\nsize = [9, 9, 9]\nladder = true";
    let shaft =
        <Scenario>::from_bytes("shaft.toml", stage.as_bytes()).unwrap().stage().load().unwrap();
    let (soak, no_props) =
        (Soak::new(&shaft, &[], PLAIN).unwrap(), Props::around(DVec3::ZERO, 0.0).load());
    let no_props = Oracle::of_props(&no_props);
    let mut tuning: Tuning = Preset::Parkour.tuning();
    // Or it would leave by jumping off.
    tuning.ladder.jump_out = 0.0;
    tuning.air.acceleration = 0.0;
    let rules = Rules::new(tuning, 60).unwrap();
    let terms = soak.terms(&rules, shaft.world(), &no_props);
    assert_eq!(escape::denied(terms, &State::new([0.0; 3], &rules)), None);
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
    let tunings = varied_tunings();
    let soak = Soak::new(&level, &tunings, EXTRAS).unwrap();
    let run = |seed, threads| soak.run(BATCH + 500, seed, threads, |_| {});
    let report = run(1, 1);
    assert_eq!(report.ticks, BATCH + 500);
    assert_eq!(report, run(1, 2));
    assert_ne!(report, run(2, 2));
}

#[test]
fn a_saved_scenario_ends_at_its_fault() {
    let (walled, open) = (level(&[WALL_AHEAD]), level(&[]));
    let tunings = varied_tunings();
    let soak = Soak { geometry: open.world(), ..Soak::new(&walled, &tunings, EXTRAS).unwrap() };
    let (faults, folder) = (soak.run(30_000, 1, 1, |_| {}).faults, tempfile::tempdir().unwrap());
    assert!(faults.len() >= 3, "{faults:?}");
    for fault in &faults {
        let path = folder.path().join("fault.toml");
        std::fs::write(folder.path().join("room.obj"), FLOOR).unwrap();
        let stage = Stage::level(folder.path().join("room.obj"), LevelOptions::default());
        let (scenario, props) = soak.scenario(fault, stage);
        scenario.save(&path).unwrap();
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + &props).unwrap();
        let scenario = Scenario::load(&path).unwrap();
        let level = scenario.stage().load().unwrap();
        let mut run = <Run>::new(&scenario, &level).unwrap();
        while run.step(level.world()) {}
        assert_eq!(run.state().position(), fault.position);
    }
}

#[test]
fn honest_tunings_raise_no_false_alarm() {
    let changes: [fn(&mut Tuning); 5] = [
        |tuning| (tuning.walk.sprint_speed, tuning.stim.boost) = (40.0, 6.0),
        |tuning| tuning.grapple.reel_speed = 280.0,
        |tuning| (tuning.mantle.duration, tuning.mantle.max_height) = (0.02, 9.0),
        |tuning| (tuning.body.max_slope, tuning.walk.speed) = (89.0, 90.0),
        |tuning| (tuning.wall_run.jump_up, tuning.slide_jump.impulse) = (250.0, 250.0),
    ];
    let level = level(&[WALL_AHEAD, [-9.0, 4.0, 9.0, 5.0, 2.0]]);
    for (case, change) in changes.into_iter().enumerate() {
        let mut tunings = [Tuning::default()];
        change(&mut tunings[0]);
        let faults = Soak::new(&level, &tunings, PLAIN).unwrap().run(8_000, 1, 1, |_| {}).faults;
        assert_eq!(faults, [], "case {case}");
    }
}

#[test]
fn a_capsule_in_the_plane_of_a_distant_triangle_is_not_inside_it() {
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let way = Vec3::from_yaw(between(&mut random, 10.0, 80.0));
        let (near, far) = (way * 0.4, way * between(&mut random, 0.5, 3.0));
        let level = level(&[[near.x, near.z, far.x, far.z, 1.0]]);
        let capsule = freerun::Capsule::new(DVec3::Y * 0.01, Vec3::Y, 1.8, 0.35);
        assert!(Oracle::new(&level).at(freerun::Moment::new(0, 60)).overlap(&capsule).is_none());
    }
}

#[test]
fn a_press_that_keeps_the_character_inside_it_is_found() {
    // The press that is played with goes back up, while the one that is judged stays down.
    let stage = |end: f32| {
        let text = format!(
            "duration = 1\n[[box]]\nposition = [0, -0.5, 0]\nsize = [90, 1, 90]\n\
             [[platform]]\nposition = [0, 7, 0]\nsize = [90, 10, 90]\n\
             path = [[0, 0, 0, 0], [0.5, 0, -3, 0], [1, 0, {end}, 0], [9, 0, {end}, 0]]"
        );
        <Scenario>::from_bytes("press.toml", text.as_bytes()).unwrap().stage().load().unwrap()
    };
    assert_eq!(walking(&stage(-3.0), stage(0.0).world(), None), Some(Kind::ShutIn));
    assert_eq!(walking(&stage(0.0), stage(0.0).world(), None), None);
}

/// The first fault in a second of ticks at 60 Hz, each a walker at rest but for `change`.
fn watched(change: impl Fn(u16, &mut Sample)) -> Option<Kind> {
    let mut watch = Watch::default();
    let verdicts = (0..60).map(|tick| {
        let (time, mode) = (f32::from(tick) / 60.0, "walk".into());
        let mut sample = Sample {
            time,
            mode,
            up: Vec3::Y,
            is_steady: true,
            leeway: [0.4; 2],
            ..Sample::default()
        };
        change(tick, &mut sample);
        watch.check(sample)
    });
    verdicts.filter_map(Result::err).map(|finding| finding.kind).next()
}

#[test]
fn flicker_is_found_unless_the_input_or_the_place_changes() {
    assert_eq!(watched(|tick, it| it.grounded = tick % 6 < 3), Some(Kind::Flicker));
    assert_eq!(
        watched(|tick, it| (it.grounded, it.is_steady) = (tick % 6 < 3, tick % 12 > 0)),
        None
    );
    let over_bumps = |tick: u16, it: &mut Sample| {
        (it.grounded, it.feet) = (tick % 6 < 3, DVec3::X * (0.1 * f64::from(tick)));
        it.feet_on_ground = it.feet;
    };
    assert_eq!(watched(over_bumps), None);
}

#[test]
fn a_jolt_is_found_unless_a_speed_explains_it() {
    let jump = |tick: u16| DVec3::Y * f64::from(tick > 30);
    assert_eq!(watched(|tick, it| it.feet = jump(tick)), Some(Kind::Jolt));
    assert_eq!(watched(|tick, it| (it.feet, it.touched_speed) = (jump(tick), 60.0)), None);
}

#[test]
fn a_mantle_that_ends_moving_away_is_found() {
    let ending_with = |exit: Vec3| {
        watched(|tick, it| {
            it.mode = if (10..30).contains(&tick) { "mantle" } else { "walk" }.into();
            it.own_velocity = if tick < 29 { Vec3::X } else { exit };
            it.finished_mantle = tick == 30;
        })
    };
    assert_eq!(ending_with(Vec3::X * -8.0), Some(Kind::MantleBackward));
    assert_eq!(ending_with(Vec3::Z * 8.0), None);
}

#[test]
fn trials_tell_a_character_that_goes_its_own_way() {
    let (level, tunings) = (level(&[]), [Preset::Platformer.tuning()]);
    let soak = Soak::new(&level, &tunings, EXTRAS).unwrap();
    // One that stays where it began, as a new state does, is neither on its stairs nor with its deck.
    let kinds: Vec<_> = (0..60)
        .map(|seed| Plan::new(&soak, seed))
        .filter_map(|plan| {
            let later = plan.start.clone().with_tick(plan.start.tick() + 60);
            Trial::new(&plan).check(&Input::default(), &later).err().map(|finding| finding.kind)
        })
        .collect();
    assert!(kinds.contains(&Kind::LeftStairs) && kinds.contains(&Kind::DeckDiffers), "{kinds:?}");
}
