//! Movement along the ground: slopes, steps and edges.
//!
//! The horizontal position is what is solved. The height follows from it, as the highest rest within a
//! step of the present footing, so horizontal speed is the same on flats, slopes and stairs.

use super::planes::{self, MAX_OBSTACLES, Obstacle, Plane};
use super::rests::Footing;
use super::stairs::STAIR_ALLOWANCE;
use super::support::{SUPPORT_GAP, Stance, is_stalled};
use super::{Band, Ground, MAX_STRETCH, Response, SLOP, Solver, Touch, Travelled, touches};
use crate::Vec3;
use crate::math::scalar::{clamp, max, min};

/// Into how many parts a substep is cut where it may have passed over a stair.
const FINE_PARTS: u32 = 4;

/// Open ground that bends away by more than this in one substep, in metres, is looked for as a stair is.
const GENTLE_DROP: f32 = 0.02;
/// A capsule that is this near a floor is on it. Rounding then cannot stir one that stands still.
const ON_THE_FLOOR: f32 = 0.1 * SLOP;

/// What came of trying one horizontal offset.
enum Trial {
    /// The capsule has moved by this much.
    Arrived(Vec3),
    /// One more obstacle is known.
    Blocked,
    /// No horizontal move would clear what is in the way.
    Stuck,
    /// The substep is too long to tell whether the ground goes on.
    TooLong,
}

/// What the trials of one substep share.
#[derive(Clone, Copy)]
struct Walker {
    velocity: Vec3,
    gravity: Vec3,
    /// The normal of the ground, unless that is known not to be open: it is steep, or the edge of a step.
    open_ground: Option<Vec3>,
    /// The most that the ground may rise or fall in a horizontal metre.
    grade: f32,
    /// Whether to leave alone any stair that the capsule would have to rise past itself for.
    keeps_low: bool,
    /// Whether the substep can still be cut shorter.
    is_coarse: bool,
}

impl Solver<'_, '_> {
    /// Moves by the horizontal part of `displacement`, and takes what walls block out of the horizontal `velocity`.
    pub fn stride(&mut self, displacement: Vec3, velocity: &mut Vec3, gravity: Vec3) -> Travelled {
        let (start, stood_on, up) = (self.body.position, self.body.ground, self.body.up);
        let (mut left, mut substep) = self.dimensions.substeps(displacement.reject(up));
        let fine = self.dimensions.longest_substep / FINE_PARTS as f32;
        let (mut wall, mut is_coarse) = (None, substep.length_squared() > fine * fine);
        while left > 0 {
            let Some(&Ground { normal, footing, wedged, .. }) = self.body.ground.as_ref() else {
                wall =
                    self.travel(substep * left as f32, velocity, Response::Upright).wall.or(wall);
                break;
            };
            let is_steep = normal.dot(up) * MAX_STRETCH < 1.0;
            let target =
                if is_steep { self.shortened(substep, normal, displacement) } else { substep };
            if wedged {
                // Pressed into its crease for no reason, it could creep out of a place that only just bears it.
                if target != Vec3::ZERO || !self.is_supported() {
                    wall = self.shuffle(target, velocity, normal).wall.or(wall);
                }
                left = self.after_one_of(left);
                continue;
            }
            let usual = self.dimensions.max_grade;
            let grade = if is_steep { max(usual, 1.0 / normal.dot(up)) } else { usual };
            let on_face = footing < self.dimensions.radius * (1.0 - self.dimensions.min_floor_up);
            let open_ground = (on_face && !is_steep).then_some(normal);
            let walker = Walker {
                velocity: *velocity,
                gravity,
                open_ground,
                grade,
                keeps_low: false,
                is_coarse,
            };
            let offset = match self.tread(target, footing, &walker) {
                Trial::Arrived(offset) => offset,
                Trial::TooLong => {
                    (left, substep, is_coarse) =
                        (left * FINE_PARTS, substep / FINE_PARTS as f32, false);
                    continue;
                }
                Trial::Blocked | Trial::Stuck => {
                    self.tread_in_a_tight_spot(target, footing, walker)
                }
            };
            left = self.after_one_of(left);
            if self.keep_walls_at(offset, *velocity, &mut wall) && !self.stand_on_cliff() {
                *velocity = self.clip(*velocity, Response::Glancing).reject(up);
                substep = if left > 0 { self.clip(substep, Response::Glancing) } else { substep };
            }
        }
        if self.body.ground.is_none() && wall.is_some() {
            self.stay_standing(*velocity, gravity);
            if displacement != Vec3::ZERO && is_stalled(*velocity) {
                self.stay_put(start, stood_on);
            }
        }
        Travelled { moved: start.to(self.body.position), wall, downhill: None }
    }

    /// Stands on what blocked the latest substep, if that is walkable and only too steep to have been reached.
    fn stand_on_cliff(&mut self) -> bool {
        let [Obstacle { touch, .. }] = self.space.cache.obstacles[..] else { return false };
        let is_cliff = touch.on_face
            && self.is_walkable(touch.normal)
            && touch.normal.dot(self.body.up) * MAX_STRETCH < 1.0;
        if is_cliff {
            self.stand_on(&touch, Vec3::ZERO);
        }
        is_cliff
    }

    /// As much of a substep as steep ground does not stretch too far. A displacement that already
    /// runs along that ground is left as it is.
    #[cold]
    fn shortened(&self, substep: Vec3, ground: Vec3, displacement: Vec3) -> Vec3 {
        let up = self.body.up;
        let asked =
            displacement.length() / max(displacement.reject(up).length(), f32::MIN_POSITIVE);
        let along = substep - up * (substep.dot(ground) / ground.dot(up));
        let allowed = max(MAX_STRETCH, asked) * substep.length();
        substep * min(allowed / max(along.length(), f32::MIN_POSITIVE), 1.0)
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
            self.find_wedge(Stance::Standing);
        }
        if self.body.ground.is_none() {
            (self.body.position, *velocity) = before;
            travelled = self.travel(substep, velocity, Response::Upright);
        }
        *velocity = velocity.reject(up).clamp_length(before.1.length());
        travelled
    }

    #[cold]
    fn tread_in_a_tight_spot(&mut self, substep: Vec3, footing: f32, walker: Walker) -> Vec3 {
        let (retry, walker) = (
            self.dislodge().then_some(1.0),
            Walker { is_coarse: false, keeps_low: true, ..walker },
        );
        for share in retry.into_iter().chain([0.4, 0.1]) {
            if let Trial::Arrived(offset) = self.tread(substep * share, footing, &walker) {
                return offset;
            }
        }
        if !self.is_supported() {
            self.body.ground = None;
        }
        self.stay()
    }

    /// Moves to the free place on the ground that is nearest to the horizontal offset `target`.
    fn tread(&mut self, target: Vec3, footing: f32, walker: &Walker) -> Trial {
        let (stair, length) = (self.dimensions.step_height + STAIR_ALLOWANCE, target.length());
        let slope = length * walker.grade + 10.0 * SLOP;
        let highest = footing + stair;
        let high = if walker.keeps_low {
            min(highest, self.safe_rise())
        } else {
            self.under_roof(highest)
        };
        let band = Band { low: footing - stair, high, slope };
        self.space.cache.obstacles.clear();
        let mut at = target;
        for _ in 0..MAX_OBSTACLES {
            let trial =
                walker.open_ground.and_then(|ground| self.try_open_ground(at, ground, &band));
            match trial.unwrap_or_else(|| self.try_any_ground(at, band, walker, true)) {
                Trial::Blocked => {}
                outcome => return outcome,
            }
            let walls = self.space.cache.obstacles.iter().map(|obstacle| obstacle.plane);
            match planes::nearest(target, walls) {
                // Staying put is always allowed, so an answer that is worse than that is a wrong one.
                Some(next) if next.distance(target) <= length + 5.0 * SLOP => at = next,
                _ => break,
            }
        }
        Trial::Stuck
    }

    /// Tries a horizontal offset on the faces of the ground alone. It gives up if anything low is in the way.
    ///
    /// The ground usually goes on as it is. Then one query finds both the floor, and that the way is free.
    #[inline(always)]
    fn try_open_ground(&mut self, at: Vec3, ground: Vec3, band: &Band) -> Option<Trial> {
        let up = self.body.up;
        let mut rise = -at.dot(ground) / ground.dot(up);
        for _ in 0..2 {
            let offset = at + up * rise;
            let capsule = self.capsule(offset, self.body.height);
            let deepest = *self.space.deepest(&capsule, GENTLE_DROP)?;
            let is_floor = |touch: &Touch| {
                touch.on_face && self.is_walkable(touch.normal) && self.is_walkable(touch.face)
            };
            let floors = self.space.cache.touches.iter().filter(|touch| is_floor(touch));
            let floor = if is_floor(&deepest) { deepest } else { *touches::deepest(floors)? };
            if floor.amount.abs() > ON_THE_FLOOR {
                rise -= floor.amount / floor.normal.dot(up);
                if rise.abs() < band.slope { continue } else { break }
            }
            if !self.is_obstacle(&deepest) {
                return Some(self.arrive(offset, Some(&floor)));
            }
            let is_wall = (deepest.point - self.feet()).dot(up) > band.high
                || self.is_skirting(offset, &deepest, band.high - rise);
            return is_wall.then(|| self.block(at, &deepest, floor.normal));
        }
        None
    }

    /// Tries a horizontal offset among steps and edges.
    #[inline(never)]
    fn try_any_ground(&mut self, at: Vec3, band: Band, walker: &Walker, may_perch: bool) -> Trial {
        let (up, Footing { mut floor, mut perch }) = (self.body.up, self.footing(at, band));
        perch.take_if(|_| !may_perch);
        if perch
            .as_ref()
            .or(floor.as_ref())
            .is_some_and(|rest| self.is_brink(at, rest, band, walker))
        {
            (floor, perch) = (None, None);
        }
        let (on_floor, underfoot) =
            floor.as_ref().map_or((0.0, up), |floor| (floor.amount, floor.normal));
        // A long substep can miss a narrow stair, or meet the edge of a tall one as if it were a slope.
        let is_doubtful =
            |floor: &Touch| !floor.on_face && (floor.point - self.feet()).dot(up) > band.high;
        if walker.is_coarse && floor.as_ref().map_or(perch.is_none(), is_doubtful) {
            return Trial::TooLong;
        }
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
        let backed = floor.is_some()
            || self.is_walkable(perch.normal)
            || perch.normal.dot(at) < 0.0
            || !perch.on_face && self.has_ground_beyond(perch, band.high);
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
            None => match floor.is_none().then(|| self.ridge_at(at, band, walker)).flatten() {
                Some(ridge) => self.arrive(at + up * ridge.amount, Some(&ridge)),
                None => self.try_any_ground(at, band, walker, false),
            },
        }
    }

    /// A ridge to stand on, which a steeper edge that is as high may have hidden.
    #[cold]
    fn ridge_at(&mut self, at: Vec3, band: Band, walker: &Walker) -> Option<Touch> {
        self.foothold(at, band).filter(|ridge| {
            !self.is_brink(at, ridge, band, walker)
                && self.fits(at + self.body.up * ridge.amount, self.body.height)
        })
    }

    #[inline(always)]
    fn arrive(&mut self, offset: Vec3, rest: Option<&Touch>) -> Trial {
        if !self.is_way_open(offset) {
            return Trial::Stuck;
        }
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
    fn is_brink(&mut self, at: Vec3, rest: &Touch, band: Band, walker: &Walker) -> bool {
        if rest.on_face || rest.amount > SLOP {
            return false;
        }
        let (up, radius) = (self.body.up, self.dimensions.radius);
        let outward = rest.normal.reject(up).normalize_or_zero();
        // A wall across the gap takes away the speed that would carry it over.
        let velocity = self.clip(walker.velocity, Response::Glancing);
        let speed = velocity.dot(outward);
        speed > 0.0
            && speed * speed > walker.gravity.length() * radius
            && !self.would_land_at_once(at, rest, band, velocity)
            && !self.has_ground_beyond(rest, band.high)
    }

    /// Whether a runner who left an edge would come down on that edge again, or on the next of a row of bumps.
    fn would_land_at_once(&mut self, at: Vec3, edge: &Touch, band: Band, velocity: Vec3) -> bool {
        let up = self.body.up;
        let ground = self.body.ground.map_or(up, |ground| ground.normal);
        let sinking = max(velocity.dot(ground) / ground.dot(up), 0.0);
        if (velocity - up * sinking).dot(edge.normal) <= 0.0 {
            return true;
        }
        let ahead = at + velocity.normalize_or_zero() * self.dimensions.radius;
        self.foothold(ahead, band).is_some_and(|bump| bump.amount > edge.amount - 2.0 * SUPPORT_GAP)
    }
}
