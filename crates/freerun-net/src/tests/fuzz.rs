//! Seeded damage to real packets and frames. `FREERUN_FUZZ_ROUNDS` sets how many seeds are tried.

use super::*;
use crate::protocol::channel::Packet;
use crate::{Bot, Delivery};
use freerun::Random;
use freerun::{Effect, Motion};

const TICK: Duration = Duration::from_micros(16_667);

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("FREERUN_FUZZ_ROUNDS")
        .ok()
        .and_then(|rounds| rounds.parse().ok())
        .unwrap_or(24)
}

/// Damages anything but the header, so that the packet gets past it.
fn damage(packet: &mut Vec<u8>, random: &mut Random) {
    for _ in 0..=random.bits() % 3 {
        let at = (4 + random.bits() as usize % packet.len()).min(packet.len());
        match (random.bits() % 6, packet.get_mut(at)) {
            (0, _) => packet.truncate(at),
            (1, _) => drop(packet.splice(at..at, random.bits().to_le_bytes())),
            (2, _) => drop(packet.splice(at..at, [[0; 9], [0xff; 9]][random.bits() as usize % 2])),
            (3, Some(byte)) => *byte = random.bits() as u8,
            (_, Some(byte)) => *byte ^= 1 << (random.bits() % 8),
            _ => {}
        }
    }
}

/// A real client plays as the rogue, with every kind of frame going both ways, and some packets are damaged.
///
/// It talks with a server outside the simulation, and the trial's server gets the same packets.
fn play_damaged(seed: u64, up: f32, down: f32) -> Trial {
    let (mut trial, mut random, mut bot) =
        (Trial::new(Loadout::ALL), Random::new(seed), Bot::new(seed));
    let new_client = || Client::<()>::new(ClientConfig::new(0).with_ghost(true)).unwrap();
    let (mut client, mut outside) =
        (new_client(), Server::new(trial.net.server().rules().clone(), config()).unwrap());
    let (mut outside_world, mut client_world) = (trial.world.clone(), trial.world.clone());
    outside.add_local(HONEST, State::new([0.0; 3], outside.rules())).unwrap();
    // In some matches the far ones of a crowd are sent in blocks.
    let crowd = (10..if seed % 12 < 2 { 85 } else { 0 }).map(PlayerId);
    crowd
        .clone()
        .for_each(|id| outside.add_local(id, State::new([0.0; 3], outside.rules())).unwrap());
    for tick in 0..400 {
        for id in crowd.clone().filter(|id| (tick as u64 + id.0).is_multiple_of(20)) {
            outside.spawn(id, State::new([id.0 as f64, 2.0, 0.0], outside.rules())).unwrap();
        }
        if client.disconnected().is_some() {
            client = new_client();
        }
        client.update_with_in(TICK, &mut client_world, |state, rules, world| {
            bot.input(state, rules, world)
        });
        client.level_loaded(0);
        client.spectate(crate::Viewpoint::Following(HONEST));
        change_things(&mut outside, tick);
        let (delivery, message) =
            ([Delivery::Reliable, Delivery::Unreliable][tick % 2], vec![1; tick * 7 % 2500]);
        if tick % 7 == 0 && client.send(delivery, &message).is_ok() {
            outside.broadcast(delivery, &message).unwrap();
            outside.set_tuning(Tuning::default()).unwrap();
            outside.apply(ROGUE, Effect::impulse([0.0, 3.0, 0.0])).ok();
        }
        for mut packet in client.packets() {
            if random.chance(up) {
                damage(&mut packet, &mut random);
            }
            outside.receive(ROGUE, &packet);
            trial.net.server_mut().receive(ROGUE, &packet);
        }
        trial.step();
        outside
            .drive(
                HONEST,
                *trial.net.server().player(ROGUE).map_or(&forward(), |rogue| rogue.input()),
            )
            .ok();
        outside.step_in(&mut outside_world);
        for (_, mut packet) in outside.packets() {
            if random.chance(down) {
                damage(&mut packet, &mut random);
            }
            client.receive(&packet);
        }
        let shown =
            client.others(&trial.world).map(|(_, seen)| seen).chain(client.ghost(&trial.world));
        assert!(shown.into_iter().all(|seen| seen.position.is_finite()), "seed {seed}");
        std::hint::black_box((
            client.appearance(),
            client.stats(),
            client.bodies().count(),
            outside.capsules_seen(ROGUE, client.sight(), &trial.world).count(),
        ));
    }
    trial
}

/// Gives the server something of each kind to tell: bodies, triggers, values, lives and levels.
fn change_things(server: &mut Server, tick: usize) {
    let block = Body::new(Shape::cuboid([2.0; 3]).unwrap());
    server.move_body("crate", [tick as f64 / 30.0, 1.0, -3.0]).unwrap();
    server.publish(None, "tick", &(tick / 9)).unwrap();
    match tick % 190 {
        20 => _ = server.insert_body("crate", block),
        30 => {
            _ = server.insert_body(
                "lift",
                block.with_motion(Motion::oscillate([0.0, 1.0, 0.0], 1.0).when_triggered(1.0)),
            )
        }
        100 => server.trigger("lift"),
        150 => _ = server.remove_body("crate"),
        189 => server.change_level(config()).unwrap(),
        _ => {}
    }
    if server.player(HONEST).is_none() {
        server.spawn(HONEST, State::new([0.0; 3], server.rules())).unwrap();
    }
}

fn config() -> ServerConfig {
    ServerConfig::new(0)
        .with_late_inputs(Duration::from_millis(500))
        .with_predicted_contact(true)
        .with_spawn([0.0; 3], [0.0, 0.0, -1.0])
}

#[test]
fn damaged_packets_disturb_no_other_player() {
    for seed in seeds() {
        let trial = play_damaged(seed, [0.02, 0.3][seed as usize % 2], 0.0);
        trial.assert_undisturbed();
        assert!(
            trial.net.server().players().all(|player| player.state().validate().is_ok()),
            "seed {seed}"
        );
    }
}

#[test]
fn damaged_packets_do_not_panic_a_client() {
    for seed in seeds() {
        play_damaged(seed, 0.0, [0.02, 0.3][seed as usize % 2]).assert_undisturbed();
    }
}

#[test]
fn random_frames_of_every_kind_disturb_no_other_player() {
    for seed in seeds() {
        let (mut trial, mut random) = (Trial::new(Loadout::ALL), Random::new(seed));
        for _ in 0..100 {
            for _ in 0..20 {
                let byte = |random: &mut Random| {
                    random.bits() as u8 & [0xff, 0x07, 0x01][seed as usize % 3]
                };
                let frame: Vec<u8> = (0..random.bits() % 80).map(|_| byte(&mut random)).collect();
                let kinds = [
                    Kind::Hello,
                    Kind::Reliable,
                    Kind::Piece,
                    Kind::Inputs,
                    Kind::Snapshot,
                    Kind::Exact,
                    Kind::Notice,
                    Kind::Request,
                ];
                trial.send(kinds[random.bits() as usize % kinds.len()], &frame);
                let stranger = PlayerId(3 + random.bits() % 50);
                trial
                    .net
                    .server_mut()
                    .receive(stranger, &Packet::lone(random.bits() as u16, Kind::Hello, &frame));
            }
            trial.step();
            if !trial.net.server().is_connected(ROGUE) {
                trial.join();
            }
        }
        trial.assert_undisturbed();
        assert!(trial.net.server().players().count() <= 2, "seed {seed}");
    }
}
