//! The walker workload on other character controllers.
//!
//! A peer only moves a capsule by a velocity, so one small driver turns the walkers' orders into
//! velocities for all of them. Peers work in f32, and get the level moved to put the spawn point at
//! the origin.

#[cfg(jolt)]
mod jolt;
mod rapier;
pub mod recast;

use freerun::DVec3;
use freerun_files::Level;
use freerun_files::walkers::{self, Order, Sample, Walkers};
use rapier3d::math::Vector;

/// The `platformer` preset's numbers.
pub const CAPSULE: Capsule =
    Capsule { radius: 0.35, height: 1.8, step_height: 0.4, max_slope: 45.0 };
const SPEED: f32 = 6.0;
const GROUND_ACCELERATION: f32 = 60.0;
const AIR_ACCELERATION: f32 = 15.0;
const TAKE_OFF_SPEED: f32 = 6.86;
const GRAVITY: f32 = 20.0;
const TICK: f32 = 1.0 / walkers::TICK_RATE as f32;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Capsule {
    pub radius: f32,
    pub height: f32,
    step_height: f32,
    max_slope: f32,
}

/// A character controller with a level and some characters.
trait Controller {
    /// Puts a character at the origin, at rest.
    fn spawn(&mut self, walker: usize);
    /// Moves a character for one tick. Gives its feet, and whether they are on walkable ground.
    fn advance(&mut self, walker: usize, velocity: Vector) -> (Vector, bool);
}

/// A controller, ready to run the workload.
pub struct Peer {
    pub name: &'static str,
    controller: Box<dyn Controller>,
    origin: DVec3,
}

/// The peers in this build.
pub fn all(level: &Level, with_rapier: bool) -> anyhow::Result<Vec<Peer>> {
    let origin = level.spawn().position;
    let local = |corner: DVec3| origin.to(corner).to_array();
    let corners = crate::audit::solid_triangles(level);
    let triangles: Vec<_> = corners.map(|corners| corners.map(local)).collect();
    let peer = |name, controller| Peer { name, controller, origin };
    let mut peers = Vec::new();
    #[cfg(jolt)]
    peers.push(peer("Jolt", Box::new(jolt::Jolt::new(&triangles)?)));
    if with_rapier {
        peers.push(peer("Rapier", Box::new(rapier::Rapier::new(&triangles)?)));
    }
    Ok(peers)
}

#[derive(Clone, Copy, Default)]
struct Walker {
    velocity: Vector,
    grounded: bool,
}

impl Walker {
    fn obey(&mut self, order: Order) {
        let (sin, cos) = order.yaw.to_radians().sin_cos();
        let (acceleration, rising) = match (self.grounded, order.jump) {
            (true, true) => (GROUND_ACCELERATION, TAKE_OFF_SPEED),
            (true, false) if self.velocity.y <= 0.0 => (GROUND_ACCELERATION, 0.0),
            _ => (AIR_ACCELERATION, self.velocity.y),
        };
        let wanted = Vector::new(-sin, 0.0, -cos) * SPEED;
        let level = self.velocity.with_y(0.0);
        let level = level.move_towards(wanted, acceleration * TICK);
        self.velocity = level.with_y(rising - GRAVITY * TICK);
    }
}

impl Peer {
    /// Runs the workload as [`Walkers::run`] does.
    pub fn run(&mut self, workload: &Walkers, mut watch: impl FnMut(Sample)) {
        let mut walkers = [Walker::default(); walkers::COUNT];
        (0..walkers::COUNT).for_each(|index| self.controller.spawn(index));
        for orders in workload.orders() {
            for (index, (walker, &order)) in walkers.iter_mut().zip(orders).enumerate() {
                walker.obey(order);
                let (feet, grounded) = self.controller.advance(index, walker.velocity);
                walker.grounded = grounded;
                let feet = self.origin.offset(feet.to_array().into());
                let fell = workload.is_below_level(feet);
                watch(Sample { walker: index, feet, height: CAPSULE.height, grounded, fell });
                if fell {
                    *walker = Walker::default();
                    self.controller.spawn(index);
                }
            }
        }
    }
}
