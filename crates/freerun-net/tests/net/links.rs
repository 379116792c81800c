//! Bots that use every move, on links from perfect to broken.

use crate::harness::*;
use freerun::tuning::Others;
use freerun::{Rules, Tuning};
use freerun_net::{Conditions, Link, PlayerId};
use std::time::Duration;

#[test]
fn a_steady_link_needs_no_correction() {
    for round_trip in [0, 1, 17, 33, 50, 83, 150, 217, 300] {
        let mut game: Match = Match::of(3, arena(), steady(round_trip));
        game.measure(20.0);
        let corrections: u64 = (1..=3).map(|id| game.corrections(PlayerId(id))).sum();
        assert_eq!(corrections, 0, "at {round_trip} ms");
        let measured = game.tally.round_trip();
        assert!(measured.abs_diff(ms(round_trip)) < TICK, "{measured:?} for {round_trip} ms");
        game.assert_agreement(20.0);
    }
}

#[test]
fn bots_use_every_move_and_turn_on_every_tick() {
    let mut game: Match = Match::of(4, arena(), steady(100));
    let (mut ticks, mut still) = (0, 0);
    game.measure_with(60.0, |input, state| {
        let before = state.last_input();
        (ticks, still) = (
            ticks + 1,
            still + u32::from((before.yaw(), before.pitch()) == (input.yaw(), input.pitch())),
        );
        input
    });
    assert!(still * 1000 < ticks, "still on {still} of {ticks} ticks");
    for name in [
        "jump",
        "slide",
        "slide_jump",
        "wall_run",
        "wall_jump",
        "mantle",
        "grapple",
        "wingsuit",
        "blink",
        "stim",
    ] {
        assert!(game.tally.moves().any(|(used, _)| used == name), "no {name}");
    }
}

#[test]
fn jitter_and_loss_need_under_one_correction_a_minute() {
    let mut game: Match = Match::of(8, arena(), rough());
    game.measure(120.0);
    assert!(game.tally.corrections_per_minute() < 1.0, "{}", game.tally.corrections_per_minute());
    // Three copies of an input must be able to arrive: the jitter, and two ticks.
    assert!((ms(53)..ms(70)).contains(&game.tally.input_delay()), "{:?}", game.tally.input_delay());
}

#[test]
fn duplicates_reordering_and_drift_need_no_correction() {
    for drift in [-0.01, 0.01] {
        let mut game: Match = Match::of(
            2,
            arena(),
            steady(120).with_duplicates(0.2).with_reordering(0.1).with_drift(drift),
        );
        game.measure(40.0);
        assert_eq!(game.tally.corrections(), 0, "with a drift of {drift}");
        assert!(game.tally.input_delay() < ms(120), "the lead does not run away");
    }
}

#[test]
fn other_tick_rates_need_no_correction() {
    for tick_rate in [20, 144, 240] {
        let rules: Rules = Rules::new(Tuning::default(), tick_rate).unwrap();
        let mut game = Match::with(arena(), rules, config()).joined_by(2, steady(200));
        game.measure(10.0);
        assert_eq!(game.corrections(ANN), 0, "at {tick_rate} Hz");
        game.assert_agreement(10.0);
    }
}

#[test]
fn both_ends_agree_within_a_second_of_a_blackout() {
    for (link, blackout) in
        [(steady(150), 2.0), (steady(300), 2.0), (rough(), 2.0), (steady(150), 6.0)]
    {
        let mut game: Match = Match::of(4, arena(), link);
        game.measure(5.0);
        (1..=4).for_each(|id| game.net.set_conditions(PlayerId(id), link.with_loss(1.0)));
        game.measure(blackout);
        (1..=4).for_each(|id| game.net.set_conditions(PlayerId(id), link));
        let end = game.server().tick();
        game.measure(4.0);
        assert!(
            (end..end + 60).contains(&game.last_disagreement),
            "{} ticks late",
            game.last_disagreement - end
        );
    }
}

#[test]
fn a_sudden_change_of_latency_is_steered_out() {
    let mut game: Match = Match::of(1, arena(), steady(30));
    for round_trip in [400, 30] {
        game.net.set_conditions(ANN, steady(round_trip));
        let change = game.server().tick();
        game.measure(12.0);
        assert!(
            game.last_disagreement < change + 90,
            "wrong for {} ticks",
            game.last_disagreement - change
        );
        assert!(game.client(ANN).stats().input_delay < ms(55), "{:?}", game.client(ANN).stats());
    }
}

#[test]
fn sixty_four_players_fit_the_bandwidth() {
    let mut game: Match = Match::of(64, arena(), steady(150));
    game.measure(10.0);
    let tally = &game.tally;
    assert!(tally.up_bytes_per_second() <= 6000.0, "{}", tally.up_bytes_per_second());
    assert!(tally.down_bytes_per_second() < 12_000.0, "{}", tally.down_bytes_per_second());
    assert!(tally.bytes_per_update() < 6.0, "{}", tally.bytes_per_update());
    assert!(
        (ms(1)..ms(101)).contains(&tally.longest_update_gap()),
        "{:?}",
        tally.longest_update_gap()
    );
    assert_eq!((game.client(ANN).others(&game.world).count(), tally.corrections()), (63, 0));
}

#[test]
fn players_who_meet_are_corrected_and_then_agree() {
    for others in [Others::Push, Others::Block] {
        let mut tuning = Tuning::default();
        tuning.body.others = others;
        let config = config().with_spawn([0.0, 0.0, -6.0], [0.0, 0.0, 1.0]);
        let mut game: Match =
            Match::with(plain(), Rules::new(tuning, 60).unwrap(), config).joined_by(2, steady(100));
        let mut nearest = f64::MAX;
        game.play(1.5, |player, state| {
            if player == ANN {
                nearest = nearest.min(state.position().z + 6.0);
                return forward();
            }
            Default::default()
        });
        if others == Others::Block {
            assert!(
                nearest > 0.6,
                "the client predicts being stopped a body's width away, not {nearest}"
            );
        }
        game.play(2.0, |player, _| {
            if player == ANN { forward().with_look(90.0, 0.0) } else { Default::default() }
        });
        game.assert_agreement(1.0);
        // One who stands still is where he is shown, but one who is pushed is not.
        assert_eq!(game.corrections(ANN) > 0, others == Others::Push);
        let moved = game.player(BOB).state().position().distance([0.0, 0.0, -6.0].into()) > 0.1;
        assert_eq!(moved, others == Others::Push);
    }
}

#[test]
fn a_link_does_what_its_conditions_say() {
    let arrivals = |conditions: Conditions, seed| {
        let (mut link, mut arrived) = (Link::new(conditions, seed), Vec::new());
        for now in 0..101_000u32 {
            if now < 100_000 {
                link.send(ms(now.into()), now.to_le_bytes().to_vec());
            }
            let sent = std::iter::from_fn(|| link.receive(ms(now.into())));
            arrived.extend(sent.map(|packet| now - u32::from_le_bytes(packet.try_into().unwrap())));
        }
        arrived
    };
    let delays = arrivals(rough(), 1);
    assert!(delays.len().abs_diff(95_000) < 300, "{}", delays.len());
    assert_eq!((delays.iter().min(), delays.iter().max()), (Some(&56), Some(&95)));
    assert!(delays == arrivals(rough(), 1) && delays != arrivals(rough(), 2));
    assert!(arrivals(steady(0).with_duplicates(0.1), 1).len().abs_diff(110_000) < 400);
    assert!(
        arrivals(steady(0).with_reordering(0.1), 1)
            .iter()
            .filter(|&&delay| delay > 0)
            .count()
            .abs_diff(10_000)
            < 400
    );
    let bursts = steady(0).with_bursts(Duration::from_millis(200), ms(20));
    assert!(arrivals(bursts, 1).len().abs_diff(90_500) < 1500);
}
