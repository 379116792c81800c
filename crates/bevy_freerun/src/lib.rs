//! [Freerun](freerun) character movement as a Bevy plugin. It has no renderer, so it also runs on
//! servers.
//!
//! Add the [`FreerunPlugin`], mark the level [`Solid`], and spawn a [`Player`] and a [`CameraRig`]:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_freerun::prelude::*;
//!
//! fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
//!     let floor = meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(50.0)));
//!     commands.spawn((Mesh3d(floor), Solid::default()));
//!     commands.spawn(Player);
//!     commands.spawn(CameraRig::first_person()); // Beside your `Camera3d`.
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, FreerunPlugin::default()))
//!     .add_systems(Startup, setup)
//!     .run();
//! ```
//!
//! | To | See |
//! |---|---|
//! | Change the feel | [`MovementRules`], [`CharacterRules`] |
//! | Change the keys, or script a character | [`Bindings`], [`Controls`], [`CharacterInput`] |
//! | Push or teleport a character | [`CharacterEffects`] |
//! | Add water, pads, ladders, lines and doors | [`MovementVolume`], [`VolumeEvent`], [`Platform`] |
//! | Animate and make sounds | [`CharacterCues`], [`CharacterAppearance`], [`CharacterEvent`] |
//! | Order your systems, or roll back | [`FreerunSystems`], [`step_characters`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `files` | Level files and hot-reloaded tuning: `LevelFile`, `SolidLevel`, `ActiveTuning` |
//! | `draco`, `meshopt` | Level files that are compressed in that way |
//! | `net` | Hosting and joining: `NetServer`, `NetClient`, `RemotePlayer` |
//! | `nav` | Characters that find their own way: `Navigator`, `NavGraph` |
//! | `avian` | Avian's colliders as the world: `Hitbox`, `PushForce`, `ColliderSurface`, `NotSolid` |
//! | `animation` | A rigged figure with an animation for each mode: `AnimatedFigure` |
//! | `gizmos` | Lines for the capsule, contacts and rope: `CharacterGizmos` |

#![allow(clippy::type_complexity, reason = "queries are spelt as types")]
#![allow(
    unexpected_cfgs,
    reason = "deriving `Reflect` names a target that Rust 1.95 does not know"
)]

#[cfg(feature = "animation")]
mod animation;
#[cfg(feature = "avian")]
mod avian;
mod camera;
mod character;
mod clock;
mod convert;
mod effects;
mod events;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "gizmos")]
mod gizmos;
mod input;
mod level;
#[cfg(feature = "nav")]
mod nav;
#[cfg(feature = "net")]
mod net;
mod placement;
mod plugin;
mod present;
mod reflection;
mod rules;
mod sets;
mod start;
mod step;

pub use freerun;
#[cfg(feature = "files")]
pub use freerun_files;
#[cfg(feature = "nav")]
pub use freerun_nav;
#[cfg(feature = "net")]
pub use freerun_net;

#[doc(inline)]
pub use prelude::*;

/// The plugin's own items, and the two core types that every game uses. The rest of the core stays
/// under [`freerun`], since Bevy has many of the same names.
pub mod prelude {
    pub use freerun::{Effect, Preset};

    #[cfg(feature = "animation")]
    pub use crate::animation::AnimatedFigure;
    #[cfg(feature = "avian")]
    pub use crate::avian::{ColliderSurface, Hitbox, HitboxOf, NotSolid, PushForce};
    pub use crate::camera::{CameraRig, Perspective};
    pub use crate::character::{
        Character, CharacterInput, CharacterScratch, CharacterState, SteppedElsewhere,
    };
    pub use crate::clock::FreerunClock;
    pub use crate::convert::{ToBevy, ToFreerun};
    pub use crate::effects::CharacterEffects;
    pub use crate::events::{CharacterEvent, VolumeEvent};
    #[cfg(feature = "files")]
    pub use crate::files::{ActiveTuning, LevelFile, LevelScene, SolidLevel, TuningAsset};
    #[cfg(feature = "gizmos")]
    pub use crate::gizmos::CharacterGizmos;
    pub use crate::input::{Binding, Bindings, Controls, Latch, Player};
    pub use crate::level::{
        CollisionWorld, MovementVolume, Platform, ReplicatedBody, Solid, SpawnPoint, UnusableShape,
    };
    #[cfg(feature = "nav")]
    pub use crate::nav::{NavGraph, Navigator};
    #[cfg(feature = "net")]
    pub use crate::net::{
        ClientTransport, NetClient, NetClientEvent, NetServer, NetServerEvent, RemotePlayer,
        ServerTransport,
    };
    pub use crate::plugin::FreerunPlugin;
    pub use crate::present::{CharacterAppearance, CharacterCues};
    pub use crate::rules::{CharacterRules, MovementRules};
    pub use crate::sets::FreerunSystems;
    pub use crate::step::step_characters;
}

/// Compiles the code in the manual.
#[cfg(all(doctest, feature = "animation", feature = "avian", feature = "files", feature = "nav"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

#[cfg(all(doctest, feature = "avian", feature = "files", feature = "net"))]
#[doc = include_str!("../../../docs/bevy-online.md")]
struct OnlinePage;
