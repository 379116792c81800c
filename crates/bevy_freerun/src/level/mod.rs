//! What characters collide with, and how entities become part of it.

mod collision_world;
mod mesh;
mod mirror;
mod platform;
mod recipe;
mod replicated;
mod solid;
mod spawn;
mod stance;
mod unusable;
mod volume;

pub use collision_world::CollisionWorld;
#[cfg(any(feature = "avian", feature = "net"))]
pub(crate) use collision_world::Side;
pub(crate) use collision_world::{Identity, Origin, Piece, keep_history};
pub(crate) use mirror::{StaleSolids, mark_disabled, mark_removed, mark_stale, mirror_meshes};
pub use platform::Platform;
pub(crate) use platform::{find_homes, show_platforms};
pub use replicated::ReplicatedBody;
pub use solid::Solid;
#[cfg(feature = "files")]
pub(crate) use spawn::LevelSpawns;
pub use spawn::SpawnPoint;
pub(crate) use spawn::SpawnPoints;
pub(crate) use unusable::ShapeReporter;
pub use unusable::UnusableShape;
#[cfg(feature = "avian")]
pub(crate) use volume::Doors;
pub use volume::MovementVolume;
