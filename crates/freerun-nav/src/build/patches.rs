//! A coarse copy of the graph, which says quickly whether a new link would be worth having.
//!
//! A patch is a few metres of one floor. Manoeuvres are tried between patches, and only where the
//! graph so far has no way that is nearly as quick, so the work grows with the floor's area.

use std::collections::BTreeMap;

use freerun::{DVec3, Loadout};

use crate::lattice::Square;
use crate::map::{Link, Map, first_of_each};
use crate::search::Queue;

/// The [size](Square::size) of the square that a patch lies in, which is 4 spacings wide.
const PATCH_SIZE: u8 = 2;
/// The size of the squares that patches are looked up by, which are 16 spacings wide.
const BUCKET_SIZE: u8 = 4;
/// A patch lies within one storey. This share shifts the borders between storeys away from a height
/// of 0, where floors often are.
const STOREY_OFFSET: f64 = 0.3;
/// A link counts as at least this many metres long, so that nothing is divided by zero.
const SHORTEST_LINK: f32 = 0.1;

/// Groups the places that can be walked between both ways, by links that `joins` accepts. For each
/// place, it gives the lowest index in its group.
pub(super) fn groups(map: &Map, joins: impl Fn(&Link) -> bool) -> Vec<u32> {
    let mut groups: Vec<Option<u32>> = vec![None; map.places.len()];
    for first in 0..map.places.len() as u32 {
        let mut open = vec![first];
        while let Some(place) = open.pop() {
            if groups[place as usize].is_none() {
                groups[place as usize] = Some(first);
                let is_mutual =
                    |link: &&Link| map.links_from(link.to).iter().any(|back| back.to == place);
                let onward = map
                    .links_from(place)
                    .iter()
                    .filter(|link| groups[link.to as usize].is_none() && joins(link));
                open.extend(onward.filter(is_mutual).map(|link| link.to));
            }
        }
    }
    groups.into_iter().flatten().collect()
}

pub(super) struct Patch {
    pub id: u32,
    pub places: Vec<u32>,
    pub centre: DVec3,
    pub has_rim: bool,
}

pub(super) struct Patches {
    pub all: Vec<Patch>,
    of_place: Vec<u32>,
    buckets: BTreeMap<Square, Vec<u32>>,
    walks: Vec<Edge>,
    /// One patch of the region that has the most patches: the level's largest floor.
    hub: Option<u32>,
}

impl Patches {
    /// The patches of a map that has only walks so far.
    pub fn new(map: &Map) -> Self {
        let block = |id: u32| {
            let place = map.place(id);
            let storey = (map.lattice.height(place.position) / f64::from(2.0 * map.height)
                + STOREY_OFFSET)
                .floor();
            (place.square.within(place.square.size.max(PATCH_SIZE)), storey, place.stance)
        };
        let mut of_place = groups(map, |link| block(link.from) == block(link.to));
        let mut all: Vec<Patch> = Vec::new();
        for place in 0..of_place.len() {
            let first = of_place[place] as usize;
            if first == place {
                all.push(Patch {
                    id: all.len() as u32,
                    places: Vec::new(),
                    centre: DVec3::ZERO,
                    has_rim: false,
                });
            }
            of_place[place] = if first == place { all.len() as u32 - 1 } else { of_place[first] };
            all[of_place[place] as usize].places.push(place as u32);
        }
        let mut buckets: BTreeMap<Square, Vec<u32>> = BTreeMap::new();
        for patch in &mut all {
            let sum =
                patch.places.iter().fold(DVec3::ZERO, |sum, &place| sum + map.position(place));
            patch.centre = sum / patch.places.len() as f64;
            patch.has_rim = patch.places.iter().any(|&place| map.place(place).rim != 0);
            buckets
                .entry(Square::at(map.lattice.local(patch.centre)).within(BUCKET_SIZE))
                .or_default()
                .push(patch.id);
        }
        let walks = map.links.iter().filter_map(|link| {
            let [from, to] =
                [link.from, link.to].map(|place| &all[of_place[place as usize] as usize]);
            let length =
                map.position(link.from).to(map.position(link.to)).length().max(SHORTEST_LINK);
            (from.id != to.id).then(|| {
                (from.id, to.id, link.seconds * from.centre.to(to.centre).length() / length)
            })
        });
        let mut walks: Vec<Edge> = walks.collect();
        walks.sort_unstable_by_key(|&(from, to, seconds)| (from, to, seconds.to_bits()));
        walks.dedup_by_key(|edge| (edge.0, edge.1));
        let mut sizes = vec![0u32; map.places.len()];
        all.iter().for_each(|patch| sizes[map.place(patch.places[0]).region as usize] += 1);
        let hub = (0..sizes.len()).max_by_key(|&region| sizes[region]).map(|first| of_place[first]);
        Self { all, of_place, buckets, walks, hub }
    }

    pub fn of(&self, place: u32) -> u32 {
        self.of_place[place as usize]
    }

    /// The patches whose middles may be within some metres of a point, seen from above.
    pub fn around(&self, map: &Map, point: DVec3, metres: f32) -> impl Iterator<Item = &Patch> {
        let (local, reach) =
            (map.lattice.local(point), DVec3::splat(f64::from(metres / map.lattice.spacing)));
        let [first, last] =
            [local - reach, local + reach].map(|corner| Square::at(corner).within(BUCKET_SIZE));
        let buckets = (first.x..=last.x)
            .flat_map(move |x| self.buckets.range(Square { x, ..first }..=Square { x, ..last }));
        buckets.flat_map(|(_, patches)| patches).map(|&patch| &self.all[patch as usize])
    }
}

/// A link between two patches, and its seconds.
type Edge = (u32, u32, f32);

/// The links between patches that a loadout has so far.
pub(super) struct Overview {
    first: Vec<u32>,
    edges: Vec<Edge>,
    /// For each patch, whether it has a way to the level's largest floor, and one from there.
    to_hub: Vec<bool>,
    from_hub: Vec<bool>,
}

impl Overview {
    pub fn new(map: &Map, patches: &Patches, loadout: Loadout) -> Self {
        let crossings = map
            .links
            .iter()
            .filter(|link| map.crossing_of(link).is_some() && map.allows(link, loadout));
        let mut edges = patches.walks.clone();
        edges.extend(
            crossings.map(|link| (patches.of(link.from), patches.of(link.to), link.seconds)),
        );
        let backward = edges.iter().map(|&(from, to, seconds)| (to, from, seconds)).collect();
        let (forward, backward) =
            (Self::of_edges(patches, edges), Self::of_edges(patches, backward));
        Self {
            to_hub: backward.flood(patches.hub),
            from_hub: forward.flood(patches.hub),
            ..forward
        }
    }

    fn of_edges(patches: &Patches, mut edges: Vec<Edge>) -> Self {
        edges.sort_by_key(|edge| edge.0);
        let first = first_of_each(patches.all.len(), edges.iter().map(|edge| edge.0));
        Self { first, edges, to_hub: Vec::new(), from_hub: Vec::new() }
    }

    fn edges_from(&self, patch: u32) -> &[Edge] {
        &self.edges[self.first[patch as usize] as usize..self.first[patch as usize + 1] as usize]
    }

    fn flood(&self, start: Option<u32>) -> Vec<bool> {
        let (mut reached, mut open) = (vec![false; self.first.len() - 1], Vec::from_iter(start));
        while let Some(patch) = open.pop() {
            if !std::mem::replace(&mut reached[patch as usize], true) {
                open.extend(self.edges_from(patch).iter().map(|edge| edge.1));
            }
        }
        reached
    }

    /// Whether some way, however long, is known to lead from one patch to another.
    pub fn joins(&self, from: u32, to: u32) -> bool {
        self.to_hub[from as usize] && self.from_hub[to as usize]
    }
}

/// The times from one patch to the others: Dijkstra's algorithm, run only as far as is asked.
pub(super) struct Times<'a> {
    overview: &'a Overview,
    seconds: Vec<f32>,
    touched: Vec<u32>,
    queue: Queue,
}

impl<'a> Times<'a> {
    pub fn new(overview: &'a Overview) -> Self {
        let seconds = vec![f32::INFINITY; overview.first.len() - 1];
        Self { overview, seconds, touched: Vec::new(), queue: Queue::default() }
    }

    pub fn start_from(&mut self, patch: u32) {
        self.touched.drain(..).for_each(|patch| self.seconds[patch as usize] = f32::INFINITY);
        self.queue.clear();
        self.add(patch, 0.0);
    }

    /// Notes a way to a patch.
    pub fn add(&mut self, patch: u32, seconds: f32) {
        if seconds < self.seconds[patch as usize] {
            self.seconds[patch as usize] = seconds;
            self.touched.push(patch);
            self.queue.push(seconds, patch);
        }
    }

    /// Whether there is a way to a patch that takes no longer than this.
    pub fn is_within(&mut self, patch: u32, limit: f32) -> bool {
        while self.seconds[patch as usize] > limit
            && self.queue.least().is_some_and(|least| least <= limit)
        {
            let Some((so_far, here)) =
                self.queue.pop().filter(|&(so_far, here)| so_far <= self.seconds[here as usize])
            else {
                continue;
            };
            for &(_, next, seconds) in self.overview.edges_from(here) {
                self.add(next, so_far + seconds);
            }
        }
        self.seconds[patch as usize] <= limit
    }
}
