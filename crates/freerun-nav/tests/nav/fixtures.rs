//! Ladders, lines, water, pads, teleporters, doors and lifts.

use freerun::*;

use crate::rig::*;

const START: [f64; 3] = [-4.0, 0.0, 0.0];
const TOP: [f64; 3] = [6.0, 8.0, 0.0];

/// A floor, a tower 8 m high from x = 3, and something to get up it by.
fn tower_with(tuning: Tuning, more: impl IntoIterator<Item = Body>) -> Yard {
    Yard::new(tuning, more.into_iter().chain([deck(-8.0..3.0, 0.0), tower(3.0..9.0, 8.0)]))
}

#[test]
fn climbs_a_ladder_that_is_a_surface_or_a_volume() {
    let mut rungs = Surface::default();
    rungs.ladder = true;
    let shape = || block(2.9..3.0, 0.0..8.0, 0.7..1.3);
    for ladder in [shape().with_surface(rungs), volume(shape(), |volume| volume.ladder = true)] {
        tower_with(platformer_with(|tuning| tuning.ladder.enabled = true), [ladder])
            .assert_crosses(START, TOP, "ladder");
    }
}

#[test]
fn steers_from_a_pad_that_throws_straight_up() {
    let pad = block(-1.0..1.0, 0.0..0.1, -1.0..1.0).with_launch([0.0, 20.0, 0.0]);
    tower_with(Preset::Platformer.tuning(), [pad]).assert_crosses(START, TOP, "launch_pad");
}

#[test]
fn takes_a_teleporter_and_walks_round_one_that_is_in_the_way() {
    let gate = volume(block(-0.2..0.2, 0.0..2.0, -0.5..0.5), |volume| {
        volume.teleport = Some(DVec3::new(8.0, 8.0, 0.0))
    });
    let yard = tower_with(Preset::Platformer.tuning(), [gate]);
    yard.assert_crosses(START, TOP, "teleport");
    assert!(yard.assert_crosses(START, [2.0, 0.0, 0.0], "walk") < 2.0);
}

#[test]
fn rides_a_zipline_and_a_rail() {
    for (line, by, height) in [(Line::Zipline, "zipline", 2.6), (Line::Rail, "rail", 0.0)] {
        let path = Body::new(Shape::path([[0.0, height, 0.0], [40.0, height - 6.0, 0.0]]).unwrap());
        let tuning =
            platformer_with(|tuning| (tuning.zipline.enabled, tuning.rail.enabled) = (true, true));
        let path = volume(path, |volume| volume.line = Some(line));
        Yard::new(tuning, [deck(-8.0..0.0, 0.0), deck(38.0..60.0, -7.0), path]).assert_crosses(
            START,
            [45.0, -7.0, 0.0],
            by,
        );
    }
}

#[test]
fn swims_a_pool_and_dives_under_a_wall() {
    let water = volume(block(0.0..16.0, -5.0..-0.3, -2.0..2.0), |volume| volume.water = true);
    let banks = [-8.0..0.0, 16.0..20.0].map(|x| block(x, -6.0..0.0, -2.0..2.0));
    let pool = || banks.iter().cloned().chain([water.clone(), deck(0.0..16.0, -5.0)]);
    let tuning = || platformer_with(|tuning| tuning.swim.enabled = true);
    Yard::new(tuning(), pool()).assert_crosses(START, [18.0, 0.0, 0.0], "swim");
    let wall = block(7.0..9.0, -2.5..6.0, -9.0..9.0);
    Yard::new(tuning(), pool().chain([wall])).assert_crosses(START, [18.0, 0.0, 0.0], "swim");
}

fn rising(stops: [(f64, f64); 5]) -> Motion {
    Motion::path(stops.map(|(time, y)| (time, DVec3::Y * y)))
}

#[test]
fn waits_for_a_lift_wherever_it_is_in_its_round() {
    let motion = rising([(0.0, 0.0), (2.0, 0.0), (5.0, 7.9), (7.0, 7.9), (10.0, 0.0)]);
    let yard = tower_with(Preset::Platformer.tuning(), [deck(0.0..2.95, 0.1).with_motion(motion)]);
    yard.assert_crosses(START, TOP, "lift");
    for second in 1..10 {
        let mut bot = yard.bot(START, TOP);
        bot.state = bot.state.with_tick(second * 60);
        assert!(bot.arrive() - (second as f32) < 20.0, "within two rounds");
    }
}

#[test]
fn sets_off_a_lift() {
    let motion =
        rising([(0.0, 0.0), (0.5, 0.0), (3.0, 7.9), (5.0, 7.9), (8.0, 0.0)]).when_triggered(8.0);
    let button =
        volume(block(0.5..2.5, 0.0..1.0, -1.5..1.5), |volume| volume.triggers = Some(BodyKey(0)));
    tower_with(Preset::Platformer.tuning(), [deck(0.0..2.95, 0.1).with_motion(motion), button])
        .assert_crosses(START, TOP, "lift");
}

#[test]
fn passes_a_door_only_if_something_opens_it() {
    let motion =
        rising([(0.0, 0.0), (1.0, 4.0), (2.0, 4.0), (3.0, 4.0), (4.0, 0.0)]).when_triggered(4.0);
    let level =
        || [block(0.0..0.3, 0.0..4.0, -9.0..9.0).with_motion(motion.clone()), deck(-8.0..8.0, 0.0)];
    let mat =
        volume(block(-2.0..2.0, 0.0..1.0, -2.0..2.0), |volume| volume.triggers = Some(BodyKey(0)));
    let goal = [6.0, 0.0, 0.0];
    Yard::new(Preset::Platformer.tuning(), level().into_iter().chain([mat]))
        .assert_crosses(START, goal, "walk");
    assert!(!Yard::new(Preset::Platformer.tuning(), level()).joins(START, goal, Loadout::ALL));
}
