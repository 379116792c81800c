//! Lives, spectators, changes of level, and values that only the server decides.

use crate::harness::*;
use freerun::{Button, Effect, Event, Input, Ray, State, Tuning, Vec3};
use freerun_net::{
    Client, ClientConfig, ClientEvent, Disconnect, PlayerId, ServerConfig, ServerEvent, Viewpoint,
};

fn count(game: &Match, player: PlayerId, wanted: &ClientEvent) -> usize {
    game.heard(player).iter().filter(|&event| event == wanted).count()
}

fn spectator() -> Client {
    Client::new(ClientConfig::new(LEVEL).with_spectator(true)).unwrap()
}

fn second_level() -> ServerConfig {
    ServerConfig::new(LEVEL + 1).with_level_name("docks").with_spawn([9.0, 0.0, 0.0], Vec3::X)
}

#[test]
fn a_respawn_faces_the_way_it_is_told_and_presses_nothing_again() {
    for dead_for in [None, Some(1), Some(60)] {
        let mut duel = Duel::new(config(), ClientConfig::new(LEVEL));
        let held = Input::default().with_look(70.0, 20.0).holding(Button::Blink);
        duel.play(60, 60, forward());
        duel.play(90, 60, held.with_move(0.0, 1.0));
        let mut held = held;
        if let Some(frames) = dead_for {
            duel.server.despawn(ANN).unwrap();
            // The player looks round while dead.
            held = held.with_look(if frames > 1 { -130.0 } else { 70.0 }, 0.0);
            duel.play(frames, 60, held);
        }
        duel.on_server.clear();
        let state = State::new([5.0, 0.0, 0.0], &rules()).with_facing(Vec3::X);
        duel.server.spawn(ANN, state).unwrap();
        duel.play(90, 60, held);
        let heading = duel.client.state().unwrap().look(&held.with_look(held.yaw(), 0.0));
        assert!(heading.distance(Vec3::X) < 1e-3, "{heading:?} after {dead_for:?}");
        let is_blink = |event: &Event| matches!(event, Event::Started { name, .. } | Event::Refused { name, .. } if *name == "blink");
        assert!(!duel.on_server.iter().any(|(_, event)| is_blink(event)), "after {dead_for:?}");
        assert!(duel.client.stats().corrections <= u64::from(dead_for != Some(60)));
    }
}

#[test]
fn a_despawned_player_watches_and_comes_back_free_of_old_effects() {
    let mut game: Match = Match::of(2, plain(), rough());
    let later = game.server().tick() + 150;
    game.server().apply_at(BOB, later, Effect::teleport([50.0, 0.0, 0.0])).unwrap();
    game.server().despawn(BOB).unwrap();
    game.play(1.0, |_, _| forward());
    assert!(game.client(BOB).state().is_none() && game.seen(ANN, BOB).is_none());
    assert!(game.seen(BOB, ANN).unwrap().position.z < -2.0);

    let corrections = game.corrections(BOB);
    game.server().spawn(BOB, State::new([3.0, 0.0, 0.0], &rules())).unwrap();
    game.idle(3.0);
    assert_eq!(game.seen(ANN, BOB).unwrap().position.x, 3.0);
    assert_eq!(game.corrections(BOB), corrections);
    let lives = [ClientEvent::Spawned, ClientEvent::Despawned].map(|it| count(&game, BOB, &it));
    assert_eq!(lives, [2, 1]);
}

#[test]
fn a_rewound_shot_never_hits_a_later_life() {
    let config = config().with_spawn([0.0, 0.0, -10.0], Vec3::X);
    let mut game: Match = Match::with(plain(), rules(), config).joined_by(2, steady(150));
    let ray = Ray::new([0.0, 1.0, 0.0], -Vec3::Z, 100.0, rules::<()>().moment(0));
    let hits = |game: &Match| {
        game.net.server().cast(ANN, game.client(ANN).sight(), ray, &game.world).is_some()
    };
    assert!(hits(&game));
    game.server().spawn(BOB, State::new([20.0, 0.0, 0.0], &rules())).unwrap();
    for tick in 0..40 {
        assert!(!hits(&game), "{tick} ticks after the respawn");
        game.idle(1.0 / 60.0);
    }
    let (server, sight) = (game.net.server(), game.client(ANN).sight());
    let (_, seen) = server.appearances_seen(ANN, sight, &game.world).next().unwrap();
    assert_eq!((seen.position.x, seen.mode), (20.0, "walk".into()));
    let ago = (server.tick() as f64 - server.time_seen(sight)) / 60.0;
    assert!((0.075..0.2).contains(&ago), "{ago} s");
}

#[test]
fn a_slow_spectator_delays_nobody_and_learns_of_new_tuning() {
    let mut game: Match = Match::of(1, plain(), steady(30));
    let notice = |game: &mut Match| game.server().earliest_shared_tick() - game.server().tick();
    let alone = notice(&mut game);
    game.net.connect(BOB, spectator(), steady(800));
    game.idle(3.0);
    assert!(notice(&mut game) <= alone && game.seen(BOB, ANN).is_some());
    assert!(game.net.server().player(BOB).is_none());

    let mut tuning = Tuning::default();
    tuning.walk.speed = 3.0;
    game.server().set_tuning(tuning).unwrap();
    game.idle(2.0);
    assert_eq!(game.client(BOB).rules().unwrap().tuning().walk.speed, 3.0);
}

#[test]
fn a_spectator_is_sent_those_near_its_viewpoint_most_often() {
    for viewpoint in [Viewpoint::At([300.0, 0.0, 0.0].into()), Viewpoint::Following(PlayerId(300))]
    {
        let mut game: Match = Match::of(0, plain(), steady(100));
        let locals = || (10..310).map(PlayerId);
        for id in locals() {
            game.server().add_local(id, State::new([id.0 as f64, 0.0, 0.0], &rules())).unwrap();
        }
        game.net.connect(ANN, spectator(), steady(100));
        game.net.client_mut(ANN).unwrap().spectate(viewpoint);
        for tick in 0..360 {
            let circling = forward().with_look(tick as f32 * 2.0, 0.0);
            locals().for_each(|id| game.server().drive(id, circling).unwrap());
            game.idle(1.0 / 60.0);
        }
        let truth = game.net.server().capsules_seen(ANN, game.client(ANN).sight(), &game.world);
        let errors: Vec<f64> = truth
            .map(|(id, capsule)| game.seen(ANN, id).unwrap().position.distance(capsule.feet))
            .collect();
        assert!(errors[270..].iter().all(|&error| error < 0.02), "{viewpoint:?}");
        assert!(errors[..60].iter().any(|&error| error > 0.1));
    }
}

#[test]
fn a_round_waits_for_slow_players_but_not_for_spectators_and_checks_the_level() {
    let (cat, dan) = (PlayerId(3), PlayerId(4));
    let mut game: Match = Match::of(3, plain(), rough());
    game.net.connect(dan, spectator(), rough());
    game.idle(1.0);
    game.server().change_level(second_level()).unwrap();
    game.idle(1.0);
    let asked = |event: &ClientEvent| matches!(event, ClientEvent::LoadLevel { name, level, .. } if name == "docks" && *level == LEVEL + 1);
    assert!([ANN, BOB, cat, dan].iter().all(|&player| game.heard(player).iter().any(asked)));
    let refusal = game.server().spawn(BOB, State::new([0.0; 3], &rules())).unwrap_err();
    assert_eq!(refusal.to_string(), "player 2 is still loading the level");

    game.net.client_mut(ANN).unwrap().level_loaded(LEVEL + 1);
    game.net.client_mut(cat).unwrap().level_loaded(LEVEL + 2);
    game.idle(15.0);
    assert_eq!(game.client(cat).disconnected(), Some(&Disconnect::OtherLevel));
    assert!(!game.server_events.contains(&ServerEvent::LevelReady));
    assert_eq!(game.net.server().players().count(), 0);

    game.net.client_mut(BOB).unwrap().level_loaded(LEVEL + 1);
    game.idle(1.0);
    assert_eq!(game.server_events.last(), Some(&ServerEvent::LevelReady));
    assert_eq!(game.client(ANN).state().unwrap().position().x, 9.0);
    assert_eq!(game.seen(ANN, BOB).unwrap().position.x, 9.0);
    assert_eq!(game.client(dan).others(&game.world).count(), 0);
}

#[test]
fn a_client_that_is_silent_while_it_loads_stays_connected() {
    let mut duel = Duel::new(config(), ClientConfig::new(LEVEL));
    duel.play(60, 60, forward());
    duel.server.change_level(second_level()).unwrap();
    duel.play(20, 60, forward());
    duel.wait(ms(30_000));
    duel.client.level_loaded(LEVEL + 1);
    duel.frame(ms(30_000), forward());
    duel.play(120, 60, forward());
    assert!(duel.client.state().unwrap().position().x > 12.0);
    assert_eq!((duel.client.disconnected(), duel.client.stats().corrections), (None, 0));
}

#[test]
fn a_round_starts_without_those_who_take_too_long_and_a_late_joiner_is_told_the_level() {
    let config = config().with_load_timeout(ms(3000));
    let mut game: Match = Match::with(plain(), rules(), config).joined_by(1, steady(50));
    game.server().change_level(second_level()).unwrap();
    game.idle(3.5);
    assert_eq!(game.server_events.last(), Some(&ServerEvent::LevelReady));
    game.net.connect(BOB, Client::new(ClientConfig::any_level()).unwrap(), steady(50));
    game.idle(0.5);
    assert!(matches!(game.heard(BOB), [ClientEvent::LoadLevel { name, .. }] if name == "docks"));
    game.net.clients_mut().for_each(|(_, client)| client.level_loaded(LEVEL + 1));
    game.idle(1.0);
    assert_eq!(game.net.server().players().count(), 2);
    game.assert_agreement(0.5);
}

#[test]
fn published_values_reach_everyone_with_no_correction_and_go_with_their_player() {
    let mut game: Match = Match::of(1, plain(), steady(150));
    game.server().publish(None, "score", &[3u32, 1]).unwrap();
    for health in [100u8, 60, 60] {
        game.server().publish(ANN, "health", &health).unwrap();
        game.play(0.5, |_, _| forward());
    }
    let news = game.heard(ANN).iter().filter(|it| matches!(it, ClientEvent::Published { .. }));
    assert_eq!((news.count(), game.corrections(ANN)), (3, 0));

    game.net.connect(BOB, client(), rough());
    game.idle(2.0);
    assert_eq!(game.client(BOB).published(ANN, "health"), Some(60u8));
    game.server().remove(ANN);
    game.idle(1.0);
    assert_eq!(game.client(BOB).published::<u8>(ANN, "health"), None);
    assert_eq!(game.client(BOB).published(None, "score"), Some([3u32, 1]));
    assert!(game.server().publish(ANN, "health", &1u8).is_err());
    assert!(game.server().publish(None, "map", &vec![0u8; 2 << 20]).is_err());
}

#[test]
fn a_change_of_profile_is_predicted_and_others_see_and_shoot_the_right_capsule() {
    let mut tuning = Tuning::default();
    let heavy = |heavy: &mut Tuning| (heavy.walk.speed, heavy.body.radius) = (3.0, 0.5);
    tuning.add_profile("heavy", heavy).unwrap();
    let rules = freerun::Rules::new(tuning, 60).unwrap();
    let mut game: Match = Match::with(plain(), rules.clone(), config()).joined_by(2, steady(150));
    let refusal = game.server().announce(BOB, Effect::profile("haevy")).unwrap_err();
    assert!(refusal.to_string().contains("haevy"), "{refusal}");
    game.server().announce(BOB, Effect::profile("heavy")).unwrap();
    game.play(2.0, |_, _| forward());

    let seen = game.seen(ANN, BOB).unwrap();
    assert_eq!((seen.profile, seen.capsule(&rules).radius), ("heavy".into(), 0.5));
    assert!((seen.velocity.length() - 3.0).abs() < 0.1 && game.corrections(BOB) == 0);
    let mut rewound = game.net.server().capsules_seen(ANN, game.client(ANN).sight(), &game.world);
    assert_eq!(rewound.next().unwrap().1.radius, 0.5);
}
