//! How a follower goes about it: without stopping, and whatever happens to it.

use freerun::*;
use freerun_nav::{Graph, NoRoute, Status};

use crate::rig::*;

/// Four decks in a row, with gaps of 4 m.
fn decks() -> impl Iterator<Item = Body> {
    [0.0, 12.0, 24.0, 36.0].into_iter().map(|x| deck(x..x + 8.0, 0.0))
}

/// A square yard, with a wall across it that has doorways 1 m wide at z = 0 and z = 8.
fn two_doorways() -> Yard {
    let walls = [-13.0..-0.5, 0.5..7.5, 8.5..13.0].map(|z| block(0.0..0.3, 0.0..4.0, z));
    Yard::new(
        Preset::Platformer.tuning(),
        walls.into_iter().chain([block(-10.0..10.0, -1.0..0.0, -10.0..10.0)]),
    )
}

#[test]
fn crosses_a_wide_floor_in_a_straight_line_at_a_sprint() {
    let yard =
        Yard::new(Preset::Platformer.tuning(), [block(-200.0..200.0, -1.0..0.0, -200.0..200.0)]);
    assert!(yard.graph.places().len() < 400 * 400 / 10, "open floor has few places");
    let (from, to, sprint) = ([-90.0, 0.0, -40.0], [30.0, 0.0, 50.0], 150.0 / 9.0);
    assert!((yard.graph.route(from, to, Loadout::ALL).unwrap().seconds() - sprint).abs() < 0.1);
    assert!(yard.bot(from, to).arrive() < sprint + 0.5);
}

#[test]
fn flows_over_gaps_without_stopping() {
    let yard = Yard::new(Preset::Platformer.tuning(), decks());
    let mut bot = yard.bot([1.0, 0.0, 0.5], [43.0, 0.0, 0.5]);
    bot.run(0.3);
    while bot.state.position().x < 40.0 {
        bot.tick(&[]);
        assert!(bot.state.velocity().length() > 4.0, "slowed at {:?}", bot.state.position());
    }
    assert!(bot.arrive() < 1.25 * 42.0 / 9.0);
}

#[test]
fn waits_for_a_cooldown() {
    let tuning = platformer_with(|tuning| {
        (tuning.blink.enabled, tuning.blink.charges, tuning.blink.recharge) = (true, 1, 4.0)
    });
    let yard = Yard::new(tuning, [0.0, 16.0, 32.0].map(|x| deck(x..x + 5.0, 0.0)));
    let mut bot = yard.bot([1.0, 0.0, 0.0], [35.0, 0.0, 0.0]);
    assert!((4.0..8.0).contains(&bot.arrive()));
    assert_eq!(bot.started.iter().filter(|name| **name == "blink").count(), 2);
}

#[test]
fn finds_its_way_again_after_any_push() {
    let fence = [-11.0..-10.0, 10.0..11.0].map(|z| block(-5.0..50.0, -2.0..9.0, z));
    let ground = block(-30.0..80.0, -2.0..-1.0, -10.0..10.0);
    let yard = Yard::new(Preset::Platformer.tuning(), decks().chain(fence).chain([ground]));
    let mut random = Random::new(1);
    for _ in 0..30 {
        let mut bot = yard.bot([1.0, 0.0, 0.0], [43.0, 0.0, 0.0]);
        bot.run(random.between(0.0, 6.0));
        bot.tick(&[Effect::knockback(
            [-12.0, 0.0, -12.0].map(|low| random.between(low, 12.0)),
            0.3,
        )]);
        bot.run(1.0);
        assert!(bot.arrive() < 20.0);
    }
}

#[test]
fn goes_by_the_other_doorway_when_one_is_shut() {
    let yard = two_doorways();
    let (from, to) = ([-6.0, 0.0, 0.0], [6.0, 0.0, 0.0]);
    assert!(yard.bot(from, to).arrive() < 2.0);
    let mut bot = yard.bot(from, to);
    bot.run(0.3);
    bot.world.insert("door", block(0.0..0.3, 0.0..4.0, -0.5..0.5)).unwrap();
    assert!((2.0..6.0).contains(&bot.arrive()));
}

#[test]
fn chases_a_target_that_moves_and_stops_without_one() {
    let yard = two_doorways();
    let mut bot = yard.bot([-6.0, 0.0, 0.0], [6.0, 0.0, -8.0]);
    for tick in 0..240 {
        bot.follower.set_target(Some(DVec3::new(6.0, 0.0, -8.0 + f64::from(tick) / 15.0)));
        bot.tick(&[]);
    }
    assert!(bot.arrive() < 5.5);
    bot.follower.set_target(None);
    bot.run(0.1);
    assert_eq!((bot.follower.status(), bot.follower.route()), (Status::Idle, None));
}

#[test]
fn says_why_it_has_no_route() {
    let yard = Yard::new(Preset::Platformer.tuning(), [deck(0.0..8.0, 0.0), tower(8.0..12.0, 5.0)]);
    let (floor, sky) = ([1.0, 0.0, 0.0], [1.0, 50.0, 0.0]);
    assert_eq!(yard.graph.route(sky, floor, Loadout::ALL), Err(NoRoute::StartOffFloor));
    for (to, why) in [
        ([10.0, 5.0, 0.0], NoRoute::NotFound),
        (sky, NoRoute::GoalOffFloor),
        ([f64::NAN; 3], NoRoute::GoalOffFloor),
        ([1e300; 3], NoRoute::GoalOffFloor),
    ] {
        assert_eq!(yard.graph.route(floor, to, Loadout::ALL), Err(why));
        let mut bot = yard.bot(floor, to);
        bot.run(0.2);
        assert_eq!(bot.follower.status(), Status::Lost(why));
    }
    let empty = Yard::new(Tuning::default(), []);
    assert_eq!(empty.graph.route(floor, floor, Loadout::ALL), Err(NoRoute::StartOffFloor));
    let refused = Graph::builder(&yard.world, &yard.rules).with_spacing(0.0).build().unwrap_err();
    assert_eq!(refused.subject(), "spacing");
}
