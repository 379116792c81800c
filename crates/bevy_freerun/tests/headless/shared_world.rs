//! What differs between characters, and what moves in the level, online.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Ray, Rules, Tuning};

use crate::net::{Pair, remote_players};
use crate::rig::{Rig, assert_near, forward};
use crate::volumes::{crossings, volume};

#[test]
fn character_rules_on_the_host_are_predicted_and_seen_until_they_are_removed() {
    let mut pair = Pair::joined(60);
    let guest_on_host = pair.guest_on_host();
    let rules = |speed, radius| {
        let mut tuning: Tuning = Tuning::default();
        (tuning.walk.speed, tuning.body.radius) = (speed, radius);
        CharacterRules(Rules::new(tuning, 60).unwrap())
    };
    pair.guest.key(KeyCode::KeyW, true);
    pair.host.insert(pair.hosts_player, rules(6.0, 0.3));
    for (own, speed) in [(true, 2.0), (true, 3.0), (false, 6.0)] {
        if own {
            pair.host.insert(guest_on_host, rules(speed, 0.45));
        } else {
            pair.host.world_mut().entity_mut(guest_on_host).remove::<CharacterRules>();
        }
        pair.run(1.5);
        assert_near(pair.guest.state(pair.guests_player).velocity().length(), speed, 1e-3);
    }
    let host_on_guest = remote_players(&mut pair.guest)[0];
    let seen = pair.guest.get::<CharacterAppearance>(host_on_guest);
    assert_eq!(seen.capsule(pair.guest.world().resource::<MovementRules>()).radius, 0.3);
    assert_eq!(pair.client().stats().corrections, 0);
}

#[test]
fn a_guest_opens_a_door_and_is_launched_with_no_correction() {
    let mut pair = Pair::of(|| {
        let mut rig = Rig::new();
        rig.listen::<VolumeEvent>();
        rig.door();
        let pad = volume("pad", |pad| pad.launch = Some([0.0, 15.0, 0.0].into()));
        rig.volume(pad, [0.0, 0.0, -7.0], [2.0; 3]);
        rig
    });
    let guest_on_host = pair.guest_on_host();
    let id = pair.host.get::<RemotePlayer>(guest_on_host).id;
    pair.server(|server| server.announce(id, Effect::teleport([0.0; 3]))).unwrap();
    pair.run(0.5);
    pair.guest.key(KeyCode::KeyW, true);
    pair.run(1.6);
    assert!(pair.guest.feet(pair.guests_player).y > 3.0);
    for rig in [&pair.host, &pair.guest] {
        let entered: Vec<bool> = crossings(rig).iter().map(|crossing| crossing.1).collect();
        assert_eq!(entered, [true, false, true, false]);
    }
    assert_eq!(pair.client().stats().corrections, 0);
}

/// The only entity that is replicated.
fn replica(rig: &mut Rig) -> Entity {
    let mut bodies = rig.world_mut().query_filtered::<Entity, With<ReplicatedBody>>();
    bodies.single(rig.world()).unwrap()
}

#[test]
fn a_solid_that_the_host_moves_is_drawn_and_ridden_on_the_guest() {
    let mut pair = Pair::of(|| {
        let mut rig = Rig::new();
        let cart = rig.spawn((
            Solid::default(),
            ReplicatedBody::new("cart"),
            crate::rig::at([-20.0, 2.0, 0.0]),
        ));
        let deck = rig.mesh(Cuboid::new(6.0, 1.0, 6.0));
        rig.spawn((deck, crate::rig::at([0.0, 1.0, 0.0]), ChildOf(cart)));
        rig
    });
    let (guest_on_host, carts) =
        (pair.guest_on_host(), [&mut pair.host, &mut pair.guest].map(replica));
    pair.host.edit::<CharacterEffects>(guest_on_host).push(Effect::teleport([-20.0, 3.5, 0.0]));
    pair.run(0.5);
    for _ in 0..120 {
        pair.host.edit::<Transform>(carts[0]).translation.z -= 0.05;
        pair.frame();
        let [rider, cart] =
            [pair.guests_player, carts[1]].map(|it| pair.guest.get::<Transform>(it).translation);
        assert!((rider - cart).abs_diff_eq(Vec3::Y * 1.5, 0.1), "{rider} is off {cart}");
    }
    pair.run(1.0);
    assert!(
        pair.guest
            .get::<Transform>(carts[1])
            .translation
            .abs_diff_eq([-20.0, 2.0, -6.0].into(), 1e-3)
    );
    assert_near(pair.guest.feet(pair.guests_player).z, -6.0, 0.01);
}

#[cfg(feature = "avian")]
#[test]
fn a_crate_that_the_guest_pushes_ends_in_one_place_on_both_and_is_dynamic_again_offline() {
    use avian3d::prelude::*;
    let mut pair = Pair::of(|| {
        let mut rig = Rig::with((FreerunPlugin::default(), PhysicsPlugins::default()));
        rig.spawn((
            RigidBody::Static,
            Collider::cuboid(100.0, 1.0, 100.0),
            crate::rig::at([0.0, -0.5, 0.0]),
        ));
        let body = (RigidBody::Dynamic, Collider::cuboid(1.5, 1.0, 1.5), Mass(20.0));
        rig.spawn((body, ReplicatedBody::new("crate"), crate::rig::at([5.0, 3.0, -3.0])));
        rig
    });
    let crates = [&mut pair.host, &mut pair.guest].map(replica);
    pair.guest.key(KeyCode::KeyW, true);
    pair.run(1.5);
    pair.guest.key(KeyCode::KeyW, false);
    pair.run(3.0);
    let (real, shown) =
        (pair.host.get::<Position>(crates[0]).0, pair.guest.get::<Position>(crates[1]).0);
    assert!(real.z < -4.0 && real.distance(shown) < 0.005, "{real} and {shown}");
    pair.guest.world_mut().remove_resource::<NetClient>();
    pair.run(0.1);
    assert!(pair.guest.get::<RigidBody>(crates[1]).is_dynamic());
}

#[test]
fn a_shot_hits_the_entity_where_the_guest_drew_it() {
    let mut pair = Pair::joined(60);
    pair.host.hold(pair.hosts_player, forward());
    pair.run(1.0);
    let host_on_guest = remote_players(&mut pair.guest)[0];
    let chest = pair.guest.get::<Transform>(host_on_guest).translation + Vec3::Y;
    let (shooter, sight) = (pair.client().id().unwrap(), pair.client().sight());
    pair.run(0.1);
    assert!(pair.host.feet(pair.hosts_player).xz().distance(chest.xz()) > 0.6);
    let (net, world) =
        (pair.host.world().resource::<NetServer>(), pair.host.world().resource::<CollisionWorld>());
    let server = net.server().unwrap();
    let from = (chest + Vec3::X * 3.0).as_dvec3().to_freerun();
    let ray = Ray::new(from, -freerun::Vec3::X, 9.0, server.rules().moment(server.tick()));
    let hit = server.cast(shooter, sight, ray, &**world).unwrap();
    assert_eq!(net.entity(hit.player), Some(pair.hosts_player));
    assert_near(hit.distance, 2.65, 0.02);
}
