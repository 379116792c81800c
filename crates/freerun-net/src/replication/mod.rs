//! How a client comes to see what it does not predict.
//!
//! The server keeps a [`track`] of quantised records for each character, chooses by [`interest`] which
//! of them a snapshot holds, and codes each once in the tick's [`scene`]. A client builds the same
//! tracks in [`others`], and shows them a little in the past, by the [`playout`] clock.

pub(crate) mod event_log;
pub(crate) mod interest;
pub(crate) mod others;
pub(crate) mod playout;
pub(crate) mod scene;
pub(crate) mod track;
