//! How the built-in world answers the simulation's questions.

use super::bvh::{Bounds, Probe};
use super::{Entry, World};
use crate::limits::MAX_SPEED;
use crate::math::Transform;
use crate::{BodyKey, DVec3, Geometry, Layers, Moment, Pose, Ray, Region, Revision, Sink, WayOut};

impl Entry {
    fn is_met(&self, moment: Moment, layers: Layers) -> bool {
        self.life.contains(&moment.tick) && self.body.layers().intersects(layers)
    }

    fn may_reach(&self, region: &Region) -> bool {
        self.is_met(region.moment, region.layers)
            && self.territory.is_none_or(|area| region.overlaps(area.min, area.max))
    }

    /// Whether a body that ends the tick at `end` is too far from a region to have come from it at any allowed speed.
    fn is_out_of_reach(&self, end: Pose, region: &Region) -> bool {
        let [min, max] = self.body.shape().bounds();
        let reach = (-min).max(max).length() + MAX_SPEED / region.moment.tick_rate as f32;
        let nearest = end.position.max(region.min).min(region.max);
        (end.position - nearest).length_squared() > f64::from(reach * reach)
    }

    fn report(&self, local: Bounds, start: Pose, end: Pose, sink: &mut Sink<'_>) {
        let shape = self.body.shape();
        if !local.overlaps(&shape.local_bounds()) {
            return;
        }
        if let Some(volume) = self.body.volume() {
            sink.volume(self.key, start, end, volume, shape);
        } else if sink.wants_solids() {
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
        self.fixed.visit(&self.entries, probe, |entry| {
            if !entry.body.is_moving() {
                visit(entry);
            }
        });
    }

    /// Visits the solid entries that a probe may meet, static or moving, and perhaps others.
    fn each_solid(&self, probe: &impl Probe, mut visit: impl FnMut(&Entry)) {
        let mut visit_solid = |entry: &Entry| {
            if entry.body.volume().is_none() {
                visit(entry);
            }
        };
        self.each_static(probe, &mut visit_solid);
        self.moving.visit(&self.entries, probe, visit_solid);
    }
}

fn probe_of(region: &Region) -> impl Probe + use<> {
    Bounds { min: region.min, max: region.max }.enclosing_f32()
}

impl Geometry for World {
    fn revision(&self, tick: u64) -> Revision {
        self.revision.with_epoch(self.changes.partition_point(|&change| change <= tick) as u64)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.each_static(&probe_of(region), |entry| {
            if entry.may_reach(region) {
                let pose = entry.body.pose(region.moment);
                entry.report(seen_from(pose, region), pose, pose, sink);
            }
        });
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        if !self.has_moving_bodies() {
            return;
        }
        self.moving.visit(&self.entries, &probe_of(region), |entry| {
            if !entry.may_reach(region) {
                return;
            }
            let end = entry.body.pose(region.moment);
            if entry.territory.is_none() && entry.is_out_of_reach(end, region) {
                return;
            }
            let start = entry.body.pose(region.moment.previous());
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
        });
    }

    fn has_moving_bodies(&self) -> bool {
        !self.moving.slots().is_empty()
    }

    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        let line = super::bvh::Line::new(ray.origin, ray.direction.as_dvec3(), ray.length);
        let visit = |entry: &Entry| {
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
        self.each_solid(&line, visit);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.body(body, moment.tick).map(|body| body.pose(moment))
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        let region = Region { layers, ..Region::new(point, point, moment) };
        let mut shortest: Option<WayOut> = None;
        let visit = |entry: &Entry| {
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
        self.each_solid(&probe_of(&region), visit);
        shortest
    }
}
