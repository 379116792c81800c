//! The plugin in apps without a window. They share one binary, since Bevy is slow to link.

#[cfg(feature = "animation")]
mod animation;
#[cfg(feature = "avian")]
mod avian;
mod camera;
#[cfg(feature = "files")]
mod files;
mod frames;
mod input;
#[cfg(feature = "nav")]
mod nav;
#[cfg(feature = "net")]
mod net;
#[cfg(feature = "net")]
mod own_game;
mod profiles;
mod rig;
mod rollback;
#[cfg(feature = "net")]
mod rounds;
#[cfg(feature = "files")]
mod same_bits;
#[cfg(feature = "net")]
mod shared_world;
mod solids;
mod volumes;
