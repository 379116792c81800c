//! Lives, levels, spectators and the server's own data.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::State;
use freerun_net::{ClientEvent, PlayerId, Viewpoint};

use crate::net::{Pair, remote_players};
use crate::rig::{Rig, assert_near, at, is_jump};

fn is_alive(rig: &Rig, character: Entity) -> bool {
    rig.world().get::<CharacterAppearance>(character).is_some()
}

/// Replaces the level with a floor whose top is at y = 30.
fn swap_level(rig: &mut Rig) {
    let mut old = rig.world_mut().query_filtered::<Entity, Or<(With<Solid>, With<SpawnPoint>)>>();
    for entity in old.iter(rig.world()).collect::<Vec<_>>() {
        rig.world_mut().despawn(entity);
    }
    rig.block([0.0, 29.5, 0.0], [50.0, 1.0, 50.0]);
    for x in [1.0, 9.0] {
        rig.spawn((SpawnPoint, at([x, 30.0, 0.0])));
    }
}

#[test]
fn a_change_of_level_waits_for_a_slow_guest_and_then_starts_everyone_in_it() {
    let mut pair = Pair::joined(60);
    pair.host.insert(pair.hosts_player, Character::default().at_spawn_point());
    swap_level(&mut pair.host);
    pair.host.world_mut().resource_mut::<NetServer>().change_level("roof");
    pair.run(3.0);
    let is_asked = |event: &NetClientEvent| matches!(&event.0, ClientEvent::LoadLevel { name, .. } if name == "roof");
    assert!(pair.guest.heard::<NetClientEvent>().iter().any(is_asked));
    assert!(!is_alive(&pair.host, pair.hosts_player) && !is_alive(&pair.guest, pair.guests_player));

    swap_level(&mut pair.guest);
    pair.guest.world_mut().resource_mut::<NetClient>().level_spawned();
    pair.run(1.5);
    let [host, guest] = [pair.host.feet(pair.hosts_player), pair.guest.feet(pair.guests_player)];
    assert_near(host.y, 30.0, 1e-3);
    assert_near(guest.y, 30.0, 1e-3);
    assert_eq!((host.x - guest.x).abs(), 8.0);
    assert_eq!((remote_players(&mut pair.guest).len(), pair.client().stats().corrections), (1, 0));
}

#[test]
fn a_respawn_faces_the_way_it_was_given_and_repeats_no_press() {
    let mut pair = Pair::joined(60);
    pair.host.insert(pair.hosts_player, Controls::default());
    let ids =
        [PlayerId::from_key(pair.host.state(pair.hosts_player).key()), pair.client().id().unwrap()];
    pair.guest.key(KeyCode::Space, true);
    pair.run(1.5);
    ids.into_iter().for_each(|id| pair.server(|server| server.despawn(id)).unwrap());
    pair.run(0.5);
    assert!(!is_alive(&pair.host, pair.hosts_player) && !is_alive(&pair.guest, pair.guests_player));
    assert!(
        remote_players(&mut pair.host).is_empty() && remote_players(&mut pair.guest).is_empty()
    );

    pair.host.edit::<Controls>(pair.hosts_player).turn(40.0, 0.0);
    pair.guest.edit::<Controls>(pair.guests_player).turn(70.0, 0.0);
    pair.run(0.5);
    for (id, x) in ids.into_iter().zip([0.0, 9.0]) {
        let state = |rules: &_| State::new([x, 0.0, 0.0], rules).with_facing(freerun::Vec3::X);
        pair.server(|server| server.spawn(id, state(server.rules()))).unwrap();
    }
    pair.run(1.0);
    for (rig, character) in [(&pair.host, pair.hosts_player), (&pair.guest, pair.guests_player)] {
        assert_near(rig.get::<Transform>(character).forward().x, 1.0, 1e-3);
    }
    assert_eq!(pair.guest.when(pair.guests_player, is_jump).len(), 1);
}

#[test]
fn a_spectator_follows_a_player_with_its_camera_and_reads_what_is_published() {
    let mut pair = Pair::apart(60);
    pair.guest.world_mut().despawn(pair.guests_player);
    let address = pair.address();
    let client =
        NetClient::connect(address).unwrap().with_config(|config| config.with_spectator(true));
    pair.guest.insert_resource(client);
    pair.run(2.0);
    let watched = remote_players(&mut pair.guest)[0];
    let id = pair.guest.get::<RemotePlayer>(watched).id;
    let camera = pair.guest.spawn(CameraRig::first_person().following(watched));
    pair.guest
        .world_mut()
        .resource_mut::<NetClient>()
        .client_mut()
        .unwrap()
        .spectate(Viewpoint::Following(id));
    pair.host.edit::<CharacterEffects>(pair.hosts_player).push(Effect::teleport([60.0, 0.0, 0.0]));
    pair.server(|server| server.publish(id, "health", &75u8)).unwrap();
    pair.run(1.0);
    assert_near(pair.guest.get::<Transform>(camera).translation.x, 60.0, 0.02);
    assert_eq!(pair.client().published::<u8>(id, "health"), Some(75));
    assert!(remote_players(&mut pair.host).is_empty());
}
