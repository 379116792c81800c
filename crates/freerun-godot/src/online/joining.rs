//! A running client: one update of it in each frame, since it keeps the server's time and not Godot's.

use super::Venue;
use super::cast::Cast;
use super::peer::Peer;
use crate::character::{InputReader, Role};
use crate::driver::{self, Runner};
use crate::errors::{Outcome, attempt};
use freerun::{Appearance, Input, World};
use freerun_net::udp::ClientSocket;
use freerun_net::{Client, ClientConfig, ClientEvent, PlayerId};
use freerun_script::Scripted;
use godot::classes::Engine;
use godot::prelude::*;
use std::time::Duration;

pub enum Link {
    Udp(Box<ClientSocket>),
    Peer(Peer),
}

pub struct Joining {
    pub client: Option<Client<Scripted>>,
    pub cast: Cast,
    link: Link,
    venue: Venue,
    /// The world as it was read, for a server that starts its level again.
    base: World,
    is_greeted: bool,
    input: InputReader,
}

impl Joining {
    pub fn new(
        node: &Gd<Node>,
        template: Option<Gd<PackedScene>>,
        link: impl FnOnce() -> Outcome<Link>,
    ) -> Outcome<Self> {
        let venue = Venue::around(node)?;
        let cast = Cast::new(node.instance_id(), template, venue.scene.clone())?;
        let (base, input) = (World::new(), InputReader::default());
        Ok(Self { client: None, cast, link: link()?, venue, base, is_greeted: false, input })
    }

    pub fn is_over(&self) -> bool {
        self.client.as_ref().is_some_and(|client| client.disconnected().is_some())
    }

    fn input(&mut self, client: &Client<Scripted>) -> Input<Scripted> {
        let Some(actor) = client.id().and_then(|id| self.cast.actor(id)) else {
            return Input::default();
        };
        self.input.begin();
        actor.read_input(&mut self.input);
        actor.follow_node();
        actor.data.borrow_mut().controls.take()
    }

    fn show(&mut self, client: &Client<Scripted>, delta: f32) {
        let Some(rules) = client.rules().filter(|_| client.disconnected().is_none()) else {
            return self.cast.retain(|_| false);
        };
        let scene = self.venue.scene.clone();
        scene.moment.set(rules.moment(client.time() as u64));
        let mut seen: Vec<(PlayerId, Appearance<Scripted>)> =
            client.others(&*scene.world.borrow()).collect();
        seen.extend(client.id().zip(client.appearance()));
        seen.sort_by_key(|(player, _)| *player);
        self.cast.retain(|player| seen.binary_search_by_key(&player, |(known, _)| *known).is_ok());
        for (player, seen) in seen {
            let is_own = client.id() == Some(player);
            let actor =
                self.cast.show(player, if is_own { Role::Predicted } else { Role::Remote }, seen);
            {
                let mut data = actor.data.borrow_mut();
                (data.rules, data.state) =
                    (rules.clone(), client.state().filter(|_| is_own).cloned());
            }
            driver::later(move || {
                actor.place();
                actor.draw(1.0, delta);
            });
        }
        scene.draw_level(client.time());
        client.bodies().for_each(|(key, pose)| scene.mirror.borrow().place(key, pose));
    }

    fn report(&mut self, client: &mut Client<Scripted>, event: ClientEvent<Scripted>) {
        let (scene, parent) = (&self.venue.scene, self.cast.parent);
        let emit = |player: Option<PlayerId>, event| {
            if let Some(actor) = player.and_then(|player| self.cast.actor(player)) {
                actor.emit(event, scene);
            }
        };
        match event {
            ClientEvent::Own(event) => emit(client.id(), &event),
            ClientEvent::Other(player, event) => emit(Some(player), &event),
            ClientEvent::Corrected { distance, .. } => {
                driver::emit(parent, "corrected", vec![distance.to_variant()])
            }
            ClientEvent::Message(bytes) => driver::emit(
                parent,
                "message_received",
                vec![PackedByteArray::from(bytes).to_variant()],
            ),
            ClientEvent::Disconnected(reason) => {
                driver::emit(parent, "disconnected", vec![reason.to_string().to_variant()])
            }
            ClientEvent::LoadLevel { .. } => {
                scene.world.replace(self.base.clone());
                client.level_loaded(self.base.fingerprint());
            }
            _ => {}
        }
    }

    fn send(&mut self, client: &mut Client<Scripted>) {
        match &mut self.link {
            Link::Udp(socket) => socket.send(client),
            Link::Peer(peer) => peer.send_for_client(client),
        }
    }
}

impl Runner for Joining {
    fn tick(&mut self) {
        if self.venue.settle().is_some() {
            self.base = self.venue.scene.world.borrow().clone();
            self.client =
                attempt(|| Ok(Some(Client::new(ClientConfig::new(self.base.fingerprint()))?)));
        } else if self.client.is_some() {
            // The server decides what is solid. This only keeps track of which node is which body.
            self.venue.scene.mirror.borrow_mut().changes();
        }
    }

    fn frame(&mut self, delta: f64) {
        let Some(mut client) = self.client.take_if(|client| client.disconnected().is_none()) else {
            return;
        };
        match &mut self.link {
            Link::Udp(socket) => socket.receive(&mut client),
            Link::Peer(peer) => peer.give_client(&mut client),
        }
        let elapsed = Duration::try_from_secs_f64(delta / Engine::singleton().get_time_scale())
            .unwrap_or_default();
        let input = self.input(&client);
        client.update_in(elapsed, input, &mut self.venue.scene.world.borrow_mut());
        if client.id().is_some() && !std::mem::replace(&mut self.is_greeted, true) {
            driver::emit(self.cast.parent, "connected", Vec::new());
        }
        self.show(&client, delta as f32);
        for event in client.events() {
            self.report(&mut client, event);
        }
        self.send(&mut client);
        self.client = Some(client);
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        if let Some(mut client) = self.client.take() {
            client.disconnect();
            self.send(&mut client);
        }
    }
}
