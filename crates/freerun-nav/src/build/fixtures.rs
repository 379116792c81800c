//! Finding a level's ladders, lines, pads and teleporters, and trying each.

use std::collections::BTreeMap;

use freerun::{Body, DVec3, Game, Vec3};

use super::Setting;
use super::bounds::Bounds;
use super::facets::each_primitive;
use super::leaps::{Detour, nearest_in};
use super::prover::{Prover, Round};
use crate::manoeuvre::{Ending, Enter, index};
use crate::map::Map;
use crate::{Aim, Range};

/// The spacings between the points at which a ladder or a line is tried.
const INTERVAL: f64 = 2.0;
/// A run at a fixture starts this many spacings before it.
const RUN_UP: f64 = 1.3;
/// After a launch, this many targets are steered for at most.
const TARGETS: usize = 10;
/// A face of a ladder can be climbed if its normal's upward part is below this, which is about 45°.
const UPRIGHT: f64 = 0.7;
/// A launch is aimed at floor whose best way so far takes longer than this.
const LAUNCH_DETOUR: Detour = Detour { factor: 1.0, seconds: 1.5 };

/// A place to start from, and a point to run into.
#[derive(Clone, Copy)]
pub(super) struct Entrance {
    place: u32,
    point: DVec3,
}

/// The ways into every ladder, line, pad, updraught and teleporter.
pub(super) fn entrances<G: Game>(setting: &Setting<'_, G>, map: &Map) -> Vec<Entrance> {
    let (lattice, mut entrances) = (&map.lattice, BTreeMap::new());
    let mut add = |point: DVec3, back: DVec3| {
        let (start, point) = (lattice.world(point + back), lattice.world(point));
        if let Some(place) =
            map.nearest(start, 2.0 * map.height, |place| !map.place(place).is_swept)
        {
            let way = lattice.across(map.position(place), point) / lattice.spacing;
            entrances
                .entry((place, way.to_array().map(|axis| axis.round() as i32)))
                .or_insert(Entrance { place, point });
        }
    };
    let still = setting.still.bodies(0).chain(setting.still.volumes(0));
    still.for_each(|(_, body)| each_approach(body, setting, &mut add));
    entrances.into_values().collect()
}

/// Visits the points at which to run into a body. With each comes the offset from it to where the
/// run starts.
fn each_approach<G: Game>(
    body: &Body,
    setting: &Setting<'_, G>,
    visit: &mut impl FnMut(DVec3, DVec3),
) {
    let (lattice, tuning) = (&setting.lattice, setting.rules.tuning());
    let mut along = |from: DVec3, to: DVec3, back: DVec3| {
        let count = (from.distance(to) / INTERVAL).ceil().max(1.0) as u32;
        for point in (0..=count).map(|at| from.lerp(to, f64::from(at) / f64::from(count))) {
            visit(point, back);
            visit(point, -back);
        }
    };
    let upright =
        |bounds: Bounds| [bounds.min.y, bounds.max.y].map(|y| DVec3 { y, ..bounds.centre() });
    let volume = body.volume().copied().unwrap_or_default();
    let throws = body.surface().launch != Vec3::ZERO
        || volume.launch.is_some()
        || volume.force != Vec3::ZERO;
    if throws || volume.teleport.is_some() || (volume.ladder && tuning.ladder.enabled) {
        let bounds = Bounds::of_body(body, body.pose(setting.rules.moment(0)), lattice);
        let ([foot, top], half) = (upright(bounds), (bounds.max - bounds.min) * 0.5);
        along(foot, top, DVec3::X * (half.x + RUN_UP));
        along(foot, top, DVec3::Z * (half.z + RUN_UP));
    } else if volume.line.is_some() {
        each_primitive(body, lattice, |_, [from, to, _], _| {
            along(from, to, (to - from).reject(DVec3::Y).normalize_or_zero() * RUN_UP);
        });
    } else if body.surface().ladder && tuning.ladder.enabled {
        each_primitive(body, lattice, |_, corners @ [a, b, c], _| {
            let (normal, [foot, top]) =
                ((b - a).cross(c - a).normalize_or_zero(), upright(Bounds::around(corners)));
            if normal.y.abs() < UPRIGHT {
                along(foot, top, normal.reject(DVec3::Y).normalize_or_zero() * RUN_UP);
            }
        });
    }
}

impl<G: Game> Prover<'_, G> {
    /// Runs or jumps into a fixture. If it throws the character up, steers for what is then in range.
    pub fn enter(&mut self, Entrance { place, point }: Entrance) {
        let Round { map, patches, .. } = self.round;
        let (start, patch) = (map.position(place), &patches.all[patches.of(place) as usize]);
        self.start_from(patch.id);
        let straight = Aim::new(start, point, map.lattice.across(start, point).normalize_or_zero());
        let mut aim = straight;
        let (mut trial, is_kept) = self.prove(place, index::ENTER, aim);
        let only_fell = trial.moves.iter().all(|name| *name == "drop");
        if !is_kept
            && (trial.ending == Ending::Failed || only_fell)
            && map.lattice.rise(start, point) > 0.5 * map.height
        {
            aim = aim.with_variant(Enter::JUMPING);
            trial = self.prove(place, index::ENTER, aim).0;
        }
        let (hands_off, _) = self.prove(place, index::ENTER, Aim { heading: Vec3::ZERO, ..aim });
        let up = map.lattice.up();
        let highest =
            trial.path.iter().chain(&hands_off.path).max_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
        let Some(&peak) = highest
            .filter(|peak| peak.dot(up) > map.height && !trial.moves.contains(&"ladder".into()))
        else {
            return;
        };
        let range = Range::new(map.height, 0.5 * map.speed, 1.0);
        let (peak, mut tries) = (start.offset(peak), 0);
        for (other, limit) in self.wanted(patch, peak, range, LAUNCH_DETOUR) {
            if tries == TARGETS || self.times.is_within(other.id, limit + hands_off.seconds) {
                continue;
            }
            let Some(near) = nearest_in(map, other, peak) else { continue };
            let heading = map.lattice.across(peak, map.position(near)).normalize_or_zero();
            let target = map.position(self.further(near, heading, 0.5 * map.lattice.spacing));
            let aim = Aim { target: Some(target), ..aim };
            if !self.prove(place, index::ENTER, aim).1 {
                self.prove(place, index::ENTER, aim.with_variant(aim.variant | Enter::HOVERING));
            }
            tries += 1;
        }
    }
}
