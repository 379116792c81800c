//! Movement along the ground: slopes, steps and edges.
//!
//! The level position is what is solved. The height follows from it, as the highest rest within a
//! step of the present footing, so level speed is the same on flats, slopes and stairs.

use super::planes::{self, MAX_OBSTACLES, Obstacle, Plane};
use super::queries::Footing;
use super::{Band, Ground, Response, SLOP, Solver, Touch, Travelled};
use crate::Vec3;
use crate::math::scalar::{clamp, max, min, parts};

/// Lets a step that was modelled at exactly the limit be climbed.
const STEP_ALLOWANCE: f32 = 1e-3;

/// Where one substep ends, and on what, if anything.
#[derive(Clone, Copy)]
struct Tread {
    offset: Vec3,
    rest: Option<Touch>,
}

/// What came of trying one level offset.
enum Trial {
    Free(Tread),
    /// `underfoot` is the normal of the ground that the height would follow.
    Blocked { touch: Touch, underfoot: Vec3 },
}

/// What the substeps of one stride share.
#[derive(Clone, Copy)]
struct Gait {
    velocity: Vec3,
    gravity: f32,
}

impl Solver<'_, '_> {
    /// Moves by the level `displacement`, and takes what walls block out of the level `velocity`.
    pub fn stride(&mut self, displacement: Vec3, velocity: &mut Vec3, gravity: f32) -> Travelled {
        let start = self.body.position;
        let count = parts(displacement.length(), self.build.stride);
        let mut step = displacement / count as f32;
        let mut wall = None;
        for done in 0..count {
            let Some(ground) = self.body.ground else {
                wall = self
                    .travel(step * (count - done) as f32, velocity, Response::Upright)
                    .wall
                    .or(wall);
                break;
            };
            if ground.wedged {
                wall = self.shuffle(step, velocity, &ground).wall.or(wall);
                continue;
            }
            let gait = Gait { velocity: *velocity, gravity };
            let tread = self
                .tread(step, ground.footing, gait)
                .or_else(|| self.tread_in_a_tight_spot(step, ground.footing, gait));
            let offset = tread.as_ref().map_or(Vec3::ZERO, |tread| tread.offset);
            self.shift(offset);
            match tread {
                Some(Tread { rest: Some(rest), .. }) => self.stand_on(&rest, Vec3::ZERO),
                Some(_) => self.body.ground = None,
                None => self
                    .space
                    .cache
                    .obstacles
                    .iter_mut()
                    .for_each(|obstacle| obstacle.plane.offset = 0.0),
            }
            if self.keep_walls_at(offset, *velocity, &mut wall) {
                (*velocity, step) =
                    (self.clip(*velocity, Response::Glancing), self.clip(step, Response::Glancing));
            }
        }
        *velocity = velocity.reject(self.body.up);
        Travelled { moved: start.to(self.body.position), wall }
    }

    /// One substep between steep faces: pressed into the crease, for as long as that holds the character up.
    fn shuffle(&mut self, step: Vec3, velocity: &mut Vec3, ground: &Ground) -> Travelled {
        let (up, before) = (self.body.up, (self.body.position, *velocity));
        let along = |level: Vec3| level - up * (level.dot(ground.normal) / ground.normal.dot(up));
        let press = |level: Vec3, least: f32| {
            along(level) - ground.normal * (level.length() * self.build.max_grade + least)
        };
        let displacement = press(step, 0.01);
        *velocity = press(*velocity, 0.0);
        let mut travelled = self.travel(displacement, velocity, Response::Glancing);
        if self.body.ground.is_none() {
            (self.body.position, *velocity) = before;
            travelled = self.travel(step, velocity, Response::Upright);
        }
        *velocity = velocity.reject(up).clamp_length(before.1.length());
        travelled
    }

    #[cold]
    fn tread_in_a_tight_spot(&mut self, step: Vec3, footing: f32, gait: Gait) -> Option<Tread> {
        let retry = self.dislodge().then_some(1.0);
        retry
            .into_iter()
            .chain([0.4, 0.1])
            .find_map(|share| self.tread(step * share, footing, gait))
    }

    /// Finds the free place on the ground that is nearest to the level offset `target`.
    #[inline]
    fn tread(&mut self, target: Vec3, footing: f32, gait: Gait) -> Option<Tread> {
        let (step, length) = (self.build.step_height + STEP_ALLOWANCE, target.length());
        let slope = length * self.build.max_grade + 10.0 * SLOP;
        let band = Band { low: footing - step - slope, high: footing + step, slope };
        self.space.cache.obstacles.clear();
        // Already on the edge of a step, the ground is known not to be open.
        let mut open = footing < self.build.radius * (1.0 - self.build.min_floor_up);
        let mut at = target;
        for _ in 0..MAX_OBSTACLES {
            let trial = if open { self.try_open_ground(at, &band) } else { None };
            open = trial.is_some();
            match trial.unwrap_or_else(|| self.try_any_ground(at, band, gait, true)) {
                Trial::Free(tread) => return Some(tread),
                Trial::Blocked { touch, underfoot } => {
                    let plane = self.plane_along(underfoot, at, &touch)?;
                    self.space.cache.obstacles.push(Obstacle { plane, touch, is_floor: false });
                }
            }
            at = planes::nearest(target, self.space.cache.obstacles.iter().map(|obstacle| obstacle.plane))?;
            // Staying put is always allowed, so an answer that is worse than that is a wrong one.
            if at.distance(target) > length + 5.0 * SLOP {
                return None;
            }
        }
        None
    }

    /// Tries a level offset on the faces of the ground alone. It gives up if anything low is in the way.
    #[inline(always)]
    fn try_open_ground(&mut self, at: Vec3, band: &Band) -> Option<Trial> {
        let (up, feet) = (self.body.up, self.feet() + at);
        let floor = *self.space.floor_face(feet, up, self.build, band)?;
        let offset = at + up * floor.amount;
        match self.deepest(offset, -SLOP) {
            None => Some(Trial::Free(Tread { offset, rest: Some(floor) })),
            Some(touch) => ((touch.point - feet).dot(up) > band.high).then_some(Trial::Blocked { touch, underfoot: floor.normal }),
        }
    }

    /// Tries a level offset among steps and edges.
    #[inline(never)]
    fn try_any_ground(&mut self, at: Vec3, band: Band, gait: Gait, may_perch: bool) -> Trial {
        let (up, Footing { floor, perch }) = (self.body.up, self.footing(at, band));
        let (floor, perch) = match perch.filter(|_| may_perch).or(floor) {
            Some(rest) if self.is_brink(&rest, band, gait) => (None, None),
            _ => (floor, perch.filter(|_| may_perch)),
        };
        let on_floor = floor.map_or(0.0, |floor| floor.amount);
        let blocked = |touch: Touch, rise: f32| {
            let underfoot = floor.filter(|_| rise == on_floor).map_or(up, |floor| floor.normal);
            Trial::Blocked { touch, underfoot }
        };
        let Some(perch) = perch else {
            let tread = Tread { offset: at + up * on_floor, rest: floor };
            return self.deepest(tread.offset, -SLOP).map_or(Trial::Free(tread), |touch| blocked(touch, on_floor));
        };

        // Stay as near the present height as may be, until the perch is known to be a step.
        let rise = clamp(0.0, floor.map_or(f32::MIN, |floor| floor.amount), perch.amount);
        if let Some(&wall) = self.space.deepest_above_rests(&self.rod(at + up * rise, self.body.height), -SLOP) {
            return blocked(wall, rise);
        }
        let find_perch = |touches: &[Touch]| touches.iter().find(|touch| touch.id == perch.id).copied();
        let low_wall = find_perch(&self.space.cache.touches);
        // Going down over an edge takes something to step down onto.
        let backed = floor.is_some() || self.is_walkable(perch.normal) || perch.normal.dot(at) < 0.0;
        if backed && self.can_perch(at, &perch, band.high) {
            return Trial::Free(Tread { offset: at + up * perch.amount, rest: Some(perch) });
        }
        if let Some(wall) = low_wall {
            return blocked(wall, rise);
        }
        match find_perch(self.space.touches(&self.rod(at + up * on_floor, self.body.height), -SLOP)) {
            Some(wall) => blocked(wall, on_floor),
            None => self.try_any_ground(at, band, gait, false),
        }
    }

    /// The upright plane that clears a touch, for a capsule whose height follows ground with this normal.
    fn plane_along(&self, ground: Vec3, at: Vec3, touch: &Touch) -> Option<Plane> {
        let up = self.body.up;
        let away = (touch.normal - ground * (touch.normal.dot(up) / ground.dot(up))).reject(up);
        let rate = away.length();
        (rate > 0.01).then(|| Plane::pushing(at, away / rate, -touch.amount / rate))
    }

    /// Whether the character is running off an edge too fast to roll round it, with no ground beyond.
    #[inline]
    fn is_brink(&mut self, rest: &Touch, band: Band, gait: Gait) -> bool {
        if rest.on_face || rest.amount > SLOP {
            return false;
        }
        let (up, radius) = (self.body.up, self.build.radius);
        let outward = rest.normal.reject(up).normalize_or_zero();
        let speed = gait.velocity.dot(outward);
        if speed <= 0.0 || speed * speed <= gait.gravity * radius {
            return false;
        }
        let beyond = (rest.point - self.feet()).reject(up) + outward * (radius * 1.05);
        let low = band.low - radius * max(self.build.max_grade - 1.0, 0.0);
        self.footing(beyond, Band { low, ..band }).floor.is_none()
    }

    /// Whether a steep rest is on the way onto, or off, a top that can be stood on.
    ///
    /// `limit` is the greatest height of that top above feet at `at`.
    pub(super) fn can_perch(&mut self, at: Vec3, perch: &Touch, limit: f32) -> bool {
        let up = self.body.up;
        let to_point = perch.point - (self.feet() + at);
        let (distance, height) = (to_point.reject(up).length(), to_point.dot(up));
        let inward = to_point.reject(up).normalize_or_zero();
        // Behind a bevel, the top may begin further in: as far as that slope runs within the limit.
        let bevel = min(
            (limit - height) * perch.normal.dot(up) / perch.normal.reject(up).length(),
            2.0 * self.build.radius,
        );
        let runs = [(!perch.on_face).then_some(0.0), (bevel > 0.01).then_some(bevel)];
        let has_top = distance <= self.build.inset
            || runs.into_iter().flatten().any(|run| {
                let advance = Plane::pushing(at, inward, distance + run - self.build.inset);
                self.is_top(at, advance, Band::new(height - 10.0 * SLOP, limit))
            });
        has_top && self.fits(at + up * perch.amount, self.body.height)
    }

    /// Whether the capsule can stand just past the plane `advance`, giving way sideways to a wall if it must.
    fn is_top(&mut self, at: Vec3, advance: Plane, band: Band) -> bool {
        let (up, mut spot) = (self.body.up, at + advance.normal * advance.violation(at));
        for _ in 0..2 {
            let Footing { floor, perch } = self.footing(spot, band);
            let Some(top) = perch.filter(|perch| self.is_walkable(perch.normal)).or(floor) else {
                return false;
            };
            let Some(wall) = self.deepest(spot + up * top.amount, -SLOP)
            else {
                return true;
            };
            let aside = self
                .plane_along(up, spot, &wall)
                .and_then(|wall| planes::nearest(spot, [advance, wall]));
            match aside {
                Some(aside) if aside.distance(spot) < self.build.radius => spot = aside,
                _ => return false,
            }
        }
        false
    }
}
