//! Measures what each transport costs a server, by playing the same match of bots over each on loopback.
//!
//! QUIC here is quinn's datagrams in place of netcode, which is what Freerun's UDP transport is weighed
//! against. The server's time is the process's CPU time, less the clients' thread and the server's steps.
//! One client plays through a [`Router`], which counts the bytes and at the end changes its port.
//! The two ends take turns, so a machine that cannot keep up plays the same match more slowly.
//!
//! Run it with `cargo run --release -p freerun-net --features browsers --example transports -- PLAYERS`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/net/browsers/pipe.rs"]
mod pipe;
mod quic;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/net/browsers/router.rs"]
mod router;

use cpu_time::{ProcessTime, ThreadTime};
use freerun::{Body, Rules, Shape, Tuning, World};
use freerun_net::udp::{Access, BrowserConfig, ServerSocket};
use freerun_net::{Bot, Client, ClientConfig, Login, Server, ServerConfig, ServerTransport};
use futures_util::FutureExt;
use pipe::{Identity, Pipe};
use router::Router;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio::task::{unconstrained, yield_now};
use tokio::time::{MissedTickBehavior, interval};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Frames to settle in once all have joined, and frames that are measured.
const WARM_UP: u32 = 30;
const MEASURED: u32 = 120;
const ROUNDS: usize = 3;
/// The metres between spawns, which are on a square grid.
const SPACING: f64 = 6.0;
/// What `ClientStats` adds to each packet for IPv4, UDP and netcode.
const COUNTED_OVERHEAD: f64 = 48.0;

fn main() -> Outcome<()> {
    let players = std::env::args().nth(1).map_or(Ok(256), |text| text.parse())?;
    let mut world = World::new();
    world.insert("floor", Body::new(Shape::cuboid([4000.0, 1.0, 4000.0])?).at([0.0, -0.5, 0.0]))?;
    println!(
        "transport     CPU a packet  packets a second  bytes added up, down  silence after a new port"
    );
    for transport in ["UDP", "QUIC", "WebTransport", "WebSocket"].repeat(ROUNDS) {
        let (identity, control) = (Identity::new(), Control::default());
        let (tell, told) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            let host = || host(transport, players, &world, &identity, &control, tell);
            scope.spawn(|| run(host()).expect("the server failed"));
            let played = run(play(transport, players, &world, &identity, &control, told.recv()?));
            control.is_over.store(true, Relaxed);
            control.servers_turn.notify_one();
            played
        })?;
    }
    Ok(())
}

/// Unconstrained, since tokio would otherwise hold back all but a hundred or so datagrams of a frame.
fn run(task: impl Future<Output = Outcome<()>>) -> Outcome<()> {
    // A yield then lets every connection's task run. Or else QUIC would pack several frames together.
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.event_interval(u32::MAX).enable_all().build()?.block_on(unconstrained(task))
}

#[derive(Default)]
struct Control {
    is_over: AtomicBool,
    servers_turn: Notify,
    clients_turn: Notify,
    /// The CPU time of the server's steps, in nanoseconds.
    stepping: AtomicU64,
}

async fn host(
    transport: &str,
    players: u64,
    world: &World,
    identity: &Identity,
    control: &Control,
    tell: std::sync::mpsc::Sender<SocketAddr>,
) -> Outcome<()> {
    let config = (0..players).fold(ServerConfig::new(0).with_packet_size(1100), |config, index| {
        let [x, z] =
            [index % players.isqrt(), index / players.isqrt()].map(|it| it as f64 * SPACING);
        config.with_spawn([x, 0.0, z], [0.0, 0.0, -1.0])
    });
    let mut server = Server::new(Rules::new(Tuning::default(), 60)?, config)?;
    let mut socket: Box<dyn ServerTransport> = if transport == "QUIC" {
        let socket = quic::Socket::bind(identity)?;
        tell.send(socket.local_addr()?)?;
        Box::new(socket)
    } else {
        let mut socket = ServerSocket::bind("127.0.0.1:0", Access::Loopback)?;
        let web =
            BrowserConfig::default().with_certificate(&identity.chain, &identity.private_key)?;
        tell.send(if transport == "UDP" {
            socket.local_addr()
        } else {
            socket.admit_browsers("127.0.0.1:0", web)?
        })?;
        Box::new(socket)
    };
    while !control.is_over.load(Relaxed) {
        control.servers_turn.notified().await;
        yield_now().await;
        socket.receive(&mut server);
        let stepping = ThreadTime::now();
        server.step(world);
        server.events().for_each(drop);
        control.stepping.fetch_add(stepping.elapsed().as_nanos() as u64, Relaxed);
        socket.send(&mut server);
        yield_now().await;
        control.clients_turn.notify_one();
    }
    Ok(())
}

enum Link {
    Udp(UdpSocket, Login),
    Quic(quinn::Connection),
    Browser(Pipe, Login),
}

struct Player {
    link: Link,
    client: Client,
    bot: Bot,
    now: Duration,
    /// Sent, and received.
    packets: [u64; 2],
}

impl Player {
    async fn connect(
        transport: &str,
        server: SocketAddr,
        identity: &Identity,
        seed: u64,
    ) -> Outcome<Self> {
        let link = match transport {
            "UDP" => {
                let socket = router::socket()?;
                socket.connect(server)?;
                Link::Udp(socket, Login::keyless()?)
            }
            "QUIC" => Link::Quic(identity.connect(server).await?),
            _ => Link::Browser(
                Pipe::open(transport, server, identity, "http://localhost").await?,
                Login::keyless()?,
            ),
        };
        let client = Client::new(ClientConfig::new(0))?;
        Ok(Self { link, client, bot: Bot::new(seed), now: Duration::ZERO, packets: [0; 2] })
    }

    fn frame(&mut self, world: &World) {
        let Self { link, client, bot, now, packets: [sent, received] } = self;
        let mut buffer = [0; 1500];
        while match link {
            Link::Udp(socket, login) => {
                socket.recv(&mut buffer).ok().map(|size| login.receive(&mut buffer[..size], client))
            }
            Link::Quic(connection) => connection
                .read_datagram()
                .now_or_never()
                .and_then(Result::ok)
                .map(|packet| client.receive(&packet)),
            Link::Browser(pipe, login) => pipe
                .receive()
                .now_or_never()
                .flatten()
                .map(|datagram| login.receive(&mut datagram.to_vec(), client)),
        }
        .is_some()
        {
            *received += 1;
        }
        *now += TICK;
        client.update_with(TICK, world, |state, rules| bot.input(state, rules, world));
        match link {
            Link::Udp(socket, login) => login
                .send(*now, client, |datagram| *sent += u64::from(socket.send(datagram).is_ok())),
            Link::Quic(connection) => client.packets().for_each(|packet| {
                *sent += u64::from(connection.send_datagram(packet.into()).is_ok())
            }),
            Link::Browser(pipe, login) => login.send(*now, client, |datagram| {
                pipe.send(datagram);
                *sent += 1;
            }),
        }
    }
}

async fn play(
    transport: &str,
    count: u64,
    world: &World,
    identity: &Identity,
    control: &Control,
    server: SocketAddr,
) -> Outcome<()> {
    let router = Router::start(server)?;
    let (mut ticks, mut players) = (interval(TICK), Vec::new());
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut frames = async |players: &mut Vec<Player>, frames: u32| {
        for _ in 0..frames {
            ticks.tick().await;
            players.iter_mut().for_each(|player| player.frame(world));
            yield_now().await;
            control.servers_turn.notify_one();
            control.clients_turn.notified().await;
            yield_now().await;
        }
    };
    let is_routed = transport != "WebSocket";
    for seed in 0..count {
        let address = if seed == 0 && is_routed { router.address() } else { server };
        players.push(Player::connect(transport, address, identity, seed).await?);
        frames(&mut players, u32::from(seed % 16 == 0)).await;
    }
    while players.iter().any(|player| player.client.state().is_none()) {
        frames(&mut players, 1).await;
        if let Some(reason) = players.iter().find_map(|player| player.client.disconnected()) {
            return Err(reason.to_string().into());
        }
    }
    frames(&mut players, WARM_UP).await;

    players.iter_mut().for_each(|player| player.packets = [0; 2]);
    let (process, thread, start) = (ProcessTime::now(), ThreadTime::now(), Instant::now());
    let before = players[0].client.stats();
    control.stepping.store(0, Relaxed);
    router.take_bytes();
    frames(&mut players, MEASURED).await;
    let stepping = Duration::from_nanos(control.stepping.load(Relaxed));
    let cpu = process.elapsed().saturating_sub(thread.elapsed() + stepping);
    let packets = players.iter().flat_map(|player| player.packets).sum::<u64>() as f64;
    let (each, rate) = (cpu.as_secs_f64() * 1e6 / packets, packets / start.elapsed().as_secs_f64());
    print!("{transport:13} {each:9.1} µs  {rate:16.0}");
    if is_routed {
        let (after, on_wire) = (players[0].client.stats(), router.take_bytes());
        let counted = [after.up_bytes - before.up_bytes, after.down_bytes - before.down_bytes];
        let [up, down] = [0, 1].map(|way| {
            COUNTED_OVERHEAD
                + (on_wire[way] as f64 - counted[way] as f64) / players[0].packets[way] as f64
        });
        // Alone, so that the load is no part of the time.
        players[1..].iter_mut().for_each(|player| player.client.disconnect());
        frames(&mut players, WARM_UP).await;
        players.truncate(1);
        frames(&mut players, WARM_UP).await;
        router.change_port()?;
        let changed = Instant::now();
        frames(&mut players, 1).await;
        let (heard, limit) = (players[0].packets[1], Duration::from_secs(5));
        while players[0].packets[1] == heard && changed.elapsed() < limit {
            frames(&mut players, 1).await;
        }
        print!("  {up:14.0}, {down:4.0}  {:21} ms", changed.elapsed().as_millis());
    }
    println!();
    Ok(())
}
