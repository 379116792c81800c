//! What can be reached from some starts, what cannot be come back from, and where the level ends.

use freerun::{DVec3, Game, Geometry, Input, Loadout, Name, Rules, State, Vec3};

use crate::manoeuvre::{Attempt, Memory};
use crate::map::{Map, Way, includes};
use crate::route::walking_move;
use crate::search::Network;
use crate::{Graph, NoRoute};

/// Ways out of the level within this many spacings of each other count as one.
const SAME_EXIT: f32 = 12.0;

/// What a character can get to from some starts. [`Graph::reach`] makes it.
///
/// What it finds is so, but what it does not find may still be possible.
#[derive(Clone, Debug)]
pub struct Reach {
    tiles: Vec<Tile>,
    pits: Vec<Pit>,
    escapes: Vec<Escape>,
}

/// How a [`Tile`] can be got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// No way there was found.
    NotFound,
    /// With no ability and no manoeuvre: on foot or swimming.
    Walking,
    /// By manoeuvres that need no ability, such as jumps, ladders and lifts.
    Moves,
    /// Only with an ability.
    Abilities,
}

/// One square of floor or of water.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Where the feet are on it.
    pub position: DVec3,
    /// Its corners, in turn.
    pub corners: [DVec3; 4],
    /// Its area in square metres, seen from above.
    pub area: f32,
    /// The least that it takes to get there.
    pub access: Access,
    /// The move that sets it apart: the last one but walking on the quickest way of that kind.
    pub by: Option<Name>,
    /// Whether it can be got to, and no way back to any start was found.
    pub is_pit: bool,
}

/// A stretch of floor that can be got to, with no way back to any start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pit {
    /// The place in it that is quickest to get to.
    pub position: DVec3,
    /// The index of the start that is nearest.
    pub start: usize,
    /// Its area in square metres.
    pub area: f32,
}

/// Somewhere that a character can fall out of the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Escape {
    /// Where the run that leaves begins.
    pub position: DVec3,
    /// The index of the start that is nearest.
    pub start: usize,
    /// The moves of that run.
    pub moves: Vec<Name>,
    exit: usize,
}

impl Reach {
    /// Every square of floor in the level.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The pits, largest first.
    pub fn pits(&self) -> &[Pit] {
        &self.pits
    }

    /// The ways out of the level, nearest first.
    pub fn escapes(&self) -> &[Escape] {
        &self.escapes
    }
}

impl<G: Game> Graph<G> {
    /// What a character with a loadout can reach from any of some starts, such as a level's spawn points.
    ///
    /// A start that is near no floor is left out, and it fails if all are.
    pub fn reach(&self, starts: &[DVec3], loadout: Loadout) -> Result<Reach, NoRoute> {
        let map = &self.map;
        let located: Vec<Option<u32>> = starts.iter().map(|&start| map.locate(start)).collect();
        let sources: Vec<u32> = located.iter().flatten().copied().collect();
        if sources.is_empty() {
            return Err(NoRoute::StartOffFloor);
        }
        let (plain, all) = [Loadout::NONE, loadout]
            .map(|loadout| Network::forward(map, loadout).spread(&sources))
            .into();
        let (walked, back) =
            (walked_from(map, &sources), Network::backward(map, loadout).spread(&sources).costs);
        let by_plain = last_moves(map, &plain, |_| true);
        let by_ability = last_moves(map, &all, |needs| needs != Loadout::NONE);
        let tiles = (0..map.places.len()).map(|at| {
            let (access, by) =
                match (walked[at], plain.costs[at].is_finite(), all.costs[at].is_finite()) {
                    (true, ..) => (Access::Walking, Some(walking_move(map, at as u32, Way::Walk))),
                    (_, true, _) => (Access::Moves, by_plain[at]),
                    (_, _, true) => (Access::Abilities, by_ability[at]),
                    _ => (Access::NotFound, None),
                };
            tile(map, at as u32, access, by, access != Access::NotFound && back[at].is_infinite())
        });
        let tiles: Vec<Tile> = tiles.collect();

        let start_of = |place: u32| {
            let earlier = |&place: &u32| {
                all.last_link[place as usize].map(|link| map.links[link as usize].from)
            };
            let first = std::iter::successors(Some(place), earlier).last();
            located.iter().position(|&start| start == first).unwrap_or(0)
        };
        let mut in_pits: Vec<usize> = (0..tiles.len()).filter(|&at| tiles[at].is_pit).collect();
        in_pits.sort_by_key(|&at| (map.places[at].region, all.costs[at].to_bits()));
        let pits =
            in_pits.chunk_by(|&a, &b| map.places[a].region == map.places[b].region).map(|pit| {
                Pit {
                    position: tiles[pit[0]].position,
                    start: start_of(pit[0] as u32),
                    area: pit.iter().map(|&at| tiles[at].area).sum(),
                }
            });
        let mut pits: Vec<Pit> = pits.collect();
        pits.sort_by(|a, b| b.area.total_cmp(&a.area));

        let cost = |exit: usize| all.costs[map.exits[exit].from as usize];
        let is_open = |&exit: &usize| {
            cost(exit).is_finite() && includes(loadout, map.exits[exit].crossing.needs)
        };
        let mut exits: Vec<usize> = (0..map.exits.len()).filter(is_open).collect();
        exits.sort_by_key(|&exit| cost(exit).to_bits());
        let mut escapes: Vec<Escape> = Vec::new();
        for exit in exits {
            let crate::map::Exit { from, crossing } = &map.exits[exit];
            let position = crossing.aim.start;
            if escapes
                .iter()
                .all(|known| known.position.to(position).length() > SAME_EXIT * map.lattice.spacing)
            {
                escapes.push(Escape {
                    position,
                    start: start_of(*from),
                    moves: crossing.moves.clone(),
                    exit,
                });
            }
        }
        Ok(Reach { tiles, pits, escapes })
    }

    /// The inputs that take a character at rest at an escape's position out of the level, if they do.
    ///
    /// The escape must be one of this graph's.
    pub fn escape_inputs(
        &self,
        escape: &Escape,
        state: &State<G>,
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Option<Vec<Input<G>>> {
        let crossing = &self.map.exits.get(escape.exit)?.crossing;
        let (mut state, mut scratch, mut inputs) =
            (state.clone(), freerun::Scratch::default(), Vec::new());
        let mut memory = Memory::starting(&state);
        while self.map.lattice.height(state.position()) >= self.map.bottom {
            let mut attempt = Attempt::observe(&crossing.aim, &state, rules, geometry, &mut memory);
            (attempt.memory.progress == crate::manoeuvre::Progress::Going).then_some(())?;
            let input = self.manoeuvres[crossing.manoeuvre as usize].input(&mut attempt);
            freerun::step(&mut state, &input, &[], rules, geometry, &mut scratch);
            inputs.push(input);
        }
        Some(inputs)
    }
}

fn walked_from(map: &Map, sources: &[u32]) -> Vec<bool> {
    let (mut walked, mut open) = (vec![false; map.places.len()], sources.to_vec());
    while let Some(place) = open.pop() {
        if !std::mem::replace(&mut walked[place as usize], true) {
            open.extend(
                map.links_from(place)
                    .iter()
                    .filter(|link| map.crossing_of(link).is_none())
                    .map(|link| link.to),
            );
        }
    }
    walked
}

/// For each place, the chief move of the last crossing on the way to it whose needs `counts` accepts.
fn last_moves(
    map: &Map,
    spread: &crate::search::Spread,
    counts: fn(Loadout) -> bool,
) -> Vec<Option<Name>> {
    let mut order: Vec<usize> = (0..map.places.len()).collect();
    order.sort_by_key(|&at| spread.costs[at].to_bits());
    let mut moves = vec![None; map.places.len()];
    for at in order {
        let Some(link) = spread.last_link[at].map(|link| &map.links[link as usize]) else {
            continue;
        };
        let chief =
            map.crossing_of(link).filter(|crossing| counts(crossing.needs)).and_then(|crossing| {
                let ability =
                    crossing.needs.abilities().next().map(|ability| Name::new(ability.name()));
                let is_plain = |name: &&Name| ["jump", "drop", "swim"].contains(&name.as_str());
                ability.or(crossing
                    .moves
                    .iter()
                    .find(|name| !is_plain(name))
                    .or(crossing.moves.first())
                    .copied())
            });
        moves[at] = chief.or(moves[link.from as usize]);
    }
    moves
}

fn tile(map: &Map, place: u32, access: Access, by: Option<Name>, is_pit: bool) -> Tile {
    let square = map.place(place).square;
    let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]].map(|[x, z]| {
        map.on_floor(
            place,
            map.lattice.world(square.centre() + Vec3::new(x, 0.0, z).as_dvec3() * square.width()),
        )
    });
    let width = square.width() as f32 * map.lattice.spacing;
    Tile { position: map.position(place), corners, area: width * width, access, by, is_pit }
}
