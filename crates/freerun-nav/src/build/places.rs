//! Finding the places: cut the floors into squares, and stand a character on each.
//!
//! Spots come from the triangles and not from rays, so a beam that is narrower than a square is
//! still found. The step then moves each out of any wall, which also finds narrow doorways.

use freerun::{DVec3, Error, Game, Geometry, Layers, Ray, Scratch, Vec3};

use super::Setting;
use super::bounds::Bounds;
use super::facets::{Facet, Kind, Piece};
use crate::lattice::{LARGEST, Square};
use crate::manoeuvre::standing;
use crate::map::{Place, Stance};
use crate::steering::is_afoot;

/// More squares than this would need gigabytes.
const MOST_SQUARES: usize = 2_000_000;
/// A large square has nothing over it for this many of the character's heights.
const CLEAR_HEIGHTS: f64 = 3.0;
/// Within this many spacings of one plane, facets are one floor.
const FLAT: f64 = 0.02;
/// The least area of floor that is tried, in square spacings.
const LEAST_AREA: f64 = 1e-3;
/// How often a character is stood on one floor of a square before it is given up.
const TRIES: usize = 3;
/// How many metres above a spot the top of a solid is looked for.
const SKY: f32 = 1000.0;
/// A resting swimmer's feet are about this share of its height under the surface.
const FLOATING: f32 = 0.78;
/// Two floors are parallel if the cosine between their normals is above this: about a quarter of a
/// degree.
const PARALLEL: f64 = 0.99999;
/// Where a square is probed for holes along each axis, in half widths. They are just off its edges
/// and its middle, where triangles tend to meet.
const COVER_PROBES: [f64; 3] = [-0.99, 0.01, 0.99];
/// How far the area of a covered square may be from a whole number of layers, for rounding.
const COVER_TOLERANCE: f64 = LEAST_AREA * 10.0;
/// Spots this many spacings apart in height are one floor, even for a body that cannot step up.
const SAME_FLOOR: f32 = 0.1;
/// The metres above its floor at which a character is put, so that it starts outside it.
const CLEARANCE: f32 = 1e-3;
/// The metres above the feet from which a ceiling is looked for, so that the ray misses the floor.
const RAY_START: f32 = 0.01;
/// A ceiling may be this many metres too low and still be tried, since the step has the last word.
const CEILING_SLACK: f32 = 0.02;
/// A character that the step moves further than this many radii from its spot does not fit there.
const MOST_SHIFT: f32 = 1.5;
/// The least cosine between a character's up and the level's. Below it, a gravity volume has tilted
/// it.
const UPRIGHT: f32 = 0.999;

/// A point of a floor that may have room for a character, in the lattice's space.
#[derive(Clone, Copy)]
struct Spot {
    point: DVec3,
    normal: DVec3,
    is_water: bool,
}

/// The spots of one square, best first.
pub(super) struct Column {
    square: Square,
    spots: Vec<Spot>,
}

/// Cuts all floors into squares.
pub(super) fn columns(facets: &[Facet], height: f64) -> Result<Vec<Column>, Error> {
    let floors = facets.iter().filter(|facet| facet.kind != Kind::Obstacle);
    let mut roots: Vec<Square> = Vec::new();
    for Bounds { min, max } in floors.map(|facet| Bounds::around(facet.corners)) {
        let [first, last] = [min, max].map(|corner| Square::at(corner).within(LARGEST));
        roots.extend(
            (first.x..=last.x)
                .flat_map(|x| (first.z..=last.z).map(move |z| Square { x, z, ..first })),
        );
        roots.dedup();
    }
    roots.sort();
    roots.dedup();
    let all: Vec<(&Facet, bool)> =
        facets.iter().map(|facet| (facet, facet.kind != Kind::Obstacle)).collect();
    let mut columns = Vec::new();
    roots.into_iter().try_for_each(|root| divide(root, &all, height, &mut columns))?;
    columns.sort_by_key(|column| column.square);
    Ok(columns)
}

/// Builds the quadtree. A floor that is flat and clear all round this square gets one place for the
/// whole of it. Other floors are passed on to its four quarters.
///
/// The flag beside each facet says that it is a floor which still needs a place.
fn divide(
    square: Square,
    facets: &[(&Facet, bool)],
    height: f64,
    columns: &mut Vec<Column>,
) -> Result<(), Error> {
    if columns.len() > MOST_SQUARES {
        let cause = format!(
            "has more than {MOST_SQUARES} squares of floor at this spacing: use a wider one"
        );
        return Err(Error::new("level", cause));
    }
    if square.size == 0 {
        let spots = small_spots(square, facets);
        columns.extend((!spots.is_empty()).then_some(Column { square, spots }));
        return Ok(());
    }
    // Looking half a square further on each side makes sizes grow gradually away from things.
    let (centre, half) = (square.centre(), square.width());
    let cut = facets
        .iter()
        .filter_map(|&(facet, wanted)| Some(((facet, wanted), Piece::of(facet, centre, half)?)));
    let (mut facets, pieces): (Vec<(&Facet, bool)>, Vec<Piece>) = cut.unzip();

    let mut whole_floors: Vec<(&Facet, Vec<usize>)> = Vec::new();
    let mut is_whole = vec![false; facets.len()];
    for (at, &(floor, _)) in facets.iter().enumerate() {
        if floor.kind == Kind::Obstacle || is_whole[at] || !pieces[at].covers(centre) {
            continue;
        }
        let is_in_plane = |&other: &usize| {
            facets[other].0.kind == floor.kind
                && pieces[other]
                    .corners()
                    .iter()
                    .all(|&corner| floor.height_of(corner).abs() < FLAT)
        };
        let members: Vec<usize> = (0..facets.len()).filter(is_in_plane).collect();
        if is_covered(members.iter().map(|&member| &pieces[member]), centre, half) {
            members.iter().for_each(|&member| is_whole[member] = true);
            whole_floors.push((floor, members));
        }
    }
    let mut spots = Vec::new();
    for (floor, members) in whole_floors {
        let (lowest, highest) = match floor.kind {
            Kind::Water => (-height, 0.5 * height),
            _ => (FLAT, (CLEAR_HEIGHTS * height).max(half)),
        };
        let is_in_the_way = |other: usize| {
            let (facet, heights) = (facets[other].0, || {
                pieces[other].corners().iter().map(|&corner| floor.height_of(corner))
            });
            let is_parallel = is_whole[other] && facet.normal.dot(floor.normal) > PARALLEL;
            !is_parallel
                && heights().any(|above| above > lowest)
                && heights().any(|above| above - facet.depth < highest)
        };
        if members.iter().any(|&member| facets[member].1) && !(0..facets.len()).any(is_in_the_way) {
            spots.push(spot_on(floor, centre));
            members.into_iter().for_each(|member| facets[member].1 = false);
        }
    }
    columns.extend((!spots.is_empty()).then_some(Column { square, spots }));
    if facets.iter().all(|(_, wanted)| !wanted) {
        return Ok(());
    }
    square.quarters().into_iter().try_for_each(|quarter| divide(quarter, &facets, height, columns))
}

/// Whether pieces in one plane leave no hole in a square.
fn is_covered<'a>(
    pieces: impl Iterator<Item = &'a Piece> + Clone,
    centre: DVec3,
    half: f64,
) -> bool {
    // Some meshes have each face twice, once for each side.
    let layers = pieces.clone().map(Piece::area).sum::<f64>() / (4.0 * half * half);
    let shares = COVER_PROBES;
    let mut points =
        shares.into_iter().flat_map(|x| shares.map(|z| centre + DVec3::new(x, 0.0, z) * half));
    layers > 0.5
        && (layers - layers.round()).abs() * half * half < COVER_TOLERANCE
        && points.all(|point| pieces.clone().any(|piece| piece.covers(point)))
}

fn spot_on(floor: &Facet, point: DVec3) -> Spot {
    Spot {
        point: point - DVec3::Y * floor.height_of(point),
        normal: floor.normal,
        is_water: floor.kind == Kind::Water,
    }
}

/// A spot for each floor in one of the smallest squares, nearest its middle first.
fn small_spots(square: Square, facets: &[(&Facet, bool)]) -> Vec<Spot> {
    let centre = square.centre();
    let spots = facets.iter().filter(|(_, wanted)| *wanted).filter_map(|(floor, _)| {
        let piece = Piece::of(floor, centre, 0.5).filter(|piece| piece.area() > LEAST_AREA)?;
        Some(spot_on(floor, if piece.covers(centre) { centre } else { piece.middle() }))
    });
    let mut spots: Vec<Spot> = spots.collect();
    let off_centre = |spot: &Spot| (spot.point - centre).reject(DVec3::Y).length_squared();
    spots.sort_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
    spots
}

impl Column {
    /// The places of its square: one for each floor on which a character comes to rest.
    pub fn places<G: Game>(
        &self,
        setting: &Setting<'_, G>,
        scratch: &mut Scratch<G>,
    ) -> Vec<Place> {
        let (lattice, step) = (&setting.lattice, setting.rules.tuning().body.step_height);
        let (mut places, mut failures): (Vec<Place>, Vec<DVec3>) = Default::default();
        let is_same_floor = |a: DVec3, b: DVec3, normal: Vec3| {
            let rise = lattice.rise(a, b).abs().min(a.to(b).dot(normal).abs());
            rise <= step.max(SAME_FLOOR * lattice.spacing)
        };
        for spot in &self.spots {
            let (point, normal) = (
                lattice.world(spot.point),
                lattice.world(spot.normal).as_vec3().normalize_or_zero(),
            );
            let has_place = |places: &[Place], point| {
                places.iter().any(|place| is_same_floor(place.position, point, normal))
            };
            let failed = failures.iter().filter(|&&failure| is_same_floor(failure, point, normal));
            if (!spot.is_water && has_place(&places, point)) || failed.count() >= TRIES {
                continue;
            }
            match self.stand(setting, point, normal, spot.is_water, scratch) {
                Some(place) if !has_place(&places, place.position) => places.push(place),
                _ => failures.push(point),
            }
        }
        places
    }

    fn stand<G: Game>(
        &self,
        setting: &Setting<'_, G>,
        point: DVec3,
        normal: Vec3,
        is_water: bool,
        scratch: &mut Scratch<G>,
    ) -> Option<Place> {
        let Setting { lattice, still, walking, .. } = setting;
        let (body, up, moment) = (&walking.tuning().body, lattice.up(), walking.moment(0));
        // On a slope the round end of the capsule rests above the point under its axis.
        let lift = if is_water {
            -FLOATING * body.height
        } else {
            body.radius * (1.0 / normal.dot(up) - 1.0) + CLEARANCE
        };
        let (feet, crouched) =
            (point.offset(up * lift), body.crouch_height.clamp(2.0 * body.radius, body.height));
        let ceiling = Ray::new(feet.offset(up * RAY_START), up, SKY, moment).cast(still);
        let is_buried = ceiling.is_some_and(|hit| {
            hit.distance < crouched - CEILING_SLACK || setting.solids.faces_up(hit.id) == Some(true)
        });
        if is_buried
            || still.way_out(feet.offset(up * (0.5 * crouched)), moment, Layers::ALL).is_some()
        {
            return None;
        }
        let state = standing(feet, walking, still, scratch);
        let position = state.position();
        let stance = match state.mode().as_str() {
            "swim" => Stance::Swimming,
            _ if state.height() < body.height => Stance::Crouching,
            _ => Stance::Standing,
        };
        let stayed = lattice.across(feet, position).length() < MOST_SHIFT * body.radius
            && lattice.rise(feet, position).abs() < body.step_height + body.radius;
        // Open water has places only on its surface. Its bed gets them only under a roof, as in a
        // tunnel.
        let surface = || {
            let waters = state
                .volumes()
                .filter_map(|(key, _)| still.body(key, 0))
                .filter(|body| body.volume().is_some_and(|volume| volume.water));
            let tops =
                waters.map(|water| Bounds::of_body(water, water.pose(moment), lattice).max.y);
            (tops.fold(f64::MIN, f64::max) - lattice.local(feet).y) as f32 * lattice.spacing
        };
        if stance == Stance::Swimming
            && !is_water
            && surface() > body.height
            && ceiling.is_none_or(|hit| hit.distance > surface())
        {
            return None;
        }
        let is_upright = state.up().dot(up) > UPRIGHT;
        (is_afoot(&state) && stayed && is_upright && (!is_water || stance == Stance::Swimming))
            .then(|| Place {
                square: self.square,
                position,
                normal: if self.square.size == 0 { up } else { normal },
                stance,
                rim: 0,
                is_open: false,
                is_swept: setting.is_swept([position; 2]),
                region: 0,
            })
    }
}
