//! The one hidden node that runs everything.
//!
//! It ticks after the game's `_physics_process`, so input and platforms are this tick's. It draws
//! before the game's `_process`, so cues are this frame's. Scripts that extend our nodes cannot
//! shadow it, and any number of characters cost one call from the engine.

use crate::{moves, offline, scene, tuning};
use godot::classes::Engine;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// Far from the priorities that games give their own nodes.
const PRIORITY: i32 = 1 << 20;

/// A scene's characters, a server or a client.
pub trait Runner {
    fn tick(&mut self);
    fn frame(&mut self, delta: f64);
}

thread_local! {
    static DRIVER: Cell<Option<InstanceId>> = const { Cell::new(None) };
    static RUNNERS: RefCell<Vec<Weak<RefCell<dyn Runner>>>> = RefCell::default();
    static LATER: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
}

/// Runs it for as long as someone keeps it.
pub fn run<R: Runner + 'static>(runner: R) -> Rc<RefCell<R>> {
    driver();
    let runner = Rc::new(RefCell::new(runner));
    let weak = Rc::downgrade(&runner);
    RUNNERS.with_borrow_mut(|runners| runners.push(weak));
    runner
}

/// Does something that may run the game's scripts, once nothing is borrowed.
pub fn later(action: impl FnOnce() + 'static) {
    LATER.with_borrow_mut(|later| later.push_back(Box::new(action)));
}

/// Emits a signal [`later`], unless its object has been freed by then.
pub fn emit(object: InstanceId, signal: &'static str, arguments: Vec<Variant>) {
    later(move || {
        if let Ok(mut object) = Gd::<Object>::try_from_instance_id(object) {
            object.emit_signal(signal, &arguments);
        }
    });
}

pub fn tick_rate() -> u32 {
    Engine::singleton().get_physics_ticks_per_second() as u32
}

pub fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// The driver, which is made when it is first needed. There is none before there is a tree.
pub fn driver() -> Option<Gd<Node>> {
    if let Some(driver) = DRIVER.get().and_then(|id| Gd::try_from_instance_id(id).ok()) {
        return Some(driver);
    }
    let mut tree = tree()?;
    let mut driver = FreerunDriver::new_alloc().upcast::<Node>();
    DRIVER.set(Some(driver.instance_id()));
    driver.set_name("Freerun");
    driver.set_process_mode(ProcessMode::ALWAYS);
    driver.set_physics_process_priority(PRIORITY);
    driver.set_process_priority(-PRIORITY);
    for signal in ["node_added", "node_removed"] {
        tree.connect(signal, &driver.callable("note_node"));
    }
    // The root may be busy adding the very node that asks for the driver.
    tree.get_root()?.call_deferred("add_child", vslice![driver, false, InternalMode::BACK]);
    Some(driver)
}

/// Lets go of every Godot object, while Godot is still there to take them.
pub fn shut_down() {
    drop((LATER.take(), RUNNERS.take()));
    offline::shut_down();
    moves::shut_down();
}

fn each_runner(mut action: impl FnMut(&mut dyn Runner)) {
    RUNNERS.with_borrow_mut(|runners| runners.retain(|runner| runner.strong_count() > 0));
    for index in 0..RUNNERS.with_borrow(Vec::len) {
        if let Some(runner) = RUNNERS.with_borrow(|runners| runners.get(index)?.upgrade()) {
            action(&mut *runner.borrow_mut());
        }
    }
    while let Some(action) = LATER.with_borrow_mut(VecDeque::pop_front) {
        action();
    }
}

#[derive(GodotClass)]
#[class(init, base = Node, internal)]
struct FreerunDriver {
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunDriver {
    #[func(gd_self)]
    fn physics_process(_this: Gd<Self>, _delta: f64) {
        tuning::follow_tick_rate();
        each_runner(|runner| runner.tick());
        offline::drop_unused();
    }

    #[func(gd_self)]
    fn process(_this: Gd<Self>, delta: f64) {
        each_runner(|runner| runner.frame(delta));
    }

    #[func(gd_self)]
    fn exit_tree(_this: Gd<Self>) {
        shut_down();
    }
}

#[godot_api]
impl FreerunDriver {
    #[func(gd_self)]
    fn note_node(_this: Gd<Self>, node: Gd<Node>) {
        scene::note_node(node);
    }

    #[func(gd_self)]
    fn note_shape(_this: Gd<Self>, shape: i64) {
        scene::note_shape(InstanceId::try_from_i64(shape));
    }
}
