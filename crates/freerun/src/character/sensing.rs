//! The ways a move can ask about the world.

use super::Character;
use crate::collision::{Band, LocalCapsule, Nearby};
use crate::geometry::{Primitive, Receiver, Source, sweep};
use crate::math::scalar::parts;
use crate::{Contact, DVec3, Game, PrimitiveId, RayHit, Region, Sink, Snag, Surface, Vec3};
use serde::{Deserialize, Serialize};

/// No question reaches further than this from the character, so that each takes bounded time.
const MAX_REACH: f32 = 100.0;

/// A point that is fixed to a body, for a move to keep in its state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    id: PrimitiveId,
    /// In the body's space.
    local: DVec3,
}

impl Anchor {
    /// The primitive that it is on.
    pub fn id(&self) -> PrimitiveId {
        self.id
    }
}

/// Looks for one primitive among those reported.
struct Finder {
    wanted: PrimitiveId,
    in_body: bool,
    found: bool,
}

impl Receiver for Finder {
    fn body(&mut self, source: &Source) {
        self.in_body = source.key == self.wanted.body;
    }

    fn primitive(&mut self, primitive: &Primitive) {
        self.found |= self.in_body && primitive.index == self.wanted.index;
    }
}

pub(super) fn bounded(reach: f32) -> f32 {
    if reach.abs() <= MAX_REACH { reach } else { MAX_REACH }
}

impl<G: Game> Character<'_, G> {
    /// Whether ground with this normal can be stood on.
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up()) >= self.rules.dimensions.min_floor_up
    }

    /// What is within `reach` of the capsule, in order of id.
    pub fn nearby(&mut self, reach: f32) -> &[Contact] {
        self.near_capsule(reach, false)
    }

    /// As [`nearby`](Self::nearby), without the edges that a face hides, such as the seams of a flat wall.
    pub(crate) fn seamless_nearby(&mut self, reach: f32) -> &[Contact] {
        self.near_capsule(reach, true)
    }

    #[inline]
    fn near_capsule(&mut self, reach: f32, is_seamless: bool) -> &[Contact] {
        let (height, velocity) = (self.state.height(), self.state.velocity);
        let capsule = self.solver().capsule(Vec3::ZERO, height);
        self.space.near_capsule(Nearby { capsule, velocity, reach: bounded(reach), is_seamless })
    }

    /// Whether a surface of some kind is within `reach` of the capsule. Where there is none, it costs
    /// far less than [`nearby`](Self::nearby).
    #[inline]
    pub fn is_near(&mut self, reach: f32, kind: impl Fn(&Surface) -> bool) -> bool {
        let height = self.state.height();
        let capsule = self.solver().capsule(Vec3::ZERO, height);
        self.space.may_be_near(&capsule, bounded(reach), &kind)
            && self.nearby(reach).iter().any(|contact| kind(&contact.surface))
    }

    /// What is within `reach` of a point, in order of id.
    pub fn near_point(&mut self, point: DVec3, reach: f32) -> &[Contact] {
        self.space.touches(&self.dot_at(point), bounded(reach));
        self.space.contacts_nearby(self.state.velocity)
    }

    /// As [`near_point`](Self::near_point), but only what has a face that could be walked on. It costs far less.
    pub fn floors_near(&mut self, point: DVec3, reach: f32) -> &[Contact] {
        self.space.floor_touches(&self.dot_at(point), bounded(reach), self.dimensions.min_floor_up);
        self.space.contacts_nearby(self.state.velocity)
    }

    /// A capsule of no size.
    fn dot_at(&self, point: DVec3) -> LocalCapsule {
        LocalCapsule { start: self.space.local(point), up: self.up(), length: 0.0, radius: 0.0 }
    }

    /// The first thing that a ray hits. It passes through characters.
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3, length: f32) -> Option<RayHit> {
        self.space.ray(origin, direction, length).cast(self.space.geometry)
    }

    /// The first body or other character that a ray hits, for shots and projectiles.
    ///
    /// The characters are those of the [`Crowd`](crate::Crowd) that this one is stepped within.
    pub fn cast_shot(&self, origin: DVec3, direction: Vec3, length: f32) -> Option<RayHit> {
        self.space.ray(origin, direction, length).cast_shot(self.space.geometry, self.state.key)
    }

    /// What a taut line first meets as it swings about `pivot`, with its other end going straight
    /// from one offset to another.
    pub fn sweep_line(&self, pivot: DVec3, from: Vec3, to: Vec3) -> Option<Snag> {
        sweep::sweep(self.space.geometry, &self.space.ray(pivot, from, from.length()), to)
    }

    /// The highest walkable ground between two heights above the feet, for a capsule moved by `offset`.
    ///
    /// The contact's gap is how far that capsule must drop to stand there, and is negative for a rise.
    pub fn floor_at(&mut self, offset: Vec3, low: f32, high: f32) -> Option<Contact> {
        let rest = self.solver().foothold(offset, Band::new(bounded(low), bounded(high)))?;
        Some(self.space.contact(&rest, -rest.amount, self.state.velocity))
    }

    /// Whether a capsule of this height is free all the way between two offsets of the feet.
    pub fn is_clear(&mut self, from: Vec3, to: Vec3, height: f32) -> bool {
        if from == to {
            return self.solver().fits(from, bounded(height));
        }
        let count = parts(from.distance(to), self.dimensions.longest_substep);
        from.distance(to) <= MAX_REACH
            && (0..=count).rev().all(|done| {
                self.solver().fits(from.lerp(to, done as f32 / count as f32), bounded(height))
            })
    }

    /// Fixes a point on a primitive to its body.
    pub fn anchor(&self, id: PrimitiveId, point: DVec3) -> Anchor {
        let pose = self.space.geometry.pose(id.body, self.space.moment).unwrap_or_default();
        Anchor { id, local: pose.to_local(point).canonical() }
    }

    /// Where an anchor's body has taken it, without checking that its primitive is still there.
    pub(crate) fn anchor_point(&self, anchor: &Anchor) -> Option<DVec3> {
        Some(
            self.space
                .geometry
                .pose(anchor.id.body, self.space.moment)?
                .to_world(anchor.local)
                .canonical(),
        )
    }

    /// Where an anchor is in this tick, or `None` if what it was fixed to is gone.
    pub fn locate(&self, anchor: &Anchor) -> Option<DVec3> {
        let (geometry, moment) = (self.space.geometry, self.space.moment);
        let point = self.anchor_point(anchor)?;
        let pad = DVec3::splat(0.02);
        let region =
            Region { layers: self.space.layers, ..Region::new(point - pad, point + pad, moment) };
        let mut finder = Finder { wanted: anchor.id, in_body: false, found: false };
        geometry.gather(&region, &mut Sink::new(&mut finder));
        geometry.gather_moving(&region, &mut Sink::new(&mut finder));
        finder.found.then_some(point)
    }
}
