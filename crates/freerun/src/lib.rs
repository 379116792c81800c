//! Character movement for games: one deterministic, engine-independent [`step`] function that walks,
//! jumps, wall-runs, slides, swings, blinks and flies.
//!
//! ```
//! use freerun::{Body, Button, Input, Rules, Scratch, Shape, State, Tuning, World, step};
//!
//! let mut world = World::new();
//! world.insert("floor", Body::new(Shape::cuboid([100.0, 1.0, 100.0])?).at([0.0, -0.5, 0.0]))?;
//! let rules: Rules = Rules::new(Tuning::default(), 60)?;
//! let (mut state, mut scratch) = (State::new([0.0, 0.0, 0.0], &rules), Scratch::default());
//!
//! let input = Input::default().with_move(0.0, 1.0).holding(Button::Jump);
//! for _ in 0..21 {
//!     step(&mut state, &input, &[], &rules, &world, &mut scratch);
//! }
//! assert!((state.position().y - 1.2).abs() < 0.001, "the top of the jump curve");
//! # Ok::<(), freerun::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Change the feel | [`Tuning`], [`Preset`], [`Curve`] |
//! | Build a level | [`World`], or [`Geometry`] for collision of your own |
//! | Add triggers, water or planets | [`Volume`] |
//! | Give characters classes | [`Tuning::add_profile`], [`Effect::profile`] |
//! | Push or teleport a character | [`Effect`] |
//! | Let characters meet | [`Crowd`] |
//! | Drive a camera and a figure | [`Appearance`], [`View`], [`Cues`] |
//! | Add a move | [`Game`], [`Move`], [`Character`] |

mod character;
mod clip;
mod collision;
mod curve;
mod effect;
mod error;
mod event;
mod game;
mod geometry;
mod hash;
mod input;
mod latch;
pub mod limits;
mod loadout;
mod math;
mod moves;
mod name;
mod random;
mod rules;
mod state;
mod step;
pub mod tuning;
mod view;
mod world;

pub use character::{Anchor, Character};
pub use clip::Clip;
pub use collision::{Contact, Ground, Response, Travelled};
pub use curve::{Curve, CurveKey, Interpolation};
pub use effect::Effect;
pub use error::Error;
pub use event::Event;
pub use game::{Data, Game};
pub use geometry::{
    BodyKey, Capsule, Geometry, Gravity, Layers, Line, Moment, PrimitiveId, Ray, RayHit, Region,
    Revision, Sink, Snag, Surface, Volume, WayOut,
};
pub use input::{Button, Input, RawInput};
pub use latch::Latch;
pub use loadout::{Ability, Loadout};
pub use math::{DVec3, Pose, Quat, Vec3};
pub use moves::shared::{AirPlan, Climb, ClimbProgress, LineGrip, WalkPlan};
pub use moves::{Move, Moves, Reason};
pub use name::Name;
#[doc(hidden)]
pub use random::Random;
pub use rules::Rules;
pub use state::State;
pub use step::{Scratch, step};
pub use tuning::{Preset, Tuning};
#[doc(hidden)]
pub use view::packing;
pub use view::{Appearance, Bends, Cues, Hook, PoseWeights, RopeCue, Side, Status, View};
pub use world::{Body, Crowd, Motion, Shape, World};

/// Builds with the same revision give the same bits for the same steps, on every machine.
pub const SIMULATION_REVISION: u32 = 2;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/volumes.md")]
struct VolumesPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/characters.md")]
struct CharactersPage;
