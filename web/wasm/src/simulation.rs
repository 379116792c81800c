//! Characters that are stepped together. JavaScript knows each by its index.

use crate::Fields;
use crate::exchange::{self, Writer};
use crate::figure::{RawFigure, write_motion};
use crate::tuning::RawTuning;
use crate::world::RawWorld;
use crate::{Result, report};
use freerun::tuning::Others;
use freerun::{Appearance, BodyKey, Crowd, Effect, Event, Rules, Scratch, State, Vec3};
use freerun_script::{Controls, Scripted};
use freerun_wasm_step::step;
use wasm_bindgen::prelude::*;

/// Ticks between clearings of the world's history.
const FORGET_EVERY: u64 = 256;

struct Character {
    state: State<Scripted>,
    scratch: Scratch<Scripted>,
    controls: Controls,
    held: u32,
    effects: Vec<Effect>,
    events: Vec<Event<Scripted>>,
    /// How it looked a tick ago, if a frame is to be drawn in between.
    before: Option<Appearance<Scripted>>,
}

#[wasm_bindgen]
pub struct RawSimulation {
    rules: Rules<Scripted>,
    characters: Vec<Character>,
    crowd: Crowd,
    next_key: u64,
    tick: u64,
}

#[wasm_bindgen]
impl RawSimulation {
    pub fn of(world: &mut RawWorld, tuning: &RawTuning, tick_rate: u32) -> Result<Self> {
        let rules = Rules::new(tuning.0.clone(), tick_rate)?;
        world.now = rules.moment(0);
        world.shown = 0.0;
        Ok(Self { rules, characters: Vec::new(), crowd: Crowd::default(), next_key: 0, tick: 0 })
    }

    pub fn retune(&mut self, tuning: &RawTuning) -> Result {
        self.rules = Rules::new(tuning.0.clone(), self.rules.tick_rate())?;
        Ok(())
    }

    /// Adds a character after the others.
    pub fn spawn(&mut self, options: &str) -> Result {
        let mut fields = Fields::parse(options)?;
        let mut state = State::new(fields.need::<[f64; 3]>("position")?, &self.rules)
            .with_key(BodyKey(self.next_key))
            .with_tick(self.tick);
        if let Some(yaw) = fields.take("yaw")? {
            state = state.with_facing(Vec3::from_yaw(yaw));
        }
        if let Some(velocity) = fields.take::<[f32; 3]>("velocity")? {
            Effect::set_velocity(velocity).validate()?;
            state = state.with_velocity(velocity);
        }
        if let Some(profile) = fields.take::<String>("profile")? {
            state = state.with_profile(&profile, &self.rules)?;
        }
        fields.finish()?;
        state.validate()?;
        self.next_key += 1;
        self.characters.push(Character {
            state,
            scratch: Scratch::default(),
            controls: Controls::default(),
            held: 0,
            effects: Vec::new(),
            events: Vec::new(),
            before: None,
        });
        Ok(())
    }

    /// The characters after it move up by one.
    pub fn remove(&mut self, index: usize) {
        self.characters.remove(index);
    }

    /// Reads the stick and the look. `pressed` has the buttons that went down since the last call.
    pub fn control(&mut self, index: usize, held: u32, pressed: u32) {
        let character = &mut self.characters[index];
        let controls = &mut character.controls;
        exchange::steer(controls);
        if pressed != 0 {
            controls.set_buttons(held & !pressed);
            controls.set_buttons(held | pressed);
        }
        if pressed != 0 || held != character.held {
            controls.set_buttons(held);
            character.held = held;
        }
    }

    pub fn apply(&mut self, index: usize, kind: &str, name: &str, numbers: &[f64]) -> Result {
        let effect = freerun_script::effect(kind, name, numbers)?;
        self.rules.check(&effect)?;
        self.characters[index].effects.push(effect);
        Ok(())
    }

    pub fn forget_events(&mut self) {
        self.characters.iter_mut().for_each(|character| character.events.clear());
    }

    pub fn step(&mut self, world: &mut RawWorld, is_drawn: bool) {
        let Self { rules, characters, crowd, .. } = self;
        let tuning = rules.tuning();
        let may_meet = tuning.body.others != Others::Ignore || !tuning.profiles.is_empty();
        if may_meet {
            crowd.fill(characters.iter().map(|character| character.state.capsule(rules)));
        }
        self.tick += 1;
        world.now = rules.moment(self.tick);
        world.shown = world.now.tick as f64;
        for character in characters {
            let Character { state, scratch, controls, effects, .. } = character;
            character.before = is_drawn.then(|| state.appearance(rules));
            match may_meet {
                true => step(state, controls, effects, rules, &crowd.within(&world.world), scratch),
                false => step(state, controls, effects, rules, &world.world, scratch),
            }
            effects.clear();
            for event in scratch.events() {
                if let Event::Triggered { body, .. } = *event {
                    world.world.trigger(world.now, body);
                }
                character.events.push(event.clone());
            }
        }
        if world.now.tick.is_multiple_of(FORGET_EVERY) {
            world.world.forget_before(world.now.tick - 1);
        }
    }

    /// Writes where a character is and how it moves.
    pub fn motion(&self, index: usize) {
        write_motion(&self.characters[index].state, &mut Writer::default());
    }

    /// Reads how far this frame is from the tick before to the latest one.
    pub fn show_world(&self, world: &mut RawWorld) {
        world.shown = (self.tick as f64 - 1.0 + exchange::number(0)).max(0.0);
    }

    /// Reads that share and the frame's seconds, and writes a character's frame.
    pub fn show(&self, index: usize, figure: &mut RawFigure) {
        let [share, seconds] = [0, 1].map(|at| exchange::number(at) as f32);
        let Character { state, controls, before, .. } = &self.characters[index];
        let now = state.appearance(&self.rules);
        let mut seen = before.as_ref().map(|before| before.lerp(&now, share)).unwrap_or(now);
        // The look answers at the frame rate, without waiting for a tick.
        let input = controls.peek();
        (seen.yaw, seen.pitch) = (input.yaw(), input.pitch());
        figure.show(seen, Some(state), &self.rules, seconds);
    }

    pub fn events(&self, index: usize) -> Option<String> {
        let events = &self.characters[index].events;
        let list = || events.iter().map(report::event).collect::<serde_json::Value>().to_string();
        (!events.is_empty()).then(list)
    }

    pub fn can_hook(&self, index: usize, world: &RawWorld) -> bool {
        let Character { state, controls, .. } = &self.characters[index];
        state.hook_target(&controls.peek(), &self.rules, &world.world).is_some()
    }

    pub fn hash(&self, index: usize) -> u64 {
        self.characters[index].state.hash()
    }

    pub fn save(&self, index: usize) -> Result<Vec<u8>> {
        Ok(self.characters[index].state.to_bytes()?)
    }

    /// The character keeps its key and its tick, which are this simulation's.
    pub fn restore(&mut self, index: usize, bytes: &[u8]) -> Result {
        let Character { state, before, .. } = &mut self.characters[index];
        *state = State::from_bytes(bytes)?.with_key(state.key()).with_tick(state.tick());
        *before = None;
        Ok(())
    }

    pub fn recall(&self, index: usize, name: &str) -> Result {
        Writer::default().value(self.characters[index].state.game.get(name)?);
        Ok(())
    }

    pub fn remember(&mut self, index: usize, name: &str) -> Result {
        Ok(self.characters[index].state.game.set(name, exchange::value())?)
    }
}
