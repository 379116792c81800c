//! A game's own messages, and packets of the caller's size.

use crate::harness::*;
use freerun::{Effect, Input};
use freerun_net::{ClientConfig, ClientEvent, Delivery, Disconnect, ServerEvent};

fn message(number: usize, size: usize) -> Vec<u8> {
    (0..size).map(|index| (number + index * 7) as u8).collect()
}

fn to_client(heard: &[ClientEvent]) -> Vec<Vec<u8>> {
    heard
        .iter()
        .filter_map(|event| {
            if let ClientEvent::Message(bytes) = event { Some(bytes.clone()) } else { None }
        })
        .collect()
}

fn to_server(heard: &[ServerEvent]) -> Vec<Vec<u8>> {
    heard
        .iter()
        .filter_map(|event| {
            if let ServerEvent::Message { bytes, .. } = event { Some(bytes.clone()) } else { None }
        })
        .collect()
}

#[test]
fn reliable_messages_come_once_and_in_order_through_a_terrible_link() {
    let mut game: Match =
        Match::of(1, plain(), rough().with_loss(0.25).with_duplicates(0.2).with_reordering(0.2));
    game.idle(2.0);
    let sent: Vec<Vec<u8>> = (0..200)
        .map(|number| message(number, [0, 1, 40, 1200, 5000][number % 5]))
        .chain([message(0, 200_000)])
        .collect();
    for message in &sent {
        game.server().send(ANN, Delivery::Reliable, message).unwrap();
        game.net.client_mut(ANN).unwrap().send(Delivery::Reliable, message).unwrap();
        game.idle(0.02);
    }
    game.idle(10.0);
    assert!(to_client(game.heard(ANN)) == sent && to_server(&game.server_events) == sent);
}

#[test]
fn a_download_survives_loss_and_reordering() {
    for link in [rough(), rough().with_loss(0.3).with_round_trip(ms(500))] {
        let mut game: Match = Match::of(1, plain(), link);
        game.idle(3.0);
        game.server().send(ANN, Delivery::Reliable, &message(0, 1 << 20)).unwrap();
        game.idle(if link == rough() { 9.0 } else { 40.0 });
        assert_eq!(game.client(ANN).disconnected(), None);
        assert!(to_client(game.heard(ANN)) == [message(0, 1 << 20)]);
    }
}

#[test]
fn unreliable_messages_come_whole_and_at_most_once() {
    let mut game: Match = Match::of(1, plain(), rough().with_duplicates(0.3));
    let sent: Vec<Vec<u8>> =
        (0..200).map(|number| message(number, [10, 3000][number % 2])).collect();
    for message in &sent {
        game.server().broadcast(Delivery::Unreliable, message).unwrap();
        game.idle(0.05);
    }
    game.idle(1.0);
    let mut came = to_client(game.heard(ANN));
    came.sort();
    assert!(came.is_sorted_by(|a, b| a < b) && came.iter().all(|message| sent.contains(message)));
    // A small message needs one packet to arrive, and a large one three.
    assert!((168..=192).contains(&came.len()), "{}", came.len());
}

#[test]
fn everything_fits_the_packet_size_that_the_caller_sets() {
    for size in [128, 500, 1175] {
        let mut duel = Duel::new(
            config().with_packet_size(size),
            ClientConfig::new(LEVEL).with_packet_size(size),
        );
        duel.play(120, 60, Input::default());
        for delivery in [Delivery::Unreliable, Delivery::Reliable] {
            duel.server.send(ANN, delivery, &message(1, 9000)).unwrap();
            duel.client.send(delivery, &message(2, 9000)).unwrap();
        }
        duel.server.apply(ANN, Effect::teleport([5.0, 0.0, 0.0])).unwrap();
        let heard = duel.play(120, 60, Input::default());
        assert_eq!(to_client(&heard), [message(1, 9000), message(1, 9000)]);
        assert_eq!(
            to_server(&duel.server.events().collect::<Vec<_>>()),
            [message(2, 9000), message(2, 9000)]
        );
        assert_eq!(duel.client.state().unwrap().position().x, 5.0);
        assert!(
            (size - 10..=size).contains(&duel.largest_packet),
            "{} of {size}",
            duel.largest_packet
        );
    }
}

#[test]
fn a_message_that_cannot_be_sent_is_an_error() {
    assert_eq!(
        client::<()>().send(Delivery::Reliable, b"hello").unwrap_err().to_string(),
        "not connected"
    );
    let mut game: Match = Match::of(1, plain(), steady(50));
    assert!(
        game.server()
            .send(ANN, Delivery::Unreliable, &[0; 40_000])
            .unwrap_err()
            .to_string()
            .contains("32768")
    );
    assert!(game.server().send(BOB, Delivery::Reliable, b"hello").is_err());
}

#[test]
fn a_client_that_takes_nothing_is_dropped_before_memory_grows() {
    let mut game: Match = Match::of(2, plain(), steady(50));
    game.net.set_conditions(BOB, steady(50).with_loss(1.0));
    (0..5).for_each(|_| game.server().send(BOB, Delivery::Reliable, &vec![0; 1 << 20]).unwrap());
    game.idle(0.1);
    assert!(matches!(
        game.server_events.last(),
        Some(ServerEvent::Left { player: BOB, reason: Disconnect::Overflow, .. })
    ));
    game.assert_agreement(0.5);
}
