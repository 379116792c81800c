//! Carries the poses of replicated bodies from a host's entities to a client's.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use freerun::{Game, Pose};

use crate::level::Side;
use crate::placement::Placer;
use crate::{CollisionWorld, NetClient, NetServer};

pub(super) fn take_side<G: Game>(
    server: Option<Res<NetServer<G>>>,
    client: Option<Res<NetClient<G>>>,
    mut world: ResMut<CollisionWorld>,
) {
    world.side = if server.is_some_and(|net| net.running.is_some()) {
        Side::Host
    } else if client.is_some_and(|net| !net.has_ended()) {
        Side::Client
    } else {
        Side::Offline
    };
}

pub(super) fn send_poses<G: Game>(mut net: If<ResMut<NetServer<G>>>, world: Res<CollisionWorld>) {
    let Some(server) = net.server_mut() else { return };
    for replica in world.replicas() {
        if let Err(error) = server.move_body(replica.key, replica.pose) {
            warn_once!("the replicated body {} is not moved: {error}", replica.root);
        }
    }
}

pub(super) fn show_poses<G: Game>(
    net: If<Res<NetClient<G>>>,
    world: Res<CollisionWorld>,
    mut placer: Placer,
) {
    let Some(client) = net.client().filter(|_| !net.has_ended()) else { return };
    let poses: HashMap<_, _> = client.bodies().collect();
    for replica in world.replicas() {
        if let Some(pose) = poses.get(&replica.key) {
            let rotation = pose.rotation * replica.in_root.rotation.inverse();
            let turned = Pose::new(pose.position, rotation);
            placer.place(
                replica.root,
                Pose::new(turned.to_world(replica.in_root.position * -1.0), rotation),
            );
        }
    }
}
