//! `FreerunServer`, as scripts see it.

use super::hosting::{Hosting, Link, Settings};
use super::peer::Peer;
use super::{address, delivery};
use crate::character::{FreerunCharacter3D, Role};
use crate::driver;
use crate::errors::{Outcome, attempt, attempt_with_code, busy};
use crate::tuning::FreerunTuning;
use freerun_net::PlayerId;
use freerun_net::udp::{Access, Key, ServerSocket};
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;

/// The id of the player who hosts, which is also that of a `MultiplayerPeer`'s server.
const HOST: PlayerId = PlayerId(1);

/// Runs a match in its scene, and is in charge of every character in it.
///
/// It adds a child for each player. Players start at the nodes in the group `freerun_spawn`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct FreerunServer {
    /// What is made for each player. Its root is a `FreerunCharacter3D`.
    #[export]
    character_scene: Option<Gd<PackedScene>>,
    /// How everyone moves. Clients are sent it, and any change to it.
    #[export]
    #[var(set)]
    tuning: Option<Gd<FreerunTuning>>,
    /// The most players.
    #[export(range = (1.0, 4096.0))]
    #[init(val = 64)]
    max_players: i32,
    /// Whoever falls below this height goes back to a spawn point.
    #[export]
    #[init(val = -200.0)]
    fall_limit: f64,
    /// Whether a character waits up to a second for late input, so that a hitch costs no correction.
    #[export]
    #[init(val = true)]
    late_inputs: bool,
    /// Lets `host` listen beyond this machine with no key. Anyone can then join as anyone, and read the traffic.
    #[export]
    insecure: bool,
    hosting: Option<Rc<RefCell<Hosting>>>,
    key: Option<(Key, SocketAddr)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunServer {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::EXIT_TREE {
            self.stop();
        }
    }
}

impl FreerunServer {
    fn open(&mut self, link: impl FnOnce() -> Outcome<Link>) -> Error {
        attempt_with_code(|| {
            if self.hosting.is_some() {
                return Err("this server is already hosting: call stop() first".into());
            }
            let Self { fall_limit, late_inputs, .. } = *self;
            let max_players = self.max_players.max(0) as usize;
            let settings =
                Settings { tuning: self.tuning.clone(), max_players, fall_limit, late_inputs };
            let hosting =
                Hosting::new(&self.to_gd().upcast(), self.character_scene.clone(), settings, link)?;
            self.hosting = Some(driver::run(hosting));
            Ok(())
        })
    }

    fn change<T: Default>(&self, action: impl FnOnce(&mut Hosting) -> Outcome<T>) -> T {
        attempt(|| {
            action(
                &mut *self
                    .hosting
                    .as_ref()
                    .ok_or("this server is not hosting")?
                    .try_borrow_mut()
                    .map_err(busy)?,
            )
        })
    }

    /// Gives an empty value, and no error, while it is not hosting.
    fn ask<T: Default>(&self, question: impl FnOnce(&Hosting) -> T) -> T {
        if self.hosting.is_some() {
            self.change(|hosting| Ok(question(hosting)))
        } else {
            T::default()
        }
    }
}

#[godot_api]
impl FreerunServer {
    /// A client was let in.
    #[signal]
    fn player_joined(id: i64);
    /// A player is gone.
    #[signal]
    fn player_left(id: i64, reason: GString);
    /// A client was not let in, as for having another level or other moves.
    #[signal]
    fn player_refused(id: i64, reason: GString);
    /// A player's character has been added as a child.
    #[signal]
    fn character_added(character: Gd<FreerunCharacter3D>);
    /// A character is about to be freed.
    #[signal]
    fn character_removed(character: Gd<FreerunCharacter3D>);
    /// A client called `send_message`. A modified one can send anything.
    #[signal]
    fn message_received(id: i64, message: PackedByteArray);

    /// Listens on Freerun's own UDP. Any address but this machine's needs `use_key` or `insecure`.
    /// With port 0, the system picks one.
    #[func]
    fn host(&mut self, port: i64, #[opt(default = "127.0.0.1")] bind_address: GString) -> Error {
        let access = match &self.key {
            Some((key, public)) => Access::key(key.clone(), *public),
            None if self.insecure => Access::Insecure,
            None => Access::Loopback,
        };
        self.open(|| {
            Ok(Link::Udp(Box::new(ServerSocket::bind(address(&bind_address, port)?, access)?)))
        })
    }

    /// Hosts over `multiplayer.multiplayer_peer`, beside the game's RPCs. Player ids are then peer ids.
    #[func]
    fn host_multiplayer(&mut self) -> Error {
        let node = self.to_gd().upcast();
        self.open(|| Ok(Link::Peer(Peer::of(&node, true)?)))
    }

    /// Has `host` encrypt, and admit only tokens that were made with this key for this address, such as
    /// `203.0.113.5:7777`. Keep the key from clients.
    #[func]
    fn use_key(&mut self, key: GString, public_address: GString) -> Error {
        attempt_with_code(|| {
            let misfit = |_| format!("\"{public_address}\" must be an IP address and a port");
            self.key = Some((
                key.to_string().parse()?,
                public_address.to_string().parse().map_err(misfit)?,
            ));
            Ok(())
        })
    }

    /// A new secret key, as one line of text.
    #[func]
    fn generate_key() -> GString {
        (&Key::generate().to_string()).into()
    }

    /// A pass for `FreerunClient.join_with_token`, good for one connection as this player within five minutes.
    #[func]
    fn make_token(&self, id: i64) -> GString {
        attempt(|| {
            let (key, mut public) = self.key.clone().ok_or("call use_key before make_token")?;
            if public.port() == 0 {
                public.set_port(self.get_port());
            }
            Ok((&key.token(PlayerId(id as u64), public)?.to_string()).into())
        })
    }

    /// Sends every player away, and frees their characters.
    #[func]
    fn stop(&mut self) {
        self.hosting = None;
    }

    /// Whether it is hosting.
    #[func]
    fn is_hosting(&self) -> bool {
        self.hosting.is_some()
    }

    /// The UDP port that it listens on, or 0.
    #[func]
    fn get_port(&self) -> u16 {
        self.ask(|hosting| match &hosting.link {
            Link::Udp(socket) => socket.local_addr().port(),
            Link::Peer(_) => 0,
        })
    }

    /// Adds a character for the person at this machine, with the id 1.
    #[func]
    fn add_local_player(&self) {
        self.change(|hosting| hosting.add_local(HOST, Role::Host));
    }

    /// Adds a character for a script on the server to drive.
    #[func]
    fn add_bot(&self, id: i64) {
        self.change(|hosting| hosting.add_local(PlayerId(id as u64), Role::Bot));
    }

    /// Sends a player away, or removes a bot.
    #[func]
    fn kick(&self, id: i64, #[opt(default = "")] reason: GString) {
        self.change(|hosting| {
            hosting.remove(PlayerId(id as u64), &reason.to_string());
            Ok(())
        });
    }

    /// A player's character, or null.
    #[func]
    fn get_character(&self, id: i64) -> Option<Gd<FreerunCharacter3D>> {
        self.ask(|hosting| hosting.cast.node(PlayerId(id as u64)))
    }

    /// Every character.
    #[func]
    fn get_characters(&self) -> Array<Gd<FreerunCharacter3D>> {
        self.ask(|hosting| hosting.cast.nodes())
    }

    /// Sends bytes of the game's own to one client, or to all for the id 0.
    #[func]
    fn send_message(
        &self,
        id: i64,
        message: PackedByteArray,
        #[opt(default = true)] reliable: bool,
    ) {
        self.change(|hosting| match (&mut hosting.server, id) {
            (None, 0) => Ok(()),
            (None, _) => Err(format!("player {id} is not connected").into()),
            (Some(server), 0) => Ok(server.broadcast(delivery(reliable), message.as_slice())?),
            (Some(server), _) => {
                Ok(server.send(PlayerId(id as u64), delivery(reliable), message.as_slice())?)
            }
        });
    }

    #[func]
    fn set_tuning(&mut self, tuning: Option<Gd<FreerunTuning>>) {
        self.tuning = tuning.clone();
        if self.hosting.is_some() {
            self.change(|hosting| {
                (hosting.settings.tuning, hosting.epoch) = (tuning, None);
                Ok(())
            });
        }
    }
}
