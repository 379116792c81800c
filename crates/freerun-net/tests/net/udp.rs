//! Real sockets, on loopback only.

use crate::harness::*;
use crate::table::*;
use freerun_net::udp::{Access, ClientSocket, Key, ServerSocket, Token};
use freerun_net::{
    Client, ClientConfig, ClientEvent, Delivery, Disconnect, PlayerId, Server, ServerEvent,
};
use std::net::{SocketAddr, UdpSocket};

#[test]
fn two_clients_meet_and_learn_why_it_ends() {
    let mut table = Table::new(Access::Loopback);
    table.seat(table.connect());
    table.seat(table.connect());
    table.clients[1].0.set_conditions(steady(100));
    table.clients.push((table.connect(), Client::new(ClientConfig::new(LEVEL + 1)).unwrap()));
    table.play_until(|table| {
        table.has_walked(1) && table.client(0).others(&table.world).count() == 1
    });
    table.play_until(|table| table.client(2).disconnected() == Some(&Disconnect::OtherLevel));

    table.clients[1].1.disconnect();
    table.play_until(|table| table.server.players().count() == 1);
    table.server.shut_down();
    table.play_until(|table| table.client(0).disconnected() == Some(&Disconnect::ShutDown));
}

#[test]
fn a_keyed_server_admits_only_its_own_tokens_and_each_once() {
    let key: Key = format!("\u{feff}{}\r\n", Key::generate()).parse().unwrap();
    let mut table = Table::new(keyed(&key));
    let address = table.socket.local_addr();
    let token: Token = key.token(ANN, address).unwrap().to_string().parse().unwrap();
    table.seat(ClientSocket::connect_with(&token).unwrap());
    table.seat(ClientSocket::connect_with(&token).unwrap());
    table.seat(ClientSocket::connect_with(&Key::generate().token(BOB, address).unwrap()).unwrap());
    table.seat(ClientSocket::connect(address).unwrap());
    table.play_until(|table| table.has_walked(0));
    assert_eq!(
        (0..4).map(|index| table.client(index).id()).collect::<Vec<_>>(),
        [Some(ANN), None, None, None]
    );
}

#[test]
fn running_without_a_key_is_for_loopback() {
    let refusal = ServerSocket::bind("0.0.0.0:0", Access::Loopback).unwrap_err().to_string();
    assert_eq!(refusal, "0.0.0.0:0 is not a loopback address, so it needs a key");
}

#[test]
fn damaged_keys_and_tokens_are_refused_and_never_printed() {
    let key = Key::generate();
    let text = key.token(PlayerId(5), "127.0.0.1:1".parse().unwrap()).unwrap().to_string();
    assert!(text.parse::<Key>().unwrap_err().to_string().contains("must start with"));
    assert!((0..text.len()).step_by(7).all(|end| text[..end].parse::<Token>().is_err()));
    for index in (16..text.len()).step_by(3) {
        if let Ok(token) = format!("{}f{}", &text[..index], &text[index + 1..]).parse::<Token>() {
            assert!(!format!("{token:?}").contains("key"));
        }
    }
    assert_eq!(format!("{key:?}"), "Key { .. }");
}

/// The test's own socket stands between a client and the server, to measure and to add rubbish.
#[test]
fn datagrams_are_at_most_1200_bytes_and_rubbish_disturbs_nobody() {
    let mut table = Table::new(Access::Loopback);
    let (relay, server) = (UdpSocket::bind("127.0.0.1:0").unwrap(), table.socket.local_addr());
    relay.set_nonblocking(true).unwrap();
    table.seat(ClientSocket::connect(relay.local_addr().unwrap()).unwrap());
    let (mut client, mut largest, mut prefix): (Option<SocketAddr>, _, _) = (None, 0, 0u8);
    table.play_until(|table| {
        let mut buffer = [0; 2000];
        while let Ok((size, from)) = relay.recv_from(&mut buffer) {
            let client = *client.get_or_insert(from);
            let to = if from == server { client } else { server };
            largest = largest.max(size);
            relay.send_to(&buffer[..size], to).unwrap();
        }
        for to in client.into_iter().chain([server]) {
            for (size, step) in [0, 1, 18, 24, 40, 1500]
                .into_iter()
                .flat_map(|size| (0..4).map(move |step| (size, step)))
            {
                let rubbish: Vec<u8> = std::iter::once(prefix.wrapping_add(step))
                    .chain([0xff; 1500])
                    .take(size)
                    .collect();
                relay.send_to(&rubbish, to).unwrap();
            }
        }
        prefix = prefix.saturating_add(4);
        table.server.broadcast(Delivery::Unreliable, &[0; 3000]).unwrap();
        table.has_walked(0) && prefix == u8::MAX
    });
    assert!((1190..=1200).contains(&largest), "{largest}");
    assert_eq!(table.client(0).disconnected(), None);
}

#[test]
fn a_player_keeps_her_character_at_a_new_address() {
    let mut table = Table::new(Access::Loopback);
    table.seat(table.connect());
    table.play_until(|table| table.has_walked(0));
    let player = table.client(0).id().unwrap();
    let first = table.socket.address_of(player);
    table.clients[0].0.rebind().unwrap();
    table.server.send(player, Delivery::Reliable, b"still here").unwrap();
    table.play_until(|table| {
        table.clients[0].1.events().any(|it| matches!(it, ClientEvent::Message(_)))
    });
    assert_ne!(table.socket.address_of(player), first);
    assert_eq!(table.server.events().count(), 1, "she joined once, and never left");
}

/// The test's own sockets stand for a router that changes its port, and for one that repeats datagrams.
#[test]
fn a_routers_new_port_is_followed_but_repeated_or_made_up_datagrams_move_nobody() {
    let mut table = Table::new(Access::Loopback);
    let server = table.socket.local_addr();
    let [inner, first, second, other] = [(); 4].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    [&inner, &first, &second].iter().for_each(|socket| socket.set_nonblocking(true).unwrap());
    table.seat(ClientSocket::connect(inner.local_addr().unwrap()).unwrap());
    let (mut client, mut last) = (None, Vec::new());
    let mut relay = |outer: &UdpSocket| {
        let (mut buffer, passed) = ([0; 2000], last.clone());
        while let Ok((size, from)) = inner.recv_from(&mut buffer) {
            (client, last) = (Some(from), buffer[..size].to_vec());
            outer.send_to(&last, server).unwrap();
        }
        while let Ok(size) = outer.recv(&mut buffer) {
            inner.send_to(&buffer[..size], client.unwrap()).unwrap();
        }
        passed
    };
    table.play_until(|table| {
        let passed = relay(&first);
        if let Some(player) = table.client(0).id() {
            for datagram in [&passed[..], &[0x15; 60]] {
                other
                    .send_to(&[&[0xff][..], &player.0.to_le_bytes(), datagram].concat(), server)
                    .unwrap();
            }
            assert_eq!(table.socket.address_of(player), first.local_addr().ok());
        }
        table.has_walked(0)
    });
    let player = table.client(0).id().unwrap();
    table.play_until(|table| {
        relay(&second);
        table.socket.address_of(player) == second.local_addr().ok()
    });
    assert_eq!(table.client(0).disconnected(), None);
}

#[test]
fn a_packet_size_that_udp_cannot_carry_is_lowered() {
    let mut table = Table::new(Access::Loopback);
    table.server = Server::new(rules(), config().with_packet_size(9000)).unwrap();
    let large = Client::new(ClientConfig::new(LEVEL).with_packet_size(9000)).unwrap();
    table.clients.push((table.connect(), large));
    table.play_until(|table| table.has_walked(0));
    table.server.broadcast(Delivery::Reliable, &[1; 20_000]).unwrap();
    table.clients[0].1.send(Delivery::Reliable, &[2; 20_000]).unwrap();
    table.play_until(|table| {
        table.server.events().any(|it| matches!(it, ServerEvent::Message { .. }))
    });
    table.play_until(|table| {
        table.clients[0].1.events().any(|it| matches!(it, ClientEvent::Message(_)))
    });
}

#[test]
fn a_client_plays_on_after_the_server_has_stalled_with_its_socket_filling() {
    let mut table = Table::new(Access::Loopback);
    table.seat(table.connect());
    table.play_until(|table| table.has_walked(0));
    let (socket, client) = &mut table.clients[0];
    for _ in 0..120 {
        client.update(TICK, forward(), &table.world);
        socket.send(client);
    }
    let resumed = table.server.tick();
    table.play_until(|table| table.server.tick() == resumed + 30);
    let lead = table.client(0).state().unwrap().tick() - table.server.tick();
    assert!(lead < 15, "{lead} ticks ahead");
}
