//! Finding the top of a wall, and climbing onto it.

use crate::math::scalar::{self, smoothstep};
use crate::{Anchor, Character, Contact, Game, Reason, Response, Vec3};
use serde::{Deserialize, Serialize};

/// The shares of a climb at which the rise ends and the move forward begins.
const RISE_ENDS: f32 = 0.65;
const ADVANCE_BEGINS: f32 = 0.5;
/// A climb's greatest speed over its mean one. The path itself needs up to 3.
const MAX_PACE: f32 = 4.0;
/// The path clears the top by this much.
const CLEARANCE: f32 = 0.01;
/// A normal with a horizontal part shorter than this is a ceiling's, and gives no direction to face.
const LEAST_WALL_LEAN: f32 = 0.2;
/// Degrees added to an angle, so that a stick at exactly the limit counts however it was rounded.
const ANGLE_ALLOWANCE: f32 = 0.1;
/// How many tops are tried, from the highest down.
const MAX_TOPS: usize = 3;

/// A free way onto a ledge, and how far along it the character is. A move keeps it in its state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Climb {
    /// The point of the top that the capsule will rest on, and the offset from there to its feet.
    top: Anchor,
    stance: Vec3,
    /// From where the feet started to where they end.
    path: Vec3,
    /// The horizontal velocity to go on with.
    exit: Vec3,
    crouched: bool,
    ticks: u32,
}

/// What came of one tick of a [`Climb`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClimbProgress {
    /// There is further to go.
    Climbing,
    /// The character is on top.
    Finished,
    /// Something is in the way.
    Blocked,
    /// The ledge no longer exists.
    Gone,
}

impl ClimbProgress {
    /// Its name, as the reason for a mode to end.
    pub const fn reason(self) -> Reason {
        ["climbing", "finished", "blocked", "ledge_gone"][self as usize]
    }
}

impl Climb {
    /// The distance from where the feet started to where they end.
    pub fn length(&self) -> f32 {
        self.path.length()
    }

    /// How many ticks of it have been followed.
    pub(crate) fn ticks(&self) -> u32 {
        self.ticks
    }
}

impl<G: Game> Character<'_, G> {
    /// The nearest wall within `reach` that the stick pushes at, at most `max_angle` degrees from square.
    ///
    /// Only contacts that `usable` accepts count, and never another character.
    pub fn faced_wall(
        &mut self,
        reach: f32,
        max_angle: f32,
        usable: impl Fn(&Contact) -> bool,
    ) -> Option<Contact> {
        let (up, wish) = (self.up(), self.wish().try_normalize()?);
        let min_floor_up = self.rules().dimensions.min_floor_up;
        let nearby = Some(self.seamless_nearby(reach)).filter(|nearby| !nearby.is_empty())?;
        let square = scalar::cos(max_angle + ANGLE_ALLOWANCE);
        let faced = nearby.iter().filter(|wall| {
            let out = wall.normal.reject(up);
            !wall.is_character
                && wall.normal.dot(up) < min_floor_up
                && out.length() > LEAST_WALL_LEAN
                && -wish.dot(out) >= square * out.length()
                && usable(wall)
        });
        faced
            .reduce(|nearest, wall| if wall.gap < nearest.gap - 1e-5 { wall } else { nearest })
            .copied()
    }

    /// A way onto the top of a wall, if that is between two heights above the feet and has room.
    ///
    /// A top whose surface has `no_mantle` is climbed only from a ladder.
    pub fn find_climb(&mut self, wall: &Contact, lowest: f32, highest: f32) -> Option<Climb> {
        let (radius, up, feet) = (self.tuning().body.radius, self.up(), self.state().position());
        let to_wall = self.level(feet.to(wall.point));
        let inward = -self.level(wall.normal).normalize_or_zero();
        if lowest >= highest {
            return None;
        }
        // Well onto the top if there is room, and otherwise just past its edge.
        for depth in [radius, 0.1 * radius] {
            let (across, mut highest) = (to_wall + inward * depth, highest);
            // A top that cannot be reached may have another beneath it, as a window has a sill.
            for _ in 0..MAX_TOPS {
                let Some(top) = self.floor_at(across, lowest, highest) else { break };
                if (wall.surface.ladder || !top.surface.no_mantle)
                    && let Some(climb) = self.climb_onto(&top, across)
                {
                    return Some(climb);
                }
                highest = feet.to(top.point).dot(up) - radius;
            }
        }
        None
    }

    /// The climb straight up and then `across` onto a top, standing if there is room, or else crouched.
    fn climb_onto(&mut self, top: &Contact, across: Vec3) -> Option<Climb> {
        if top.is_character {
            return None;
        }
        let (body, up) = (&self.tuning().body, self.up());
        let (lift, path) = (up * (CLEARANCE - top.gap), across - up * top.gap);
        let height = [body.height, body.crouched()].into_iter().find(|&height| {
            self.is_clear(lift, lift + across, height) && self.is_clear(Vec3::ZERO, lift, height)
        })?;
        let velocity = self.level(self.velocity() - self.velocity_of(top.id.body));
        Some(Climb {
            top: self.anchor(top.id, top.point),
            stance: top.point.to(self.state().position().offset(path)).canonical(),
            path: path.canonical(),
            exit: velocity.canonical(),
            crouched: height < body.height,
            ticks: 0,
        })
    }

    /// Moves through one tick of a climb that takes `duration` seconds in all.
    pub fn follow_climb(&mut self, climb: &mut Climb, duration: f32) -> ClimbProgress {
        let Some(top) = self.locate(&climb.top) else { return ClimbProgress::Gone };
        climb.ticks += 1;
        self.ride(climb.top.id().body);
        self.crouch(climb.crouched);

        let (up, ticks) = (self.up(), self.rules().ticks(duration).max(1));
        let share = climb.ticks as f32 / ticks as f32;
        let below =
            up * (climb.path.dot(up) * (1.0 - smoothstep(0.0, RISE_ENDS, share)) - CLEARANCE);
        let before = self.level(climb.path) * (1.0 - smoothstep(ADVANCE_BEGINS, 1.0, share));
        let wanted = self.state().position().to(top) + climb.stance - below - before;
        // Knocked off its path, as by a turn of gravity, it goes back no faster than a climb can be.
        let asked = wanted.clamp_length(MAX_PACE * climb.path.length() / ticks as f32);
        self.set_velocity(asked / self.dt());
        let moved = self.travel(asked, Response::Climbing).moved;
        if moved.distance(wanted) > 2.0 * self.tuning().body.radius {
            self.set_velocity(Vec3::ZERO);
            return ClimbProgress::Blocked;
        }
        if climb.ticks < ticks {
            return ClimbProgress::Climbing;
        }
        self.set_velocity(self.level(climb.exit) - up * CLEARANCE);
        self.travel(up * (-2.0 * CLEARANCE), Response::Upright);
        // A glancing fall off the edge, or a bump on the top, may have turned the velocity away from it.
        let inward = self.level(climb.path).normalize_or_zero();
        let backward = inward * scalar::min(self.velocity().dot(inward), 0.0);
        self.set_velocity(self.velocity() - self.along_ground(backward));
        ClimbProgress::Finished
    }
}
