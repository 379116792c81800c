//! How a client shows the other players, and how the server rewinds them.

use crate::harness::*;
use freerun::{Button, Effect, Geometry, Input, Motion, Pose, Ray, State, Vec3};
use freerun_net::{Client, ClientConfig, ClientEvent, PlayerId};

const CAT: PlayerId = PlayerId(3);

#[test]
fn another_player_is_shown_with_its_mode_look_and_rope() {
    let config = freerun_net::ServerConfig::new(LEVEL).with_spawn([3.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
    let mut game: Match = Match::with(arena(), rules(), config).joined_by(2, rough());
    let hanging = Input::default().with_look(20.0, 70.0).holding(Button::Grapple);
    game.play(0.8, |_, _| hanging.holding(Button::Reel));
    game.server().apply(BOB, Effect::freeze(10.0)).unwrap();
    game.play(1.0, |_, _| hanging);

    let (shown, truth) =
        (game.seen(ANN, BOB).unwrap(), game.player(BOB).state().appearance(&rules()));
    let (shown_hook, hook) = (shown.hook.unwrap(), truth.hook.unwrap());
    assert_eq!((shown.mode, shown.grounded), ("grapple".into(), false));
    assert!(
        shown.position.distance(truth.position) < 0.007
            && shown_hook.position.distance(hook.position) < 0.007
    );
    assert!((shown_hook.rope_length.unwrap() - hook.rope_length.unwrap()).abs() < 0.01);
    assert!((shown.look() * Vec3::Z).distance(truth.look() * Vec3::Z) < 0.002);
}

#[test]
fn a_runner_is_shown_at_an_even_speed_through_jitter_and_loss() {
    let mut game: Match = Match::of(2, plain(), rough());
    game.play(3.0, |_, _| forward());
    let mut z = game.seen(ANN, BOB).unwrap().position.z;
    for _ in 0..600 {
        game.play(1.0 / 60.0, |_, _| forward());
        let now = game.seen(ANN, BOB).unwrap().position.z;
        let speed = (std::mem::replace(&mut z, now) - now) * 60.0;
        assert!((4.8..7.2).contains(&speed), "{speed} m/s");
    }
}

#[test]
fn other_players_events_come_once_and_in_order_through_loss() {
    let mut game: Match = Match::of(2, plain(), rough().with_loss(0.15));
    game.idle(2.0);
    let (already, heard) = (game.happened(BOB).len(), game.heard(ANN).len());
    game.play(20.0, |_, state| {
        forward()
            .with_button(Button::Jump, state.tick() % 55 < 3)
            .with_button(Button::Blink, state.tick() % 70 < 3)
    });
    game.idle(3.0);
    let told = game.heard(ANN)[heard..].iter().filter_map(|event| match event {
        ClientEvent::Other(BOB, event) => Some(event.clone()),
        _ => None,
    });
    assert!(game.happened(BOB).len() > already + 100);
    assert_eq!(told.collect::<Vec<_>>(), game.happened(BOB)[already..]);
}

#[test]
fn a_rider_is_predicted_and_shown_on_its_platform() {
    let mut world = plain();
    let motion = Motion::oscillate([8.0, 1.0, 0.0], 5.0).and(Motion::spin([0.0, 1.0, 0.0], 60.0));
    world.insert("raft", block([8.0, 0.4, 8.0], [0.0, 5.0, 0.0]).with_motion(motion)).unwrap();
    let mut game: Match = Match::with(world, rules(), freerun_net::ServerConfig::new(LEVEL))
        .joined_by(2, steady(250));
    let raft =
        |game: &Match, tick| game.world.pose("raft".into(), rules::<()>().moment(tick)).unwrap();
    let start = raft(&game, game.net.server().tick()).to_world([2.0, 0.2, 0.0].into());
    for player in [ANN, BOB] {
        game.server().spawn(player, State::new(start, &rules())).unwrap();
    }
    game.idle(2.0);
    let place = raft(&game, game.net.server().tick()).to_local(game.player(BOB).state().position());
    for _ in 0..50 {
        game.idle(0.1);
        let time = game.client(ANN).time();
        let drawn: Pose =
            raft(&game, time as u64).lerp(&raft(&game, time as u64 + 1), time.fract() as f32);
        let error = drawn.to_local(game.seen(ANN, BOB).unwrap().position).distance(place);
        assert!(error < 0.01, "{error} m from its place on the raft");
    }
    assert_eq!(game.corrections(BOB), 0);
}

#[test]
fn a_teleport_is_not_interpolated() {
    let mut game: Match = Match::of(2, plain(), steady(100));
    game.server().apply(BOB, Effect::teleport([50.0, 0.0, 0.0])).unwrap();
    for _ in 0..60 {
        game.idle(1.0 / 60.0);
        assert!([0.0, 50.0].contains(&game.seen(ANN, BOB).unwrap().position.x));
    }
    assert_eq!(game.seen(ANN, BOB).unwrap().position.x, 50.0);
}

#[test]
fn the_game_chooses_who_sees_whom() {
    let mut game: Match = Match::of(3, plain(), rough());
    for visible in [false, true, false, true] {
        game.server().set_visible(ANN, BOB, visible).unwrap();
        game.play(1.0, |_, _| forward());
        assert_eq!(game.seen(ANN, BOB).is_some(), visible);
        assert!(game.seen(BOB, ANN).is_some() && game.seen(ANN, CAT).is_some());
        let targets =
            game.net.server().capsules_seen(ANN, game.client(ANN).sight(), &game.world).count();
        assert_eq!(targets, 1 + usize::from(visible));
    }
}

#[test]
fn local_players_are_seen_and_the_nearest_are_sent_first() {
    let mut game: Match = Match::of(1, plain(), steady(100));
    let locals = || (10..310).map(PlayerId);
    for id in locals() {
        game.server().add_local(id, State::new([id.0 as f64, 0.0, 0.0], &rules())).unwrap();
    }
    for tick in 0..360 {
        locals().for_each(|id| {
            game.server().drive(id, forward().with_look(tick as f32 * 2.0, 0.0)).unwrap()
        });
        game.idle(1.0 / 60.0);
    }
    let error = |id: u64| {
        let truth = game
            .net
            .server()
            .capsules_seen(ANN, game.client(ANN).sight(), &game.world)
            .find(|(other, _)| other.0 == id);
        game.seen(ANN, PlayerId(id)).unwrap().position.distance(truth.unwrap().1.feet)
    };
    assert!((10..70).all(|id| error(id) < 0.02) && (250..310).any(|id| error(id) > 0.1));
    assert_eq!(game.client(ANN).others(&game.world).count(), 300);
    assert!(game.client(ANN).stats().down_bytes_per_second < 16_000.0);
}

#[test]
fn the_ghost_is_where_the_server_had_the_player() {
    let mut game: Match = Match::of(1, plain(), steady(200));
    game.net.connect(
        BOB,
        Client::new(ClientConfig::new(LEVEL).with_ghost(true)).unwrap(),
        steady(200),
    );
    game.play(3.0, |_, _| forward());
    let (client, world) = (game.client(BOB), &game.world);
    let behind =
        (client.ghost(world).unwrap().position.z - client.appearance().unwrap().position.z) / 6.0;
    assert!((0.2..0.4).contains(&behind), "{behind} s");
    assert!(game.client(ANN).ghost(world).is_none() && client.others(world).count() == 1);
}

#[test]
fn the_server_rewinds_to_what_the_client_saw() {
    let mut game: Match = Match::of(64, arena(), steady(150));
    game.measure(3.0);
    let mut errors = Vec::new();
    for _ in 0..30 {
        let (shown, sight): (Vec<_>, _) =
            (game.client(ANN).others(&game.world).collect(), game.client(ANN).sight());
        game.measure(0.1);
        let rewound = game.net.server().capsules_seen(ANN, sight, &game.world);
        errors.extend(
            shown
                .iter()
                .zip(rewound)
                .map(|((_, shown), (_, capsule))| shown.position.distance(capsule.feet)),
        );
    }
    errors.sort_by(f64::total_cmp);
    let (median, high) = (errors[errors.len() / 2], errors[errors.len() * 95 / 100]);
    assert!(
        errors.len() == 63 * 30 && median < 0.007 && high < 0.03,
        "median {median} m, 95% within {high} m"
    );
}

#[test]
fn a_shot_hits_where_the_target_was_seen_but_not_through_a_wall_or_from_long_ago() {
    let config = config().with_spawn([-20.0, 0.0, -10.0], [1.0, 0.0, 0.0]);
    let mut game: Match = Match::with(plain(), rules(), config).joined_by(2, steady(200));
    let run = |game: &mut Match, seconds| {
        game.play(seconds, |id, _| if id == BOB { forward() } else { Input::default() })
    };
    run(&mut game, 3.0);
    let (eye, sight) = (game.player(ANN).state().eye(&rules()), game.client(ANN).sight());
    let aim = eye.to(game.seen(ANN, BOB).unwrap().capsule(&rules()).centre());
    let ray = Ray::new(eye, aim, 100.0, rules::<()>().moment(0));
    run(&mut game, 0.1);

    let cast = |game: &Match| game.net.server().cast(ANN, sight, ray, &game.world);
    let hit = cast(&game).unwrap();
    assert!(hit.player == BOB && (aim.length() - hit.distance - 0.35).abs() < 0.02);
    assert!(
        game.player(BOB).state().capsule(&rules()).cast_ray(eye, ray.direction).is_none(),
        "he has moved on"
    );
    game.world.insert("wall", block([100.0, 10.0, 1.0], [0.0, 0.0, -5.0])).unwrap();
    assert_eq!(cast(&game), None);
    game.world.remove("wall");
    run(&mut game, 0.6);
    assert_eq!(cast(&game), None);
}
