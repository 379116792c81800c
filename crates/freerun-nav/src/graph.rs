//! The graph that games hold: a map, the manoeuvres that its links name, and a guide to search it.

use std::fmt;
use std::sync::Arc;

use freerun::{DVec3, Game, Loadout, Rules, World};

use crate::map::Map;
use crate::search::Guide;
use crate::{Builder, Manoeuvre, NoRoute, Route};

/// The places of one level where a character can stand or swim, and the links between them for one tuning.
///
/// Any number of [followers](crate::Follower), on any threads, share one.
#[derive(Clone)]
pub struct Graph<G: Game = ()> {
    pub(crate) map: Map,
    pub(crate) guide: Guide,
    pub(crate) manoeuvres: Vec<Arc<dyn Manoeuvre<G>>>,
    pub(crate) origin: crate::stored::Origin,
}

impl<G: Game> Graph<G> {
    /// Starts to build or load the graph of a world, for characters under these rules.
    ///
    /// For a profile, pass [`Rules::for_profile`].
    pub fn builder<'a>(world: &'a World, rules: &'a Rules<G>) -> Builder<'a, G> {
        Builder::new(world, rules)
    }

    /// The quickest route that the graph has between two points, for a character with a loadout.
    ///
    /// Each point is where the feet are, or up to twice the character's height above that.
    pub fn route(
        &self,
        from: impl Into<DVec3>,
        to: impl Into<DVec3>,
        loadout: Loadout,
    ) -> Result<Route, NoRoute> {
        let (map, from, to) = (&self.map, from.into(), to.into());
        let start = map.locate(from).ok_or(NoRoute::StartOffFloor)?;
        let goal = map.locate(to).ok_or(NoRoute::GoalOffFloor)?;
        let links = self.guide.search(map, [start, goal], loadout, &[]).ok_or(NoRoute::NotFound)?;
        Ok(Route::along(map, (start, map.on_floor(start, from)), &links, map.on_floor(goal, to), 0))
    }

    /// Where the feet are at the place nearest to a point, if any place is near it.
    pub fn nearest_place(&self, point: impl Into<DVec3>) -> Option<DVec3> {
        self.map.locate(point.into()).map(|place| self.map.position(place))
    }

    /// Where the feet are at each place.
    pub fn places(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.map.places.iter().map(|place| place.position)
    }

    /// The resolution: the metres between places near any wall, edge or obstacle.
    pub fn spacing(&self) -> f32 {
        self.map.lattice.spacing
    }
}

impl<G: Game> fmt::Debug for Graph<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Graph")
            .field("places", &self.map.places.len())
            .field("links", &self.map.links.len())
            .finish_non_exhaustive()
    }
}
