//! Drift: the motion of a deck or a belt, which a character keeps after it has left the ground.
//!
//! The velocity stays relative to the drift, and the drift carries the character as the deck did.
//! So curves, steering and collisions are the same as at rest, with no move knowing of it. Once the
//! character has to do with things that move otherwise, the drift becomes part of its own velocity.

use super::Character;
use crate::limits::MAX_SPEED;
use crate::math::scalar::clamp;
use crate::moves::shared::air_path::THROWN;
use crate::{Contact, DVec3, Game, RayHit, Vec3};
use serde::{Deserialize, Serialize};

/// How many seconds a drift lasts over something that moves otherwise, and over nothing at all.
const TIME_OVER_OTHER_GROUND: f32 = 1.0;
const TIME_OVER_NOTHING: f32 = 8.0;
/// How far below the character a deck is looked for.
const DECK_REACH: f32 = 300.0;
/// Velocities that differ by less than this, in m/s, are those of one deck.
pub(crate) const SAME_MOTION: f32 = 0.1;
/// A jump keeps up with a lift that accelerates by less than this share of gravity.
const GENTLE_ACCELERATION: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drift {
    pub velocity: Vec3,
    /// The part of it that is a belt's, and that the geometry therefore does not share.
    pub belt: Vec3,
    /// Ticks until it ends, unless the deck is beneath the character again.
    ticks: u32,
}

impl<G: Game> Character<'_, G> {
    /// Leaves the base, whose velocity goes on as drift.
    #[inline]
    pub(super) fn let_go_of_base(&mut self) {
        let Some(base) = self.state.base.take() else { return };
        let belt = if self.is_grounded() { self.belt_underfoot() } else { self.tick.belt };
        let (velocity, ticks) = (base.velocity, self.rules.ticks(TIME_OVER_NOTHING));
        self.state.later.drift =
            (velocity != Vec3::ZERO).then_some(Drift { velocity, belt: belt.canonical(), ticks });
    }

    /// Makes any drift part of the character's own velocity, which is then the world's.
    pub(crate) fn end_drift(&mut self) {
        let Some(drift) = self.state.later.drift.take() else { return };
        self.set_velocity(self.state.velocity + drift.velocity);
        self.tick.head_start += std::mem::take(&mut self.tick.carried);
        (self.tick.belt, self.tick.owed) = (Vec3::ZERO, Vec3::ZERO);
        if drift.velocity.dot(self.up()).abs() > THROWN {
            self.leave_curve();
        }
    }

    /// How far the base or the drift has carried the character in this tick, or is about to.
    pub(crate) fn carried(&self) -> Vec3 {
        self.tick.carried + self.tick.owed
    }

    /// The middle of the capsule, once it has been carried all that way.
    pub(crate) fn carried_centre(&self) -> DVec3 {
        self.centre().offset(self.tick.owed)
    }

    /// Whether what a ray hit moves as the character's base or drift does.
    pub(crate) fn moves_along_with(&self, hit: &RayHit) -> bool {
        self.space.velocity_at(hit).distance(self.state.carried_velocity()) <= SAME_MOTION
    }

    /// After being carried: keeps the drift for as long as the character stays with its deck.
    pub(super) fn review_drift(&mut self) {
        let Some(mut drift) = self.state.later.drift else { return };
        let up = self.up();
        let gentle = GENTLE_ACCELERATION * self.state.gravity.length() * self.dt();
        let below = self.cast_ray(self.centre(), -up, DECK_REACH);
        drift.ticks = drift.ticks.saturating_sub(1);
        match below.map(|hit| self.space.velocity_at(&hit) - drift.velocity) {
            Some(change) if change.length() <= SAME_MOTION + gentle => {
                drift.ticks = self.rules.ticks(TIME_OVER_NOTHING);
                if self.is_in_jump() {
                    let change = up * change.dot(up);
                    drift.velocity = (drift.velocity + change).clamp_length(MAX_SPEED).canonical();
                    self.tick.owed += change * self.dt();
                }
            }
            Some(_) => drift.ticks = drift.ticks.min(self.rules.ticks(TIME_OVER_OTHER_GROUND)),
            None => {}
        }
        self.state.later.drift = Some(drift);
        let obstructed = self.space.cache.contacts.iter().any(|wall| self.drift_from(wall) != 0.0);
        let unwanted = self.current_mode().is_some_and(|mode| !mode.entry.keeps_drift());
        if drift.ticks == 0 || obstructed || unwanted {
            self.end_drift();
        }
    }

    /// Ends the drift at a wall that does not share it. The solver took that wall to be drifting too.
    pub(super) fn drift_against(&mut self, wall: &Contact) {
        let leaving = self.drift_from(wall);
        if leaving != 0.0 {
            self.end_drift();
            self.state.velocity -= wall.normal * clamp(leaving, 0.0, wall.speed);
        }
    }

    /// How fast the drift takes the character away from a wall, or 0 if the wall keeps up.
    fn drift_from(&self, wall: &Contact) -> f32 {
        let Some(drift) = self.state.later.drift.filter(|_| !wall.is_character) else { return 0.0 };
        let motion = self.motion_of(wall.id.body).unwrap_or(Vec3::ZERO);
        let speed = (drift.velocity - drift.belt - motion).dot(wall.normal);
        if speed.abs() > SAME_MOTION { speed } else { 0.0 }
    }
}
