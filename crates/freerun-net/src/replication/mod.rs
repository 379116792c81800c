//! How a client comes to see what it does not predict.
//!
//! The server keeps a [`track`] of quantised records for each character, chooses by [`interest`] which
//! of them a snapshot holds, and codes each once in the tick's [`scene`]. A client builds the same
//! tracks in [`others`], and shows them a little in the past, by the [`playout`] clock.
//! The [`world`], the [`bodies`] that the server moves and [`published`] values each go their own way.

pub(crate) mod bodies;
pub(crate) mod draft;
pub(crate) mod event_log;
pub(crate) mod history;
pub(crate) mod interest;
mod knowledge;
mod nearest;
pub(crate) mod others;
pub(crate) mod playout;
pub(crate) mod published;
mod roster;
pub(crate) mod scene;
pub(crate) mod track;
pub(crate) mod tree;
pub(crate) mod world;
