//! A whole match without a window: three classes, a rifle, rockets, a door, a pad, a teleporter, a kill
//! zone, health, respawns, a spectator and a change of map, at a round trip of 150 ms.
//!
//! It fails if a client is ever corrected, except just after another player's rocket has hit it.
//! Run it with `cargo run -p freerun-net --example arena`. `docs/arena.md` walks through it.

mod bot;
mod game;
mod referee;

use bot::Bot;
use freerun::{DVec3, Input, Rules, State};
use freerun_net::{Client, ClientConfig, ClientEvent, Conditions, PlayerId};
use freerun_net::{Server, Simulation, Viewpoint};
use game::{Arena, HEAVY, SCOUT, SOLDIER, Weapon};
use referee::Referee;
use std::time::Duration;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SPECTATOR: PlayerId = PlayerId(4);
const ROUND: u64 = 20 * 60;
/// A hit reaches its victim within this many ticks.
const NEWS_TIME: u64 = 15;

/// Stands in for the two who fight. Each aims at its target where its own client shows it.
fn play(player: PlayerId, state: &State<Arena>, aim: Option<(f32, f32)>) -> Input<Arena> {
    let (idle, tick) = (Input::default(), state.tick());
    let (yaw, pitch) = aim.unwrap_or_default();
    match player {
        SOLDIER if tick.is_multiple_of(300) => idle.with_look(yaw, -90.0).with_game(Weapon::Rocket),
        SOLDIER if tick % 300 == 200 => idle.with_look(yaw, pitch).with_game(Weapon::Rocket),
        HEAVY if tick % 300 == 40 => idle.with_look(yaw, pitch).with_game(Weapon::Rifle),
        _ => idle.with_look(yaw, pitch),
    }
}

fn main() -> Result {
    let (mut world, config) = game::map("yard")?;
    let server = Server::new(Rules::new(game::tuning()?, 60)?, config)?;
    let mut network = Simulation::new(server, 1);
    let link = Conditions::default().with_round_trip(Duration::from_millis(150));
    for player in [SCOUT, SOLDIER, HEAVY, SPECTATOR] {
        let config = ClientConfig::new(world.fingerprint()).with_spectator(player == SPECTATOR);
        let mut client = Client::new(config)?;
        client.spectate(Viewpoint::Following(SCOUT));
        network.connect_in(player, client, link, game::map("yard")?.0);
    }

    let (mut referee, mut scout) = (Referee::default(), Bot::new("yard")?);
    for tick in 1..2 * ROUND {
        let aims = [aim(&network, SOLDIER, HEAVY), aim(&network, HEAVY, SOLDIER)];
        network.step_in(&mut world, |id, state, rules| match id {
            SCOUT => scout.input(state, rules),
            _ => play(id, state, aims[usize::from(id == HEAVY)]),
        });
        referee.judge(network.server_mut(), &world)?;
        if tick == ROUND {
            let (next, config) = game::map("docks")?;
            network.server_mut().change_level(config)?;
            (world, scout) = (next, Bot::new("docks")?);
        }
        for player in [SCOUT, SOLDIER, HEAVY, SPECTATOR] {
            let is_excused = referee.blasts.get(&player).is_some_and(|at| tick <= at + NEWS_TIME);
            for event in network.client_mut(player).ok_or("no client")?.events() {
                match event {
                    ClientEvent::LoadLevel { name, .. } => load(&mut network, player, &name)?,
                    ClientEvent::Corrected { .. } if is_excused => referee.count("correction"),
                    ClientEvent::Corrected { .. } | ClientEvent::Disconnected(_) => {
                        return Err(format!("player {player} at tick {tick}: {event:?}").into());
                    }
                    _ => {}
                }
            }
        }
        watch(&network, &mut referee);
    }
    referee.sum_up()
}

fn aim(network: &Simulation<Arena>, player: PlayerId, target: PlayerId) -> Option<(f32, f32)> {
    let client = network.client(player)?;
    let (state, rules) = client.state().zip(client.rules())?;
    let (_, seen) = client.others(network.world(player)?).find(|&(id, _)| id == target)?;
    Some(state.angles_toward(state.eye(rules).to(seen.capsule(rules).centre())))
}

fn load(network: &mut Simulation<Arena>, player: PlayerId, name: &str) -> Result {
    let (world, _) = game::map(name)?;
    network.client_mut(player).ok_or("no client")?.level_loaded(world.fingerprint());
    *network.world_mut(player).ok_or("no world")? = world;
    Ok(())
}

/// What the spectator's screen would show.
fn watch(network: &Simulation<Arena>, referee: &mut Referee) -> Option<()> {
    let client = network.client(SPECTATOR)?;
    let (_, soldier) = client.others(network.world(SPECTATOR)?).find(|&(id, _)| id == SOLDIER)?;
    let (rocket, health): (DVec3, u32) = (soldier.game?, client.published(HEAVY, "health")?);
    (rocket.y > 0.5 && health < 100).then(|| referee.count("frame with a rocket at a hurt player"))
}

#[test]
fn the_match_needs_no_correction_but_for_hits() {
    main().unwrap();
}
