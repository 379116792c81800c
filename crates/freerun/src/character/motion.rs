//! The ways a move can displace the character.

use super::Character;
use crate::collision::{Fit, MAX_STRETCH};
use crate::limits::MAX_SPEED;
use crate::math::scalar::{max, min};
use crate::{Event, Game, Ground, Response, Travelled, Vec3};
use std::mem::take;

impl<G: Game> Character<'_, G> {
    /// Moves by `displacement` off the ground, sliding along what is hit.
    ///
    /// What was blocked is taken out of the velocity, so set that first. The character may land.
    pub fn travel(&mut self, displacement: Vec3, response: Response) -> Travelled {
        if self.is_pinned() {
            return Travelled::default();
        }
        let was_grounded = self.is_grounded();
        let displacement = self.adjusted(displacement);
        let (incoming, with_belt) = (self.state.velocity, self.state.velocity + self.tick.belt);
        let mut velocity = with_belt;
        let travelled = self.solver().travel(displacement, &mut velocity, response);
        if velocity != with_belt {
            self.state.velocity = velocity - self.tick.belt;
        }
        // A force that outweighs gravity would take it off the ground again at once.
        let is_lifted = self.is_grounded() && self.is_lifted();
        if let Some(Ground { normal, .. }) = self.state.placement.ground.take_if(|_| is_lifted) {
            self.state.velocity -= normal * min(self.state.velocity.dot(normal), 0.0);
        }
        if self.is_grounded() {
            self.touch_down(incoming, was_grounded);
        } else if !self.tick.riding {
            self.let_go_of_base();
            travelled.wall.inspect(|wall| self.drift_against(wall));
        }
        travelled
    }

    /// Moves by the horizontal part of `displacement` along the ground: over slopes and steps, and off edges.
    ///
    /// What walls block is taken out of the velocity, which ends up along the ground. On ground
    /// steeper than 60° it goes less far, unless `displacement` already runs along that ground.
    #[inline]
    pub fn stride(&mut self, displacement: Vec3) -> Travelled {
        if self.is_pinned() {
            return Travelled::default();
        }
        let (before, gravity) = (self.state.velocity, self.state.gravity);
        let displacement = self.adjusted(displacement);
        let was_grounded = self.is_grounded();
        let with_belt = self.level(before + self.tick.belt);
        let mut velocity = with_belt;
        let travelled = self.solver().stride(displacement, &mut velocity, gravity);
        self.state.velocity = before + (velocity - with_belt);
        if self.is_grounded() {
            self.touch_down(before, was_grounded);
        }
        travelled
    }

    /// A move's displacement, with what a belt still owes, and without what has been done for it.
    #[inline]
    fn adjusted(&mut self, displacement: Vec3) -> Vec3 {
        let adjustment = take(&mut self.tick.owed) - take(&mut self.tick.head_start);
        self.bounded(displacement + adjustment)
    }

    /// Whether a moving body is crushing the character, which then loses its velocity and goes nowhere.
    #[inline]
    fn is_pinned(&mut self) -> bool {
        let pinned = self.state.placement.fit == Fit::Crushed;
        if pinned {
            self.state.velocity = Vec3::ZERO;
        }
        pinned
    }

    /// Takes the character off the ground, or off whatever it rides, to fly freely with this velocity.
    ///
    /// It keeps the motion of what it rode too. The mode goes on unless it is [interrupted](Self::interrupt).
    pub fn launch(&mut self, velocity: Vec3) {
        self.set_velocity(velocity);
        self.let_go_of_base();
        self.state.placement.ground = None;
        self.tick.riding = false;
        self.leave_curve();
        self.end_coyote_time();
    }

    /// Crouches or stands, keeping the feet where they are. It stands only where there is room.
    #[inline]
    pub fn crouch(&mut self, low: bool) {
        let (crouched, standing) = (self.rules.dimensions.crouch_height, self.tuning().body.height);
        let wanted = if low { crouched } else { standing };
        if self.state.height() != wanted
            && !self.solver().resize(wanted)
            && self.state.height() < crouched
        {
            self.solver().resize(crouched);
        }
    }

    /// Crouches or stands in the air, keeping the head where it is. It stands only with room beneath.
    pub(crate) fn tuck(&mut self, low: bool) {
        let wanted = if low { self.dimensions.crouch_height } else { self.tuning().body.height };
        if self.state.height() != wanted {
            self.solver().resize_from_head(wanted);
        }
    }

    /// The velocity with which the character reached the ground, if it did in this tick.
    pub fn landing_velocity(&self) -> Option<Vec3> {
        self.tick.landing
    }

    /// The vector along the ground whose horizontal part is that of `vector`.
    #[inline]
    pub fn along_ground(&self, vector: Vec3) -> Vec3 {
        let (up, horizontal) = (self.up(), self.level(vector));
        let normal = self.state.ground().map_or(up, |ground| ground.normal);
        horizontal
            - up * (horizontal.dot(normal)
                / max(normal.dot(up), self.rules.dimensions.min_floor_up))
    }

    /// Whether the ground is so steep that following it at a horizontal speed would be too fast.
    #[inline]
    pub(crate) fn is_on_steep_ground(&self) -> bool {
        self.state.ground().is_some_and(|ground| ground.normal.dot(self.up()) * MAX_STRETCH < 1.0)
    }

    /// As [`along_ground`](Self::along_ground), but steep ground gives no more speed than `incoming` brought.
    #[inline]
    pub(crate) fn onto_ground(&self, velocity: Vec3, incoming: Vec3) -> Vec3 {
        let along = self.along_ground(velocity);
        if !self.is_on_steep_ground() {
            return along;
        }
        let brought = incoming.dot(along.normalize_or_zero());
        along.clamp_length(max(MAX_STRETCH * self.level(velocity).length(), brought))
    }

    /// Moves without regard to the velocity, which stays as it is.
    pub(super) fn nudge(&mut self, displacement: Vec3) {
        if self.is_pinned() {
            return;
        }
        let (displacement, mut velocity) = (self.bounded(displacement), displacement / self.dt());
        let rising = displacement.dot(self.up()) > 1e-3 * displacement.length();
        if self.is_grounded() && !rising {
            let (horizontal, gravity) = (self.level(displacement), self.state.gravity);
            self.solver().stride(horizontal, &mut velocity, gravity);
        } else {
            self.solver().travel(displacement, &mut velocity, Response::Climbing);
        }
    }

    #[inline]
    pub(super) fn touch_down(&mut self, incoming: Vec3, was_grounded: bool) {
        let Some(&Ground { id, normal, .. }) = self.state.ground() else {
            return;
        };
        let incoming = incoming + self.mount(id.body, self.belt_underfoot());
        if !was_grounded {
            self.tick.landing = Some(incoming);
            self.events.push(Event::Landed { speed: max(-incoming.dot(normal), 0.0) + 0.0 });
        }
        self.state.velocity = self.onto_ground(self.state.velocity, incoming);
    }

    /// Keeps the number of substeps bounded, whatever a move asks for.
    #[inline]
    pub(super) fn bounded(&self, displacement: Vec3) -> Vec3 {
        if displacement.is_finite() {
            displacement.clamp_length(2.0 * MAX_SPEED * self.dt())
        } else {
            Vec3::ZERO
        }
    }
}
