//! The one solver that every displacement goes through.
//!
//! Nearby primitives are gathered once and kept (`space`), four to a block (`set`). Two closed-form
//! kernels read them: how a capsule touches each, and how high a sphere rests on each (`kernel`,
//! `touches`, `rests`).
//!
//! A displacement is cut into substeps shorter than half the radius, so the capsule's axis can
//! never cross a primitive unseen. Each substep tries its target, turns the deepest overlap into a
//! plane, moves to the nearest point that all its planes allow (`planes`), and tries again. A
//! position is accepted only once a query has found it free. In the air that is the whole method
//! (`travel`). On the ground, height comes from the resting kernel and walls are solved in the
//! horizontal plane (`stride`). Both end by finding what bears the character (`support`).

mod block;
mod carry;
mod crush;
mod dislodge;
mod extent;
mod kernel;
mod lanes;
mod planes;
mod rests;
mod set;
mod space;
mod stairs;
mod stride;
mod support;
mod touches;
mod travel;
mod volumes;
mod widen;

#[cfg(test)]
mod tests;

pub(crate) use crush::Crush;
pub(crate) use rests::Band;
pub(crate) use space::{Cache, Nearby, Space};
pub(crate) use touches::LocalCapsule;
pub use travel::{Response, Travelled};

use crate::math::scalar::{self, max, min};
use crate::tuning::BodyTuning;
use crate::{DVec3, PrimitiveId, Surface, Vec3};
use serde::{Deserialize, Serialize};

/// Overlaps smaller than this are rounding, and are left alone. There is no skin: rest is at gap 0.
pub(crate) const SLOP: f32 = 1e-4;
/// How much better than a face an edge must be, to count instead of it.
const FACE_BIAS: f32 = 0.2 * SLOP;
/// The overlap that a second wall of a corner is allowed.
const CORNER_SLOP: f32 = 0.15 * SLOP;
/// The longest substep, as a share of the radius. Under a half, the axis cannot cross anything unseen.
const SUBSTEP_SHARE: f32 = 0.45;
/// The farthest that one substep may end from its start, pushes included, as a share of the radius.
const REACH_SHARE: f32 = 0.95;
/// Degrees added to `max_slope`, so that a slope modelled at the limit is walkable however it was rounded.
const SLOPE_ALLOWANCE: f32 = 0.05;
/// The bottom of a gully between steep faces bears a character up to this share of `max_slope`.
const CREASE_SHARE: f32 = 0.5;
/// The most that one substep follows the ground up or down, for each metre along it.
const STEEPEST_GRADE: f32 = 4.0;
/// Speed along the ground is at most this many times the horizontal speed that was asked for, which
/// is so on a slope of 60°. Without a limit, a walker on a near cliff would rise at any speed.
pub(crate) const MAX_STRETCH: f32 = 2.001;
/// A capsule stands firmly on an edge within this share of the distance at which it would slide off.
const FIRM_SHARE: f32 = 0.9;

/// Where the capsule meets, or nearly meets, a primitive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The primitive. For another character, its body is that character's key.
    pub id: PrimitiveId,
    /// The point on it.
    pub point: DVec3,
    /// The direction out of it, toward the capsule.
    pub normal: Vec3,
    /// The normal of the primitive's face, which differs from `normal` at an edge.
    pub face_normal: Vec3,
    /// The distance between the two.
    pub gap: f32,
    /// How fast the character was moving into it, before it was stopped.
    pub speed: f32,
    /// Its surface.
    pub surface: Surface,
    /// Whether it is another character.
    pub is_character: bool,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The primitive.
    pub id: PrimitiveId,
    /// The direction out of the ground. It is always walkable, even on the edge of a step.
    pub normal: Vec3,
    /// Its surface.
    pub surface: Surface,
    /// How far above the feet the capsule touches it. Steps are measured from there.
    pub(crate) footing: f32,
    /// Whether the capsule is held between steep faces.
    pub(crate) wedged: bool,
}

/// The part of the state that only the solver writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub position: DVec3,
    pub up: Vec3,
    pub height: f32,
    pub ground: Option<Ground>,
    pub fit: Fit,
}

/// What is known about whether the capsule is in the open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fit {
    /// Just spawned or teleported.
    Unknown,
    Free,
    Crushed,
}

impl Placement {
    pub fn new(position: DVec3, height: f32) -> Self {
        Self { position, up: Vec3::Y, height, ground: None, fit: Fit::Unknown }
    }
}

/// The body's tuning in the form that the solver uses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimensions {
    pub radius: f32,
    pub height: f32,
    pub crouch_height: f32,
    pub step_height: f32,
    pub longest_substep: f32,
    /// The least up component of a walkable normal.
    pub min_floor_up: f32,
    /// The same for the bottom of a gully, where neither side can be stood on.
    pub min_crease_up: f32,
    /// The most that walkable ground rises in a horizontal metre.
    pub max_grade: f32,
    /// How near an edge the axis must be for the capsule to stand firmly on it.
    pub inset: f32,
}

impl Dimensions {
    pub fn new(body: &BodyTuning) -> Self {
        let (sin, cos) = scalar::sin_cos(body.max_slope + SLOPE_ALLOWANCE);
        Self {
            radius: body.radius,
            height: body.height,
            crouch_height: body.crouched(),
            step_height: body.step_height,
            longest_substep: SUBSTEP_SHARE * body.radius,
            min_floor_up: cos,
            min_crease_up: scalar::cos(CREASE_SHARE * body.max_slope + SLOPE_ALLOWANCE),
            max_grade: min(sin / cos, STEEPEST_GRADE),
            inset: FIRM_SHARE * body.radius * sin,
        }
    }

    /// How many substeps a displacement takes, and one of them.
    #[inline]
    fn substeps(&self, displacement: Vec3) -> (u32, Vec3) {
        if displacement.length_squared() <= self.longest_substep * self.longest_substep {
            return (1, displacement);
        }
        let count = scalar::parts(displacement.length(), self.longest_substep);
        (count, displacement / count as f32)
    }
}

/// A primitive that a query found, in the coordinates of the [`Space`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Touch {
    /// The gap, for a touch. For a rest, how far the feet must rise.
    pub amount: f32,
    pub point: Vec3,
    pub normal: Vec3,
    pub face: Vec3,
    /// False at an edge or a corner.
    pub on_face: bool,
    pub is_character: bool,
    pub id: PrimitiveId,
    pub surface: Surface,
}

/// Moves one capsule.
pub(crate) struct Solver<'a, 'b> {
    pub space: &'a mut Space<'b>,
    pub body: &'a mut Placement,
    pub dimensions: &'a Dimensions,
}

impl Solver<'_, '_> {
    /// The feet, in the coordinates of the space.
    #[inline]
    pub fn feet(&self) -> Vec3 {
        self.space.local(self.body.position)
    }

    /// How many substeps are left once one is done: none, if the step has used up its work.
    #[inline]
    fn after_one_of(&self, left: u32) -> u32 {
        if left > 1 && !self.space.is_spent() { left - 1 } else { 0 }
    }

    #[inline]
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.body.up) >= self.dimensions.min_floor_up
    }

    /// The capsule at this height, with its feet at an offset.
    #[inline]
    pub fn capsule(&self, offset: Vec3, height: f32) -> LocalCapsule {
        let (up, radius) = (self.body.up, self.dimensions.radius);
        LocalCapsule {
            start: self.feet() + offset + up * radius,
            up,
            length: max(height - 2.0 * radius, 0.0),
            radius,
        }
    }

    /// The deepest primitive nearer than `margin` to the capsule, with its feet at an offset.
    #[inline(always)]
    fn deepest(&mut self, offset: Vec3, margin: f32) -> Option<Touch> {
        self.space.deepest(&self.capsule(offset, self.body.height), margin).copied()
    }

    /// What must be got out of, with the feet at an offset.
    #[inline(always)]
    fn obstacle_at(&mut self, offset: Vec3) -> Option<Touch> {
        self.deepest(offset, -CORNER_SLOP).filter(|touch| self.is_obstacle(touch))
    }

    /// Whether a touch is too deep to be left alone.
    #[inline(always)]
    fn is_obstacle(&self, touch: &Touch) -> bool {
        // In a shallow corner, a second wall that is let in by the whole slop makes the character
        // shiver along the first. With more walls than that, it is more important to finish.
        let is_strict = || {
            (1..=3).contains(&self.space.cache.obstacles.len()) && !self.is_walkable(touch.normal)
        };
        touch.amount < -CORNER_SLOP && (touch.amount < -SLOP || is_strict())
    }

    /// Whether a capsule of this height is free with its feet at an offset.
    pub fn fits(&mut self, offset: Vec3, height: f32) -> bool {
        self.space.deepest(&self.capsule(offset, height), -2.0 * SLOP).is_none()
    }

    /// The highest places to rest within a band of heights, for feet at an offset.
    #[inline]
    pub fn footing(&mut self, offset: Vec3, band: Band) -> rests::Footing {
        self.space.footing(self.feet() + offset, self.body.up, self.dimensions, band)
    }

    /// The highest place to stand within a band of heights, for feet at an offset.
    #[inline]
    pub fn foothold(&mut self, offset: Vec3, band: Band) -> Option<Touch> {
        self.space.foothold(self.feet() + offset, self.body.up, self.dimensions, band)
    }

    #[inline]
    fn shift(&mut self, offset: Vec3) {
        self.body.position = self.body.position.offset(offset).canonical();
    }

    /// Stands on a rest that the capsule has been moved onto.
    #[inline(always)]
    fn stand_on(&mut self, rest: &Touch, velocity: Vec3) {
        let up = self.body.up;
        let normal = if self.is_walkable(rest.face) { rest.face } else { up };
        let footing = (rest.point - self.feet()).dot(up) + 0.0;
        self.body.ground = Some(Ground {
            id: rest.id,
            normal: normal.canonical(),
            surface: rest.surface,
            footing,
            wedged: false,
        });
        self.space.report(rest, velocity);
    }
}
