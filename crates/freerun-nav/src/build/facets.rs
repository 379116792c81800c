//! A level as flat pieces in the lattice's space, and cutting them to a square.

use freerun::{Body, DVec3, Game, Moment, PrimitiveId, Surface, Vec3};

use super::Setting;
use super::bounds::{Bounds, Mover};
use crate::lattice::Lattice;

/// Degrees added to the steepest slope, so that rounding does not lose a floor that is exactly that
/// steep.
const SLOPE_SLACK: f32 = 0.01;
/// Half the width of the floor on top of a sphere or a capsule, as a share of its radius.
const STRIP_WIDTH: f64 = 0.1;
/// Rounding error, within which a point on the edge of a piece counts as inside it.
const ON_EDGE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Floor(Surface),
    /// The surface of water.
    Water,
    /// Anything else that a straight walk must not be assumed to pass.
    Obstacle,
}

/// A triangle of the level. If it is the top of a box round an obstacle, `depth` is the height of
/// that box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    pub corners: [DVec3; 3],
    /// It points upward, whichever way the triangle is wound.
    pub normal: DVec3,
    pub depth: f64,
    pub kind: Kind,
}

impl Facet {
    /// How far a point is above its plane.
    pub fn height_of(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal) / self.normal.y
    }
}

/// Every facet of a world.
pub(super) fn facets<G: Game>(setting: &Setting<'_, G>) -> Vec<Facet> {
    let (Setting { still, movers, solids, lattice, .. }, tuning) =
        (setting, setting.rules.tuning());
    let flattest = libm::cos(f64::from(tuning.body.max_slope + SLOPE_SLACK).to_radians());
    let mut facets = Vec::new();
    let mut add = |corners: [DVec3; 3], depth: f64, kind: Kind| {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let normal = if normal.y < 0.0 { -normal } else { normal };
        let kind = if normal.y >= flattest { kind } else { Kind::Obstacle };
        facets.push(Facet { corners, normal, depth, kind });
    };
    let mut boxes: Vec<Bounds> = movers.iter().flat_map(Mover::path).collect();
    for (key, body) in still.bodies(0).chain(still.volumes(0)) {
        let kind = match body.volume() {
            None if body.surface().launch == Vec3::ZERO => Kind::Floor(body.surface()),
            Some(volume) if volume.water && tuning.swim.enabled => Kind::Water,
            Some(volume) if volume.line.is_none() => {
                let acts = volume.launch.is_some()
                    || volume.teleport.is_some()
                    || volume.ladder
                    || volume.force != Vec3::ZERO;
                boxes.extend(
                    acts.then(|| Bounds::of_body(body, body.pose(Moment::new(0, 1)), lattice)),
                );
                continue;
            }
            _ => Kind::Obstacle,
        };
        each_primitive(body, lattice, |index, corners, radius| {
            if radius == 0.0 {
                let is_underside = solids.faces_up(PrimitiveId { body: key, index }) == Some(false);
                return add(corners, 0.0, if is_underside { Kind::Obstacle } else { kind });
            }
            // A sphere or a capsule is an obstacle with a narrow strip of floor along its top.
            boxes.push(Bounds::around(corners).grown(radius));
            let [a, b] = [corners[0], corners[1]].map(|end| end + DVec3::Y * radius);
            let side = (b - a).cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X)
                * (STRIP_WIDTH * radius);
            let along = side.cross(DVec3::Y);
            add([a - side - along, a + side - along, b + along], 0.0, kind);
        });
    }
    for Bounds { min, max } in boxes {
        let (far, top) = (max, |x, z| DVec3::new(x, max.y, z));
        for corner in [top(min.x, max.z), top(max.x, min.z)] {
            add([top(min.x, min.z), corner, far], max.y - min.y, Kind::Obstacle);
        }
    }
    facets
}

/// Visits the index, the corners and the radius of a still body's primitives, in the lattice's space.
pub(super) fn each_primitive(
    body: &Body,
    lattice: &Lattice,
    mut visit: impl FnMut(u32, [DVec3; 3], f64),
) {
    let (pose, mut primitives) = (body.pose(Moment::new(0, 1)), Vec::new());
    body.shape()
        .for_each_primitive(|index, corners, radius| primitives.push((index, corners, radius)));
    primitives.sort_by_key(|(index, ..)| *index);
    for (index, corners, radius) in primitives {
        let corners = corners.map(|corner| lattice.local(pose.to_world(corner.as_dvec3())));
        visit(index, corners, f64::from(radius / lattice.spacing));
    }
}

/// The part of a triangle that is over a square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    corners: [DVec3; 8],
    count: usize,
}

impl Piece {
    /// Sutherland and Hodgman's clipping, to within `half` of `centre` along X and Z.
    pub fn of(facet: &Facet, centre: DVec3, half: f64) -> Option<Self> {
        let mut piece = Self { corners: [DVec3::ZERO; 8], count: 3 };
        piece.corners[..3].copy_from_slice(&facet.corners);
        for outward in [DVec3::X, -DVec3::X, DVec3::Z, -DVec3::Z] {
            let beyond = |point: DVec3| (point - centre).dot(outward) - half;
            if piece.corners().iter().all(|&corner| beyond(corner) <= 0.0) {
                continue;
            }
            let whole = piece;
            piece.count = 0;
            for (a, b) in whole.sides() {
                let crosses = (beyond(a) <= 0.0) != (beyond(b) <= 0.0);
                let crossing = crosses.then(|| a.lerp(b, beyond(a) / (beyond(a) - beyond(b))));
                for corner in (beyond(a) <= 0.0).then_some(a).into_iter().chain(crossing) {
                    // Rounding can make a sliver cross a side more often than a convex shape does.
                    piece.count = (piece.count + 1).min(piece.corners.len());
                    piece.corners[piece.count - 1] = corner;
                }
            }
        }
        (piece.count > 0).then_some(piece)
    }

    pub fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    fn sides(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        (0..self.count).map(|at| (self.corners[at], self.corners[(at + 1) % self.count]))
    }

    /// Its area, seen from above.
    pub fn area(&self) -> f64 {
        let first = self.corners[0];
        0.5 * self.sides().map(|(a, b)| (a - first).cross(b - first).y).sum::<f64>().abs()
    }

    /// Whether it is over or under a point.
    pub fn covers(&self, point: DVec3) -> bool {
        let turns = || self.sides().map(|(a, b)| (b - a).cross(point - a).y);
        turns().all(|turn| turn >= -ON_EDGE) || turns().all(|turn| turn <= ON_EDGE)
    }

    pub fn middle(&self) -> DVec3 {
        self.corners().iter().fold(DVec3::ZERO, |sum, &corner| sum + corner) / self.count as f64
    }
}
