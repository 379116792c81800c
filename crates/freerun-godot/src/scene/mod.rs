//! The scene as a level: Godot's bodies and areas, copied into a Freerun world.

mod labels;
mod mirror;
mod pieces;
mod push;
mod shapes;
mod source;

pub use labels::IGNORE;
pub use mirror::{Change, Kind, Mirror, note_node, note_shape};

use crate::driver;
use crate::errors::Outcome;
use freerun::{Contact, Moment, World};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// CSG builds its shapes a frame after it is added, so a scene that is read once waits this many ticks.
pub const SETTLING_TICKS: u8 = 2;

/// The `World3D` that a node is in.
pub fn world_of(node: &Gd<Node>) -> Outcome<InstanceId> {
    let viewport = node.is_inside_tree().then(|| node.get_viewport()).flatten();
    let world = viewport.and_then(|viewport| viewport.find_world_3d());
    Ok(world
        .ok_or_else(|| format!("the {} must be in the scene tree first", node.get_class()))?
        .instance_id())
}

/// One `World3D`, as characters meet it.
pub struct Scene {
    pub world: RefCell<World>,
    pub mirror: RefCell<Mirror>,
    /// The latest tick.
    pub moment: Cell<Moment>,
}

impl Scene {
    pub fn new(world: InstanceId) -> Rc<Self> {
        Rc::new(Self {
            world: RefCell::default(),
            mirror: RefCell::new(Mirror::new(world)),
            moment: Cell::new(Moment::new(0, driver::tick_rate())),
        })
    }

    /// Notes what a character has touched, and pushes rigid bodies with at most this impulse in all.
    pub fn touch(&self, contacts: &[Contact], mut impulse: f32) {
        let mut mirror = self.mirror.borrow_mut();
        for contact in contacts {
            if let Some(body) = mirror.touch(contact.id.body).filter(|_| contact.speed > 0.0) {
                impulse -= push::push(body, contact, impulse);
            }
        }
    }

    /// Puts the platforms and doors of level files where they are at a tick with a fraction.
    pub fn draw_level(&self, time: f64) {
        let (world, rate) = (self.world.borrow(), self.moment.get().tick_rate);
        for level in self.mirror.borrow().levels() {
            level.bind().draw(&world, time.max(0.0), rate);
        }
    }
}
