//! Routes that use every move of a [`freerun`] character, bots that follow them, and maps of what a
//! player can reach.
//!
//! A navigation mesh knows where a character can walk. A [`Graph`] also knows where it can jump,
//! climb, swing and fly, because each such link was proved by running the real [`step`](freerun::step).
//!
//! ```
//! use freerun::{Body, Rules, Scratch, Shape, State, Tuning, World, step};
//! use freerun_nav::{Follower, Graph, Status};
//!
//! let mut world = World::new();
//! world.insert("near", Body::new(Shape::cuboid([6.0, 1.0, 6.0])?).at([0.0, -0.5, 0.0]))?;
//! world.insert("far", Body::new(Shape::cuboid([6.0, 1.0, 6.0])?).at([11.0, -0.5, 0.0]))?;
//! let rules: Rules = Rules::new(Tuning::default(), 60)?;
//! let graph = Graph::builder(&world, &rules).build()?;
//!
//! let (mut state, mut scratch) = (State::new([0.0, 0.0, 0.0], &rules), Scratch::default());
//! let mut follower = Follower::to([11.0, 0.0, 0.0]);
//! for _ in 0..180 {
//!     let input = follower.input(&graph, &state, &rules, &world);
//!     step(&mut state, &input, &[], &rules, &world, &mut scratch);
//! }
//! assert_eq!(follower.status(), Status::Arrived, "over a gap of 5 m");
//! # Ok::<(), freerun::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Build, save or load a graph | [`Graph::builder`], [`Builder`], [`Graph::to_bytes`] |
//! | Find a way | [`Graph::route`], [`Route`] |
//! | Drive a bot | [`Follower`] |
//! | Learn what players can get to | [`Graph::reach`], [`Reach`] |
//! | Teach it a move of your own | [`Manoeuvre`] |

mod build;
mod follower;
mod graph;
mod lattice;
mod manoeuvre;
mod map;
mod reach;
mod route;
mod search;
mod steering;
mod stored;

pub use build::Builder;
pub use follower::{Follower, Status};
pub use graph::Graph;
#[doc(hidden)]
pub use manoeuvre::move_begun;
pub use manoeuvre::{Aim, Attempt, Manoeuvre, Range, Site};
pub use reach::{Access, Escape, Pit, Reach, Tile};
pub use route::{NoRoute, Route};
pub use stored::LoadError;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/routes.md")]
struct RoutesPage;
