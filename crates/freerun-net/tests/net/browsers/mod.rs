//! WebTransport and WebSocket beside UDP, over real sockets on loopback only.

mod pipe;
#[allow(dead_code, reason = "the example `transports` uses the rest")]
mod router;

use crate::harness::*;
use crate::table::*;
use freerun_net::udp::{Access, BrowserConfig, ClientSocket, Key};
use freerun_net::{Client, ClientEvent, Delivery, Disconnect, Login, PlayerId, ServerEvent};
use futures_util::{FutureExt, StreamExt};
use pipe::{Identity, Pipe, TRANSPORTS};
use router::Router;
use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::time::Instant;
use tokio::time::{sleep, timeout};

const ORIGIN: &str = "https://game.example";

fn run(test: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    // Or else tokio, to be fair to other tasks, has a busy frame find nothing to read.
    let test = tokio::task::unconstrained(test);
    runtime.block_on(async { timeout(LIMIT, test).await }).expect("it never happened");
}

struct Browser {
    pipe: Pipe,
    login: Login,
    client: Client,
    /// The largest datagram that it has sent, and received.
    largest: [usize; 2],
}

/// A table that browsers play at too.
struct Web {
    table: Table,
    identity: Identity,
    gateway: SocketAddr,
    browsers: Vec<Browser>,
    started: Instant,
}

impl Web {
    fn new(access: Access) -> Self {
        let (mut table, identity) = (Table::new(access), Identity::new());
        let config = BrowserConfig::default().with_origin(ORIGIN).unwrap();
        let config = config.with_certificate(&identity.chain, &identity.private_key).unwrap();
        Self {
            gateway: table.socket.admit_browsers("127.0.0.1:0", config).unwrap(),
            table,
            identity,
            browsers: Vec::new(),
            started: Instant::now(),
        }
    }

    /// A keyless table with a browser on each transport, both playing.
    async fn playing() -> Self {
        let mut web = Self::new(Access::Loopback);
        for transport in TRANSPORTS {
            web.seat(transport, Login::keyless().unwrap()).await;
        }
        web.play_until(|web| web.has_walked(0) && web.has_walked(1)).await;
        web
    }

    async fn open(&self, transport: &str) -> Pipe {
        Pipe::open(transport, self.gateway, &self.identity, ORIGIN).await.unwrap()
    }

    async fn seat(&mut self, transport: &str, login: Login) {
        let pipe = self.open(transport).await;
        self.browsers.push(Browser { pipe, login, client: client(), largest: [0; 2] });
    }

    async fn play_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        while !done(self) {
            sleep(TICK).await;
            for Browser { pipe, login, client, largest } in &mut self.browsers {
                while let Some(Some(datagram)) = pipe.receive().now_or_never() {
                    largest[1] = largest[1].max(datagram.len());
                    login.receive(&mut datagram.to_vec(), client);
                }
                client.update(TICK, forward(), &self.table.world);
                login.send(self.started.elapsed(), client, |datagram| {
                    largest[0] = largest[0].max(datagram.len());
                    pipe.send(datagram);
                });
            }
            self.table.tick();
        }
    }

    fn has_walked(&self, index: usize) -> bool {
        self.table.has_seen_walk(&self.browsers[index].client)
    }

    fn transports(&self) -> Vec<Option<&str>> {
        self.browsers.iter().map(|it| self.table.socket.transport_of(it.client.id()?)).collect()
    }

    /// Plays until a message from the server has reached every browser.
    async fn hear(&mut self, message: &[u8]) {
        self.table.server.broadcast(Delivery::Reliable, message).unwrap();
        for index in 0..self.browsers.len() {
            let is_it = |event| matches!(event, ClientEvent::Message(heard) if heard == message);
            self.play_until(|web| web.browsers[index].client.events().any(is_it)).await;
        }
    }
}

#[test]
fn browsers_and_a_native_client_meet_and_a_leaver_is_seen_to_leave() {
    run(async {
        let mut web = Web::playing().await;
        web.table.seat(web.table.connect());
        web.play_until(|web| {
            let mut clients = web.browsers.iter().map(|it| &it.client).chain([web.table.client(0)]);
            clients.all(|client| client.others(&web.table.world).count() == 2)
        })
        .await;
        assert_eq!(web.transports(), TRANSPORTS.map(Some));

        web.browsers[0].client.disconnect();
        let has_left = |event| matches!(event, ServerEvent::Left { reason: Disconnect::Left, .. });
        web.play_until(|web| web.table.server.events().any(has_left)).await;
    });
}

#[test]
fn a_socket_that_is_dropped_still_says_why_and_frees_its_ports() {
    run(async {
        let Web { table, browsers, gateway, .. } = Web::playing().await;
        let Table { mut server, mut socket, world, .. } = table;
        server.shut_down();
        socket.send(&mut server);
        let dropping = std::thread::spawn(|| drop(socket));
        for Browser { mut pipe, mut login, mut client, .. } in browsers {
            while let Some(datagram) = pipe.receive().await {
                login.receive(&mut datagram.to_vec(), &mut client);
            }
            client.update(TICK, forward(), &world);
            assert_eq!(client.disconnected(), Some(&Disconnect::ShutDown));
        }
        dropping.join().unwrap();
        UdpSocket::bind(gateway).unwrap();
    });
}

#[test]
fn a_keyed_server_takes_its_own_tokens_and_each_once_by_whatever_transport() {
    run(async {
        let key = Key::generate();
        let mut web = Web::new(keyed(&key));
        let address = web.table.socket.local_addr();
        let tokens = [ANN, BOB].map(|player| key.token(player, address).unwrap());
        for (transport, token) in TRANSPORTS.into_iter().zip(&tokens) {
            web.seat(transport, Login::new(token).unwrap()).await;
        }
        web.play_until(|web| web.has_walked(0) && web.has_walked(1)).await;

        web.browsers[1].client.disconnect();
        web.play_until(|web| web.table.socket.address_of(BOB).is_none()).await;
        web.table.seat(ClientSocket::connect_with(&tokens[1]).unwrap());
        let forged = Key::generate().token(PlayerId(3), address).unwrap();
        for transport in TRANSPORTS {
            for login in [Login::new(&tokens[1]), Login::new(&forged), Login::keyless()] {
                web.seat(transport, login.unwrap()).await;
            }
        }
        // Whoever comes last with a good token has played for a while when the others are judged.
        web.seat("WebSocket", Login::new(&key.token(PlayerId(4), address).unwrap()).unwrap()).await;
        web.play_until(|web| web.has_walked(8)).await;
        assert_eq!(BTreeSet::from_iter(web.table.server.clients()), [ANN, PlayerId(4)].into());
        assert!(web.browsers[2..8].iter().all(|refused| refused.largest[1] == 0));
    });
}

#[test]
fn a_player_whose_link_drops_keeps_her_character_on_one_of_the_other_kind() {
    run(async {
        let mut web = Web::playing().await;
        web.browsers[0].pipe = web.open("WebSocket").await;
        web.browsers[1].pipe = web.open("WebTransport").await;
        web.hear(b"still here").await;
        assert_eq!(web.transports(), [Some("WebSocket"), Some("WebTransport")]);
        assert_eq!(web.table.server.events().count(), 2, "each joined once, and never left");
    });
}

#[test]
fn large_messages_pass_in_datagrams_that_a_browser_can_carry() {
    run(async {
        let mut web = Web::playing().await;
        for browser in &mut web.browsers {
            browser.largest = [0; 2];
            browser.client.send(Delivery::Reliable, &[2; 20_000]).unwrap();
            browser.client.send(Delivery::Unreliable, &[2; 3000]).unwrap();
        }
        web.table.server.broadcast(Delivery::Unreliable, &[1; 3000]).unwrap();
        web.hear(&[1; 20_000]).await;
        let mut arrived = 0;
        web.play_until(|web| {
            let is_long = |event: &_| matches!(event, ServerEvent::Message { bytes, .. } if bytes.len() == 20_000);
            arrived += web.table.server.events().filter(is_long).count();
            arrived == 2
        }).await;
        for Browser { largest: [up, down], .. } in web.browsers {
            assert!([up, down].iter().all(|size| (1100..=1134).contains(size)), "{up}, {down}");
        }
    });
}

#[test]
fn webtransport_keeps_its_pace_under_loss_and_follows_a_routers_new_port() {
    run(async {
        let mut web = Web::new(Access::Loopback);
        let router = Router::start(web.gateway).unwrap();
        web.gateway = router.address();
        web.seat("WebTransport", Login::keyless().unwrap()).await;
        web.play_until(|web| web.has_walked(0)).await;
        router.change_port().unwrap();
        web.hear(b"still here").await;

        router.set_conditions(steady(200).with_loss(0.1));
        let (mut sent, mut heard) = (0, 0);
        web.play_until(|web| {
            web.table.server.broadcast(Delivery::Unreliable, &[0; 900]).unwrap();
            let events = web.browsers[0].client.events();
            heard += events.filter(|event| matches!(event, ClientEvent::Message(_))).count();
            sent += 1;
            sent == 300
        })
        .await;
        // A tenth are lost, and a few are on their way. QUIC's own pace would let a third through.
        assert!(heard > 180, "{heard} of {sent}");
    });
}

#[test]
fn a_page_of_another_origin_is_refused() {
    run(async {
        let web = Web::new(Access::Loopback);
        for transport in TRANSPORTS {
            let opened = Pipe::open(transport, web.gateway, &web.identity, "https://other.example");
            let refusal = opened.await.err().expect("it was let in").to_string();
            assert!(refusal.contains("403"), "{refusal}");
        }
    });
}

#[test]
fn floods_and_rubbish_disturb_nobody_and_their_links_are_closed() {
    run(async {
        let mut web = Web::playing().await;
        let mut floods = [web.open("WebTransport").await, web.open("WebSocket").await];
        let mut oversized = web.open("WebSocket").await;
        oversized.send(&[0; 5000]);
        let mut silent = TcpStream::connect(web.gateway).unwrap();
        silent.set_nonblocking(true).unwrap();
        let (udp, mut round) = (UdpSocket::bind("127.0.0.1:0").unwrap(), 0u8);
        let victim = web.browsers[0].client.id().unwrap().0.to_le_bytes();
        web.play_until(|web| {
            round = round.wrapping_add(1);
            for (size, first) in [0, 1, 18, 40, 1100].into_iter().cycle().zip(0..=u8::MAX).take(100)
            {
                let rubbish: Vec<u8> =
                    [first ^ round].into_iter().chain([round; 1100]).take(size).collect();
                udp.send_to(&[&rubbish[..], &[0; 100]].concat(), web.gateway).unwrap();
                for flood in &mut floods {
                    flood.send(&rubbish);
                    flood.send(&[&[0xff][..], &victim, &rubbish[..size.min(40)]].concat());
                }
            }
            TcpStream::connect(web.gateway).unwrap().write_all(&[round; 300]).ok();
            assert_eq!(web.transports(), TRANSPORTS.map(Some));
            let mut pipes = floods.iter_mut().chain([&mut oversized]);
            pipes.all(|pipe| pipe.receive().now_or_never() == Some(None))
                && silent.read(&mut [0]).is_ok_and(|size| size == 0)
        })
        .await;
        web.hear(b"still here").await;
        assert_eq!(web.table.server.events().count(), 2, "each joined once, and never left");
    });
}

#[test]
fn a_server_with_its_own_certificate_tells_its_hash_over_a_plain_websocket() {
    run(async {
        let mut socket = bind(Access::Loopback);
        let gateway = socket.admit_browsers("127.0.0.1:0", BrowserConfig::default()).unwrap();
        let stream = tokio::net::TcpStream::connect(gateway).await.unwrap();
        let opening = tokio_tungstenite::client_async("ws://localhost/certificate", stream);
        let hash = opening.await.unwrap().0.next().await.unwrap().unwrap().into_data();
        assert_eq!(data_encoding::HEXLOWER.decode(&hash).unwrap().len(), 32);
    });
}

#[test]
fn what_would_be_unsafe_or_could_not_work_is_refused_with_its_cause() {
    let refusal = |access| {
        let mut socket = bind(access);
        socket.admit_browsers("0.0.0.0:0", BrowserConfig::default()).unwrap_err().to_string()
    };
    assert!(refusal(Access::Loopback).ends_with("so it needs a key"));
    assert!(refusal(keyed(&Key::generate())).ends_with("so it needs a certificate"));

    let (ours, other) = (Identity::new(), Identity::new());
    for (chain, private_key, cause) in [
        (&ours.private_key, &ours.chain, "the certificate must be PEM"),
        (&ours.chain, &ours.chain, "the private key must be PEM"),
        (&ours.chain, &other.private_key, "does not belong"),
    ] {
        let error = BrowserConfig::default().with_certificate(chain, private_key).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
