//! Characters as obstacles to one another.

use crate::math::scalar::max;
use crate::{
    BodyKey, Capsule, DVec3, Geometry, Layers, Moment, Pose, Ray, Region, Revision, Sink, WayOut,
};

/// The side of a cell of the grid, in metres: a few characters wide.
const CELL: f64 = 4.0;

/// Every character's capsule at the start of a tick, for `body.others` to block or push against.
///
/// Fill it before stepping anyone, then step everyone in [`Crowd::within`]. All read the same
/// poses, so the order does not matter, and the cost for each does not grow with their number.
///
/// ```
/// # use freerun::*;
/// # let (rules, world) = (Rules::<()>::new(Tuning::default(), 60)?, World::new());
/// # let mut characters = vec![(State::new([0.0, 0.0, 0.0], &rules), Input::default(), Scratch::default())];
/// let mut crowd = Crowd::default();
/// crowd.fill(characters.iter().map(|(state, ..)| state.capsule(&rules)));
/// for (state, input, scratch) in &mut characters {
///     step(state, input, &[], &rules, &crowd.within(&world), scratch);
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    members: Vec<Member>,
    /// The latest member in each bucket of cells. Its length is a power of two.
    buckets: Vec<Option<u32>>,
    /// How far any capsule reaches from its centre.
    reach: f64,
}

#[derive(Clone, Debug)]
struct Member {
    capsule: Capsule,
    centre: DVec3,
    cell: [i32; 3],
    /// The member before it in its bucket.
    next: Option<u32>,
}

fn cell_of(point: DVec3) -> [i32; 3] {
    point.to_array().map(|coordinate| libm::floor(coordinate / CELL) as i32)
}

impl Crowd {
    /// Replaces the capsules. Each needs a key of its own.
    pub fn fill(&mut self, capsules: impl IntoIterator<Item = Capsule>) {
        self.members.clear();
        self.members.extend(
            capsules.into_iter().filter(|capsule| capsule.centre().is_finite()).map(|capsule| {
                let centre = capsule.centre();
                Member { capsule, centre, cell: cell_of(centre), next: None }
            }),
        );
        self.buckets.clear();
        self.buckets.resize((self.members.len() * 2).next_power_of_two(), None);
        self.reach = 0.0;
        for index in 0..self.members.len() {
            let bucket = self.bucket(self.members[index].cell);
            let member = &mut self.members[index];
            member.next = self.buckets[bucket].replace(index as u32);
            self.reach = max(self.reach, f64::from(member.capsule.height) * 0.5);
        }
    }

    /// The geometry together with this crowd.
    pub fn within<'a, W: Geometry + ?Sized>(
        &'a self,
        geometry: &'a W,
    ) -> impl Geometry + use<'a, W> {
        Crowded { crowd: self, geometry }
    }

    fn bucket(&self, cell: [i32; 3]) -> usize {
        let mix = |hash: u64, part: i32| {
            (hash.rotate_left(21) ^ u64::from(part as u32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (cell.into_iter().fold(0, mix) >> 32) as usize & (self.buckets.len() - 1)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        let reach = DVec3::splat(self.reach);
        let mut report = |member: &Member| {
            let near = region.overlaps(member.centre - reach, member.centre + reach);
            if near && member.capsule.layers.intersects(region.layers) {
                sink.character(&member.capsule);
            }
        };
        let (low, high) = (cell_of(region.min - reach), cell_of(region.max + reach));
        let cells: f64 =
            (0..3).map(|axis| f64::from(high[axis]) - f64::from(low[axis]) + 1.0).product();
        if self.members.is_empty() || cells >= self.members.len() as f64 {
            return self.members.iter().for_each(report);
        }
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                for z in low[2]..=high[2] {
                    let member = |index: u32| &self.members[index as usize];
                    let first = self.buckets[self.bucket([x, y, z])].map(member);
                    std::iter::successors(first, |previous| previous.next.map(member))
                        .filter(|member| member.cell == [x, y, z])
                        .for_each(&mut report);
                }
            }
        }
    }
}

struct Crowded<'a, W: ?Sized> {
    crowd: &'a Crowd,
    geometry: &'a W,
}

impl<W: Geometry + ?Sized> Geometry for Crowded<'_, W> {
    fn revision(&self, tick: u64) -> Revision {
        self.geometry.revision(tick)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.geometry.gather(region, sink);
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        self.geometry.gather_moving(region, sink);
    }

    fn gather_characters(&self, region: &Region, sink: &mut Sink<'_>) {
        self.geometry.gather_characters(region, sink);
        self.crowd.gather(region, sink);
    }

    fn has_moving_bodies(&self) -> bool {
        self.geometry.has_moving_bodies()
    }

    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        self.geometry.along_ray(ray, sink);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.geometry.pose(body, moment)
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        self.geometry.way_out(point, moment, layers)
    }
}
