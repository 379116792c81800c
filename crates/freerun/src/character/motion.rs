//! The ways a move can displace the character.

use super::Character;
use crate::limits::MAX_SPEED;
use crate::math::scalar::max;
use crate::{Event, Game, Ground, Response, Surface, Travelled, Vec3};

impl<G: Game> Character<'_, G> {
    /// Moves by `displacement` off the ground, sliding along what is hit.
    ///
    /// What was blocked is taken out of the velocity, so set that first. The character may land.
    pub fn travel(&mut self, displacement: Vec3, response: Response) -> Travelled {
        let was_grounded = self.is_grounded();
        let head_start = std::mem::take(&mut self.tick.head_start);
        let displacement = self.bounded(displacement - head_start);
        let (incoming, mut velocity) = (self.state.velocity, self.state.velocity);
        let travelled = self.solver().travel(displacement, &mut velocity, response);
        self.state.velocity = velocity;
        if self.is_grounded() {
            self.touch_down(incoming, was_grounded);
        } else if !self.tick.riding {
            self.let_go_of_base();
        }
        travelled
    }

    /// Moves by the horizontal part of `displacement` along the ground: over slopes and steps, and off edges.
    ///
    /// What walls block is taken out of the velocity, which ends up along the ground.
    #[inline]
    pub fn stride(&mut self, displacement: Vec3) -> Travelled {
        let (displacement, before) = (self.level(self.bounded(displacement)), self.state.velocity);
        let (mut velocity, gravity) = (self.level(before), self.state.gravity);
        let was_grounded = self.is_grounded();
        let travelled = self.solver().stride(displacement, &mut velocity, gravity);
        self.state.velocity = velocity;
        if self.is_grounded() {
            self.touch_down(before, was_grounded);
        } else {
            self.state.velocity += self.up() * before.dot(self.up());
        }
        travelled
    }

    /// Takes the character off the ground, or off whatever it rides, to fly freely with this velocity.
    ///
    /// The velocity of what it rode is added. The mode goes on unless it is [interrupted](Self::interrupt).
    pub fn launch(&mut self, velocity: Vec3) {
        self.set_velocity(velocity);
        self.state.placement.ground = None;
        self.tick.riding = false;
        self.let_go_of_base();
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

    /// Moves without regard to the velocity, which stays as it is.
    pub(super) fn nudge(&mut self, displacement: Vec3) {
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
        let Some(&Ground { id, normal, surface: Surface { conveyor, .. }, .. }) =
            self.state.ground()
        else {
            return;
        };
        let shift = self.mount(id.body, conveyor);
        if !was_grounded {
            let incoming = incoming + shift;
            self.tick.landing = Some(incoming);
            self.events.push(Event::Landed { speed: max(-incoming.dot(normal), 0.0) + 0.0 });
        }
        self.state.velocity = self.along_ground(self.state.velocity);
    }

    /// Keeps the number of substeps bounded, whatever a move asks for.
    #[inline]
    fn bounded(&self, displacement: Vec3) -> Vec3 {
        if displacement.is_finite() {
            displacement.clamp_length(2.0 * MAX_SPEED * self.dt())
        } else {
            Vec3::ZERO
        }
    }
}
