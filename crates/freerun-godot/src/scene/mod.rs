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
use freerun::{Contact, Moment, World};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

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
