//! Measures a server's tick without sockets: receiving, stepping, and making packets.
//!
//! Bots play a match on a simulated link, and all that they send is kept. A fresh server is then fed those
//! packets alone, so that its time and memory are not mixed up with the clients'.
//!
//! Run it with `cargo run --release -p freerun-net --example crowd -- PLAYERS [THREADS]`.

use freerun::{Body, Rules, Shape, Tuning, World};
use freerun_net::{
    Bot, Client, ClientConfig, Conditions, Link, PlayerId, Server, ServerConfig, Tally,
};
use std::error::Error;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Ticks in which everyone joins and is introduced, and ticks that are measured.
const WARM_UP: u32 = 240;
const MEASURED: u32 = 180;
/// The metres between spawns, which are on a square grid with a block beside every fourth.
const SPACING: f64 = 6.0;

/// For each tick, the packets that came for it.
type Traffic = Vec<Vec<(PlayerId, Vec<u8>)>>;

fn level(players: u64) -> Result<(World, ServerConfig), Box<dyn Error>> {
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

fn play(mut server: Server, world: &mut World, players: u64) -> Result<Traffic, Box<dyn Error>> {
    let link = Link::new(Conditions::default().with_round_trip(Duration::from_millis(100)), 0);
    let (mut seats, mut traffic, mut tally) = (Vec::new(), Traffic::new(), Tally::default());
    for seed in 0..players {
        seats.push((
            Client::<()>::new(ClientConfig::new(0))?,
            Bot::new(seed),
            link.clone(),
            link.clone(),
        ));
    }
    for tick in 0..WARM_UP + MEASURED {
        let (now, mut arrived) = (TICK * tick, Vec::new());
        for ((client, bot, up, down), player) in seats.iter_mut().zip((0..).map(PlayerId)) {
            std::iter::from_fn(|| down.receive(now)).for_each(|packet| client.receive(&packet));
            client.update_with(TICK, world, |state, rules| bot.input(state, rules, world));
            client.packets().for_each(|packet| up.send(now, packet));
            arrived.extend(std::iter::from_fn(|| up.receive(now)).map(|packet| (player, packet)));
            tally.add(client, TICK);
        }
        arrived.iter().for_each(|(player, packet)| server.receive(*player, packet));
        server.step_in(world);
        server.packets().for_each(|(player, packet)| seats[player.0 as usize].3.send(now, packet));
        traffic.push(arrived);
    }
    let gaps = seats.iter().map(|(client, ..)| client.stats().update_gap);
    let (gap, down) = (gaps.max().unwrap_or_default(), tally.down_bytes_per_second() / 1000.0);
    println!(
        "{} corrections, {down:.1} kB/s down; the longest wait for an update is {gap:.0?} at the end, and was {:.0?} at most",
        tally.corrections(),
        tally.longest_update_gap()
    );
    // Kept, so that the next server's memory comes from the system and shows.
    std::mem::forget((seats, server));
    Ok(traffic)
}

/// The process's memory in kB, on Linux.
fn memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |it| it.parse());
    let (players, threads): (u64, u64) = (argument(1, 256)?.max(1), argument(2, 1)?);
    let (mut world, config) = level(players)?;
    let new_server = || {
        Server::new(
            Rules::new(Tuning::default(), 60)?,
            config.clone().with_threads(threads as usize),
        )
    };
    let traffic = play(new_server()?, &mut world, players)?;

    let (before, mut server, mut times) = (memory(), new_server()?, Vec::new());
    for arrived in &traffic {
        let start = Instant::now();
        arrived.iter().for_each(|(player, packet)| server.receive(*player, packet));
        server.step_in(&mut world);
        std::hint::black_box((server.events().count(), server.packets().count()));
        times.push(start.elapsed());
    }
    let times = &mut times[WARM_UP as usize..];
    times.sort();
    println!(
        "{players} players: a tick takes {:.2?} at the median, and {:.2?} at best",
        times[times.len() / 2],
        times[0]
    );
    if let Some((before, after)) = before.zip(memory()) {
        println!("{} kB of memory for each", after.saturating_sub(before) / players);
    }
    Ok(())
}
