//! What a capsule touches.
//!
//! Boxes and planes rule out most primitives, and faces are tested next. The best face then rules
//! out nearly every edge, among them all that lie in a flat surface, so seams cost nothing and are not felt.

use super::extent::Extent;
use super::kernel::Probe;
use super::lanes::{self, F4};
use super::space::Suspect;
use super::{Cache, FACE_BIAS, SLOP, Space, Touch};
use crate::Vec3;
use crate::math::scalar::min;

/// A primitive that stands this little in front of a face, in metres, is hidden by it.
const FLUSH: f32 = 10.0 * SLOP;

/// A capsule whose axis runs `length` from `start` along `up`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LocalCapsule {
    pub start: Vec3,
    pub up: Vec3,
    pub length: f32,
    pub radius: f32,
}

impl LocalCapsule {
    /// The box round all that is within `margin` of it.
    #[inline(always)]
    pub(super) fn extent(&self, margin: f32) -> Extent {
        Extent::at(self.start).capsules(self.up, 0.0, self.length, self.radius + margin)
    }

    #[inline(always)]
    fn probe(&self) -> Probe {
        Probe::new(self.start, self.up, self.length, self.radius)
    }
}

/// The touch that matters most.
#[inline]
pub(super) fn deepest<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<&'a Touch> {
    let rank =
        |touch: &Touch| (touch.amount + if touch.on_face { 0.0 } else { FACE_BIAS }, touch.id);
    touches.reduce(|best, touch| if rank(touch) < rank(best) { touch } else { best })
}

impl Space<'_> {
    /// The primitives nearer than `margin` to a capsule, in no set order.
    pub fn touches(&mut self, capsule: &LocalCapsule, margin: f32) -> &[Touch] {
        self.touch_faces(capsule, margin);
        self.touch_edges(capsule, margin);
        &self.cache.touches
    }

    /// Those, without the edges that are in or behind the plane of a face among them.
    pub(super) fn seamless_touches(&mut self, capsule: &LocalCapsule, margin: f32) {
        self.touch_faces(capsule, margin);
        let Cache { set, touches, suspects, .. } = &mut *self.cache;
        for suspect in suspects {
            for Touch { normal, point, .. } in touches.iter() {
                let hidden = set.block(suspect.at).is_behind(*normal, normal.dot(*point) + FLUSH);
                suspect.lanes &= !hidden.to_bitmask();
            }
        }
        self.touch_edges(capsule, margin);
    }

    /// Those whose face has a normal with at least `least_up` along up.
    pub fn floor_touches(&mut self, capsule: &LocalCapsule, margin: f32, least_up: f32) {
        self.touch_faces(capsule, margin);
        let (Cache { set, suspects, .. }, probe) = (&mut *self.cache, capsule.probe());
        for Suspect { at, lanes, .. } in suspects {
            let block = set.block(*at);
            *lanes &= (probe.is_flatter_than(block, least_up) | block.is_round()).to_bitmask();
        }
        self.touch_edges(capsule, margin);
        self.cache.touches.retain(|touch| touch.face.dot(capsule.up) >= least_up);
    }

    /// The deepest of the primitives nearer than `margin`. Every face among them is left in the touches.
    #[inline(always)]
    pub fn deepest(&mut self, capsule: &LocalCapsule, margin: f32) -> Option<&Touch> {
        self.touch_faces(capsule, margin);
        if !self.cache.suspects.is_empty() {
            let faces = self.cache.touches.iter();
            let below = faces.fold(margin, |least, face| min(least, face.amount - FACE_BIAS));
            self.touch_edges(capsule, below);
        }
        deepest(self.cache.touches.iter())
    }

    /// The deepest of those, leaving out the primitives of the latest rests.
    pub(super) fn deepest_above_rests(
        &mut self,
        capsule: &LocalCapsule,
        margin: f32,
    ) -> Option<&Touch> {
        self.touches(capsule, margin);
        let Cache { touches, rests, .. } = &*self.cache;
        deepest(touches.iter().filter(|touch| rests.iter().all(|rest| rest.id != touch.id)))
    }

    /// Begins a query with the faces. Whatever may yet be touched on an edge is left as a suspect.
    #[inline(never)]
    fn touch_faces(&mut self, capsule: &LocalCapsule, margin: f32) {
        let extent = capsule.extent(margin);
        self.cover(&extent, || capsule.up * -capsule.radius);
        let (probe, margin) = (capsule.probe(), F4::splat(margin));
        let Cache { set, touches, suspects, .. } = &mut *self.cache;
        touches.clear();
        suspects.clear();
        self.examined += set.near(&extent, |set, at, lanes| {
            let block = set.block(at);
            let bound = probe.gap_to_plane(block);
            let lanes = lanes & bound.simd_lt(margin).to_bitmask();
            if lanes == 0 {
                return;
            }
            let (found, lanes) = probe.touch_face(block, lanes, margin);
            if let Some(found) = found {
                lanes::each(found.lanes)
                    .for_each(|lane| touches.push(set.face_touch(at, &found, lane)));
            }
            if lanes != 0 {
                suspects.push(Suspect { at, lanes, bound });
            }
        });
    }

    /// Adds the suspects that have an edge nearer than `margin`.
    #[inline(always)]
    fn touch_edges(&mut self, capsule: &LocalCapsule, margin: f32) {
        let is_near = |suspect: &Suspect| suspect.nearer_than(F4::splat(margin)) != 0;
        if let Some(first) = self.cache.suspects.iter().position(is_near) {
            self.touch_edges_from(first, capsule, margin);
        }
    }

    #[inline(never)]
    fn touch_edges_from(&mut self, first: usize, capsule: &LocalCapsule, margin: f32) {
        let (probe, margin) = (capsule.probe(), F4::splat(margin));
        let Cache { set, touches, suspects, .. } = &mut *self.cache;
        for suspect @ &Suspect { at, .. } in &suspects[first..] {
            let lanes = suspect.nearer_than(margin);
            let lanes = if lanes == 0 { 0 } else { lanes & set.within(at, &probe, margin) };
            let lanes = if lanes == 0 { 0 } else { lanes & probe.may_touch(set.block(at), margin) };
            if lanes != 0 {
                let found = probe.touch_edge(set.block(at), lanes);
                let nearer = lanes::each(lanes & found.amount.simd_lt(margin).to_bitmask());
                nearer.for_each(|lane| touches.push(set.touch(at, &found, lane)));
            }
        }
    }
}

impl Suspect {
    #[inline(always)]
    fn nearer_than(&self, margin: F4) -> u32 {
        self.lanes & self.bound.simd_lt(margin).to_bitmask()
    }
}
