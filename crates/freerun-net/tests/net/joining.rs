//! Joining, being refused, leaving and coming back.

use crate::harness::*;
use freerun::{Ability, Button, Event, Loadout, State};
use freerun_net::{
    Client, ClientConfig, ClientEvent, Disconnect, PlayerId, Server, ServerConfig, ServerEvent,
};

fn endings(game: &Match) -> Vec<(PlayerId, Disconnect)> {
    let ending = |event: &ServerEvent| match event {
        ServerEvent::Left { player, reason, .. } | ServerEvent::Refused { player, reason, .. } => {
            Some((*player, reason.clone()))
        }
        _ => None,
    };
    game.server_events.iter().filter_map(ending).collect()
}

#[test]
fn another_level_is_refused_with_the_reason() {
    let mut game: Match = Match::of(0, plain(), rough());
    game.net.connect(
        ANN,
        Client::new(ClientConfig::new(LEVEL + 1)).unwrap(),
        rough().with_loss(0.5),
    );
    game.idle(4.0);
    assert_eq!(game.heard(ANN), [ClientEvent::Disconnected(Disconnect::OtherLevel)]);
    assert_eq!(endings(&game), [(ANN, Disconnect::OtherLevel)]);
}

#[test]
fn a_full_server_says_so() {
    let game: Match =
        Match::with(plain(), rules(), config().with_max_players(1)).joined_by(2, steady(50));
    assert_eq!(
        (game.client(ANN).disconnected(), game.client(BOB).disconnected()),
        (None, Some(&Disconnect::Full))
    );
}

#[test]
fn a_late_joiner_sees_and_is_seen_and_can_leave_and_come_back() {
    let mut game: Match = Match::of(1, arena(), steady(100));
    game.measure(5.0);
    for _ in 0..2 {
        game.net.connect(BOB, client(), steady(100));
        game.idle(1.0);
        assert_eq!(
            game.client(BOB).others(&game.world).map(|(id, _)| id).collect::<Vec<_>>(),
            [ANN]
        );
        game.assert_agreement(0.5);
        game.net.client_mut(BOB).unwrap().disconnect();
        game.idle(0.5);
    }
    let comings = game
        .heard(ANN)
        .iter()
        .filter(|event| matches!(event, ClientEvent::Appeared(_) | ClientEvent::Vanished(_)));
    let (appeared, vanished) = (ClientEvent::Appeared(BOB), ClientEvent::Vanished(BOB));
    assert_eq!(comings.collect::<Vec<_>>(), [&appeared, &vanished, &appeared, &vanished]);
    assert_eq!(endings(&game), [(BOB, Disconnect::Left), (BOB, Disconnect::Left)]);
}

#[test]
fn a_client_that_restarts_replaces_itself() {
    let mut game: Match = Match::of(2, plain(), rough());
    game.net.connect(BOB, client(), rough());
    game.idle(2.0);
    assert_eq!(endings(&game), [(BOB, Disconnect::Rejoined)]);
    assert_eq!(game.client(ANN).others(&game.world).count(), 1);
    game.assert_agreement(0.5);
}

#[test]
fn silence_times_out_at_both_ends() {
    let mut game: Match = Match::of(2, plain(), steady(50));
    game.net.set_conditions(BOB, steady(50).with_loss(1.0));
    game.idle(9.5);
    assert_eq!((endings(&game), game.client(BOB).disconnected()), (vec![], None));
    game.idle(1.0);
    assert_eq!(endings(&game), [(BOB, Disconnect::TimedOut)]);
    assert_eq!(game.client(BOB).disconnected(), Some(&Disconnect::TimedOut));
    assert_eq!(game.client(ANN).others(&game.world).count(), 0);
}

#[test]
fn a_kick_and_a_shutdown_reach_the_client_through_loss() {
    let mut game: Match = Match::of(2, plain(), steady(50));
    game.net.set_conditions(ANN, steady(50).with_loss(1.0));
    game.server().kick(ANN, "camping");
    game.idle(0.2);
    game.net.set_conditions(ANN, steady(50));
    game.server().shut_down();
    game.idle(0.5);
    assert_eq!(game.client(ANN).disconnected().unwrap().to_string(), "kicked: camping");
    assert_eq!(game.client(BOB).disconnected(), Some(&Disconnect::ShutDown));
}

#[test]
fn the_game_chooses_the_spawn_and_may_respawn() {
    let mut game: Match =
        Match::with(plain(), rules(), ServerConfig::new(LEVEL)).joined_by(1, steady(100));
    assert!(game.client(ANN).id() == Some(ANN) && game.client(ANN).state().is_none());
    for (x, corrections) in [(30.0, 0), (-30.0, 1)] {
        game.server().spawn(ANN, State::new([x, 0.0, 0.0], &rules())).unwrap();
        game.idle(1.0);
        assert_eq!(
            (game.client(ANN).appearance().unwrap().position.x, game.corrections(ANN)),
            (x, corrections)
        );
    }
}

#[test]
fn the_server_decides_the_loadout() {
    let allowed = Loadout::NONE.with(Ability::Stim).with(Ability::Grapple);
    let mut game: Match = Match::with(plain(), rules(), config().with_loadout(allowed));
    let wish = Loadout::NONE.with(Ability::Stim).with(Ability::Blink);
    game.net.connect(
        ANN,
        Client::new(ClientConfig::new(LEVEL).with_loadout(wish)).unwrap(),
        steady(100),
    );
    game.play(3.0, |_, state| forward().with_button(Button::Blink, state.tick() % 20 == 0));
    assert_eq!(game.client(ANN).state().unwrap().loadout(), Loadout::NONE.with(Ability::Stim));
    assert!(
        !game
            .happened(ANN)
            .iter()
            .any(|event| matches!(event, Event::Started { name, .. } if *name == "blink"))
    );
    assert_eq!(game.corrections(ANN), 0);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let refusal = |config| Server::<()>::new(rules(), config).unwrap_err().to_string();
    assert_eq!(
        refusal(config().with_packet_size(10)),
        "packet_size must be from 128 to 60000, not 10"
    );
    assert!(refusal(config().with_snapshot_rate(0)).starts_with("snapshot_rate"));
    assert!(refusal(config().with_spawn([f64::NAN; 3], [0.0; 3])).starts_with("position"));
    assert!(refusal(config().with_bounds([1.0; 3], [2.0; 3])).contains("within the bounds"));
    assert!(Client::<()>::new(ClientConfig::new(LEVEL).with_timeout(ms(0))).is_err());
}

#[test]
fn a_time_out_of_over_a_minute_is_kept_to() {
    let timeout = ms(70_000);
    let mut duel =
        Duel::new(config().with_timeout(timeout), ClientConfig::new(LEVEL).with_timeout(timeout));
    duel.play(60, 60, forward());
    duel.wait(ms(64_000));
    duel.frame(ms(64_000), forward());
    duel.play(120, 60, forward());
    assert!(duel.server.is_connected(ANN) && duel.client.disconnected().is_none());
    assert_eq!(duel.server.player(ANN).unwrap().input(), &forward());
    duel.wait(ms(71_000));
    assert!(!duel.server.is_connected(ANN));
}
