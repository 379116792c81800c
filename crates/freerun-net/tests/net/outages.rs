//! Heavy loss, bursts with late inputs, and a server that stalls.

use crate::harness::*;
use freerun::{Effect, Event};
use freerun_net::{Conditions, PlayerId};

fn patient(players: u64, link: Conditions) -> Match {
    Match::with(arena(), rules(), config().with_late_inputs(ms(1000))).joined_by(players, link)
}

#[test]
fn a_tenth_of_packets_lost_costs_almost_no_correction_and_little_delay() {
    let mut game: Match = Match::of(8, arena(), steady(200).with_jitter(ms(20)).with_loss(0.1));
    game.measure(90.0);
    assert!(game.tally.corrections() <= 1, "{}", game.tally.corrections());
    assert!(game.tally.input_delay() < ms(85), "{:?}", game.tally.input_delay());
}

#[test]
fn with_late_inputs_a_burst_of_loss_costs_no_correction_and_no_event() {
    for burst in [0.1, 0.3, 0.6] {
        let mut game = patient(2, steady(150));
        for _ in 0..5 {
            game.measure(3.0);
            game.net.set_conditions(ANN, steady(150).with_loss(1.0));
            game.measure(burst);
            game.net.set_conditions(ANN, steady(150));
        }
        game.measure(1.0);
        assert_eq!(game.tally.corrections(), 0, "after {burst} s");
        assert_eq!(game.player(ANN).state().tick(), game.net.server().tick());
    }
}

#[test]
fn a_character_waits_no_longer_than_the_window_and_effects_still_reach_it() {
    let mut game = patient(1, steady(50));
    game.net.set_conditions(ANN, steady(50).with_loss(1.0));
    game.idle(0.5);
    game.server().apply(ANN, Effect::teleport([5.0, 0.0, 0.0])).unwrap();
    game.idle(2.0);
    assert_eq!(game.net.server().tick() - game.player(ANN).state().tick(), 60);
    assert!(game.happened(ANN).contains(&Event::Teleported));
    game.net.set_conditions(ANN, steady(50));
    game.idle(3.0);
    game.assert_agreement(1.0);
}

#[test]
fn after_the_server_stalls_players_move_at_once_and_the_delay_is_soon_as_usual() {
    for (stall, link) in [0.2, 0.6, 1.4, 2.0, 5.0]
        .into_iter()
        .flat_map(|stall| [(stall, steady(150)), (stall, rough())])
    {
        let mut game: Match = Match::of(1, plain(), link);
        game.play(8.0, |_, _| forward());
        let (usual, before) = (game.client(ANN).stats().input_delay, game.corrections(ANN));
        game.is_stalled = true;
        game.play(stall, |_, _| forward());
        game.is_stalled = false;
        game.play(0.5, |_, _| forward());
        for _ in 0..90 {
            game.play(1.0 / 60.0, |_, _| forward());
            assert_eq!(*game.player(ANN).input(), forward(), "after {stall} s");
        }
        let (delay, corrections) =
            (game.client(ANN).stats().input_delay, game.corrections(ANN) - before);
        assert!(delay < usual + ms(35), "{delay:?} for {usual:?} after {stall} s");
        assert!(corrections <= 3, "{corrections} after {stall} s");
    }
}

#[test]
fn a_round_trip_of_over_two_seconds_is_reported_as_it_is() {
    let mut game: Match = Match::of(1, plain(), steady(2400));
    game.idle(8.0);
    assert!(game.client(ANN).stats().round_trip.abs_diff(ms(2400)) < TICK);
}

#[test]
fn one_lost_snapshot_in_a_large_match_loses_no_event_and_no_player() {
    let mut game: Match = Match::of(24, plain(), steady(150));
    let (already, heard) = (game.happened(BOB).len(), game.heard(ANN).len());
    let hop = |_: PlayerId, state: &freerun::State| {
        forward().with_button(freerun::Button::Jump, state.tick() % 50 < 3)
    };
    game.play(2.0, hop);
    game.net.set_conditions(ANN, steady(150).with_loss(1.0));
    game.play(2.0 / 60.0, hop);
    game.net.set_conditions(ANN, steady(150));
    game.play(2.0, hop);
    game.idle(2.0);
    let told = game.heard(ANN)[heard..].iter().filter_map(|event| match event {
        freerun_net::ClientEvent::Other(BOB, event) => Some(event.clone()),
        _ => None,
    });
    assert_eq!(told.collect::<Vec<_>>(), game.happened(BOB)[already..]);
    for (id, seen) in game.client(ANN).others(&game.world) {
        assert!(seen.position.distance(game.player(id).state().position()) < 0.01);
    }
}

#[test]
fn threads_change_no_bit() {
    let outcome = |threads| {
        let mut tuning = freerun::Tuning::default();
        tuning.body.others = freerun::tuning::Others::Push;
        let config = config().with_threads(threads).with_predicted_contact(true);
        let rules = freerun::Rules::new(tuning, 60).unwrap();
        let mut game: Match = Match::with(arena(), rules, config).joined_by(40, rough());
        // Enough for some to be sent in blocks.
        for id in 41..80 {
            let state = freerun::State::new([id as f64, 0.0, 0.0], game.net.server().rules());
            game.server().add_local(PlayerId(id), state).unwrap();
        }
        game.measure(0.5);
        let each = |id| (game.player(id).state().hash(), game.client(id).stats().down_bytes);
        (1..=40).map(PlayerId).map(each).collect::<Vec<_>>()
    };
    assert_eq!(outcome(1), outcome(3));
}
