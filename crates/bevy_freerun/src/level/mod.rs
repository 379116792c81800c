//! What characters collide with, and how entities become part of it.

mod collision_world;
mod mesh;
mod platform;
mod solid;
mod spawn;
mod stance;

pub(crate) use collision_world::ShapeReporter;
pub use collision_world::{CollisionWorld, UnusableShape};
pub(crate) use collision_world::{Origin, Piece, keep_history};
pub use platform::Platform;
pub(crate) use platform::{find_homes, show_platforms};
pub use solid::Solid;
pub(crate) use solid::{StaleSolids, mark_removed, mark_stale, mirror_solids};
#[cfg(feature = "files")]
pub(crate) use spawn::LevelSpawns;
pub use spawn::SpawnPoint;
pub(crate) use spawn::SpawnPoints;
