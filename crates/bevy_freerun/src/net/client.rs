//! The resource through which an app joins a server.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use freerun::{Game, Input};
use freerun_net::{Client, ClientConfig, ClientEvent, PlayerId};

use super::loading::Loading;
use super::{ClientTransport, Configure};

/// Insert it to join a server, and remove it to leave.
///
/// It connects once the level has loaded. The [`Player`](crate::Player) stands still until the
/// server has spawned it, and is predicted from then on; the others appear as
/// [`RemotePlayer`](crate::RemotePlayer)s. The server decides tuning and effects. When the
/// connection ends, the player carries on offline from where it is.
#[derive(Resource)]
pub struct NetClient<G: Game = ()> {
    pub(super) transport: Box<dyn ClientTransport<G>>,
    pub(super) configure: Option<Configure<ClientConfig>>,
    pub(super) client: Option<Client<G>>,
    /// Whether the world has been made ready for the server's timeline.
    pub(super) prepared: bool,
    pub(super) loading: Loading,
    pub(super) character: Option<Entity>,
    /// Whether the client had a character on the last frame.
    pub(super) is_alive: bool,
    pub(super) others: BTreeMap<PlayerId, Entity>,
    /// Inputs of the plugin's ticks that none of the client's has used yet.
    pub(super) inputs: VecDeque<Input<G>>,
}

#[cfg(not(target_family = "wasm"))]
impl NetClient {
    /// Joins a server that has no key, over UDP.
    ///
    /// For a connect token, or a game with moves of its own, give a socket to [`NetClient::over`].
    pub fn connect(
        address: impl std::net::ToSocketAddrs + std::fmt::Display,
    ) -> Result<Self, freerun_net::Error> {
        freerun_net::udp::ClientSocket::connect(address).map(Self::over)
    }
}

impl<G: Game> NetClient<G> {
    /// Joins over a [`ClientSocket`](freerun_net::udp::ClientSocket) or a transport of your own.
    pub fn over(transport: impl ClientTransport<G>) -> Self {
        Self {
            transport: Box::new(transport),
            configure: None,
            client: None,
            prepared: false,
            loading: Loading::Done,
            character: None,
            is_alive: false,
            others: BTreeMap::new(),
            inputs: VecDeque::new(),
        }
    }

    /// Changes or replaces the config, which has the level's
    /// [identity](crate::CollisionWorld::identity) and the character's loadout.
    #[must_use]
    pub fn with_config(
        mut self,
        configure: impl FnOnce(ClientConfig) -> ClientConfig + Send + Sync + 'static,
    ) -> Self {
        self.configure = Some(Box::new(configure));
        self
    }

    /// Predicts this [`Character`](crate::Character) in place of the player.
    #[must_use]
    pub fn predicting(mut self, character: Entity) -> Self {
        self.character = Some(character);
        self
    }

    /// Answers [`ClientEvent::LoadLevel`]: the app has just spawned that level, in place of the old.
    ///
    /// The server is told once it has loaded.
    pub fn level_spawned(&mut self) {
        self.loading = Loading::Asked;
    }

    /// The client itself, once the level has loaded: its statistics, and why it disconnected.
    pub fn client(&self) -> Option<&Client<G>> {
        self.client.as_ref()
    }

    /// The client itself, for spectating, and for sending messages of the game's own.
    pub fn client_mut(&mut self) -> Option<&mut Client<G>> {
        self.client.as_mut()
    }

    /// The transport, if it is a `T`.
    pub fn transport_mut<T: ClientTransport<G>>(&mut self) -> Option<&mut T> {
        (&mut *self.transport as &mut dyn Any).downcast_mut()
    }

    /// The entity of a player: this one, or another who is in view.
    pub fn entity(&self, player: PlayerId) -> Option<Entity> {
        let is_own = self.client()?.id() == Some(player);
        if is_own { self.character } else { self.others.get(&player).copied() }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.client().is_some_and(|client| client.disconnected().is_some())
    }
}

impl<G: Game> Drop for NetClient<G> {
    fn drop(&mut self) {
        if let Some(client) = &mut self.client {
            client.disconnect();
            self.transport.send(client);
        }
    }
}

/// Each event of the [`NetClient`]: corrections, messages, undone events, the end of the connection.
#[derive(Message, Clone, Debug, Deref)]
pub struct NetClientEvent<G: Game = ()>(pub ClientEvent<G>);
