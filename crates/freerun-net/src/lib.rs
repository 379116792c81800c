//! Multiplayer for Freerun: a [`Server`] that is in charge, and a [`Client`] that predicts every move,
//! a game's own included.
//!
//! Both are bytes in and bytes out, so they run over any datagram transport. The feature `udp` adds
//! encrypted sockets, and a [`Simulation`] runs them on a seeded bad link:
//!
//! ```
//! use freerun::{Body, Input, Rules, Shape, Tuning, World};
//! use freerun_net::{Client, ClientConfig, Conditions, PlayerId, Server, ServerConfig, Simulation};
//! use std::time::Duration;
//!
//! let mut world = World::new();
//! world.insert("floor", Body::new(Shape::cuboid([100.0, 1.0, 100.0])?).at([0.0, -0.5, 0.0]))?;
//! let (level, player) = (world.fingerprint(), PlayerId(1));
//!
//! let rules: Rules = Rules::new(Tuning::default(), 60)?;
//! let server = Server::new(rules, ServerConfig::new(level).with_spawn([0.0, 0.0, 0.0], [0.0, 0.0, -1.0]))?;
//! let mut network = Simulation::new(server, 1);
//! let link = Conditions::default().with_round_trip(Duration::from_millis(200));
//! network.connect(player, Client::new(ClientConfig::new(level))?, link);
//!
//! for _ in 0..180 {
//!     network.step(&world, |_, _, _| Input::default().with_move(0.0, 1.0));
//! }
//! let client = network.client(player).unwrap();
//! assert!(client.state().unwrap().position().z < -10.0);
//! assert_eq!(client.stats().corrections, 0);
//! # Ok::<(), freerun_net::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Draw a frame | [`Client::appearance`], [`Client::others`], [`Client::time`], [`ClientEvent`] |
//! | Spawn, push, teleport or retune | [`Server::spawn`], [`Server::apply`], [`Server::announce`], [`Server::set_tuning`] |
//! | Run rounds | [`Server::despawn`], [`Server::change_level`], [`Client::spectate`] |
//! | Open doors, and move, add or remove bodies | [`Server::step_in`], [`Client::update_in`] |
//! | Send the game's own messages and data | [`Client::send`], [`Server::send`], [`Server::publish`] |
//! | Judge a shot | [`Client::sight`], [`Server::cast`] |
//! | Host and play in one process | [`Server::add_local`] |
//! | Let browsers join, or join from one | The features `browsers` and `login` |
//! | Test a game on a bad link | [`Simulation`], [`Conditions`], [`Bot`], [`Tally`] |

mod client;
mod common;
mod error;
#[cfg(feature = "fleet")]
pub mod fleet;
mod prediction;
mod protocol;
mod replication;
mod server;
mod testing;
#[cfg(test)]
mod tests;
mod transport;

pub use client::{Client, ClientConfig, ClientEvent, ClientStats};
pub use common::{Delivery, MAX_PLAYERS, PlayerId, Viewpoint};
pub use error::{Disconnect, Error};
pub use replication::track::Sight;
pub use replication::world::WorldChange;
pub use server::{Hit, Player, Server, ServerConfig, ServerEvent, Step};
pub use testing::{Bot, Conditions, Link, Simulation, Tally};
#[cfg(feature = "login")]
pub use transport::login::{Login, Token};
#[cfg(feature = "udp")]
pub use transport::udp;
pub use transport::{ClientTransport, ServerTransport};

#[cfg(all(doctest, feature = "udp"))]
#[doc = include_str!("../../../docs/multiplayer.md")]
struct Manual;

#[cfg(all(doctest, feature = "browsers"))]
#[doc = include_str!("../../../docs/crossplay.md")]
struct Crossplay;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rounds.md")]
struct Rounds;

#[cfg(all(doctest, feature = "fleet"))]
#[doc = include_str!("../../../docs/deploying.md")]
struct Deploying;

#[cfg(all(doctest, feature = "udp"))]
#[doc = include_str!("../../../docs/going-online.md")]
struct GoingOnline;
