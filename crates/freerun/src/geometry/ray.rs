//! Rays against primitives, in double precision so that none slips between two triangles.

use super::distance::share_nearest;
use super::{Primitive, Receiver, Source};
use crate::limits::MAX_COORDINATE;
use crate::math::Transform;
use crate::math::scalar::{clamp, min, parts};
use crate::{
    BodyKey, Capsule, DVec3, Geometry, Layers, Moment, PrimitiveId, Region, Sink, Surface, Vec3,
};

/// A hit this far outside a triangle, as a share of its size, still counts.
const EDGE_ALLOWANCE: f64 = 1e-9;
/// How far beyond the nearest hit a world must still look, so that ties do not depend on order.
const TIE_ALLOWANCE: f32 = 1e-2;

/// A ray into a [`Geometry`]. It hits static and moving bodies, but not characters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Its direction, a unit vector.
    pub direction: Vec3,
    /// How far it goes.
    pub length: f32,
    /// When it is cast.
    pub moment: Moment,
    /// Only what is on one of these layers counts.
    pub layers: Layers,
    /// A body that it passes through.
    pub ignored: Option<BodyKey>,
}

/// Where a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What it hit.
    pub id: PrimitiveId,
    /// How far it went.
    pub distance: f32,
    /// The point in the world.
    pub point: DVec3,
    /// The direction out of the surface, on the ray's side.
    pub normal: Vec3,
    /// The surface.
    pub surface: Surface,
    /// Whether it is another character, whose key is then the id's body.
    pub is_character: bool,
}

impl Ray {
    /// A ray on every layer. `direction` may have any length.
    pub fn new(
        origin: impl Into<DVec3>,
        direction: impl Into<Vec3>,
        length: f32,
        moment: Moment,
    ) -> Self {
        let direction = direction.into().normalize_or_zero();
        Self {
            origin: origin.into(),
            direction,
            length,
            moment,
            layers: Layers::ALL,
            ignored: None,
        }
    }

    /// The ray on some layers only.
    #[must_use]
    pub const fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// The point at a distance along it.
    pub fn at(&self, distance: f32) -> DVec3 {
        self.origin + self.direction.as_dvec3() * f64::from(distance)
    }

    /// The nearest hit.
    pub fn cast(&self, geometry: &dyn Geometry) -> Option<RayHit> {
        if !(self.origin.is_finite() && self.length >= 0.0 && self.direction != Vec3::ZERO) {
            return None;
        }
        let ray = Self { length: min(self.length, MAX_COORDINATE as f32), ..*self };
        let mut caster =
            Caster { ray, source: Source::default(), space: Transform::default(), nearest: None };
        geometry.along_ray(&ray, &mut Sink::new(&mut caster));
        caster.nearest
    }

    /// Whether a hit counts, and is nearer than the nearest so far.
    fn takes(&self, distance: f32, id: PrimitiveId, nearest: Option<RayHit>) -> bool {
        nearest.is_none_or(|nearest| (distance, id) < (nearest.distance, nearest.id))
            && distance <= self.length
            && self.ignored != Some(id.body)
    }

    /// The nearest hit among the bodies, and the characters other than `shooter`.
    pub(crate) fn cast_shot(&self, geometry: &dyn Geometry, shooter: BodyKey) -> Option<RayHit> {
        let nearest = self.cast(geometry);
        let length = nearest.map_or(min(self.length, MAX_COORDINATE as f32), |hit| hit.distance);
        let (start, end) = (self.origin, self.at(length));
        if !(end.is_finite() && length >= 0.0 && self.direction != Vec3::ZERO) {
            return nearest;
        }
        let Self { moment, layers, .. } = *self;
        let region =
            Region { min: start.min(end), max: start.max(end), moment, layers, for_shot: true };
        let mut shot =
            Shot { ray: Self { length, ignored: Some(shooter), ..*self }, nearest: None };
        geometry.gather_characters(&region, &mut Sink::new(&mut shot));
        shot.nearest.or(nearest)
    }
}

pub(super) fn gather_in_pieces(
    geometry: &(impl Geometry + ?Sized),
    ray: &Ray,
    sink: &mut Sink<'_>,
) {
    const PIECE: f32 = 2.0;
    const MAX_PIECES: u32 = 4096;
    let pieces = parts(ray.length, PIECE).min(MAX_PIECES);
    let length = ray.length / pieces as f32;
    for piece in 0..pieces {
        let from = piece as f32 * length;
        if from > sink.reach() {
            return;
        }
        let (start, end, pad) =
            (ray.at(from), ray.at(from + length), DVec3::splat(TIE_ALLOWANCE.into()));
        let region = Region {
            min: start.min(end) - pad,
            max: start.max(end) + pad,
            moment: ray.moment,
            layers: ray.layers,
            for_shot: false,
        };
        geometry.gather(&region, sink);
        geometry.gather_moving(&region, sink);
    }
}

struct Caster {
    ray: Ray,
    source: Source,
    space: Transform,
    nearest: Option<RayHit>,
}

impl Receiver for Caster {
    fn body(&mut self, source: &Source) {
        self.source = *source;
        self.space = source.end.into();
    }

    fn primitive(&mut self, primitive: &Primitive) {
        let origin = self.space.to_local(self.ray.origin);
        let direction = self.space.turn_back(self.ray.direction.as_dvec3());
        let Some((distance, normal)) = hit(origin, direction, primitive) else {
            return;
        };
        let (distance, id) =
            (distance as f32, PrimitiveId { body: self.source.key, index: primitive.index });
        if self.ray.takes(distance, id, self.nearest) {
            self.nearest = Some(RayHit {
                id,
                distance,
                point: self.ray.at(distance),
                normal: self.space.turn(normal).as_vec3(),
                surface: self.source.surface_in_world(),
                is_character: false,
            });
        }
    }

    fn reach(&self) -> f32 {
        self.nearest.map_or(self.ray.length, |hit| hit.distance) * 1.0001 + TIE_ALLOWANCE
    }
}

/// Casts a ray at characters.
struct Shot {
    ray: Ray,
    nearest: Option<RayHit>,
}

impl Receiver for Shot {
    fn character(&mut self, other: &Capsule) {
        let (origin, direction, radius) = (self.ray.origin, self.ray.direction, other.radius);
        let axis = other.axis().map(|end| origin.to(end));
        // A projectile that starts a tick inside someone, who has walked into it, must hit too.
        let inside = axis[0].lerp(axis[1], share_nearest(axis, Vec3::ZERO)).length() < radius;
        let entry = capsule(origin, direction.as_dvec3(), other.axis(), radius.into());
        let hit = if inside { Some((0.0, -direction.as_dvec3())) } else { entry };
        let Some((distance, normal)) = hit else { return };
        let (distance, id) = (distance as f32, PrimitiveId { body: other.key, index: 0 });
        if self.ray.takes(distance, id, self.nearest) {
            let (point, surface) = (self.ray.at(distance), Surface::default());
            let normal = normal.as_vec3();
            self.nearest =
                Some(RayHit { id, distance, point, normal, surface, is_character: true });
        }
    }
}

/// A distance along a ray, and the normal there.
type Hit = (f64, DVec3);

fn nearest(hits: impl IntoIterator<Item = Option<Hit>>) -> Option<Hit> {
    hits.into_iter().flatten().reduce(|best, hit| if hit.0 < best.0 { hit } else { best })
}

fn hit(origin: DVec3, direction: DVec3, primitive: &Primitive) -> Option<Hit> {
    let [a, b, c] = primitive.corners.map(Vec3::as_dvec3);
    if primitive.radius <= 0.0 {
        return triangle(origin, direction, [a, b, c]);
    }
    let radius = f64::from(primitive.radius);
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let lift = normal * if normal.dot(direction) > 0.0 { -radius } else { radius };
    let edges = [[a, b], [b, c], [c, a]].map(|edge| capsule(origin, direction, edge, radius));
    nearest(edges.into_iter().chain([triangle(origin, direction, [a + lift, b + lift, c + lift])]))
}

pub(crate) fn triangle(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<Hit> {
    let (first, second, from) = (b - a, c - a, origin - a);
    let normal = first.cross(second);
    let facing = -normal.dot(direction);
    // Edge-on, or with no area, the arithmetic below is only rounding.
    if facing * facing <= 1e-18 * first.length_squared() * second.length_squared() {
        return None;
    }
    let swept = from.cross(direction);
    let (u, v) = (second.dot(swept) / facing, -first.dot(swept) / facing);
    let distance = from.dot(normal) / facing;
    let inside = u >= -EDGE_ALLOWANCE && v >= -EDGE_ALLOWANCE && u + v <= 1.0 + EDGE_ALLOWANCE;
    (inside && distance >= 0.0).then(|| (distance, (normal * facing.signum()).normalize_or_zero()))
}

pub(crate) fn capsule(
    origin: DVec3,
    direction: DVec3,
    [start, end]: [DVec3; 2],
    radius: f64,
) -> Option<Hit> {
    let (axis, length) = ((end - start).normalize_or_zero(), start.distance(end));
    let along = |distance: f64| (origin + direction * distance - start).dot(axis);
    let side = entry((origin - start).reject(axis), direction.reject(axis), radius)
        .filter(|&distance| (0.0..=length).contains(&along(distance)));
    let caps = [start, end].map(|centre| entry(origin - centre, direction, radius));
    nearest(caps.into_iter().chain([side]).map(|distance| {
        let distance = distance?;
        let on_axis = start + axis * clamp(along(distance), 0.0, length);
        Some((distance, (origin + direction * distance - on_axis).normalize_or_zero()))
    }))
}

/// When a point that starts at `from` and moves by `direction` first comes within `radius` of zero.
fn entry(from: DVec3, direction: DVec3, radius: f64) -> Option<f64> {
    let (squared, closing) = (direction.length_squared(), -from.dot(direction));
    let discriminant = closing * closing - squared * (from.length_squared() - radius * radius);
    let distance = (closing - discriminant.sqrt()) / squared;
    (discriminant >= 0.0 && distance >= 0.0).then_some(distance)
}
