//! Building a graph: places, then walks, then one round of proofs for each manoeuvre.
//!
//! A round sees only what the rounds before it found, so its jobs can run in any order.

mod bounds;
mod facets;
mod fixtures;
mod leaps;
mod lifts;
mod patches;
mod places;
mod prover;
mod setting;
mod solids;
mod threads;
mod walks;

use std::sync::Arc;

use freerun::{Error, Game, Loadout, Rules, Scratch, World};

use self::patches::{Overview, Patches};
use self::prover::{Found, Prover, Round};
use self::setting::Setting;
use self::threads::Workers;
use crate::manoeuvre::built_in;
use crate::map::Map;
use crate::search::Guide;
use crate::steering::running_speed;
use crate::stored::{self, Origin};
use crate::{Graph, LoadError, Manoeuvre};

/// The default spacing is one metre for the default body, whose radius this is.
const USUAL_RADIUS: f32 = 0.35;
/// The spacings that a builder accepts, in metres.
const SPACINGS: std::ops::RangeInclusive<f32> = 0.1..=100.0;
/// A character has left the level once it is this many of its own heights below the lowest thing in
/// it.
const DEPTH: f32 = 3.0;
/// A small body gets no finer default than this many metres, since the work grows with the inverse
/// square.
const LEAST_DEFAULT_SPACING: f32 = 0.5;

/// Builds a [`Graph`], or loads one. [`Graph::builder`] makes it.
pub struct Builder<'a, G: Game = ()> {
    world: &'a World,
    rules: &'a Rules<G>,
    spacing: f32,
    threads: usize,
    manoeuvres: Vec<Arc<dyn Manoeuvre<G>>>,
    progress: Box<dyn Fn(f32) + Sync + 'a>,
}

impl<'a, G: Game> Builder<'a, G> {
    pub(crate) fn new(world: &'a World, rules: &'a Rules<G>) -> Self {
        Self {
            world,
            rules,
            spacing: (rules.tuning().body.radius / USUAL_RADIUS).max(LEAST_DEFAULT_SPACING),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            manoeuvres: built_in(),
            progress: Box::new(|_| {}),
        }
    }

    /// Sets the metres between places, from 0.1 to 100. The default is 1 for the default body, and
    /// grows with its radius. Half the spacing finds tighter ways, and takes four times as long or more.
    #[must_use]
    pub fn with_spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets how many threads work. The default is one for each core. The graph is the same for any number.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Adds a manoeuvre for one of the game's own moves. It is tried after the built-in ones.
    #[must_use]
    pub fn with_manoeuvre(mut self, manoeuvre: impl Manoeuvre<G>) -> Self {
        self.manoeuvres.push(Arc::new(manoeuvre));
        self
    }

    /// Reports the share that is done, from 0 to 1, on the thread that builds.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(f32) + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Reads what [`Graph::to_bytes`] wrote, if it was built from what this builder has.
    pub fn load(&self, bytes: &[u8]) -> Result<Graph<G>, LoadError> {
        Ok(self.finish(stored::read(bytes, self.origin(), self.manoeuvres.len())?))
    }

    /// Builds the graph of the world as it is at tick 0. It fails if the spacing is out of range,
    /// or the level is too large for it.
    pub fn build(&self) -> Result<Graph<G>, Error> {
        if !SPACINGS.contains(&self.spacing) {
            let (least, most) = (SPACINGS.start(), SPACINGS.end());
            return Err(Error::new(
                "spacing",
                format!("must be from {least} to {most} m, not {}", self.spacing),
            ));
        }
        let setting = Setting::new(self.world, self.rules, self.spacing)?;
        let workers = Workers { threads: self.threads, progress: &*self.progress };
        let mut map = walkable_map(&setting, &workers)?;
        self.add_crossings(&mut map, &setting, &workers);
        let graph = self.finish(map);
        (self.progress)(1.0);
        Ok(graph)
    }

    fn origin(&self) -> Origin {
        Origin::of(
            self.world,
            self.rules,
            self.spacing,
            self.manoeuvres.iter().map(|one| one.name()),
        )
    }

    fn finish(&self, map: Map) -> Graph<G> {
        Graph {
            guide: Guide::new(&map),
            map,
            manoeuvres: self.manoeuvres.clone(),
            origin: self.origin(),
        }
    }

    fn add_crossings(&self, map: &mut Map, setting: &Setting<'_, G>, workers: &Workers<'_>) {
        let (patches, entrances) = (Patches::new(map), fixtures::entrances(setting, map));
        let in_range = self
            .manoeuvres
            .iter()
            .zip(0..)
            .filter_map(|(one, id)| Some((id, one.range(self.rules.tuning())?)));
        let aimed: Vec<(u32, crate::Range)> = in_range.collect();
        let (mut done, each) = (WALKS_DONE, (1.0 - WALKS_DONE) / (aimed.len() + 1) as f32);
        let mut round =
            |share: f32,
             loadout: Loadout,
             jobs: Vec<usize>,
             work: &(dyn Fn(&mut Prover<'_, G>, usize) + Sync)| {
                let overview = Overview::new(map, &patches, loadout);
                let round = Round {
                    setting,
                    map,
                    patches: &patches,
                    overview,
                    manoeuvres: &self.manoeuvres,
                };
                let found: Vec<Found> = workers.run(
                    done..done + share,
                    &jobs,
                    || Prover::new(&round),
                    |prover, &job| {
                        work(prover, job);
                        std::mem::take(&mut prover.found)
                    },
                );
                found.into_iter().for_each(|found| found.add_to(map));
                map.index();
                done += share;
            };
        let waves = || {
            WAVES.iter().map(|wave| {
                let is_in_wave = |&patch: &usize| wave.contains(&(patch as f64 * SCATTER).fract());
                (
                    each * (wave.end - wave.start) as f32,
                    (0..patches.all.len()).filter(is_in_wave).collect(),
                )
            })
        };
        round(0.0, Loadout::NONE, (0..entrances.len()).collect(), &|prover, job| {
            prover.enter(entrances[job])
        });
        for ((share, jobs), wave) in waves().zip(0..) {
            round(share, Loadout::NONE, jobs, &|prover, job| {
                prover.leave_edges(&patches.all[job], wave == 0)
            });
        }
        round(0.0, Loadout::NONE, (0..setting.movers.len()).collect(), &|prover, job| {
            prover.ride(&setting.movers[job])
        });
        for (id, range) in aimed {
            for (share, jobs) in waves() {
                round(share, self.manoeuvres[id as usize].needs(), jobs, &|prover, job| {
                    prover.aim_at_patches(&patches.all[job], id, range);
                });
            }
        }
    }
}

/// Each manoeuvre is tried in waves: from a tenth of the patches, then a quarter, then the rest. A
/// later wave skips what the earlier ones have found.
const WAVES: [std::ops::Range<f64>; 3] = [0.0..0.1, 0.1..0.35, 0.35..1.0];
/// The golden ratio's fraction. Its multiples spread each wave's patches evenly over the level.
const SCATTER: f64 = 0.618_033_988_749_895;

/// The shares of a build that are done once there are places, and once there are walks.
const PLACES_DONE: f32 = 0.05;
const WALKS_DONE: f32 = 0.2;

fn walkable_map<G: Game>(setting: &Setting<'_, G>, workers: &Workers<'_>) -> Result<Map, Error> {
    let (lattice, tuning) = (setting.lattice, setting.rules.tuning());
    let facets = facets::facets(setting);
    let lowest = facets
        .iter()
        .flat_map(|facet| facet.corners.map(|corner| corner.y - facet.depth))
        .reduce(f64::min);
    let bottom =
        lowest.unwrap_or(0.0) * f64::from(lattice.spacing) - f64::from(DEPTH * tuning.body.height);
    let columns = places::columns(&facets, f64::from(tuning.body.height / lattice.spacing))?;
    let places = workers.run(0.0..PLACES_DONE, &columns, Scratch::default, |scratch, column| {
        column.places(setting, scratch)
    });
    let mut map =
        Map::new(lattice, tuning.body.height, running_speed(tuning), bottom, places.concat());

    let neighbours = walks::neighbours(&map, setting);
    let walked =
        workers.run(PLACES_DONE..WALKS_DONE, &neighbours, Scratch::default, |scratch, job| {
            walks::from_place(&map, setting, job, scratch)
        });
    map.links = walked.iter().flat_map(|(links, _)| links).copied().collect();
    map.index();
    let regions = patches::groups(&map, |_| true);
    for (id, (_, is_plain)) in walked.into_iter().enumerate() {
        let (rim, place) = (walks::rim(&map, id as u32), &mut map.places[id]);
        (place.rim, place.is_open, place.region) = (rim, is_plain && rim == 0, regions[id]);
    }
    Ok(map)
}
