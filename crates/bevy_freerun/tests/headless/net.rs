//! A hosting app and joining apps, over loopback.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Button, Motion, Rules, Tuning};
use freerun_net::udp::ServerSocket;
use freerun_net::{Client, ClientEvent, Disconnect, ServerEvent};

use crate::rig::{Rig, assert_near, at, forward, is_blink, is_jump};

/// Both have a player of their own. The host runs at 60 frames a second.
pub struct Pair {
    pub host: Rig,
    pub guest: Rig,
    guest_rate: u64,
    pub hosts_player: Entity,
    pub guests_player: Entity,
}

fn level(rig: &mut Rig) {
    rig.listen::<CharacterEvent>();
    rig.listen::<NetClientEvent>();
    rig.listen::<NetServerEvent>();
    rig.block([0.0, -0.5, 0.0], [200.0, 1.0, 200.0]);
    let lift = rig.block([20.0, 3.0, 0.0], [4.0, 0.5, 4.0]);
    rig.insert(lift, Platform::new(Motion::oscillate([0.0, 2.0, 0.0], 3.0)));
}

impl Pair {
    /// The guest has played offline for longer than the host has run, so its clock must go back.
    pub fn apart(guest_rate: u64) -> Self {
        Self::apart_in(Rig::new, guest_rate)
    }

    /// Joined, each in an app of this kind.
    pub fn of(rig: impl Fn() -> Rig) -> Self {
        let mut pair = Self::apart_in(rig, 60);
        pair.join();
        pair
    }

    fn apart_in(rig: impl Fn() -> Rig, guest_rate: u64) -> Self {
        let (mut host, mut guest) = (rig(), rig().at_frame_rate(guest_rate));
        let (hosts_player, guests_player) = (host.character([-5.0, 0.0, 0.0]), guest.spawn(Player));
        guest.ticks(120);
        level(&mut host);
        level(&mut guest);
        host.spawn((SpawnPoint, at([5.0, 0.0, 0.0])));
        host.insert_resource(NetServer::listen("127.0.0.1:0").unwrap());
        guest.ticks(3);
        Self { host, guest, guest_rate, hosts_player, guests_player }
    }

    pub fn joined(guest_rate: u64) -> Self {
        let mut pair = Self::apart(guest_rate);
        pair.join();
        pair
    }

    pub fn address(&mut self) -> std::net::SocketAddr {
        let mut server = self.host.world_mut().resource_mut::<NetServer>();
        server.transport_mut::<ServerSocket>().unwrap().local_addr()
    }

    fn join(&mut self) {
        let address = self.address();
        self.guest.insert_resource(NetClient::connect(address).unwrap());
        self.run(2.0);
    }

    /// One frame of the slower app, and as many of the other's as last as long.
    pub fn frame(&mut self) {
        (0..(self.guest_rate / 60).max(1)).for_each(|_| self.guest.update());
        (0..(60 / self.guest_rate).max(1)).for_each(|_| self.host.update());
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * self.guest_rate.min(60) as f32) as u32).for_each(|_| self.frame());
    }

    pub fn server<T>(&mut self, act: impl FnOnce(&mut freerun_net::Server) -> T) -> T {
        act(self.host.world_mut().resource_mut::<NetServer>().server_mut().unwrap())
    }

    pub fn client(&self) -> &Client {
        self.guest.world().resource::<NetClient>().client().unwrap()
    }

    /// The guest's character in the host's app.
    pub fn guest_on_host(&mut self) -> Entity {
        let [entity] = remote_players(&mut self.host)[..] else { panic!("not one guest") };
        entity
    }
}

pub fn remote_players(rig: &mut Rig) -> Vec<Entity> {
    let world = rig.world_mut();
    world.query_filtered::<Entity, With<RemotePlayer>>().iter(world).collect()
}

#[test]
fn each_sees_the_other_with_cues_and_events_and_nothing_is_corrected() {
    let mut pair = Pair::joined(60);
    pair.guest.key(KeyCode::KeyW, true);
    pair.guest.key(KeyCode::Space, true);
    pair.host.hold(pair.hosts_player, forward().holding(Button::Jump).holding(Button::Crouch));
    pair.run(1.0);
    pair.guest.key(KeyCode::KeyW, false);
    pair.host.hold(pair.hosts_player, freerun::Input::default().holding(Button::Crouch));
    pair.run(1.5);

    let (guest_on_host, host_on_guest) = (pair.guest_on_host(), remote_players(&mut pair.guest)[0]);
    let Pair { host, guest, hosts_player, guests_player, .. } = &pair;
    assert!(guest.feet(*guests_player).z < -4.0 && host.feet(*hosts_player).z < -1.0);
    assert_eq!(guest.state(*guests_player).position(), host.state(guest_on_host).position());
    for (rig, other, truth) in [
        (host, guest_on_host, guest.feet(*guests_player)),
        (guest, host_on_guest, host.feet(*hosts_player)),
    ] {
        assert!(rig.get::<Transform>(other).translation.distance(truth) < 0.02);
        assert_eq!(rig.when(other, is_jump).len(), 1);
    }
    assert_eq!(guest.when(*guests_player, is_jump).len(), 1);
    assert_eq!(host.when(*hosts_player, is_jump).len(), 1);
    assert_near(guest.get::<CharacterCues>(host_on_guest).eye_height, 0.85, 0.02);
    assert_eq!(pair.client().stats().corrections, 0);
}

#[test]
fn a_short_press_fires_once_on_the_same_tick_at_both_ends() {
    type Kind = fn(&freerun::Event) -> bool;
    for (rate, key, kind) in [(240, KeyCode::Space, is_jump as Kind), (20, KeyCode::KeyE, is_blink)]
    {
        let mut pair = Pair::joined(rate);
        pair.guest.key(KeyCode::KeyW, true);
        pair.run(1.0);
        let next = pair.client().state().unwrap().tick() + 1;
        pair.guest.key(key, true);
        pair.guest.update();
        pair.guest.key(key, false);
        (0..60 / rate).for_each(|_| pair.host.update());
        pair.run(1.5);
        let guest_on_host = pair.guest_on_host();
        assert_eq!(pair.host.when(guest_on_host, kind), [next]);
        assert_eq!(pair.guest.when(pair.guests_player, kind).len(), 1);
        assert_eq!(pair.client().stats().corrections, 0);
    }
}

#[test]
fn a_press_written_for_one_tick_reaches_the_server() {
    let mut pair = Pair::joined(20);
    pair.guest.world_mut().entity_mut(pair.guests_player).remove::<(Bindings, Controls)>();
    let press_once = |mut input: Single<&mut CharacterInput>, mut ticks: Local<u32>| {
        *ticks += 1;
        input.0 = input.with_button(Button::Jump, *ticks == 2);
    };
    pair.guest.add_systems(FixedUpdate, press_once.in_set(FreerunSystems::Input));
    pair.run(1.5);
    let guest_on_host = pair.guest_on_host();
    assert_eq!(pair.host.when(guest_on_host, is_jump).len(), 1);
}

#[test]
fn the_hosts_effects_and_tuning_reach_the_guest_who_predicts_the_lift() {
    let mut pair = Pair::joined(60);
    let guest_on_host = pair.guest_on_host();
    pair.host.edit::<CharacterEffects>(guest_on_host).push(Effect::teleport([20.0, 6.0, 0.0]));
    let mut tuning = Tuning::default();
    tuning.walk.speed = 3.5;
    pair.host.insert_resource(MovementRules::<()>(Rules::new(tuning, 60).unwrap()));
    pair.run(5.0);
    assert_eq!(pair.guest.world().resource::<MovementRules>().tuning().walk.speed, 3.5);
    assert_eq!(pair.client().stats().corrections, 1);

    let lift = pair.guest.state(pair.guests_player).base().unwrap();
    let lift = pair.guest.world().resource::<CollisionWorld>().entity(lift).unwrap();
    for _ in 0..60 {
        pair.frame();
        let [rider, deck] =
            [pair.guests_player, lift].map(|entity| pair.guest.get::<Transform>(entity));
        assert_near(rider.translation.y - deck.translation.y, 0.25, 0.02);
    }
}

#[test]
fn a_state_given_to_the_entity_or_to_the_server_reaches_the_guest() {
    let mut pair = Pair::joined(60);
    let guest_on_host = pair.guest_on_host();
    let rules = pair.host.world().resource::<MovementRules>().clone();
    pair.host.insert(guest_on_host, CharacterState(freerun::State::new([-30.0, 0.0, 0.0], &rules)));
    pair.run(0.5);
    assert_eq!(pair.guest.feet(pair.guests_player).x, -30.0);

    let id = pair.host.get::<RemotePlayer>(guest_on_host).id;
    let mut net = pair.host.world_mut().resource_mut::<NetServer>();
    net.server_mut().unwrap().spawn(id, freerun::State::new([-40.0, 0.0, 0.0], &rules)).unwrap();
    pair.run(0.5);
    assert_eq!(pair.guest.feet(pair.guests_player).x, -40.0);
}

#[test]
fn a_guest_leaves_plays_on_and_joins_again() {
    let mut pair = Pair::joined(60);
    pair.guest.world_mut().remove_resource::<NetClient>();
    pair.guest.key(KeyCode::KeyW, true);
    pair.run(1.0);
    assert!(
        remote_players(&mut pair.host).is_empty() && remote_players(&mut pair.guest).is_empty()
    );
    let left = |event: &NetServerEvent| matches!(**event, ServerEvent::Left { .. });
    assert!(pair.host.heard::<NetServerEvent>().iter().any(left));
    assert!(pair.guest.feet(pair.guests_player).abs_diff_eq(Vec3::new(5.0, 0.0, -5.7), 0.2));

    pair.join();
    assert_eq!(
        (remote_players(&mut pair.host).len(), remote_players(&mut pair.guest).len()),
        (1, 1)
    );
}

#[test]
fn when_the_host_stops_both_play_on_offline() {
    let mut pair = Pair::joined(60);
    pair.host.world_mut().remove_resource::<NetServer>();
    pair.host.hold(pair.hosts_player, forward());
    pair.guest.key(KeyCode::KeyW, true);
    pair.run(1.0);
    assert_eq!(pair.client().disconnected(), Some(&Disconnect::ShutDown));
    assert!(
        remote_players(&mut pair.host).is_empty() && remote_players(&mut pair.guest).is_empty()
    );
    assert!(
        pair.host.feet(pair.hosts_player).z < -5.0 && pair.guest.feet(pair.guests_player).z < -5.0
    );
}

#[test]
fn a_guest_with_another_level_is_told_so() {
    let mut pair = Pair::apart(60);
    pair.guest.block([9.0, 0.0, 9.0], [1.0; 3]);
    pair.join();
    let heard: Vec<_> = pair.guest.heard::<NetClientEvent>().iter().map(|event| &event.0).collect();
    assert_eq!(heard, [&ClientEvent::Disconnected(Disconnect::OtherLevel)]);
}

#[test]
fn a_host_empties_its_transport_on_frames_that_have_no_tick() {
    struct Counter(u32);
    impl ServerTransport for Counter {
        fn receive(&mut self, _: &mut freerun_net::Server) {
            self.0 += 1;
        }

        fn send(&mut self, _: &mut freerun_net::Server) {}
    }
    let mut host = Rig::new().at_frame_rate(600);
    host.insert_resource(<NetServer>::over(Counter(0)));
    host.ticks(1);
    (0..100).for_each(|_| host.update());
    let mut net = host.world_mut().resource_mut::<NetServer>();
    assert!(net.transport_mut::<Counter>().unwrap().0 >= 100);
}
