//! The geometry near one character, kept from step to step.
//!
//! Results never depend on what else the cache holds, or in what order: coordinates are relative to
//! an anchor that follows from the state alone, each query filters by its own bounds, and ties go by id.

use super::carry::Movers;
use super::extent::Extent;
use super::lanes::F4;
use super::planes::Obstacle;
use super::set::Set;
use super::{Contact, LocalCapsule, Touch};
use crate::limits::MAX_EXAMINED;
use crate::math::scalar::max;
use crate::{
    DVec3, Geometry, Layers, Moment, PrimitiveId, Ray, Region, Revision, Sink, Surface, Vec3,
};

/// The spacing of anchors. Within it, single precision is good to a few micrometres.
const ANCHOR_SPACING: f64 = 16.0;
/// How far past a query static geometry is gathered, and how many seconds of travel beyond that.
const PADDING: f32 = 0.45;
const LOOK_AHEAD: f32 = 0.25;
const MAX_LOOK_AHEAD: f32 = 2.0;
/// A query within this of the capsule is gathered together with it, taken to be this thick.
const KEPT_TOGETHER: f32 = 4.0;
const USUAL_RADIUS: f32 = 0.35;
/// Gathering goes this much further than what is then relied on, to cover rounding.
const ALLOWANCE: f32 = 0.03;

/// What is kept from step to step, and the buffers of one step.
#[derive(Debug)]
pub(crate) struct Cache {
    anchor: DVec3,
    source: Option<(Revision, Layers)>,
    pub(super) covered: Covered,
    pub(super) set: Set,
    pub(super) movers: Movers,
    pub(super) touches: Vec<Touch>,
    pub(super) rests: Vec<Touch>,
    order: Vec<(PrimitiveId, usize)>,
    pub(super) suspects: Vec<Suspect>,
    pub(super) obstacles: Vec<Obstacle>,
    pub contacts: Vec<Contact>,
    /// The answer to a move's own question.
    pub nearby: Vec<Contact>,
    /// That question, if it was about the capsule, since several moves ask the same one.
    pub asked: Option<Nearby>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            anchor: DVec3::ZERO,
            source: None,
            covered: Covered::default(),
            set: Set::with_capacity(160),
            movers: Movers::default(),
            touches: Vec::with_capacity(16),
            rests: Vec::with_capacity(16),
            order: Vec::with_capacity(16),
            suspects: Vec::with_capacity(32),
            obstacles: Vec::with_capacity(super::planes::MAX_OBSTACLES),
            contacts: Vec::with_capacity(8),
            nearby: Vec::with_capacity(16),
            asked: None,
        }
    }
}

/// The boxes in which everything of each kind has been gathered.
#[derive(Debug, Default)]
pub(super) struct Covered {
    fixed: Extent,
    pub moving: Extent,
    pub volumes: Extent,
}

/// Some lanes of a block, which a query has yet to rule out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suspect {
    pub at: usize,
    pub lanes: u32,
    /// The gap to each one's plane, or the rest on it. No edge is nearer, or higher.
    pub bound: F4,
}

/// A question about what is near the capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Nearby {
    pub capsule: LocalCapsule,
    pub velocity: Vec3,
    pub reach: f32,
    /// Whether to leave out edges that a face hides, such as the seams of a flat wall.
    pub is_seamless: bool,
}

pub(crate) struct Space<'a> {
    pub cache: &'a mut Cache,
    pub geometry: &'a dyn Geometry,
    pub moment: Moment,
    pub layers: Layers,
    /// Which way to gather further. It affects only speed.
    pub velocity: Vec3,
    /// The ends of the capsule as the step began, which stay gathered. It affects only speed.
    pub feet: DVec3,
    pub to_head: Vec3,
    /// False once it is known that there is nothing moving to gather.
    pub anything_moves: bool,
    /// How many primitives the queries of this step have had in their boxes. The cache does not affect it.
    pub examined: u64,
}

impl Space<'_> {
    /// Makes the cache fit a character here. Call it before any query, and after a teleport.
    #[inline]
    pub fn centre_on(&mut self, position: DVec3) {
        let nearest = |part: f64| {
            (part / ANCHOR_SPACING + 0.5_f64.copysign(part)) as i32 as f64 * ANCHOR_SPACING
        };
        let well_within = (position - self.cache.anchor)
            .map(f64::abs)
            .at_most(DVec3::splat(0.499 * ANCHOR_SPACING));
        let anchor = if well_within { self.cache.anchor } else { position.map(nearest) };
        let source = Some((self.geometry.revision(self.moment.tick), self.layers));
        let cache = &mut *self.cache;
        if anchor != cache.anchor || source != cache.source {
            (cache.anchor, cache.source) = (anchor, source);
            cache.covered = Covered::default();
        }
        cache.covered.moving = Extent::default();
        cache.movers.reset();
        (cache.asked, self.anything_moves) = (None, true);
    }

    /// Whether this step has done as much work as it may. Each displacement then ends after one substep.
    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        let ticks_at_60_hz = (60 / self.moment.tick_rate.max(1)).max(1);
        self.examined > MAX_EXAMINED * u64::from(ticks_at_60_hz)
    }

    #[inline]
    pub fn local(&self, point: DVec3) -> Vec3 {
        self.cache.anchor.to(point)
    }

    #[inline]
    pub fn world(&self, point: Vec3) -> DVec3 {
        self.cache.anchor.offset(point)
    }

    pub fn ray(&self, origin: DVec3, direction: Vec3, length: f32) -> Ray {
        Ray::new(origin, direction, length, self.moment).with_layers(self.layers)
    }

    #[inline]
    pub(super) fn region(&self, extent: Extent) -> Region {
        let extent = extent.grown(Vec3::splat(ALLOWANCE));
        let (min, max) = (extent.min(), extent.max());
        Region { layers: self.layers, ..Region::new(self.world(min), self.world(max), self.moment) }
    }

    /// Gathers what a query needs, if it must, and then also what the other kind of query will need.
    #[inline(always)]
    pub(super) fn cover(&mut self, extent: &Extent, next_query: impl Fn() -> Vec3) {
        if !self.cache.covered.fixed.contains(extent) {
            self.gather_fixed(&extent.swept(next_query()));
        }
        self.cover_moving(extent, next_query);
    }

    #[inline(always)]
    pub(super) fn cover_moving(&mut self, extent: &Extent, next_query: impl Fn() -> Vec3) {
        if self.anything_moves && !self.cache.covered.moving.contains(extent) {
            self.gather_moving(extent.swept(next_query()).grown(Vec3::splat(PADDING)));
        }
    }

    /// What to gather for a query, so that the next ticks need not gather again.
    pub(super) fn padded(&self, extent: Extent) -> Extent {
        let ahead = (self.velocity * LOOK_AHEAD).clamp_length(MAX_LOOK_AHEAD);
        extent.grown(Vec3::splat(PADDING)).swept(ahead)
    }

    #[inline(never)]
    fn gather_fixed(&mut self, extent: &Extent) {
        // A probe above the head must not make the cache drop the floor, to gather it again at once.
        let feet = self.local(self.feet);
        let capsule = Extent::spanning(feet, feet + self.to_head).grown(Vec3::splat(USUAL_RADIUS));
        let is_near = capsule.grown(Vec3::splat(KEPT_TOGETHER)).contains(extent);
        let covers = self.padded(if is_near { extent.union(&capsule) } else { *extent });
        let region = self.region(covers);
        let Cache { set, anchor, covered, .. } = &mut *self.cache;
        (covered.fixed, covered.volumes) = (covers, covers);
        set.replace_fixed(*anchor, |set| self.geometry.gather(&region, &mut Sink::new(set)));
        if self.anything_moves {
            self.pose_movers_again();
        }
    }

    #[inline]
    pub fn contact(&self, touch: &Touch, gap: f32, velocity: Vec3) -> Contact {
        Contact {
            id: touch.id,
            point: self.world(touch.point),
            normal: touch.normal,
            face_normal: touch.face,
            gap,
            speed: max(-velocity.dot(touch.normal), 0.0),
            surface: touch.surface,
            is_character: touch.is_character,
        }
    }

    /// What is near a capsule, in order of id.
    pub fn near_capsule(&mut self, question: Nearby) -> &[Contact] {
        if self.cache.asked != Some(question) {
            // Whether this is asked at all can depend on the cache, so it is not counted.
            let examined = self.examined;
            if question.is_seamless {
                self.seamless_touches(&question.capsule, question.reach);
            } else {
                self.touches(&question.capsule, question.reach);
            }
            self.examined = examined;
            self.contacts_nearby(question.velocity);
            self.cache.asked = Some(question);
        }
        &self.cache.nearby
    }

    /// False if no surface within `reach` of a capsule is of some kind. It is far cheaper than finding them.
    #[inline]
    pub fn may_be_near(
        &mut self,
        capsule: &LocalCapsule,
        reach: f32,
        kind: impl Fn(&Surface) -> bool,
    ) -> bool {
        self.cover(&capsule.extent(reach), Vec3::default);
        self.cache.set.surfaces().any(kind)
    }

    /// The latest touches as contacts, in order of id.
    pub fn contacts_nearby(&mut self, velocity: Vec3) -> &[Contact] {
        self.cache.asked = None;
        let mut nearby = std::mem::take(&mut self.cache.nearby);
        nearby.clear();
        // Contacts are large, so it is their places that are sorted.
        let Cache { touches, order, .. } = &mut *self.cache;
        order.clear();
        order.extend(touches.iter().enumerate().map(|(at, touch)| (touch.id, at)));
        order.sort_unstable_by_key(|&(id, _)| id);
        let touches = self.cache.order.iter().map(|&(_, at)| &self.cache.touches[at]);
        nearby.extend(touches.map(|touch| self.contact(touch, touch.amount, velocity)));
        self.cache.nearby = nearby;
        &self.cache.nearby
    }

    /// Notes a contact for the game. Each primitive is listed once, at its hardest.
    #[inline(always)]
    pub(super) fn report(&mut self, touch: &Touch, velocity: Vec3) -> Contact {
        let contact = self.contact(touch, 0.0, velocity);
        match self.cache.contacts.iter_mut().find(|known| known.id == contact.id) {
            Some(known) if known.speed < contact.speed => *known = contact,
            Some(_) => {}
            None => self.cache.contacts.push(contact),
        }
        contact
    }
}
