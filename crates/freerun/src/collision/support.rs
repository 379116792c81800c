//! What bears a character: a floor, a ridge, or steep faces that hold it between them.

use super::{Band, Dimensions, Ground, Response, SLOP, Solver, Touch};
use crate::{DVec3, Vec3};

/// How near the ground must be to bear a capsule that cannot move, in metres.
pub(super) const SUPPORT_GAP: f32 = 5e-3;
/// A contact whose normal has less than this along up is with a wall, and bears nothing.
const LEAST_SUPPORT: f32 = 0.015;
/// Slower than this, in m/s, a character that has hit something has been stopped by it.
const STALLED_SPEED: f32 = 0.05;
/// How far a capsule is pressed down to find what bears it, as a share of the radius.
const WEDGE_PRESS: f32 = 0.03;

/// How a character comes to be between steep faces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stance {
    Falling,
    Standing,
}

#[inline]
pub(super) fn is_stalled(velocity: Vec3) -> bool {
    velocity.length_squared() < STALLED_SPEED * STALLED_SPEED
}

fn wedged_by(Touch { id, surface, .. }: Touch, normal: Vec3) -> Ground {
    Ground { id, normal: normal.canonical(), surface, footing: 0.0, wedged: true }
}

impl Solver<'_, '_> {
    /// Stands on a floor that is at most `reach` below the feet, if there is one.
    pub fn find_ground(&mut self, reach: f32, velocity: Vec3) {
        let band = Band::new(-reach, self.dimensions.radius);
        let Some(rest) = self.foothold(Vec3::ZERO, band) else { return };
        let drop = self.body.up * rest.amount;
        if rest.amount.abs() <= SLOP
            || rest.amount.abs() <= reach && self.fits(drop, self.body.height)
        {
            self.shift(drop);
            self.stand_on(&rest, velocity);
        }
    }

    /// How a unit of weight would move along the latest obstacles, if any of them bears it.
    pub(super) fn slip(&self) -> Option<Vec3> {
        let down = -self.body.up;
        let slip = self.clip(down, Response::Glancing);
        (slip.distance(down) > 0.01).then_some(slip)
    }

    /// Whether the latest substep ended on a slope, with a second wall or with no speed left.
    #[inline]
    pub(super) fn may_be_wedged(&self, velocity: Vec3) -> bool {
        let walls = &self.space.cache.obstacles;
        (walls.len() >= 2 || is_stalled(velocity))
            && walls.iter().any(|wall| wall.plane.normal.dot(self.body.up) > 1e-3)
    }

    /// Stands between steep faces, if together they hold the character up as a gentle slope would.
    pub(super) fn find_wedge(&mut self, stance: Stance) {
        // What stops the character may not be what bears its weight, so it is pressed down to see.
        self.resolve(self.body.up * (-WEDGE_PRESS * self.dimensions.radius), None);
        self.body.ground = self.wedge(stance);
    }

    /// The ground that the latest obstacles make together.
    ///
    /// A fall ends only in a gentle gully, but a walker may go on along a steeper one. With one limit
    /// for both, a gully at that limit would drop it and catch it in turn.
    pub(super) fn wedge(&self, stance: Stance) -> Option<Ground> {
        let walls @ [first, _, ..] = &self.space.cache.obstacles[..] else { return None };
        let reaction = self.slip()? + self.body.up;
        let has_floor = walls
            .iter()
            .any(|wall| self.is_walkable(wall.touch.normal) || self.is_walkable(wall.touch.face));
        let Dimensions { min_floor_up, min_crease_up, .. } = *self.dimensions;
        let least =
            if has_floor || stance == Stance::Standing { min_floor_up } else { min_crease_up };
        (reaction.length() >= least).then(|| wedged_by(first.touch, reaction.normalize_or_zero()))
    }

    /// Ends a fall that can go no further, though no floor or wedge is found, as in a shaft that narrows.
    #[cold]
    pub(super) fn stand_jammed(&mut self, velocity: &mut Vec3) {
        *velocity = Vec3::ZERO;
        let side = self.space.cache.obstacles.first().map(|side| side.touch);
        self.body.ground =
            side.filter(|_| self.is_supported()).map(|side| wedged_by(side, self.body.up));
    }

    /// Stands where a fall would end at once. In clutter, a walker that is held back can lose its ground for a moment.
    #[cold]
    pub(super) fn stay_standing(&mut self, velocity: Vec3, gravity: Vec3) {
        if velocity.length_squared() <= gravity.length() * self.dimensions.radius {
            self.stand_after_fall(SUPPORT_GAP);
        }
        self.find_wedge_beneath();
    }

    /// Stands where a fall of at most `depth` would end, if it would end at all.
    pub(super) fn stand_after_fall(&mut self, depth: f32) {
        self.find_ground(depth, Vec3::ZERO);
        if self.body.ground.is_none() {
            // Something beside the capsule may be in the way of going straight down.
            let start = self.body.position;
            self.travel(self.body.up * -depth, &mut Vec3::default(), Response::Upright);
            if self.body.ground.is_none() {
                self.body.position = start;
            }
        }
    }

    /// A walker that is stopped dead, and has got nowhere, still stands where it stood.
    #[cold]
    pub(super) fn stay_put(&mut self, start: DVec3, stood_on: Option<Ground>) {
        if self.body.ground.is_none()
            && start.to(self.body.position).length() < SUPPORT_GAP
            && self.is_supported()
        {
            (self.body.position, self.body.ground) = (start, stood_on);
        }
    }

    /// Stands between steep faces, if it has no ground and they bear it.
    pub(super) fn find_wedge_beneath(&mut self) {
        if self.body.ground.is_none() && self.is_supported() {
            self.find_wedge(Stance::Standing);
        }
    }

    /// Whether anything is just beneath the capsule. A moving body may have pushed it off its ground.
    pub(super) fn is_supported(&mut self) -> bool {
        let (up, radius) = (self.body.up, self.dimensions.radius);
        self.footing(Vec3::ZERO, Band::new(-SUPPORT_GAP, radius));
        self.space.cache.rests.iter().any(|rest| {
            let gap = if rest.on_face {
                -rest.amount * rest.normal.dot(up)
            } else {
                (rest.normal * radius - up * rest.amount).length() - radius
            };
            rest.normal.dot(up) > LEAST_SUPPORT && gap < SUPPORT_GAP
        })
    }
}
