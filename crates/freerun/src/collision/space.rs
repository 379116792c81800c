//! The geometry near one character, and the two queries on it.
//!
//! Results never depend on what else the cache holds, or in what order: coordinates are relative to
//! an anchor that follows from the state alone, each query filters by its own bounds, and ties go by id.

use super::carry::Movers;
use super::kernel::Probe;
use super::lanes::{self, F4};
use super::planes::Obstacle;
use super::set::{Extent, Set};
use super::{Build, Contact, SLOP, Touch};
use crate::math::scalar::{max, min};
use crate::{DVec3, Geometry, Layers, Moment, Ray, Region, Revision, Sink, Vec3};

/// The spacing of anchors. Within it, single precision is good to a few micrometres.
const ANCHOR_SPACING: f64 = 16.0;
/// How far past a query static geometry is gathered, and how many seconds of travel beyond that.
const PADDING: f32 = 0.45;
const LOOK_AHEAD: f32 = 0.25;
const MAX_LOOK_AHEAD: f32 = 4.0;
/// Gathering goes this much further than what is then relied on, to cover rounding.
const ALLOWANCE: f32 = 0.03;

/// What is kept from step to step, and the buffers of one step.
#[derive(Debug)]
pub(crate) struct Cache {
    anchor: DVec3,
    source: Option<(Revision, Layers)>,
    fixed: Set,
    pub(super) moving: Set,
    pub(super) movers: Movers,
    touches: Vec<Touch>,
    pub(super) rests: Vec<Touch>,
    /// Blocks whose edges may matter to a rest: which set, which block, which lanes, and how high at most.
    edges: Vec<(usize, usize, u32, F4)>,
    pub(super) obstacles: Vec<Obstacle>,
    pub contacts: Vec<Contact>,
    /// The answer to a move's own question.
    pub nearby: Vec<Contact>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            anchor: DVec3::ZERO,
            source: None,
            fixed: Set::with_capacity(128),
            moving: Set::with_capacity(32),
            movers: Movers::default(),
            touches: Vec::with_capacity(16),
            rests: Vec::with_capacity(16),
            edges: Vec::with_capacity(32),
            obstacles: Vec::with_capacity(super::planes::MAX_OBSTACLES),
            contacts: Vec::with_capacity(8),
            nearby: Vec::with_capacity(16),
        }
    }
}

/// The heights above the feet between which a rest counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    /// Bounds on the point that is touched.
    pub low: f32,
    pub high: f32,
    /// Walkable ground also counts if the feet rise or fall no more than this.
    pub slope: f32,
}

impl Band {
    pub fn new(low: f32, high: f32) -> Self {
        Self { low, high, slope: 0.0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footing {
    /// The highest rest that can be stood on.
    pub floor: Option<Touch>,
    /// The highest rest that is too steep, if it is above the floor: the edge of a step, or the foot of a wall.
    pub perch: Option<Touch>,
}

pub(crate) struct Space<'a> {
    pub cache: &'a mut Cache,
    pub geometry: &'a dyn Geometry,
    pub moment: Moment,
    pub layers: Layers,
    /// Which way to gather further. It affects only speed.
    pub velocity: Vec3,
}

impl Space<'_> {
    /// Makes the cache fit a character here. Call it before any query, and after a teleport.
    #[inline]
    pub fn centre_on(&mut self, position: DVec3) {
        let nearest = |part: f64| {
            (part / ANCHOR_SPACING + 0.5_f64.copysign(part)) as i32 as f64 * ANCHOR_SPACING
        };
        let (anchor, source) =
            (position.map(nearest), Some((self.geometry.revision(self.moment.tick), self.layers)));
        let cache = &mut *self.cache;
        if anchor != cache.anchor || source != cache.source {
            (cache.anchor, cache.source, cache.fixed.covers) = (anchor, source, Extent::default());
        }
        cache.moving.covers = Extent::default();
        cache.movers.reset();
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

    pub(super) fn region(&self, extent: Extent) -> Region {
        let Extent { min, max } = extent.grown(Vec3::splat(ALLOWANCE));
        Region {
            min: self.world(min),
            max: self.world(max),
            moment: self.moment,
            layers: self.layers,
        }
    }

    /// Gathers what a query needs, if it must, and then also what the other kind of query will need.
    #[inline]
    fn cover(&mut self, extent: &Extent, next_query: Vec3) {
        if !self.cache.fixed.covers.contains(extent) {
            self.gather_fixed(&extent.swept(next_query));
        }
        if !self.cache.moving.covers.contains(extent) {
            self.gather_moving(extent.swept(next_query).grown(Vec3::splat(PADDING)));
        }
    }

    #[inline(never)]
    fn gather_fixed(&mut self, extent: &Extent) {
        let covers = extent
            .grown(Vec3::splat(PADDING))
            .swept((self.velocity * LOOK_AHEAD).clamp_length(MAX_LOOK_AHEAD));
        let region = self.region(covers);
        let Cache { fixed, anchor, .. } = &mut *self.cache;
        fixed.clear(*anchor);
        fixed.covers = covers;
        self.geometry.gather(&region, &mut Sink::new(fixed));
    }

    /// The primitives nearer than `margin` to a capsule, in no set order.
    pub fn touches(
        &mut self,
        start: Vec3,
        up: Vec3,
        length: f32,
        radius: f32,
        margin: f32,
    ) -> &[Touch] {
        let extent =
            Extent::spanning(start, start + up * length).grown(Vec3::splat(radius + margin));
        self.cover(&extent, up * -radius);
        let probe = Probe::new(start, up, length, radius);
        let Cache { fixed, moving, touches, .. } = &mut *self.cache;
        touches.clear();
        for set in [&*fixed, &*moving] {
            set.near(&extent, |_, block, lanes| {
                if let Some(found) = probe.touch(block, lanes, margin) {
                    touches.extend(
                        lanes::each(found.lanes).map(|lane| set.touch(block, &found, lane)),
                    );
                }
            });
        }
        touches
    }

    /// Where a capsule with its feet above or below `feet` would rest.
    pub fn footing(&mut self, feet: Vec3, up: Vec3, build: &Build, band: Band) -> Footing {
        let radius = build.radius;
        let (low, high) = (
            min(band.low, -band.slope),
            max(band.high, band.slope + radius * (1.0 - build.min_floor_up)),
        );
        let spread = up.map(|part| max(1.0 - part * part, 0.0).sqrt() * radius + 10.0 * SLOP);
        let extent = Extent::spanning(feet + up * low, feet + up * high).grown(spread);
        self.cover(&extent, up * (build.height - build.step_height));

        let probe = Probe::new(feet + up * radius, up, 0.0, radius);
        let counts = |rise: f32, upward: f32, is_floor: bool| {
            (band.low..=band.high).contains(&(rise + radius * (1.0 - upward)))
                || is_floor && rise.abs() <= band.slope
        };
        let is_floor =
            |rest: &Touch| min(rest.normal.dot(up), rest.face.dot(up)) >= build.min_floor_up;
        let Cache { fixed, moving, rests, edges, .. } = &mut *self.cache;
        let sets = [&*fixed, &*moving];
        rests.clear();
        edges.clear();

        let mut highest_face = f32::MIN;
        for (which, set) in sets.into_iter().enumerate() {
            set.near(&extent, |at, block, lanes| {
                let found = probe.rest_on_face(block, lanes);
                for lane in lanes::each(found.lanes) {
                    let (rise, upward) =
                        (found.amount.as_array()[lane], found.normal.lane(lane).dot(up));
                    let walkable = upward >= build.min_floor_up;
                    if counts(rise, upward, walkable) {
                        highest_face =
                            if walkable { max(highest_face, rise) } else { highest_face };
                        rests.push(set.touch(block, &found, lane));
                    }
                }
                edges.push((which, at, lanes & !found.lanes, found.amount));
            });
        }
        // Edges that lie in the floor cannot be higher than it, so seams cost nothing and are not felt.
        let above = F4::splat(highest_face + 0.1 * SLOP);
        for &(which, at, lanes, bound) in edges.iter() {
            let lanes = lanes & bound.simd_gt(above).to_bitmask();
            if lanes != 0 {
                let (set, block) = (sets[which], &sets[which].blocks[at]);
                let found = probe.rest_on_edge(block, lanes);
                let higher = lanes::each(found.lanes & found.amount.simd_gt(above).to_bitmask());
                let found = higher.map(|lane| set.touch(block, &found, lane));
                rests.extend(
                    found.filter(|rest| counts(rest.amount, rest.normal.dot(up), is_floor(rest))),
                );
            }
        }

        // Of the faces that share an edge, the one that the capsule is most nearly on wins.
        let rank = |rest: &Touch| {
            (rest.amount + SLOP * rest.normal.dot(rest.face), std::cmp::Reverse(rest.id))
        };
        let higher = |best: &'_ Touch, rest: &'_ Touch| rank(rest) > rank(best);
        let highest = |wanted: &dyn Fn(&Touch) -> bool| {
            rests
                .iter()
                .filter(|rest| wanted(rest))
                .reduce(|best, rest| if higher(best, rest) { rest } else { best })
                .copied()
        };
        let floor = highest(&is_floor);
        // A perch must be truly in the way, not merely brushed.
        let in_the_way = |rest: &Touch| {
            let upward = rest.normal.dot(up);
            upward * upward * radius > SLOP
                && floor
                    .as_ref()
                    .is_none_or(|floor| (rest.amount - floor.amount) * upward > 0.5 * SLOP)
        };
        let perch = if rests.len() > usize::from(floor.is_some()) {
            highest(&|rest| !is_floor(rest) && in_the_way(rest))
        } else {
            None
        };
        Footing { floor, perch }
    }

    /// The deepest of the latest touches, leaving out the primitives of the latest rests.
    pub(super) fn deepest_above_rests(&self) -> Option<Touch> {
        let Cache { touches, rests, .. } = &*self.cache;
        super::deepest(touches.iter().filter(|touch| rests.iter().all(|rest| rest.id != touch.id)))
    }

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

    /// The latest touches as contacts, in order of id.
    pub fn contacts_nearby(&mut self, velocity: Vec3) -> &[Contact] {
        let mut nearby = std::mem::take(&mut self.cache.nearby);
        nearby.clear();
        nearby.extend(
            self.cache.touches.iter().map(|touch| self.contact(touch, touch.amount, velocity)),
        );
        nearby.sort_unstable_by_key(|contact| contact.id);
        self.cache.nearby = nearby;
        &self.cache.nearby
    }

    /// Notes a contact for the game. Each primitive is listed once, at its hardest.
    #[inline]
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
