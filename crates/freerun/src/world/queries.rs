//! How the built-in world answers the simulation's questions.

use super::bvh::{Bounds, Bvh, Probe};
use super::{Entry, World};
use crate::math::Transform;
use crate::{BodyKey, DVec3, Geometry, Layers, Moment, Pose, Ray, Region, Revision, Sink, WayOut};

/// A tree over the static bodies among the first `covered` entries.
#[derive(Clone, Debug)]
pub(super) struct Index {
    tree: Bvh,
    /// The entry of each item of the tree.
    slots: Vec<usize>,
    pub covered: usize,
}

impl Index {
    fn new(entries: &[Entry]) -> Self {
        let fixed = entries.iter().enumerate().filter(|(_, entry)| !entry.body.is_moving());
        let (slots, boxes): (Vec<usize>, Vec<Bounds>) =
            fixed.filter_map(|(slot, entry)| Some((slot, entry.territory?))).unzip();
        let (tree, order) = Bvh::new(boxes.iter().map(Bounds::enclosing_f32), 1);
        Self {
            tree,
            slots: order.into_iter().map(|item| slots[item as usize]).collect(),
            covered: entries.len(),
        }
    }
}

impl Entry {
    fn is_met(&self, moment: Moment, layers: Layers) -> bool {
        self.life.contains(&moment.tick) && self.body.layers().intersects(layers)
    }

    fn may_reach(&self, region: &Region) -> bool {
        self.is_met(region.moment, region.layers)
            && self.territory.is_none_or(|area| region.overlaps(area.min, area.max))
    }

    fn report(&self, local: Bounds, start: Pose, end: Pose, sink: &mut Sink<'_>) {
        let shape = self.body.shape();
        if local.overlaps(&shape.local_bounds()) {
            sink.moving_body(self.key, start, end, self.body.surface());
            let [min, max] = local.enclosing_f32();
            shape.gather(min, max, sink);
        }
    }
}

/// A box in a body's space that holds a region.
fn seen_from(pose: Pose, region: &Region) -> Bounds {
    let (space, area) = (Transform::from(pose), Bounds { min: region.min, max: region.max });
    Bounds::around(space.to_local(area.centre()), space.extent_in_body(area.half()))
}

impl World {
    /// Visits the static entries that a probe may meet, and perhaps others.
    fn each_static(&self, probe: &impl Probe, mut visit: impl FnMut(&Entry)) {
        let index = self.index.get_or_init(|| Index::new(&self.entries));
        let mut visit_static = |entry: &Entry| {
            if !entry.body.is_moving() {
                visit(entry);
            }
        };
        index.tree.visit(probe, |item| visit_static(&self.entries[index.slots[item]]));
        self.entries[index.covered..].iter().for_each(visit_static);
    }

    fn each_moving(&self) -> impl Iterator<Item = &Entry> {
        self.moving.iter().map(|&slot| &self.entries[slot])
    }
}

impl Geometry for World {
    fn revision(&self, tick: u64) -> Revision {
        self.revision.with_epoch(self.changes.partition_point(|&change| change <= tick) as u64)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.each_static(&Bounds { min: region.min, max: region.max }.enclosing_f32(), |entry| {
            if entry.may_reach(region) {
                let pose = entry.body.pose(region.moment);
                entry.report(seen_from(pose, region), pose, pose, sink);
            }
        });
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        for entry in self.each_moving().filter(|entry| entry.may_reach(region)) {
            let [start, end] =
                [region.moment.previous(), region.moment].map(|moment| entry.body.pose(moment));
            let swept = seen_from(start, region).union(&seen_from(end, region));
            // Seen from a turning body, the region follows an arc that bulges past its two ends.
            let chord = f64::from((end.rotation * start.rotation.inverse()).chord());
            let bulge = (swept.centre().length() + swept.half().length()) * chord * chord * 0.25;
            entry.report(
                Bounds::around(swept.centre(), swept.half() + DVec3::splat(bulge)),
                start,
                end,
                sink,
            );
        }
    }

    fn has_moving_bodies(&self) -> bool {
        !self.moving.is_empty()
    }

    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        let line = super::bvh::Line::new(ray.origin, ray.direction.as_dvec3(), ray.length);
        let mut visit = |entry: &Entry| {
            let near = || entry.territory.is_none_or(|area| line.meets(&area.enclosing_f32()));
            if entry.is_met(ray.moment, ray.layers) && near() {
                let pose = entry.body.pose(ray.moment);
                let space = Transform::from(pose);
                sink.body(entry.key, pose, entry.body.surface());
                entry.body.shape().along_ray(
                    space.to_local(ray.origin),
                    space.turn_back(ray.direction.as_dvec3()),
                    sink,
                );
                line.shorten(sink.reach());
            }
        };
        self.each_static(&line, &mut visit);
        self.each_moving().for_each(visit);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.body(body, moment.tick).map(|body| body.pose(moment))
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        let region = Region { min: point, max: point, moment, layers };
        let mut shortest: Option<WayOut> = None;
        let mut visit = |entry: &Entry| {
            if !entry.may_reach(&region) {
                return;
            }
            let pose = entry.body.pose(moment);
            if let Some(local) = entry.body.shape().way_out(pose.to_local(point).as_vec3()) {
                let way = WayOut::new(entry.key, pose.rotation * local);
                let rank = |way: WayOut| (way.offset.length_squared(), way.body);
                shortest = shortest.filter(|&best| rank(best) < rank(way)).or(Some(way));
            }
        };
        self.each_static(&Bounds { min: point, max: point }.enclosing_f32(), &mut visit);
        self.each_moving().for_each(visit);
        shortest
    }
}
