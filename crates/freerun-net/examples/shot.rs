//! A lag-compensated shot that knocks its target back.
//!
//! A shooter aims at a runner, where its client shows him. By the time the shot arrives he has moved
//! on, so the server judges it against what the shooter saw.
//!
//! Run it with `cargo run -p freerun-net --example shot`.

use freerun::{Body, Button, Effect, Input, Ray, Rules, Shape, Tuning, Vec3, World};
use freerun_net::{Client, ClientConfig, ClientEvent, Conditions, Delivery, PlayerId};
use freerun_net::{Server, ServerConfig, ServerEvent, Sight, Simulation};
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::time::Duration;

const SHOOTER: PlayerId = PlayerId(1);
const RUNNER: PlayerId = PlayerId(2);
const RANGE: f32 = 100.0;

/// The game's own message. The server does not take the client's word for where the shot starts.
#[derive(Serialize, Deserialize)]
struct Shot {
    direction: Vec3,
    sight: Sight,
}

/// On the client: fires at the middle of the first player in view.
fn fire(client: &mut Client, world: &World) -> Result<(), Box<dyn Error>> {
    let (rules, state) = client.rules().zip(client.state()).ok_or("the shooter has not joined")?;
    let (_, target) = client.others(world).next().ok_or("nobody is in view")?;
    let shot = Shot {
        direction: state.eye(rules).to(target.capsule(rules).centre()),
        sight: client.sight(),
    };
    println!("The shooter fires at the runner, whom it shows at x = {:.2}.", target.position.x);
    Ok(client.send(Delivery::Reliable, &postcard::to_stdvec(&shot)?)?)
}

/// On the server: casts the shot at the capsules as the shooter saw them. Returns whether it hit.
fn judge(
    server: &mut Server,
    shooter: PlayerId,
    message: &[u8],
    world: &World,
) -> Result<bool, Box<dyn Error>> {
    let (Ok(shot), Some(player)) = (postcard::from_bytes::<Shot>(message), server.player(shooter))
    else {
        return Ok(false);
    };
    let ray = Ray::new(
        player.state().eye(server.rules()),
        shot.direction,
        RANGE,
        server.rules().moment(server.tick()),
    );
    let Some(hit) = server.cast(shooter, shot.sight, ray, world) else { return Ok(false) };

    let now = server.player(hit.player).ok_or("the target has left")?.state().position();
    println!(
        "The server has him at x = {:.2}, rewinds, and finds a hit at x = {:.2}.",
        now.x, hit.point.x
    );
    server.apply(hit.player, Effect::knockback(ray.direction * 10.0 + Vec3::Y * 5.0, 0.5))?;
    Ok(true)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    world.insert("floor", Body::new(Shape::cuboid([200.0, 1.0, 200.0])?).at([0.0, -0.5, 0.0]))?;
    let config = ServerConfig::new(world.fingerprint())
        .with_spawn([0.0, 0.0, 0.0], -Vec3::Z)
        .with_spawn([-15.0, 0.0, -15.0], Vec3::X);
    let mut network = Simulation::new(Server::new(Rules::new(Tuning::default(), 60)?, config)?, 0);
    for player in [SHOOTER, RUNNER] {
        let link = Conditions::default().with_round_trip(Duration::from_millis(200));
        network.connect(player, Client::new(ClientConfig::new(world.fingerprint()))?, link);
    }

    let (sprint, mut hit) = (Input::default().with_move(0.0, 1.0).holding(Button::Sprint), false);
    for tick in 0..240 {
        network
            .step(&world, |player, _, _| if player == RUNNER { sprint } else { Input::default() });
        if tick == 150 {
            fire(network.client_mut(SHOOTER).ok_or("no shooter")?, &world)?;
        }
        for event in network.server_mut().events() {
            if let ServerEvent::Message { player, bytes, .. } = event {
                hit |= judge(network.server_mut(), player, &bytes, &world)?;
            }
        }
        for event in network.client_mut(RUNNER).ok_or("no runner")?.events() {
            if let ClientEvent::Corrected { distance, .. } = event {
                println!("The runner's client learns of it, and smooths over {distance:.2} m.");
            }
        }
    }
    let knocked_back =
        -15.0 - network.server().player(RUNNER).ok_or("no runner")?.state().position().z;
    println!("He ends {knocked_back:.1} m off his line.");
    if hit && knocked_back > 1.0 { Ok(()) } else { Err("the shot missed".into()) }
}

#[test]
fn the_shot_hits_and_knocks_back() {
    main().unwrap();
}
