//! `freerun bots`: predicting clients over real UDP.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use freerun_net::udp::{Bots, ClientSocket, Metronome, Token};
use freerun_net::{Client, ClientConfig, Disconnect, PlayerId};

use crate::failure::{Failure, Outcome};
use crate::level_args::LevelArgs;
use crate::online::{self, within};
use crate::output::{Output, note};

/// Frames per second, until the server has said its tick rate.
const FIRST_FRAME_RATE: u32 = 60;
/// How many bots start joining on each frame.
const JOINS_PER_FRAME: usize = 8;
/// Joining ends sooner, by time-outs, unless the server lets players in and gives them no character.
const JOIN_LIMIT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// The server, such as 127.0.0.1:7777
    address: String,
    #[command(flatten)]
    level: LevelArgs,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = online::player_count())]
    players: u64,
    /// How long they play, once all have joined
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = within(0.1, 86_400.0), allow_negative_numbers = true)]
    seconds: f64,
    /// Seeds the bots
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The server's key, to make each bot a token with
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// A token for each bot, one on each line, as `freerun token` prints them
    #[arg(long, value_name = "FILE", conflicts_with = "key")]
    tokens: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let level = args.level.load()?;
    let (world, hash) = (level.world(), level.hash());
    let mut sockets = args.sockets()?;
    let (mut bots, mut metronome) = (Bots::new(args.seed), Metronome::new(FIRST_FRAME_RATE));

    let start = Instant::now();
    while !sockets.is_empty()
        || bots.clients().any(online::is_joining) && start.elapsed() < JOIN_LIMIT
    {
        for socket in sockets.drain(..sockets.len().min(JOINS_PER_FRAME)) {
            let client = Client::new(ClientConfig::new(hash))?;
            if online::has_doors(world) {
                bots.add_in(socket, client, world.clone());
            } else {
                bots.add(socket, client);
            }
        }
        metronome.wait();
        bots.update(world);
    }

    let playing = |bots: &Bots| bots.clients().filter(|client| online::is_playing(client)).count();
    note(format_args!("{} of {} bots have joined {}", playing(&bots), args.players, args.address));
    let tick_rate =
        bots.clients().find_map(Client::rules).map_or(FIRST_FRAME_RATE, |rules| rules.tick_rate());
    let (start, mut metronome) = (Instant::now(), Metronome::new(tick_rate));
    while start.elapsed().as_secs_f64() < args.seconds && playing(&bots) > 0 {
        metronome.wait();
        bots.update(world);
    }

    let (connected, outcome) = (playing(&bots), online::require_all(bots.clients()));
    if bots
        .clients()
        .all(|client| client.id().is_none() && client.disconnected() == Some(&Disconnect::TimedOut))
    {
        note(if args.key.is_some() || args.tokens.is_some() {
            "Nothing answered. Check the address and the key, and that the tokens are fresh, unused and made by a clock within a minute of the server's."
        } else {
            "Nothing answered. Check the address. A server with a key answers only a fresh token: see --key and --tokens."
        });
    }
    bots.disconnect();
    if out.wants_json() {
        out.json(&online::tally_json(bots.tally(), args.players, connected))?;
    } else if connected > 0 || bots.tally().up_bytes_per_second() > 0.0 {
        online::print_tally(out, bots.tally(), args.players, connected)?;
    }
    outcome
}

impl Args {
    fn sockets(&self) -> Outcome<Vec<ClientSocket>> {
        let server = online::resolve(&self.address)?;
        let sockets: Result<_, _> = match self.tokens(server)? {
            Some(tokens) => tokens.iter().map(ClientSocket::connect_with).collect(),
            None => (0..self.players).map(|_| ClientSocket::connect(server)).collect(),
        };
        Ok(sockets?)
    }

    fn tokens(&self, server: SocketAddr) -> Outcome<Option<Vec<Token>>> {
        if let Some(path) = &self.key {
            // Clear of the low ids that `token` gives, and of other runs of this command.
            let (key, first) = (online::read_key(path)?, u64::from(std::process::id()) << 16);
            let tokens = (0..self.players).map(|index| key.token(PlayerId(first + index), server));
            return Ok(Some(tokens.collect::<Result<_, _>>()?));
        }
        let Some(path) = &self.tokens else { return Ok(None) };
        let mut tokens: Vec<Token> = online::read_secrets(path)?;
        tokens.retain(|token| token.server() == server);
        tokens.truncate(self.players as usize);
        if tokens.len() < self.players as usize {
            let (path, count, players) = (path.display(), tokens.len(), self.players);
            return Err(Failure::Input(format!(
                "{path}: has {count} tokens for {server}, and {players} are needed"
            )));
        }
        Ok(Some(tokens))
    }
}
