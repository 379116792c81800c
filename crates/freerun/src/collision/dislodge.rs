//! Making room for the capsule: after a spawn, inside new geometry, and when it grows or turns.

use super::{Fit, REACH_SHARE, SLOP, Solver};
use crate::math::scalar::{lerp, max, min, parts};
use crate::{BodyKey, Ray, Vec3, WayOut};

/// How far below a newly placed character the ground may be for it to count as standing.
const SETTLING_REACH: f32 = 2e-3;

impl Solver<'_, '_> {
    /// Frees a character that has been put somewhere new, and finds the ground if it is on it.
    pub fn settle(&mut self, velocity: Vec3) {
        // The character was placed in the world of the tick before, which has yet to move on.
        self.space.pose_movers(0.0);
        // Put among layers of mesh, it is better off beyond one of them than left where it is.
        if !self.get_out() {
            self.search(|solver, near| solver.free_place(near, None));
        }
        self.body.fit = Fit::Free;
        self.find_ground(SETTLING_REACH, Vec3::ZERO);
        self.space.pose_movers(1.0);
        self.body.ground = self.body.ground.filter(|ground| {
            velocity.dot(ground.normal) <= 0.0 || velocity.dot(self.body.up) <= 0.0
        });
    }

    /// Frees the capsule if it overlaps anything. Returns whether it has moved.
    pub(super) fn dislodge(&mut self) -> bool {
        self.body.fit != Fit::Crushed && !self.fits(Vec3::ZERO, self.body.height) && self.get_out()
    }

    fn get_out(&mut self) -> bool {
        let solid = self.solid_at(Vec3::ZERO);
        let direct = solid.map_or(Vec3::ZERO, |solid| self.just_past(solid));
        let inside = solid.map(|solid| solid.body);
        let standing = self.body.height;
        // A low place is better met by crouching than by being thrown out of it.
        for height in [standing, min(standing, self.dimensions.crouch_height)] {
            self.body.height = height;
            if let Some(offset) = self.escape(direct, inside) {
                self.shift(offset);
                return true;
            }
        }
        self.body.height = standing;
        self.search(|solver, near| solver.escape(near, inside))
    }

    /// The solid that the middle of the capsule is in, with the feet at an offset.
    pub(super) fn solid_at(&self, offset: Vec3) -> Option<WayOut> {
        let centre = self.body.position.offset(offset + self.body.up * (self.body.height * 0.5));
        let at = |moment| self.space.geometry.way_out(centre, moment, self.space.layers);
        let posed = self.space.posed_moment();
        let way = match at(self.space.moment) {
            // A fast lift may be about to rise past a character that was put on it.
            Some(way)
                if self.space.mover(way.body).is_some()
                    && self.space.geometry.pose(way.body, posed).is_some() =>
            {
                at(posed)
            }
            way => way,
        };
        way.filter(|way| way.offset.is_finite())
    }

    /// The offset that puts the whole capsule beyond the surface that a way out leads to.
    pub(super) fn just_past(&self, way: WayOut) -> Vec3 {
        let outward = way.offset.try_normalize().unwrap_or(self.body.up);
        let half_axis = max(self.body.height * 0.5 - self.dimensions.radius, 0.0);
        way.offset
            + outward * (self.dimensions.radius + half_axis * outward.dot(self.body.up).abs())
    }

    /// Tries places in rings of growing size, for when the planes contradict each other.
    fn search(&mut self, place_near: impl Fn(&mut Self, Vec3) -> Option<Vec3>) -> bool {
        let up = self.body.up;
        let nearest = self.deepest(Vec3::ZERO, 0.0);
        let out = nearest
            .and_then(|touch| touch.normal.reject(up).try_normalize())
            .unwrap_or_else(|| up.any_perpendicular());
        let side = up.cross(out);
        let directions =
            [out, -out, up, side, -side, out + side, out - side, side - out, -out - side, -up];
        let mut distance = self.dimensions.radius * 0.25;
        while distance < 2.0 * self.body.height {
            let mut ring = directions.into_iter().map(|way| way.normalize_or_zero() * distance);
            if let Some(offset) = ring.find_map(|near| place_near(self, near)) {
                self.shift(offset);
                return true;
            }
            distance *= 1.5;
        }
        false
    }

    /// The free place nearest an offset, if it is not far from that, nor within a solid.
    fn free_place(&mut self, near: Vec3, inside: Option<BodyKey>) -> Option<Vec3> {
        let (offset, _) = self.resolve(near, None)?;
        let is_far = offset.distance(near) > self.body.height * 0.5 + self.dimensions.radius;
        let may_be_in_solid = offset.length() > SLOP || inside.is_some();
        (!(is_far || may_be_in_solid && self.solid_at(offset).is_some())).then_some(offset)
    }

    /// That place, unless going there means passing through something else.
    fn escape(&mut self, near: Vec3, inside: Option<BodyKey>) -> Option<Vec3> {
        let offset = self.free_place(near, inside)?;
        // What lies within the capsule already is what it is escaping from, so the ray starts at its skin.
        let (direction, skin) = (offset.normalize_or_zero(), 0.97 * self.dimensions.radius);
        let centre =
            self.body.position.offset(self.body.up * (self.body.height * 0.5) + direction * skin);
        let beyond = offset.length() - skin;
        let path = Ray { ignored: inside, ..self.space.ray(centre, direction, beyond) };
        (beyond <= 0.0 || path.cast(self.space.geometry).is_none()).then_some(offset)
    }

    /// Changes the height, keeping the feet where they are, unless there is no room.
    #[inline]
    pub fn resize(&mut self, height: f32) -> bool {
        let allowed = height <= self.body.height || self.fits(Vec3::ZERO, height);
        if allowed {
            self.body.height = height;
        }
        allowed
    }

    /// Changes the height, keeping the head where it is, unless there is no room.
    pub fn resize_from_head(&mut self, height: f32) {
        let feet = self.body.up * (self.body.height - height);
        if height <= self.body.height || self.fits(feet, height) {
            self.body.height = height;
            self.shift(feet);
        }
    }

    /// Turns the capsule to a new up: about its lower sphere on the ground, and its middle in the air.
    pub fn reorient(&mut self, up: Vec3) {
        let (radius, full) = (self.dimensions.radius, self.body.height);
        let share_below = if self.body.ground.is_some() { 0.0 } else { 0.5 };
        let pivot = radius + (full - 2.0 * radius) * share_below;
        let turned = (self.body.up - up) * pivot;
        let sphere = self.body.up * pivot - up * radius;
        self.body.up = up;
        if self.body.fit == Fit::Unknown {
            return;
        }
        if self.fits(turned, full) {
            return self.shift(turned);
        }
        // The sphere at the pivot is free whichever way is up. It grows back in substeps, giving way as it goes.
        self.shift(sphere);
        self.body.height = min(2.0 * radius, full);
        let count = parts(full - 2.0 * radius, self.dimensions.longest_substep);
        for done in 1..=count {
            let shorter = self.body.height;
            self.body.height = if done == count {
                full
            } else {
                lerp(2.0 * radius, full, done as f32 / count as f32)
            };
            let sink = up * ((shorter - self.body.height) * share_below);
            match self.resolve(sink, None) {
                Some((offset, _)) if offset.length() < REACH_SHARE * radius => self.shift(offset),
                _ => {
                    self.body.height = shorter;
                    break;
                }
            }
        }
        // Giving way may have taken it off what it stood on.
        if self.body.ground.take().is_some() {
            self.find_ground(self.dimensions.longest_substep, Vec3::ZERO);
        }
    }
}
