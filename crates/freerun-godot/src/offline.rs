//! Steps the characters that belong to no server: one group for each `World3D`.

use crate::character::{Actor, InputReader};
use crate::driver::{self, Runner};
use crate::scene::{Change, Scene};
use freerun::tuning::Others;
use freerun::{BodyKey, Crowd, Event, Geometry, Moment};
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

thread_local! {
    static GROUPS: RefCell<HashMap<InstanceId, Rc<RefCell<Group>>>> = RefCell::default();
    /// A character may come while its group is being stepped, so it waits here.
    static ARRIVALS: RefCell<Vec<(InstanceId, Rc<Actor>)>> = RefCell::default();
}

/// Has a character stepped for as long as it is in this world.
pub fn add(world: InstanceId, actor: Rc<Actor>) {
    GROUPS.with_borrow_mut(|groups| {
        groups.entry(world).or_insert_with(|| driver::run(Group::new(world)));
    });
    ARRIVALS.with_borrow_mut(|arrivals| arrivals.push((world, actor)));
}

/// A group outlasts its characters, so that a respawn does not read the whole scene again.
pub fn drop_unused() {
    let awaited = ARRIVALS.with_borrow(|arrivals| !arrivals.is_empty());
    GROUPS.with_borrow_mut(|groups| groups.retain(|_, group| awaited || group.borrow().is_used()));
}

pub fn shut_down() {
    drop((GROUPS.take(), ARRIVALS.take()));
}

struct Group {
    world: InstanceId,
    scene: Rc<Scene>,
    actors: Vec<(BodyKey, Rc<Actor>)>,
    /// Those that are not paused.
    active: Vec<(BodyKey, Rc<Actor>)>,
    next_key: u64,
    tick: u64,
    crowd: Crowd,
    input: InputReader,
}

impl Group {
    fn new(world: InstanceId) -> Self {
        Self {
            world,
            scene: Scene::new(world),
            actors: Vec::new(),
            active: Vec::new(),
            next_key: 0,
            tick: 0,
            crowd: Crowd::default(),
            input: InputReader::default(),
        }
    }

    fn is_used(&self) -> bool {
        !self.actors.is_empty() || !self.scene.mirror.borrow().is_empty()
    }

    fn call_roll(&mut self) {
        ARRIVALS.with_borrow_mut(|arrivals| {
            for (_, actor) in arrivals.extract_if(.., |(world, _)| *world == self.world) {
                if !self.actors.iter().any(|(_, known)| Rc::ptr_eq(known, &actor)) {
                    self.actors.push((BodyKey(self.next_key), actor));
                    self.next_key += 1;
                }
            }
        });
        self.actors.retain(|(_, actor)| actor.is_in(self.world));
        self.active.clear();
        self.active.extend(self.actors.iter().filter(|(_, actor)| actor.can_process()).cloned());
    }

    fn follow_scene(&self, moment: Moment) {
        let mut world = self.scene.world.borrow_mut();
        for change in self.scene.mirror.borrow_mut().changes() {
            // The mirror has checked each body and each pose.
            match change {
                Change::Insert(key, body, _) => {
                    world.remove(key);
                    _ = world.insert(key, *body);
                }
                Change::Move(key, pose) => _ = world.set_pose(moment.tick, key, pose),
                Change::Remove(key) => _ = world.remove(key),
            }
        }
        if moment.tick.is_multiple_of(moment.tick_rate.into()) {
            world.forget_before(moment.tick.saturating_sub(1));
        }
    }

    /// Returns whether any of them meets the others.
    fn prepare(&mut self) -> bool {
        self.input.begin();
        let mut meets = false;
        for (key, actor) in &self.active {
            actor.read_input(&mut self.input);
            actor.follow_node();
            let mut data = actor.data.borrow_mut();
            data.prepare_offline(*key, self.tick - 1, &self.scene);
            meets |= data.tuning_now().body.others != Others::Ignore;
        }
        meets
    }
}

impl Runner for Group {
    fn tick(&mut self) {
        self.call_roll();
        self.tick += u64::from(!self.active.is_empty());
        let moment = Moment::new(self.tick, driver::tick_rate());
        self.scene.moment.set(moment);
        self.follow_scene(moment);
        let meets = self.prepare();
        if meets {
            let capsules =
                self.actors.iter().filter_map(|(_, actor)| actor.data.borrow().capsule());
            self.crowd.fill(capsules);
        }
        let mut triggered = Vec::new();
        {
            let world = self.scene.world.borrow();
            let crowded = self.crowd.within(&*world);
            let geometry: &dyn Geometry = if meets { &crowded } else { &*world };
            for (_, actor) in &self.active {
                actor.step(geometry, &self.scene, |event| {
                    if let Event::Triggered { body, .. } = event {
                        triggered.push(*body);
                    }
                });
            }
        }
        for body in triggered {
            self.scene.world.borrow_mut().trigger(moment, body);
        }
    }

    fn frame(&mut self, delta: f64) {
        if self.active.is_empty() {
            return;
        }
        let share = Engine::singleton().get_physics_interpolation_fraction();
        self.scene.draw_level(self.tick as f64 - 1.0 + share);
        for (_, actor) in &self.active {
            actor.draw(share as f32, delta as f32);
        }
    }
}
