//! The resource through which an app hosts.

use std::any::Any;
use std::collections::BTreeMap;

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use freerun::Game;
use freerun_net::{PlayerId, Server, ServerConfig, ServerEvent};

use super::loading::Loading;
use super::own_rules::Served;
use super::{Configure, ServerTransport};

/// Insert it to host, and remove it to stop.
///
/// It starts once the level has loaded. Players who join start at the
/// [`SpawnPoint`](crate::SpawnPoint)s, or else at the origin, and appear as
/// [`RemotePlayer`](crate::RemotePlayer)s. The app's own [`Character`](crate::Character)s are
/// players too. Effects, assigned states, new [`MovementRules`](crate::MovementRules),
/// [`CharacterRules`](crate::CharacterRules) and [`ReplicatedBody`](crate::ReplicatedBody)s reach
/// the clients.
#[derive(Resource)]
pub struct NetServer<G: Game = ()> {
    pub(super) transport: Box<dyn ServerTransport<G>>,
    pub(super) configure: Option<Configure<ServerConfig>>,
    pub(super) running: Option<Running<G>>,
    pub(super) loading: Loading,
    pub(super) next_level: Option<Configure<ServerConfig>>,
}

pub(super) struct Running<G: Game> {
    pub server: Server<G>,
    pub served: Served<G>,
    pub entities: BTreeMap<PlayerId, Entity>,
    /// How many of the app's own characters have joined.
    pub locals: u64,
    /// When states were last copied to entities. A later change is the game's.
    pub copied: Tick,
}

#[cfg(not(target_family = "wasm"))]
impl NetServer {
    /// Hosts over UDP on a loopback address, with no key.
    ///
    /// For other addresses, or a game with moves of its own, give a socket to [`NetServer::over`].
    pub fn listen(
        address: impl std::net::ToSocketAddrs + std::fmt::Display,
    ) -> Result<Self, freerun_net::Error> {
        use freerun_net::udp::{Access, ServerSocket};
        ServerSocket::bind(address, Access::Loopback).map(Self::over)
    }
}

impl<G: Game> NetServer<G> {
    /// Hosts over a [`ServerSocket`](freerun_net::udp::ServerSocket) or a transport of your own.
    pub fn over(transport: impl ServerTransport<G>) -> Self {
        Self {
            transport: Box::new(transport),
            configure: None,
            running: None,
            loading: Loading::Done,
            next_level: None,
        }
    }

    /// Changes or replaces the config, which has the level's
    /// [identity](crate::CollisionWorld::identity) and the spawn points.
    #[must_use]
    pub fn with_config(
        mut self,
        configure: impl FnOnce(ServerConfig) -> ServerConfig + Send + Sync + 'static,
    ) -> Self {
        self.configure = Some(Box::new(configure));
        self
    }

    /// Starts a new round in the level that the app has just spawned, in place of the old one.
    ///
    /// Everyone is despawned at once. When the level has loaded here, clients are told to
    /// [load](freerun_net::ClientEvent::LoadLevel) the one of this name, and when they have,
    /// everyone is spawned in it.
    pub fn change_level(&mut self, name: &str) {
        let name = name.to_owned();
        self.change_level_with(move |config| config.with_level_name(&name));
    }

    /// As [`Self::change_level`], changing or replacing a config that has the new level's identity
    /// and spawn points.
    pub fn change_level_with(
        &mut self,
        configure: impl FnOnce(ServerConfig) -> ServerConfig + Send + Sync + 'static,
    ) {
        self.loading = Loading::Asked;
        self.next_level = Some(Box::new(configure));
        if let Some(Running { server, entities, .. }) = &mut self.running {
            // It fails only for one who has just left.
            entities.keys().for_each(|&player| _ = server.despawn(player));
        }
    }

    /// The server itself, once the level has loaded.
    pub fn server(&self) -> Option<&Server<G>> {
        self.running.as_ref().map(|running| &running.server)
    }

    /// The server itself, for lives, published data, messages, kicks and effects announced ahead.
    pub fn server_mut(&mut self) -> Option<&mut Server<G>> {
        self.running.as_mut().map(|running| &mut running.server)
    }

    /// The transport, if it is a `T`.
    pub fn transport_mut<T: ServerTransport<G>>(&mut self) -> Option<&mut T> {
        (&mut *self.transport as &mut dyn Any).downcast_mut()
    }

    /// The entity of a player's character. The other way, see [`PlayerId::from_key`].
    pub fn entity(&self, player: PlayerId) -> Option<Entity> {
        self.running.as_ref()?.entities.get(&player).copied()
    }
}

impl<G: Game> Drop for NetServer<G> {
    fn drop(&mut self) {
        if let Some(Running { server, .. }) = &mut self.running {
            server.shut_down();
            self.transport.send(server);
        }
    }
}

/// Each event of the [`NetServer`]: who joined, left or was refused, and their messages.
#[derive(Message, Clone, Debug, Deref)]
pub struct NetServerEvent(pub ServerEvent);
