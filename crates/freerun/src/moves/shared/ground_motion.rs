//! One tick on foot, and the ways of leaving the ground.

use crate::math::scalar::{max, min};
use crate::{Button, Character, Game, Reason, Vec3};

/// Speed along the stick counts as too much once it is this many times what was asked for.
const OVERSPEED: f32 = 1.001;

/// One tick on foot, before anything is hit. [`Character::plan_walk`] makes it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WalkPlan {
    /// How far the character would move, horizontally.
    pub displacement: Vec3,
    /// The horizontal velocity that it would end with.
    pub velocity: Vec3,
}

impl<G: Game> Character<'_, G> {
    /// Jumps, or is lifted by a force, if it should. Returns why the character is off the ground, if it is.
    ///
    /// It is the usual [`should_end`](crate::Move::should_end) of a mode on the ground.
    #[inline]
    pub fn leaves_ground(&mut self) -> Option<Reason> {
        if !self.is_grounded() {
            return Some("airborne");
        }
        if self.is_lifted() {
            self.launch(self.velocity());
            return Some("lifted");
        }
        self.try_jump().then_some("jump")
    }

    /// Whether the forces on it outweigh gravity.
    #[inline]
    pub(crate) fn is_lifted(&self) -> bool {
        self.force() != Vec3::ZERO && (self.force() + self.state().gravity()).dot(self.up()) > 0.0
    }

    /// The upright speed that the sprint button asks for.
    #[inline]
    pub(crate) fn top_speed(&self) -> f32 {
        let walk = &self.tuning().walk;
        self.speed_scale() * if self.held(Button::Sprint) { walk.sprint_speed } else { walk.speed }
    }

    /// Crouches or stands as the player asks, and works out this tick as the `walk` mode would.
    #[inline]
    pub fn plan_walk(&mut self) -> WalkPlan {
        self.crouch(self.held(Button::Crouch));
        let (walk, dt) = (&self.tuning().walk, self.dt());
        let (velocity, force) = (self.level(self.velocity()), self.force());
        let force = if force == Vec3::ZERO { force } else { self.paced(self.level(force)) };
        if self.is_staggered() {
            let displacement = (velocity + force * (0.5 * dt)) * dt;
            return WalkPlan { displacement, velocity: velocity + force * dt };
        }
        let crouched =
            self.held(Button::Crouch) || self.state().height() < self.tuning().body.height;
        let speed =
            if crouched { walk.crouch_speed * self.speed_scale() } else { self.top_speed() };
        let wish = self.wish();
        let target = self.paced(wish * speed) + force * walk.force_response;
        let change = target - velocity;
        if change.length_squared() < 1e-10 {
            return WalkPlan { displacement: target * dt, velocity: target };
        }
        let distance = change.length();
        let slowing =
            wish == Vec3::ZERO || velocity.dot(target) > OVERSPEED * target.length_squared();
        let rate = if slowing { walk.braking } else { walk.acceleration };
        // The target may be reached part of the way through the tick, and is then held.
        let changing = min(dt, distance / max(rate, 1e-9));
        let reached =
            if changing < dt { target } else { velocity + change * (rate * dt / distance) };
        let displacement = (velocity + reached) * (0.5 * changing) + reached * (dt - changing);
        WalkPlan { displacement, velocity: reached }
    }

    /// Walks as planned, as far as the world allows. The character may leave the ground.
    #[inline]
    pub fn follow_walk(&mut self, plan: &WalkPlan) {
        let velocity = self.along_ground(plan.velocity);
        self.set_velocity(velocity);
        let steep = self.is_on_steep_ground();
        self.stride(if steep { self.along_ground(plan.displacement) } else { plan.displacement });
        // Off the top of a ramp a walker drops; it is not thrown. Off its foot, it keeps sinking.
        if !self.is_grounded() {
            self.set_velocity(self.velocity() - self.up() * max(velocity.dot(self.up()), 0.0));
        }
    }

    /// As much of a horizontal speed or force as the ground allows: all of it, unless that is very steep.
    #[inline]
    fn paced(&self, horizontal: Vec3) -> Vec3 {
        if self.is_on_steep_ground() {
            self.level(self.onto_ground(horizontal, horizontal))
        } else {
            horizontal
        }
    }
}
