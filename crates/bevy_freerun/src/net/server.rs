//! The resource through which an app hosts.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::net::ToSocketAddrs;

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use freerun::{Game, Rules};
use freerun_net::udp::{Access, ServerSocket};
use freerun_net::{Error, PlayerId, Server, ServerConfig, ServerEvent};

use super::{Configure, ServerTransport};

/// Insert it to host, and remove it to stop.
///
/// It starts once the level has loaded. Players who join start at the
/// [`SpawnPoint`](crate::SpawnPoint)s, or else at the origin, and appear as
/// [`RemotePlayer`](crate::RemotePlayer)s. The app's own [`Character`](crate::Character)s are
/// players too. Effects, assigned states and new [`MovementRules`](crate::MovementRules) reach
/// the clients; [`CharacterRules`](crate::CharacterRules) do not apply.
#[derive(Resource)]
pub struct NetServer<G: Game = ()> {
    pub(super) transport: Box<dyn ServerTransport<G>>,
    pub(super) configure: Option<Configure<ServerConfig>>,
    pub(super) running: Option<Running<G>>,
}

pub(super) struct Running<G: Game> {
    pub server: Server<G>,
    /// The rules that the server was last given.
    pub rules: Rules<G>,
    pub entities: BTreeMap<PlayerId, Entity>,
    /// How many of the app's own characters have joined.
    pub locals: u64,
    /// When states were last copied to entities. A later change is the game's.
    pub copied: Tick,
}

impl NetServer {
    /// Hosts over UDP on a loopback address, with no key.
    ///
    /// For other addresses, or a game with moves of its own, give a socket to [`NetServer::over`].
    pub fn listen(address: impl ToSocketAddrs + Display) -> Result<Self, Error> {
        ServerSocket::bind(address, Access::Loopback).map(Self::over)
    }
}

impl<G: Game> NetServer<G> {
    /// Hosts over a [`ServerSocket`] or a transport of your own.
    pub fn over(transport: impl ServerTransport<G>) -> Self {
        Self { transport: Box::new(transport), configure: None, running: None }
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

    /// The server itself, once the level has loaded.
    pub fn server(&self) -> Option<&Server<G>> {
        self.running.as_ref().map(|running| &running.server)
    }

    /// The server itself, for messages, kicks, visibility and effects announced ahead.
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
