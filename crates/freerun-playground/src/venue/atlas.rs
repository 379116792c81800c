//! The levels that can be changed to: the one from the command line, and the built-in ones.

use std::path::Path;

use bevy::prelude::*;
use freerun_files::{Level, Stage};

use super::Venue;

const BUILT_IN: [&str; 2] = [Level::COURSE, Level::HARBOUR];

#[derive(Resource, Clone)]
pub struct Atlas(Vec<Stage>);

impl Atlas {
    pub fn with(own: &Stage) -> Self {
        let others = BUILT_IN.into_iter().filter(|name| own.path() != Some(Path::new(name)));
        let mut stages: Vec<Stage> = others.map(|name| Stage::level(name, default())).collect();
        stages.push(own.clone());
        stages.sort_by_key(name_of);
        Self(stages)
    }

    /// Each level's name, and whether it is the one being played.
    pub fn names<'a>(&'a self, venue: &'a Venue) -> impl Iterator<Item = (String, bool)> {
        self.0.iter().map(|stage| (name_of(stage), stage.path() == venue.stage.path()))
    }

    pub fn load(&self, index: usize) -> freerun_files::Result<Venue> {
        Venue::load(self.0[index].clone())
    }

    /// The level with this hash, which is how a server's is known.
    pub fn find(&self, hash: u64) -> Option<Venue> {
        (0..self.0.len())
            .filter_map(|index| self.load(index).ok())
            .find(|venue| venue.level.hash() == hash)
    }
}

pub fn name_of(stage: &Stage) -> String {
    stage
        .path()
        .and_then(Path::file_name)
        .map_or("scenario".into(), |name| name.to_string_lossy().into())
}
