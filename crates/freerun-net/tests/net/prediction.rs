//! The player's own character: presses, stalls, effects, tuning, events and smoothing.

use crate::harness::*;
use freerun::{Button, Effect, Event, Input, State, Tuning};
use freerun_net::{ClientConfig, ClientEvent};
use std::time::Duration;

fn duel() -> Duel {
    Duel::new(config(), ClientConfig::new(LEVEL))
}

fn ticks_of(events: &[(u64, Event)], wanted: impl Fn(&Event) -> bool) -> Vec<u64> {
    events.iter().filter(|(_, event)| wanted(event)).map(|&(tick, _)| tick).collect()
}

fn is_take_off(event: &Event) -> bool {
    matches!(event, Event::TakeOff { .. })
}

#[test]
fn a_short_press_fires_once_on_the_same_tick_at_both_ends() {
    let is_blink = |event: &Event| matches!(event, Event::Started { name, .. } if *name == "blink");
    let cases =
        [(240, Button::Jump, is_take_off as fn(&Event) -> bool), (20, Button::Blink, is_blink)];
    for (rate, button, fired) in cases {
        for phase in 0..4 {
            let mut duel = duel();
            duel.play(2 * rate + phase, rate, forward());
            duel.play(1, rate, forward().holding(button));
            duel.play(2 * rate, rate, forward());
            let (server, client) =
                (ticks_of(&duel.on_server, fired), ticks_of(&duel.on_client, fired));
            assert_eq!(
                (server.len(), &server),
                (1, &client),
                "{button:?} at {rate} frames a second"
            );
            assert_eq!(duel.client.stats().corrections, 0);
        }
    }
}

#[test]
fn a_late_client_is_corrected_on_reaching_the_tick() {
    let stall = ms(700);
    // An engine may pass on all of a long frame's time, or cap it.
    for admitted in [stall, ms(250), Duration::ZERO] {
        let mut duel = duel();
        duel.play(120, 60, Input::default());
        duel.wait(stall / 2);
        assert!(duel.server.tick() > duel.client.state().unwrap().tick());
        duel.server.apply(ANN, Effect::teleport([2.0, 0.0, 0.0])).unwrap();
        let moved_at = duel.server.tick() + 1;
        duel.wait(stall / 2);
        duel.frame(admitted, Input::default());
        let state = duel.client.state().unwrap();
        assert!(state.tick() >= moved_at && (state.position().x - 2.0).abs() < 1e-6, "{state:?}");
        assert_eq!(own_events_of(&duel, |event| *event == Event::Teleported), 1);

        duel.play(60, 60, Input::default());
        let corrections = duel.client.stats().corrections;
        duel.play(120, 60, forward());
        assert_eq!((corrections, duel.client.stats().corrections), (1, 1), "told of {admitted:?}");
    }
}

fn own_events_of(duel: &Duel, wanted: impl Fn(&Event) -> bool) -> usize {
    ticks_of(&duel.on_client, wanted).len()
}

#[test]
fn stance_spam_needs_no_correction() {
    let mut game: Match = Match::of(1, plain(), steady(200));
    let (mut crouching, mut next, mut count) = (false, 0, 0);
    game.play(20.0, |_, state| {
        if state.tick() >= next {
            (crouching, count) = (!crouching, count + 1);
            next = state.tick() + 3 + count * count / 3 % 5;
        }
        forward().holding(Button::Sprint).with_button(Button::Crouch, crouching)
    });
    let slides = game
        .happened(ANN)
        .iter()
        .filter(|event| matches!(event, Event::Started { name, .. } if *name == "slide"));
    assert!(slides.count() > 10);
    assert_eq!(game.corrections(ANN), 0);
}

#[test]
fn an_announced_effect_is_predicted_and_a_sudden_one_costs_one_correction() {
    for round_trip in [20, 150, 300] {
        let mut game: Match = Match::of(1, plain(), steady(round_trip));
        let now = game.server().tick();
        let tick = game.server().announce(ANN, Effect::impulse([0.0, 8.0, 0.0])).unwrap();
        assert!((tick - now) * 1000 / 60 < round_trip + 200, "{} ticks of notice", tick - now);
        game.idle(2.0);
        assert_eq!(game.corrections(ANN), 0);

        game.server().apply(ANN, Effect::impulse([3.0, 8.0, 0.0])).unwrap();
        game.idle(2.0);
        assert_eq!(game.corrections(ANN), 1);
        game.assert_agreement(1.5);
        assert_eq!(own_events(game.heard(ANN)), game.happened(ANN));
        assert_eq!(game.happened(ANN).iter().filter(|&event| *event == Event::Apex).count(), 2);
    }
}

#[test]
fn bad_effects_and_past_ticks_are_refused() {
    let mut game: Match = Match::of(1, plain(), steady(50));
    let (server, push) = (game.server(), Effect::impulse([1.0, 0.0, 0.0]));
    assert!(
        server
            .apply(ANN, Effect::impulse([f32::NAN, 0.0, 0.0]))
            .unwrap_err()
            .to_string()
            .contains("finite")
    );
    assert!(
        server
            .apply_at(ANN, server.tick(), push)
            .unwrap_err()
            .to_string()
            .contains("must be after")
    );
    assert_eq!(server.apply(BOB, push).unwrap_err().to_string(), "there is no player 2");
}

#[test]
fn new_tuning_reaches_everyone_on_one_tick() {
    let mut game: Match = Match::of(1, plain(), steady(30));
    game.net.connect(BOB, client(), steady(300));
    game.play(3.0, |_, _| forward());
    let mut tuning = Tuning::default();
    tuning.walk.speed = 3.0;
    let tick = game.server().set_tuning(tuning).unwrap();

    let mut slowed = Vec::new();
    game.play(2.0, |player, state| {
        if state.velocity().length() < 5.9 && !slowed.iter().any(|&(id, _)| id == player) {
            slowed.push((player, state.tick()));
        }
        forward()
    });
    assert_eq!(slowed, [(BOB, tick), (ANN, tick)]);
    assert_eq!((game.corrections(ANN), game.corrections(BOB)), (0, 0));
    assert_eq!(game.heard(BOB).iter().filter(|&event| *event == ClientEvent::Tuned).count(), 1);

    game.net.connect(BOB, client(), steady(30));
    game.idle(1.0);
    assert_eq!(
        game.client(BOB).rules().unwrap().tuning().walk.speed,
        3.0,
        "a late joiner has it too"
    );
}

#[test]
fn a_replay_gives_no_event_twice() {
    let mut game: Match = Match::of(1, plain(), steady(200));
    let hop = |state: &State| forward().with_button(Button::Jump, state.tick() % 50 < 3);
    for _ in 0..20 {
        game.server().apply(ANN, Effect::impulse([0.5, 0.0, 0.0])).unwrap();
        game.play(0.4, |_, state| hop(state));
    }
    game.idle(2.0);
    let given = game
        .heard(ANN)
        .iter()
        .filter(|event| matches!(event, ClientEvent::Own(event) if is_take_off(event)));
    assert_eq!(given.count(), game.happened(ANN).iter().filter(|event| is_take_off(event)).count());
    assert_eq!(game.corrections(ANN), 20);
}

#[test]
fn a_jump_that_never_reached_the_server_is_undone() {
    let mut game: Match = Match::of(1, plain(), steady(100));
    game.net.set_conditions(ANN, steady(100).with_loss(1.0));
    game.play(0.1, |_, _| Input::default().holding(Button::Jump));
    game.idle(0.3);
    assert!(own_events(game.heard(ANN)).iter().any(is_take_off));
    game.net.set_conditions(ANN, steady(100));
    game.idle(2.0);
    assert!(!game.happened(ANN).iter().any(is_take_off));
    assert_eq!(own_events(game.heard(ANN)), game.happened(ANN));
}

#[test]
fn a_missing_input_is_repeated_briefly_and_then_neutral() {
    let mut game: Match = Match::of(1, plain(), steady(0));
    game.play(1.0, |_, _| forward());
    game.net.set_conditions(ANN, steady(0).with_loss(1.0));
    game.play(0.15, |_, _| forward());
    assert_eq!(*game.player(ANN).input(), forward());
    game.play(0.4, |_, _| forward());
    assert_eq!(game.player(ANN).state().velocity().length(), 0.0);
}

#[test]
fn a_correction_is_hidden_in_the_view() {
    let mut duel = duel();
    duel.play(480, 240, Input::default());
    duel.server.apply(ANN, Effect::added_motion("shove", [60.0, 0.0, 0.0], 1.0 / 60.0)).unwrap();
    let (mut shown, mut longest) = (0.0, 0.0f64);
    for _ in 0..240 {
        duel.play(1, 240, Input::default());
        let x = duel.client.appearance().unwrap().position.x;
        (shown, longest) = (x, longest.max((x - shown).abs()));
    }
    assert!(
        (duel.client.stats().largest_correction - 1.0).abs() < 0.01,
        "{:?}",
        duel.client.stats()
    );
    assert!(
        longest < 0.05 && (shown - 1.0).abs() < 0.01,
        "{longest} m in a frame, ending at {shown}"
    );
}

#[test]
fn the_view_moves_evenly_between_ticks_and_looks_at_once() {
    let mut duel = duel();
    duel.play(144 * 15, 144, forward());
    let mut z = duel.client.appearance().unwrap().position.z;
    for frame in 0..144 {
        let pitch = frame as f32 / 4.0;
        duel.play(1, 144, forward().with_look(0.0, pitch));
        let seen = duel.client.appearance().unwrap();
        let speed = (std::mem::replace(&mut z, seen.position.z) - seen.position.z) * 144.0;
        assert!(
            (5.6..7.0).contains(&speed) && seen.pitch == pitch,
            "{speed} m/s, pitch {}",
            seen.pitch
        );
    }
}

#[test]
fn whoever_falls_out_is_returned_without_a_correction() {
    let config = config().with_bounds([-5.0, -5.0, -5.0], [5.0, 5.0, 5.0]);
    let mut game: Match = Match::with(plain(), rules(), config).joined_by(1, steady(150));
    game.play(2.0, |_, _| forward());
    assert_eq!(game.happened(ANN).iter().filter(|&event| *event == Event::Teleported).count(), 1);
    assert_eq!(game.corrections(ANN), 0);
}
