//! One tick of ordinary flight: steering, falling, and answering what is hit.

use super::air_path::{self, Clock, Path, RISING};
use super::strafing::air_accelerate;
use crate::math::scalar::{max, min};
use crate::tuning::AirModel;
use crate::{Character, Contact, Event, Game, Response, Travelled, Vec3};
use serde::{Deserialize, Serialize};

/// A surface that faces down more than this is a ceiling, and not a wall that overhangs.
const CEILING_UP: f32 = -0.3;
/// A surface that faces up more than this deflects a fall, which then leaves its curve.
const SLOPE_UP: f32 = 0.01;
/// Until it slides this fast, in m/s, a character on a steep slope can only steer down it.
const SLIDING_SPEED: f32 = 1.0;
/// A character within this many metres of a slope is still sliding on it.
const SLOPE_REACH: f32 = 0.02;
/// A jump that is slower than this, in m/s, with more than `WIND_UP_RISE` metres to go, is winding up.
const WIND_UP_SPEED: f32 = 0.1;
const WIND_UP_RISE: f32 = 0.01;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub(crate) path: Path,
    /// The horizontal direction in which it is sliding down a steep slope or crease.
    slope: Option<Vec3>,
}

impl Memory {
    pub(crate) const ON_THE_GROUND: Self = Self { path: Path::Brink, slope: None };
}

/// One tick in the air, before anything is hit. [`Character::plan_air`] makes it.
#[derive(Clone, Copy, Debug)]
pub struct AirPlan {
    /// How far the character would move.
    pub displacement: Vec3,
    /// The velocity that it would end with.
    pub velocity: Vec3,
    path: Path,
}

impl AirPlan {
    /// Whether a jump or fall curve decides the height, and not gravity.
    pub fn is_on_curve(&self) -> bool {
        self.path != Path::Free
    }
}

impl<G: Game> Character<'_, G> {
    /// Works out this tick as the `air` mode would: the curves or gravity, forces, and the stick.
    ///
    /// A mode that does so on every tick should say so in [`Move::follows_curves`](crate::Move::follows_curves).
    #[inline]
    pub fn plan_air(&self) -> AirPlan {
        let (up, dt) = (self.up(), self.dt());
        let before = self.level(self.velocity());
        let after = steer(self, before) + self.level(self.force()) * dt;
        let (rise, terminal) = (air_path::rise(self), self.tuning().fall.terminal_speed);
        AirPlan {
            displacement: (before + after) * (0.5 * dt) + up * max(rise.height, -terminal * dt),
            velocity: after + up * max(rise.speed, -terminal),
            path: rise.path,
        }
    }

    /// Moves as planned, as far as the world allows. The character may land.
    #[inline]
    pub fn follow_air(&mut self, plan: &AirPlan) {
        let up = self.up();
        let was_rising = self.velocity().dot(up) > RISING;
        self.set_velocity(plan.velocity);
        let slope =
            std::mem::replace(&mut self.moves().air, Memory { path: plan.path, slope: None }).slope;
        // A curve that starts gently, or with a wind-up, has not landed just because it has yet to rise.
        let winding_up =
            plan.velocity.dot(up).abs() < WIND_UP_SPEED && self.rise_to_come() > WIND_UP_RISE;
        let response = match self.tuning().air.model {
            _ if winding_up => Response::Climbing,
            AirModel::Steer => Response::Upright,
            AirModel::Quake => Response::Surfing,
        };
        if let Travelled { wall: Some(wall), downhill, .. } =
            self.travel(plan.displacement, response)
        {
            // On the way up past the edge of a ledge, the stick must still push onto it.
            let sliding = plan.velocity.dot(up) <= 0.0 || wall.normal == wall.face_normal;
            self.moves().air.slope = downhill.filter(|_| sliding).map(Vec3::canonical);
            answer_hit(self, &wall, plan.velocity.dot(up));
        } else if slope.is_some() && plan.velocity.dot(up) <= 0.0 && is_over_slope(self) {
            self.moves().air.slope = slope;
        }
        if was_rising && !self.is_grounded() && self.velocity().dot(up) <= RISING {
            self.raise(Event::Apex);
        }
    }
}

/// Whether a slope is all but touched. A short tick may fall too little to meet the one that it slides on.
fn is_over_slope<G: Game>(character: &mut Character<'_, G>) -> bool {
    let up = character.up();
    character.nearby(SLOPE_REACH).iter().any(|slope| slope.normal.dot(up) > SLOPE_UP)
}

/// Leaves the curve if a surface has made it impossible to follow.
fn answer_hit<G: Game>(character: &mut Character<'_, G>, wall: &Contact, planned_speed: f32) {
    let (up, velocity) = (character.up(), character.velocity());
    let facing_up = wall.normal.dot(up);
    let deflected = (velocity.dot(up) - planned_speed).abs() > RISING;
    let in_jump = matches!(character.moves().air.path, Path::Jump { .. });
    if character.tuning().air.model == AirModel::Quake {
        if deflected {
            character.leave_curve();
        }
    } else if facing_up < CEILING_UP && in_jump && planned_speed > 0.0 {
        character.set_velocity(velocity.reject(up));
        character.moves().air.path = Path::Ledge { clock: Clock::default() };
    } else if facing_up > SLOPE_UP && wall.normal == wall.face_normal && deflected {
        character.leave_curve();
    }
}

#[inline]
fn steer<G: Game>(character: &Character<'_, G>, velocity: Vec3) -> Vec3 {
    let wish = character.wish();
    if wish == Vec3::ZERO {
        return velocity;
    }
    let air = &character.tuning().air;
    if air.model == AirModel::Quake {
        return air_accelerate(air, velocity, wish, character.dt());
    }
    let limit = max(velocity.length(), character.top_speed() * wish.length());
    let push = wish * (air.acceleration * character.dt());
    let Some(downhill) = character.state().moves.air.slope else {
        return (velocity + push).clamp_length(limit);
    };
    // The stick must not hold the character up on a slope that is too steep: neither by pushing at
    // it, nor by turning the speed down it into speed across it, nor by pressing on the side of a crease.
    if velocity.length() < SLIDING_SPEED {
        return (velocity + downhill * max(push.dot(downhill), 0.0)).clamp_length(limit);
    }
    let steered = (velocity + push - downhill * min(push.dot(downhill), 0.0)).clamp_length(limit);
    let sliding = velocity.dot(downhill);
    if steered.dot(downhill) >= sliding {
        return steered;
    }
    let across = max(limit * limit - sliding * sliding, 0.0).sqrt();
    steered.reject(downhill).clamp_length(across) + downhill * sliding
}
