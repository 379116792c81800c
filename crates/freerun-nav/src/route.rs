//! A chain of links, pulled straight wherever the floor is open.

use std::fmt;

use freerun::{DVec3, Loadout, Name};

use crate::lattice::Square;
use crate::map::{Link, Map, Stance, Way};

/// When a straight line cannot reach a place, this many later places are still tried.
const PERSISTENCE: usize = 2;
/// How far into the next square a line is followed, in spacings.
const INTO_SQUARE: f64 = 1e-3;
/// A link counts as at least this many spacings long, so that nothing is divided by zero.
const SHORTEST_LINK: f32 = 0.1;
/// A swim that rises or sinks by more than this many spacings is not level.
const LEVEL_SWIM: f64 = 0.25;

/// The way from one point to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) legs: Vec<Leg>,
    points: Vec<DVec3>,
    moves: Vec<Name>,
    seconds: f32,
    needs: Loadout,
}

/// One straight walk, or one crossing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    pub end: DVec3,
    pub place: u32,
    pub way: Way,
    /// The link that it ends with, unless it only moves within a place.
    pub link: Option<u32>,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoRoute {
    /// There is nowhere to stand or swim near the start.
    StartOffFloor,
    /// There is nowhere to stand or swim near the goal.
    GoalOffFloor,
    /// No chain of links joins them. A skilled player may still find a way.
    NotFound,
}

impl fmt::Display for NoRoute {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::StartOffFloor => "the start is near no floor",
            Self::GoalOffFloor => "the goal is near no floor",
            Self::NotFound => "no route was found",
        })
    }
}

impl std::error::Error for NoRoute {}

impl Route {
    /// About how long it takes, with an average wait for each lift and none for cooldowns.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The path of the feet from start to goal, with the arcs of jumps, for drawing.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// The moves in order: modes such as `walk` and `mantle`, take-offs such as `jump` and
    /// `launch_pad`, and `drop`, `crouch`, `teleport` and `lift`.
    pub fn moves(&self) -> &[Name] {
        &self.moves
    }

    /// The abilities that it uses.
    pub fn needs(&self) -> Loadout {
        self.needs
    }

    /// The route along `links`, from a point at a place to `goal`. Its first `exact` links are not cut short.
    pub(crate) fn along(
        map: &Map,
        start: (u32, DVec3),
        links: &[u32],
        goal: DVec3,
        exact: usize,
    ) -> Self {
        let mut stops =
            vec![Leg { end: map.position(start.0), place: start.0, way: Way::Walk, link: None }];
        for &id in links {
            let link = &map.links[id as usize];
            let end = map.crossing_of(link).map_or(map.position(link.to), |crossing| crossing.end);
            stops.push(Leg { end, place: link.to, way: link.way, link: Some(id) });
            if map.crossing_of(link).is_some() {
                stops.push(Leg {
                    end: map.position(link.to),
                    place: link.to,
                    way: Way::Walk,
                    link: None,
                });
            }
        }
        let place = stops[stops.len() - 1].place;
        stops.push(Leg { end: goal, place, way: Way::Walk, link: None });

        let (mut legs, mut from, mut next) = (Vec::new(), start, 0);
        while next < stops.len() {
            let cuts = next >= exact && stops[next].way == Way::Walk;
            next += if cuts { furthest_in_line(map, from, &stops[next..]) } else { 0 };
            legs.push(stops[next]);
            from = (stops[next].place, stops[next].end);
            next += 1;
        }
        Self::of_legs(map, start.1, legs)
    }

    fn of_legs(map: &Map, start: DVec3, legs: Vec<Leg>) -> Self {
        let (mut points, mut moves, mut seconds, mut needs) =
            (vec![start], Vec::new(), 0.0, Vec::new());
        for leg in &legs {
            let (from, link) =
                (points[points.len() - 1], leg.link.map(|id| &map.links[id as usize]));
            if let Some((link, crossing)) =
                link.and_then(|link| Some((link, map.crossing_of(link)?)))
            {
                points
                    .extend(crossing.path.iter().map(|&offset| crossing.aim.start.offset(offset)));
                moves.extend(&crossing.moves);
                needs.extend(crossing.needs.abilities());
                seconds +=
                    link.seconds - crossing.end.to(map.position(link.to)).length() / map.speed;
            } else {
                moves.push(walking_move(map, leg.place, leg.way));
                let pace = link.map_or(1.0 / map.speed, |link| seconds_per_metre(map, link));
                seconds += from.to(leg.end).length() * pace;
            }
            points.push(leg.end);
        }
        moves.dedup();
        Self { legs, points, moves, seconds, needs: needs.into_iter().collect() }
    }
}

/// The name of the move that gets to a place without a crossing.
pub(crate) fn walking_move(map: &Map, place: u32, way: Way) -> Name {
    Name::new(match (map.place(place).stance, way) {
        (Stance::Swimming, _) => "swim",
        (_, Way::Crouch) => "crouch",
        _ => "walk",
    })
}

fn seconds_per_metre(map: &Map, link: &Link) -> f32 {
    let length = map.position(link.from).to(map.position(link.to)).length();
    link.seconds / length.max(SHORTEST_LINK * map.lattice.spacing)
}

/// The index of the furthest of some stops that can be walked to in a straight line.
fn furthest_in_line(map: &Map, from: (u32, DVec3), stops: &[Leg]) -> usize {
    let mut furthest = 0;
    for (index, stop) in stops.iter().enumerate().skip(1) {
        if stop.way != Way::Walk || index > furthest + 1 + PERSISTENCE {
            break;
        }
        if is_straight(map, from, (stop.place, stop.end)) {
            furthest = index;
        }
    }
    furthest
}

/// Whether the line between two points, each at a place, crosses only open places that are linked.
pub(crate) fn is_straight(map: &Map, from: (u32, DVec3), to: (u32, DVec3)) -> bool {
    let (start, end) = (map.lattice.local(from.1), map.lattice.local(to.1));
    let (way, stance) = (end - start, map.place(from.0).stance);
    let length = way.reject(DVec3::Y).length();
    // A swimmer goes straight through the water, and not along the floors that are checked here.
    if stance == Stance::Swimming && way.y.abs() > LEVEL_SWIM {
        return from.0 == to.0;
    }
    let (mut here, mut share) = (from.0, 0.0);
    while here != to.0 {
        let place = map.place(here);
        if !place.is_open || place.stance != stance {
            return false;
        }
        let (centre, half) = (place.square.centre() - start, 0.5 * place.square.width());
        let leaves = |centre: f64, way: f64| {
            if way == 0.0 { f64::INFINITY } else { (centre + half.copysign(way)) / way }
        };
        share =
            leaves(centre.x, way.x).min(leaves(centre.z, way.z)).max(share) + INTO_SQUARE / length;
        let mut walks = map.links_from(here).iter().filter(|link| link.way == Way::Walk);
        if share >= 1.0 {
            return walks.any(|link| link.to == to.0);
        }
        let square = Square::at(start + way * share);
        let next = walks.filter(|link| map.place(link.to).square.contains(square));
        let Some(next) = next.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) else { return false };
        here = next.to;
    }
    true
}
