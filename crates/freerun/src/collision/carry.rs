//! Moving bodies and other characters: being carried and pushed by them.
//!
//! A step first runs the world from the previous tick's poses to this one's, in substeps, with the
//! character giving way. The moves then act in a world that stands still at the new poses.

use super::extent::Extent;
use super::set::Set;
use super::{Cache, Crush, Fit, Ground, REACH_SHARE, Response, SLOP, Solver, Space};
use crate::geometry::{PlacedVolume, Primitive, Receiver, Source};
use crate::math::scalar::{max, min, parts};
use crate::{BodyKey, Capsule, DVec3, Moment, Pose, Quat, RayHit, Sink, Vec3};

/// More substeps than this would mean a body that jumps rather than moves.
const MAX_SUBSTEPS: u32 = 256;
/// How far around the capsule moving things are gathered at first.
const SURROUNDINGS: f32 = 1.0;
/// A body that is this deep in the capsule before it has moved was put there.
const APPEARED: f32 = 0.01;
/// A body that tilts by fewer radians than this in a tick only turns about up, but for rounding.
const LEAST_TILT: f32 = 1e-5;

/// The moving things near the character in this tick, as they were reported.
#[derive(Debug)]
pub(super) struct Movers {
    sources: Vec<Source>,
    /// Each with the index of its source.
    primitives: Vec<(usize, Primitive)>,
    characters: Vec<Capsule>,
    pub volumes: Vec<PlacedVolume>,
    /// The base, if it is not among those.
    ridden: Option<Source>,
    /// How far through the tick the bodies are.
    share: f32,
    /// This character, while others block it.
    blocked: Option<Capsule>,
    /// The body that is crushing it, and so is not solid to it.
    left_out: Option<BodyKey>,
}

impl Default for Movers {
    fn default() -> Self {
        let (sources, primitives, characters) =
            (Vec::with_capacity(4), Vec::with_capacity(32), Vec::with_capacity(8));
        Self {
            sources,
            primitives,
            characters,
            volumes: Vec::new(),
            ridden: None,
            share: 1.0,
            blocked: None,
            left_out: None,
        }
    }
}

impl Movers {
    #[inline]
    pub fn reset(&mut self) {
        self.ridden = None;
        (self.share, self.blocked, self.left_out) = (1.0, None, None);
    }

    /// Adds what is solid to a set, where it is now.
    #[inline]
    fn place_in(&self, set: &mut Set, dt: f32) {
        let mut current = None;
        for (source, primitive) in &self.primitives {
            if self.left_out == Some(self.sources[*source].key) {
                continue;
            }
            if current.replace(*source) != Some(*source) {
                let source = &self.sources[*source];
                set.begin(&Source { end: source.pose_at(self.share), ..*source }, false);
            }
            set.primitive(primitive);
        }
        let Some(me) = &self.blocked else { return };
        for other in &self.characters {
            let other = Capsule { feet: other.feet.offset(other.carried * dt), ..*other };
            if let Some(radius) = blocking_radius(me, &other, dt) {
                let [start, end] = other.axis();
                set.begin(&Source { key: other.key, end: start.into(), ..Source::default() }, true);
                set.primitive(&Primitive {
                    index: 0,
                    corners: [Vec3::ZERO, start.to(end), start.to(end)],
                    radius,
                });
            }
        }
    }
}

impl Receiver for Movers {
    fn body(&mut self, source: &Source) {
        self.sources.push(*source);
    }

    fn primitive(&mut self, primitive: &Primitive) {
        self.primitives
            .extend(self.sources.len().checked_sub(1).map(|source| (source, *primitive)));
    }

    fn volume(&mut self, placed: PlacedVolume) {
        self.volumes.push(placed);
    }

    fn character(&mut self, capsule: &Capsule) {
        self.characters.push(*capsule);
    }
}

/// Looks for one body among those reported.
struct Finder {
    wanted: BodyKey,
    found: Option<Source>,
}

impl Receiver for Finder {
    fn body(&mut self, source: &Source) {
        if source.key == self.wanted {
            self.found = Some(*source);
        }
    }
}

impl Source {
    fn pose_at(&self, share: f32) -> Pose {
        self.start.lerp(&self.end, share)
    }

    /// How far the part of the body that ends up at `point` moves in this tick.
    pub(crate) fn displacement_at(&self, point: DVec3) -> Vec3 {
        self.start.to_world(self.end.to_local(point)).to(point)
    }

    pub(crate) fn turn(&self) -> Quat {
        self.end.rotation * self.start.rotation.inverse()
    }
}

impl Space<'_> {
    pub(super) fn gather_moving(&mut self, extent: Extent) {
        let region = self.region(extent);
        let movers = &mut self.cache.movers;
        movers.sources.clear();
        movers.primitives.clear();
        movers.volumes.clear();
        self.geometry.gather_moving(&region, &mut Sink::new(movers));
        (self.cache.covered.moving, self.anything_moves) = (extent, true);
        if let Some(me) = self.cache.movers.blocked {
            // Others are grown toward this character, so they reach in from further away.
            self.gather_characters(me.key, extent.grown(Vec3::splat(SURROUNDINGS)));
        }
        self.pose_movers_again();
    }

    fn gather_characters(&mut self, own_key: BodyKey, extent: Extent) {
        let region = self.region(extent);
        let movers = &mut self.cache.movers;
        movers.characters.clear();
        self.geometry.gather_characters(&region, &mut Sink::new(movers));
        movers.characters.retain(|other| other.key != own_key);
    }

    #[inline]
    pub(super) fn pose_movers(&mut self, share: f32) {
        self.cache.movers.share = share;
        self.pose_movers_again();
    }

    pub(super) fn pose_movers_again(&mut self) {
        let dt = 1.0 / self.moment.tick_rate as f32;
        let Cache { movers, set, asked, .. } = &mut *self.cache;
        *asked = None;
        set.replace_moving(|set| movers.place_in(set, dt));
    }

    /// Has later queries gather the moving bodies anew, as they are a share of the way through the tick.
    pub(crate) fn see_movers_at(&mut self, share: f32) {
        self.cache.movers.share = share;
        (self.cache.covered.moving, self.cache.asked) = (Extent::default(), None);
    }

    /// Poses the moving bodies, unless they already are so.
    #[inline]
    fn advance_movers(&mut self, share: f32) {
        if self.cache.movers.share != share {
            self.pose_movers(share);
        }
    }

    /// The moment that the moving bodies are posed for: this tick's, or at first the one before.
    pub(super) fn posed_moment(&self) -> Moment {
        if self.cache.movers.share == 0.0 { self.moment.previous() } else { self.moment }
    }

    /// Makes one moving body no longer solid, and any other solid again.
    pub(super) fn leave_out(&mut self, body: Option<BodyKey>) {
        if std::mem::replace(&mut self.cache.movers.left_out, body) != body {
            self.pose_movers_again();
        }
    }

    /// The velocity of the surface that a ray hit, however far away, that of a belt included.
    pub(crate) fn velocity_at(&self, hit: &RayHit) -> Vec3 {
        let point = self.local(hit.point);
        let mut finder = Finder { wanted: hit.id.body, found: None };
        if self.geometry.has_moving_bodies() {
            let region = self.region(Extent::spanning(point, point));
            self.geometry.gather_moving(&region, &mut Sink::new(&mut finder));
        }
        let moved = finder.found.map_or(Vec3::ZERO, |body| body.displacement_at(hit.point));
        moved * self.moment.tick_rate as f32 + hit.surface.conveyor
    }

    /// Counts a body as near if it moves. A move may ride one that is further off than was gathered.
    pub(crate) fn keep_mover(&mut self, key: BodyKey) {
        if self.mover(key).is_none()
            && let Some(start) = self.geometry.pose(key, self.moment.previous())
            && let Some(end) = self.geometry.pose(key, self.moment).filter(|&end| end != start)
        {
            self.cache.movers.ridden = Some(Source { key, start, end, ..Source::default() });
        }
    }

    /// The moving body with this key, if it is near.
    pub(crate) fn mover(&self, key: BodyKey) -> Option<Source> {
        let Movers { sources, volumes, ridden, .. } = &self.cache.movers;
        let volumes = volumes.iter().map(|placed| &placed.source);
        sources.iter().chain(volumes).chain(ridden).find(|source| source.key == key).copied()
    }
}

/// How thick another character is taken to be.
///
/// Both move in the same tick, each seeing the other where it was. So the other is grown by as
/// much of the gap as it may use, and shrunk by any overlap, which then cannot get worse.
fn blocking_radius(me: &Capsule, other: &Capsule, dt: f32) -> Option<f32> {
    let offset = me.offset_from(other);
    let gap = offset.length() - me.radius - other.radius;
    // Whichever way it is going, it may be deflected this way.
    let approach = (other.velocity - other.carried).length() * dt;
    let radius = other.radius + min(gap, min(gap * 0.5, min(approach + 0.02, SURROUNDINGS)));
    (radius > 10.0 * SLOP).then_some(radius)
}

impl Solver<'_, '_> {
    #[inline]
    fn surroundings(&self, margin: f32) -> Extent {
        let feet = self.feet();
        Extent::spanning(feet, feet + self.body.up * self.body.height)
            .grown(Vec3::splat(self.dimensions.radius + margin))
    }

    /// Gathers what moves near the character. The box follows from the state alone, since substeps are counted from it.
    #[inline]
    pub fn look_around(&mut self) {
        if self.space.geometry.has_moving_bodies() {
            return self.space.gather_moving(self.surroundings(SURROUNDINGS));
        }
        let Cache { movers, set, .. } = &mut *self.space.cache;
        movers.sources.clear();
        movers.primitives.clear();
        if !movers.volumes.is_empty() {
            movers.volumes.clear();
        }
        set.replace_moving(|_| {});
        self.space.anything_moves = false;
    }

    /// Whether any moving body is near.
    #[inline]
    pub fn has_movers(&self) -> bool {
        !self.space.cache.movers.primitives.is_empty()
    }

    /// Runs the moving bodies through the tick, with the character riding `base` or else moved by `drift`.
    ///
    /// It begins and ends any `crush`, and returns whether something rose under the character.
    pub fn carry(&mut self, base: Option<Source>, drift: Vec3, crush: &mut Option<Crush>) -> bool {
        let (feet, height, longest) =
            (self.body.position, self.body.height, self.dimensions.longest_substep);
        let reach = |source: &Source| {
            source.displacement_at(feet).length() + source.turn().chord() * (height + SURROUNDINGS)
        };
        // A body that is held by the hands may be too far off to be among the movers.
        let movers = self.space.cache.movers.sources.iter().chain(&base);
        let farthest = movers.map(reach).fold(0.0, max);
        let count = parts(farthest, longest).min(MAX_SUBSTEPS).max(parts(drift.length(), longest));
        let seat = base.map(|base| (base, base.start.to_local(feet)));
        let (mut seat_was, was_crushed) = (feet, crush.is_some());
        let (mut lifted, mut pushed) = (false, false);
        self.space.leave_out(crush.map(|crush| crush.body));
        for done in 1..=count {
            let share = done as f32 / count as f32;
            let seat_is = match seat {
                Some((base, local)) => base.pose_at(share).to_world(local),
                None => feet.offset(drift * share),
            };
            let wanted = std::mem::replace(&mut seat_was, seat_is).to(seat_is);
            self.space.advance_movers(share);
            let mut outcome = self.give_way(wanted);
            if outcome.is_none() && crush.is_none() {
                let base = base.map(|base| base.key);
                *crush =
                    self.find_crusher(base, done == 1).map(|body| self.begin_crush(body, feet));
                self.space.leave_out(crush.map(|crush| crush.body));
                if crush.is_some_and(|crush| Some(crush.body) == base) {
                    break;
                }
                outcome = self.give_way(wanted);
            }
            lifted |= outcome == Some(true);
            pushed |= outcome != Some(false) || !self.space.cache.obstacles.is_empty();
        }
        self.space.advance_movers(1.0);
        self.space.cover(&self.surroundings(0.0), Vec3::default);
        crush.take_if(|crush| was_crushed && self.come_free(*crush));
        self.space.leave_out(None);
        self.body.fit = if crush.is_some() { Fit::Crushed } else { Fit::Free };
        // A push or a tilt may have taken it off its ground, or onto other ground. The sides of a wedge may have parted.
        let up = self.body.up;
        let tilted = base.is_some_and(|base| (base.turn() * up).distance(up) > LEAST_TILT);
        let is_unsettled = |ground: Ground| pushed || tilted || ground.wedged;
        if crush.is_none() && self.body.ground.is_some_and(is_unsettled) {
            // Whatever pushed it may be in the way of stepping down, and then it must fall.
            if self.stride(Vec3::ZERO, &mut Vec3::default(), Vec3::ZERO).wall.is_some() {
                self.body.ground = None;
            }
            if self.body.ground.is_none() {
                self.stand_after_fall(longest);
                self.find_wedge_beneath();
            }
        }
        lifted
    }

    /// One substep of being carried and pushed: whether the ground lifted it, or `None` if there is no room.
    pub(super) fn give_way(&mut self, wanted: Vec3) -> Option<bool> {
        let longest = REACH_SHARE * self.dimensions.radius
            + max(wanted.length() - self.dimensions.longest_substep, 0.0);
        // One who stands is pushed up a steep slope only if there is no other way.
        let responses = [Some(Response::Upright), Some(Response::Glancing), None];
        let responses = &responses[usize::from(self.body.ground.is_none())..];
        let (offset, _) = responses.iter().find_map(|&response| {
            self.resolve(wanted, response).filter(|(offset, _)| offset.length() < longest)
        })?;
        let lifted = self.space.cache.obstacles.iter().any(|obstacle| obstacle.is_floor);
        self.keep_walls_at(offset, Vec3::ZERO, &mut None);
        self.shift(offset);
        Some(lifted)
    }

    /// The moving body that has left no room. The base is blamed last, so that it goes on carrying.
    ///
    /// A body that was put where the character is does not crush it: the character is taken out.
    #[cold]
    fn find_crusher(&mut self, base: Option<BodyKey>, tick_begins: bool) -> Option<BodyKey> {
        // The search for room may have strayed so far that the crusher is no longer among the movers.
        self.look_around();
        let bodies = self.space.cache.obstacles.iter().map(|obstacle| obstacle.touch.id.body);
        let movers = bodies.filter(|&body| self.space.mover(body).is_some());
        let crusher = movers.min_by_key(|&body| Some(body) == base);
        if !tick_begins && crusher.is_some() {
            return crusher;
        }
        let share = self.space.cache.movers.share;
        self.space.pose_movers(if tick_begins { 0.0 } else { share });
        let freed = self.deepest(Vec3::ZERO, -APPEARED).is_some() && self.dislodge();
        self.space.pose_movers(share);
        crusher.filter(|_| !freed)
    }

    /// Makes other characters solid for the rest of the step.
    pub fn be_blocked(&mut self, me: Capsule) {
        self.space.cache.movers.blocked = Some(me);
        self.space
            .gather_moving(self.surroundings(0.3 * SURROUNDINGS + self.dimensions.step_height));
    }

    /// The horizontal direction away from overlapping characters, at length 1 for one that fully overlaps.
    pub fn crowding(&mut self, me: &Capsule) -> Vec3 {
        self.space.gather_characters(me.key, self.surroundings(0.0));
        let (up, others) = (self.body.up, &mut self.space.cache.movers.characters);
        // Sums of floats depend on their order.
        others.sort_unstable_by_key(|other| other.key);
        others.iter().fold(Vec3::ZERO, |sum, other| {
            let offset = me.offset_from(other);
            let overlap = 1.0 - offset.length() / (me.radius + other.radius);
            if overlap <= 1e-3 {
                return sum;
            }
            let away = Some(offset.reject(up))
                .filter(|horizontal| horizontal.length() > SLOP)
                .unwrap_or_else(|| {
                    // Two in one place part in opposite directions, which follow from their keys.
                    let degrees = (me.key.0 ^ other.key.0).wrapping_mul(137) % 360
                        + u64::from(me.key < other.key) * 180;
                    Quat::from_axis_degrees(up, degrees as f32) * up.any_perpendicular()
                });
            sum + away.normalize_or_zero() * overlap.sqrt()
        })
    }
}
