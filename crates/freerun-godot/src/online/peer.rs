//! Carries packets over Godot's own multiplayer, whatever its `MultiplayerPeer` is.
//!
//! They go as raw bytes with a prefix, so the game's RPCs and its own bytes share the connection.

use crate::errors::Outcome;
use freerun_net::{Client, Disconnect, PlayerId, Server};
use freerun_script::Scripted;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::{MultiplayerPeer, OfflineMultiplayerPeer, SceneMultiplayer};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

const PREFIX: &[u8] = b"\xffFR";
const SERVER: i32 = 1;
/// The most packets that wait for a tick. One more drops the oldest.
const MOST_WAITING: usize = 1 << 14;

type Inbox = Rc<RefCell<VecDeque<(i32, Vec<u8>)>>>;

pub struct Peer {
    api: Gd<SceneMultiplayer>,
    listener: Callable,
    inbox: Inbox,
}

impl Peer {
    pub fn of(node: &Gd<Node>, is_server: bool) -> Outcome<Self> {
        let api = node.get_multiplayer().and_then(|api| api.try_cast::<SceneMultiplayer>().ok());
        let mut api = api.ok_or("the node's `multiplayer` must be a SceneMultiplayer")?;
        if connection(&api).is_none() {
            return Err("set `multiplayer.multiplayer_peer` first".into());
        } else if api.is_server() != is_server {
            return Err("a FreerunServer needs the multiplayer server, and a FreerunClient one of its clients".into());
        }
        let inbox = Inbox::default();
        let mailbox = inbox.clone();
        let listener = Callable::from_fn("freerun_packet", move |arguments| {
            let [from, bytes] = arguments else { return };
            let (Ok(from), Ok(bytes)) = (from.try_to(), bytes.try_to::<PackedByteArray>()) else {
                return;
            };
            let mut mailbox = mailbox.borrow_mut();
            mailbox.extend(
                bytes.as_slice().strip_prefix(PREFIX).map(|packet| (from, packet.to_vec())),
            );
            if mailbox.len() > MOST_WAITING {
                mailbox.pop_front();
            }
        });
        api.connect("peer_packet", &listener);
        Ok(Self { api, listener, inbox })
    }

    fn peers(&self) -> Vec<i32> {
        let connected = connection(&self.api)
            .is_some_and(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED);
        if connected { self.api.get_peers().to_vec() } else { Vec::new() }
    }

    fn send(&mut self, to: i32, packet: &[u8]) {
        let bytes = PackedByteArray::from([PREFIX, packet].concat());
        self.api.send_bytes_ex(&bytes).id(to).mode(TransferMode::UNRELIABLE).done();
    }

    pub fn give_server(&mut self, server: &mut Server<Scripted>) {
        for (from, packet) in self.inbox.take() {
            let player = PlayerId(from as u64);
            // A peer may not take over a bot that has its id.
            if server.is_connected(player) || server.player(player).is_none() {
                server.receive(player, &packet);
            }
        }
        let peers = self.peers();
        let gone: Vec<_> =
            server.clients().filter(|player| !peers.contains(&(player.0 as i32))).collect();
        gone.into_iter().for_each(|player| server.remove(player));
    }

    pub fn send_for_server(&mut self, server: &mut Server<Scripted>) {
        let peers = self.peers();
        for (player, packet) in
            server.packets().filter(|(player, _)| peers.contains(&(player.0 as i32)))
        {
            self.send(player.0 as i32, &packet);
        }
    }

    pub fn give_client(&mut self, client: &mut Client<Scripted>) {
        for (_, packet) in self.inbox.take().into_iter().filter(|(from, _)| *from == SERVER) {
            client.receive(&packet);
        }
        if connection(&self.api).is_none() {
            client.close(Disconnect::TimedOut);
        }
    }

    pub fn send_for_client(&mut self, client: &mut Client<Scripted>) {
        let is_connected = self.peers().contains(&SERVER);
        client.packets().filter(|_| is_connected).for_each(|packet| self.send(SERVER, &packet));
    }
}

/// The peer, if it is a real one that has not closed.
fn connection(api: &Gd<SceneMultiplayer>) -> Option<Gd<MultiplayerPeer>> {
    let peer = api.get_multiplayer_peer()?.try_cast::<OfflineMultiplayerPeer>().err()?;
    (peer.get_connection_status() != ConnectionStatus::DISCONNECTED).then_some(peer)
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.api.disconnect("peer_packet", &self.listener);
    }
}
