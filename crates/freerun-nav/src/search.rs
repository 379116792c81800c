//! The quickest chain of links between two places: A*, guided by landmarks.
//!
//! Distance says little about time where there are pads and teleporters. So the times to and from a
//! few far places are kept, and the triangle inequality gives a bound that never overestimates, for
//! any loadout. It also shows most goals that cannot be reached without a search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use freerun::Loadout;

use crate::map::{Link, Map, first_of_each};

/// More landmarks give a tighter bound, and each costs 8 bytes for every place.
const LANDMARKS: usize = 8;
/// Walking beside walls and drops counts as this much slower, as it is once corners are slowed for.
const RIM_FACTOR: f32 = 1.15;
/// Seconds for lining up a manoeuvre, and more for using up an ability.
const LINING_UP: f32 = 0.15;
const ABILITY_COST: f32 = 0.4;

/// What a link counts as in a search, in seconds.
fn cost(map: &Map, link: &Link) -> f32 {
    match map.crossing_of(link) {
        Some(crossing) if crossing.needs == Loadout::NONE => link.seconds + LINING_UP,
        Some(_) => link.seconds + LINING_UP + ABILITY_COST,
        None if map.place(link.to).is_open => link.seconds,
        None => link.seconds * RIM_FACTOR,
    }
}

/// A queue that gives the least time first. Times are not negative, so their bits sort as they do.
#[derive(Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    pub fn push(&mut self, seconds: f32, item: u32) {
        self.0.push(Reverse(u64::from(seconds.to_bits()) << 32 | u64::from(item)));
    }

    pub fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(key)| (f32::from_bits((key >> 32) as u32), key as u32))
    }

    pub fn least(&self) -> Option<f32> {
        self.0.peek().map(|Reverse(key)| f32::from_bits((key >> 32) as u32))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The links of a loadout with their costs, all forward or all backward.
pub(crate) struct Network {
    first: Vec<u32>,
    /// The other end, the cost and the link's index.
    edges: Vec<(u32, f32, u32)>,
}

/// The least cost between some places and every other, and the last link on that way.
pub(crate) struct Spread {
    pub costs: Vec<f32>,
    pub last_link: Vec<Option<u32>>,
}

impl Network {
    pub fn forward(map: &Map, loadout: Loadout) -> Self {
        Self::new(map, loadout, |link| (link.from, link.to))
    }

    pub fn backward(map: &Map, loadout: Loadout) -> Self {
        Self::new(map, loadout, |link| (link.to, link.from))
    }

    fn new(map: &Map, loadout: Loadout, ends: fn(&Link) -> (u32, u32)) -> Self {
        let mut links: Vec<_> =
            map.links.iter().zip(0..).filter(|(link, _)| map.allows(link, loadout)).collect();
        links.sort_by_key(|(link, _)| ends(link).0);
        Self {
            first: first_of_each(map.places.len(), links.iter().map(|(link, _)| ends(link).0)),
            edges: links.iter().map(|&(link, id)| (ends(link).1, cost(map, link), id)).collect(),
        }
    }

    /// Dijkstra's algorithm.
    pub fn spread(&self, sources: &[u32]) -> Spread {
        let count = self.first.len() - 1;
        let (mut costs, mut last_link) = (vec![f32::INFINITY; count], vec![None; count]);
        let mut queue = Queue::default();
        for &source in sources {
            costs[source as usize] = 0.0;
            queue.push(0.0, source);
        }
        while let Some((so_far, place)) = queue.pop() {
            let place = place as usize;
            if so_far > costs[place] {
                continue;
            }
            for &(next, cost, link) in
                &self.edges[self.first[place] as usize..self.first[place + 1] as usize]
            {
                if so_far + cost < costs[next as usize] {
                    (costs[next as usize], last_link[next as usize]) = (so_far + cost, Some(link));
                    queue.push(so_far + cost, next);
                }
            }
        }
        Spread { costs, last_link }
    }
}

/// What makes searches of one map quick.
#[derive(Clone, Debug)]
pub(crate) struct Guide {
    /// For each place, the cost to each landmark, and then the cost from each with its sign turned.
    landmarks: Vec<[f32; 2 * LANDMARKS]>,
    costs: Vec<f32>,
}

impl Guide {
    pub fn new(map: &Map) -> Self {
        let (forward, backward) =
            (Network::forward(map, Loadout::ALL), Network::backward(map, Loadout::ALL));
        let mut landmarks = vec![[0.0; 2 * LANDMARKS]; map.places.len()];
        // Each place's round trip to its nearest landmark so far.
        let mut nearest = vec![f32::INFINITY; map.places.len()];
        for slot in 0..LANDMARKS {
            let Some(landmark) = next_landmark(map, &nearest, slot) else { break };
            let (to, from) =
                (backward.spread(&[landmark]).costs, forward.spread(&[landmark]).costs);
            for (place, row) in landmarks.iter_mut().enumerate() {
                (row[slot], row[LANDMARKS + slot]) = (to[place], -from[place]);
                nearest[place] = nearest[place].min(to[place] + from[place]);
            }
        }
        Self { landmarks, costs: map.links.iter().map(|link| cost(map, link)).collect() }
    }

    /// No way from `place` to `goal` costs less than this.
    fn bound(&self, place: u32, goal: u32) -> f32 {
        let pairs = self.landmarks[place as usize].iter().zip(&self.landmarks[goal as usize]);
        // A landmark that neither place can reach gives NaN, which the comparison skips.
        pairs
            .map(|(here, there)| here - there)
            .fold(0.0, |most, one| if one > most { one } else { most })
    }

    /// The links from one place to another. Each of `penalties` adds seconds to a link, and they are sorted.
    pub fn search(
        &self,
        map: &Map,
        [start, goal]: [u32; 2],
        loadout: Loadout,
        penalties: &[(u32, f32)],
    ) -> Option<Vec<u32>> {
        // Both tables hold their value plus 1, so that 0 means "not reached". A zeroed table costs
        // nothing until it is touched.
        let (mut costs, mut last_link) =
            (vec![0.0f32; map.places.len()], vec![0u32; map.places.len()]);
        let mut is_done = vec![false; map.places.len()];
        let mut queue = Queue::default();
        costs[start as usize] = 1.0;
        queue.push(0.0, start);
        while let Some((_, place)) = queue.pop() {
            if place == goal {
                let before = |place: u32| last_link[place as usize].checked_sub(1);
                let chain = std::iter::successors(before(goal), |&link| {
                    before(map.links[link as usize].from)
                });
                let mut chain: Vec<u32> = chain.collect();
                chain.reverse();
                return Some(chain);
            }
            if std::mem::replace(&mut is_done[place as usize], true) {
                continue;
            }
            for (link, id) in map.links_from(place).iter().zip(map.link_ids(place)) {
                let penalty = penalties
                    .binary_search_by_key(&id, |&(link, _)| link)
                    .map_or(0.0, |at| penalties[at].1);
                let (total, next) =
                    (costs[place as usize] + self.costs[id as usize] + penalty, link.to as usize);
                if is_done[next]
                    || (costs[next] != 0.0 && costs[next] <= total)
                    || !map.allows(link, loadout)
                {
                    continue;
                }
                (costs[next], last_link[next]) = (total, id + 1);
                let estimate = total + self.bound(link.to, goal);
                if estimate.is_finite() {
                    queue.push(estimate, link.to);
                }
            }
        }
        None
    }
}

/// Where the next landmark goes: in the largest region that has no round trip to one, if that
/// region is large enough, and otherwise at the place that is furthest from all of them.
fn next_landmark(map: &Map, nearest: &[f32], slot: usize) -> Option<u32> {
    let mut unserved = vec![0usize; map.places.len()];
    let places = || map.places.iter().zip(nearest);
    places()
        .filter(|(_, trip)| trip.is_infinite())
        .for_each(|(place, _)| unserved[place.region as usize] += 1);
    let (region, &size) = unserved.iter().enumerate().max_by_key(|&(_, size)| size)?;
    let served = nearest.iter().filter(|trip| trip.is_finite()).count();
    if size * slot >= served {
        return map
            .places
            .iter()
            .position(|place| place.region as usize == region)
            .map(|at| at as u32);
    }
    let trips = nearest.iter().zip(0..).filter(|(trip, _)| trip.is_finite());
    trips.max_by(|a, b| a.0.total_cmp(b.0)).map(|(_, place)| place)
}
