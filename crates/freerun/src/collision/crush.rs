//! Being crushed: a moving body leaves no room, and passes through the character.
//!
//! The character is pinned, and the crusher is left out of the solver until the capsule is outside it
//! again. Were it not, a hollow mesh would close round the character and then carry it off.

use super::{SLOP, Solver};
use crate::geometry::{Primitive, Receiver, Source, ray};
use crate::math::Transform;
use crate::{BodyKey, DVec3, Moment, Ray, Sink, Vec3};
use serde::{Deserialize, Serialize};

/// How fast a character that has room again is eased out of the crusher, in m/s.
const EASING_SPEED: f32 = 1.0;
/// How far the surfaces of a crusher are looked for, from inside it.
const ENCLOSURE_REACH: f32 = 100.0;

/// What is crushing a character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crush {
    pub body: BodyKey,
    /// Whether the body was round the character before, as a lift's cabin is.
    is_cabin: bool,
}

/// Finds whether a ray meets one body.
struct Sighting {
    body: BodyKey,
    ray: Ray,
    /// The space of that body, while it is being reported.
    space: Option<Transform>,
    met: bool,
}

impl Receiver for Sighting {
    fn body(&mut self, source: &Source) {
        self.space = (source.key == self.body).then(|| source.end.into());
    }

    fn primitive(&mut self, primitive: &Primitive) {
        let Some(space) = &self.space else { return };
        let (origin, direction) =
            (space.to_local(self.ray.origin), space.turn_back(self.ray.direction.as_dvec3()));
        let hit = ray::triangle(origin, direction, primitive.corners.map(Vec3::as_dvec3));
        self.met |= hit.is_some_and(|(distance, _)| distance <= self.ray.length.into());
    }

    fn reach(&self) -> f32 {
        if self.met { 0.0 } else { self.ray.length }
    }
}

impl Solver<'_, '_> {
    /// Begins to be crushed by a body. `feet` is where the character was before this tick.
    pub(super) fn begin_crush(&self, body: BodyKey, feet: DVec3) -> Crush {
        Crush { body, is_cabin: self.is_enclosed(body, feet, self.space.moment.previous()) }
    }

    /// Moves toward a free place outside the crusher, if one is near. Returns whether it is there.
    pub(super) fn come_free(&mut self, crush: Crush) -> bool {
        let inside = self.solid_at(Vec3::ZERO).is_some_and(|solid| solid.body == crush.body)
            || self.is_enclosed(crush.body, self.body.position, self.space.moment);
        if inside && !crush.is_cabin {
            return false;
        }
        self.space.leave_out(None);
        let near = |offset: &Vec3| offset.length() <= self.dimensions.radius + SLOP;
        let Some(offset) = self.resolve(Vec3::ZERO, None).map(|(offset, _)| offset).filter(near)
        else {
            return false;
        };
        let eased = offset.clamp_length(EASING_SPEED / self.space.moment.tick_rate as f32);
        if eased != offset {
            self.space.leave_out(Some(crush.body));
            self.give_way(eased.clamp_length(self.dimensions.longest_substep));
            return false;
        }
        self.shift(offset);
        if self.body.ground.take().is_some() {
            self.find_ground(self.dimensions.longest_substep, Vec3::ZERO);
        }
        true
    }

    /// Whether a body is all round the capsule's centre. It asks nothing of the winding, and allows one hole.
    fn is_enclosed(&self, body: BodyKey, feet: DVec3, moment: Moment) -> bool {
        let centre = feet.offset(self.body.up * (0.5 * self.body.height));
        // Diagonal rays soon meet the sides of a slab, however wide it is.
        let escapes = (0..8).filter(|corner| {
            let diagonal = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            let ray = Ray { moment, ..self.space.ray(centre, diagonal.into(), ENCLOSURE_REACH) };
            let mut sighting = Sighting { body, ray, space: None, met: false };
            self.space.geometry.along_ray(&ray, &mut Sink::new(&mut sighting));
            !sighting.met
        });
        escapes.take(2).count() < 2
    }
}
