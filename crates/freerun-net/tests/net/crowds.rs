//! More players than can all be near, so that the far ones are sent in blocks.

use crate::harness::*;
use freerun::{Button, Effect, Input, Random, State};
use freerun_net::{ClientEvent, Conditions, PlayerId, ServerConfig};
use std::collections::BTreeSet;

const FIRST_LOCAL: u64 = 10;

/// Local players stand in a row along X, each as many metres out as its id.
fn place<G: freerun::Game>(id: PlayerId) -> State<G> {
    State::new([id.0 as f64, 0.0, 0.0], &rules())
}

fn locals(count: u64) -> impl Iterator<Item = PlayerId> + Clone {
    (FIRST_LOCAL..FIRST_LOCAL + count).map(PlayerId)
}

pub fn crowd<G: freerun::Game>(count: u64, config: ServerConfig, link: Conditions) -> Match<G> {
    let mut game = Match::with(plain(), rules(), config).joined_by(1, link);
    locals(count).for_each(|id| game.server().add_local(id, place(id)).unwrap());
    game
}

/// Ann is shown exactly those whom she may see, each where it stands.
#[track_caller]
fn assert_shown(game: &Match, hidden: &BTreeSet<PlayerId>) {
    let expected = game.net.server().players().map(|player| player.id());
    let expected: BTreeSet<_> = expected.filter(|id| *id != ANN && !hidden.contains(id)).collect();
    let shown: Vec<_> = game.client(ANN).others(&game.world).collect();
    assert_eq!(shown.iter().map(|&(id, _)| id).collect::<BTreeSet<_>>(), expected);
    for (id, seen) in shown {
        // Half of 1/32 m, and of 1/128 m before that, on each axis.
        let error = seen.position.distance(game.player(id).state().position());
        assert!(error < 0.034, "{id} is shown {error} m off");
    }
}

#[test]
fn a_client_follows_a_crowd_that_comes_goes_and_hides_while_she_travels() {
    let narrow = config().with_packet_size(128);
    let cases = [(config(), steady(50), 2.5), (config(), steady(400), 3.0)];
    let cases = cases.into_iter().chain([(config(), rough(), 5.0), (narrow, steady(100), 12.0)]);
    for (seed, (config, link, patience)) in (0..).zip(cases) {
        let (mut game, mut random): (Match, _) = (crowd(150, config, link), Random::new(seed));
        let mut hidden = BTreeSet::new();
        for tick in 0..500 {
            let id = PlayerId(FIRST_LOCAL + random.bits() % 160);
            let server = game.server();
            match random.bits() % 8 {
                0 => {
                    server.remove(id);
                    hidden.remove(&id);
                }
                1 | 2 => _ = server.add_local(id, place(id)),
                3 => _ = server.despawn(id),
                4 => _ = server.spawn(id, place(id)),
                5 if server.set_visible(ANN, id, false).is_ok() => _ = hidden.insert(id),
                _ => hidden.pop_first().into_iter().for_each(|id| {
                    server.set_visible(ANN, id, true).unwrap();
                }),
            }
            locals(160).for_each(|id| _ = server.drive(id, forward().with_look(tick as f32, 0.0)));
            if tick % 70 == 0 {
                let to = [(random.bits() % 170) as f64, 0.0, 0.0];
                server.apply(ANN, Effect::teleport(to)).unwrap();
            }
            game.idle(1.0 / 60.0);
        }
        locals(160).for_each(|id| _ = game.server().drive(id, Input::default()));
        game.idle(patience);
        assert_shown(&game, &hidden);
    }
}

#[test]
fn each_of_a_thousand_is_updated_every_second_and_the_hidden_never() {
    let mut game: Match = crowd(1000, config(), steady(100));
    let hidden: BTreeSet<_> = locals(1000).step_by(97).collect();
    hidden.iter().for_each(|&id| game.server().set_visible(ANN, id, false).unwrap());
    for tick in 0..240 {
        let input = forward().with_look(tick as f32 * 2.0, 0.0);
        locals(1000).for_each(|id| game.server().drive(id, input).unwrap());
        game.idle(1.0 / 60.0);
        // The first round takes longer, since it introduces everyone.
        assert!(tick < 150 || game.client(ANN).stats().update_gap <= ms(1000), "at tick {tick}");
    }
    let appeared = game.heard(ANN).iter().filter_map(|event| match event {
        ClientEvent::Appeared(id) => Some(*id),
        _ => None,
    });
    let mut appeared: Vec<_> = appeared.collect();
    appeared.sort();
    assert_eq!(appeared, locals(1000).filter(|id| !hidden.contains(id)).collect::<Vec<_>>());
}

#[test]
fn a_far_players_events_come_once_and_in_order_through_loss() {
    let (mut game, far): (Match, _) = (crowd(120, config(), rough()), PlayerId(120));
    game.idle(2.0);
    let (already, heard) = (game.happened(far).len(), game.heard(ANN).len());
    for tick in 0..480 {
        game.server()
            .drive(far, Input::default().with_button(Button::Jump, tick % 60 < 3))
            .unwrap();
        game.idle(1.0 / 60.0);
    }
    game.idle(2.0);
    let told = game.heard(ANN)[heard..].iter().filter_map(|event| match event {
        ClientEvent::Other(id, event) if *id == far => Some(event.clone()),
        _ => None,
    });
    assert!(game.happened(far).len() >= already + 16);
    assert_eq!(told.collect::<Vec<_>>(), game.happened(far)[already..]);
}

#[test]
fn in_a_throng_even_those_who_are_not_the_nearest_stand_within_a_centimetre() {
    let mut game: Match = Match::of(1, plain(), steady(100));
    for id in locals(100) {
        let position = [id.0 as f64 * 0.137, 0.0, 1.013];
        game.server().add_local(id, State::new(position, &rules())).unwrap();
    }
    game.idle(2.0);
    for id in locals(100) {
        let truth = game.player(id).state().position();
        assert!(game.seen(ANN, id).unwrap().position.distance(truth) < 0.01, "{id}");
    }
}
