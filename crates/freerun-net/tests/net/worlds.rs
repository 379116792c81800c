//! Worlds that change, with one at each end: volumes, doors, and bodies that come, go or are moved.

use crate::harness::*;
use freerun::{
    Body, DVec3, Event, Geometry, Gravity, Input, Motion, Pose, Ray, State, Vec3, Volume, World,
};
use freerun_net::{ClientEvent, PlayerId};

const CAT: PlayerId = PlayerId(3);

fn volume(size: [f32; 3], centre: [f64; 3], set: impl FnOnce(&mut Volume)) -> Body {
    let mut volume = Volume::new("zone").unwrap();
    set(&mut volume);
    block(size, centre).into_volume(volume)
}

/// A door 8 m ahead, which a mat opens for good in a third of a second.
fn doorway() -> World {
    let mut world = plain();
    let rise = Motion::linear(DVec3::Y * 9.0).when_triggered(1.0 / 3.0);
    world.insert("door", block([20.0, 3.0, 0.2], [0.0, 1.5, -8.0]).with_motion(rise)).unwrap();
    let mat = volume([20.0, 1.0, 1.0], [0.0, 0.5, -5.0], |mat| mat.triggers = Some("door".into()));
    world.insert("mat", mat).unwrap();
    world
}

fn triggers(world: &World) -> Vec<u64> {
    world.body("door", 0).unwrap().triggers().to_vec()
}

fn only(player: PlayerId) -> impl Fn(PlayerId, &State) -> Input {
    move |id, _| if id == player { forward() } else { Input::default() }
}

#[test]
fn volumes_are_predicted() {
    let mut world = arena();
    let zones = [
        volume([10.0; 3], [6.0, 0.0, 0.0], |it| it.gravity = Some(Gravity::Uniform(-Vec3::Y))),
        volume([10.0; 3], [-6.0, 0.0, 0.0], |it| it.force = Vec3::X * 9.0),
        volume([30.0, 2.0, 1.0], [0.0, 0.0, -3.0], |it| it.launch = Some(Vec3::Y * 9.0)),
        volume([30.0, 9.0, 1.0], [0.0, 0.0, 3.0], |it| it.teleport = Some(DVec3::ZERO))
            .with_motion(Motion::oscillate([6.0, 0.0, 0.0], 3.0)),
    ];
    zones.into_iter().zip(100u64..).for_each(|(zone, key)| world.insert(key, zone).unwrap());
    let mut game: Match = Match::of(4, world, steady(150));
    game.measure(30.0);
    let happened = || (1..=4).flat_map(|id| game.happened(PlayerId(id)));
    for key in 100..104 {
        assert!(happened().any(|it| matches!(it, Event::Entered { body, .. } if body.0 == key)));
    }
    game.assert_agreement(30.0);
}

#[test]
fn a_door_opens_at_once_for_whoever_sets_it_off_however_slow_the_others_are() {
    let mut game: Match = Match::apart(doorway(), &[steady(200), steady(900)]);
    game.play(3.0, only(ANN));
    assert!(game.player(ANN).state().position().z < -15.0, "she never had to stop");
    assert_eq!((game.corrections(ANN), game.corrections(BOB)), (0, 0));

    game.net.connect_in(CAT, client(), steady(50), doorway());
    game.idle(1.0);
    assert_eq!(triggers(&game.world).len(), 1);
    for player in [ANN, BOB, CAT] {
        assert_eq!(triggers(game.net.world(player).unwrap()), triggers(&game.world));
    }
}

#[test]
fn a_door_that_the_server_never_opened_is_shut_again() {
    let mut game: Match = Match::apart(doorway(), &[steady(100)]);
    game.net.set_conditions(ANN, steady(100).with_loss(1.0));
    game.play(1.2, only(ANN));
    game.idle(0.3);
    assert_eq!(triggers(game.net.world(ANN).unwrap()).len(), 1);
    game.net.set_conditions(ANN, steady(100));
    game.idle(2.0);
    assert_eq!((triggers(game.net.world(ANN).unwrap()), triggers(&game.world)), (vec![], vec![]));
    let undone =
        |event: &ClientEvent| matches!(event, ClientEvent::Undone(Event::Triggered { .. }));
    assert!(game.heard(ANN).iter().any(undone));
}

#[test]
fn two_who_race_for_a_door_end_with_the_servers_tick() {
    let mut game: Match = Match::apart(doorway(), &[rough(), steady(300)]);
    let start = game.server().tick();
    game.play(
        4.0,
        |id, state| {
            if state.tick() > start + 30 + id.0 * 4 { forward() } else { Input::default() }
        },
    );
    for player in [ANN, BOB] {
        assert_eq!(triggers(game.net.world(player).unwrap()), triggers(&game.world));
    }
    game.assert_agreement(1.0);
}

#[test]
fn the_server_opens_doors_and_adds_and_removes_bodies_for_everyone() {
    let mut game: Match = Match::apart(doorway(), &[steady(200)]);
    let wall = |z| block([20.0, 3.0, 1.0], [0.0, 1.5, z]);
    game.server().trigger("door");
    game.server().remove_body("mat");
    game.server().insert_body("gone", wall(-2.0)).unwrap();
    game.server().insert_body("wall", wall(-3.0)).unwrap();
    game.server().insert_body("wall", wall(-12.5)).unwrap();
    game.server().remove_body("gone");
    game.idle(0.5);
    game.net.connect_in(BOB, client(), steady(100), doorway());
    game.play(4.0, |_, _| forward());
    for player in [ANN, BOB] {
        assert!((game.player(player).state().position().z + 11.65).abs() < 0.01);
        assert_eq!(game.net.world(player).unwrap().volumes(game.net.server().tick()).count(), 0);
        assert_eq!(game.corrections(player), 0);
    }
    let custom = wall(0.0).with_motion(Motion::function(|_| Pose::IDENTITY));
    assert!(game.server().insert_body(1, custom).unwrap_err().to_string().contains("function"));
}

/// Ann stands on a raft, which the server moves along `path` for `seconds`. Bob watches from the shore.
fn ride(seconds: u32, path: impl Fn(f64) -> DVec3, mut watch: impl FnMut(&Match)) -> Match {
    let mut world = plain();
    world.insert("raft", block([6.0, 0.4, 6.0], [0.0, 2.0, -10.0])).unwrap();
    let mut game: Match = Match::apart(world, &[steady(150); 2]);
    game.server().spawn(ANN, State::new([1.0, 2.2, -10.0], &rules())).unwrap();
    game.idle(1.0);
    for tick in 0..60 * seconds {
        let place = DVec3::new(0.0, 2.0, -10.0) + path(f64::from(tick) / 60.0);
        game.server().move_body("raft", place).unwrap();
        game.idle(1.0 / 60.0);
        if tick > 60 {
            watch(&game);
        }
    }
    game
}

fn raft(game: &Match, viewer: PlayerId) -> Pose {
    game.client(viewer).bodies().next().unwrap().1
}

#[test]
fn a_moved_body_is_drawn_evenly_with_its_rider_on_it() {
    let mut last: Option<f64> = None;
    ride(
        5,
        |time| DVec3::X * (4.0 * time),
        |game| {
            let x = raft(game, BOB).position.x;
            let speed = last.replace(x).map_or(4.0, |last| (x - last) * 60.0);
            assert!((3.5..4.5).contains(&speed), "{speed} m/s");
            let own = game.client(ANN).appearance().unwrap();
            for (viewer, rider) in [(BOB, game.seen(BOB, ANN).unwrap()), (ANN, own)] {
                let place = raft(game, viewer).to_local(rider.position);
                assert!(place.distance([1.0, 0.2, 0.0].into()) < 0.03, "{place:?} for {viewer}");
            }
        },
    );
}

/// The manual quotes what this prints.
#[test]
fn riding_a_moved_body_costs_small_corrections_and_none_at_rest() {
    type Path = fn(f64) -> DVec3;
    let paths: [(&str, Path, f32); 3] = [
        ("at rest", |_| DVec3::ZERO, 0.0),
        ("steady", |time| DVec3::X * (4.0 * time), 0.01),
        ("swaying", |time| DVec3::X * (4.0 * time.sin()), 0.05),
    ];
    for (name, path, limit) in paths {
        let mut first = None;
        let game = ride(11, path, |game| _ = first.get_or_insert(game.client(ANN).stats()));
        let (first, last) = (first.unwrap(), game.client(ANN).stats());
        let count = (last.corrections - first.corrections) as f32;
        let mean = (last.correction_distance - first.correction_distance) / count.max(1.0);
        println!("{name}: {} corrections a second, of {mean} m on average", count / 10.0);
        assert!(mean <= limit && (count > 0.0) == (limit > 0.0), "{name}");
        assert_eq!(game.corrections(BOB), 0);
    }
}

#[test]
fn a_moved_body_is_rewound_for_shots_and_a_late_joiner_finds_it_where_it_stopped() {
    let mut game = ride(2, |time| DVec3::X * (60.0 * time), |_| {});
    let (shown, sight) = (raft(&game, BOB).position, game.client(BOB).sight());
    let now = rules::<()>().moment(game.net.server().tick());
    let ray = Ray::new(shown + DVec3::Y * 5.0, -Vec3::Y, 6.0, now);
    assert!(ray.cast(&game.world).is_none(), "it has moved on");
    let hit = game.net.server().cast_level(sight, ray, &game.world).unwrap();
    assert!(hit.id.body == "raft".into() && (hit.distance - 4.8).abs() < 1e-3);

    game.idle(6.0);
    let mut fresh = plain();
    fresh.insert("raft", block([6.0, 0.4, 6.0], [0.0, 2.0, -10.0])).unwrap();
    game.net.connect_in(CAT, client(), rough(), fresh);
    game.idle(2.0);
    let now = rules::<()>().moment(game.net.server().tick());
    let truth = game.world.pose("raft".into(), now).unwrap();
    for player in [BOB, CAT] {
        assert_eq!(game.net.world(player).unwrap().pose("raft".into(), now), Some(truth));
        assert_eq!(raft(&game, player).position, truth.position);
    }
}
