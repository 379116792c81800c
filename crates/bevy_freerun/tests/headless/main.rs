//! The plugin in apps without a window. They share one binary, since Bevy is slow to link.

#[cfg(feature = "avian")]
mod avian;
mod camera;
#[cfg(feature = "files")]
mod files;
mod frames;
mod input;
#[cfg(feature = "net")]
mod net;
#[cfg(feature = "net")]
mod own_game;
mod rig;
mod rollback;
#[cfg(feature = "files")]
mod same_bits;
mod solids;
