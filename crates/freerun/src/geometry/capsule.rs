//! A character's shape, as others meet it.

use super::ray;
use crate::math::scalar::{clamp, max};
use crate::{BodyKey, DVec3, Layers, Vec3};

/// A character's capsule at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capsule {
    /// The character's key.
    pub key: BodyKey,
    /// The layers it is on.
    pub layers: Layers,
    /// The lowest point.
    pub feet: DVec3,
    /// The unit vector from the feet to the head.
    pub up: Vec3,
    /// From the feet to the top of the head.
    pub height: f32,
    /// The radius.
    pub radius: f32,
    /// The velocity in the world.
    pub velocity: Vec3,
    /// The part of the velocity that comes from what it rides.
    pub carried: Vec3,
}

impl Capsule {
    /// A capsule at rest, with key 0, on the default layer.
    pub const fn new(feet: DVec3, up: Vec3, height: f32, radius: f32) -> Self {
        let (velocity, carried) = (Vec3::ZERO, Vec3::ZERO);
        Self {
            key: BodyKey(0),
            layers: Layers::DEFAULT,
            feet,
            up,
            height,
            radius,
            velocity,
            carried,
        }
    }

    /// The middle.
    pub fn centre(&self) -> DVec3 {
        self.feet.offset(self.up * (self.height * 0.5))
    }

    /// The centres of the lower and the upper sphere.
    pub fn axis(&self) -> [DVec3; 2] {
        [self.radius, self.radius + self.length()].map(|along| self.feet.offset(self.up * along))
    }

    /// How far along the unit vector `direction` a ray from outside enters the capsule.
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3) -> Option<f32> {
        let hit = ray::capsule(origin, direction.as_dvec3(), self.axis(), self.radius.into());
        hit.map(|(distance, _)| distance as f32)
    }

    /// The shortest offset from the other capsule's axis to this one's.
    pub(crate) fn offset_from(&self, other: &Self) -> Vec3 {
        let between = other.axis()[0].to(self.axis()[0]);
        let aligned = self.up.dot(other.up);
        let (own, theirs) = (between.dot(self.up), between.dot(other.up));
        let skew = 1.0 - aligned * aligned;
        let guess = if skew > 1e-6 { (aligned * theirs - own) / skew } else { 0.0 };
        let along_theirs =
            clamp(theirs + aligned * clamp(guess, 0.0, self.length()), 0.0, other.length());
        let along_own = clamp(aligned * along_theirs - own, 0.0, self.length());
        between + self.up * along_own - other.up * along_theirs
    }

    fn length(&self) -> f32 {
        max(self.height - 2.0 * self.radius, 0.0)
    }
}
