//! What one tuning reaches, and the runs that prove it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use freerun::{DVec3, Name, Rules};
use freerun_files::{Level, Stage};
use freerun_nav::{Access, Graph, Reach, Tile};
use serde::Serialize;

use super::{Args, Files};
use crate::failure::{Failure, Outcome};
use crate::routes::{Drive, spawns};

/// The places that are listed for a difference are at least this many spacings apart.
const APART: f64 = 10.0;

pub struct Survey<'a> {
    args: &'a Args,
    level: &'a Level,
    rules: Rules,
    pub name: String,
    pub graph: Graph,
    pub reach: Reach,
    pub spawns: Vec<DVec3>,
}

/// A place worth a look, and the scenario that gets there.
#[derive(Serialize)]
pub struct Finding {
    pub position: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f32>,
    pub scenario: Option<String>,
}

/// What one tuning reaches and another does not.
#[derive(Serialize)]
pub struct Difference {
    pub area: f64,
    pub places: Vec<Finding>,
    /// For each of the first's tiles, whether it is part of that.
    #[serde(skip)]
    pub tiles: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(args: &'a Args, level: &'a Level, tuning: &Path, rules: Rules) -> Outcome<Self> {
        let graph = args.search.graph(level, &rules, None)?;
        let spawns = spawns(level, &rules);
        let off_floor =
            |_| Failure::Input("every spawn point is near no floor; give one with --spawn".into());
        let reach = graph.reach(&spawns, args.search.loadout()).map_err(off_floor)?;
        Ok(Self { args, level, rules, name: tuning.display().to_string(), graph, reach, spawns })
    }

    pub fn area(&self, counts: impl Fn(&Tile) -> bool) -> f64 {
        self.reach
            .tiles()
            .iter()
            .filter(|tile| counts(tile))
            .fold(0.0, |sum, tile| sum + f64::from(tile.area))
    }

    /// The area that each move opens up, largest first.
    pub fn area_by_move(&self) -> Vec<(Name, f64)> {
        let mut areas: BTreeMap<Name, f64> = BTreeMap::new();
        for (name, tile) in self.reach.tiles().iter().filter_map(|tile| Some((tile.by?, tile))) {
            *areas.entry(name).or_default() += f64::from(tile.area);
        }
        let mut areas: Vec<(Name, f64)> = areas.into_iter().collect();
        areas.sort_by(|a, b| b.1.total_cmp(&a.1));
        areas
    }

    pub fn prove_pits(&self, files: &mut Files<'_>) -> Outcome<Vec<Finding>> {
        let pits = self.reach.pits().iter().take(self.args.keep).zip(1..).map(|(pit, number)| {
            let scenario = self.prove(&format!("pit-{number}"), pit.start, files, |drive| {
                drive.go_to(pit.position)
            })?;
            Ok(Finding { position: pit.position.into(), area: Some(pit.area), scenario })
        });
        pits.collect()
    }

    pub fn prove_escapes(&self, files: &mut Files<'_>) -> Outcome<Vec<Finding>> {
        let escapes =
            self.reach.escapes().iter().take(self.args.keep).zip(1..).map(|(escape, number)| {
                let scenario =
                    self.prove(&format!("escape-{number}"), escape.start, files, |drive| {
                        drive.escape(escape)
                    })?;
                Ok(Finding { position: escape.position.into(), area: None, scenario })
            });
        escapes.collect()
    }

    /// What this reaches and `other` does not. Two bodies have different places, so they are compared by position.
    pub fn beyond(&self, other: &Self, label: &str, files: &mut Files<'_>) -> Outcome<Difference> {
        let key = |point: DVec3| point.to_array().map(f64::to_bits);
        let reached = other.reach.tiles().iter().filter(|tile| tile.access != Access::NotFound);
        let reached: BTreeSet<[u64; 3]> = reached.map(|tile| key(tile.position)).collect();
        let is_reached_by_other = |tile: &Tile| {
            let is_level = |place: &DVec3| {
                tile.area > self.graph.spacing().powi(2)
                    || (place.y - tile.position.y).abs() < f64::from(self.graph.spacing())
            };
            other
                .graph
                .nearest_place(tile.position)
                .filter(is_level)
                .is_some_and(|place| reached.contains(&key(place)))
        };
        let tiles: Vec<bool> = self
            .reach
            .tiles()
            .iter()
            .map(|tile| tile.access != Access::NotFound && !is_reached_by_other(tile))
            .collect();
        let mut only: Vec<&Tile> = self
            .reach
            .tiles()
            .iter()
            .zip(&tiles)
            .filter_map(|(tile, &only)| only.then_some(tile))
            .collect();
        only.sort_by(|a, b| b.area.total_cmp(&a.area));
        let mut places: Vec<Finding> = Vec::new();
        for tile in &only {
            let is_apart = |known: &Finding| {
                tile.position.distance(known.position.into())
                    > APART * f64::from(self.graph.spacing())
            };
            if places.len() < self.args.keep && places.iter().all(is_apart) {
                let has_route = |&spawn: &DVec3| {
                    self.graph.route(spawn, tile.position, self.args.search.loadout()).is_ok()
                };
                let start = self.spawns.iter().position(has_route).unwrap_or(0);
                let scenario =
                    self.prove(&format!("{label}-{}", places.len() + 1), start, files, |drive| {
                        drive.go_to(tile.position)
                    })?;
                places.push(Finding { position: tile.position.into(), area: None, scenario });
            }
        }
        Ok(Difference {
            area: only.iter().fold(0.0, |sum, tile| sum + f64::from(tile.area)),
            places,
            tiles,
        })
    }

    /// Plays a run from a spawn point. If it does what it should, writes it and gives the file's name.
    fn prove(
        &self,
        name: &str,
        spawn: usize,
        files: &mut Files<'_>,
        play: impl Fn(&mut Drive<'_>) -> bool,
    ) -> Outcome<Option<String>> {
        let stage = Stage::level(&self.args.level.level, self.args.level.options());
        let start = freerun::State::new(self.spawns[spawn], &self.rules)
            .with_loadout(self.args.search.loadout());
        let mut drive = Drive::new(&self.graph, &self.rules, self.level, stage, start);
        if !play(&mut drive) {
            return Ok(None);
        }
        let path = files.folder.join(format!("{name}.toml"));
        files.claim(&path)?;
        drive.scenario.save(&path)?;
        Ok(Some(path.display().to_string()))
    }
}
