//! The predicting client with its login, as datagrams in and datagrams out.

use crate::exchange::{self, Writer};
use crate::figure::RawFigure;
use crate::world::RawWorld;
use crate::{Result, report};
use freerun::Appearance;
use freerun_net::{
    Client, ClientConfig, ClientEvent, Conditions, Delivery, Disconnect, Link, Login, PlayerId,
    Token,
};
use freerun_script::{Controls, Scripted};
use serde_json::{Value, json};
use std::time::Duration;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawClient {
    client: Client<Scripted>,
    login: Login,
    controls: Controls,
    now: Duration,
    frame: f32,
    /// Each way's added lag.
    up: Link,
    down: Link,
    others: Vec<(PlayerId, Appearance<Scripted>)>,
}

#[wasm_bindgen]
impl RawClient {
    pub fn of(token: Option<String>, spectator: bool) -> Result<Self> {
        let login = match token {
            Some(token) => Login::new(&token.parse::<Token>()?)?,
            None => Login::keyless()?,
        };
        let [up, down] = [0, 1].map(|seed| Link::new(Conditions::default(), seed));
        Ok(Self {
            client: Client::new(ClientConfig::any_level().with_spectator(spectator))?,
            login,
            controls: Controls::default(),
            now: Duration::ZERO,
            frame: 0.0,
            up,
            down,
            others: Vec::new(),
        })
    }

    pub fn set_lag(&mut self, seconds: f64) -> Result {
        let conditions =
            Conditions::default().with_round_trip(Duration::try_from_secs_f64(seconds)?);
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
        Ok(())
    }

    pub fn receive(&mut self, datagram: Vec<u8>) {
        self.down.send(self.now, datagram);
    }

    /// Reads the stick, the look and the frame's seconds. Returns whether the list of others changed.
    pub fn update(&mut self, world: &mut RawWorld, held: u32) -> bool {
        let Self { client, login, controls, now, up, others, .. } = self;
        let elapsed = Duration::try_from_secs_f64(exchange::number(4)).unwrap_or_default();
        *now += elapsed;
        self.frame = elapsed.as_secs_f32();
        exchange::steer(controls);
        controls.set_buttons(held);
        while let Some(mut datagram) = self.down.receive(*now) {
            login.receive(&mut datagram, client);
        }
        client.update_in(elapsed, controls.peek(), &mut world.world);
        login.send(*now, client, |datagram| up.send(*now, datagram.to_vec()));

        world.shown = client.time();
        if let Some(rules) = client.rules() {
            world.now = rules.moment(world.shown.ceil() as u64);
        }
        world.placed.clear();
        world.placed.extend(client.bodies());
        let before = std::mem::replace(others, client.others(&world.world).collect());
        !before.iter().map(|(id, _)| id).eq(others.iter().map(|(id, _)| id))
    }

    /// The next datagram to send. Once the connection is over, none waits for the added lag.
    pub fn outgoing(&mut self) -> Option<Vec<u8>> {
        self.up.receive(self.client.disconnected().map_or(self.now, |_| Duration::MAX))
    }

    /// Ends the connection: for a `reason` of the transport's, or because the player leaves.
    pub fn close(&mut self, reason: Option<String>) {
        let Self { client, login, now, up, .. } = self;
        client.close(reason.map_or(Disconnect::Left, Disconnect::Transport));
        login.send(*now, client, |datagram| up.send(*now, datagram.to_vec()));
    }

    pub fn level_loaded(&mut self, world: &RawWorld) {
        self.client.level_loaded(world.hash());
    }

    pub fn send(&mut self, message: &[u8], reliable: bool) -> Result {
        let delivery = if reliable { Delivery::Reliable } else { Delivery::Unreliable };
        Ok(self.client.send(delivery, message)?)
    }

    pub fn id(&self) -> Option<String> {
        self.client.id().map(|id| id.0.to_string())
    }

    pub fn other_ids(&self) -> Vec<String> {
        self.others.iter().map(|(id, _)| id.0.to_string()).collect()
    }

    /// Writes the player's frame, if it has a character.
    pub fn show_own(&self, figure: &mut RawFigure) -> bool {
        let shown = self.client.appearance().zip(self.client.rules());
        shown
            .map(|(seen, rules)| figure.show(seen, self.client.state(), rules, self.frame))
            .is_some()
    }

    pub fn show_other(&self, index: usize, figure: &mut RawFigure) {
        if let Some(rules) = self.client.rules() {
            figure.show(self.others[index].1.clone(), None, rules, self.frame);
        }
    }

    pub fn can_hook(&self, world: &RawWorld) -> bool {
        let (input, own) = (self.controls.peek(), self.client.state().zip(self.client.rules()));
        own.and_then(|(state, rules)| state.hook_target(&input, rules, &world.world)).is_some()
    }

    /// Writes a value of the player's memory.
    pub fn recall(&self, name: &str) -> Result {
        let memory = self.client.state().map(|state| state.game.clone()).unwrap_or_default();
        Writer::default().value(memory.get(name)?);
        Ok(())
    }

    /// Writes what `Client.readStats` reads.
    pub fn stats(&self) {
        let stats = self.client.stats();
        Writer::default().number(stats.corrections as f64).numbers(&[
            stats.largest_correction,
            stats.round_trip.as_secs_f32(),
            stats.loss,
            stats.up_bytes_per_second,
            stats.down_bytes_per_second,
        ]);
    }

    /// Takes the events, as JSON.
    pub fn events(&mut self) -> Option<String> {
        let events: Vec<Value> = self.client.events().filter_map(describe).collect();
        (!events.is_empty()).then(|| Value::from(events).to_string())
    }
}

fn describe(event: ClientEvent<Scripted>) -> Option<Value> {
    let id = |id: PlayerId| id.0.to_string();
    Some(match event {
        ClientEvent::Spawned => json!({ "kind": "spawned" }),
        ClientEvent::Despawned => json!({ "kind": "despawned" }),
        ClientEvent::Tuned => json!({ "kind": "tuned" }),
        ClientEvent::Own(event) => json!({ "kind": "own", "event": report::event(&event) }),
        ClientEvent::Undone(event) => json!({ "kind": "undone", "event": report::event(&event) }),
        ClientEvent::Other(player, event) => {
            json!({ "kind": "other", "player": id(player), "event": report::event(&event) })
        }
        ClientEvent::Appeared(player) => json!({ "kind": "appeared", "player": id(player) }),
        ClientEvent::Vanished(player) => json!({ "kind": "vanished", "player": id(player) }),
        ClientEvent::Corrected { distance, .. } => {
            json!({ "kind": "corrected", "distance": distance })
        }
        ClientEvent::Message(bytes) => json!({ "kind": "message", "bytes": bytes }),
        ClientEvent::LoadLevel { name, .. } => json!({ "kind": "level", "name": name }),
        ClientEvent::Disconnected(reason) => json!({
            "kind": "disconnected",
            "reason": reason.to_string(),
            "timedOut": reason == Disconnect::TimedOut,
        }),
        _ => return None,
    })
}
