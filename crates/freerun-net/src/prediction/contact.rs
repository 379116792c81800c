//! How both ends step a character against the same capsules of the other players.
//!
//! A client cannot know where the others are, but the server knows what the client was told. Each input
//! carries a [`View`], which names the newest snapshot that the client had and the time that it showed.
//! Both ends then make capsules from the same quantised records, by the same code. A shot meets a player
//! where it was drawn, and a body meets it where it has probably got to since.

use crate::PlayerId;
use crate::protocol::record::Record;
use crate::replication::track::{pose_between, show};
use freerun::{
    BodyKey, Capsule, DVec3, Game, Geometry, Layers, Moment, Pose, Ray, Region, Revision, Rules,
    Sink, WayOut,
};
use std::borrow::Borrow;

/// Records count for this many seconds before a view's snapshot, within a number of snapshots.
const WINDOW: f32 = 0.4;
const MIN_SNAPSHOTS: u32 = 2;
const MAX_SNAPSHOTS: u32 = 24;
/// Parts of a tick in which [`View::shown_lag`] is counted.
const LAG_UNITS: f64 = 16.0;

/// What a client knew of the others when it made an input. Both lags count back from the input's tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct View {
    /// Ticks since the newest snapshot.
    pub snapshot_lag: u16,
    pub shown_lag: u16,
}

impl View {
    pub fn new(tick: u64, snapshot: u64, shown: f64) -> Self {
        Self {
            snapshot_lag: tick.saturating_sub(snapshot).try_into().unwrap_or(u16::MAX),
            shown_lag: ((tick as f64 - shown) * LAG_UNITS).round() as u16,
        }
    }

    /// The time at which the others were shown.
    pub fn shown(self, tick: u64) -> f64 {
        tick as f64 - f64::from(self.shown_lag) / LAG_UNITS
    }

    pub fn snapshot(self, tick: u64) -> u64 {
        tick.saturating_sub(self.snapshot_lag.into())
    }
}

/// Where a view puts a player.
pub(crate) enum Placed {
    /// The client had no recent record of it.
    Unknown,
    /// Well away from the region.
    Elsewhere,
    At(Capsule),
}

/// One step's view, and what is needed to read it.
pub(crate) struct Viewer<'a, G: Game> {
    pub view: View,
    /// The tick that the step leads to.
    pub tick: u64,
    /// Ticks between snapshots.
    pub interval: u32,
    pub rules: &'a Rules<G>,
    pub geometry: &'a dyn Geometry,
}

impl<G: Game> Viewer<'_, G> {
    /// Places a player, given the records of it that reached the client, newest first.
    pub fn place<R: Borrow<Record>>(
        &self,
        player: PlayerId,
        records: impl Iterator<Item = R>,
        region: &Region,
    ) -> Placed {
        let start = self.tick.saturating_sub(1) as f64;
        let time = if region.for_shot { self.view.shown(self.tick) } else { start };
        let Some((earlier, later)) = self.records_around(time, records) else {
            return Placed::Unknown;
        };
        let (earlier, later) = (earlier.borrow(), later.as_ref().map(R::borrow));
        let pose_of = |body| pose_between(body, start, self.rules, self.geometry);
        let is_near = |record: &Record| {
            let reach = record.height() + record.own_velocity().length() * WINDOW;
            let reach = DVec3::splat(reach.into());
            record.position(pose_of).is_some_and(|feet| region.overlaps(feet - reach, feet + reach))
        };
        if !is_near(earlier) && !later.is_some_and(is_near) {
            return Placed::Elsewhere;
        }
        show(earlier, later, time, self.rules, &pose_of).map_or(Placed::Unknown, |seen| {
            let mut capsule = seen.capsule(self.rules);
            (capsule.key, capsule.layers) = (player.key(), earlier.layers());
            Placed::At(capsule)
        })
    }

    fn records_around<R: Borrow<Record>>(
        &self,
        time: f64,
        records: impl Iterator<Item = R>,
    ) -> Option<(R, Option<R>)> {
        let newest = self.view.snapshot(self.tick);
        let count = (self.rules.ticks(WINDOW) / self.interval).clamp(MIN_SNAPSHOTS, MAX_SNAPSHOTS);
        let oldest = newest.saturating_sub(u64::from(count) * u64::from(self.interval));
        let mut later = None;
        for record in records.skip_while(|record| record.borrow().tick > newest) {
            if record.borrow().tick < oldest {
                break;
            } else if record.borrow().tick as f64 <= time {
                return Some((record, later));
            }
            later = Some(record);
        }
        later.map(|first| (first, None))
    }
}

/// Whether a capsule counts for a region. Both ends must report the same ones.
pub(crate) fn reaches(capsule: &Capsule, region: &Region) -> bool {
    let (centre, half) = (capsule.centre(), DVec3::splat(f64::from(capsule.height) * 0.5));
    capsule.layers.intersects(region.layers) && region.overlaps(centre - half, centre + half)
}

/// A level, with the characters that a function reports.
pub(crate) struct WithCharacters<'a, F>(pub &'a dyn Geometry, pub F);

impl<F: Fn(&Region, &mut Sink<'_>)> Geometry for WithCharacters<'_, F> {
    fn revision(&self, tick: u64) -> Revision {
        self.0.revision(tick)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.0.gather(region, sink);
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        self.0.gather_moving(region, sink);
    }

    fn has_moving_bodies(&self) -> bool {
        self.0.has_moving_bodies()
    }

    fn gather_characters(&self, region: &Region, sink: &mut Sink<'_>) {
        self.0.gather_characters(region, sink);
        self.1(region, sink);
    }

    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        self.0.along_ray(ray, sink);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.0.pose(body, moment)
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        self.0.way_out(point, moment, layers)
    }
}
