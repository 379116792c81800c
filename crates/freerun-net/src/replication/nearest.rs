//! The players nearest to one client's viewpoint, who are looked for again a few times a second.

use super::roster::Roster;
use super::scene::Scene;
use super::tree::Bounds;
use crate::protocol::delta::Detail;
use freerun::{DVec3, Game};

/// How many players count as near.
pub(super) const NEAR_COUNT: usize = 64;
/// They are looked for again after this many seconds, or once the viewpoint has moved this many metres.
const SEARCH_PERIOD: f32 = 0.4;
const SEARCH_DISTANCE: f32 = 15.0;
/// Widens the box that is searched, for the rounding of a distance.
const MARGIN: f32 = 1.001;

#[derive(Debug, Default)]
pub(super) struct Nearest {
    /// Nearest first, unless there are as many as can be.
    pub slots: Vec<u16>,
    /// The detail for everyone else, which is full only if some of them may be close.
    pub far_detail: Detail,
    searched_from: Option<DVec3>,
}

impl Nearest {
    /// Whether anyone can be too far to count.
    pub fn is_full(&self) -> bool {
        self.slots.len() == NEAR_COUNT
    }

    pub fn search_soon(&mut self) {
        self.searched_from = None;
    }

    /// `count` goes up by one with each snapshot.
    pub fn is_stale<G: Game>(&self, viewpoint: DVec3, count: u32, scene: &Scene<G>) -> bool {
        let has_moved =
            self.searched_from.is_none_or(|from| from.to(viewpoint).length() > SEARCH_DISTANCE);
        let has_room = !self.is_full() && !scene.changed.is_empty();
        has_moved || has_room || count.is_multiple_of(scene.snapshots(SEARCH_PERIOD))
    }

    pub fn search<G: Game>(
        &mut self,
        viewpoint: DVec3,
        roster: &Roster,
        scene: &Scene<G>,
        found: &mut Vec<u64>,
    ) {
        let squared_distance = |slot: usize| {
            let position = scene.positions[slot].filter(|_| !roster.is_hidden(slot))?;
            Some(viewpoint.to(position).length_squared())
        };
        // None of the nearest is further than the furthest of those who were nearest last time.
        let last = self.slots.iter().map(|&slot| squared_distance(slot.into()));
        let reach = last.map(|it| it.unwrap_or(f32::INFINITY)).fold(0.0, f32::max);
        let reach = if self.is_full() { reach } else { f32::INFINITY };
        found.clear();
        scene.tree.visit(Bounds::around(viewpoint, reach.sqrt() * MARGIN), |slot| {
            // The bits of floats that are not negative sort as the floats do.
            let key = |distance: f32| u64::from(distance.to_bits()) << u32::BITS | slot as u64;
            found.extend(squared_distance(slot).filter(|&distance| distance <= reach).map(key));
        });
        if found.len() >= NEAR_COUNT {
            let furthest = *found.select_nth_unstable(NEAR_COUNT - 1).1 >> u32::BITS;
            let is_close = Detail::at(f32::from_bits(furthest as u32)) == Detail::Full;
            self.far_detail = if is_close { Detail::Full } else { Detail::Coarse };
            found.truncate(NEAR_COUNT);
        } else {
            found.sort_unstable();
        }
        self.slots.clear();
        self.slots.extend(found.iter().map(|&key| key as u16));
        self.searched_from = Some(viewpoint);
    }
}
