//! Movement through the air: sliding along what is hit, and landing.

use super::planes::{self, MAX_OBSTACLES, Obstacle, Plane};
use super::support::{Stance, is_stalled};
use super::{Contact, REACH_SHARE, SLOP, Solver, Touch};
use crate::Vec3;
use crate::math::scalar::max;

/// A character moving out of the ground faster than this has not landed on it.
const LEAVING_SPEED: f32 = 0.02;
/// Slower than this, in m/s, a surfer in a crease stands up.
const SURFING_SPEED: f32 = 2.0;
/// The overlap at which a capsule that slides between tight sides is jammed. It still counts as fitting.
const SQUEEZE: f32 = 1.5 * SLOP;
/// A fall that gets less than this share of its way is being held up.
const HELD_SHARE: f32 = 0.02;

/// How a character that is off the ground answers what it hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// On its feet: it lands on floors, and gains no height from steep slopes.
    Upright,
    /// As a loose object: it lands on floors, and is deflected by everything else.
    Glancing,
    /// As [`Response::Glancing`], and it steps over any low ledge, even with no floor before it.
    Skimming,
    /// As [`Response::Glancing`], but it never lands, as on a ladder.
    Climbing,
    /// As [`Response::Glancing`], but at speed it slides along a crease instead of standing in it.
    Surfing,
}

/// What came of a displacement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Travelled {
    /// How far the character really went.
    pub moved: Vec3,
    /// The hardest contact with something that cannot be stood on.
    pub wall: Option<Contact>,
    /// The horizontal direction in which gravity would slide it along the walls that it ended on.
    pub(crate) downhill: Option<Vec3>,
}

/// Where one substep ends.
struct Advance {
    offset: Vec3,
    /// Whether it met ground on the way.
    floored: bool,
    /// Whether no free place was found, however short the substep.
    jammed: bool,
}

impl Solver<'_, '_> {
    /// Moves by `displacement`, takes what was blocked out of `velocity`, and finds the ground if it lands.
    pub fn travel(
        &mut self,
        displacement: Vec3,
        velocity: &mut Vec3,
        response: Response,
    ) -> Travelled {
        let (start, incoming) = (self.body.position, *velocity);
        let (count, mut substep) = self.dimensions.substeps(displacement);
        let mut wall = None;
        let (mut floored, mut jammed, mut stair) = (false, false, None);
        let mut left = count;
        while left > 0 {
            let advance = self.advance(substep, response);
            left = self.after_one_of(left);
            stair = None;
            if !self.space.cache.obstacles.is_empty() {
                stair = self.climb_stair(substep, response);
                stair.take_if(|stair| !self.is_way_open(substep + self.body.up * stair.amount));
            }
            if let Some(perch) = &stair {
                self.shift(substep + self.body.up * perch.amount);
                floored = false;
                continue;
            }
            self.shift(advance.offset);
            (floored, jammed) = (advance.floored, advance.jammed);
            if self.keep_walls_at(advance.offset, *velocity, &mut wall) {
                *velocity = self.clip(*velocity, response);
                // Between steep faces, the rest of the step keeps pressing, so that support is still seen.
                if self.space.cache.obstacles.len() == 1
                    && count > 1
                    && self.space.cache.obstacles[0].plane.normal.dot(self.body.up) < 0.01
                {
                    substep = self.clip(substep, response);
                }
            }
        }

        let downhill = wall.and_then(|_| self.slip()?.reject(self.body.up).try_normalize());
        self.body.ground = None;
        if response != Response::Climbing {
            match &stair {
                Some(perch) if response != Response::Skimming => self.stand_on(perch, incoming),
                Some(_) => {}
                None if floored => {
                    self.find_ground(self.dimensions.longest_substep, incoming);
                    // A leaning wall may hold it just off the floor, and then the two bear it together.
                    if self.body.ground.is_none() {
                        self.find_wedge(Stance::Falling);
                    }
                    // A floor takes nothing out of the velocity, which would grow while it hung there.
                    let fallen = start.to(self.body.position).length();
                    if self.body.ground.is_none()
                        && fallen < -HELD_SHARE * displacement.dot(self.body.up)
                    {
                        self.stand_jammed(velocity);
                    }
                }
                None if jammed && velocity.dot(self.body.up) < 0.0 => self.stand_jammed(velocity),
                None if response == Response::Surfing && velocity.length() > SURFING_SPEED => {}
                None if self.may_be_wedged(*velocity) => {
                    // Whatever has stopped it dead must hold it, even if pressing down finds otherwise.
                    let stopped =
                        is_stalled(*velocity).then(|| self.wedge(Stance::Falling)).flatten();
                    self.find_wedge(Stance::Falling);
                    if self.body.ground.is_none() {
                        self.body.ground = stopped.filter(|_| self.is_supported());
                    }
                }
                None => {}
            }
        }
        self.body.ground.take_if(|ground| velocity.dot(ground.normal) > LEAVING_SPEED);
        Travelled { moved: start.to(self.body.position), wall, downhill }
    }

    /// Drops all obstacles but the walls that bear on `offset`, and reports those. Returns whether there are any.
    #[inline]
    pub(super) fn keep_walls_at(
        &mut self,
        offset: Vec3,
        velocity: Vec3,
        hardest: &mut Option<Contact>,
    ) -> bool {
        if self.space.cache.obstacles.is_empty() {
            return false;
        }
        self.space.cache.obstacles.retain(|obstacle| {
            !obstacle.is_floor && obstacle.plane.violation(offset) > -2.0 * SLOP
        });
        for at in 0..self.space.cache.obstacles.len() {
            let touch = self.space.cache.obstacles[at].touch;
            let contact = self.space.report(&touch, velocity);
            *hardest = hardest.filter(|best| best.speed >= contact.speed).or(Some(contact));
        }
        !self.space.cache.obstacles.is_empty()
    }

    /// The nearest velocity that goes into none of the latest walls.
    pub(super) fn clip(&self, velocity: Vec3, response: Response) -> Vec3 {
        let planes =
            self.space.cache.obstacles.iter().map(|obstacle| obstacle.plane.through_zero());
        planes::nearest(velocity, planes.chain(self.ceiling_on_rise(velocity, response)))
            .unwrap_or(Vec3::ZERO)
    }

    /// For a character on its feet, the plane that keeps steep slopes from turning its speed into height.
    fn ceiling_on_rise(&self, wanted: Vec3, response: Response) -> Option<Plane> {
        let (up, obstacles) = (self.body.up, &self.space.cache.obstacles);
        let is_steep =
            |obstacle: &Obstacle| !obstacle.is_floor && obstacle.plane.normal.dot(up) > 1e-3;
        (response == Response::Upright && obstacles.iter().any(is_steep)).then(|| {
            let lifts = obstacles
                .iter()
                .filter(|obstacle| obstacle.is_floor)
                .map(|floor| floor.plane.offset);
            Plane { normal: -up, offset: -lifts.fold(max(wanted.dot(up), 0.0), max) }
        })
    }

    /// Finds a free end for one substep, trying ever more modest things, and at worst staying put.
    #[inline]
    fn advance(&mut self, substep: Vec3, response: Response) -> Advance {
        self.resolve_substep(substep, Some(response))
            .unwrap_or_else(|| self.advance_in_a_tight_spot(substep, response))
    }

    #[cold]
    fn advance_in_a_tight_spot(&mut self, substep: Vec3, response: Response) -> Advance {
        let retry = self.dislodge().then_some((1.0, Some(response)));
        let attempts = retry.into_iter().chain([
            (0.3, Some(response)),
            (1.0, None),
            (0.3, None),
            (0.05, None),
        ]);
        for (share, response) in attempts {
            if let Some(advance) = self.resolve_substep(substep * share, response) {
                return advance;
            }
        }
        // Sides that only just let it in may not let it be pushed clear, but it can still slide along them.
        let along = self.clip(substep, Response::Glancing);
        let slides = along != Vec3::ZERO && self.deepest(along, -SQUEEZE).is_none();
        self.stay();
        Advance { offset: if slides { along } else { Vec3::ZERO }, floored: false, jammed: !slides }
    }

    /// Gives up on a substep. Whatever stopped it counts as touched, so that it neither gathers speed nor hangs unsupported.
    pub(super) fn stay(&mut self) -> Vec3 {
        self.space.cache.obstacles.iter_mut().for_each(|obstacle| obstacle.plane.offset = 0.0);
        Vec3::ZERO
    }

    #[inline]
    fn resolve_substep(&mut self, substep: Vec3, response: Option<Response>) -> Option<Advance> {
        let (offset, floored) = self.resolve(substep, response)?;
        let lifted = self.space.cache.obstacles.iter().any(|obstacle| obstacle.is_floor);
        // Staying put is always allowed, so an answer that is worse than that is a wrong one. A floor's lift is free.
        let is_no_worse = |error: Vec3, asked: Vec3| error.length() <= asked.length() + 5.0 * SLOP;
        let (up, error) = (self.body.up, offset - substep);
        let sound = offset == substep
            || (is_no_worse(error, substep)
                || lifted && is_no_worse(error.reject(up), substep.reject(up)))
                && offset.length() < REACH_SHARE * self.dimensions.radius;
        sound.then_some(Advance { offset, floored, jammed: false })
    }

    /// How far the capsule must rise to clear a floor. Round an edge, that is less than a plane would ask.
    #[inline]
    fn lift_from(&self, floor: &Touch) -> f32 {
        let (upward, radius) = (floor.normal.dot(self.body.up), self.dimensions.radius);
        if floor.on_face {
            return -floor.amount / upward;
        }
        let (distance, above) = (radius + floor.amount, (radius + floor.amount) * upward);
        max(radius * radius - distance * distance + above * above, 0.0).sqrt() - above
    }

    /// The nearest free offset to `target`, and whether ground was met. With a response, ground only lifts.
    #[inline]
    pub(super) fn resolve(
        &mut self,
        target: Vec3,
        response: Option<Response>,
    ) -> Option<(Vec3, bool)> {
        self.space.cache.obstacles.clear();
        let up = self.body.up;
        let (mut offset, mut floored) = (target, false);
        for _ in 0..MAX_OBSTACLES {
            // The first look also sees ground that is only just reached, as at the end of a jump's curve.
            let first = self.space.cache.obstacles.is_empty();
            let Some(touch) =
                (if first { self.deepest(offset, SLOP) } else { self.obstacle_at(offset) })
            else {
                return Some((offset, floored));
            };

            let walkable = self.is_walkable(touch.normal);
            floored |= walkable
                || first
                    && self
                        .space
                        .cache
                        .touches
                        .iter()
                        .any(|other| self.is_walkable(other.normal) && other.on_face);
            if first && touch.amount > -SLOP {
                return Some((offset, floored));
            }
            let is_floor = walkable && response.is_some();
            let plane = if is_floor {
                Plane::pushing(offset, up, self.lift_from(&touch))
            } else {
                Plane::pushing(offset, touch.normal, -touch.amount)
            };
            self.space.cache.obstacles.push(Obstacle { plane, touch, is_floor });
            let ceiling = response.and_then(|response| self.ceiling_on_rise(target, response));
            offset = planes::nearest(
                target,
                self.space.cache.obstacles.iter().map(|obstacle| obstacle.plane).chain(ceiling),
            )?;
        }
        None
    }
}
