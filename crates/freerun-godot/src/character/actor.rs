//! What lies behind a character's node. Its group, server or client shares it with the node.

use super::input::{InputReader, Mapped};
use super::presence::Presence;
use super::signals;
use crate::convert::{IntoGodot, point};
use crate::errors::{Outcome, attempt};
use crate::scene::Scene;
use crate::tuning::{self, FreerunTuning};
use freerun::{
    Appearance, BodyKey, Capsule, Contact, DVec3, Effect, Event, Geometry, Layers, Pose, Quat,
    Rules, Scratch, State, Tuning, Vec3, View, step,
};
use freerun_script::{Controls, Memory, Scripted, Value};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// A node that is moved by less than this, in metres, is not teleported.
const SAME_PLACE: f32 = 1e-3;

/// Who steps a character, and whose input it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Offline,
    /// On a server: the player who hosts, a bot, and a client's player.
    Host,
    Bot,
    Guest,
    /// On a client: its own player, and another.
    Predicted,
    Remote,
}

impl Role {
    /// Whether the person at this machine may be playing it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Offline | Self::Host | Self::Predicted)
    }

    pub fn is_on_client(self) -> bool {
        matches!(self, Self::Predicted | Self::Remote)
    }
}

/// Its two halves are borrowed apart, since a move may free the node in the middle of a step.
#[derive(Default)]
pub struct Actor {
    pub presence: RefCell<Option<Presence>>,
    pub data: RefCell<Data>,
}

pub struct Data {
    pub role: Role,
    pub player: i64,
    pub tuning: Option<Gd<FreerunTuning>>,
    pub layers: [Layers; 2],
    pub push_force: f32,
    pub use_input_map: bool,
    pub figure: NodePath,
    pub controls: Controls,
    /// These wait for the next tick.
    pub effects: Vec<Effect>,
    pub memories: Vec<(String, Value)>,
    pub rules: Rules<Scripted>,
    /// The [`tuning::epoch`] at which the rules were made.
    pub epoch: Option<u64>,
    pub state: Option<State<Scripted>>,
    /// At the tick before, and at the latest.
    pub seen: [Appearance<Scripted>; 2],
    pub contacts: Vec<Contact>,
    pub scene: Option<Rc<Scene>>,
    /// There is none until someone asks for cues, so bots and servers do not pay for one.
    pub view: Option<View>,
    /// Where the next state starts.
    start: DVec3,
    /// The node's local and global transform as we left them, to tell what a script has done since.
    placed: Option<[Transform3D; 2]>,
    script: u64,
    mapped: Mapped,
    scratch: Scratch<Scripted>,
}

impl Default for Data {
    fn default() -> Self {
        Self {
            role: Role::Offline,
            player: 0,
            tuning: None,
            layers: [Layers::DEFAULT; 2],
            push_force: 1000.0,
            use_input_map: true,
            figure: NodePath::default(),
            controls: Controls::default(),
            effects: Vec::new(),
            memories: Vec::new(),
            rules: tuning::default_rules(),
            epoch: None,
            state: None,
            seen: Default::default(),
            contacts: Vec::new(),
            scene: None,
            view: None,
            start: DVec3::ZERO,
            placed: None,
            script: 0,
            mapped: Mapped::default(),
            scratch: Scratch::default(),
        }
    }
}

impl Data {
    /// Makes an offline character's rules again if a tuning, the moves or the tick rate have changed.
    pub fn refresh_rules(&mut self) {
        let epoch = Some(tuning::epoch());
        if self.role == Role::Offline && std::mem::replace(&mut self.epoch, epoch) != epoch {
            attempt(|| tuning::rules(self.tuning.as_ref()).map(|rules| self.rules = rules));
        }
    }

    /// Letting go of the Input Map also lets go of whatever it was holding, as a menu needs.
    pub fn follow_input_map(&mut self, enabled: bool) {
        if std::mem::replace(&mut self.use_input_map, enabled) && !enabled {
            std::mem::take(&mut self.mapped).release(&mut self.controls);
        }
    }

    pub fn tuning_now(&self) -> &Tuning<Scripted> {
        self.rules.for_profile(self.seen[1].profile).tuning()
    }

    pub fn capsule(&self) -> Option<Capsule> {
        Some(self.state.as_ref()?.capsule(&self.rules))
    }

    pub fn apply(&mut self, effect: Effect) -> Outcome {
        self.check_authority()?;
        self.refresh_rules();
        self.rules.check(&effect)?;
        self.effects.push(effect);
        Ok(())
    }

    pub fn remember(&mut self, key: String, value: Value) -> Outcome {
        self.check_authority()?;
        Memory::default().set(&key, value)?;
        self.memories.push((key, value));
        Ok(())
    }

    fn check_authority(&self) -> Outcome {
        match self.role.is_on_client() {
            true => Err("online, only the server can push, place or change a character".into()),
            false => Ok(()),
        }
    }

    /// The velocity, with what scripts have done to it since the latest tick.
    pub fn velocity(&self) -> Vec3 {
        self.effects.iter().fold(self.seen[1].velocity, |sum, effect| match *effect {
            Effect::SetVelocity { velocity, .. } => velocity,
            Effect::Impulse { velocity, .. } => sum + velocity,
            Effect::Teleport { .. } => Vec3::ZERO,
            _ => sum,
        })
    }

    /// Makes sure that there is a state, with this key, at this tick.
    pub fn prepare_offline(&mut self, key: BodyKey, tick: u64, scene: &Rc<Scene>) {
        self.refresh_rules();
        if self.state.as_ref().is_none_or(|state| (state.key(), state.tick()) != (key, tick)) {
            let [member_of, collides_with] = self.layers;
            let new = || State::new(self.start, &self.rules).with_layers(member_of, collides_with);
            let state = self.state.take().unwrap_or_else(new).with_key(key).with_tick(tick);
            self.seen[1] = state.appearance(&self.rules);
            (self.state, self.scene) = (Some(state), Some(scene.clone()));
        }
        let script = crate::moves::generation();
        let Some(state) = &mut self.state else { return };
        if std::mem::replace(&mut self.script, script) != script {
            state.game = Memory::default();
        }
        self.memories.drain(..).for_each(|(key, value)| _ = state.game.set(&key, value));
    }

    /// Takes the next appearance, and keeps the one before to blend from.
    pub fn see(&mut self, seen: Appearance<Scripted>) {
        self.seen[0] = std::mem::replace(&mut self.seen[1], seen);
    }

    /// The view, which is kept up from now on.
    pub fn watch(&mut self) -> &View {
        if self.view.is_none() {
            let mut view = View::default();
            if self.scene.is_some() {
                view.update(&self.seen[1], self.tuning_now(), 0.0);
            }
            self.view = Some(view);
        }
        self.view.get_or_insert_default()
    }
}

impl Actor {
    pub fn is_in(&self, world: InstanceId) -> bool {
        self.presence.borrow().as_ref().is_some_and(|presence| presence.world == world)
    }

    pub fn can_process(&self) -> bool {
        self.presence.borrow().as_ref().is_some_and(|presence| presence.node.can_process())
    }

    pub fn read_input(&self, reader: &mut InputReader) {
        let data = &mut *self.data.borrow_mut();
        if data.use_input_map && data.role.is_local() {
            reader.drive(&mut data.mapped, &mut data.controls);
        }
    }

    /// Takes the first place and heading from the node, so that a `yaw` set in `_ready` comes after them.
    pub fn begin(&self) {
        if self.data.try_borrow().is_ok_and(|data| data.placed.is_none()) {
            self.follow_node();
        }
    }

    /// A script that has moved the node teleports the character, and one that has turned it turns the look.
    pub fn follow_node(&self) {
        let (presence, Ok(mut data)) = (self.presence.borrow(), self.data.try_borrow_mut()) else {
            return;
        };
        let Some(Presence { node, .. }) = &*presence else { return };
        let local = node.get_transform();
        if data.placed.is_some_and(|[before, _]| before == local) {
            return;
        }
        let global = node.get_global_transform();
        let before = data.placed.replace([local, global]).map(|[_, before]| before);
        if before.is_none() && data.role != Role::Offline {
            return;
        }
        let basis = before.map_or(Basis::IDENTITY, |before| before.basis);
        let (from, to, up) = (basis.col_c(), global.basis.col_c(), basis.col_b());
        let turn = from.cross(to).dot(up).atan2(from.dot(to));
        if turn.is_finite() {
            data.controls.yaw += turn.to_degrees();
        }
        // A node that was only given another parent is where it was, but for rounding.
        if before.is_some_and(|before| before.origin.distance_to(global.origin) < SAME_PLACE)
            || data.role.is_on_client()
        {
            return;
        }
        let feet = point(global.origin);
        attempt(|| {
            let teleport = Effect::teleport(feet);
            teleport.validate().map_err(|error| format!("{}: {error}", node.get_path()))?;
            match data.state {
                // A velocity that the script set in the same frame is meant to hold at the new place.
                Some(_) => data.effects.insert(0, teleport),
                None => data.start = feet,
            }
            Ok(())
        });
    }

    /// Steps an offline character.
    pub fn step(
        &self,
        geometry: &dyn Geometry,
        scene: &Scene,
        mut watch: impl FnMut(&Event<Scripted>),
    ) {
        {
            let data = &mut *self.data.borrow_mut();
            let Some(state) = &mut data.state else { return };
            let input = data.controls.take();
            for event in
                step(state, &input, &data.effects, &data.rules, geometry, &mut data.scratch)
            {
                watch(event);
                self.emit(event, scene);
            }
            let seen = state.appearance(&data.rules);
            data.see(seen);
            data.effects.clear();
            data.contacts.clear();
            data.contacts.extend(data.scratch.contacts());
            scene.touch(&data.contacts, data.push_force * data.rules.dt());
        }
        self.place();
    }

    pub fn emit(&self, event: &Event<Scripted>, scene: &Scene) {
        if let Some(presence) = &*self.presence.borrow() {
            signals::emit(presence.node.instance_id(), event, scene);
        }
    }

    /// Puts the node and its hitbox where the character is.
    pub fn place(&self) {
        let (mut node, transform) = {
            let (mut presence, data) = (self.presence.borrow_mut(), self.data.borrow());
            let (Some(presence), seen) = (&mut *presence, &data.seen[1]) else { return };
            let pose = Pose::new(seen.position, seen.frame * Quat::from_look(seen.body_yaw(), 0.0));
            let (transform, jumped) = (pose.godot(), data.seen[0].teleports != seen.teleports);
            presence.place_hitbox(transform, &seen.capsule(&data.rules), data.layers[0], jumped);
            (presence.node.clone(), transform)
        };
        node.set_global_transform(transform);
        if node.is_instance_valid() {
            let mut data = self.data.borrow_mut();
            data.placed = Some([node.get_transform(), transform]);
            if data.seen[0].teleports != data.seen[1].teleports {
                drop(data);
                node.reset_physics_interpolation();
            }
        }
    }

    /// Updates the cues and the figure, `share` of the way from the tick before to the latest.
    pub fn draw(&self, share: f32, delta: f32) {
        let (figure, pose) = {
            let data = &mut *self.data.borrow_mut();
            let has_figure = !data.figure.is_empty();
            if has_figure {
                data.watch();
            }
            let Some(view) = &mut data.view else { return };
            let mut seen = data.seen[0].lerp(&data.seen[1], share);
            if data.role.is_local() {
                (seen.yaw, seen.pitch) = (data.controls.yaw, data.controls.pitch);
            }
            let cues = view.update(&seen, data.rules.for_profile(seen.profile).tuning(), delta);
            let presence = self.presence.borrow();
            let node = presence.as_ref().filter(|_| has_figure).map(|presence| &presence.node);
            (node.and_then(|node| node.try_get_node_as::<Node3D>(&data.figure)), cues.body)
        };
        if let Some(mut figure) = figure {
            let scale = figure.get_scale();
            crate::camera::place_each_frame(&mut figure, pose.godot().scaled_local(scale));
        }
    }
}
