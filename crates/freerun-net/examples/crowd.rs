//! Measures a server's tick without sockets: receiving, stepping, and making packets.
//!
//! Bots play a match on a simulated link, and all that they send is kept. A fresh server is then fed those
//! packets alone, so that its time and memory are not mixed up with the clients'. The same is done for a
//! tenth of the players, and the two take turns, since a machine's speed drifts. Times are the processor's,
//! so other programs count for little.
//!
//! Run it with `cargo run --release -p freerun-net --example crowd -- PLAYERS [THREADS] [push|block]`.

use cpu_time::{ProcessTime, ThreadTime};
use freerun::tuning::Others;
use freerun::{Body, Rules, Shape, Tuning, World};
use freerun_net::{
    Bot, Client, ClientConfig, Conditions, Link, PlayerId, Server, ServerConfig, Tally,
};
use std::error::Error;
use std::time::Duration;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Ticks in which everyone joins and is introduced, and ticks that are measured.
const WARM_UP: usize = 240;
const MEASURED: usize = 180;
/// How many ticks one match is measured for before it is the other's turn.
const TURN: usize = 30;
/// The metres between spawns, which are on a square grid with a block beside every fourth.
const SPACING: f64 = 6.0;
/// How many bots are shown the others while they play, unless players touch and all must be. What a bot
/// sends does not depend on it, and thousands who each follow thousands would take gigabytes.
const WATCHERS: u64 = 20;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;
/// For each tick, the packets that came for it.
type Traffic = Vec<Vec<(PlayerId, Vec<u8>)>>;

struct Match {
    players: u64,
    world: World,
    /// The server that is measured, on which everyone is shown everyone.
    server: Server,
    traffic: Traffic,
    /// Each tick's time on this thread, which waits for the others, and on all of them.
    times: Vec<[Duration; 2]>,
}

impl Match {
    fn record(players: u64, threads: u64, others: Others) -> Outcome<Self> {
        let (world, config) = level(players)?;
        let mut tuning = Tuning::default();
        tuning.body.others = others;
        let (rules, config) = (Rules::new(tuning, 60)?, config.with_predicted_contact(true));
        let stride = if others == Others::Ignore { players.div_ceil(WATCHERS) } else { 1 };
        let (server, mut own_world) = (Server::new(rules.clone(), config.clone())?, world.clone());
        // Another thread has another heap, so the bots leave no holes in the measured server's.
        let playing = std::thread::spawn(move || play(server, &mut own_world, players, stride));
        // The copy lies in order in memory, as packets from a socket do.
        let traffic = playing.join().map_err(|_| "the bots panicked")??.clone();
        let server = Server::new(rules, config.with_threads(threads as usize))?;
        Ok(Self { players, world, server, traffic, times: Vec::new() })
    }

    fn run(&mut self, ticks: usize) {
        for arrived in &self.traffic[self.times.len()..][..ticks] {
            let (process, thread) = (ProcessTime::now(), ThreadTime::now());
            arrived.iter().for_each(|(player, packet)| self.server.receive(*player, packet));
            self.server.step_in(&mut self.world);
            std::hint::black_box((self.server.events().count(), self.server.packets().count()));
            self.times.push([thread.elapsed(), process.elapsed()]);
        }
    }

    /// Prints the times, and returns the median.
    fn report(&mut self) -> Duration {
        let times = &mut self.times[WARM_UP..];
        times.sort();
        let mean = times.iter().map(|it| it[1]).sum::<Duration>() / MEASURED as u32;
        let [median, high] = [50, 99].map(|percent| times[MEASURED * percent / 100][0]);
        println!(
            "{} players: the median tick takes {median:.2?}, and 99% are within {high:.2?}; all threads together take {mean:.2?} on average",
            self.players
        );
        median
    }
}

fn level(players: u64) -> Outcome<(World, ServerConfig)> {
    let (mut world, mut config, side) = (World::new(), ServerConfig::new(0), players.isqrt());
    world.insert("floor", Body::new(Shape::cuboid([4000.0, 1.0, 4000.0])?).at([0.0, -0.5, 0.0]))?;
    for index in 0..players {
        let [x, z] = [index % side, index / side].map(|place| place as f64 * SPACING);
        config = config.with_spawn([x, 0.0, z], [0.0, 0.0, -1.0]);
        if index % 4 == 0 {
            world.insert(
                index,
                Body::new(Shape::cuboid([3.0, 4.0, 3.0])?).at([x + 3.0, 0.0, z + 3.0]),
            )?;
        }
    }
    Ok((world, config))
}

/// One bot in every `stride` is shown the others.
fn play(mut server: Server, world: &mut World, players: u64, stride: u64) -> Outcome<Traffic> {
    let link = Link::new(Conditions::default().with_round_trip(Duration::from_millis(100)), 0);
    let (mut seats, mut traffic, mut tally) = (Vec::new(), Traffic::new(), Tally::default());
    for seed in 0..players {
        let client = Client::<()>::new(ClientConfig::new(0))?;
        seats.push((client, Bot::new(seed), link.clone(), link.clone()));
    }
    for tick in 0..WARM_UP + MEASURED {
        let (now, mut arrived) = (TICK * tick as u32, Vec::new());
        for ((client, bot, up, down), player) in seats.iter_mut().zip((0..).map(PlayerId)) {
            std::iter::from_fn(|| down.receive(now)).for_each(|packet| client.receive(&packet));
            client.update_with(TICK, world, |state, rules| bot.input(state, rules, world));
            client.packets().for_each(|packet| up.send(now, packet));
            arrived.extend(std::iter::from_fn(|| up.receive(now)).map(|packet| (player, packet)));
            if player.0 % stride == 0 {
                tally.add(client, TICK);
            }
            client.events().for_each(drop);
        }
        let was_empty = server.clients().next().is_none();
        arrived.iter().for_each(|(player, packet)| server.receive(*player, packet));
        if was_empty && !arrived.is_empty() {
            for viewer in (0..players).filter(|viewer| viewer % stride != 0).map(PlayerId) {
                (0..players).try_for_each(|it| server.set_visible(viewer, PlayerId(it), false))?;
            }
        }
        server.step_in(world);
        server.packets().for_each(|(player, packet)| seats[player.0 as usize].3.send(now, packet));
        traffic.push(arrived);
    }
    println!(
        "{players} players: {} corrections, {:.1} kB/s down, and at most {:.0?} between updates",
        tally.corrections(),
        tally.down_bytes_per_second() / 1000.0,
        tally.longest_update_gap()
    );
    Ok(traffic)
}

/// The process's memory in kB, on Linux.
fn memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()
}

fn main() -> Outcome<()> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |it| it.parse());
    let (players, threads): (u64, u64) = (argument(1, 1000)?.max(10), argument(2, 1)?);
    let others = match std::env::args().nth(3).as_deref() {
        None => Others::Ignore,
        Some("push") => Others::Push,
        Some("block") => Others::Block,
        Some(other) => return Err(format!("expected push or block, not {other}").into()),
    };
    let mut small = Match::record(players / 10, threads, others)?;
    let mut large = Match::record(players, threads, others)?;
    small.run(WARM_UP);
    let before = memory();
    large.run(WARM_UP);
    for _ in 0..MEASURED / TURN {
        small.run(TURN);
        large.run(TURN);
    }
    let [small, large] = [small.report(), large.report()];
    println!("ten times the players take {:.1} times as long", large.div_duration_f64(small));
    if let Some((before, after)) = before.zip(memory()) {
        println!("{} kB of memory for each", after.saturating_sub(before) / players);
    }
    Ok(())
}
