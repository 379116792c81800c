//! The data of a graph: places, the links between them, and finding the place at a point.

use std::ops::Range;

use freerun::{BodyKey, DVec3, Geometry, Loadout, Moment, Name, Ray, Vec3};
use serde::{Deserialize, Serialize};

use crate::Aim;
use crate::lattice::{Lattice, Square};

/// How many spacings to the side of a place a point still counts as near it.
const NEAR_ACROSS: f64 = 1.5;
/// A difference in height counts this many times as much as one across: it may be another floor.
const HEIGHT_WEIGHT: f32 = 2.0;
/// A crossing may end this many metres from where its proof did, plus [`LANDING_SHARE`] of its
/// length.
const LANDING_METRES: f32 = 2.5;
const LANDING_SHARE: f32 = 0.1;
/// It may never be off by more than this share, or a short one would pass without leaving its
/// start.
const MOST_LANDING_SHARE: f32 = 0.7;
/// Half a small square's diagonal, in spacings. A point in a large square counts as no further than
/// this from its place.
const HALF_DIAGONAL: f32 = 0.7;
/// The share of a character's height at which a way must be clear. It is above most steps.
const HIP_HEIGHT: f32 = 0.4;

/// How a character stays at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stance {
    Standing,
    Crouching,
    Swimming,
}

/// Somewhere to stand or swim. There is one for each floor of each square.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub square: Square,
    /// Where the feet came to rest.
    pub position: DVec3,
    /// Out of the floor.
    pub normal: Vec3,
    pub stance: Stance,
    /// A bit for each of the squares around that cannot be walked to.
    pub rim: u8,
    /// Whether any straight line across it can be walked.
    pub is_open: bool,
    /// Whether a moving body sometimes passes through it.
    pub is_swept: bool,
    /// The same for all places that can be walked between, both ways.
    pub region: u32,
}

/// How a link is travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Way {
    /// On foot, or swimming.
    Walk,
    Crouch,
    /// A walk on which a door or a lift may be in the way for a while.
    Gate,
    /// By the crossing with this index.
    Crossing(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub from: u32,
    pub to: u32,
    pub seconds: f32,
    pub way: Way,
}

/// A manoeuvre that was seen to lead somewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crossing {
    pub manoeuvre: u32,
    #[serde(with = "StoredAim")]
    pub aim: Aim,
    pub needs: Loadout,
    /// Where the character came to rest.
    pub end: DVec3,
    pub moves: Vec<Name>,
    /// Some points on the way, from the start.
    pub path: Vec<Vec3>,
}

/// How an [`Aim`] is saved. It is a separate type, so that the layout is not part of the API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Aim")]
struct StoredAim {
    start: DVec3,
    take_off: DVec3,
    target: Option<DVec3>,
    heading: Vec3,
    via: DVec3,
    variant: u32,
    deck: Option<(BodyKey, DVec3)>,
}

/// A manoeuvre that was seen to fall out of the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exit {
    pub from: u32,
    pub crossing: Crossing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Map {
    pub lattice: Lattice,
    /// The character's standing height, and the speed at which it runs.
    pub height: f32,
    pub speed: f32,
    /// Whatever falls below this height has left the level.
    pub bottom: f64,
    /// Sorted by square.
    pub places: Vec<Place>,
    /// Sorted by where they are from.
    pub links: Vec<Link>,
    pub crossings: Vec<Crossing>,
    pub exits: Vec<Exit>,
    /// The index of each place's first link, and then the number of links.
    #[serde(skip)]
    first_link: Vec<u32>,
    /// For each size of square that there is, its places.
    #[serde(skip)]
    sizes: Vec<(u8, Range<usize>)>,
}

impl Map {
    pub fn new(lattice: Lattice, height: f32, speed: f32, bottom: f64, places: Vec<Place>) -> Self {
        let (links, crossings, exits, first_link, sizes) = Default::default();
        let mut map = Self {
            lattice,
            height,
            speed,
            bottom,
            places,
            links,
            crossings,
            exits,
            first_link,
            sizes,
        };
        map.index();
        map
    }

    /// Makes ready for look-ups, after links have been added.
    pub fn index(&mut self) {
        self.links.sort_by_key(|link| link.from);
        self.first_link = first_of_each(self.places.len(), self.links.iter().map(|link| link.from));
        let mut start = 0;
        let runs = self.places.chunk_by(|a, b| a.square.size == b.square.size).map(|run| {
            start += run.len();
            (run[0].square.size, start - run.len()..start)
        });
        self.sizes = runs.collect();
    }

    pub fn place(&self, place: u32) -> &Place {
        &self.places[place as usize]
    }

    pub fn position(&self, place: u32) -> DVec3 {
        self.place(place).position
    }

    /// The indices of the links that leave a place.
    pub fn link_ids(&self, place: u32) -> Range<u32> {
        self.first_link[place as usize]..self.first_link[place as usize + 1]
    }

    pub fn links_from(&self, place: u32) -> &[Link] {
        let ids = self.link_ids(place);
        &self.links[ids.start as usize..ids.end as usize]
    }

    pub fn crossing_of(&self, link: &Link) -> Option<&Crossing> {
        let Way::Crossing(crossing) = link.way else { return None };
        Some(&self.crossings[crossing as usize])
    }

    pub fn allows(&self, link: &Link, loadout: Loadout) -> bool {
        self.crossing_of(link).is_none_or(|crossing| includes(loadout, crossing.needs))
    }

    /// The places, on every floor, whose squares hold any from `first` to `last`, which are of one size.
    pub fn places_over(&self, first: Square, last: Square) -> impl Iterator<Item = u32> {
        let sizes = self.sizes.iter().filter(move |(size, _)| *size >= first.size);
        sizes.flat_map(move |(size, range)| {
            let (first, last) = (first.within(*size), last.within(*size));
            (first.x..=last.x).flat_map(move |x| {
                let (low, high) = (Square { x, ..first }, Square { x, ..last });
                let before = self.places[range.clone()].partition_point(|place| place.square < low);
                let column = range.start + before..range.end;
                column.take_while(move |&at| self.places[at].square <= high).map(|at| at as u32)
            })
        })
    }

    /// The places, on every floor, that may be within some metres of a point, seen from above.
    pub fn places_around(&self, point: DVec3, metres: f32) -> impl Iterator<Item = u32> {
        let reach = DVec3::splat(f64::from(metres / self.lattice.spacing));
        let local = self.lattice.local(point);
        self.places_over(Square::at(local - reach), Square::at(local + reach))
    }

    /// The point of a place's floor that is straight above or below another.
    pub fn on_floor(&self, place: u32, point: DVec3) -> DVec3 {
        let (Place { position, normal, .. }, up) = (self.place(place), self.lattice.up());
        point.offset(up * (point.to(*position).dot(*normal) / up.dot(*normal)))
    }

    /// The nearest place to a point that is at most `above` over it, and that `accept` agrees to.
    pub fn nearest(
        &self,
        point: DVec3,
        above: f32,
        mut accept: impl FnMut(u32) -> bool,
    ) -> Option<u32> {
        let (spacing, local) = (self.lattice.spacing, self.lattice.local(point));
        let near = self.places_around(point, NEAR_ACROSS as f32 * spacing).filter_map(|id| {
            let place = self.place(id);
            let outside = place.square.distance(local);
            let over = self.lattice.rise(self.on_floor(id, point), point);
            let across = self.lattice.across(point, place.position).length();
            let across = across.min((outside as f32 + HALF_DIAGONAL) * spacing);
            let is_near = outside <= NEAR_ACROSS && (-0.5 * self.height..=above).contains(&over);
            is_near.then_some((across + HEIGHT_WEIGHT * over.abs(), id))
        });
        let mut near: Vec<(f32, u32)> = near.collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, id)| id).find(|&id| accept(id))
    }

    /// The place of a character with its feet at a point, or of a point that someone has named.
    pub fn locate(&self, point: DVec3) -> Option<u32> {
        point.is_finite().then(|| self.nearest(point, 2.0 * self.height, |_| true))?
    }

    /// The place of a character at rest, which is never one behind a wall.
    pub fn locate_in(&self, feet: DVec3, geometry: &dyn Geometry, moment: Moment) -> Option<u32> {
        self.nearest(feet, 0.5 * self.height, |place| {
            let local = self.lattice.local(feet);
            let Place { square, is_open, position, .. } = self.place(place);
            (*is_open && square.distance(local) == 0.0)
                || self.is_clear(feet, *position, geometry, moment)
        })
    }

    /// Whether nothing is between the hips of characters at two points.
    pub fn is_clear(
        &self,
        from: DVec3,
        to: DVec3,
        geometry: &dyn Geometry,
        moment: Moment,
    ) -> bool {
        let (hips, way) = (self.lattice.up() * (HIP_HEIGHT * self.height), from.to(to));
        Ray::new(from.offset(hips), way, way.length(), moment).cast(geometry).is_none()
    }

    /// Whether a character that came to rest at `end`, on `place`, has made a crossing to `proved`.
    pub fn lands_as(&self, crossing: &Crossing, proved: u32, end: DVec3, place: u32) -> bool {
        let length = crossing.aim.start.to(crossing.end).length();
        self.place(place).region == self.place(proved).region
            && end.to(crossing.end).length()
                <= (LANDING_METRES + LANDING_SHARE * length).min(MOST_LANDING_SHARE * length)
    }
}

pub(crate) fn includes(loadout: Loadout, needs: Loadout) -> bool {
    needs == Loadout::NONE || needs.abilities().all(|ability| loadout.allows(ability))
}

/// Given the owner of each item in a list that is sorted by owner, the index at which each owner's
/// items start. One more entry at the end holds the length of the list.
pub(crate) fn first_of_each(count: usize, owners: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut first = vec![0; count + 1];
    owners.for_each(|owner| first[owner as usize + 1] += 1);
    (0..count).for_each(|owner| first[owner + 1] += first[owner]);
    first
}
