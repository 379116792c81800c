//! The level that is being played, and where it came from.

mod atlas;
mod reload;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::DVec3;
use freerun_files::{Level, Part, Pilot, Place, Stage, UpAxis};

pub use self::atlas::Atlas;

/// Metres below the lowest point of the level at which a character has fallen out of it.
const DEPTH: f64 = 25.0;
/// Metres beside or above the level at which it has flown out.
const RANGE: f64 = 1000.0;

pub fn plugin(app: &mut App) {
    let clear = clear_scenery.run_if(resource_changed::<Venue>);
    app.add_systems(Update, (reload::follow_file, clear).chain().before(Furnish))
        .configure_sets(Update, Furnish.run_if(resource_changed::<Venue>));
}

/// The systems that run once for each new venue.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Furnish;

/// What is drawn for the venue, and goes when it does.
#[derive(Component)]
pub struct Scenery;

fn clear_scenery(mut commands: Commands, scenery: Query<Entity, With<Scenery>>) {
    scenery.iter().for_each(|entity| commands.entity(entity).despawn());
}

#[derive(Resource, Clone)]
pub struct Venue {
    pub stage: Stage,
    pub level: Level,
}

impl Venue {
    pub fn load(stage: Stage) -> freerun_files::Result<Self> {
        Ok(Self { level: stage.load()?, stage })
    }

    #[cfg(test)]
    pub fn course() -> Self {
        Self::load(Stage::level(Level::COURSE, default())).unwrap()
    }

    /// Puts it in place of the level that is being played. Characters stay where they are.
    pub fn install(self, world: &mut World) {
        world.insert_resource(self.collision());
        world.insert_resource(self);
    }

    /// The level as it starts, with no door yet opened.
    pub fn collision(&self) -> CollisionWorld {
        CollisionWorld::new(self.level.world().clone())
    }

    /// What runs its timed line, if it is a built-in level.
    pub fn pilot(&self) -> Option<Pilot> {
        Pilot::of_level(self.stage.path()?)
    }

    pub fn name(&self) -> String {
        atlas::name_of(&self.stage)
    }

    /// Where a player can start: the stations, or failing those the spawn points.
    pub fn places(&self) -> &[Place] {
        match self.level.stations() {
            [] => self.level.spawns(),
            stations => stations,
        }
    }

    /// The box that a character respawns on leaving.
    pub fn limits(&self) -> (DVec3, DVec3) {
        let (least, most) = self.level.bounds();
        let feet = self.places().iter().map(|place| place.position);
        let (least, most) =
            feet.fold((least, most), |(least, most), feet| (least.min(feet), most.max(feet)));
        (least - DVec3::new(RANGE, DEPTH, RANGE), most + DVec3::splat(RANGE))
    }

    /// The level's file, if it has one with one of these extensions.
    pub fn file(&self, extensions: &[&str]) -> Option<&Path> {
        let file = self.stage.path()?;
        let extension = file.extension()?;
        extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)).then_some(file)
    }

    /// The folder that the level's pictures are read from.
    pub fn folder(&self) -> PathBuf {
        let file = self.stage.path().and_then(|file| std::path::absolute(file).ok());
        file.as_deref().and_then(Path::parent).map(Path::to_owned).unwrap_or_default()
    }

    /// From the file's coordinates to the level's.
    pub fn placement(&self) -> Transform {
        let options = self.stage.options();
        let up = if options.up() == UpAxis::Z { Vec3::Z } else { Vec3::Y };
        Transform::from_rotation(Quat::from_rotation_arc(up, Vec3::Y))
            .with_scale(Vec3::splat(options.scale() as f32))
    }

    /// Whether a scenario added this part to the level's file.
    pub fn is_added(part: &Part) -> bool {
        part.name().starts_with("scenario ")
    }
}
