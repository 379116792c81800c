//! `freerun netsim`: a server and bots on a simulated link.

use std::time::Duration;

use freerun::World;
use freerun_net::{Bot, Client, ClientConfig, Conditions, PlayerId, Server, Simulation, Tally};

use crate::failure::Outcome;
use crate::level_args::LevelArgs;
use crate::online::{self, RulesArgs, within};
use crate::output::Output;

/// The longest that joining may take, in simulated seconds.
const JOIN_LIMIT: f64 = 30.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = online::player_count())]
    players: u64,
    /// How long they play, once all have joined
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = within(0.1, 86_400.0))]
    seconds: f64,
    /// Seeds the bots and the link
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    link: LinkArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(clap::Args)]
struct LinkArgs {
    /// The round trip
    #[arg(long, value_name = "MS", default_value_t = 100.0, value_parser = within(0.0, 2500.0))]
    rtt: f64,
    /// Each packet is early or late by up to this much, each way
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = within(0.0, 1000.0))]
    jitter: f64,
    /// Packets lost independently, each way
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = within(0.0, 100.0))]
    loss: f64,
    /// The length of a burst in which one direction loses everything
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = within(0.0, 10_000.0))]
    burst: f64,
    /// The mean time between bursts, each way
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = within(0.01, 86_400.0))]
    burst_every: f64,
    /// Packets delivered twice
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = within(0.0, 100.0))]
    duplicates: f64,
    /// Packets held back by up to 50 ms
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = within(0.0, 100.0))]
    reorder: f64,
    /// How fast half the clients' clocks run, and how slow the others'
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = within(-50.0, 50.0))]
    drift: f64,
    /// Cuts every link for this long, halfway through
    #[arg(long, value_name = "S", value_parser = within(0.0, 60.0))]
    blackout: Option<f64>,
    /// Stops the server for this long, halfway through
    #[arg(long, value_name = "S", conflicts_with = "blackout", value_parser = within(0.0, 60.0))]
    stall: Option<f64>,
}

impl LinkArgs {
    fn conditions(&self, player: PlayerId) -> Conditions {
        let (time, share) =
            (|ms: f64| Duration::from_secs_f64(ms / 1000.0), |percent: f64| percent as f32 / 100.0);
        Conditions::default()
            .with_round_trip(time(self.rtt))
            .with_jitter(time(self.jitter))
            .with_loss(share(self.loss))
            .with_bursts(Duration::from_secs_f64(self.burst_every), time(self.burst))
            .with_duplicates(share(self.duplicates))
            .with_reordering(share(self.reorder))
            .with_drift(share(if player.0.is_multiple_of(2) { self.drift } else { -self.drift }))
    }
}

struct Run {
    world: World,
    /// Whether time passes without the server.
    is_stalled: bool,
    network: Simulation,
    bots: Vec<Bot>,
    tally: Tally,
    tick: Duration,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let level = args.level.load()?;
    let server = Server::new(args.rules.rules()?, args.rules.config(&level))?;
    let mut network = Simulation::new(server, args.seed);
    for player in (0..args.players).map(PlayerId) {
        let (client, link) =
            (Client::new(ClientConfig::new(level.hash()))?, args.link.conditions(player));
        // A world for each client takes memory, and only doors make them differ.
        if online::has_doors(level.world()) {
            network.connect_in(player, client, link, level.world().clone());
        } else {
            network.connect(player, client, link);
        }
    }
    let bots = (0..args.players).map(|index| Bot::new(args.seed.rotate_left(16) ^ index)).collect();
    let tick = Duration::from_secs(1) / args.rules.tick_rate;
    let mut run = Run {
        world: level.world().clone(),
        is_stalled: false,
        network,
        bots,
        tally: Tally::default(),
        tick,
    };

    run.play(JOIN_LIMIT, |run| run.clients().any(online::is_joining));
    run.play(args.seconds / 2.0, |_| true);
    if let Some(blackout) = args.link.blackout {
        run.set_conditions(|player| args.link.conditions(player).with_loss(1.0));
        run.play(blackout, |_| true);
        run.set_conditions(|player| args.link.conditions(player));
    }
    if let Some(stall) = args.link.stall {
        run.is_stalled = true;
        run.play(stall, |_| true);
        run.is_stalled = false;
    }
    let last_correction = run.play(args.seconds / 2.0, |_| true);
    let outage = args.link.blackout.map(|_| "blackout").or(args.link.stall.map(|_| "stall"));
    run.report(outage.map(|outage| (outage, last_correction)), out)?;
    online::require_all(run.clients())
}

impl Run {
    fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.bots.len() as u64).map(PlayerId)
    }

    fn clients(&self) -> impl Iterator<Item = &Client> {
        self.players().filter_map(|player| self.network.client(player))
    }

    fn set_conditions(&mut self, conditions: impl Fn(PlayerId) -> Conditions) {
        self.players().for_each(|player| self.network.set_conditions(player, conditions(player)));
    }

    /// Plays while `goes_on`, for at most some seconds. Returns how far in the last correction came.
    fn play(&mut self, seconds: f64, goes_on: impl Fn(&Self) -> bool) -> Duration {
        let (mut time, mut last_correction) = (Duration::ZERO, Duration::ZERO);
        while time.as_secs_f64() < seconds && goes_on(self) {
            let Self { world, is_stalled, network, bots, tally, tick } = self;
            network.step_clients(world, |player, state, rules| {
                bots[player.0 as usize].input(state, rules, world)
            });
            if !*is_stalled {
                network.step_server(|server| server.step_in(world));
            }
            network.server_mut().events().for_each(drop);
            let before = tally.corrections();
            network.clients_mut().for_each(|(_, client)| tally.add(client, *tick));
            time += *tick;
            if tally.corrections() > before {
                last_correction = time;
            }
        }
        last_correction
    }

    fn report(&self, recovery: Option<(&str, Duration)>, out: &mut Output) -> Outcome {
        let (players, connected) = (
            self.bots.len() as u64,
            self.clients().filter(|client| online::is_playing(client)).count(),
        );
        let recovery = recovery.map(|(outage, time)| (outage, online::milliseconds(time)));
        if out.wants_json() {
            let mut object = online::tally_json(&self.tally, players, connected);
            if let Some((outage, recovery)) = recovery {
                object[format!("last_correction_after_{outage}_ms")] = recovery.into();
            }
            return Ok(out.json(&object)?);
        }
        online::print_tally(out, &self.tally, players, connected)?;
        if let Some((outage, recovery)) = recovery {
            out.row(
                outage,
                format_args!("the last correction came {recovery:.0} ms after its end"),
            )?;
        }
        Ok(())
    }
}
