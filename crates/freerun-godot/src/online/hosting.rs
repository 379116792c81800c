//! A running server: one tick of it in each physics frame.

use super::Venue;
use super::cast::{Cast, id_of};
use super::peer::Peer;
use crate::character::{InputReader, Role};
use crate::convert::{point, vector};
use crate::driver::{self, Runner};
use crate::errors::{Outcome, attempt};
use crate::scene::Change;
use crate::tuning::{self, FreerunTuning};
use freerun::limits::MAX_COORDINATE;
use freerun::{BodyKey, DVec3, Effect, Layers, Pose, State, Vec3};
use freerun_net::udp::ServerSocket;
use freerun_net::{PlayerId, Server, ServerConfig, ServerEvent};
use freerun_script::Scripted;
use godot::classes::Engine;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;

/// The nodes in this group are where players start.
const SPAWN_GROUP: &str = "freerun_spawn";
const LATE_INPUTS: Duration = Duration::from_secs(1);

pub enum Link {
    Udp(Box<ServerSocket>),
    Peer(Peer),
}

pub struct Settings {
    pub tuning: Option<Gd<FreerunTuning>>,
    pub max_players: usize,
    pub fall_limit: f64,
    pub late_inputs: bool,
}

pub struct Hosting {
    pub server: Option<Server<Scripted>>,
    pub link: Link,
    pub cast: Cast,
    pub settings: Settings,
    /// The [`tuning::epoch`] that the server's tuning is from, and that tuning.
    pub epoch: Option<u64>,
    tuning: Option<freerun::Tuning<Scripted>>,
    /// The players without a client, whether or not they have a character yet.
    locals: BTreeMap<PlayerId, Role>,
    venue: Venue,
    spawns: Vec<(DVec3, Vec3)>,
    /// The latest pose of each body that has moved. It may have come before the body was inserted.
    poses: BTreeMap<BodyKey, Pose>,
    input: InputReader,
}

impl Hosting {
    pub fn new(
        node: &Gd<Node>,
        template: Option<Gd<PackedScene>>,
        settings: Settings,
        link: impl FnOnce() -> Outcome<Link>,
    ) -> Outcome<Self> {
        let venue = Venue::around(node)?;
        // A mistake in the settings is the caller's to hear of, and not a later tick's.
        Server::new(tuning::rules(settings.tuning.as_ref())?, settings.config(0))?;
        Ok(Self {
            server: None,
            cast: Cast::new(node.instance_id(), template, venue.scene.clone())?,
            link: link()?,
            settings,
            epoch: None,
            tuning: None,
            locals: BTreeMap::new(),
            venue,
            spawns: Vec::new(),
            poses: BTreeMap::new(),
            input: InputReader::default(),
        })
    }

    pub fn add_local(&mut self, player: PlayerId, role: Role) -> Outcome {
        if self.locals.contains_key(&player)
            || self.server.as_ref().is_some_and(|server| server.is_connected(player))
        {
            return Err(format!("player {} is already here", id_of(player)).into());
        }
        self.locals.insert(player, role);
        Ok(())
    }

    pub fn remove(&mut self, player: PlayerId, reason: &str) {
        match (self.locals.remove(&player), &mut self.server) {
            (Some(_), Some(server)) => server.remove(player),
            (None, Some(server)) => server.kick(player, reason),
            (_, None) => {}
        }
    }

    fn start(&mut self) -> Outcome<Server<Scripted>> {
        self.spawns = self.find_spawns();
        let config = self.settings.config(self.venue.scene.world.borrow().fingerprint());
        let config = self
            .spawns
            .iter()
            .fold(config, |config, &(feet, facing)| config.with_spawn(feet, facing));
        let rules = tuning::rules(self.settings.tuning.as_ref())?;
        self.tuning = Some(rules.tuning().clone());
        Ok(Server::new(rules, config)?)
    }

    /// The marked nodes, or else the level file's own, or else the origin.
    fn find_spawns(&self) -> Vec<(DVec3, Vec3)> {
        let marked =
            driver::tree().map(|tree| tree.get_nodes_in_group(SPAWN_GROUP)).unwrap_or_default();
        let marked = marked
            .iter_shared()
            .filter_map(|node| Some(node.try_cast::<Node3D>().ok()?.get_global_transform()));
        let mut spawns: Vec<_> =
            marked.map(|place| (point(place.origin), -vector(place.basis.col_c()))).collect();
        let level = self.venue.scene.mirror.borrow().levels().find_map(|node| node.bind().level());
        match level {
            _ if !spawns.is_empty() => {}
            Some(level) => {
                spawns.extend(level.spawns().iter().map(|spawn| (spawn.position, spawn.facing())))
            }
            None => spawns.push((DVec3::ZERO, -Vec3::Z)),
        }
        spawns
    }

    fn follow_scene(&mut self, server: &mut Server<Scripted>, changes: Vec<Change>) {
        for change in changes {
            match change {
                Change::Insert(key, body, _) => {
                    self.poses.remove(&key);
                    attempt(|| Ok(server.insert_body(key, *body).map(drop)?));
                }
                Change::Move(key, pose) => drop(self.poses.insert(key, pose)),
                Change::Remove(key) => drop((self.poses.remove(&key), server.remove_body(key))),
            }
        }
        self.poses.retain(|key, pose| server.move_body(*key, *pose).is_ok());
    }

    fn follow_tuning(&mut self, server: &mut Server<Scripted>) -> Outcome {
        if self.epoch.replace(tuning::epoch()) != self.epoch {
            let rules = tuning::rules(self.settings.tuning.as_ref())?;
            if self.tuning.replace(rules.tuning().clone()) != self.tuning {
                server.set_tuning(rules.tuning().clone())?;
            }
        }
        Ok(())
    }

    fn spawn_locals(&mut self, server: &mut Server<Scripted>) {
        self.locals.retain(|&player, _| {
            server.player(player).is_some()
                || attempt(|| {
                    let (feet, facing) = self.spawns[server.players().count() % self.spawns.len()];
                    server
                        .add_local(player, State::new(feet, server.rules()).with_facing(facing))?;
                    Ok(true)
                })
        });
    }

    /// Passes on what scripts and the Input Map have asked of each character.
    fn take_orders(&mut self, server: &mut Server<Scripted>) {
        self.input.begin();
        for (player, actor) in self.cast.actors() {
            actor.read_input(&mut self.input);
            actor.follow_node();
            let data = &mut *actor.data.borrow_mut();
            if data.role != Role::Guest {
                _ = server.drive(player, data.next_input(&*self.venue.scene.world.borrow()));
            }
            for effect in data.effects.drain(..) {
                // A client that is told ahead of time predicts the effect, and is not corrected.
                _ = match data.role {
                    Role::Guest => server.announce(player, effect).map(drop),
                    _ => server.apply(player, effect),
                };
            }
            for (key, value) in data.memories.drain(..) {
                _ = server.game_state_mut(player).map(|memory| memory.set(&key, value));
            }
        }
    }

    fn show(&mut self, server: &Server<Scripted>) {
        let (scene, rules) = (&self.venue.scene, server.rules());
        scene.moment.set(rules.moment(server.tick()));
        self.cast.retain(|player| server.player(player).is_some());
        for player in server.players() {
            let role = self.locals.get(&player.id()).copied().unwrap_or(Role::Guest);
            let actor = self.cast.show(player.id(), role, player.state().appearance(rules));
            {
                let data = &mut *actor.data.borrow_mut();
                if data.state.replace(player.state().clone()).is_none()
                    && data.layers != [Layers::DEFAULT, Layers::ALL]
                {
                    data.effects.push(Effect::layers(data.layers[0], data.layers[1]));
                }
                data.rules = rules.clone();
                player.contacts().clone_into(&mut data.contacts);
                scene.touch(&data.contacts, data.push_force * rules.dt());
            }
            player.events().iter().for_each(|event| actor.emit(event, scene));
            driver::later(move || actor.place());
        }
    }

    fn report(&self, event: ServerEvent) {
        let id = |player| id_of(player).to_variant();
        let (signal, arguments) = match event {
            ServerEvent::Joined { player, .. } => ("player_joined", vec![id(player)]),
            ServerEvent::Left { player, reason, .. } => {
                ("player_left", vec![id(player), reason.to_string().to_variant()])
            }
            ServerEvent::Refused { player, reason, .. } => {
                ("player_refused", vec![id(player), reason.to_string().to_variant()])
            }
            ServerEvent::Message { player, bytes, .. } => {
                ("message_received", vec![id(player), PackedByteArray::from(bytes).to_variant()])
            }
            _ => return,
        };
        driver::emit(self.cast.parent, signal, arguments);
    }

    fn send(&mut self, server: &mut Server<Scripted>) {
        match &mut self.link {
            Link::Udp(socket) => socket.send(server),
            Link::Peer(peer) => peer.send_for_server(server),
        }
    }
}

impl Settings {
    fn config(&self, level: u64) -> ServerConfig {
        let far = MAX_COORDINATE;
        ServerConfig::new(level)
            .with_predicted_contact(true)
            .with_max_players(self.max_players)
            .with_bounds([-far, self.fall_limit, -far], [far; 3])
            .with_late_inputs(if self.late_inputs { LATE_INPUTS } else { Duration::ZERO })
    }
}

impl Runner for Hosting {
    fn tick(&mut self) {
        let first = self.venue.settle();
        if first.is_some() {
            self.server = attempt(|| self.start().map(Some));
        }
        let Some(mut server) = self.server.take() else { return };
        let changes = first.unwrap_or_else(|| self.venue.scene.mirror.borrow_mut().changes());
        self.follow_scene(&mut server, changes);
        attempt(|| self.follow_tuning(&mut server));
        match &mut self.link {
            Link::Udp(socket) => socket.receive(&mut server),
            Link::Peer(peer) => peer.give_server(&mut server),
        }
        self.spawn_locals(&mut server);
        self.take_orders(&mut server);
        server.step_in(&mut self.venue.scene.world.borrow_mut());
        self.show(&server);
        server.events().for_each(|event| self.report(event));
        self.send(&mut server);
        self.server = Some(server);
    }

    fn frame(&mut self, delta: f64) {
        let Some(server) = &self.server else { return };
        let share = Engine::singleton().get_physics_interpolation_fraction();
        self.venue.scene.draw_level(server.tick() as f64 - 1.0 + share);
        for (_, actor) in self.cast.actors() {
            actor.draw(share as f32, delta as f32);
        }
    }
}

impl Drop for Hosting {
    fn drop(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.shut_down();
            self.send(&mut server);
        }
    }
}
