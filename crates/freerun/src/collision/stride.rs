//! Movement along the ground: slopes, steps and edges.
//!
//! The horizontal position is what is solved. The height follows from it, as the highest rest within a
//! step of the present footing, so horizontal speed is the same on flats, slopes and stairs.

use super::planes::{self, MAX_OBSTACLES, Obstacle, Plane};
use super::queries::Footing;
use super::stairs::STAIR_ALLOWANCE;
use super::{Band, Ground, Response, SLOP, Solver, Touch, Travelled};
use crate::Vec3;
use crate::math::scalar::{clamp, max};

/// What came of trying one horizontal offset.
enum Trial {
    /// The capsule has moved by this much.
    Arrived(Vec3),
    /// One more obstacle is known.
    Blocked,
    /// No horizontal move would clear what is in the way.
    Stuck,
}

/// What the substeps of one stride share.
struct Walker {
    velocity: Vec3,
    gravity: Vec3,
}

impl Solver<'_, '_> {
    /// Moves by the horizontal `displacement`, and takes what walls block out of the horizontal `velocity`.
    pub fn stride(&mut self, displacement: Vec3, velocity: &mut Vec3, gravity: Vec3) -> Travelled {
        let start = self.body.position;
        let (count, mut substep) = self.dimensions.substeps(displacement);
        let mut wall = None;
        for done in 0..count {
            let Some(&Ground { normal, footing, wedged, .. }) = self.body.ground.as_ref() else {
                wall = self
                    .travel(substep * (count - done) as f32, velocity, Response::Upright)
                    .wall
                    .or(wall);
                break;
            };
            if wedged {
                wall = self.shuffle(substep, velocity, normal).wall.or(wall);
                continue;
            }
            let walker = Walker { velocity: *velocity, gravity };
            let offset = self
                .tread(substep, footing, &walker)
                .unwrap_or_else(|| self.tread_in_a_tight_spot(substep, footing, &walker));
            if self.keep_walls_at(offset, *velocity, &mut wall) {
                *velocity = self.clip(*velocity, Response::Glancing).reject(self.body.up);
                substep =
                    if done + 1 < count { self.clip(substep, Response::Glancing) } else { substep };
            }
        }
        Travelled { moved: start.to(self.body.position), wall, downhill: None }
    }

    /// One substep between steep faces: pressed into the crease, for as long as that holds the character up.
    fn shuffle(&mut self, substep: Vec3, velocity: &mut Vec3, ground: Vec3) -> Travelled {
        let (up, before) = (self.body.up, (self.body.position, *velocity));
        let along = |horizontal: Vec3| horizontal - up * (horizontal.dot(ground) / ground.dot(up));
        let press = |horizontal: Vec3, least: f32| {
            along(horizontal) - ground * (horizontal.length() * self.dimensions.max_grade + least)
        };
        let displacement = press(substep, 0.01);
        *velocity = press(*velocity, 0.0);
        let mut travelled = self.travel(displacement, velocity, Response::Glancing);
        if self.body.ground.is_none() {
            self.find_wedge();
        }
        if self.body.ground.is_none() {
            (self.body.position, *velocity) = before;
            travelled = self.travel(substep, velocity, Response::Upright);
        }
        *velocity = velocity.reject(up).clamp_length(before.1.length());
        travelled
    }

    #[cold]
    fn tread_in_a_tight_spot(&mut self, substep: Vec3, footing: f32, walker: &Walker) -> Vec3 {
        let retry = self.dislodge().then_some(1.0);
        let mut shares = retry.into_iter().chain([0.4, 0.1]);
        shares
            .find_map(|share| self.tread(substep * share, footing, walker))
            .unwrap_or_else(|| self.stay())
    }

    /// Moves to the free place on the ground that is nearest to the horizontal offset `target`, and returns how far.
    fn tread(&mut self, target: Vec3, footing: f32, walker: &Walker) -> Option<Vec3> {
        let (stair, length) = (self.dimensions.step_height + STAIR_ALLOWANCE, target.length());
        let slope = length * self.dimensions.max_grade + 10.0 * SLOP;
        let band = Band { low: footing - stair - slope, high: footing + stair, slope };
        self.space.cache.obstacles.clear();
        // Already on the edge of a step, the ground is known not to be open.
        let open = footing < self.dimensions.radius * (1.0 - self.dimensions.min_floor_up);
        let mut at = target;
        for _ in 0..MAX_OBSTACLES {
            let trial = if open { self.try_open_ground(at, &band) } else { None };
            match trial.unwrap_or_else(|| self.try_any_ground(at, band, walker, true)) {
                Trial::Arrived(offset) => return Some(offset),
                Trial::Blocked => {}
                Trial::Stuck => return None,
            }
            at = planes::nearest(
                target,
                self.space.cache.obstacles.iter().map(|obstacle| obstacle.plane),
            )?;
            // Staying put is always allowed, so an answer that is worse than that is a wrong one.
            if at.distance(target) > length + 5.0 * SLOP {
                return None;
            }
        }
        None
    }

    /// Tries a horizontal offset on the faces of the ground alone. It gives up if anything low is in the way.
    #[inline(always)]
    fn try_open_ground(&mut self, at: Vec3, band: &Band) -> Option<Trial> {
        let (up, feet) = (self.body.up, self.feet() + at);
        let floor = self.space.floor_face(feet, up, self.dimensions, band)?;
        let offset = at + up * self.space.cache.rests[floor].amount;
        let touch = self.obstacle_at(offset);
        let floor = self.space.cache.rests[floor];
        let Some(touch) = &touch else {
            return Some(self.arrive(offset, Some(&floor)));
        };
        let is_wall = (touch.point - feet).dot(up) > band.high
            || self.is_skirting(offset, touch, band.high - floor.amount);
        is_wall.then(|| self.block(at, touch, floor.normal))
    }

    /// Tries a horizontal offset among steps and edges.
    #[inline(never)]
    fn try_any_ground(&mut self, at: Vec3, band: Band, walker: &Walker, may_perch: bool) -> Trial {
        let (up, Footing { mut floor, mut perch }) = (self.body.up, self.footing(at, band));
        perch.take_if(|_| !may_perch);
        if perch.as_ref().or(floor.as_ref()).is_some_and(|rest| self.is_brink(rest, band, walker)) {
            (floor, perch) = (None, None);
        }
        let (on_floor, underfoot) =
            floor.as_ref().map_or((0.0, up), |floor| (floor.amount, floor.normal));
        let Some(perch) = &perch else {
            return match &self.obstacle_at(at + up * on_floor) {
                Some(wall) => self.block(at, wall, underfoot),
                None => self.arrive(at + up * on_floor, floor.as_ref()),
            };
        };

        // Stay as near the present height as may be, until the perch is known to be a step.
        let rise = clamp(0.0, if floor.is_some() { on_floor } else { f32::MIN }, perch.amount);
        let followed = if rise == on_floor { underfoot } else { up };
        if let Some(&wall) =
            self.space.deepest_above_rests(&self.capsule(at + up * rise, self.body.height), -SLOP)
        {
            return self.block(at, &wall, followed);
        }
        let find_perch =
            |touches: &[Touch]| touches.iter().find(|touch| touch.id == perch.id).copied();
        let low_wall = find_perch(&self.space.cache.touches);
        // Going down over an edge takes something to step down onto.
        let backed =
            floor.is_some() || self.is_walkable(perch.normal) || perch.normal.dot(at) < 0.0;
        if backed && self.can_perch(at, perch, band.high) {
            return self.arrive(at + up * perch.amount, Some(perch));
        }
        if let Some(wall) = &low_wall {
            return self.block(at, wall, followed);
        }
        match find_perch(
            self.space.touches(&self.capsule(at + up * on_floor, self.body.height), -SLOP),
        ) {
            Some(wall) => self.block(at, &wall, underfoot),
            None => self.try_any_ground(at, band, walker, false),
        }
    }

    #[inline(always)]
    fn arrive(&mut self, offset: Vec3, rest: Option<&Touch>) -> Trial {
        self.shift(offset);
        match rest {
            Some(rest) => self.stand_on(rest, Vec3::ZERO),
            None => self.body.ground = None,
        }
        Trial::Arrived(offset)
    }

    fn block(&mut self, at: Vec3, touch: &Touch, underfoot: Vec3) -> Trial {
        let Some(plane) = self.plane_along(underfoot, at, touch) else {
            return Trial::Stuck;
        };
        self.space.cache.obstacles.push(Obstacle { plane, touch: *touch, is_floor: false });
        Trial::Blocked
    }

    /// The upright plane that clears a touch, for a capsule whose height follows ground with this normal.
    pub(super) fn plane_along(&self, ground: Vec3, at: Vec3, touch: &Touch) -> Option<Plane> {
        let up = self.body.up;
        let away = (touch.normal - ground * (touch.normal.dot(up) / ground.dot(up))).reject(up);
        let rate = away.length();
        (rate > 0.01).then(|| Plane::pushing(at, away / rate, -touch.amount / rate))
    }

    /// Whether the character is running off an edge too fast to roll round it, with no ground beyond.
    #[inline]
    fn is_brink(&mut self, rest: &Touch, band: Band, walker: &Walker) -> bool {
        if rest.on_face || rest.amount > SLOP {
            return false;
        }
        let (up, radius) = (self.body.up, self.dimensions.radius);
        let outward = rest.normal.reject(up).normalize_or_zero();
        let speed = walker.velocity.dot(outward);
        if speed <= 0.0 || speed * speed <= walker.gravity.length() * radius {
            return false;
        }
        let beyond = (rest.point - self.feet()).reject(up) + outward * (radius * 1.05);
        let low = band.low - radius * max(self.dimensions.max_grade - 1.0, 0.0);
        self.footing(beyond, Band { low, ..band }).floor.is_none()
    }
}
