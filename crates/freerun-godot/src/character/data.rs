//! A character's settings, its state, and what waits for its next tick.

use super::input::Mapped;
use super::travel::Journey;
use crate::errors::{Outcome, attempt};
use crate::scene::Scene;
use crate::tuning::{self, FreerunTuning};
use freerun::{
    Appearance, BodyKey, Capsule, Contact, DVec3, Effect, Layers, Rules, Scratch, State, Tuning,
    Vec3, View,
};
use freerun_script::{Controls, Memory, Scripted, Value};
use godot::prelude::*;
use std::rc::Rc;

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

pub struct Data {
    pub role: Role,
    pub player: i64,
    pub tuning: Option<Gd<FreerunTuning>>,
    pub layers: [Layers; 2],
    pub push_force: f32,
    pub use_input_map: bool,
    pub figure: NodePath,
    pub controls: Controls,
    pub journey: Option<Box<Journey>>,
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
    pub(super) start: DVec3,
    /// The node's local and global transform as we left them, to tell what a script has done since.
    pub(super) placed: Option<[Transform3D; 2]>,
    script: u64,
    pub(super) mapped: Mapped,
    pub(super) scratch: Scratch<Scripted>,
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
            journey: None,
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
