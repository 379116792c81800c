//! Choosing what to try from a patch: running off each of its edges, and aiming at other patches.

use freerun::{DVec3, Game, Loadout};

use super::patches::Patch;
use super::prover::{Prover, Round};
use crate::lattice::AROUND;
use crate::manoeuvre::{Brink, Ending, index};
use crate::map::{Map, Stance};
use crate::{Aim, Range};

/// No manoeuvre is aimed further than this many metres.
const FURTHEST: f32 = 120.0;
/// A manoeuvre is aimed at a target only if the best way there so far takes longer than this.
const PLAIN_DETOUR: Detour = Detour { factor: 1.4, seconds: 0.7 };
/// One that uses up an ability has to save more.
const ABILITY_DETOUR: Detour = Detour { factor: 2.0, seconds: 2.0 };
/// Further than this many metres, a target is tried only if no way to it is known at all.
const NEARBY: f32 = 28.0;
/// The most targets that one manoeuvre is aimed at from one patch.
const LOOKS: usize = 24;
/// The most simulated seconds that it is played for from there.
const PLAYING_TIME: f32 = 12.0;
/// A fall of this many of the character's heights is worth a glide.
const GREAT_HEIGHT: f32 = 5.0;
/// Once tries at one region have failed for this many simulated seconds, it gets no more from this
/// patch.
const FAILING_TIME: f32 = 3.0;
/// Spacings added to a range, since patches are measured between their middles and not their edges.
const PATCH_SLACK: f32 = 4.0;

/// A limit on the time between two places: that of a straight run times `factor`, plus `seconds`.
#[derive(Clone, Copy)]
pub(super) struct Detour {
    pub factor: f32,
    pub seconds: f32,
}

/// The place of a patch that is nearest to a point, of those that no moving body passes through.
pub(super) fn nearest_in(map: &Map, patch: &Patch, point: DVec3) -> Option<u32> {
    let distance = |place: &u32| map.position(*place).to(point).length_squared();
    let fit = patch.places.iter().copied().filter(|&place| !map.place(place).is_swept);
    fit.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

impl<G: Game> Prover<'_, G> {
    /// Runs and jumps off a patch in each direction, and perhaps glides, to see where that leads.
    pub fn leave_edges(&mut self, patch: &Patch, glides: bool) {
        self.start_from(patch.id);
        let Round { map, setting, .. } = self.round;
        let tuning = setting.rules.tuning();
        for (step, bit) in AROUND.into_iter().zip(0..) {
            let is_edge = |place: &u32| {
                let place = map.place(*place);
                place.rim >> bit & 1 != 0 && !place.is_swept && place.stance != Stance::Swimming
            };
            let edges: Vec<u32> = patch.places.iter().copied().filter(is_edge).collect();
            let Some(&edge) = edges.get(edges.len() / 2) else { continue };
            let heading = map.lattice.direction(step);
            let (start, far) =
                (self.run_up(edge, heading), map.position(edge).offset(heading * FURTHEST));
            let (aim, brink) = self.site([start, edge], far).aim_by(far);
            let aim = Aim { target: None, ..aim };
            if brink != Brink::Edge {
                if brink == Brink::Wall && tuning.vault.enabled {
                    self.prove(start, index::DROP, aim);
                }
                continue;
            }
            let (fall, _) = self.prove(start, index::DROP, aim);

            let height = map.lattice.rise(fall.end, aim.start);
            if fall.ending == Ending::Out {
                continue;
            }
            // From a great height, a jump lands much where a drop does.
            if height < GREAT_HEIGHT * map.height {
                self.prove(start, index::JUMP, aim);
            } else if glides && tuning.wingsuit.enabled {
                self.prove(start, index::GLIDE, aim);
            }
        }
    }

    /// Aims a manoeuvre at the patches in its range that have no good way to them, nearest first.
    pub fn aim_at_patches(&mut self, patch: &Patch, manoeuvre: u32, range: Range) {
        let Round { map, manoeuvres, .. } = self.round;
        let play = &manoeuvres[manoeuvre as usize];
        if map.place(patch.places[0]).stance == Stance::Swimming {
            return;
        }
        self.start_from(patch.id);
        let detour = if play.needs() == Loadout::NONE { PLAIN_DETOUR } else { ABILITY_DETOUR };
        let (mut looks, mut failures) = (0, Vec::<(u32, f32)>::new());
        for (other, limit) in self.wanted(patch, patch.centre, range, detour) {
            let region = map.place(other.places[0]).region;
            let wasted: f32 = failures
                .iter()
                .filter(|(failed, _)| *failed == region)
                .map(|(_, seconds)| seconds)
                .sum();
            if wasted >= FAILING_TIME || self.times.is_within(other.id, limit) {
                continue;
            }
            let Some([edge, near]) = facing_places(map, patch, other) else { continue };
            let (way, rise) = (
                map.lattice.across(map.position(edge), map.position(near)),
                map.lattice.rise(map.position(edge), map.position(near)),
            );
            if rise > range.up || way.length() > range.across_at(rise) {
                continue;
            }
            let heading = way.normalize_or_zero();
            // The nearest place may be on the very edge, which leaves no room for error.
            let target = self.further(near, heading, 0.5 * map.lattice.spacing);
            let start = self.run_up(edge, heading);
            let (before, aims) =
                (self.played, play.aims(&mut self.site([start, edge], map.position(target))));
            if !aims.into_iter().any(|aim| self.prove(start, manoeuvre, aim).1) {
                failures.push((region, self.played - before));
            }
            looks += 1;
            if looks == LOOKS || self.played > PLAYING_TIME {
                return;
            }
        }
    }
}

impl<'a, G: Game> Prover<'a, G> {
    /// The patches that may be in range of a point and have no quick way to them yet, nearest
    /// first. With each comes the time within which a way counts as quick.
    pub fn wanted(
        &mut self,
        patch: &Patch,
        from: DVec3,
        range: Range,
        Detour { factor, seconds }: Detour,
    ) -> Vec<(&'a Patch, f32)> {
        let Round { map, patches, overview, .. } = self.round;

        let (slack, height) = (PATCH_SLACK * map.lattice.spacing, map.height);
        let deepest =
            if patch.has_rim { (map.bottom - map.lattice.height(from)) as f32 } else { 0.0 };
        let near = patches
            .around(map, from, (range.across_at(deepest) + slack).min(FURTHEST))
            .filter_map(|other| {
                let rise = map.lattice.rise(from, other.centre);
                // A patch with no edge can be left only by going up, and landed on only from above.
                let can_leave = patch.has_rim || rise > 0.5 * height;
                let can_arrive = other.has_rim || rise < -0.5 * height;
                let in_range = rise < range.up + height
                    && map.lattice.across(from, other.centre).length()
                        < range.across_at(rise) + slack;
                let distance = from.to(other.centre).length();
                let is_new = distance < NEARBY || !overview.joins(patch.id, other.id);
                let limit = distance.min(NEARBY) / map.speed * factor + seconds;
                (can_leave
                    && can_arrive
                    && in_range
                    && is_new
                    && !self.times.is_within(other.id, limit))
                .then_some((distance, other, limit))
            });
        let mut near: Vec<(f32, &Patch, f32)> = near.collect();
        near.sort_unstable_by_key(|(distance, other, _)| (distance.to_bits(), other.id));
        near.into_iter().map(|(_, other, limit)| (other, limit)).collect()
    }
}

/// The places of two patches that are about the nearest to each other.
fn facing_places(map: &Map, from: &Patch, to: &Patch) -> Option<[u32; 2]> {
    let edge = nearest_in(map, from, map.position(nearest_in(map, to, from.centre)?))?;
    Some([edge, nearest_in(map, to, map.position(edge))?])
}
