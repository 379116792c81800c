//! What a game tells its clients: messages, which come once, and published values, which stay.

use super::Server;
use crate::protocol::Notice;
use crate::{Delivery, Error, PlayerId};
use freerun::Game;
use serde::{Serialize, de::DeserializeOwned};

/// The most bytes in all published values together, which a joining client is sent at once.
const MAX_PUBLISHED: usize = 1 << 20;

impl<G: Game> Server<G> {
    /// Sends a message of the game's own to one client.
    pub fn send(
        &mut self,
        player: PlayerId,
        delivery: Delivery,
        message: &[u8],
    ) -> Result<(), Error> {
        self.connection_mut(player)?.channel.send_message(delivery, message)
    }

    /// Sends a message of the game's own to every client.
    pub fn broadcast(&mut self, delivery: Delivery, message: &[u8]) -> Result<(), Error> {
        delivery.check(message)?;
        self.connections
            .iter_mut()
            .flatten()
            .try_for_each(|connection| connection.channel.send_message(delivery, message))
    }

    /// Sets a value that every client can read, such as a player's health or, about `None`, the score.
    ///
    /// It is sent reliably when it changes, and to those who join later. It is no part of any state, so it
    /// causes no correction. A player's values go when the player leaves.
    pub fn publish(
        &mut self,
        about: impl Into<Option<PlayerId>>,
        name: &str,
        value: &impl Serialize,
    ) -> Result<(), Error> {
        let about = about.into();
        about.map(|player| self.slot(player)).transpose()?;
        let bytes = postcard::to_stdvec(value).map_err(|error| {
            Error::invalid(&format!("`{name}`"), format_args!("cannot be published: {error}"))
        })?;
        let size = self.published.size_with(about, name, Some(&bytes));
        Error::check_range("the size of all published values", size, 0..=MAX_PUBLISHED)?;
        self.set_published(about, name, Some(bytes));
        Ok(())
    }

    /// Removes a [published](Self::publish) value of a player who is leaving.
    pub(super) fn unpublish(&mut self, player: PlayerId, name: &str) {
        self.set_published(Some(player), name, None);
    }

    /// A [published](Self::publish) value, if there is one and it can be read as a `T`.
    pub fn published<T: DeserializeOwned>(
        &self,
        about: impl Into<Option<PlayerId>>,
        name: &str,
    ) -> Option<T> {
        self.published.get(about.into(), name)
    }

    fn set_published(&mut self, about: Option<PlayerId>, name: &str, value: Option<Vec<u8>>) {
        if self.published.bytes(about, name) != value.as_deref() {
            self.notify_all(&Notice::Published(about, name.into(), value.clone()));
            self.published.set(about, name, value);
        }
    }
}
