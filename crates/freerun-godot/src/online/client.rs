//! `FreerunClient`, as scripts see it.

use super::cast::id_of;
use super::joining::{Joining, Link};
use super::peer::Peer;
use super::{address, delivery};
use crate::character::FreerunCharacter3D;
use crate::driver;
use crate::errors::{Outcome, attempt, attempt_with_code, busy};
use freerun_net::udp::ClientSocket;
use freerun_net::{Conditions, PlayerId};
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// Joins a `FreerunServer` or `freerun serve`. The player's own character answers at once, and the
/// others are shown smoothly, a little in the past.
///
/// It adds a child for each player. Its scene must have the same level as the server's.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct FreerunClient {
    /// What is made for each player. Its root is a `FreerunCharacter3D`.
    #[export]
    character_scene: Option<Gd<PackedScene>>,
    /// Milliseconds to add to the round trip over UDP, to try a slow connection. Set it before joining.
    #[export(range = (0.0, 1000.0, suffix = "ms"))]
    simulated_lag: u32,
    joining: Option<Rc<RefCell<Joining>>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunClient {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::EXIT_TREE {
            self.joining = None;
        }
    }
}

impl FreerunClient {
    fn open(&mut self, link: impl FnOnce() -> Outcome<Link>) -> Error {
        attempt_with_code(|| {
            if self.ask(|joining| Some(!joining.is_over())) == Some(true) {
                return Err("this client has already joined: call leave() first".into());
            }
            let joining = Joining::new(&self.to_gd().upcast(), self.character_scene.clone(), link)?;
            self.joining = Some(driver::run(joining));
            Ok(())
        })
    }

    fn open_udp(&mut self, connect: impl FnOnce() -> Outcome<ClientSocket>) -> Error {
        let lag = Duration::from_millis(self.simulated_lag.into());
        self.open(|| {
            let mut socket = connect()?;
            if !lag.is_zero() {
                socket.set_conditions(Conditions::default().with_round_trip(lag));
            }
            Ok(Link::Udp(Box::new(socket)))
        })
    }

    fn ask<T>(&self, question: impl FnOnce(&Joining) -> Option<T>) -> Option<T> {
        let joining = self.joining.as_ref()?;
        attempt(|| Ok(question(&*joining.try_borrow().map_err(busy)?)))
    }

    fn own_id(&self) -> Option<PlayerId> {
        self.ask(|joining| joining.client.as_ref()?.id().filter(|_| !joining.is_over()))
    }
}

#[godot_api]
impl FreerunClient {
    /// The server has let this player in.
    #[signal]
    fn connected();
    /// The connection ended, or was refused. The reason is a sentence that can be shown.
    #[signal]
    fn disconnected(reason: GString);
    /// A character has been added as a child. `is_local()` says whether it is this player's.
    #[signal]
    fn character_added(character: Gd<FreerunCharacter3D>);
    /// A character is about to be freed.
    #[signal]
    fn character_removed(character: Gd<FreerunCharacter3D>);
    /// The prediction was wrong by this many metres, and has been put right.
    #[signal]
    fn corrected(distance: f32);
    /// The server called `send_message`.
    #[signal]
    fn message_received(message: PackedByteArray);

    /// Starts joining a server that has no key, over Freerun's own UDP.
    #[func]
    fn join(&mut self, host: GString, port: i64) -> Error {
        self.open_udp(|| Ok(ClientSocket::connect(address(&host, port)?)?))
    }

    /// Starts joining the server that a token names, encrypted.
    #[func]
    fn join_with_token(&mut self, token: GString) -> Error {
        self.open_udp(|| Ok(ClientSocket::connect_with(&token.to_string().parse()?)?))
    }

    /// Starts joining over `multiplayer.multiplayer_peer`, which may still be connecting.
    #[func]
    fn join_multiplayer(&mut self) -> Error {
        let node = self.to_gd().upcast();
        self.open(|| Ok(Link::Peer(Peer::of(&node, false)?)))
    }

    /// Leaves the server, and frees every character.
    #[func]
    fn leave(&mut self) {
        self.joining = None;
    }

    /// This player's id, or 0 while it is not in a match.
    #[func]
    fn get_player_id(&self) -> i64 {
        self.own_id().map_or(0, id_of)
    }

    /// This player's character, or null.
    #[func]
    fn get_local_character(&self) -> Option<Gd<FreerunCharacter3D>> {
        self.get_character(id_of(self.own_id()?))
    }

    /// A player's character, or null.
    #[func]
    fn get_character(&self, id: i64) -> Option<Gd<FreerunCharacter3D>> {
        self.ask(|joining| joining.cast.node(PlayerId(id as u64)))
    }

    /// Every character that is shown.
    #[func]
    fn get_characters(&self) -> Array<Gd<FreerunCharacter3D>> {
        self.ask(|joining| Some(joining.cast.nodes())).unwrap_or_default()
    }

    /// The `round_trip` in seconds, the share of packets lost as `loss`, the count of `corrections`, and
    /// `up_bytes_per_second` and `down_bytes_per_second`.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let stats = self.ask(|joining| Some(joining.client.as_ref()?.stats())).unwrap_or_default();
        let mut all = VarDictionary::new();
        all.set("round_trip", stats.round_trip.as_secs_f64());
        all.set("loss", stats.loss);
        all.set("corrections", stats.corrections as i64);
        all.set("up_bytes_per_second", stats.up_bytes_per_second);
        all.set("down_bytes_per_second", stats.down_bytes_per_second);
        all
    }

    /// Sends bytes of the game's own to the server.
    #[func]
    fn send_message(&self, message: PackedByteArray, #[opt(default = true)] reliable: bool) {
        attempt(|| {
            let mut joining = self
                .joining
                .as_ref()
                .ok_or("this client has not joined")?
                .try_borrow_mut()
                .map_err(busy)?;
            let client = joining.client.as_mut().ok_or("this client is not connected yet")?;
            Ok(client.send(delivery(reliable), message.as_slice())?)
        });
    }
}
