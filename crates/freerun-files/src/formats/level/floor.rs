//! Finds somewhere to stand in a level that has no spawn point.
//!
//! Points are sampled evenly over the gentle slopes, and each is probed with rays for room to stand
//! and floor to walk on. Of the roomiest, the lowest third are kept, which leaves out roofs, and of
//! those the one nearest their middle wins.
//!
//! A ray into a stack of triangles tests them all, so fewer points are probed in such a level. The
//! work is estimated and not timed, since every machine must find the same spot.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use freerun::{BodyKey, DVec3, Moment, Ray, RayHit, Vec3, World};

use super::bounds::Bounds;
use super::{Level, Part, Place};

/// The most points that are probed.
const MOST_SAMPLES: usize = 256;
/// The cosine of the steepest slope that is sampled, 25°.
const GENTLE: f64 = 0.906;
/// The room that the default body needs, with some to spare.
const HEADROOM: f32 = 1.9;
const ELBOW_ROOM: f32 = 0.45;
/// The distances in each of eight directions at which there should be open floor.
const FLOOR_DISTANCES: [f32; 2] = [1.5, 3.0];
/// A spot counts among the roomiest if it finds floor at this many fewer points than the best one.
const TOLERANCE: usize = 3;
/// No further point is probed once the rays have tested about this many triangles.
const MOST_WORK: usize = 1_000_000;
/// That work is estimated from a sample of this many of the level's triangles.
const SAMPLED_TRIANGLES: usize = 64;
/// A level with fewer triangles is searched quickly however they lie.
const FEW_TRIANGLES: usize = 500;
/// The most samples for each gentle triangle, so that a tiny level is not probed all over.
const SAMPLES_PER_TRIANGLE: usize = 16;
/// Heights that differ by less than this many metres are the same floor.
const SAME_HEIGHT: f64 = 0.01;
/// The directions in which a spot is probed, as yaws. Of equally long views, the first wins.
const YAWS: [f32; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];
/// The heights of the rays that look for walls: at the shins, the waist and the head.
const RAY_HEIGHTS: [f32; 3] = [0.3, 1.05, 1.7];
/// The metres added round a sampled triangle's box, so that a flat one has some thickness.
const BOX_MARGIN: f64 = 0.02;
/// The metres above the feet from which a ceiling is looked for, so that the ray misses the floor.
const RAY_START: f32 = 0.01;
/// Rays are cast at tick 0, which is the same moment at every tick rate.
const ANY_TICK_RATE: u32 = 60;

struct Spot {
    feet: DVec3,
    /// At how many of the points around it there is open floor.
    floor_found: usize,
    /// The way with the longest view.
    yaw: f32,
}

/// A search that is put off until its outcome is wanted.
#[derive(Clone)]
pub(super) struct Search {
    /// A pointer, so that a program that loads no files, such as the browser's main module, links none of it.
    find: fn(&World, &[Part]) -> Option<Place>,
    /// The world and the number of parts that the file gave, once a scenario has added to them.
    own: Option<(World, usize)>,
    outcome: OnceLock<Outcome>,
}

#[derive(Clone)]
pub(super) struct Outcome {
    pub spawns: [Place; 1],
    /// The level's warnings, and one more if the search failed.
    pub warnings: Vec<String>,
}

impl Search {
    pub fn new() -> Self {
        Self { find, own: None, outcome: OnceLock::new() }
    }

    /// Limits the search to what the level holds now, so that a scenario's boxes do not move the spawn.
    pub fn confine(&mut self, world: &World, parts: usize) {
        self.own.get_or_insert_with(|| (world.clone(), parts));
    }

    pub fn finished(&self) -> Option<&Outcome> {
        self.outcome.get()
    }

    pub fn outcome(&self, level: &Level) -> &Outcome {
        self.outcome.get_or_init(|| {
            let (world, parts) = match &self.own {
                Some((world, count)) => (world, &level.parts[..*count]),
                None => (&level.world, &level.parts[..]),
            };
            let mut warnings = level.warnings.clone();
            let place = (self.find)(world, parts).unwrap_or_else(|| {
                let warning = "it has no spawn point and no floor with room to stand, so \
                               characters start above it; check its scale and its up axis";
                warnings.push(warning.into());
                let bounds = Bounds::of(parts.iter().flat_map(Part::points));
                let centre = bounds.centre();
                Place::new("above", DVec3::new(centre.x, bounds.max.y, centre.z), 0.0)
            });
            Outcome { spawns: [place], warnings }
        })
    }
}

fn find(world: &World, parts: &[Part]) -> Option<Place> {
    let probe = Probe::new(world, parts);
    // Winding tells a floor from an underside, but some files have it backward.
    let mut spots = [1.0, -1.0].into_iter().find_map(|winding| {
        let spots = probe.spots(&samples(parts, winding), winding);
        (!spots.is_empty()).then_some(spots)
    })?;

    let best = spots.iter().map(|spot| spot.floor_found).max()?;
    spots.retain(|spot| spot.floor_found + TOLERANCE >= best);
    spots.sort_by(|a, b| a.feet.y.total_cmp(&b.feet.y));
    let highest = spots[spots.len() / 3].feet.y + SAME_HEIGHT;
    spots.retain(|spot| spot.feet.y <= highest);
    let sum = spots.iter().fold(DVec3::ZERO, |sum, spot| sum + spot.feet);
    let off_middle = |spot: &Spot| spot.feet.distance(sum * (1.0 / spots.len() as f64));
    let spot = spots.iter().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
    Some(Place::new("found floor", spot.feet, spot.yaw))
}

/// Points spread by area over the gentle slopes, each high enough for a capsule to rest there.
fn samples(parts: &[Part], winding: f64) -> Vec<DVec3> {
    let floors = || {
        let triangles = parts.iter().filter(|p| p.solid).flat_map(Part::corners);
        triangles.filter_map(|[a, b, c]| {
            let normal = (b - a).cross(c - a) * winding;
            let size = normal.length();
            (normal.y > GENTLE * size).then(|| ([a, b, c], size, normal.y / size))
        })
    };
    let (count, total) = floors().fold((0, 0.0), |(n, sum), floor| (n + 1, sum + floor.1));
    let wanted = MOST_SAMPLES.min(SAMPLES_PER_TRIANGLE * count);
    let (mut points, mut covered) = (Vec::new(), 0.0);
    for ([a, b, c], size, flatness) in floors() {
        covered += size;
        while (points.len() as f64 + 0.5) / (wanted as f64) < covered / total {
            // Multiples of these two irrational numbers fill a square evenly.
            let [u, v] =
                [0.754_877_666, 0.569_840_291].map(|k| (k * (points.len() + 1) as f64).fract());
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            let lift = f64::from(ELBOW_ROOM) * (1.0 / flatness - 1.0);
            points.push(a + (b - a) * u + (c - a) * v + DVec3::Y * lift);
        }
    }
    points
}

struct Probe<'a> {
    world: &'a World,
    parts: HashMap<BodyKey, &'a Part>,
    /// The boxes of a few triangles, each of which stands for `stride` of them.
    sampled: Vec<Bounds>,
    stride: usize,
    /// About how many triangles the rays have had to test.
    work: Cell<usize>,
}

impl<'a> Probe<'a> {
    fn new(world: &'a World, parts: &'a [Part]) -> Self {
        let solid = || parts.iter().filter(|part| part.solid);
        let count: usize = solid().map(|part| part.triangles.len()).sum();
        let stride = count / SAMPLED_TRIANGLES + 1;
        let triangles = solid().flat_map(|part| (0..part.triangles.len()).map(move |i| (part, i)));
        let sampled = triangles
            .step_by(stride)
            .filter(|_| count > FEW_TRIANGLES)
            .map(|(part, i)| Bounds::of(part.corners_of(i)));
        Self {
            world,
            parts: parts.iter().map(|part| (part.key, part)).collect(),
            sampled: sampled.map(|bounds| bounds.grown(BOX_MARGIN)).collect(),
            stride,
            work: Cell::new(0),
        }
    }

    /// The samples with room to stand, of as many as can be afforded.
    fn spots(&self, samples: &[DVec3], winding: f64) -> Vec<Spot> {
        self.work.set(0);
        // Reversing the bits of the indices spreads the first few samples over the whole level.
        let mut order: Vec<usize> = (0..samples.len()).collect();
        order.sort_by_key(|index| index.reverse_bits());
        let affordable = order.into_iter().take_while(|_| self.work.get() < MOST_WORK);
        let spots = affordable.filter_map(|i| Some((i, self.spot(samples[i], winding)?)));
        spots.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn cast(&self, from: DVec3, direction: Vec3, length: f32) -> Option<RayHit> {
        let ray = Ray::new(from, direction, length, Moment::new(0, ANY_TICK_RATE));
        let hit = ray.cast(self.world);
        let to = ray.at(hit.map_or(length, |hit| hit.distance));
        let reach = Bounds::of([from, to]);
        let near = self.sampled.iter().filter(|bounds| bounds.meets(&reach));
        let met = near.filter(|bounds| bounds.meets_segment(from, to)).count();
        // One sampled triangle on the ray may be a single large floor, so it is not counted.
        // Each further one stands for `stride` triangles that the ray had to test.
        self.work.set(self.work.get() + met.saturating_sub(1) * self.stride);
        hit
    }

    fn is_back_face(&self, hit: &RayHit, winding: f64) -> bool {
        let [a, b, c] = self.parts[&hit.id.body].corners_of(hit.id.index as usize);
        (b - a).cross(c - a).dot(hit.normal.as_dvec3()) * winding < 0.0
    }

    /// `None` if there is no room to stand.
    fn spot(&self, feet: DVec3, winding: f64) -> Option<Spot> {
        /// The longest view that is measured, in metres.
        const VIEW: f32 = 100.0;
        let above = |height: f32| feet.offset(Vec3::Y * height);
        if self.cast(above(RAY_START), Vec3::Y, HEADROOM).is_some() {
            return None;
        }
        let (mut floor_found, mut back_faces, mut longest) = (0, 0, (0.0, 0.0));
        for yaw in YAWS {
            let direction = Vec3::from_yaw(yaw);
            let hits = RAY_HEIGHTS.map(|height| self.cast(above(height), direction, VIEW));
            let clear = hits.iter().flatten().fold(VIEW, |clear, hit| clear.min(hit.distance));
            if clear < ELBOW_ROOM {
                return None;
            }
            let has_floor = |distance: f32| {
                let over = above(1.0).offset(direction * distance);
                distance < clear && self.cast(over, -Vec3::Y, 2.0).is_some()
            };
            let found = FLOOR_DISTANCES.into_iter().take_while(|&s| has_floor(s)).count();
            floor_found += found;
            back_faces += usize::from(hits[1].is_some_and(|hit| self.is_back_face(&hit, winding)));
            if found == FLOOR_DISTANCES.len() && clear > longest.0 {
                longest = (clear, yaw);
            }
        }
        // Seeing mostly the backs of faces, it is inside something.
        (back_faces <= YAWS.len() / 2).then_some(Spot { feet, floor_found, yaw: longest.1 })
    }
}
